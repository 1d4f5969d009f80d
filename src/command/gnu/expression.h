// An expression of a linker script, in postfix order: `DEFINED(a) ? a : b + 1` is the terms
//
//   DEFINED a, SYMBOL a, SYMBOL b, NUMBER 1, ADD, CHOOSE
//
// No address is ever worked out. What matters is which symbols an expression reads, whether it is
// an alias of one, and (see bounds.c) at which place among the input sections it points.
#ifndef REGAUDIT_COMMAND_GNU_EXPRESSION_H
#define REGAUDIT_COMMAND_GNU_EXPRESSION_H

#include "command/gnu/lexer.h"

#include <stdint.h>

typedef enum TermKind {
  TERM_OTHER, // an operand or an operation whose value is not known here
  TERM_NUMBER,
  TERM_DOT,
  TERM_SYMBOL,
  TERM_DEFINED,
  TERM_ADDR,
  TERM_LOADADDR,
  TERM_SIZEOF,
  TERM_ABSOLUTE,
  TERM_ALIGN,
  TERM_CHOOSE,
  TERM_NOT,
  TERM_ADD,
  TERM_SUBTRACT,
  TERM_EQUAL,
  TERM_UNEQUAL,
  TERM_LESS,
  TERM_LESS_OR_EQUAL,
  TERM_GREATER,
  TERM_GREATER_OR_EQUAL,
  TERM_AND,
  TERM_OR
} TermKind;

typedef struct Term {
  TermKind kind;
  uint32_t operands; // how many values it takes from those before it
  const char *name;  // of a symbol or an output section
  uint64_t number;
} Term;

// Leaves exactly one value, even if it could not be read.
typedef VEC(Term) Expression;

// Reads as far as the text goes on as an expression.
Expression expression_read(Lexer *lexer);

// The symbol, if that is all there is to the expression; else NULL.
const char *expression_symbol(const Expression *expression);

// What a link knows of symbols at the moment of evaluation.
typedef struct SymbolFacts {
  bool (*is_defined)(void *context, const char *symbol);
  const uint64_t *(*constant)(void *context, const char *symbol); // NULL unless it is one
  void *context;
  bool short_circuits; // && and || leave their right side unread if the left decides
} SymbolFacts;

typedef struct Evaluation {
  bool is_constant;
  uint64_t number;
  const char *alias_of; // the symbol whose value it has, or NULL
  Strings reads;        // the symbols that must have a value for it to have one
} Evaluation;

Evaluation expression_evaluate(Arena *arena, const Expression *expression,
                               const SymbolFacts *facts);

#endif
