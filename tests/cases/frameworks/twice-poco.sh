# One Poco channel class is registered by the program and by a shared library, which throws at start-up.
source "${BASH_SOURCE%/*}/../../lib/case_sources.sh"
build() {
  write_poco_main
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <Poco/LoggingFactory.h>
namespace {
struct ${name}Channel : Poco::Channel { void log(const Poco::Message &) override {} };
const bool added = (Poco::LoggingFactory::defaultFactory().registerChannelClass("$name", new Poco::Instantiator<${name}Channel, Poco::Channel>), true);
}
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O2 -c Alpha.cc Beta.cc
  g++ -shared Beta.o -lPocoFoundation -o libmine.so
}
link=(g++ main.o Alpha.o Beta.o -Wl,--no-as-needed ./libmine.so -lPocoFoundation -o app)
intended=(Alpha Beta)
rules=(duplicate-registration)
observe() { ./app 2>/dev/null | sort | uniq -u; }
