// The launchers' names, and the compilers behind them.
#include "cli/launcher.h"

#include "base/path.h"
#include "base/text.h"

struct CompilerLauncher {
  const char *name;
  const char *variable;
  const char *compiler; // if the variable is unset or blank
};

static const CompilerLauncher launchers[] = {
    {"regaudit-cc", "REGAUDIT_CC", "cc"},
    {"regaudit-c++", "REGAUDIT_CXX", "c++"},
};

const CompilerLauncher *launcher_find(const char *program) {
  for (size_t i = 0; i < COUNT_OF(launchers); i++)
    if (str_equal(path_base(program), launchers[i].name))
      return &launchers[i];
  return NULL;
}

bool launcher_compiler(Arena *arena, const CompilerLauncher *launcher, Strings *words,
                       Error *error) {
  const char *value = getenv(launcher->variable);
  Strings compiler = {0};
  Error cause;
  if (value && !shell_split(arena, value, &compiler, &cause))
    return error_set(error, "in %s: %s", launcher->variable, cause.message);
  if (!compiler.count)
    VEC_PUSH(arena, &compiler, launcher->compiler);
  // REGAUDIT_CC=$CC after CC=regaudit-cc would start launchers without end.
  VEC_EACH (word, &compiler)
    if (launcher_find(*word))
      return error_set(error, "%s names %s; it must name the real compiler", launcher->variable,
                       *word);
  strings_append(arena, words, &compiler);
  return true;
}
