# wxWidgets starts every class that derives from wxModule.
build() {
  cat >main.cc <<'C'
#include <wx/init.h>
int main() { wxInitializer wx; }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <wx/module.h>
#include <cstdio>
class $name : public wxModule {
  bool OnInit() override { return puts("$name"); }
  void OnExit() override {}
  wxDECLARE_DYNAMIC_CLASS($name);
};
wxIMPLEMENT_DYNAMIC_CLASS($name, wxModule);
C
  done
  g++ -w -fPIC $(wx-config --cxxflags base) -DwxUSE_GUI=0 -c main.cc
  g++ -w -fPIC -O2 $(wx-config --cxxflags base) -DwxUSE_GUI=0 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lwx_baseu-3.2 -o app)
intended=(Alpha Beta)
