# No initializer at all: entries lie in commands$m, between bounds in commands$a and commands$z. clang-cl compiles and
# links in one step, and the fix must follow /link.
build() {
  cat > command.h <<'C'
struct command { const char *name; int (*run)(void); };
#pragma section("commands$a", read)
#pragma section("commands$m", read)
#pragma section("commands$z", read)
#define COMMAND(id) static int run_##id(void) { return sizeof #id; } \
  __declspec(allocate("commands$m")) const struct command id##_entry = {"command_" #id, run_##id};
C
  unit() { printf '%s\n' '#include "command.h"' "${@:2}" > "$1.c"; }
  unit app '__declspec(allocate("commands$a")) const struct command first = {0};' \
    '__declspec(allocate("commands$z")) const struct command last = {0};' 'int help_width(void);' \
    'int main(void) { int sum = help_width(); for (const struct command *volatile c = &first + 1; c < &last; c++) sum += c->run(); return sum; }'
  unit help 'COMMAND(help) int help_width(void) { return 80; }'
  unit fetch 'COMMAND(fetch)'
  ln -s "$(command -v clang-19)" clang-cl
  ./clang-cl /O2 /Zl /c help.c fetch.c
  llvm-lib /out:commands.lib help.obj fetch.obj
}
link=(./clang-cl /O2 /Zl /GS- -fuse-ld=lld app.c commands.lib /link /entry:main /subsystem:console /OPT:NOREF)
intended=(command_help command_fetch)
needs=(clang-19 llvm-lib lld-link-19)
observe() { grep -ao 'command_[a-z]*' app.exe; }
