// A path is shown so that it opens from where regaudit runs. Where the compiler's folder is gone,
// as a sandbox is, or was on another machine, the relative path says more than the full one.
#include "object/source_path.h"

#include "base/file.h"
#include "base/path.h"
#include "base/str.h"

#include <limits.h>
#include <unistd.h>

static const char *without_folder(const char *path, const char *folder) {
  const char *rest = str_after(path, folder);
  return rest && rest[0] == '/' && rest[1] ? rest + strspn(rest, "/") : path;
}

const char *source_path(Arena *arena, const char *folder, const char *path) {
  path = without_folder(without_folder(path, "/proc/self/cwd"), ".");
  if (folder && folder[0] == '/' && !str_equal(folder, "/proc/self/cwd")) {
    const char *full = path_join(arena, folder, path);
    path = file_is_regular(full) ? full : path;
  }
  char current[PATH_MAX];
  return str_copy(arena, getcwd(current, sizeof current) ? without_folder(path, current) : path);
}
