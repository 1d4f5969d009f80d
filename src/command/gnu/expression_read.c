// Dijkstra's shunting yard: operands go straight to the result, and each operator waits on a stack
// until one that binds less tightly follows it.
#include "command/gnu/expression.h"

#include "base/text.h"

#include <string.h>

#define SYMBOL_CHARACTERS ASCII_ALPHANUMERICS "_.$"

enum {
  BINDS_OPEN, // a bracket, or a ? whose : is still to come
  BINDS_CHOICE,
  BINDS_UNARY = 12
};

// Longer spellings come first.
static const struct {
  const char *text;
  TermKind kind;
  unsigned binds;
} binary_operators[] = {
    {"||", TERM_OR, 2},      {"&&", TERM_AND, 3},           {"==", TERM_EQUAL, 7},
    {"!=", TERM_UNEQUAL, 7}, {"<=", TERM_LESS_OR_EQUAL, 8}, {">=", TERM_GREATER_OR_EQUAL, 8},
    {"<<", TERM_OTHER, 9},   {">>", TERM_OTHER, 9},         {"|", TERM_OTHER, 4},
    {"^", TERM_OTHER, 5},    {"&", TERM_OTHER, 6},          {"<", TERM_LESS, 8},
    {">", TERM_GREATER, 8},  {"+", TERM_ADD, 10},           {"-", TERM_SUBTRACT, 10},
    {"*", TERM_OTHER, 11},   {"/", TERM_OTHER, 11},         {"%", TERM_OTHER, 11},
};

typedef struct Waiting {
  TermKind kind;
  uint32_t operands; // 0 for a plain bracket
  unsigned binds;
  bool takes_message; // as ASSERT does
} Waiting;

typedef struct Yard {
  Lexer *lexer;
  Expression terms;
  VEC(Waiting) stack;
} Yard;

static void emit(Yard *yard, Term term) {
  VEC_PUSH(yard->lexer->arena, &yard->terms, term);
}

static void hold(Yard *yard, Waiting waiting) {
  VEC_PUSH(yard->lexer->arena, &yard->stack, waiting);
}

static void release_one(Yard *yard) {
  const Waiting waiting = yard->stack.items[--yard->stack.count];
  if (waiting.operands > 0)
    emit(yard, (Term){.kind = waiting.kind, .operands = waiting.operands});
}

// Releases the operators that bind at least that tightly. Gives what is then on top, or NULL.
static Waiting *release(Yard *yard, unsigned binds) {
  while (yard->stack.count > 0 && VEC_LAST(&yard->stack).binds >= binds)
    release_one(yard);
  return yard->stack.count > 0 ? &VEC_LAST(&yard->stack) : NULL;
}

static Term number_term(const char *word) {
  char *suffix = NULL;
  const uint64_t number = strtoull(word, &suffix, 0);
  if (!suffix[0])
    return (Term){TERM_NUMBER, .number = number};
  if (!suffix[1] && strchr("kKmM", suffix[0]))
    return (Term){TERM_NUMBER, .number = number << (strchr("kK", suffix[0]) ? 10 : 20)};
  return (Term){.kind = TERM_OTHER};
}

static Term word_term(const char *word) {
  if (str_equal(word, "."))
    return (Term){.kind = TERM_DOT};
  if (strchr("0123456789", word[0]))
    return number_term(word);
  if (str_equal(word, "SIZEOF_HEADERS") || str_equal(word, "sizeof_headers"))
    return (Term){.kind = TERM_OTHER};
  return (Term){TERM_SYMBOL, .name = word};
}

// True if the call is read whole, because its argument is a name and no expression.
static bool read_call(Yard *yard, const char *function) {
  static const char *const opaque[] = {"ALIGNOF", "CONSTANT",      "LENGTH",
                                       "ORIGIN",  "SEGMENT_START", NULL};
  Lexer *lexer = yard->lexer;
  if (str_is_any(function, opaque)) {
    lexer_skip_brackets(lexer);
    emit(yard, (Term){.kind = TERM_OTHER});
    return true;
  }
  lexer_expect(lexer, '(');
  const TermKind kind = str_equal(function, "DEFINED")    ? TERM_DEFINED
                        : str_equal(function, "ADDR")     ? TERM_ADDR
                        : str_equal(function, "LOADADDR") ? TERM_LOADADDR
                        : str_equal(function, "SIZEOF")   ? TERM_SIZEOF
                        : str_equal(function, "ABSOLUTE") ? TERM_ABSOLUTE
                        : str_equal(function, "ALIGN")    ? TERM_ALIGN
                                                          : TERM_OTHER;
  if (kind != TERM_DEFINED && kind != TERM_ADDR && kind != TERM_LOADADDR && kind != TERM_SIZEOF) {
    hold(yard, (Waiting){kind, 1, BINDS_OPEN, str_equal(function, "ASSERT")});
    return false;
  }
  emit(yard, (Term){kind, .name = lexer_name(lexer)});
  lexer_expect(lexer, ')');
  return true;
}

// True once there is a whole operand; false after a bracket or a sign that stands before one.
static bool read_operand_part(Yard *yard) {
  Lexer *lexer = yard->lexer;
  const char next = lexer_peek(lexer);
  if (next == '"') {
    emit(yard, (Term){TERM_SYMBOL, .name = lexer_name(lexer)});
    return true;
  }
  if (next && strchr("(!~-+", next)) {
    lexer->at++;
    hold(yard, next == '(' ? (Waiting){.binds = BINDS_OPEN}
                           : (Waiting){next == '!' ? TERM_NOT : TERM_OTHER, 1, BINDS_UNARY, false});
    return false;
  }
  const size_t length = strspn(lexer->at, SYMBOL_CHARACTERS);
  if (length == 0) {
    lexer_fail(lexer, "expected a value");
    return true;
  }
  const char *word = str_copy_n(lexer->arena, lexer->at, length);
  lexer->at += length;
  if (lexer_peek(lexer) == '(')
    return read_call(yard, word);
  emit(yard, word_term(word));
  return true;
}

// Takes each closing bracket that has its partner within the expression.
static void close_brackets(Yard *yard) {
  Lexer *lexer = yard->lexer;
  while (lexer_peek(lexer) == ')' || *lexer->at == ',') {
    const Waiting *open = release(yard, BINDS_CHOICE);
    if (!open || open->kind == TERM_CHOOSE || (*lexer->at == ',' && !open->takes_message))
      return;
    if (lexer_take(lexer, ','))
      lexer_name(lexer);
    lexer_expect(lexer, ')');
    release_one(yard);
  }
}

// A comma between arguments, or the colon of a choice.
static bool read_separator(Yard *yard, char separator) {
  Waiting *open = release(yard, BINDS_CHOICE);
  if (!open || open->operands == 0 || (separator == ':') != (open->kind == TERM_CHOOSE))
    return false;
  open->operands++;
  open->binds = separator == ':' ? BINDS_CHOICE : BINDS_OPEN;
  return lexer_take(yard->lexer, separator);
}

static bool read_operator(Yard *yard) {
  Lexer *lexer = yard->lexer;
  const char next = lexer_peek(lexer);
  if (next == ',' || next == ':')
    return read_separator(yard, next);
  if (lexer_take(lexer, '?')) {
    release(yard, BINDS_CHOICE + 1);
    hold(yard, (Waiting){TERM_CHOOSE, 2, BINDS_OPEN, false});
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++) {
    const size_t length = strlen(binary_operators[i].text);
    if (strncmp(lexer->at, binary_operators[i].text, length) != 0)
      continue;
    lexer->at += length;
    release(yard, binary_operators[i].binds);
    hold(yard, (Waiting){binary_operators[i].kind, 2, binary_operators[i].binds, false});
    return true;
  }
  return false;
}

Expression expression_read(Lexer *lexer) {
  Yard yard = {.lexer = lexer};
  do {
    while (!read_operand_part(&yard))
      continue;
    close_brackets(&yard);
  } while (read_operator(&yard));
  const Waiting *open = lexer->failure ? NULL : release(&yard, BINDS_CHOICE);
  if (open)
    lexer_fail(lexer, "expected '%c'", open->kind == TERM_CHOOSE ? ':' : ')');
  if (lexer->failure) {
    yard.terms.count = 0;
    emit(&yard, (Term){.kind = TERM_OTHER});
  }
  return yard.terms;
}
