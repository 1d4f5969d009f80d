// Fixes as Xcode build settings. Xcode writes its own link line from a target's build phases, and
// adds "Other Linker Flags" (OTHER_LDFLAGS) in front of the libraries of those phases.
#include "fix/build/edit.h"

// Whatever ran an Apple link, if it is none of the others, the setting is the best guess.
static bool recognise(Build *build) {
  return build->command->darwin != NULL;
}

// Products of other targets lie in a folder that differs with the configuration and the device.
static const char *portable_path(const BuildEdit *edit) {
  const char *products = getenv("BUILT_PRODUCTS_DIR");
  const char *rest = products && products[0] ? str_after(edit->file, products) : NULL;
  const char *inside = strstr(edit->file, "/Build/Products/");
  if (!rest && inside)
    rest = strchr(inside + strlen("/Build/Products/"), '/');
  return rest && rest[0] == '/' ? str_format(edit->arena, "$(BUILT_PRODUCTS_DIR)%s", rest)
                                : edit->file;
}

static const char *setting_word(Arena *arena, const char *word) {
  if (!strpbrk(word, " \t\"'\\$"))
    return word;
  return str_format(arena, "\"%s\"", escape_with(arena, word, '\\', "\"\\"));
}

// The setting holds words for clang, which passes on -force_load, -ObjC and -u by itself.
static void spell(BuildEdit *edit) {
  const Strings words = edit_linker_words(edit, edit->file ? portable_path(edit) : NULL);
  Strings spelled = {0};
  VEC_EACH (word, &words) {
    if (edit->shared)
      VEC_PUSH(edit->arena, &spelled, "-Xlinker");
    VEC_PUSH(edit->arena, &spelled, setting_word(edit->arena, *word));
  }
  const Unit *unit = edit->finding->remedy.unit;
  if (spelled.count == 0 || (unit && unit->kind == UNIT_LAZY_OBJECT))
    return;
  edit_line(edit, "// in Xcode: the target's Build Settings, Other Linker Flags");
  edit_line(edit, "OTHER_LDFLAGS = $(inherited) %s", strings_join(edit->arena, &spelled, " "));
}

const BuildDialect xcode_dialect = {"xcode", recognise, NULL, NULL, spell};
