// Version scripts and dynamic lists: blocks of symbol patterns, perhaps inside extern "C++".
#include "command/gnu/patterns.h"
#include "command/gnu/script.h"

static bool take_label(Lexer *lexer, const char *label) {
  lexer_peek(lexer);
  const char *start = lexer->at;
  const char *rest = str_after(start, label);
  if (!rest)
    return false;
  lexer->at = rest;
  if (lexer_take(lexer, ':') && *lexer->at != ':')
    return true;
  if (!lexer->failure)
    lexer->at = start;
  return false;
}

static void add_pattern(Lexer *lexer, SymbolPatterns **into, const char *text, bool demangled) {
  patterns_add(lexer->arena, into, (SymbolPattern){text, demangled, lexer->quoted});
}

static void read_language_block(Lexer *lexer, SymbolPatterns **into) {
  const bool demangled = str_equal(lexer_name(lexer), "C++");
  lexer_expect(lexer, '{');
  while (lexer_until(lexer, '}'))
    add_pattern(lexer, into, lexer_name(lexer), demangled);
}

static void read_block(Lexer *lexer, SymbolPatterns **global, SymbolPatterns **local) {
  SymbolPatterns **into = global;
  lexer_expect(lexer, '{');
  while (lexer_until(lexer, '}')) {
    if (take_label(lexer, "global")) {
      into = global;
    } else if (take_label(lexer, "local")) {
      into = local;
    } else {
      const char *word = lexer_name(lexer);
      if (str_equal(word, "extern") && !lexer->quoted && lexer_peek(lexer) == '"')
        read_language_block(lexer, into);
      else
        add_pattern(lexer, into, word, false);
    }
  }
}

void script_version_node(Script *script) {
  Lexer *lexer = script->lexer;
  GnuOptions *options = script->reader->options;
  if (lexer_peek(lexer) != '{')
    lexer_name(lexer);
  read_block(lexer, &options->global_patterns, &options->local_patterns);
  while (!lexer_take(lexer, ';') && *lexer->at)
    lexer_name(lexer); // the versions that it builds on
}

void script_dynamic_list(Script *script) {
  SymbolPatterns *ignored = NULL;
  read_block(script->lexer, &script->reader->options->exported_patterns, &ignored);
}
