// Fixes as lines for a build script. rustc packs a crate's native static libraries into its .rlib,
// so there the library's own name is lost.
#include "base/path.h"
#include "fix/build/edit.h"

static bool recognise(Build *build) {
  return build_find_input(build, ".rcgu.o") != NULL;
}

// An .rlib is libCRATE-HASH.rlib.
static const BuildTarget *guess_owner(Build *build, const char *file) {
  const char *crate = str_ends_with(file, ".rlib") ? str_after(path_base(file), "lib") : NULL;
  if (!crate)
    return NULL;
  return owners_target(build->owners, str_copy_n(build->arena, crate, strcspn(crate, "-.")));
}

static void print_instruction(BuildEdit *edit, const char *key, const char *value) {
  value = escape_with(edit->arena, value, '\\', "\\\"");
  value = escape_with(edit->arena, escape_with(edit->arena, value, '{', "{"), '}', "}");
  edit_line(edit, "println!(\"cargo:%s%s\");", key, value);
}

static void keep_archive(BuildEdit *edit) {
  const char *stem = library_stem(edit->arena, edit->file);
  const char *member = edit->finding->member;
  if (!stem && (!edit->owner || !member || str_ends_with(member, ".rcgu.o")))
    return;
  if (stem)
    edit_line(edit, "// in build.rs, in place of the line that links %s", stem);
  else
    edit_line(edit, "// in the build.rs of %s, where NAME is the library that holds %s",
              edit->owner->name, member);
  print_instruction(edit, "rustc-link-lib=static:+whole-archive=", stem ? stem : "NAME");
  edit_line(edit, "// or, with the cc crate: .link_lib_modifier(\"+whole-archive\")");
}

static void spell(BuildEdit *edit) {
  if (edit->fix->kind == FIX_KEEP_ARCHIVE) {
    keep_archive(edit);
    return;
  }
  const Strings words = edit_linker_words(edit, edit->file ? edit_file_as_named(edit) : NULL);
  const char *word = driver_word(edit->arena, &words);
  if (!word)
    return;
  edit_line(edit, "// add to the program's build.rs");
  print_instruction(edit, "rustc-link-arg=", word);
}

const BuildDialect cargo_dialect = {"cargo", recognise, guess_owner, NULL, spell};
