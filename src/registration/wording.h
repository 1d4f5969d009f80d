// Whether a string reads like a name, or like the descriptions and paths that travel with names.
#ifndef REGAUDIT_REGISTRATION_WORDING_H
#define REGAUDIT_REGISTRATION_WORDING_H

#include <stdbool.h>
#include <stddef.h>

typedef enum Wording {
  WORDING_NAME,
  WORDING_PHRASE, // a description or an operator: a name only if there is no better
  WORDING_OTHER   // a source path, a format, punctuation
} Wording;

Wording wording_of(const char *text);

// Whether it is a name or an operator.
bool wording_is_word(const char *text);

// Whether it has several words, and is not a short title such as "Sum of Squares".
bool wording_is_sentence(const char *text);

// Whether it is a whole sentence with its full stop. A test may be named by one without.
bool wording_is_description(const char *text);

// How much of the text is the name: a schema such as "space::op(int a) -> int" registers what
// stands before its bracket.
size_t wording_name_length(const char *text);

#endif
