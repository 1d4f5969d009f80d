// The options of Microsoft's link.exe, and of lld-link, which imitates it. They start with / or -,
// take their value after a colon, and may be in any letter case. Objects carry the same options as
// directives.
#ifndef REGAUDIT_COMMAND_MSVC_MSVC_H
#define REGAUDIT_COMMAND_MSVC_MSVC_H

#include "command/command.h"

// /ALTERNATENAME: `fallback` stands in if nothing defines `symbol`.
typedef struct MsvcAlternate {
  const char *symbol;
  const char *fallback;
} MsvcAlternate;

typedef struct MsvcDefaultLibrary {
  const char *name;
  WordSpan words; // empty in a directive
} MsvcDefaultLibrary;

typedef struct MsvcOptions {
  Strings included; // /INCLUDE: an error if missing
  Strings optional; // /INCLUDEOPTIONAL
  Strings globs;    // /INCLUDEGLOB
  Strings wrapped;  // /WRAP
  Strings exported; // the symbols behind /EXPORT and /DEF
  Strings excluded; // /NODEFAULTLIB:name
  VEC(MsvcAlternate) alternates;
  VEC(MsvcDefaultLibrary) default_libraries;
  const char *entry;     // or NULL
  const char *subsystem; // or NULL
  const char *machine;   // or NULL
  bool no_entry;
  bool no_default_libraries;
  bool undefined_allowed;
  bool duplicates_allowed;
} MsvcOptions;

// Fills in a command that has its linker and its words.
void msvc_parse(Arena *arena, Command *command);

// The directives of an object, word by word.
MsvcOptions msvc_parse_directives(Arena *arena, const Strings *directives);

// What follows the colon if `word` is the option `name`, "" if it has no colon; else NULL.
const char *msvc_option_value(const char *word, const char *name);

// A default library's name with the suffix that may be left out.
const char *msvc_library_name(Arena *arena, const char *name);

// Looks in the current folder and then in Command.library_folders. NULL if it is not there.
const char *msvc_find_file(Arena *arena, const Command *command, const char *name);

// Adds the symbols that a module-definition (.def) file exports.
void msvc_read_definitions(Arena *arena, Budget *budget, const char *path, Strings *exported,
                           Problems *problems);

#endif
