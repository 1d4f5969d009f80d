// From left to right; what is in quotes is one word.
#include "query/message_words.h"

#include <ctype.h>
#include <string.h>

typedef struct QuotePair {
  const char *opening;
  const char *closing;
} QuotePair;

static const QuotePair quotes[] = {{"'", "'"}, {"\"", "\""}, {"`", "`"}, {"`", "'"},
                                   {"‘", "’"}, {"“", "”"},   {"«", "»"}};

static bool is_letter(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte > 0x7f;
}

// The end of the quotation that starts here, or NULL. An apostrophe closes none.
static const char *read_quotation(Arena *arena, const char *at, const char **text) {
  for (size_t i = 0; i < sizeof quotes / sizeof *quotes; i++) {
    const char *start = str_after(at, quotes[i].opening);
    const char *end = start ? strstr(start, quotes[i].closing) : NULL;
    const char *after = end ? end + strlen(quotes[i].closing) : NULL;
    if (after && !isalnum((unsigned char)*after) && !memchr(start, '\n', (size_t)(end - start))) {
      *text = str_copy_n(arena, start, (size_t)(end - start));
      return after;
    }
  }
  return NULL;
}

static const char *end_of_word(const char *at) {
  for (;;) {
    while (is_letter(*at))
      at++;
    const size_t joint = str_starts_with(at, "::") ? 2 : *at && strchr("-./+'", *at);
    if (!joint || !is_letter(at[joint]))
      return at;
    at += joint;
  }
}

MessageWords message_words(Arena *arena, const char *message, const bool *is_wording) {
  MessageWords words = {0};
  for (const char *at = message; *at;) {
    MessageWord word = {"", WORD_QUOTED};
    const char *end = read_quotation(arena, at, &word.text);
    if (!end && is_letter(*at)) {
      end = end_of_word(at);
      const bool is_held = is_wording && is_wording[at - message] && is_wording[end - 1 - message];
      word = (MessageWord){str_copy_n(arena, at, (size_t)(end - at)),
                           is_held ? WORD_WORDING : WORD_VALUE};
    }
    if (*word.text)
      VEC_PUSH(arena, &words, word);
    at = end ? end : at + 1;
  }
  return words;
}
