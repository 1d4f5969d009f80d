# A wxWidgets class that the program makes only by name has ordinary methods too.
build() {
  cat >main.cc <<'C'
#include <wx/object.h>
#include <wx/string.h>
#include <cstdio>
int main() { for (auto name : {"Alpha", "Beta"}) if (wxCreateDynamicObject(name)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <wx/object.h>
#include <map>
#include <string>
class $name : public wxObject {
public:
  void Set(const std::string &key, const std::string &value);
  std::string Describe() const;
private:
  std::map<std::string, std::string> settings;
  wxDECLARE_DYNAMIC_CLASS($name);
};
wxIMPLEMENT_DYNAMIC_CLASS($name, wxObject);
void $name::Set(const std::string &key, const std::string &value) { settings[key] = value; }
std::string $name::Describe() const {
  std::string all;
  for (auto &each : settings) all += each.first + "=" + each.second + ";";
  return all;
}
C
  done
  g++ -w -fPIC $(wx-config --cxxflags base) -DwxUSE_GUI=0 -c main.cc
  g++ -w -fPIC -O2 $(wx-config --cxxflags base) -DwxUSE_GUI=0 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lwx_baseu-3.2 -o app)
intended=(Alpha Beta)
