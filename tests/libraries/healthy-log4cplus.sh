# log4cplus finds an appender factory by name. Debian ships it as a shared library only.
build() {
  cat >main.cc <<'C'
#include <log4cplus/initializer.h>
#include <log4cplus/spi/factory.h>
int main() { log4cplus::Initializer start; return !log4cplus::spi::getAppenderFactoryRegistry().get("log4cplus::FileAppender"); }
C
  g++ -O1 -c main.cc
}
link=(g++ main.o -llog4cplus -o app)
observe() { ./app >/dev/null 2>&1 && echo works; }
intended=(works)
