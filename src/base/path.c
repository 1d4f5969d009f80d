// Only path_relative() asks the file system: it resolves folders first, so that two spellings of
// one place give one answer.
#include "base/path.h"

#include "base/str.h"

#include <string.h>

const char *path_base(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash)
    return ".";
  return slash == path ? "/" : str_copy_n(arena, path, (size_t)(slash - path));
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
  if (name[0] == '/' || folder[0] == '\0')
    return name;
  return str_format(arena, "%s%s%s", folder, str_ends_with(folder, "/") ? "" : "/", name);
}

static const char *resolved(Arena *arena, const char *folder) {
  char *real = realpath(folder, NULL);
  const char *copy = str_copy(arena, real);
  free(real);
  return copy;
}

const char *path_real(Arena *arena, const char *path) {
  const char *real = resolved(arena, path);
  return real ? real : path;
}

// A folder that does not exist is resolved by its spelling.
static Strings absolute_steps(Arena *arena, const char *folder) {
  const char *real = resolved(arena, folder);
  const char *here = real ? NULL : resolved(arena, ".");
  const Strings pieces =
      str_split(arena, real ? real : path_join(arena, here ? here : "/", folder), '/');
  Strings steps = {0};
  VEC_EACH (piece, &pieces) {
    if (str_equal(*piece, ".."))
      steps.count -= steps.count > 0;
    else if (**piece && !str_equal(*piece, "."))
      VEC_PUSH(arena, &steps, *piece);
  }
  return steps;
}

const char *path_relative(Arena *arena, const char *folder, const char *path) {
  const Strings from = absolute_steps(arena, folder);
  const Strings to = absolute_steps(arena, path_folder(arena, path));
  size_t shared = 0;
  while (shared < from.count && shared < to.count &&
         str_equal(from.items[shared], to.items[shared]))
    shared++;
  Strings way = {0};
  for (size_t i = shared; i < from.count; i++)
    VEC_PUSH(arena, &way, "..");
  for (size_t i = shared; i < to.count; i++)
    VEC_PUSH(arena, &way, to.items[i]);
  VEC_PUSH(arena, &way, path_base(path));
  return strings_join(arena, &way, "/");
}

const char *path_without_detours(Arena *arena, const char *path) {
  if (path[0] != '/' || !strstr(path, "/../"))
    return path;
  return str_format(arena, "/%s", path_relative(arena, "/", path));
}

// The specification of XDG_CACHE_HOME says to ignore a relative path.
const char *path_in_cache(Arena *arena, const char *name) {
  const char *cache = getenv("XDG_CACHE_HOME");
  const char *home = getenv("HOME");
  if (cache && cache[0] == '/')
    return str_format(arena, "%s/regaudit/%s", cache, name);
  return home && home[0] == '/' ? str_format(arena, "%s/.cache/regaudit/%s", home, name) : NULL;
}
