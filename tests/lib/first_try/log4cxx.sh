# shellcheck shell=bash disable=SC2034
# Log4cxx makes the classes that a configuration file names.
compiler=g++ options=(-O0 -std=c++17) libraries=(-llog4cxx) loss=archive

plugin() {
  cat <<C
#include <log4cxx/spi/filter.h>
#include <cstdio>
using namespace log4cxx;
namespace vendor$2 {
struct $1 : log4cxx::spi::Filter {
  DECLARE_LOG4CXX_OBJECT($1)
  $1() { printf("%d", $2); }
  FilterDecision decide(const log4cxx::spi::LoggingEventPtr &) const override { return NEUTRAL; }
};
IMPLEMENT_LOG4CXX_OBJECT($1)
}
C
}

lookup() {
  cat <<'C'
#include <log4cxx/helpers/class.h>
#include <log4cxx/helpers/exception.h>
static void lookup(const char *name) {
  try { log4cxx::helpers::Class::forName(name).newInstance(); } catch (const log4cxx::helpers::Exception &) {}
}
C
}
