// UTF-8, visible escapes and shell quoting, without asking the locale.
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum {
  ESCAPE_LENGTH = 4 // of \xNN and \NNN
};

size_t utf8_decode(const char *text, uint32_t *point) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const uint8_t lead = (uint8_t)*text;
  *point = lead;
  if (lead < 0x80)
    return 1;
  if (lead < 0xc0 || lead >= 0xf8)
    return 0;
  const size_t length = 2U + (lead >= 0xe0) + (lead >= 0xf0);
  *point = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if (((uint8_t)text[i] & 0xc0) != 0x80)
      return 0;
    *point = *point << 6 | ((uint8_t)text[i] & 0x3fU);
  }
  const bool surrogate = *point >= 0xd800 && *point <= 0xdfff;
  return *point < smallest[length] || *point > 0x10ffff || surrogate ? 0 : length;
}

bool unicode_is_printable(uint32_t point) {
  static const uint32_t hidden[][2] = {{0x00, 0x1f},     {0x7f, 0x9f},     {0x061c, 0x061c},
                                       {0x200b, 0x200b}, {0x200e, 0x200f}, {0x2028, 0x202e},
                                       {0x2060, 0x2069}, {0xfeff, 0xfeff}, {0xfffe, 0xffff}};
  for (size_t i = 0; i < COUNT_OF(hidden) && point >= hidden[i][0]; i++)
    if (point <= hidden[i][1])
      return false;
  return true;
}

size_t text_printable_length(const char *text) {
  uint32_t point = 0;
  const size_t length = utf8_decode(text, &point);
  return length && unicode_is_printable(point) ? length : 0;
}

static bool is_printable(const char *text) {
  while (*text >= ' ' && *text <= '~')
    text++;
  for (size_t length = text_printable_length(text); length; length = text_printable_length(text))
    text += length;
  return *text == '\0';
}

// `quoted` asks for the inside of $'...', where octal is the one escape that all shells end alike.
static const char *escape_bytes(Arena *arena, const char *text, bool quoted) {
  char *escaped = arena_alloc(arena, strlen(text) + 1, ESCAPE_LENGTH);
  for (char *out = escaped; *text;) {
    const size_t length = quoted && strchr("'\\!", *text) ? 0 : text_printable_length(text);
    if (length)
      memcpy(out, text, length);
    else
      (void)snprintf(out, ESCAPE_LENGTH + 1, quoted ? "\\%03o" : "\\x%02x", (uint8_t)*text);
    out += length ? length : ESCAPE_LENGTH;
    text += length ? length : 1;
  }
  return escaped;
}

const char *text_safe(Arena *arena, const char *text) {
  return is_printable(text) ? text : escape_bytes(arena, text, false);
}

static bool is_blank(uint32_t point) {
  return point == ' ' || point == '\t' || point == '\f' || point == 0xa0 || point == 0x200b ||
         point == 0x202f || point == 0x3000 || point == 0xfeff;
}

size_t text_blank_length(const char *text) {
  size_t total = 0;
  uint32_t point = 0;
  for (size_t length = utf8_decode(text, &point); length && is_blank(point);
       length = utf8_decode(text + total, &point))
    total += length;
  return total;
}

const char *text_trim(Arena *arena, const char *text) {
  text += text_blank_length(text);
  const char *end = text;
  for (const char *at = text; *at;) {
    const size_t blanks = text_blank_length(at);
    at += blanks ? blanks : 1;
    end = blanks ? end : at;
  }
  return *end ? str_copy_n(arena, text, (size_t)(end - text)) : text;
}

static bool is_continuation(char byte) {
  return ((uint8_t)byte & 0xc0) == 0x80;
}

bool text_check_lines(const char *text, Error *error) {
  enum {
    MOST_LINES = 1000000
  };
  for (size_t lines = 1; (text = strchr(text, '\n')) && *++text;)
    if (++lines > MOST_LINES)
      return error_set(error, "it has more than %d lines", MOST_LINES);
  return true;
}

size_t text_width(const char *text) {
  size_t width = 0;
  for (; *text; text++)
    width += !is_continuation(*text);
  return width;
}

static const char *skip_characters(const char *text, size_t count) {
  for (; count; count--)
    for (text++; is_continuation(*text);)
      text++;
  return text;
}

const char *text_shorten(Arena *arena, const char *text, size_t width) {
  text = text_safe(arena, text);
  const size_t full = text_width(text);
  if (full <= width || width < strlen("..."))
    return text;
  const size_t kept = width - strlen("...");
  const char *cut = skip_characters(text, kept - kept / 3);
  return str_format(arena, "%.*s...%s", (int)(cut - text), text, skip_characters(cut, full - kept));
}

const char *text_plural(size_t count) {
  return count == 1 ? "" : "s";
}

// zsh expands a word that starts with "=".
static bool needs_no_quotes(const char *word) {
  static const char plain[] = ASCII_ALPHANUMERICS "_-+=,./:@%";
  return *word && *word != '=' && word[strspn(word, plain)] == '\0';
}

const char *shell_quote(Arena *arena, const char *word) {
  if (needs_no_quotes(word))
    return word;
  if (!is_printable(word))
    return str_format(arena, "$'%s'", escape_bytes(arena, word, true));
  const Strings pieces = str_split(arena, word, '\'');
  return str_format(arena, "'%s'", strings_join(arena, &pieces, "'\\''"));
}

const char *shell_join(Arena *arena, const Strings *words) {
  Strings quoted = {0};
  VEC_EACH (word, words)
    VEC_PUSH(arena, &quoted, shell_quote(arena, *word));
  return strings_join(arena, &quoted, " ");
}

static const char blanks[] = " \t\r\n";

// Copies one word to `*out` and returns where it ends, or NULL if a quote stays open.
static const char *read_shell_word(const char *at, char **out) {
  char quote = '\0';
  for (; *at && (quote || !strchr(blanks, *at)); at++) {
    if (*at == quote)
      quote = '\0';
    else if (!quote && (*at == '\'' || *at == '"'))
      quote = *at;
    else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
      *(*out)++ = *++at;
    else
      *(*out)++ = *at;
  }
  *(*out)++ = '\0';
  return quote ? NULL : at;
}

bool shell_split(Arena *arena, const char *line, Strings *words, Error *error) {
  char *out = arena_alloc(arena, strlen(line) + 1, 1);
  for (line += strspn(line, blanks); *line; line += strspn(line, blanks)) {
    VEC_PUSH(arena, words, out);
    line = read_shell_word(line, &out);
    if (!line)
      return error_set(error, "a quote is not closed");
  }
  return true;
}

const char *text_size(Arena *arena, uint64_t bytes) {
  if (bytes < 1024)
    return str_format(arena, "%u bytes", (unsigned)bytes);
  const bool large = bytes >= 1 << 20;
  const uint64_t tenths = bytes * 10 >> (large ? 20 : 10);
  return str_format(arena, "%ju.%ju %s", (uintmax_t)(tenths / 10), (uintmax_t)(tenths % 10),
                    large ? "MiB" : "KiB");
}
