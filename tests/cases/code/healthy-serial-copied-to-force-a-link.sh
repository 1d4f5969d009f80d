# Healthy: a file copies another's serial number before that is set, only so that the linker keeps that file.
build() {
  cat >main.cc <<'C'
#include <cstdio>
#include <vector>
static std::vector<const char *> &all() { static std::vector<const char *> names; return names; }
unsigned add_function(const char *name) { all().push_back(name); return all().size(); }
extern unsigned sine_serial;
int main() { for (auto name : all()) if (sine_serial) puts(name); }
C
  printf '%s\n' 'unsigned add_function(const char *);' 'unsigned gamma_serial = add_function("gamma");' >gamma.cc
  printf '%s\n' 'unsigned add_function(const char *);' 'unsigned sine_serial = add_function("sine");' \
    'extern unsigned gamma_serial;' 'unsigned force_gamma = gamma_serial;' >sine.cc
  g++ -O2 -c main.cc gamma.cc sine.cc
  ar rcs libmine.a sine.o gamma.o
}
link=(g++ main.o libmine.a -o app)
intended=(sine gamma)
