// Finding a library's dependencies. The loader's own order comes first. The program may be meant to
// run elsewhere, so the folders that the link names stand in for those of that machine.
#include "base/file.h"
#include "base/path.h"
#include "link/elf/state.h"

#include <glob.h>
#include <string.h>

enum {
  CONFIGURATION_FILE_LIMIT = 1000
};

static void add_included_files(LibraryFinder *finder, Strings *files, const char *from,
                               const char *pattern) {
  const char *full = pattern[0] == '/'
                         ? str_format(finder->arena, "%s%s", finder->sysroot, pattern)
                         : path_join(finder->arena, path_folder(finder->arena, from), pattern);
  glob_t found;
  if (glob(full, 0, NULL, &found) != 0)
    return;
  for (size_t i = 0; i < found.gl_pathc && files->count < CONFIGURATION_FILE_LIMIT; i++)
    strings_add_once(finder->arena, files, str_copy(finder->arena, found.gl_pathv[i]));
  globfree(&found);
}

static void add_system_folder(LibraryFinder *finder, const char *folder) {
  VEC_PUSH(finder->arena, &finder->system_folders,
           str_format(finder->arena, "%s%s", finder->sysroot, folder));
}

static void read_configuration(LibraryFinder *finder, Strings *files, const char *path) {
  Error error;
  const char *text = file_is_regular(path) ? file_read_text(finder->arena, path, &error) : NULL;
  const Strings lines = str_split(finder->arena, text ? text : "", '\n');
  VEC_EACH (line, &lines) {
    const char *start = *line + strspn(*line, " \t");
    const char *included = str_after(start, "include");
    if (included)
      start = included + strspn(included, " \t");
    const char *word = str_copy_n(finder->arena, start, strcspn(start, " \t#"));
    if (included)
      add_included_files(finder, files, path, word);
    else if (word[0] == '/')
      add_system_folder(finder, word);
  }
}

static const Strings *system_folders(LibraryFinder *finder) {
  static const char *const defaults[] = {"/lib64", "/usr/lib64", "/lib", "/usr/lib"};
  if (finder->system_folders.count)
    return &finder->system_folders;
  Strings files = {0};
  VEC_PUSH(finder->arena, &files, str_format(finder->arena, "%s/etc/ld.so.conf", finder->sysroot));
  for (size_t i = 0; i < files.count; i++)
    read_configuration(finder, &files, files.items[i]);
  for (size_t i = 0; i < COUNT_OF(defaults); i++)
    add_system_folder(finder, defaults[i]);
  return &finder->system_folders;
}

typedef struct Search {
  LibraryFinder *finder;
  const Object *needer;
  const char *soname;
  const char *found;
} Search;

static void try_path(Search *search, const char *path) {
  if (search->found || !file_is_regular(path))
    return;
  const File *file = loader_open(search->finder->loader, path);
  const Object *object = file->kind == FILE_OBJECT ? file->object : NULL;
  if (object && object->format == FORMAT_ELF && object->kind == OBJECT_SHARED &&
      object->format_machine == search->needer->format_machine &&
      object->pointer_size == search->needer->pointer_size)
    search->found = path;
}

// `owner` is the file whose folder $ORIGIN stands for, or NULL for folders of this machine.
static void try_folder(Search *search, const char *folder, const char *owner) {
  Arena *arena = search->finder->arena;
  const char *rest = str_after(folder, "$ORIGIN");
  if (!rest)
    rest = str_after(folder, "${ORIGIN}");
  if (rest && owner)
    folder = str_format(arena, "%s%s", path_folder(arena, owner), rest);
  else if (owner && folder[0] == '/' && search->finder->sysroot[0])
    try_path(search, str_format(arena, "%s%s/%s", search->finder->sysroot, folder, search->soname));
  try_path(search, path_join(arena, folder[0] ? folder : ".", search->soname));
}

static void try_folders(Search *search, const Strings *folders, const char *owner) {
  Budget *budget = &search->finder->budget;
  for (size_t i = 0; i < folders->count && !search->found; i++) {
    // Each folder counts twice, as it may also be tried under the sysroot.
    if (!budget_search(budget, search->needer->file, 2))
      return;
    try_folder(search, folders->items[i], owner);
  }
}

static void try_variable(Search *search, const char *variable) {
  const char *value = getenv(variable);
  if (!value || !value[0] || search->finder->sysroot[0])
    return;
  const Strings folders = str_split(search->finder->arena, value, ':');
  try_folders(search, &folders, NULL);
}

// Where the linker was given a symbolic link, the loader may well open the file behind it.
static void try_beside_target(Search *search, const char *file, const Strings *folders) {
  char *real = search->found ? NULL : realpath(file, NULL);
  if (!real)
    return;
  try_folders(search, folders, real);
  try_folder(search, "$ORIGIN", real);
  free(real);
}

typedef struct Ancestor {
  const Object *object;
  struct Ancestor *next;
} Ancestor;

static Ancestor *ancestors_of(const LibraryFinder *finder, const Object *library) {
  return map_get(&finder->inherited, &library->id, sizeof library->id);
}

void library_finder_pass_on(LibraryFinder *finder, const Object *needer, const Object *library) {
  if (ancestors_of(finder, library))
    return;
  Ancestor *ancestors = ancestors_of(finder, needer);
  if (needer->dynamic.rpath.count && !needer->dynamic.runpath.count) {
    Ancestor *nearest = ARENA_NEW(finder->arena, Ancestor);
    *nearest = (Ancestor){needer, ancestors};
    ancestors = nearest;
  }
  if (ancestors)
    *map_slot(finder->arena, &finder->inherited, &library->id, sizeof library->id) = ancestors;
}

static void try_inherited_rpaths(Search *search) {
  for (const Ancestor *at = ancestors_of(search->finder, search->needer); at; at = at->next)
    try_folders(search, &at->object->dynamic.rpath, at->object->file);
}

const char *elf_find_dependency(ElfLink *elf, const Unit *library, const char *soname) {
  const Dynamic *dynamic = &library->object->dynamic;
  const Command *command = elf->link->command;
  Search search = {&elf->finder, library->object, soname, NULL};
  if (strchr(soname, '/')) {
    try_path(&search, soname);
    return search.found;
  }
  if (dynamic->runpath.count == 0) {
    try_folders(&search, &dynamic->rpath, library->file);
    try_inherited_rpaths(&search);
    if (elf->options->old_dtags)
      try_folders(&search, &elf->options->rpath, command->output);
  }
  try_variable(&search, "LD_LIBRARY_PATH");
  try_folders(&search, &dynamic->runpath, library->file);
  try_folders(&search, &elf->options->rpath, command->output);
  try_folders(&search, &elf->options->rpath_link, library->file);
  try_variable(&search, "LD_RUN_PATH");
  try_folders(&search, &command->library_folders, NULL);
  if (!search.found)
    try_folders(&search, system_folders(&elf->finder), NULL);
  try_folder(&search, "$ORIGIN", library->file);
  try_beside_target(&search, library->file,
                    dynamic->runpath.count ? &dynamic->runpath : &dynamic->rpath);
  budget_report(&elf->finder.budget, &elf->link->problems);
  return search.found;
}

static const char *find_shipped(LibraryFinder *finder, const Object *root, const Object *needer,
                                const char *soname) {
  const Dynamic *dynamic = &needer->dynamic;
  Search search = {finder, needer, soname, NULL};
  if (strchr(soname, '/')) {
    try_path(&search, soname);
    return search.found;
  }
  if (dynamic->runpath.count == 0) {
    try_folders(&search, &dynamic->rpath, needer->file);
    try_inherited_rpaths(&search);
    try_folders(&search, &root->dynamic.rpath, root->file);
  }
  try_variable(&search, "LD_LIBRARY_PATH");
  try_folders(&search, &dynamic->runpath, needer->file);
  try_folder(&search, "$ORIGIN", root->file);
  try_beside_target(&search, needer->file,
                    dynamic->runpath.count ? &dynamic->runpath : &dynamic->rpath);
  try_folders(&search, system_folders(finder), NULL);
  budget_report(&finder->budget, loader_problems(finder->loader));
  return search.found;
}

const char *library_finder_find(LibraryFinder *finder, const Object *root, const Object *needer,
                                const char *soname) {
  if (root != finder->root) {
    finder->budget = (Budget){0};
    finder->inherited = (Map){0};
  }
  finder->root = root;
  const char *path = find_shipped(finder, root, needer, soname);
  if (path)
    library_finder_pass_on(finder, needer, loader_open(finder->loader, path)->object);
  return path;
}

const char *library_finder_load(LibraryFinder *finder, const Object *needer, const Needers *needers,
                                const char *soname) {
  Search search = {finder, needer, soname, NULL};
  if (strchr(soname, '/')) {
    try_path(&search, soname);
    return search.found;
  }
  VEC_EACH (each, needers)
    if (!needer->dynamic.runpath.count && !each->dynamic->runpath.count)
      try_folders(&search, &each->dynamic->rpath, each->path);
  try_variable(&search, "LD_LIBRARY_PATH");
  try_folders(&search, &needer->dynamic.runpath, needers->items[0].path);
  try_folders(&search, system_folders(finder), NULL);
  budget_report(&finder->budget, loader_problems(finder->loader));
  return search.found;
}
