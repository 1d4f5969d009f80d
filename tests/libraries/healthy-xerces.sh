# Xerces-C++ starts up.
build() {
  cat >main.cc <<'C'
#include <xercesc/util/PlatformUtils.hpp>
int main() { xercesc::XMLPlatformUtils::Initialize(); }
C
  g++ -O1 -c main.cc
}
link=(g++ main.o -Wl,-Bstatic -lxerces-c -licuuc -licudata -Wl,-Bdynamic -l:libcurl-gnutls.so.4 -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
