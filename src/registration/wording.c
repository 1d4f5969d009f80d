// Judging a string by its characters.
#include "registration/wording.h"

#include <string.h>

static bool is_alphanumeric(char c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80);
}

static bool is_source_path(const char *text) {
  static const char *const suffixes[] = {"c",  "cc",  "cpp", "cxx", "c++", "C",   "h",
                                         "hh", "hpp", "hxx", "inc", "inl", "ipp", "m",
                                         "mm", "cu",  "rs",  "def", NULL};
  const char *dot = strrchr(text, '.');
  if (!dot || dot == text)
    return false;
  const size_t length = strcspn(dot + 1, ":");
  for (const char *const *suffix = suffixes; *suffix; suffix++)
    if (strlen(*suffix) == length && strncmp(dot + 1, *suffix, length) == 0)
      return true;
  return false;
}

static bool starts_title_word(char c) {
  return (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '(';
}

bool wording_is_sentence(const char *text) {
  enum {
    MOST_TITLE_WORDS = 5
  };
  const char *last_blank = strrchr(text, ' ');
  if (!last_blank)
    return false;
  size_t words = 1;
  for (const char *c = text; *c; c++)
    words += *c == ' ';
  return words > MOST_TITLE_WORDS || !starts_title_word(text[0]) ||
         !starts_title_word(last_blank[1]) || strpbrk(text, ":,;!?='\"") ||
         text[strlen(text) - 1] == '.';
}

bool wording_is_description(const char *text) {
  return strchr(text, ' ') && text[strlen(text) - 1] == '.';
}

bool wording_is_word(const char *text) {
  const Wording wording = wording_of(text);
  return wording == WORDING_NAME || (wording == WORDING_PHRASE && !strpbrk(text, " ["));
}

size_t wording_name_length(const char *text) {
  const size_t length = strcspn(text, " (");
  return length > 0 && text[length] == '(' && strchr(text + length, ' ') ? length : strlen(text);
}

Wording wording_of(const char *text) {
  enum {
    LONGEST_OPERATOR = 3
  };
  bool has_letters = false;
  for (const char *c = text; *c && !has_letters; c++)
    has_letters = is_alphanumeric(*c);
  const char *percent = strchr(text, '%');
  if (!has_letters)
    return strlen(text) <= LONGEST_OPERATOR && !strpbrk(text, " \t\n") ? WORDING_PHRASE
                                                                       : WORDING_OTHER;
  if (is_source_path(text) || strchr(text, '\n') ||
      (percent && percent[1] && strchr("sdulzxp", percent[1])))
    return WORDING_OTHER;
  return text[0] == '[' || memchr(text, ' ', wording_name_length(text)) ? WORDING_PHRASE
                                                                        : WORDING_NAME;
}
