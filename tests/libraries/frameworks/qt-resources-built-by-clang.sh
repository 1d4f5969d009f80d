# Qt resources lie in a static library, and clang has inlined the function that bears their name.
build() {
  cat >main.cc <<'C'
#include <QtCore/QFile>
#include <cstdio>
int main() { for (auto name : {"Alpha", "Beta"}) if (QFile::exists(QString(":/") + name)) puts(name); }
C
  for name in Alpha Beta; do
    echo "some text" >$name.txt
    echo "<RCC><qresource><file alias=\"$name\">$name.txt</file></qresource></RCC>" >$name.qrc
    /usr/lib/qt5/bin/rcc -name $name $name.qrc -o $name.cc
  done
  g++ -w -fPIC -I/usr/include/x86_64-linux-gnu/qt5 -c main.cc
  clang++ -w -fPIC -O2 -I/usr/include/x86_64-linux-gnu/qt5 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lQt5Core -o app)
intended=(Alpha Beta)
by_symbol=yes
