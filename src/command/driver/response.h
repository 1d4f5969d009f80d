// Response files: a word "@FILE" stands for the words in FILE, which may name more such files.
#ifndef REGAUDIT_COMMAND_DRIVER_RESPONSE_H
#define REGAUDIT_COMMAND_DRIVER_RESPONSE_H

#include "base/str.h"
#include "command/budget.h"

#include <stdint.h>

// How a family of programs divides a response file into words.
typedef Strings (*Quoting)(Arena *arena, const char *text);

// One mention of a response file.
typedef struct ResponseFile {
  const char *word;                  // "@FILE"
  const struct ResponseFile *parent; // NULL if the line itself names it
  uint32_t first;                    // its words, nested ones included, in the Arguments
  uint32_t count;
} ResponseFile;

typedef struct Argument {
  const char *text;
  const ResponseFile *file; // the innermost one that holds it, or NULL
} Argument;

typedef VEC(Argument) Arguments;

typedef struct Expansion {
  Arena *arena;
  Quoting quoting;
  Problems *problems;
  Budget *budget;
  Arguments arguments;
} Expansion;

// Appends `word`, or the words that it stands for. As in the tools themselves, "@x" stays as it
// is when there is no file x.
void response_expand(Expansion *expansion, const char *word);

// White space separates, quotes of either kind join, and a backslash protects any character.
Strings quoting_gnu(Arena *arena, const char *text);

// The same up to the first line end outside quotes, past which `text` is moved.
Strings quoting_gnu_line(Arena *arena, const char **text);

#endif
