// C strings in an arena, and lists of them. Nothing here depends on the locale.
#ifndef REGAUDIT_BASE_STR_H
#define REGAUDIT_BASE_STR_H

#include "base/bytes.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdbool.h>

typedef VEC(const char *) Strings;

// These three accept NULL, which equals only itself and sorts first.
char *str_copy(Arena *arena, const char *text);
bool str_equal(const char *a, const char *b);
int str_compare(const char *a, const char *b);

char *str_copy_n(Arena *arena, const char *text, size_t length);
char *str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *str_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
bool str_ends_with(const char *text, const char *suffix);

// What follows `prefix` in `text`, or NULL if `text` does not start with it.
static inline const char *str_after(const char *text, const char *prefix) {
  for (; *prefix; text++, prefix++)
    if (*text != *prefix)
      return NULL;
  return text;
}

static inline bool str_starts_with(const char *text, const char *prefix) {
  return str_after(text, prefix) != NULL;
}

Bytes bytes_join(Arena *arena, const Bytes *parts, size_t count);

// Whether `text` is, or starts with, an entry of a NULL-terminated table.
bool str_is_any(const char *text, const char *const *table);
bool str_starts_with_any(const char *text, const char *const *table);

// The candidates that a typing slip could have turned into `word`: at most `limit`, nearest first.
Strings str_nearest(Arena *arena, const char *word, const Strings *candidates, size_t limit);

int strings_compare(const Strings *a, const Strings *b);
bool strings_contain(const Strings *list, const char *text);
void strings_add_once(Arena *arena, Strings *list, const char *text);
void strings_append(Arena *arena, Strings *list, const Strings *more);
void strings_sort_unique(Strings *list);
char *strings_join(Arena *arena, const Strings *list, const char *separator);

// Empty pieces are kept.
Strings str_split(Arena *arena, const char *text, char separator);

// The start of `text` in lower case, padded with zeros to `size`.
void str_fold(const char *text, size_t length, char *folded, size_t size);

#endif
