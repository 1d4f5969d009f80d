# -dead_strip removes table entries that are not marked "used". The program finds the table by its name.
arch=arm64
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_system
  cat > probe.h <<'C'
struct probe { const char *name; int (*run)(void); };
#define PROBE(id) static int run_##id(void) { return sizeof #id; } \
  __attribute__((section("__DATA,__probes"))) const struct probe probe_##id = {#id, run_##id};
C
  unit() { printf '%s\n' '#include "probe.h"' "${@:2}" > "$1.c"; }
  unit main 'extern const char _mh_execute_header[];' \
    'const struct probe *getsectiondata(const void *, const char *, const char *, unsigned long *);' \
    'int main(void) { unsigned long size; return getsectiondata(_mh_execute_header, "__DATA", "__probes", &size)->run(); }'
  unit sensors 'PROBE(battery) PROBE(thermal)'
  compile *.c
}
link=("${lld[@]}" main.o sensors.o -lSystem -dead_strip -o app)
intended=(battery thermal)
observe() { symbols '_probe_\(.*\)'; }
needs=("${apple_tools[@]}")
