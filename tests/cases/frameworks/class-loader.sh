# ROS class_loader lists the classes that were registered for a base.
build() {
  cat >common.h <<'C'
#include <class_loader/class_loader.hpp>
#include <class_loader/register_macro.hpp>
struct Planner { virtual ~Planner() {} virtual int plan() = 0; };
C
  cat >main.cc <<'C'
#include "common.h"
#include <cstdio>
int main() { for (auto &entry : class_loader::impl::getFactoryMapForBaseClass<Planner>()) puts(entry.first.c_str()); }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include "common.h"
struct $name : Planner { int plan() override { return sizeof("$name"); } };
CLASS_LOADER_REGISTER_CLASS($name, Planner)
C
  done
  g++ -w -fPIC -std=c++17 -I/usr/include/{class_loader,rcpputils,rcutils} -c main.cc
  g++ -w -fPIC -O2 -std=c++17 -I/usr/include/{class_loader,rcpputils,rcutils} -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lclass_loader -lconsole_bridge -o app)
intended=(Alpha Beta)
