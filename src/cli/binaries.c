// Searching folders for binaries, to any depth.
#include "cli/binaries.h"

#include "base/file.h"
#include "base/pair_map.h"
#include "base/path.h"
#include "cli/output.h"
#include "query/stand_in.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct Search {
  Arena *arena;
  Loader *loader;
  Files files;
  PairMap opened;
  Strings links; // symbolic links in folders, opened last so that a file goes by its own name
} Search;

// A folder may hold anything; a file that the user names has to be a binary.
static void open_file(Search *search, const char *path, bool is_named) {
  const File *file = loader_open(search->loader, path);
  if (!pair_map_add(search->arena, &search->opened, (uintptr_t)file, 0))
    return;
  if (file->kind != FILE_UNREADABLE)
    VEC_PUSH(search->arena, &search->files, file);
  else if (is_named || !file->foreign)
    problems_add(loader_problems(search->loader), path, NULL, "%s", file->failure);
}

static Strings list_folder(const Search *search, const char *folder) {
  Strings paths = {0};
  Error error;
  if (!file_list_folder(search->arena, folder, &paths, &error))
    problems_add(loader_problems(search->loader), folder, NULL, "%s", error.message);
  VEC_EACH (path, &paths)
    *path = path_join(search->arena, folder, *path);
  return paths;
}

// Links to folders are not followed, so there can be no cycle.
static void open_folder(Search *search, const char *top) {
  Strings folders = {0};
  VEC_PUSH(search->arena, &folders, top);
  for (size_t i = 0; i < folders.count; i++) {
    const Strings paths = list_folder(search, folders.items[i]);
    VEC_EACH (path, &paths) {
      struct stat status;
      if (lstat(*path, &status) != 0)
        continue;
      if (S_ISDIR(status.st_mode))
        VEC_PUSH(search->arena, &folders, *path);
      else if (S_ISREG(status.st_mode))
        open_file(search, *path, false);
      else if (file_is_regular(*path))
        VEC_PUSH(search->arena, &search->links, *path);
    }
  }
}

static bool open_operands(Search *search, const Strings *operands) {
  VEC_EACH (path, operands) {
    if (access(*path, F_OK) != 0) {
      complain("cannot read %s: %s", *path, strerror(errno));
      return false;
    }
    if (file_is_folder(*path))
      open_folder(search, *path);
    else
      open_file(search, stand_in_archive(search->arena, *path), true);
  }
  VEC_EACH (path, &search->links)
    open_file(search, *path, false);
  return true;
}

bool binaries_open(Arena *arena, Loader *loader, const Strings *operands, Files *files) {
  Search search = {.arena = arena, .loader = loader};
  const bool opened = open_operands(&search, operands);
  *files = search.files;
  return opened;
}
