# A section table holds pointers to descriptors, and one of them is in an archive.
source "${BASH_SOURCE%/*}/../../lib/registries.sh"
build() {
  cat >cmd.h <<'C'
struct cmd { int flags; const char *help, *name; int (*run)(void); };
#define CMD(n) int n##_run(void) { return sizeof #n; } \
  const struct cmd n = {1, "does what it says", #n, n##_run}; \
  static const struct cmd *const entry __attribute__((used, section("cmds"))) = &n
C
  printf '#include "cmd.h"\nCMD(reset);\n' >reset.c
  cat >main.c <<'C'
#include "cmd.h"
CMD(help);
int puts(const char *);
extern const struct cmd *const __start_cmds[], *const __stop_cmds[];
int main(void) { for (const struct cmd *const *c = __start_cmds; c < __stop_cmds; c++) puts((*c)->name); }
C
  c reset.c; c main.c; ar rc libcmds.a reset.o
}
link=(gcc main.o -lcmds "${beside[@]}")
intended=(help reset)
