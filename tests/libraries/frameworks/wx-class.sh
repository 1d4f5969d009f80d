# wxWidgets makes objects by class name.
build() {
  cat >main.cc <<'C'
#include <wx/object.h>
#include <wx/string.h>
#include <cstdio>
int main() { for (auto name : {"Alpha", "Beta"}) if (wxClassInfo::FindClass(name)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <wx/object.h>
class $name : public wxObject { wxDECLARE_DYNAMIC_CLASS($name); };
wxIMPLEMENT_DYNAMIC_CLASS($name, wxObject);
C
  done
  g++ -w -fPIC $(wx-config --cxxflags base) -DwxUSE_GUI=0 -c main.cc
  g++ -w -fPIC -O2 $(wx-config --cxxflags base) -DwxUSE_GUI=0 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lwx_baseu-3.2 -o app)
intended=(Alpha Beta)
