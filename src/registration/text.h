// Finding text in bytes: C strings, the buffers of std::string, and wide strings.
#ifndef REGAUDIT_REGISTRATION_TEXT_H
#define REGAUDIT_REGISTRATION_TEXT_H

#include "base/arena.h"
#include "base/bytes.h"

typedef struct FoundText {
  const char *text; // in UTF-8; NULL if there is none
  size_t size;      // of its bytes, with the terminator
  bool is_cut;      // by the end of the bytes
} FoundText;

// The text at the start of `bytes`.
FoundText text_at(Arena *arena, Bytes bytes);

// The same for a std::string that says by its length that it holds its characters in place. `word`
// is the size of a pointer. (The string of libstdc++ points at its buffer, and needs no such help.)
FoundText text_of_short_string(Arena *arena, Bytes bytes, size_t word);

// Whether it is made of what names are made of, as a number's bytes seldom are.
bool text_is_plain(const char *text);

#endif
