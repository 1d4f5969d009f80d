// Fixes as CMake commands, each of which works anywhere after the target is defined.
#include "base/path.h"
#include "fix/build/cmake_firmware.h"
#include "fix/build/cmake_targets.h"

static const char object_folder[] = "CMakeFiles/";

static bool recognise(Build *build) {
  const bool is_cmake = build_find_input(build, object_folder) != NULL;
  if (is_cmake && !owners_targets(build->owners)->count)
    cmake_read_generated(build);
  cmake_prefer_linked(build);
  return is_cmake;
}

// A target's objects are in CMakeFiles/NAME.dir, and a link starts with its own.
static const BuildTarget *guess_product(Build *build) {
  const char *object = build_find_input(build, object_folder);
  const char *name = object ? strstr(object, object_folder) + strlen(object_folder) : NULL;
  const char *end = name ? strstr(name, ".dir/") : NULL;
  return end ? owners_target(build->owners, str_copy_n(build->arena, name, (size_t)(end - name)))
             : NULL;
}

static const BuildTarget *guess_owner(Build *build, const char *file) {
  return str_equal(file, build->command->output) ? guess_product(build) : NULL;
}

static const char *escape(Arena *arena, const char *text) {
  return escape_with(arena, text, '\\', "\\\"$;");
}

// An absolute path, spelled from the top of the build folder if it is inside one.
static const char *portable_path(Arena *arena, const char *file) {
  const char *folder = path_real(arena, path_folder(arena, file));
  const char *path = path_join(arena, folder, path_base(file));
  const char *top = cmake_top_folder(arena, folder);
  return top ? str_format(arena, "${CMAKE_BINARY_DIR}%s", escape(arena, path + strlen(top)))
             : escape(arena, path);
}

// CMake writes a target as a path. What is found by -l was named so, or lies in a system folder.
static bool is_linked_as_target(const BuildEdit *edit) {
  const Unit *unit = edit->finding->remedy.unit;
  const bool searched = unit && unit->input && unit->input->searched;
  return cmake_links_target(edit->build, edit->owner) &&
         (!searched || edit->owner->prebuilt.entries);
}

// An imported target that the product does not link may not even be visible to it.
static const char *file_expression(const BuildEdit *edit) {
  const bool is_usable =
      edit->owner && (!edit->owner->prebuilt.entries || is_linked_as_target(edit));
  return is_usable ? str_format(edit->arena, "$<TARGET_FILE:%s>", edit->owner->name)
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
  if (!edit->owner || is_repeated(edit) || !is_linked_as_target(edit)) {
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
  if (!product || (edit->fix->kind == FIX_KEEP_ARCHIVE && cmake_firmware_keep_archive(edit)))
    return;
  edit_line(edit, "# in %s, after %s is defined",
            product->defined_in ? product->defined_in : "CMakeLists.txt", product->name);
  spell_commands(edit);
  if (edit->lines.count == 1)
    edit->lines.count = 0;
}

const BuildDialect cmake_dialect = {"cmake", recognise, guess_owner, NULL, spell};
