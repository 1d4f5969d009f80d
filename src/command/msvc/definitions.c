// Module-definition (.def) files. Only EXPORTS matters here, since an export pulls its member:
//
//   EXPORTS
//     name[=symbol] [@ordinal [NONAME]] [DATA] [PRIVATE] [== name]   ; a comment
#include "command/msvc/msvc.h"

#include <ctype.h>
#include <string.h>

typedef struct Token {
  const char *text;
  bool quoted;
} Token;

typedef VEC(Token) Tokens;

static Tokens split_tokens(Arena *arena, const char *at) {
  Tokens tokens = {0};
  for (at += strspn(at, " \t\n\v\f"); *at; at += strspn(at, " \t\n\v\f")) {
    if (*at == ';') {
      at += strcspn(at, "\n");
      continue;
    }
    const bool quoted = *at == '"';
    at += quoted;
    size_t length = strcspn(at, quoted ? "\"" : " \t\n\v\f=,;");
    if (length == 0 && !quoted)
      length = str_starts_with(at, "==") ? 2 : 1;
    VEC_PUSH(arena, &tokens, (Token){str_copy_n(arena, at, length), quoted});
    at += length + (quoted && at[length]);
  }
  return tokens;
}

static bool is_one_of(const Token *token, const char *const *keywords) {
  return !token->quoted && str_is_any(token->text, keywords);
}

static bool is_attribute(const Token *token) {
  static const char *const attributes[] = {"NONAME", "DATA", "PRIVATE", "CONSTANT",
                                           "noname", "data", "private", "constant",
                                           "@",      ",",    NULL};
  const char *text = token->text + (token->text[0] == '@');
  return is_one_of(token, attributes) || isdigit((unsigned char)*text);
}

static void read_exports(Arena *arena, const Tokens *tokens, Strings *exported) {
  static const char *const statements[] = {"EXPORTS",   "LIBRARY",  "NAME",    "HEAPSIZE",
                                           "STACKSIZE", "SECTIONS", "VERSION", "DESCRIPTION",
                                           "IMPORTS",   "STUB",     NULL};
  static const char *const renamers[] = {"==", "EXPORTAS", NULL};
  bool in_exports = false;
  for (size_t i = 0; i < tokens->count; i++) {
    const Token *token = &tokens->items[i];
    if (is_one_of(token, statements)) {
      in_exports = str_equal(token->text, "EXPORTS");
    } else if (is_one_of(token, renamers)) {
      i++;
    } else if (in_exports && !is_attribute(token)) {
      const bool renamed = i + 2 < tokens->count && str_equal(token[1].text, "=");
      i += renamed ? 2 : 0;
      // "name=other.name" forwards to another DLL.
      if (!renamed || !strchr(token[2].text, '.'))
        VEC_PUSH(arena, exported, tokens->items[i].text);
    }
  }
}

void msvc_read_definitions(Arena *arena, Budget *budget, const char *path, Strings *exported,
                           Problems *problems) {
  Error error;
  const char *text = budget_read(budget, arena, path, &error);
  if (text) {
    const Tokens tokens = split_tokens(arena, text);
    read_exports(arena, &tokens, exported);
  } else {
    problems_add(problems, path, NULL, "%s", error.message);
  }
}
