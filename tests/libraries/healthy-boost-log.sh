# Boost.Log writes a record. Its setup library and Boost.Filesystem are on the line, unused.
build() {
  cat >main.cc <<'C'
#include <boost/log/trivial.hpp>
int main() { BOOST_LOG_TRIVIAL(info) << "hello"; }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -lboost_log_setup -lboost_log -lboost_thread -lboost_filesystem -lboost_regex -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
