// Reading response files without harm to the command that is about to read them too.
#include "command/driver/response.h"

#include <string.h>
#include <unistd.h>

enum {
  DEEPEST_NESTING = 64
};

static bool is_blank(char c) {
  return c && strchr(" \t\r\n\v\f", c);
}

// Copies the word at `at`, unquoted, to `out` (if not NULL), and returns what follows it.
static const char *scan_word(const char *at, char *out) {
  char quote = 0;
  for (; *at && (quote || !is_blank(*at)); at++) {
    if (*at == '\\' && at[1]) {
      at++;
    } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
      quote = (char)(quote ? 0 : *at);
      continue;
    }
    if (out)
      *out++ = *at;
  }
  return at;
}

Strings quoting_gnu_line(Arena *arena, const char **text) {
  Strings words = {0};
  const char *at = *text;
  while (*at && *at != '\n') {
    if (is_blank(*at)) {
      at++;
      continue;
    }
    char *word = ARENA_ARRAY(arena, char, (size_t)(scan_word(at, NULL) - at) + 1);
    at = scan_word(at, word);
    VEC_PUSH(arena, &words, word);
  }
  *text = *at ? at + 1 : at;
  return words;
}

Strings quoting_gnu(Arena *arena, const char *text) {
  Strings words = {0};
  while (*text) {
    const Strings more = quoting_gnu_line(arena, &text);
    strings_append(arena, &words, &more);
  }
  return words;
}

static bool may_nest(const ResponseFile *parent, const char *word, Error *error) {
  unsigned depth = 0;
  for (; parent; parent = parent->parent, depth++)
    if (str_equal(parent->word, word))
      return error_set(error, "it names itself");
  return depth < DEEPEST_NESTING ||
         error_set(error, "response files nest more than %d deep", DEEPEST_NESTING);
}

// NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST_NESTING calls deep
static void expand(Expansion *expansion, const char *word, const ResponseFile *parent) {
  Arguments *arguments = &expansion->arguments;
  if (word[0] != '@' || access(word + 1, F_OK) != 0) {
    VEC_PUSH(expansion->arena, arguments, (Argument){word, parent});
    return;
  }
  Budget *budget = expansion->budget;
  Error error;
  const char *text = may_nest(parent, word, &error)
                         ? budget_read(budget, expansion->arena, word + 1, &error)
                         : NULL;
  if (!text) {
    if (!budget_report(budget, expansion->problems))
      problems_add(expansion->problems, word + 1, NULL, "cannot read this response file: %s",
                   error.message);
    return;
  }
  ResponseFile *file = ARENA_NEW(expansion->arena, ResponseFile);
  *file = (ResponseFile){.word = word, .parent = parent, .first = (uint32_t)arguments->count};
  const Strings words = expansion->quoting(expansion->arena, text);
  for (size_t i = 0; i < words.count && !budget->culprit; i++)
    expand(expansion, words.items[i], file);
  file->count = (uint32_t)arguments->count - file->first;
}

void response_expand(Expansion *expansion, const char *word) {
  expand(expansion, word, NULL);
}
