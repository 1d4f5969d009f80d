# Two modules each have a trace flag of one name, and that name switches both on.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  echo 'struct Flag { explicit Flag(const char *name); const char *name; bool on; Flag *next; };' >flag.h
  cat >main.cc <<'C'
#include "flag.h"
extern "C" int puts(const char *);
static Flag *flags;
Flag::Flag(const char *n) : name(n), on(false), next(flags) { flags = this; }
int main() { puts(flags->next->name); }
C
  printf '#include "flag.h"\nFlag old_timer("timer");\n' >old.cc
  printf '#include "flag.h"\nFlag new_timer("timer");\n' >new.cc
  cxx main.cc; cxx old.cc; cxx new.cc
}
link=(g++ main.o old.o new.o "${beside[@]}")
intended=(timer)
