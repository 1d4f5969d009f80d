# FOX finds a metaclass by name.
build() {
  cat >main.cc <<'C'
#include <fxdefs.h>
#include <FXHash.h>
#include <FXStream.h>
#include <FXObject.h>
#include <initializer_list>
#include <cstdio>
int main() { for (auto name : {"Alpha", "Beta"}) if (FX::FXMetaClass::getMetaClassFromName(name)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <fxdefs.h>
#include <FXHash.h>
#include <FXStream.h>
#include <FXObject.h>
#include <initializer_list>
class $name : public FX::FXObject { FXDECLARE($name) public: $name() {} };
FXIMPLEMENT($name, FX::FXObject, 0, 0)
C
  done
  g++ -w -fPIC -I/usr/include/fox-1.6 -c main.cc
  g++ -w -fPIC -O2 -I/usr/include/fox-1.6 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lFOX-1.6 -o app)
intended=(Alpha Beta)
