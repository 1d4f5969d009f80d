// Fixes as a #cgo line. Go refuses any linker flag there that is not on its list, or that
// CGO_LDFLAGS_ALLOW does not match. --as-needed and its opposite are on the list, each as a word of
// its own. --whole-archive is not, and neither is -u; but its synonym -undefined= is.
#include "fix/build/edit.h"

static bool recognise(Build *build) {
  const char *object = build_find_input(build, "/go.o");
  return object && strstr(object, "go-link-") && build->command->gnu;
}

static const char *quoted(Arena *arena, const char *word) {
  if (!strpbrk(word, " \t\"'\\"))
    return word;
  return str_format(arena, "\"%s\"", escape_with(arena, word, '\\', "\"\\"));
}

static void allow(BuildEdit *edit, const char *pattern) {
  edit_line(edit, "// Go accepts that only from a build with CGO_LDFLAGS_ALLOW=%s",
            shell_quote(edit->arena, pattern));
}

static void keep_file(BuildEdit *edit) {
  const char *name = quoted(edit->arena, edit_file_as_named(edit));
  if (edit->fix->kind == FIX_ADD_LIBRARY)
    edit_line(edit, "// add above import \"C\"");
  else
    edit_line(edit, "// above import \"C\", in place of %s", name);
  if (edit->shared) {
    edit_line(edit, "// #cgo LDFLAGS: -Wl,--no-as-needed %s -Wl,--as-needed", name);
    return;
  }
  edit_line(edit, "// #cgo LDFLAGS: -Wl,--whole-archive %s -Wl,--no-whole-archive", name);
  allow(edit, "-Wl,--(no-)?whole-archive");
}

// Empty unless all of the fix's options are -u.
static Strings undefined_flags(const BuildEdit *edit) {
  const Strings *options = &edit->fix->options;
  Strings flags = {0};
  for (size_t i = 0; i < options->count; i += 2) {
    if (!str_equal(options->items[i], "-u") || i + 1 == options->count ||
        strpbrk(options->items[i + 1], ",@"))
      return (Strings){0};
    const char *flag = str_format(edit->arena, "-Wl,-undefined=%s", options->items[i + 1]);
    VEC_PUSH(edit->arena, &flags, quoted(edit->arena, flag));
  }
  return flags;
}

static void add_options(BuildEdit *edit) {
  const char *word = driver_word(edit->arena, &edit->fix->options);
  if (!word)
    return;
  edit_line(edit, "// add above import \"C\"");
  edit_line(edit, "// #cgo LDFLAGS: %s", quoted(edit->arena, word));
  allow(edit, escape_with(edit->arena, word, '\\', "\\.+*?()|[]{}^$"));
}

static void spell(BuildEdit *edit) {
  const FixKind kind = edit->fix->kind;
  const Strings flags = undefined_flags(edit);
  if (flags.count) {
    edit_line(edit, "// add above import \"C\"; it keeps only today's registrars");
    edit_line(edit, "// #cgo LDFLAGS: %s", strings_join(edit->arena, &flags, " "));
  } else if (kind == FIX_KEEP_ARCHIVE || kind == FIX_KEEP_LIBRARY || kind == FIX_ADD_LIBRARY) {
    keep_file(edit);
  } else if (kind == FIX_ADD_OPTIONS) {
    add_options(edit);
  }
}

const BuildDialect cgo_dialect = {"cgo", recognise, NULL, NULL, spell};
