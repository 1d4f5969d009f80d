# A program takes its libraries from pkg-config for OpenSceneGraph, and builds one node.
build() {
  cat >main.cc <<'C'
#include <osgDB/Registry>
#include <cstdio>
int main() { osg::ref_ptr<osg::Group> group = new osg::Group; if (osgDB::Registry::instance()) puts("works"); }
C
  g++ -w -c main.cc
}
link=(g++ main.o $(pkg-config --libs openscenegraph) -o app)
intended=(works)
