# A global SystemC module gets its name through a temporary sc_module_name.
build() {
  cat >main.cc <<'C'
#include <systemc>
#include <cstdio>
int sc_main(int, char **) { for (auto *object : sc_core::sc_get_top_level_objects()) puts(object->name()); return 0; }
C
  for name in Alpha Beta; do
    cat >$name.cc <<C
#include <systemc>
SC_MODULE(${name}Monitor) { void tick() { ticks++; } int ticks = 0; SC_CTOR(${name}Monitor) { SC_METHOD(tick); } };
static ${name}Monitor monitor("$name");
C
  done
  g++ -w -fPIC -c main.cc
  g++ -w -fPIC -O2 -c Alpha.cc Beta.cc
  ar rcs libmine.a Beta.o
}
link=(g++ main.o Alpha.o libmine.a -lsystemc -o app)
intended=(Alpha Beta)
