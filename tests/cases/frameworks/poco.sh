# Poco makes logging channels by class name.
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
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lPocoFoundation -o app)
intended=(Alpha Beta)
