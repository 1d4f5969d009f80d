# Q_IMPORT_PLUGIN has a file of its own, which lies in a static library beside the plug-in.
build() {
  cat >main.cc <<'C'
#include <QtCore/QPluginLoader>
#include <cstdio>
int main() { for (QObject *plugin : QPluginLoader::staticInstances()) puts(plugin->metaObject()->className()); }
C
  cat >plugin.cc <<'C'
#define QT_STATICPLUGIN
#include <QtCore/QtPlugin>
class Beta : public QObject {
  Q_OBJECT
  Q_PLUGIN_METADATA(IID "org.example.Tool")
};
#include "plugin.moc"
C
  printf '%s\n' '#include <QtCore/QtPlugin>' 'Q_IMPORT_PLUGIN(Beta)' >import.cc
  /usr/lib/qt5/bin/moc plugin.cc -o plugin.moc
  g++ -w -O1 -fPIC -I/usr/include/x86_64-linux-gnu/qt5 -c main.cc plugin.cc import.cc
  ar rcs libmine.a plugin.o import.o
}
link=(g++ main.o libmine.a -lQt5Core -o app)
intended=(Beta)
by_symbol=yes
