# Qt finds a value type by the name given to qRegisterMetaType.
build() {
  cat >main.cc <<'C'
#include <QtCore/QMetaType>
#include <cstdio>
int main() { for (auto name : {"Alpha", "Beta"}) if (QMetaType::type(name)) puts(name); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <QtCore/QMetaType>
struct $name { int size[4]; };
static const int id = qRegisterMetaType<$name>("$name");
C
  done
  g++ -w -fPIC -I/usr/include/x86_64-linux-gnu/qt5 -c main.cc
  g++ -w -fPIC -O2 -I/usr/include/x86_64-linux-gnu/qt5 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lQt5Core -o app)
intended=(Alpha Beta)
