// The options of Apple's ld64 and of ld64.lld. Unlike GNU options they set no mode for the inputs
// that follow: each one either names its own library or acts on the whole line.
#ifndef REGAUDIT_COMMAND_DARWIN_DARWIN_H
#define REGAUDIT_COMMAND_DARWIN_DARWIN_H

#include "command/command.h"

typedef enum Naming {
  NAMING_PATH,
  NAMING_LIBRARY,   // -lNAME
  NAMING_FRAMEWORK, // -framework NAME
  NAMING_FILE_LIST
} Naming;

typedef enum Linkage {
  LINKAGE_PLAIN,
  LINKAGE_FORCED, // -force_load
  LINKAGE_NEEDED,
  LINKAGE_WEAK,
  LINKAGE_REEXPORTED,
  LINKAGE_UPWARD,
  LINKAGE_HIDDEN, // an archive whose symbols the output does not export
  LINKAGE_LOADER  // -bundle_loader: the program that will load this bundle
} Linkage;

// How the line names an input.
typedef struct DarwinInput {
  Naming naming;
  Linkage linkage;
  const char *name; // as it is written
  // An earlier input whose path is spelled the same. ld64 ignores this one; lld does if it is an
  // archive.
  const Input *repeats;
} DarwinInput;

// An option, as the line spells it, with its place.
typedef struct DarwinFlag {
  const char *name;
  const char *argument; // the first, or NULL
  WordSpan words;
} DarwinFlag;

typedef struct DarwinAlias {
  const char *symbol;
  const char *alias;
} DarwinAlias;

typedef struct DarwinOptions {
  VEC(DarwinInput) inputs; // one for each of Command.inputs
  VEC(DarwinFlag) flags;   // every option that names no input
  Strings framework_folders;
  Strings roots; // -syslibroot
  Strings rpath;
  Strings required;          // -u and -init
  Strings exported_names;    // those of `exported` without a wildcard, which are wanted as by -u
  Strings allowed_undefined; // -U
  Strings ignored_autolinks;
  Strings refused; // options and inputs at which this linker stops
  VEC(DarwinAlias) aliases;
  struct SymbolPatterns *exported; // each NULL if there is none
  struct SymbolPatterns *unexported;
  const char *entry; // NULL unless the output is a program
  bool restricts_exports;
  bool all_load;
  bool objc;
  bool force_load_swift;
  bool dead_strip_dylibs;
  bool export_dynamic;
  bool undefined_allowed;
  bool dead_duplicates_allowed;
  bool flat_namespace;
  bool no_implicit_dylibs;
  bool no_autolink;
  bool no_default_folders; // -Z
  bool dylibs_first;       // -search_dylibs_first
  bool static_output;
} DarwinOptions;

// Fills in a command that has its linker and its words.
void darwin_parse(Arena *arena, Command *command);

// Reads words that an object carries. Entries have no path yet; other options are passed over.
typedef VEC(DarwinInput) DarwinInputs;
DarwinInputs darwin_autolinks(Arena *arena, const Strings *words);

// The file that an input stands for, spelled as the linker does; NULL if a search finds none.
const char *darwin_find(Arena *arena, const Command *command, const DarwinInput *input);

// How many paths that may try, for budget_search().
size_t darwin_search_cost(const Command *command, const DarwinInput *input);

// `path` or the stub beside it, under a -syslibroot if it is there; NULL if there is neither.
const char *darwin_find_dylib(Arena *arena, const Command *command, const char *path);

// The first option of that name, or NULL.
const DarwinFlag *darwin_flag(const Command *command, const char *name);

// For ld64 alone.
bool darwin_uses_init_offsets(const Command *command);

// NULL for an input that is not on the line.
const DarwinInput *darwin_input(const Command *command, const Input *input);

#endif
