# OpenSceneGraph finds the serializer of a class by name.
build() {
  cat >main.cc <<'C'
#include <osgDB/Registry>
#include <cstdio>
int main() { for (auto &w : osgDB::Registry::instance()->getObjectWrapperManager()->getWrapperMap()) puts(w.first.c_str()); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <osgDB/ObjectWrapper>
namespace mine { struct $name : osg::DummyObject {}; }
REGISTER_OBJECT_WRAPPER($name, new mine::$name, mine::$name, "osg::Object mine::$name") {}
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O2 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -losgDB -losg -lOpenThreads -o app)
intended=(mine::Alpha mine::Beta)
