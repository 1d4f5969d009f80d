# A static Qt plug-in and its Q_IMPORT_PLUGIN lie in one library.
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
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lQt5Core -o app)
intended=(Alpha Beta)
by_symbol=yes
