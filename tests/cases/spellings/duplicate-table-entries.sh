# Two objects put an entry of one name into a section table.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  cat >cmd.h <<'C'
struct cmd { const char *name; int (*run)(void); };
#define CMD(n, f) static const struct cmd cmd_##f __attribute__((used, section("cmds"))) = {n, f}
C
  printf '#include "cmd.h"\nstatic int soft(void) { return 1; }\nCMD("reset", soft);\n' >one.c
  printf '#include "cmd.h"\nstatic int hard(void) { return 2; }\nCMD("reset", hard);\n' >two.c
  cat >main.c <<'C'
#include "cmd.h"
int puts(const char *);
extern const struct cmd __start_cmds[], __stop_cmds[];
int main(void) { for (const struct cmd *c = __start_cmds; c < __stop_cmds; c++) puts(c->name); }
C
  c one.c; c two.c; c main.c
}
link=(gcc main.o one.o two.o "${beside[@]}")
intended=(reset)
rules=(duplicate-registration)
fixable=no
