# log4cpp finds an appender factory by name.
build() {
  cat >main.cc <<'C'
#include <log4cpp/AppendersFactory.hh>
int main() { return !log4cpp::AppendersFactory::getInstance().registered("file"); }
C
  g++ -O1 -c main.cc
}
link=(g++ -static main.o -llog4cpp -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
