# Unused members register an option or a log type for their own code.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  cat >base.h <<'C'
struct Option { Option(const char *name, int value); virtual void parse(const char *); const char *name; int value; Option *next; };
int log_type(const char *name);
void log(int type, const char *text);
C
  cat >main.cc <<'C'
#include "base.h"
extern "C" int puts(const char *);
static Option *options;
static const char *types[8];
static int count;
Option::Option(const char *n, int v) : name(n), value(v), next(options) { options = this; }
void Option::parse(const char *text) { value = *text; }
int log_type(const char *name) { types[count] = name; return count++; }
void log(int type, const char *) { puts(types[type]); }
static Option verbose("verbose", 0);
int main() { for (Option *o = options; o; o = o->next) puts(o->name); }
C
  printf '#include "base.h"\nstatic Option depth("depth", 3);\nint search(int x) { return x * depth.value; }\n' >search.cc
  printf '#include "base.h"\nstatic int type = log_type("net");\nvoid dial() { log(type, "dialling"); }\n' >net.cc
  cxx main.cc; cxx search.cc; cxx net.cc; ar rc libextra.a search.o net.o
}
link=(g++ main.o -lextra "${beside[@]}")
intended=(verbose)
