// Linker scripts, read as far as they decide what is linked and what survives.
#ifndef REGAUDIT_COMMAND_GNU_SCRIPT_H
#define REGAUDIT_COMMAND_GNU_SCRIPT_H

#include "command/gnu/layout.h"
#include "command/gnu/reader.h"

typedef struct Script {
  GnuReader *reader;
  Lexer *lexer;       // of the file being read, which INCLUDE changes
  const char *output; // the output section being read, or NULL
  bool in_sections;
  bool has_new_data; // LONG() or the like, since the last placement of this output section
  bool has_insert;
} Script;

// Reads one statement, or one list, of some part of the language.
typedef void ScriptStep(Script *script);

// Applies `step` until the file is used up. What cannot be read is recorded as a problem.
void script_read_file(Script *script, const char *path, ScriptStep *step);

// The same for a file that is still to be found.
void script_find_and_read(Script *script, const char *name, ScriptStep *step);

// A statement at the top of a script.
void script_command(Script *script);

// Acts on SEARCH_DIR and INSERT alone, since those matter to the options before the script too.
void script_survey_command(Script *script);

// What follows ENTRY, and what follows SECTIONS.
void script_entry(Script *script);
void script_sections(Script *script);

// A node of a version script, and a block of a dynamic list.
void script_version_node(Script *script);
void script_dynamic_list(Script *script);

// Reads the rest of an assignment, PROVIDE or ASSERT, if `head` starts one.
bool script_assignment(Script *script, const char *head);

// Reads an expression that is not assigned to a symbol.
GnuUse *script_use(Script *script);

// Creates it if there is none yet.
Layout *script_layout(Script *script);

// The argument of --defsym.
void script_defsym(GnuReader *reader, const char *text);

#endif
