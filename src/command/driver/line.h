// The user's line, taken apart:
//
//   env A=b  ccache  g++  -O2  main.cc  -o app  @more  -Wl,-z,now
//   launchers------  program  items---------------------------------
//
// An item is one option with its values, or one input, after response files are expanded. Each
// knows which of the linker's words it became.
#ifndef REGAUDIT_COMMAND_DRIVER_LINE_H
#define REGAUDIT_COMMAND_DRIVER_LINE_H

#include "command/driver/response.h"
#include "command/edit.h"

typedef enum ItemKind {
  ITEM_OPTION,    // for the driver itself
  ITEM_TARGET,    // the same, and it says what machine or toolchain the code is for
  ITEM_WRITES,    // names the output, or makes the driver write other files
  ITEM_LINKER,    // chooses the linker
  ITEM_LANGUAGE,  // -x
  ITEM_NO_LINK,   // makes the driver stop before it links
  ITEM_HEADER,    // to precompile; it gives the linker nothing
  ITEM_SOURCE,    // to compile first
  ITEM_INPUT,     // a file or -lNAME; any word of a linker that is called directly
  ITEM_LIST,      // -Wl,a,b
  ITEM_ESCAPED,   // -Xlinker a
  ITEM_FORWARDED, // -u f: reaches the linker at a place of the driver's choosing
} ItemKind;

typedef struct Item {
  ItemKind kind;
  uint32_t first; // in Line.arguments
  uint32_t count;
  Strings passes;       // the words that it asks the driver to hand on
  const char *language; // of a source: the -x in force, or NULL
  // Set once the driver has answered.
  WordSpan words; // in Invocation.words
  Strings unseen; // those of `passes` that the driver moved or swallowed
  bool in_place;  // words put beside it on the line end up beside its own
} Item;

typedef struct Line Line;
struct StandIns;

// The syntax of one family of compiler drivers.
typedef struct DriverSyntax {
  Quoting quoting;
  // Reads the item at Line.arguments[item->first], given those before it.
  void (*read_item)(Arena *arena, Line *line, Item *item);
  // Appends the arguments that hand `pieces` to the linker, at the place of `item` (NULL: the end).
  void (*spell)(Arena *arena, const Line *line, const Item *item, const EditPieces *pieces,
                Strings *out);
  // Appends the arguments that compile `source` to `object`, to follow the driver's own options.
  void (*compile)(Arena *arena, const Line *line, const Item *source, const char *object,
                  Strings *out);
  // Put before a word, gives an argument that hands it to the linker in order; NULL if none does.
  const char *marker_prefix;
  // Where none does: appends the arguments of the probe, with its markers.
  void (*plan)(struct StandIns *stand_ins, const Line *line, Strings *out);
  bool moves_inputs; // they reach the linker apart from the words that are meant for it
} DriverSyntax;

extern const DriverSyntax gcc_syntax;
extern const DriverSyntax cl_syntax;

typedef enum ProgramRole {
  ROLE_UNKNOWN,
  ROLE_DRIVER,
  ROLE_LINKER,
  ROLE_SHELL, // runs a command that is given as text
  ROLE_TOOL   // never links
} ProgramRole;

struct Line {
  Strings head;        // the launchers and the program, as typed
  Strings launcher;    // those of the launchers that change what the program does: env, a shell
  const char *program; // the last of `head`
  const char *mold;    // the program of a `mold -run` in the head, or NULL
  size_t mold_at;      // its index there
  bool own_search;     // the launchers may find another file for `program` than we would
  ProgramRole role;    // a guess from its name, until it has been asked
  const DriverSyntax *syntax;
  Quoting quoting;
  Arguments arguments; // all that follow the program
  VEC(Item) items;
  const char *language; // while reading: the -x in force
  bool has_language;    // some -x is given, so a file that is added must not look like a source
  // Set once the driver has answered.
  VEC(uint32_t) item_of_word; // NO_ITEM for the driver's own words
  uint32_t end_of_inputs;     // the word before which anything appended to the line arrives
};

#define NO_ITEM UINT32_MAX

static inline const char *line_argument(const Line *line, size_t index) {
  return line->arguments.items[index].text;
}

// Finds the program behind any launchers, and guesses its role and syntax.
void line_read_head(Arena *arena, Line *line, const Strings *argv, Problems *problems);

// A guess.
ProgramRole line_role_by_name(Arena *arena, const char *program);

// Whether a shell could run this word as a command.
bool line_names_program(Arena *arena, const char *word);

// For a line that seems to be no link: the program among its arguments that the rest would be a
// link for, as gcc is in `pin -c 0 gcc main.o`. NULL if there is none.
const char *line_launched_program(Arena *arena, const Line *line);

// Divides the arguments into items as a program in that role would.
void line_read_items(Arena *arena, Line *line, ProgramRole role);

// False if the command certainly makes no program or library.
bool line_may_link(Arena *arena, const Line *line);

// Appends an item's arguments as they were typed.
void item_append(Arena *arena, const Line *line, const Item *item, Strings *out);

// The launcher and the program, for a command of our own.
Strings line_command(Arena *arena, const Line *line);

// By its name: an object, an archive or a shared library.
bool path_is_binary(const char *path);

#endif
