// Only as much of the shell's language as it takes to see that a line needs none of the rest.
#include "command/driver/chain.h"

#include "base/text.h"
#include "command/driver/line.h"

#include <string.h>

static bool split_plain(Arena *arena, const char *text, Strings *words) {
  for (const char *at = text; *at; at++) {
    if (*at == '\\' && at[1])
      at++;
    else if (strchr("$`;|<>(*?\n", *at))
      return false;
  }
  Error ignored;
  return shell_split(arena, text, words, &ignored);
}

static bool is_chain(const Strings *words) {
  return words->count > 2 && str_equal(words->items[0], ":") && str_equal(words->items[1], "&&");
}

// Empty unless there is exactly one step that does something.
static Strings only_step(const Strings *words) {
  Strings step = {words->items + 2, words->count - 2, 0};
  if (step.count > 2 && str_equal(VEC_LAST(&step), ":") &&
      str_equal(step.items[step.count - 2], "&&"))
    step.count -= 2;
  return strings_contain(&step, "&&") ? (Strings){0} : step;
}

bool chain_unwrap(Arena *arena, Strings *argv, Error *error) {
  Strings words = *argv;
  if (argv->count == 1 && str_starts_with(argv->items[0], ": && ")) {
    words = (Strings){0};
    if (!split_plain(arena, argv->items[0], &words))
      return error_set(error, "this command needs a shell; give the link alone, as separate words");
  }
  if (!is_chain(&words))
    return true;
  *argv = only_step(&words);
  return argv->count || error_set(error, "this command has several steps; give the link alone");
}

Strings chain_inside_shell(Arena *arena, const Strings *argv) {
  Strings words = {0};
  if (argv->count != 3 || !str_equal(argv->items[1], "-c") ||
      line_role_by_name(arena, argv->items[0]) != ROLE_SHELL ||
      !split_plain(arena, argv->items[2], &words) || !is_chain(&words))
    return *argv;
  const Strings step = only_step(&words);
  return step.count ? step : *argv;
}
