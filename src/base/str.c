// Strings, lists of strings and paths.
#include "base/str.h"

#include <stdio.h>
#include <string.h>

char *str_copy(Arena *arena, const char *text) {
  return text ? str_copy_n(arena, text, strlen(text)) : NULL;
}

bool str_equal(const char *a, const char *b) {
  return str_compare(a, b) == 0;
}

int str_compare(const char *a, const char *b) {
  return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}

char *str_copy_n(Arena *arena, const char *text, size_t length) {
  char *copy = arena_alloc(arena, length + 1, 1);
  if (length)
    memcpy(copy, text, length);
  return copy;
}

char *str_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = str_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

char *str_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  const int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  if (length < 0)
    out_of_memory();
  char *text = arena_alloc(arena, (size_t)length + 1, 1);
  vsnprintf(text, (size_t)length + 1, format, arguments);
  return text;
}

bool str_ends_with(const char *text, const char *suffix) {
  const size_t length = strlen(text);
  const size_t wanted = strlen(suffix);
  return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

bool str_is_any(const char *text, const char *const *table) {
  for (; *table; table++)
    if (*text == **table && strcmp(text, *table) == 0)
      return true;
  return false;
}

bool str_starts_with_any(const char *text, const char *const *table) {
  for (; *table; table++)
    if (str_starts_with(text, *table))
      return true;
  return false;
}

static int fold_case(char c) {
  return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

// Levenshtein distance, ignoring case. `row` has room for strlen(word) + 1 entries.
static size_t edit_distance(const char *word, size_t length, const char *other, size_t *row) {
  for (size_t i = 0; i <= length; i++)
    row[i] = i;
  for (; *other; other++) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i <= length; i++) {
      const size_t replace = diagonal + (fold_case(word[i - 1]) != fold_case(*other));
      const size_t insert = 1 + (row[i] < row[i - 1] ? row[i] : row[i - 1]);
      diagonal = row[i];
      row[i] = replace < insert ? replace : insert;
    }
  }
  return row[length];
}

typedef struct Spelling {
  size_t distance;
  const char *text;
} Spelling;

static int compare_spellings(const void *left, const void *right) {
  const Spelling *a = left;
  const Spelling *b = right;
  return a->distance != b->distance ? ORDER_OF(a->distance, b->distance) : strcmp(a->text, b->text);
}

Strings str_nearest(Arena *arena, const char *word, const Strings *candidates, size_t limit) {
  const size_t length = strlen(word);
  const size_t allowed = 1 + length / 4;
  size_t *row = ARENA_ARRAY(arena, size_t, length + 1);
  VEC(Spelling) near = {0};
  VEC_EACH (candidate, candidates) {
    const size_t other = strlen(*candidate);
    if (other > length + allowed || other + allowed < length)
      continue;
    const size_t distance = edit_distance(word, length, *candidate, row);
    if (distance <= allowed)
      VEC_PUSH(arena, &near, (Spelling){distance, *candidate});
  }
  VEC_SORT(&near, compare_spellings);
  Strings nearest = {0};
  for (size_t i = 0; i < near.count && nearest.count < limit; i++)
    strings_add_once(arena, &nearest, near.items[i].text);
  return nearest;
}

bool strings_contain(const Strings *list, const char *text) {
  VEC_EACH (item, list)
    if (str_equal(*item, text))
      return true;
  return false;
}

void strings_add_once(Arena *arena, Strings *list, const char *text) {
  if (!strings_contain(list, text))
    VEC_PUSH(arena, list, text);
}

void strings_append(Arena *arena, Strings *list, const Strings *more) {
  VEC_EACH (item, more)
    VEC_PUSH(arena, list, *item);
}

static int compare_strings(const void *a, const void *b) {
  return str_compare(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort_unique(Strings *list) {
  VEC_SORT(list, compare_strings);
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++)
    if (kept == 0 || !str_equal(list->items[kept - 1], list->items[i]))
      list->items[kept++] = list->items[i];
  list->count = kept;
}

char *strings_join(Arena *arena, const Strings *list, const char *separator) {
  size_t size = 1;
  VEC_EACH (item, list)
    size += strlen(*item) + strlen(separator);
  char *joined = arena_alloc(arena, size, 1);
  char *end = joined;
  for (size_t i = 0; i < list->count; i++)
    end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
  return joined;
}

Strings str_split(Arena *arena, const char *text, char separator) {
  Strings pieces = {0};
  for (const char *end = strchr(text, separator); end; end = strchr(text, separator)) {
    VEC_PUSH(arena, &pieces, str_copy_n(arena, text, (size_t)(end - text)));
    text = end + 1;
  }
  VEC_PUSH(arena, &pieces, str_copy(arena, text));
  return pieces;
}

int strings_compare(const Strings *a, const Strings *b) {
  for (size_t i = 0; i < a->count && i < b->count; i++) {
    const int order = strcmp(a->items[i], b->items[i]);
    if (order)
      return order;
  }
  return ORDER_OF(a->count, b->count);
}

void str_fold(const char *text, size_t length, char *folded, size_t size) {
  memset(folded, 0, size);
  for (size_t i = 0; i < length && i + 1 < size; i++)
    folded[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] | 0x20 : text[i]);
}

Bytes bytes_join(Arena *arena, const Bytes *parts, size_t count) {
  size_t size = 0;
  for (size_t i = 0; i < count; i++)
    size += parts[i].size;
  uint8_t *joined = arena_alloc(arena, size, 1);
  for (size_t i = 0, at = 0; i < count; at += parts[i++].size)
    if (parts[i].size)
      memcpy(joined + at, parts[i].data, parts[i].size);
  return (Bytes){joined, size};
}
