// Folders are only listed here; no library is opened.
#include "audit/nearby.h"

#include "base/file.h"
#include "base/path.h"

enum {
  LEVELS_BELOW = 2 // as in lib/codecs, or in libtool's codecs/.libs
};

typedef struct Search {
  Arena *arena;
  NearbyFolders folders;
  Map seen; // real paths
} Search;

static bool is_library_name(const char *name) {
  return str_ends_with(name, ".a") || str_ends_with(name, ".so") || strstr(name, ".so.") ||
         str_ends_with(name, ".lo") || str_ends_with(name, ".dylib") || str_ends_with(name, ".lib");
}

static int compare_lengths(const void *left, const void *right) {
  const char *a = *(const char *const *)left;
  const char *b = *(const char *const *)right;
  return strlen(a) != strlen(b) ? ORDER_OF(strlen(a), strlen(b)) : strcmp(a, b);
}

Strings nearby_libraries(Arena *arena, const char *folder) {
  Strings paths = {0};
  const Strings names = file_names_in(arena, folder);
  VEC_EACH (name, &names)
    if (is_library_name(*name))
      VEC_PUSH(arena, &paths, path_join(arena, folder, *name));
  VEC_SORT(&paths, compare_lengths);
  return paths;
}

static bool is_new(Search *search, const char *folder) {
  return file_is_folder(folder) &&
         map_add_str(search->arena, &search->seen, path_real(search->arena, folder));
}

static void add_folder(Search *search, const char *folder, bool is_home) {
  if (is_new(search, folder))
    VEC_PUSH(search->arena, &search->folders, (NearbyFolder){folder, is_home});
}

// Those that the user names: with -L or the like, or as the place of a library.
static void add_folders_of_line(Search *search, const Command *command) {
  VEC_EACH (folder, &command->library_folders)
    VEC_EACH (word, &command->words)
      if (word->origin == ORIGIN_USER && str_ends_with(word->text, *folder))
        add_folder(search, *folder, false);
  VEC_EACH (input, &command->inputs)
    if (input->origin == ORIGIN_USER && !input->searched && !input->script &&
        !str_ends_with(input->path, ".o"))
      add_folder(search, path_folder(search->arena, input->path), false);
}

static void add_subfolders(Search *search, const char *folder) {
  const Strings names = file_names_in(search->arena, folder);
  VEC_EACH (name, &names)
    if ((*name)[0] != '.' || str_equal(*name, ".libs"))
      add_folder(search, path_join(search->arena, folder, *name), true);
}

static const char *folder_above(Arena *arena, const char *folder) {
  const char *name = path_base(folder);
  if (str_equal(folder, "."))
    return "..";
  return str_equal(name, "..") || str_equal(name, ".") ? path_join(arena, folder, "..")
                                                       : path_folder(arena, folder);
}

// An installed program has no archives of its own in /usr/lib, so nothing below that is searched.
static void add_home(Search *search, const char *program, const char *system) {
  Arena *arena = search->arena;
  const char *own = path_folder(arena, program);
  own = str_equal(path_base(own), ".libs") ? path_folder(arena, own) : own;
  const char *homes[] = {own, path_join(arena, folder_above(arena, own), "lib"),
                         path_join(arena, folder_above(arena, own), "lib64")};
  for (size_t i = 0; i < COUNT_OF(homes); i++)
    if (!system || !str_starts_with(system, str_format(arena, "%s/", path_real(arena, homes[i]))))
      add_folder(search, homes[i], true);
  size_t done = 0;
  for (int level = 0; level < LEVELS_BELOW; level++)
    for (const size_t end = search->folders.count; done < end; done++)
      add_subfolders(search, search->folders.items[done].path);
}

static const char *folder_of_c_library(Arena *arena, const Link *link) {
  VEC_EACH (unit, &link->units)
    if (str_starts_with(path_base((*unit)->file), "libc.so"))
      return path_real(arena, path_folder(arena, (*unit)->file));
  return NULL;
}

static void add_folders_of_image(Search *search, const Link *link) {
  const char *system = folder_of_c_library(search->arena, link);
  if (system)
    map_add_str(search->arena, &search->seen, system);
  add_home(search, link_image(link)->file, system);
  VEC_EACH (unit, &link->units)
    if ((*unit)->loaded)
      add_folder(search, path_folder(search->arena, (*unit)->file), false);
}

NearbyFolders nearby_folders(Arena *arena, const Link *link) {
  Search search = {.arena = arena};
  if (link_image(link))
    add_folders_of_image(&search, link);
  else
    add_folders_of_line(&search, link->command);
  return search.folders;
}
