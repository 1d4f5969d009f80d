// Fixes for a BUILD.gn. GN has no switch that links an archive whole; a source_set makes no archive
// and hands its objects to the linker.
#include "fix/build/edit.h"

#include "base/file.h"

static bool recognise(Build *build) {
  (void)build;
  return file_is_regular("toolchain.ninja") && file_is_regular("build.ninja");
}

// //lib/BUILD.gn for //lib:name.
static const char *build_file(Arena *arena, const BuildTarget *target) {
  const int length = (int)strcspn(target->name, ":");
  return str_format(arena, "%.*s%sBUILD.gn", length, target->name, length > 2 ? "/" : "");
}

static const char *short_name(const BuildTarget *target) {
  const char *colon = strchr(target->name, ':');
  return colon ? colon + 1 : target->name;
}

static void add_ldflags(BuildEdit *edit) {
  const BuildTarget *product = edit->build->product;
  const Strings words = edit_linker_words(edit, edit->file);
  const char *word = driver_word(edit->arena, &words);
  if (!word)
    return;
  if (product)
    edit_line(edit, "# in %s, add to the ldflags of \"%s\"", build_file(edit->arena, product),
              short_name(product));
  else
    edit_line(edit, "# add to the ldflags of the target for %s", edit->build->command->output);
  edit_line(edit, "ldflags = [ \"%s\" ]", escape_with(edit->arena, word, '\\', "\\\"$"));
}

static void spell(BuildEdit *edit) {
  if (edit->fix->kind == FIX_KEEP_ARCHIVE && edit->owner) {
    edit_line(edit, "# in %s, in place of static_library(\"%s\")",
              build_file(edit->arena, edit->owner), short_name(edit->owner));
    edit_line(edit, "source_set(\"%s\")", short_name(edit->owner));
  } else if (edit->fix->kind == FIX_REMOVE_INPUT) {
    edit_line(edit, "# take %s out of the deps that bring it in",
              edit->owner ? edit->owner->name : edit->file);
  } else {
    add_ldflags(edit);
  }
}

const BuildDialect gn_dialect = {.name = "gn", .recognise = recognise, .spell = spell};
