// Finding libraries and scripts. GNU ld and gold also search folders of their own, which depend on
// how they were built; the linker is asked for those only when the -L folders are not enough.
#include "command/gnu/reader.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A name that may be tried in a folder: prefix, the library's name, suffix.
typedef struct Spelling {
  const char *prefix;
  const char *suffix;
  bool dynamic;
} Spelling;

static const Spelling exact_spellings[] = {{"", "", false}, {0}};
static const Spelling elf_spellings[] = {{"lib", ".so", true}, {"lib", ".a", false}, {0}};
static const Spelling mingw_spellings[] = {
    {"lib", ".dll.a", true}, {"", ".dll.a", true},  {"lib", ".a", false}, {"", ".lib", false},
    {"lib", ".lib", false},  {"lib", ".dll", true}, {"", ".dll", true},   {0}};

// NULL unless `path` asks for the sysroot.
static const char *rooted(const GnuReader *reader, const char *path) {
  const char *rest = path[0] == '=' ? path + 1 : str_after(path, "$SYSROOT");
  if (!rest)
    return NULL;
  const char *sysroot = reader->options->sysroot;
  return str_equal(sysroot, "/") ? rest : str_format(reader->arena, "%s%s", sysroot, rest);
}

void search_add_folder(GnuReader *reader, const char *folder) {
  const char *in_sysroot = rooted(reader, folder);
  VEC_PUSH(reader->arena, &reader->command->library_folders, in_sysroot ? in_sysroot : folder);
  *map_slot_str(reader->arena, &reader->folders, VEC_LAST(&reader->command->library_folders)) =
      reader;
}

// What the linker says about its search when it is given `question`.
static const char *ask_linker(GnuReader *reader, const char *fallback, const char *question) {
  const char *program = reader->command->linker.program;
  Strings argv = {0};
  VEC_PUSH(reader->arena, &argv, program ? program : fallback);
  VEC_PUSH(reader->arena, &argv, "--verbose");
  if (reader->options->emulation)
    VEC_PUSH(reader->arena, &argv, str_format(reader->arena, "-m%s", reader->options->emulation));
  if (question) {
    VEC_PUSH(reader->arena, &argv, question);
    VEC_PUSH(reader->arena, &argv, "--output=/dev/null");
  }
  ProcessResult result = {0};
  Error error;
  return process_run(reader->arena, &argv, &result, &error) ? result.output : "";
}

// Adds each folder that `text` gives between `before` and `after`.
static void add_folders_between(GnuReader *reader, const char *text, const char *before,
                                const char *after, const char *prefix) {
  for (const char *at = strstr(text, before); at; at = strstr(at, before)) {
    at += strlen(before);
    const char *end = strstr(at, after);
    if (!end)
      return;
    at += str_starts_with(at, "//");
    search_add_folder(reader, str_format(reader->arena, "%s%.*s", prefix, (int)(end - at), at));
  }
}

static void add_built_in_folders(GnuReader *reader) {
  const LinkerKind kind = reader->command->linker.kind;
  if (reader->asked_for_folders || reader->options->no_default_folders)
    return;
  reader->asked_for_folders = true;
  if (kind == LINKER_GOLD)
    add_folders_between(reader, ask_linker(reader, "ld.gold", "-l:.no-such-library"),
                        "Attempt to open ", "/.no-such-library", "=");
  else if ((kind == LINKER_BFD || kind == LINKER_MINGW_BFD) && !reader->has_main_script)
    add_folders_between(reader, ask_linker(reader, "ld.bfd", NULL), "SEARCH_DIR(\"", "\")", "");
}

// lld takes the first file that it finds, and then complains about its machine.
static bool is_usable(GnuReader *reader, const char *path) {
  return reader_has_file(reader, path) &&
         ((reader->model & MODELS_LLD) ||
          elf_targets_agree(reader->target, reader_sniff(reader, path)->target));
}

static bool may_try(GnuReader *reader, const char *name) {
  return budget_search(&reader->command->budget, name, 1);
}

static const char *search_folder(GnuReader *reader, const char *folder, const char *name,
                                 const Spelling *spellings) {
  const bool static_only =
      reader->mode.static_only ||
      (reader->command->output_kind == OUTPUT_RELOCATABLE && !(reader->model & MODELS_MOLD));
  for (const Spelling *spelling = spellings; spelling->prefix; spelling++) {
    if (spelling->dynamic && static_only)
      continue;
    char path[PATH_MAX];
    const char *slash = !folder[0] || str_ends_with(folder, "/") ? "" : "/";
    const int length = snprintf(path, sizeof path, "%s%s%s%s%s", folder, slash, spelling->prefix,
                                name, spelling->suffix);
    if (length < PATH_MAX && may_try(reader, name) && is_usable(reader, path))
      return str_copy(reader->arena, path);
  }
  return NULL;
}

static const char *search_folders(GnuReader *reader, const char *name, const Spelling *spellings) {
  const Strings *folders = &reader->command->library_folders;
  for (size_t i = 0; !reader_is_past_limit(reader); i++) {
    if (i == folders->count)
      add_built_in_folders(reader);
    if (i == folders->count)
      return NULL;
    const char *path = search_folder(reader, folders->items[i], name, spellings);
    if (path)
      return path;
  }
  return NULL;
}

const char *search_library(GnuReader *reader, const char *name) {
  if (name[0] == ':')
    return search_folders(reader, name + 1, exact_spellings);
  return search_folders(reader, name,
                        reader->model == MODEL_MINGW ? mingw_spellings : elf_spellings);
}

const char *search_script(GnuReader *reader, const char *name) {
  if (file_is_regular(name) || str_starts_with(name, "/dev/"))
    return name;
  VEC_EACH (folder, &reader->command->library_folders) {
    if (!may_try(reader, name))
      return NULL;
    const char *path = path_join(reader->arena, *folder, name);
    if (file_is_regular(path))
      return path;
  }
  return access(name, F_OK) == 0 ? name : NULL; // a pipe or a folder, as reading it will say
}

static bool is_in_sysroot(const GnuReader *reader, const char *path) {
  if (!reader->options->sysroot[0])
    return false;
  char *root = realpath(reader->options->sysroot, NULL);
  char *real = realpath(path, NULL);
  const char *rest = root && real ? str_after(real, root) : NULL;
  const bool inside = rest && rest[0] == '/';
  free(root);
  free(real);
  return inside;
}

const char *search_script_input(GnuReader *reader, const char *name, const char *script) {
  if (!may_try(reader, name))
    return NULL;
  const char *in_sysroot = rooted(reader, name);
  if (in_sysroot)
    return in_sysroot;
  if (name[0] == '/')
    return is_in_sysroot(reader, script)
               ? str_format(reader->arena, "%s%s", reader->options->sysroot, name)
               : name;
  const char *beside = path_join(reader->arena, path_folder(reader->arena, script), name);
  if (reader->model != MODEL_MOLD1 && strchr(script, '/') && is_usable(reader, beside))
    return beside;
  return is_usable(reader, name) ? name : search_folders(reader, name, exact_spellings);
}
