# A program takes its libraries from wx-config, and uses only strings.
build() {
  cat >main.cc <<'C'
#include <wx/string.h>
#include <cstdio>
int main() { puts(wxString("WORKS").Lower().utf8_str()); }
C
  g++ -w $(wx-config --cxxflags) -c main.cc
}
link=(g++ main.o $(wx-config --libs) -o app)
intended=(works)
