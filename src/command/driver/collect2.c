// collect2 looks for real-ld, collect-ld and ld in COMPILER_PATH, and then for ld in PATH, there
// with the target's name before it if it is a cross tool. -fuse-ld=X makes that ld.X. The order and
// the exceptions are left to collect2: the key only lists which of these exist.
#include "command/driver/collect2.h"

#include "base/file.h"
#include "base/process.h"
#include "command/driver/identity.h"

#include <unistd.h>

// Release 0.1.0 could file an answer under a -Wl,-fuse-ld= that it had not asked with.
#define KEY_VERSION "2\n"

bool collect2_is_foreseeable(Arena *arena, const Line *line) {
  const char *driver = process_find_program(arena, line->program);
  return !line->launcher.count && !line->mold && driver && file_is_binary(driver);
}

// The rest of the line that starts with `label`, which includes the line end before it.
static const char *plan_value(Arena *arena, const char *plan, const char *label) {
  const char *at = strstr(plan, label);
  return at ? str_copy_n(arena, at + strlen(label), strcspn(at + strlen(label), "\n")) : NULL;
}

static void add_candidates(Arena *arena, const char *search_path, const Strings *names,
                           Strings *candidates) {
  const Strings folders = str_split(arena, search_path, ':');
  VEC_EACH (folder, &folders) {
    const char *slash = !**folder ? "./" : str_ends_with(*folder, "/") ? "" : "/";
    VEC_EACH (name, names) {
      const char *path = str_format(arena, "%s%s%s", *folder, slash, *name);
      if (access(path, X_OK) == 0 && !file_is_folder(path))
        VEC_PUSH(arena, candidates, path);
    }
  }
}

static Strings linker_names(Arena *arena, const Strings *choices, const char *target) {
  Strings names = {0};
  VEC_PUSH(arena, &names, "ld");
  VEC_EACH (word, choices)
    VEC_PUSH(arena, &names, str_format(arena, "ld.%s", strchr(*word, '=') + 1));
  for (size_t i = 0, count = names.count; i < count; i++) {
    const char *qualified = str_format(arena, "%s-%s", target, names.items[i]);
    VEC_PUSH(arena, &names, qualified);
  }
  return names;
}

Collect2 collect2_survey(Arena *arena, const Line *line, const char *plan, const Strings *link,
                         const Strings *choices) {
  const char *compiler_path = plan_value(arena, plan, "\nCOMPILER_PATH=");
  const char *target = plan_value(arena, plan, "\nTarget: ");
  const char *driver = identity_stamp(arena, line->program);
  const char *program = identity_stamp(arena, link->items[0]);
  const char *path = getenv("PATH");
  Collect2 collect2 = {0};
  if (!compiler_path || !target || !driver || !program || !path)
    return collect2;
  Strings names = linker_names(arena, choices, target);
  Strings in_path = {0};
  add_candidates(arena, path, &names, &in_path);
  VEC_PUSH(arena, &names, "real-ld");
  VEC_PUSH(arena, &names, "collect-ld");
  add_candidates(arena, compiler_path, &names, &collect2.candidates);
  collect2.key = str_format(
      arena, KEY_VERSION "%s%s%s%s\n%s\n\n%s\n\n", driver, program,
      strings_contain(link, "-plugin") ? "-plugin " : "", strings_join(arena, &names, " "),
      strings_join(arena, &collect2.candidates, "\n"), strings_join(arena, &in_path, "\n"));
  strings_append(arena, &collect2.candidates, &in_path);
  return collect2;
}

bool collect2_recall(Arena *arena, const Collect2 *collect2, Linker *linker) {
  const char *program = collect2->key ? identity_cache_get_choice(arena, collect2->key) : NULL;
  const char *version = program ? identity_cache_get(arena, program) : NULL;
  if (version)
    *linker = linker_from_output(arena, program, version);
  return version && linker->recognised;
}

void collect2_remember(Arena *arena, const Collect2 *collect2, const Linker *linker,
                       const char *output) {
  if (!collect2->key || !linker->program ||
      !strings_contain(&collect2->candidates, linker->program))
    return;
  linker_remember(arena, linker->program, output);
  if (identity_cache_get(arena, linker->program))
    identity_cache_put_choice(arena, collect2->key, linker->program);
}
