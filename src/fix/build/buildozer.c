// buildozer edits the text of a BUILD file, so it finds a target only where that text spells out
// its name. Bazel tells an aspect which macro made a target. Of a list comprehension it tells
// nothing, so for that, and for the macro's own file, the BUILD file is read.
#include "fix/build/buildozer.h"

#include "base/file.h"

#include <limits.h>

#define BLANKS " \t\r\n"

enum {
  FIRST_BAZEL_WITHOUT_CC_RULES = 9
};

bool label_is_foreign(const char *label) {
  return label[0] == '@' && !str_starts_with(label + strspn(label, "@"), "//");
}

// A BUILD file cannot be an action's input. But a local sandbox is made of symbolic links into the
// real execution root, which has the whole workspace. NULL on a remote worker.
static const char *read_build_file(const Build *build, const BuildTarget *target) {
  const char *input = target->defined_in ? build_find_input(build, "bazel-out/") : NULL;
  char real[PATH_MAX];
  const char *end = input && realpath(input, real) ? strstr(real, "/bazel-out/") : NULL;
  if (!end)
    return NULL;
  const char *path =
      str_format(build->arena, "%.*s/%s", (int)(end - real), real, target->defined_in);
  Error ignored;
  return file_is_regular(path) ? file_read_text(build->arena, path, &ignored) : NULL;
}

// What follows the string literal `text` at `at`, in either kind of quotes; else NULL.
static const char *after_literal(const char *at, const char *text) {
  const char *end = *at == '"' || *at == '\'' ? str_after(at + 1, text) : NULL;
  return end && *end == *at ? end + 1 : NULL;
}

static bool spells_name(const char *text, const char *name) {
  for (const char *at = text; (at = strstr(at, "name"));) {
    at += strlen("name");
    at += strspn(at, BLANKS);
    const char *end = *at == '=' ? after_literal(at + 1 + strspn(at + 1, BLANKS), name) : NULL;
    if (end && strchr(",)#", end[strspn(end, BLANKS)]))
      return true;
  }
  return false;
}

// The file that load("FILE", ..., "macro") names, or NULL.
static const char *loaded_from(Arena *arena, const char *text, const char *macro) {
  for (const char *at = text; (at = strstr(at, "load("));) {
    at += strcspn(at, "\"')");
    const char *file = at;
    for (; *at && *at != ')'; at++)
      if (after_literal(at, macro))
        return str_copy_n(arena, file + 1, strcspn(file + 1, "\"'"));
  }
  return NULL;
}

// Why buildozer cannot edit the target, or NULL if it can.
static const char *obstacle(const Build *build, const BuildTarget *target) {
  Arena *arena = build->arena;
  const char *text = read_build_file(build, target);
  const char *place = target->defined_in ? target->defined_in : "its BUILD file";
  if (target->macro) {
    const char *file = text ? loaded_from(arena, text, target->macro) : NULL;
    return str_format(arena, "the macro %s%s%s, which is called in %s", target->macro,
                      file ? " of " : "", file ? file : "", place);
  }
  const char *name = strchr(target->name, ':');
  if (text && name && !spells_name(text, name + 1))
    return str_format(arena, "a comprehension, or under a computed name, in %s", place);
  return NULL;
}

// True if the change must be made by hand. Says why, once in an edit.
static bool introduce(BuildEdit *edit, const BuildTarget *target) {
  const char *cause = obstacle(edit->build, target);
  if (!cause)
    return false;
  edit_line(edit, "# %s is made by %s. There, by hand:", target->name, cause);
  const char *line = edit->lines.items[--edit->lines.count];
  strings_add_once(edit->arena, &edit->lines, line);
  return true;
}

// buildozer splits a command at spaces.
static const char *command_for(Arena *arena, BuildozerChange change) {
  return shell_quote(arena, str_format(arena, "%s %s %s", change.verb, change.attribute,
                                       escape_with(arena, change.value, '\\', " ")));
}

static void buildozer(BuildEdit *edit, const char *label, const BuildozerChange *changes) {
  Strings commands = {0};
  for (; changes->verb; changes++)
    VEC_PUSH(edit->arena, &commands, command_for(edit->arena, *changes));
  const bool foreign = label_is_foreign(label);
  if (foreign)
    edit_line(edit, "# %s is in another repository: patch it as this command would", label);
  edit_line(edit, "%sbuildozer %s %s", foreign ? "# " : "",
            strings_join(edit->arena, &commands, " "), shell_quote(edit->arena, label));
}

static void say_change(BuildEdit *edit, const char *label, BuildozerChange change) {
  if (str_equal(change.verb, "set"))
    edit_line(edit, "#   give %s %s = %s", label, change.attribute, change.value);
  else
    edit_line(edit, "#   %s \"%s\" %s %s of %s", change.verb,
              escape_with(edit->arena, change.value, '\\', "\\\""),
              str_equal(change.verb, "add") ? "to" : "from", change.attribute, label);
}

void bazel_change(BuildEdit *edit, const BuildTarget *target, const char *label,
                  const BuildozerChange *changes) {
  if (!introduce(edit, target)) {
    buildozer(edit, label, changes);
    return;
  }
  for (; changes->verb; changes++)
    say_change(edit, label, *changes);
}

const char *bazel_new_rule(BuildEdit *edit, const BuildTarget *target, const char *kind,
                           const char *name) {
  Arena *arena = edit->arena;
  const char *package = str_copy_n(arena, target->name, strcspn(target->name, ":"));
  const char *whole_file = str_format(arena, "%s:__pkg__", package);
  const char *rules = str_format(arena, "@rules_cc//cc:%s.bzl", kind);
  const bool needs_load =
      str_starts_with(kind, "cc_") &&
      owners_build_system_version(edit->build->owners) >= FIRST_BAZEL_WITHOUT_CC_RULES;
  if (introduce(edit, target))
    edit_line(edit, "#   add a %s named %s%s%s", kind, name, needs_load ? ", loaded from " : "",
              needs_load ? rules : "");
  else if (needs_load)
    buildozer(edit, whole_file, CHANGES({"new_load", rules, kind}, {"new", kind, name}));
  else
    buildozer(edit, whole_file, CHANGES({"new", kind, name}));
  return str_format(arena, "%s:%s", package, name);
}
