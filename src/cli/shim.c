// ROOT/shims/NAME starts ROOT/versions/VERSION/bin/NAME. For ~/.pyenv, the versions to try come
// from $PYENV_VERSION, else the nearest .python-version, else ROOT/version. The script is never
// run.
#include "cli/shim.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *chosen_by_environment(Arena *arena, const char *root) {
  char *variable = str_format(arena, "%s_VERSION", path_base(root) + (path_base(root)[0] == '.'));
  for (char *at = variable; *at; at++)
    *at = (char)toupper((unsigned char)*at);
  const char *chosen = getenv(variable);
  return chosen && *chosen ? chosen : NULL;
}

static const char *version_file(Arena *arena, const char *root, const char *name) {
  const char *local = str_format(arena, ".%.*s-version", (int)strcspn(name, "0123456789"), name);
  for (const char *folder = path_real(arena, "."); folder[0] == '/' && folder[1];
       folder = path_folder(arena, folder))
    if (file_is_regular(path_join(arena, folder, local)))
      return path_join(arena, folder, local);
  return path_join(arena, root, "version");
}

static Strings chosen_versions(Arena *arena, const char *root, const char *name) {
  const char *chosen = chosen_by_environment(arena, root);
  if (chosen)
    return str_split(arena, chosen, ':');
  Error ignored;
  const char *file = version_file(arena, root, name);
  const char *text = file_is_regular(file) ? file_read_text(arena, file, &ignored) : "system";
  return str_split(arena, text ? text : "", '\n');
}

static const char *binary_on_path(Arena *arena, const char *name) {
  const char *path = getenv("PATH");
  const Strings folders = str_split(arena, path ? path : "", ':');
  VEC_EACH (folder, &folders)
    if (**folder && file_is_binary(path_join(arena, *folder, name)))
      return path_join(arena, *folder, name);
  return NULL;
}

const char *shim_target(Arena *arena, const char *path) {
  const char *shims = path_folder(arena, path);
  const char *root = path_folder(arena, shims);
  const char *name = path_base(path);
  if (!str_equal(path_base(shims), "shims") || !file_is_folder(path_join(arena, root, "versions")))
    return NULL;
  const Strings versions = chosen_versions(arena, root, name);
  VEC_EACH (each, &versions) {
    const char *version = text_trim(arena, *each);
    const char *program = str_equal(version, "system")
                              ? binary_on_path(arena, name)
                              : str_format(arena, "%s/versions/%s/bin/%s", root, version, name);
    if (program && file_is_binary(program))
      return program;
  }
  return NULL;
}
