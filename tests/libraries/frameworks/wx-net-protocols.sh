# wxWidgets finds its socket classes by name only if the linker keeps their library.
build() {
  cat >main.cc <<'C'
#include <wx/object.h>
#include <wx/string.h>
#include <cstdio>
int main() { for (auto name : {"wxHTTP", "wxFTP"}) if (wxClassInfo::FindClass(name)) puts(name); }
C
  g++ -w $(wx-config --cxxflags base) -DwxUSE_GUI=0 -c main.cc
}
link=(g++ main.o -lwx_baseu_net-3.2 -lwx_baseu-3.2 -o app)
intended=(wxHTTP wxFTP)
