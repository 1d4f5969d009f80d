# cereal finds a polymorphic type by its name.
build() {
  cat >shape.h <<'C'
#include <cereal/archives/binary.hpp>
#include <cereal/types/polymorphic.hpp>
struct Shape { virtual ~Shape() {} };
C
  cat >main.cc <<'C'
#include "shape.h"
#include <cstdio>
using namespace cereal::detail;
int main() {
  for (auto &entry : StaticObject<InputBindingMap<cereal::BinaryInputArchive>>::getInstance().map)
    puts(entry.first.c_str());
}
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include "shape.h"
struct $name : Shape { int size; template <class A> void serialize(A &a) { a(size); } };
CEREAL_REGISTER_TYPE($name)
CEREAL_REGISTER_POLYMORPHIC_RELATION(Shape, $name)
C
  done
  g++ -O1 -c main.cc Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -o app)
intended=(Alpha Beta)
