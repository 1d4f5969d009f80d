# Boost.Serialization saves an exported class through its base.
build() {
  cat >main.cc <<'C'
#include <boost/archive/text_oarchive.hpp>
#include <boost/serialization/export.hpp>
#include <sstream>
struct Shape { virtual ~Shape() {} template <class A> void serialize(A &, unsigned) {} };
struct Disc : Shape { template <class A> void serialize(A &a, unsigned) { a & boost::serialization::base_object<Shape>(*this); } };
BOOST_CLASS_EXPORT(Disc)
int main() { std::ostringstream out; boost::archive::text_oarchive archive(out); Shape *const s = new Disc; archive << s; }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lboost_wserialization -lboost_serialization -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
