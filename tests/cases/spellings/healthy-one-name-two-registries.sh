# A reader and a writer share a name, in two instances of one registry class.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  cat >set.h <<'C'
struct Set { struct { const char *name; int (*run)(); } all[8]; int count; bool add(const char *, int (*)()); };
Set &readers(), &writers();
C
  cat >main.cc <<'C'
#include "set.h"
extern "C" int printf(const char *, ...);
bool Set::add(const char *name, int (*run)()) { all[count++] = {name, run}; return true; }
Set &readers() { static Set *s = new Set(); return *s; }
Set &writers() { static Set *s = new Set(); return *s; }
int main() { printf("read-%s\nwrite-%s\n", readers().all[0].name, writers().all[0].name); }
C
  printf '#include "set.h"\nstatic bool r = readers().add("png", [] { return 1; });\n' >r.cc
  printf '#include "set.h"\nstatic bool w = writers().add("png", [] { return 2; });\n' >w.cc
  cxx main.cc; cxx r.cc; cxx w.cc
}
link=(g++ main.o r.o w.o "${beside[@]}")
intended=(read-png write-png)
