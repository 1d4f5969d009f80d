# Qt calls start-up functions when the application object is made.
build() {
  cat >main.cc <<'C'
#include <QtCore/QCoreApplication>
int main(int argc, char **argv) { QCoreApplication app(argc, argv); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <QtCore/QCoreApplication>
#include <cstdio>
static void start_$name() { puts("$name"); }
Q_COREAPP_STARTUP_FUNCTION(start_$name)
C
  done
  g++ -w -fPIC -I/usr/include/x86_64-linux-gnu/qt5 -c main.cc
  g++ -w -fPIC -O2 -I/usr/include/x86_64-linux-gnu/qt5 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lQt5Core -o app)
intended=(Alpha Beta)
by_symbol=yes
