// A link, whatever its spelling, as one ordered list of inputs and a set of options. Response
// files and input scripts are expanded and libraries are found, so the simulation searches only
// for what it discovers on the way.
#ifndef REGAUDIT_COMMAND_COMMAND_H
#define REGAUDIT_COMMAND_COMMAND_H

#include "base/error.h"
#include "base/str.h"
#include "command/budget.h"
#include "command/linker.h"

#include <stdint.h>

typedef enum OriginKind {
  ORIGIN_DRIVER, // the compiler driver added it: start files, default libraries
  ORIGIN_USER    // on the user's line, or in a response file that the line names
} OriginKind;

// One argument of the linker itself.
typedef struct Word {
  const char *text;
  OriginKind origin;
} Word;

typedef VEC(Word) Words;

// Consecutive entries of Command.words. Empty when nothing on the line stands for the thing.
typedef struct WordSpan {
  uint32_t first;
  uint32_t count;
} WordSpan;

typedef struct Input {
  const char *path;    // as the linker opens it
  WordSpan words;      // what names it, or names the script that does
  const char *script;  // the input script that names it, or NULL
  const char *source;  // if it is a temporary object, the source file to name in its place
  const char *library; // what follows -l in `words`, or NULL
  OriginKind origin;
  uint32_t group;      // inputs of one --start-group share a number; 0 outside any
  uint32_t lazy_range; // likewise for --start-lib
  bool whole_archive;
  bool as_needed;
  bool static_only; // under -Bstatic
  bool searched;    // found through a library search, not named by its path
} Input;

typedef enum OutputKind {
  OUTPUT_PROGRAM,
  OUTPUT_SHARED,
  OUTPUT_RELOCATABLE
} OutputKind;

typedef struct Command {
  Linker linker;
  Words words; // without the linker's own name
  VEC(Input) inputs;
  Strings library_folders; // in search order
  const char *output;
  OutputKind output_kind;
  const char *architecture; // the slice of universal files, or NULL
  bool gc_sections;
  Problems problems;             // what could not be found or understood
  const char *unmodelled_option; // the first that only the linker's --help knows; or NULL
  bool wants_help;               // Linker.help may settle what an option is
  const struct Command *earlier; // of the same link, which has looked at the files; or NULL
  Budget budget;                 // if a limit was passed, the rest of the line was not read
  // The rest of the options, for the linker's own dialect.
  const struct GnuOptions *gnu;
  const struct DarwinOptions *darwin;
  const struct MsvcOptions *msvc;
} Command;

// Reads a linker's arguments in that linker's dialect. Never fails: see Command.problems.
const Command *command_parse(Arena *arena, const Linker *linker, const Words *words);

// The same for an edit of `earlier`, which may be NULL. What that learned of files is not checked.
const Command *command_parse_after(Arena *arena, const Linker *linker, const Words *words,
                                   const Command *earlier);

#endif
