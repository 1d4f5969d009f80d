# A table that the program walks between the linker's section$start and section$end symbols.
# shellcheck source=tests/lib/macho.sh
source "${BASH_SOURCE[0]%/*}/../../lib/macho.sh"
build() {
  write_system
  cat > command.h <<'C'
struct command { const char *name; int (*run)(void); };
#define COMMAND(id) static int run_##id(void) { return sizeof #id; } \
  __attribute__((used, section("__DATA,__commands"))) static const struct command command_##id = {#id, run_##id};
C
  unit() { printf '%s\n' '#include "command.h"' "${@:2}" > "$1.c"; }
  unit main 'COMMAND(help)' 'extern const struct command first __asm("section$start$__DATA$__commands");' \
    'extern const struct command last __asm("section$end$__DATA$__commands");' \
    'int main(void) { int sum = 0; for (const struct command *c = &first; c < &last; c++) sum += c->run(); return sum; }'
  unit clone 'COMMAND(clone)'
  unit merge 'COMMAND(merge)'
  compile *.c
  archive libcommands.a clone.o merge.o
}
link=("${ld64[@]}" main.o -lcommands -lSystem -dead_strip -o app)
intended=(help clone merge)
observe() { symbols '_command_\(.*\)'; }
needs=("${apple_tools[@]}")
