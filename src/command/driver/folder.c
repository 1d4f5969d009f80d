// The walk follows symbolic links, of which Bazel's sandbox is made, so its limits also end a
// cycle.
#include "command/driver/folder.h"

#include "base/file.h"
#include "base/path.h"

enum {
  DEEPEST_FOLDER = 32,
  MOST_FOLDER_ENTRIES = 1000000
};

typedef struct Walk {
  Arena *arena;
  Strings objects;
  size_t entries;
} Walk;

// NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST_FOLDER calls deep
static bool find_objects(Walk *walk, const char *path, unsigned depth) {
  Strings names;
  Error ignored;
  if (depth == DEEPEST_FOLDER || !file_list_folder(walk->arena, path, &names, &ignored))
    return false;
  walk->entries += names.count;
  if (walk->entries > MOST_FOLDER_ENTRIES)
    return false;
  VEC_EACH (name, &names) {
    const char *inner = path_join(walk->arena, path, *name);
    if (str_ends_with(inner, ".o") || str_ends_with(inner, ".obj"))
      VEC_PUSH(walk->arena, &walk->objects, inner);
    else if (**name != '.' && file_is_folder(inner) && !find_objects(walk, inner, depth + 1))
      return false;
  }
  return true;
}

Strings folder_objects(Arena *arena, const char *folder, Problems *problems) {
  Walk walk = {.arena = arena};
  if (!find_objects(&walk, folder, 0))
    problems_add(problems, folder, NULL,
                 "cannot list this folder: it is unreadable, more than %d deep, or has more than "
                 "%d entries",
                 DEEPEST_FOLDER, MOST_FOLDER_ENTRIES);
  strings_sort_unique(&walk.objects);
  return walk.objects;
}
