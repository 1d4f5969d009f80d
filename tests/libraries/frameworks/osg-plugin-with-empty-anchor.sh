# A small OpenSceneGraph plug-in, whose macro also exports an empty function, is dropped by --as-needed.
build() {
  cat >main.cc <<'C'
#include <osgDB/Registry>
#include <cstdio>
int main() { for (auto &reader : osgDB::Registry::instance()->getReaderWriterList()) for (auto &e : reader->supportedExtensions()) puts(e.first.c_str()); }
C
  for name in alpha beta; do
    cat >$name.cc <<C
#include <osgDB/Registry>
struct ${name}Reader : osgDB::ReaderWriter {
  ${name}Reader() { supportsExtension("$name", "A format for a test"); }
  const char *className() const override { return "Reader for a test"; }
};
REGISTER_OSGPLUGIN($name, ${name}Reader)
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O2 -c alpha.cc beta.cc
  g++ -shared beta.o -losgDB -losg -lOpenThreads -o libmine.so
}
link=(g++ main.o alpha.o ./libmine.so -losgDB -losg -lOpenThreads -o app)
intended=(alpha beta)
