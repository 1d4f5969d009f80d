# One static Qt plug-in is imported by the program and by a shared library, so it is listed twice.
build() {
  cat >main.cc <<'C'
#include <QtCore/QPluginLoader>
#include <cstdio>
int main() { for (QObject *plugin : QPluginLoader::staticInstances()) puts(plugin->metaObject()->className()); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#define QT_STATICPLUGIN
#include <QtCore/QtPlugin>
class $name : public QObject {
  Q_OBJECT
  Q_PLUGIN_METADATA(IID "org.example.Tool")
};
#include "$name.moc"
Q_IMPORT_PLUGIN($name)
C
  done
  for name in Alpha Beta; do /usr/lib/qt5/bin/moc $name.cc -o $name.moc; done
  g++ -w -fPIC -I/usr/include/x86_64-linux-gnu/qt5 -c main.cc
  g++ -w -fPIC -O2 -I/usr/include/x86_64-linux-gnu/qt5 -c Alpha.cc Beta.cc
  g++ -shared Beta.o -lQt5Core -o libmine.so
}
link=(g++ main.o Alpha.o Beta.o -Wl,--no-as-needed ./libmine.so -lQt5Core -o app)
intended=(Alpha Beta)
by_symbol=yes
rules=(duplicate-registration)
observe() { ./app 2>/dev/null | sort | uniq -u; }
