// A file's name says little of its target: OUTPUT_NAME, a postfix or an output folder changes it,
// and differently in each configuration. The generated build files say it exactly.
#include "fix/build/cmake_targets.h"

#include "base/file.h"
#include "base/path.h"

const char *cmake_top_folder(Arena *arena, const char *folder) {
  char *top = str_copy(arena, path_real(arena, folder));
  for (char *slash = top + strlen(top); slash; slash = strrchr(top, '/')) {
    *slash = '\0';
    if (file_is_regular(str_format(arena, "%s/CMakeCache.txt", top)))
      return top;
  }
  return NULL;
}

static const char *read_or_empty(Arena *arena, const char *folder, const char *name) {
  const char *path = path_join(arena, folder, name);
  Error ignored;
  const char *text = file_is_regular(path) ? file_read_text(arena, path, &ignored) : NULL;
  return text ? text : "";
}

static void add_file(Build *build, const char *folder, const char *file, const char *name) {
  owners_add_file(build->owners, path_join(build->arena, folder, file),
                  owners_target(build->owners, name));
}

// In Ninja's syntax, $ escapes the next character.
static const char *ninja_path(Arena *arena, const char *at) {
  char *path = str_copy_n(arena, at, strcspn(at, "\n"));
  char *end = path;
  for (const char *in = path; *in && *in != ' ' && *in != ':'; in++) {
    in += in[0] == '$' && in[1];
    *end++ = *in;
  }
  *end = '\0';
  return path;
}

// "# Link build statements for STATIC_LIBRARY target NAME", and then "build FILE: ...".
static void read_ninja(Build *build, const char *top, const char *name) {
  const char *text = read_or_empty(build->arena, top, name);
  for (const char *at = text; (at = strstr(at, "\n# Link build statements for ")); at++) {
    const char *target = strstr(at, " target ");
    const char *statement = target ? strstr(target, "\nbuild ") : NULL;
    if (!statement)
      return;
    target += strlen(" target ");
    add_file(build, top, ninja_path(build->arena, statement + strlen("\nbuild ")),
             str_copy_n(build->arena, target, strcspn(target, "\n")));
  }
}

// FOLDER/CMakeFiles/NAME.dir/cmake_clean.cmake quotes the target's files, relative to FOLDER.
static void read_makefile_target(Build *build, const char *objects) {
  Arena *arena = build->arena;
  const char *folder = path_folder(arena, path_folder(arena, objects));
  const char *base = path_base(objects);
  const char *name = str_copy_n(arena, base, strlen(base) - strlen(".dir"));
  const Strings parts = str_split(arena, read_or_empty(arena, objects, "cmake_clean.cmake"), '"');
  for (size_t i = 1; i < parts.count; i += 2)
    if (!strstr(parts.items[i], "CMakeFiles/"))
      add_file(build, folder, parts.items[i], name);
}

void cmake_read_generated(Build *build) {
  Arena *arena = build->arena;
  const char *top = cmake_top_folder(arena, ".");
  if (!top)
    return;
  const char *files = path_join(arena, top, "CMakeFiles");
  if (file_is_regular(path_join(arena, top, "build.ninja"))) {
    read_ninja(build, top, "build.ninja");
    const Strings names = file_names_in(arena, files);
    VEC_EACH (name, &names)
      if (str_starts_with(*name, "impl-"))
        read_ninja(build, top, path_join(arena, files, *name));
    return;
  }
  const Strings folders =
      str_split(arena, read_or_empty(arena, files, "TargetDirectories.txt"), '\n');
  VEC_EACH (folder, &folders)
    if (str_ends_with(*folder, ".dir"))
      read_makefile_target(build, *folder);
}

// The product and all that it links, nearest first.
static BuildTargets linked_targets(const Build *build, const BuildTarget *product) {
  BuildTargets targets = {0};
  Map seen = {0};
  VEC_PUSH(build->arena, &targets, owners_target(build->owners, product->name));
  for (size_t i = 0; i < targets.count; i++) {
    const Strings *deps = &targets.items[i]->deps;
    VEC_EACH (name, deps)
      if (map_add_str(build->arena, &seen, *name))
        VEC_PUSH(build->arena, &targets, owners_target(build->owners, *name));
  }
  return targets;
}

void cmake_prefer_linked(Build *build) {
  const char *output = build->command->output;
  const BuildTarget *product = output ? owners_find(build->owners, output) : NULL;
  const BuildTargets targets = product ? linked_targets(build, product) : (BuildTargets){0};
  for (size_t i = targets.count; i-- > 0;)
    VEC_EACH (input, &build->command->inputs)
      if (map_get_str(&targets.items[i]->prebuilt, input->path))
        owners_add_file(build->owners, input->path, targets.items[i]);
}

bool cmake_links_target(const Build *build, const BuildTarget *target) {
  if (!build->product->kind)
    return true;
  const BuildTargets targets = linked_targets(build, build->product);
  VEC_EACH (linked, &targets)
    if (*linked == target)
      return true;
  return false;
}
