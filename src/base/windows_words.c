// Dividing text into words as the C runtime of Windows does.
#include "base/windows_words.h"

#include <string.h>

static const char blanks[] = " \t\r\n";

// Before a quote, each pair of backslashes gives one, and an odd one makes the quote literal.
static const char *copy_backslashes(const char *at, char **out) {
  const size_t count = strspn(at, "\\");
  const bool before_quote = at[count] == '"';
  const size_t copied = before_quote ? count / 2 : count;
  memset(*out, '\\', copied);
  *out += copied;
  if (!before_quote || count % 2 == 0)
    return at + count;
  *(*out)++ = '"';
  return at + count + 1;
}

static const char *copy_word(const char *at, char **out) {
  bool quoted = false;
  while (*at && (quoted || !strchr(blanks, *at))) {
    if (*at == '\\') {
      at = copy_backslashes(at, out);
    } else if (*at == '"' && !(quoted && at[1] == '"')) {
      quoted = !quoted;
      at++;
    } else {
      *(*out)++ = *at;
      at += *at == '"' ? 2 : 1;
    }
  }
  *(*out)++ = '\0';
  return at;
}

Strings msvc_split(Arena *arena, const char *text) {
  Strings words = {0};
  char *out = ARENA_ARRAY(arena, char, strlen(text) + 1);
  for (text += strspn(text, blanks); *text; text += strspn(text, blanks)) {
    VEC_PUSH(arena, &words, out);
    text = copy_word(text, &out);
  }
  return words;
}
