# A console program names the usual Qt libraries, and uses only the core.
build() {
  cat >main.cc <<'C'
#include <QtCore/QString>
#include <cstdio>
int main() { puts(QString("WORKS").toLower().toUtf8().data()); }
C
  g++ -w -fPIC -I/usr/include/x86_64-linux-gnu/qt5 -c main.cc
}
link=(g++ main.o -lQt5{Widgets,Gui,Network,Sql,Xml,DBus,Test,Concurrent,PrintSupport,Core} -o app)
intended=(works)
