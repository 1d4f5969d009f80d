// What the parts of the GNU command reader share. Nothing outside this folder includes it.
#ifndef REGAUDIT_COMMAND_GNU_READER_H
#define REGAUDIT_COMMAND_GNU_READER_H

#include "command/gnu/gnu.h"
#include "command/gnu/layout.h"
#include "command/gnu/model.h"
#include "object/sniff.h"

// The options that act on the inputs after them, and that --push-state saves.
typedef struct InputMode {
  bool whole_archive;
  bool as_needed;
  bool static_only;
} InputMode;

typedef struct GnuReader {
  Arena *arena;
  Command *command;
  GnuOptions *options;
  GnuModel model;
  ElfTarget target; // of the first ELF file on the line
  InputMode mode;
  VEC(InputMode) saved_modes;
  WordSpan words;      // being read
  const char *library; // what follows -l in those words, or NULL
  uint32_t group;
  uint32_t group_depth;
  uint32_t lazy_range;
  uint32_t last_number;  // given to a group or a lazy range
  Strings open_scripts;  // outermost first
  Map folders;           // those of Command.library_folders that search_add_folder() gave
  Map line_files;        // each file that the line names -> its first WordSpan
  Map opened;            // the names of the files that are added so far
  Map opened_early;      // those of `line_files` that a script has added ahead of their place
  LayoutSymbols symbols; // assigned so far
  size_t misses;         // paths that were tried in vain
  bool raw_data;         // --format binary: the inputs are data, not objects
  bool has_main_script;
  bool has_startup_file;
  bool asked_for_folders;
} GnuReader;

static inline bool reader_is_past_limit(const GnuReader *reader) {
  return reader->command->budget.culprit != NULL;
}

// file_is_regular() and sniff_file(), remembered.
bool reader_has_file(GnuReader *reader, const char *path);
const Sniffed *reader_sniff(GnuReader *reader, const char *path);

// Notes that the real linker stops at `subject`.
void reader_refuse(GnuReader *reader, const char *subject);

void reader_want(GnuReader *reader, WantKind kind, const char *symbol);
void reader_start_group(GnuReader *reader);
void reader_end_group(GnuReader *reader);

// Adds a file by its path, or a library by what follows -l. A script is read in its place.
void reader_add_file(GnuReader *reader, const char *name);
void reader_add_library(GnuReader *reader, const char *name);

// Adds a file that an input section description names without wildcards, unless it is there.
void reader_add_placed_file(GnuReader *reader, const char *name);

// Adds a library folder, which may start with = or $SYSROOT.
void search_add_folder(GnuReader *reader, const char *folder);

// Each gives NULL if there is no such file.
const char *search_library(GnuReader *reader, const char *name);
const char *search_script(GnuReader *reader, const char *name);
const char *search_script_input(GnuReader *reader, const char *name, const char *script);

#endif
