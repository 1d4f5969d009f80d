// The options of GNU ld and of the linkers that imitate it: gold, lld, mold, and the two for MinGW.
#ifndef REGAUDIT_COMMAND_GNU_GNU_H
#define REGAUDIT_COMMAND_GNU_GNU_H

#include "command/command.h"
#include "command/gnu/expression.h"

// The options whose place on the line matters to a rule or a fix.
typedef enum GnuFlagKind {
  GNU_WHOLE_ARCHIVE,
  GNU_NO_WHOLE_ARCHIVE,
  GNU_AS_NEEDED,
  GNU_NO_AS_NEEDED,
  GNU_PUSH_STATE,
  GNU_POP_STATE,
  GNU_START_GROUP,
  GNU_END_GROUP,
  GNU_START_LIB,
  GNU_END_LIB,
  GNU_STATIC,  // -Bstatic, -static and their synonyms
  GNU_DYNAMIC, // -Bdynamic
  GNU_UNDEFINED,
  GNU_REQUIRE_DEFINED,
  GNU_GC_SECTIONS,
  GNU_NO_GC_SECTIONS,
  GNU_START_STOP_GC,
  GNU_NO_START_STOP_GC,
  GNU_SCRIPT, // -T
  GNU_VERSION_SCRIPT,
  GNU_EXCLUDE_LIBS,
  GNU_SYMBOLIC // any form of -Bsymbolic
} GnuFlagKind;

typedef struct GnuFlag {
  GnuFlagKind kind;
  WordSpan words;
  OriginKind origin;
  const char *argument; // or NULL
  uint32_t next_input;  // how many of Command.inputs stand before it
} GnuFlag;

typedef enum WantKind {
  WANT_UNDEFINED, // -u
  WANT_REQUIRED,  // --require-defined
  WANT_GLOB,      // --undefined-glob
  WANT_EXTERN,    // EXTERN in a script
  WANT_EXPRESSION // spelled in an expression, of --defsym or of a script
} WantKind;

// A symbol that an option asks for.
typedef struct GnuWant {
  WantKind kind;
  const char *symbol;
  uint32_t next_input;
  uint32_t group;       // as in Input
  const char *provided; // the symbol, if the expression is that of a PROVIDE
  bool aliased;         // it is the whole right side of an assignment
  bool is_among_inputs; // in a script that is named as an input, not by -T
} GnuWant;

// --defsym, or an assignment in a script.
typedef struct GnuAssignment {
  const char *symbol;
  Expression value;
  uint32_t next_input;
  uint32_t group;
  bool provided; // PROVIDE: only if nothing else defines it
} GnuAssignment;

// Any other expression in a script: ASSERT, LONG and the like, or an assignment to the dot.
typedef struct GnuUse {
  Expression value;
  const char *message; // of an ASSERT; else NULL
} GnuUse;

typedef enum Setting {
  SETTING_DEFAULT,
  SETTING_ON,
  SETTING_OFF
} Setting;

typedef enum Symbolic {
  SYMBOLIC_NONE,
  SYMBOLIC_ALL,
  SYMBOLIC_FUNCTIONS,
  SYMBOLIC_NON_WEAK,
  SYMBOLIC_NON_WEAK_FUNCTIONS
} Symbolic;

// An option that is neither an input nor a GnuFlag: those for PE outputs, say.
typedef struct GnuOther {
  const char *name;     // without dashes
  const char *argument; // or NULL
} GnuOther;

typedef struct GnuOptions {
  VEC(GnuFlag) flags; // in the order of the line
  VEC(GnuWant) wants;
  VEC(GnuAssignment) assignments;
  VEC(GnuUse) uses;
  VEC(GnuOther) others;
  Strings wrapped;
  Strings export_requests; // --export-dynamic-symbol
  Strings refused;         // options and inputs at which this linker stops
  Strings rpath;
  Strings rpath_link;
  Strings excluded_libraries;
  Strings plugins;
  Strings definition_files; // .def, for MinGW
  Strings data_files;       // linked under --format binary
  Strings ignored_undefined;
  const char *entry;     // or NULL
  const char *emulation; // -m, or NULL
  const char *soname;    // or NULL
  const char *sysroot;   // "" without one
  const char *init;      // -init and -fini, or NULL
  const char *fini;
  struct SymbolPatterns *global_patterns;   // of version scripts; each NULL if there is none
  struct SymbolPatterns *local_patterns;    //
  struct SymbolPatterns *exported_patterns; // --export-dynamic-symbol and dynamic lists
  struct Layout *layout;                    // the SECTIONS of scripts, or NULL
  Symbolic symbolic;
  Setting start_stop_gc;
  Setting undefined_allowed;         // in objects
  Setting library_undefined_allowed; // in shared libraries
  Setting undefined_version_allowed; // a version script names what nothing defines
  Setting fortran_common;
  bool duplicates_allowed;
  bool errors_ignored; // --noinhibit-exec
  bool export_dynamic;
  bool dynamic_list;      // one was given, so what it omits binds within a shared output
  bool dynamic_list_data; // all data counts as listed
  bool gc_keep_exported;
  bool copy_needed; // --copy-dt-needed-entries
  bool old_dtags;   // -rpath gives DT_RPATH, not DT_RUNPATH
  bool pie;
  bool ends_static; // the last of -Bstatic and -Bdynamic is -Bstatic, popped or not
  bool undefined_only_warns;
  bool ctors_kept_apart;   // gold's --no-ctors-in-init-array
  bool no_default_folders; // -nostdlib
  bool no_dependent_libraries;
  Map files; // what the reader knows of each path
} GnuOptions;

// Fills in a command that has its linker and its words.
void gnu_parse(Arena *arena, Command *command);

#endif
