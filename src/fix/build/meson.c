// Fixes as keyword arguments for a Meson target. Meson lists its targets in the build folder,
// which is also where it runs every link.
#include "fix/build/edit.h"

#include "base/file.h"

#include <ctype.h>
#include <jansson.h>

static const char target_list[] = "meson-info/intro-targets.json";

static void read_target(Build *build, const json_t *entry) {
  const char *name = json_string_value(json_object_get(entry, "name"));
  const char *file = json_string_value(json_array_get(json_object_get(entry, "filename"), 0));
  const char *defined_in = json_string_value(json_object_get(entry, "defined_in"));
  if (!name || !file)
    return;
  // A library and a program may share a name, so each entry has a BuildTarget of its own.
  BuildTarget *target = ARENA_NEW(build->arena, BuildTarget);
  target->name = str_copy(build->arena, name);
  target->kind = str_copy(build->arena, json_string_value(json_object_get(entry, "type")));
  target->defined_in = str_copy(build->arena, defined_in);
  owners_add_file(build->owners, file, target);
}

static bool recognise(Build *build) {
  if (!file_is_regular(target_list))
    return false;
  json_t *targets = json_load_file(target_list, 0, NULL);
  for (size_t i = 0; i < json_array_size(targets); i++)
    read_target(build, json_array_get(targets, i));
  json_decref(targets);
  return true;
}

static bool is_name_part(char c) {
  return isalnum((unsigned char)c) || c == '_';
}

// Steps back over blanks and then one name or one other character, which it returns.
static const char *token_before(Arena *arena, const char *text, const char **at) {
  while (*at > text && isspace((unsigned char)(*at)[-1]))
    --*at;
  const char *end = *at;
  while (*at > text && is_name_part((*at)[-1]))
    --*at;
  if (*at == end && *at > text)
    --*at;
  return str_copy_n(arena, *at, (size_t)(end - *at));
}

// The VARIABLE of `VARIABLE = static_library(`, if that ends at `at`.
static const char *variable_before(Arena *arena, const char *text, const char *at) {
  static const char *const functions[] = {"static_library", "library", "both_libraries", NULL};
  if (!str_equal(token_before(arena, text, &at), "("))
    return NULL;
  const char *function = token_before(arena, text, &at);
  if (!str_is_any(function, functions) || !str_equal(token_before(arena, text, &at), "="))
    return NULL;
  const char *variable = token_before(arena, text, &at);
  if (!is_name_part(*variable))
    return NULL;
  return str_equal(function, "both_libraries") ? str_format(arena, "%s.get_static_lib()", variable)
                                               : variable;
}

// link_whole takes a variable, whose name only the library's own meson.build knows.
static const char *find_variable(Arena *arena, const BuildTarget *library) {
  Error ignored;
  if (!library->defined_in || !file_is_regular(library->defined_in))
    return NULL;
  const char *text = file_read_text(arena, library->defined_in, &ignored);
  const char *name = str_format(arena, "'%s'", library->name);
  const char *variable = NULL;
  for (const char *at = text; at && !variable && (at = strstr(at, name)); at++)
    variable = variable_before(arena, text, at);
  return variable;
}

static void say_where(BuildEdit *edit) {
  const BuildTarget *product = edit->build->product;
  edit_line(edit, "# in %s, add to the arguments of '%s'",
            product->defined_in ? product->defined_in : "meson.build", product->name);
}

static void link_whole(BuildEdit *edit) {
  const char *variable = find_variable(edit->arena, edit->owner);
  say_where(edit);
  if (variable && !str_starts_with(edit->file, "subprojects/")) {
    edit_line(edit, "link_whole: %s,", variable);
    return;
  }
  edit_line(edit, "# link_whole: the library '%s',", edit->owner->name);
  edit_line(edit, "# or call .as_link_whole() on the dependency that brings it in");
}

// link_args follow the project's own libraries, and come before those of dependencies.
static void add_link_args(BuildEdit *edit) {
  const Strings words = edit_linker_words(edit, edit->file);
  const char *word = driver_word(edit->arena, &words);
  if (!word)
    return;
  say_where(edit);
  edit_line(edit, "link_args: '%s',", escape_with(edit->arena, word, '\\', "\\'"));
}

static void spell(BuildEdit *edit) {
  const FixKind kind = edit->fix->kind;
  if (!edit->build->product)
    return;
  if ((kind == FIX_KEEP_ARCHIVE || kind == FIX_ADD_LIBRARY) && edit->owner && !edit->shared)
    link_whole(edit);
  else if (kind == FIX_REMOVE_INPUT)
    edit_line(edit, "# take %s out of the link_with or dependencies of '%s'",
              edit->owner ? edit->owner->name : edit->file, edit->build->product->name);
  else
    add_link_args(edit);
}

const BuildDialect meson_dialect = {"meson", recognise, NULL, NULL, spell};
