// Finds libraries and frameworks. Paths are spelled exactly as each linker spells them, because
// both tell a repeated library from a new one by its spelling.
#include "base/file.h"
#include "command/darwin/reader.h"

static const char *const DEFAULT_LIBRARY_FOLDERS[] = {"/usr/lib", "/usr/local/lib", NULL};
static const char *const DEFAULT_FRAMEWORK_FOLDERS[] = {"/Library/Frameworks",
                                                        "/System/Library/Frameworks", NULL};
static const char *const DYLIB_SUFFIXES[] = {".tbd", ".dylib", ".so", NULL};
static const char *const ARCHIVE_SUFFIXES[] = {".a", NULL};
static const char *const ALL_SUFFIXES[] = {".tbd", ".dylib", ".so", ".a", NULL};

// lld, unlike ld64, does not double a slash.
static const char *in_folder(Arena *arena, const Command *command, const char *folder,
                             const char *name) {
  const bool has_slash = command->linker.kind != LINKER_LD64 && str_ends_with(folder, "/");
  return str_format(arena, "%s%s%s", folder, has_slash ? "" : "/", name);
}

static const char *under_root(Arena *arena, const char *root, const char *path) {
  return str_format(arena, "%s%s", root, path + str_ends_with(root, "/"));
}

// Returns whether any root has the folder.
static bool add_rooted(DarwinReader *reader, Strings *folders, const char *folder) {
  const size_t before = folders->count;
  if (!budget_search(&reader->command->budget, folder, reader->options->roots.count))
    return false;
  VEC_EACH (root, &reader->options->roots) {
    const char *rooted = folder[0] == '/' ? under_root(reader->arena, *root, folder) : NULL;
    if (rooted && file_is_folder(rooted))
      VEC_PUSH(reader->arena, folders, rooted);
  }
  return folders->count > before;
}

static Strings settled(DarwinReader *reader, const Strings *given, const char *const *defaults) {
  Strings folders = {0};
  VEC_EACH (folder, given)
    if (!add_rooted(reader, &folders, *folder) && file_is_folder(*folder))
      VEC_PUSH(reader->arena, &folders, *folder);
  for (; *defaults && !reader->options->no_default_folders; defaults++)
    if (!add_rooted(reader, &folders, *defaults) && reader->options->roots.count == 0)
      VEC_PUSH(reader->arena, &folders, *defaults);
  return folders;
}

void darwin_settle_folders(DarwinReader *reader) {
  DarwinOptions *options = reader->options;
  Command *command = reader->command;
  if (options->roots.count > 0 && str_equal(VEC_LAST(&options->roots), "/"))
    options->roots.count = 0;
  command->library_folders = settled(reader, &command->library_folders, DEFAULT_LIBRARY_FOLDERS);
  options->framework_folders =
      settled(reader, &options->framework_folders, DEFAULT_FRAMEWORK_FOLDERS);
}

static const char *search_folders(Arena *arena, const Command *command, const char *stem,
                                  const char *const *suffixes) {
  VEC_EACH (folder, &command->library_folders) {
    const char *start = in_folder(arena, command, *folder, stem);
    for (const char *const *suffix = suffixes; *suffix; suffix++) {
      const char *path = str_format(arena, "%s%s", start, *suffix);
      if (file_is_regular(path))
        return path;
    }
  }
  return NULL;
}

// "-lcrt1.o" names a start file, with no prefix or suffix added.
static const char *find_library(Arena *arena, const Command *command, const DarwinInput *input) {
  static const char *const NO_SUFFIX[] = {"", NULL};
  if (str_ends_with(input->name, ".o"))
    return search_folders(arena, command, input->name, NO_SUFFIX);
  const char *stem = str_format(arena, "lib%s", input->name);
  const bool is_ld64 = command->linker.kind == LINKER_LD64;
  if (command->darwin->static_output || (is_ld64 && input->linkage == LINKAGE_HIDDEN))
    return search_folders(arena, command, stem, ARCHIVE_SUFFIXES);
  if (is_ld64 && (input->linkage == LINKAGE_REEXPORTED || input->linkage == LINKAGE_UPWARD))
    return search_folders(arena, command, stem, DYLIB_SUFFIXES);
  const char *dylib =
      command->darwin->dylibs_first ? search_folders(arena, command, stem, DYLIB_SUFFIXES) : NULL;
  return dylib ? dylib : search_folders(arena, command, stem, ALL_SUFFIXES);
}

static const char *stub_or_file(Arena *arena, const char *path) {
  const int stem = (int)(strlen(path) - (str_ends_with(path, ".dylib") ? strlen(".dylib") : 0));
  const char *stub = str_format(arena, "%.*s.tbd", stem, path);
  if (file_is_regular(stub))
    return stub;
  return file_is_regular(path) ? path : NULL;
}

// "NAME,SUFFIX" prefers the binary with that suffix. The binary may be a dylib, an archive or an
// object.
static const char *find_framework(Arena *arena, const Command *command, const char *given) {
  const char *name = str_copy_n(arena, given, strcspn(given, ","));
  const char *suffix = strchr(given, ',');
  const char *binary = str_format(arena, "%s.framework/%s", name, name);
  VEC_EACH (folder, &command->darwin->framework_folders) {
    const char *path = in_folder(arena, command, *folder, binary);
    const char *variant = suffix ? str_format(arena, "%s%s", path, suffix + 1) : NULL;
    const char *found = variant && file_is_regular(variant) ? variant : stub_or_file(arena, path);
    if (found)
      return found;
  }
  return NULL;
}

const char *darwin_find_dylib(Arena *arena, const Command *command, const char *path) {
  VEC_EACH (root, &command->darwin->roots) {
    const char *found = path[0] == '/' ? stub_or_file(arena, under_root(arena, *root, path)) : NULL;
    if (found)
      return found;
  }
  return stub_or_file(arena, path);
}

// An absolute path to anything but an object is tried under the roots first.
static const char *find_file(Arena *arena, const Command *command, const char *path) {
  const bool may_move = path[0] == '/' && command->darwin->roots.count > 0;
  if (str_ends_with(path, ".o") || (!may_move && file_is_regular(path)))
    return path;
  const char *found = darwin_find_dylib(arena, command, path);
  return found ? found : path;
}

size_t darwin_search_cost(const Command *command, const DarwinInput *input) {
  if (input->naming == NAMING_LIBRARY)
    return (COUNT_OF(ALL_SUFFIXES) - 1) * command->library_folders.count;
  return 2 * (input->naming == NAMING_FRAMEWORK ? command->darwin->framework_folders.count
                                                : command->darwin->roots.count);
}

const char *darwin_find(Arena *arena, const Command *command, const DarwinInput *input) {
  if (input->naming == NAMING_LIBRARY)
    return find_library(arena, command, input);
  if (input->naming == NAMING_FRAMEWORK)
    return find_framework(arena, command, input->name);
  return find_file(arena, command, input->name);
}
