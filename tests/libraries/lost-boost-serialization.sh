# Boost.Serialization finds an exported class by its key.
build() {
  cat >main.cc <<'C'
#include <boost/serialization/extended_type_info.hpp>
#include <cstdio>
#include <initializer_list>
int main() {
  for (auto name : {"Alpha", "Beta"})
    if (boost::serialization::extended_type_info::find(name)) puts(name);
}
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <boost/archive/text_oarchive.hpp>
#include <boost/serialization/export.hpp>
struct Shape$name { virtual ~Shape$name() {} int size; template <class A> void serialize(A &a, unsigned) { a &size; } };
BOOST_CLASS_EXPORT_GUID(Shape$name, "$name")
C
  done
  g++ -O1 -c main.cc Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -l:libboost_serialization.a -o app)
intended=(Alpha Beta)
