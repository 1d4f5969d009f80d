# Boost.Locale picks one of its back ends.
build() {
  cat >main.cc <<'C'
#include <boost/locale/generator.hpp>
int main() { boost::locale::generator()("en_US.UTF-8"); }
C
  g++ -O1 -c main.cc
}
link=(g++ main.o -Wl,-Bstatic -lboost_locale -lboost_thread -licui18n -licuuc -licudata -Wl,-Bdynamic -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
