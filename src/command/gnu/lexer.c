// The words of a script. After a failure the text is at its end, so every loop over it stops.
#include "command/gnu/lexer.h"

#include <string.h>

#define SPACES " \t\n\r\f\v"

unsigned lexer_line(const char *text, const char *at) {
  unsigned line = 1;
  for (; text < at; text++)
    line += *text == '\n';
  return line;
}

void lexer_fail(Lexer *lexer, const char *format, ...) {
  if (lexer->failure)
    return;
  va_list arguments;
  va_start(arguments, format);
  const char *cause = str_vformat(lexer->arena, format, arguments);
  va_end(arguments);
  lexer->failure =
      str_format(lexer->arena, "line %u: %s", lexer_line(lexer->text, lexer->at), cause);
  lexer->at += strlen(lexer->at);
}

// Moves past the next `end`, which `what` must have.
static void skip_past(Lexer *lexer, size_t opener_length, const char *end, const char *what) {
  const char *found = strstr(lexer->at + opener_length, end);
  if (found)
    lexer->at = found + strlen(end);
  else
    lexer_fail(lexer, "%s is not closed", what);
}

char lexer_peek(Lexer *lexer) {
  for (;;) {
    lexer->at += strspn(lexer->at, SPACES);
    if (*lexer->at == '#')
      lexer->at += strcspn(lexer->at, "\n");
    else if (str_starts_with(lexer->at, "/*"))
      skip_past(lexer, 2, "*/", "a comment");
    else
      return *lexer->at;
  }
}

bool lexer_take(Lexer *lexer, char wanted) {
  if (lexer_peek(lexer) != wanted)
    return false;
  lexer->at += wanted != '\0';
  return true;
}

void lexer_expect(Lexer *lexer, char wanted) {
  if (!lexer_take(lexer, wanted))
    lexer_fail(lexer, "expected '%c'", wanted);
}

bool lexer_until(Lexer *lexer, char closer) {
  while (lexer_take(lexer, ',') || lexer_take(lexer, ';'))
    continue;
  if (lexer_take(lexer, closer))
    return false;
  if (!*lexer->at)
    lexer_fail(lexer, "expected '%c' before the end", closer);
  return !lexer->failure;
}

static const char *take_quoted(Lexer *lexer) {
  const char *start = lexer->at + 1;
  skip_past(lexer, 1, "\"", "a string");
  return lexer->failure ? "" : str_copy_n(lexer->arena, start, (size_t)(lexer->at - start) - 1);
}

static size_t assignment_length(const char *at) {
  if (str_starts_with(at, "<<=") || str_starts_with(at, ">>="))
    return 3;
  if (at[0] && strchr("+-*/&|^", at[0]) && at[1] == '=')
    return 2;
  return at[0] == '=' ? 1 : 0;
}

// With `stops` NULL, an assignment operator is part of the word.
static const char *take_word(Lexer *lexer, const char *stops) {
  lexer->quoted = lexer_peek(lexer) == '"';
  if (lexer->quoted)
    return take_quoted(lexer);
  const char *start = lexer->at;
  while (!strchr(SPACES "(){};,\"", *lexer->at) && !str_starts_with(lexer->at, "/**") &&
         !str_starts_with(lexer->at, "/* ") &&
         !(stops && (strchr(stops, *lexer->at) || assignment_length(lexer->at))))
    lexer->at++;
  if (lexer->at > start)
    return str_copy_n(lexer->arena, start, (size_t)(lexer->at - start));
  if (*start)
    lexer_fail(lexer, "expected a name before '%c'", *start);
  else
    lexer_fail(lexer, "expected a name before the end");
  return "";
}

const char *lexer_name(Lexer *lexer) {
  return take_word(lexer, NULL);
}

const char *lexer_head(Lexer *lexer, const char *stops) {
  return take_word(lexer, stops);
}

bool lexer_take_assignment(Lexer *lexer) {
  lexer_peek(lexer);
  const size_t length = assignment_length(lexer->at);
  lexer->at += length;
  return length > 0;
}

void lexer_skip_brackets(Lexer *lexer) {
  if (lexer_peek(lexer) != '(' && *lexer->at != '{')
    lexer_fail(lexer, "expected an opening bracket");
  size_t depth = 0;
  for (char next = lexer_peek(lexer); next; next = lexer_peek(lexer)) {
    if (next == '"') {
      skip_past(lexer, 1, "\"", "a string");
      continue;
    }
    lexer->at++;
    depth += next == '(' || next == '{';
    if ((next == ')' || next == '}') && --depth == 0)
      return;
  }
  lexer_fail(lexer, "a bracket is not closed");
}
