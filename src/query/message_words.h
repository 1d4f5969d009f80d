// The parts of a message that could be a name.
#ifndef REGAUDIT_QUERY_MESSAGE_WORDS_H
#define REGAUDIT_QUERY_MESSAGE_WORDS_H

#include "base/str.h"

typedef enum WordRole {
  WORD_QUOTED,
  WORD_VALUE,  // no code is known to hold it, so it may have been filled in
  WORD_WORDING // a part of the fixed text
} WordRole;

typedef struct MessageWord {
  const char *text;
  WordRole role;
} MessageWord;

typedef VEC(MessageWord) MessageWords;

// In order. `is_wording` is by byte, or NULL. A word may have inner punctuation, as h264-hw,
// Suite.Test and aten::add do.
MessageWords message_words(Arena *arena, const char *message, const bool *is_wording);

#endif
