// Fixes as CMake commands, each of which works anywhere after the target is defined.
#include "fix/build/edit.h"

#include "base/file.h"
#include "base/path.h"

#include <limits.h>

static const char object_folder[] = "CMakeFiles/";

static bool recognise(Build *build) {
  return build_find_input(build, object_folder) != NULL;
}

// A target's objects are in CMakeFiles/NAME.dir, and a link starts with its own.
static const BuildTarget *guess_product(Build *build) {
  const char *object = build_find_input(build, object_folder);
  const char *name = object ? strstr(object, object_folder) + strlen(object_folder) : NULL;
  const char *end = name ? strstr(name, ".dir/") : NULL;
  return end ? owners_target(build->owners, str_copy_n(build->arena, name, (size_t)(end - name)))
             : NULL;
}

// A library need not be named after its target, so its folder of objects must confirm the guess.
static const BuildTarget *guess_owner(Build *build, const char *file) {
  if (str_equal(file, build->command->output))
    return guess_product(build);
  const char *stem = library_stem(build->arena, file);
  const char *folder = path_folder(build->arena, file);
  if (stem && file_is_folder(str_format(build->arena, "%s/%s%s.dir", folder, object_folder, stem)))
    return owners_target(build->owners, stem);
  return NULL;
}

static const char *escape(Arena *arena, const char *text) {
  return escape_with(arena, text, '\\', "\\\"$;");
}

// An absolute path, spelled from the top of the build folder if it is inside one.
static const char *portable_path(Arena *arena, const char *file) {
  char folder[PATH_MAX];
  if (!realpath(path_folder(arena, file), folder))
    return escape(arena, file);
  const char *path = path_join(arena, folder, path_base(file));
  for (char *slash = folder + strlen(folder); slash; slash = strrchr(folder, '/')) {
    *slash = '\0';
    if (file_is_regular(str_format(arena, "%s/CMakeCache.txt", folder)))
      return str_format(arena, "${CMAKE_BINARY_DIR}%s", escape(arena, path + strlen(folder)));
  }
  return escape(arena, path);
}

static const char *file_expression(const BuildEdit *edit) {
  return edit->owner ? str_format(edit->arena, "$<TARGET_FILE:%s>", edit->owner->name)
                     : portable_path(edit->arena, edit->file);
}

// Link options come before every library, which is where an archive must be to be kept whole
// without being linked twice.
static void add_link_options(BuildEdit *edit, const Strings *words) {
  const char *word = driver_word(edit->arena, words);
  if (word)
    edit_line(edit, "target_link_options(%s PRIVATE \"LINKER:%s\")", edit->build->product->name,
              word + strlen("-Wl,"));
}

static void keep_by_options(BuildEdit *edit) {
  const Strings words = edit_keep_words(edit, file_expression(edit));
  add_link_options(edit, &words);
}

static bool is_repeated(const BuildEdit *edit) {
  size_t mentions = 0;
  VEC_EACH (input, &edit->build->command->inputs)
    mentions += str_equal(input->path, edit->file);
  return mentions > 1;
}

// The override reaches indirect and imported libraries, where $<LINK_LIBRARY> is an error. But
// CMake repeats the archives of a cycle, and would link each mention whole.
static void keep_archive(BuildEdit *edit) {
  if (!edit->owner || is_repeated(edit)) {
    keep_by_options(edit);
    return;
  }
  edit_line(edit, "# needs CMake 3.24 or later");
  edit_line(edit, "set_property(TARGET %s PROPERTY LINK_LIBRARY_OVERRIDE_%s WHOLE_ARCHIVE)",
            edit->build->product->name, edit->owner->name);
}

static void add_options(BuildEdit *edit) {
  Strings words = {0};
  VEC_EACH (word, &edit->fix->options)
    VEC_PUSH(edit->arena, &words, escape(edit->arena, *word));
  add_link_options(edit, &words);
}

static void add_library(BuildEdit *edit) {
  edit_line(edit, "target_link_libraries(%s PRIVATE \"%s\")", edit->build->product->name,
            edit->owner ? edit->owner->name : portable_path(edit->arena, edit->file));
  keep_by_options(edit);
}

static void spell_commands(BuildEdit *edit) {
  switch (edit->fix->kind) {
  case FIX_KEEP_ARCHIVE:
    keep_archive(edit);
    break;
  case FIX_KEEP_LIBRARY:
    keep_by_options(edit);
    break;
  case FIX_ADD_OPTIONS:
    add_options(edit);
    break;
  case FIX_ADD_LIBRARY:
    add_library(edit);
    break;
  case FIX_REMOVE_INPUT:
    edit_line(edit, "# take %s out of the target_link_libraries() that bring it in",
              edit->owner ? edit->owner->name : edit->file);
    break;
  case FIX_REMOVE_FLAG:
  case FIX_OTHER:
    break;
  }
}

static void spell(BuildEdit *edit) {
  const BuildTarget *product = edit->build->product;
  if (!product)
    return;
  edit_line(edit, "# in %s, after %s is defined",
            product->defined_in ? product->defined_in : "CMakeLists.txt", product->name);
  spell_commands(edit);
  if (edit->lines.count == 1)
    edit->lines.count = 0;
}

const BuildDialect cmake_dialect = {"cmake", recognise, guess_owner, NULL, spell};
