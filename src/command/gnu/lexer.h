// The words of a linker script. What ends a word depends on where it stands: `a-b` is one file
// name but three parts of an expression. So the parser asks for the kind of word that it expects.
#ifndef REGAUDIT_COMMAND_GNU_LEXER_H
#define REGAUDIT_COMMAND_GNU_LEXER_H

#include "base/str.h"

typedef struct Lexer {
  Arena *arena;
  const char *text;
  const char *at;
  const char *failure; // the first error; after one, the lexer is at its end
  bool quoted;         // the last word was in double quotes
} Lexer;

// The number of the line of `text` that `at` points into.
unsigned lexer_line(const char *text, const char *at);

// Records the error with its line number.
void lexer_fail(Lexer *lexer, const char *format, ...) PRINTF_LIKE(2, 3);

// The next character that is no space or comment; NUL at the end.
char lexer_peek(Lexer *lexer);

bool lexer_take(Lexer *lexer, char wanted);
void lexer_expect(Lexer *lexer, char wanted);

// For loops: false once `closer` is taken, or at an error. Commas and semicolons are passed over.
bool lexer_until(Lexer *lexer, char closer);

// A file name or a wildcard. Gives "" at an error, as the next one does.
const char *lexer_name(Lexer *lexer);

// The first word of a statement, which also ends at an assignment operator or one of `stops`.
const char *lexer_head(Lexer *lexer, const char *stops);

// Takes =, += or the like.
bool lexer_take_assignment(Lexer *lexer);

// Passes over the bracketed text that comes next.
void lexer_skip_brackets(Lexer *lexer);

#endif
