// What each build system provides, and the few words that they share.
#ifndef REGAUDIT_FIX_BUILD_EDIT_H
#define REGAUDIT_FIX_BUILD_EDIT_H

#include "audit/finding.h"
#include "base/text.h"
#include "fix/owners.h"

typedef struct Build {
  Arena *arena;
  const Command *command;
  Owners *owners;
  const BuildTarget *product; // the target being linked, or NULL
  const char *makefile;       // the name and text of the one in the current folder, or NULL
  const char *makefile_text;
  bool has_flags_variable; // an earlier edit has defined the product's own
} Build;

// One fix for one file, on its way into a build system's language.
typedef struct BuildEdit {
  Build *build;
  Arena *arena;
  const Finding *finding;
  const Fix *fix;
  const char *file;         // what is to be kept, added or removed; NULL for a flag or an option
  bool shared;              // whether that is a shared library
  const BuildTarget *owner; // of that file, or NULL
  Strings lines;
} BuildEdit;

typedef struct BuildDialect {
  const char *name; // as an owners file spells it
  // Whether the line or its surroundings show that this build system runs the link.
  bool (*recognise)(Build *build);
  // Optional. The owner of a file that the owners file does not list, or NULL.
  const BuildTarget *(*guess_owner)(Build *build, const char *file);
  // Optional. Adds what only this build system explains, whether or not there is a fix.
  void (*explain)(Build *build, Finding *finding);
  // Adds no line where it knows no edit that does the same as the fix.
  void (*spell)(BuildEdit *edit);
} BuildDialect;

extern const BuildDialect automake_dialect;
extern const BuildDialect bazel_dialect;
extern const BuildDialect cargo_dialect;
extern const BuildDialect cgo_dialect;
extern const BuildDialect cmake_dialect;
extern const BuildDialect gn_dialect;
extern const BuildDialect make_dialect;
extern const BuildDialect meson_dialect;
extern const BuildDialect xcode_dialect;

// Whatever the arguments hold, the result is one line that is safe for a terminal.
void edit_line(BuildEdit *edit, const char *format, ...) PRINTF_LIKE(2, 3);

// The linker's words that keep the edit's file when it is spelled `name`, wherever they stand on
// the line. An archive must not be named before them. Empty for MSVC-style linkers.
Strings edit_keep_words(const BuildEdit *edit, const char *name);

// The same, or else the options, as the fix requires. Empty for any other kind of fix.
Strings edit_linker_words(const BuildEdit *edit, const char *name);

// One word for the driver: a build tool cannot reorder or drop a part of it. NULL if `words` is
// empty, or has a comma, which -Wl cannot pass.
const char *driver_word(Arena *arena, const Strings *words);

// How the line names the edit's file: by -l if it does, else by its path.
const char *edit_file_as_named(const BuildEdit *edit);

// The first input whose path holds `part`, or NULL.
const char *build_find_input(const Build *build, const char *part);

// Fills in Build.makefile. False if the current folder has none.
bool build_read_makefile(Build *build);

// "k" for "folder/libk.so.2". NULL if it is not named like a library.
const char *library_stem(Arena *arena, const char *path);

// `text` with `escape` before each of the characters in `special`.
const char *escape_with(Arena *arena, const char *text, char escape, const char *special);

#endif
