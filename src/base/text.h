// Text from inputs on its way to a person. A name in a binary may hold anything: an escape
// sequence, a line break, a right-to-left override, bytes that are no UTF-8. It must stay text.
#ifndef REGAUDIT_BASE_TEXT_H
#define REGAUDIT_BASE_TEXT_H

#include "base/error.h"
#include "base/str.h"

#include <stdint.h>

#define ASCII_ALPHANUMERICS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// The length of the well-formed UTF-8 character that starts `text`, or 0 if there is none.
size_t utf8_decode(const char *text, uint32_t *point);

// False for control characters and for invisible ones that reorder or break a line.
bool unicode_is_printable(uint32_t point);

// The length of the printable character that starts `text`, or 0.
size_t text_printable_length(const char *text);

// Safe for a terminal: each byte that is not part of a printable character becomes \xNN. Gives
// `text` itself where nothing changes.
const char *text_safe(Arena *arena, const char *text);

// How many bytes of blanks start `text`, counting the invisible ones that pasting brings along.
size_t text_blank_length(const char *text);
const char *text_trim(Arena *arena, const char *text);

// False if it has more than a million lines, each of which would cost a parser far more than its
// own bytes.
bool text_check_lines(const char *text, Error *error);

// How many characters safe text has.
size_t text_width(const char *text);

// Safe text of at most `width` characters, with "..." in place of its middle.
const char *text_shorten(Arena *arena, const char *text, size_t width);

// "s" unless `count` is 1.
const char *text_plural(size_t count);

// "12 bytes", "3.1 KiB" or "40.0 MiB".
const char *text_size(Arena *arena, uint64_t bytes);

// One shell word that stands for exactly these bytes, and is safe for a terminal. Unprintable
// bytes need the $'...' form of bash, zsh and POSIX.1-2024; all else works in any sh.
const char *shell_quote(Arena *arena, const char *word);
const char *shell_join(Arena *arena, const Strings *words);

// Appends the words of `line`, with a shell's quotes and backslashes but none of its expansions.
bool shell_split(Arena *arena, const char *line, Strings *words, Error *error);

#endif
