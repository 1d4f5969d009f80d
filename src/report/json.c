// Bytes into and out of Jansson. Jansson holds only well-formed UTF-8, so inside it a stray byte
// is carried as a character from the end of the last private-use plane. Such a character in the
// input is carried as its four bytes, so nothing is ambiguous.
#include "report/json.h"

#include "base/text.h"

enum {
  CARRIER_BASE = 0x10fe00, // plus the byte
  SURROGATE_BASE = 0xdc00,
  LONGEST_CHARACTER = 4,
  ESCAPE_LENGTH = 6 // of \uXXXX
};

static bool is_carrier(uint32_t point) {
  return point >= CARRIER_BASE + 0x80 && point <= CARRIER_BASE + 0xff;
}

static size_t plain_length(const char *text) {
  uint32_t point = 0;
  const size_t length = utf8_decode(text, &point);
  return is_carrier(point) ? 0 : length;
}

// Both forms of a stray byte take LONGEST_CHARACTER bytes.
static void put_stray_byte(char *out, uint8_t byte, bool carried) {
  const uint8_t carrier[] = {0xf4, 0x8f, (uint8_t)(0xb8 | byte >> 6), (uint8_t)(byte & 0xbf)};
  if (carried)
    memcpy(out, carrier, sizeof carrier);
  else
    (void)snprintf(out, LONGEST_CHARACTER + 1, "\\x%02x", byte);
}

static json_t *json_from_bytes(const char *text, bool carried) {
  if (!text)
    return json_null();
  char *converted = calloc(strlen(text) + 1, LONGEST_CHARACTER);
  if (!converted)
    out_of_memory();
  for (char *out = converted; *text;) {
    const size_t length = plain_length(text);
    if (length)
      memcpy(out, text, length);
    else
      put_stray_byte(out, (uint8_t)*text, carried);
    out += length ? length : LONGEST_CHARACTER;
    text += length ? length : 1;
  }
  json_t *value = json_string_nocheck(converted);
  free(converted);
  return value;
}

json_t *json_from_prose(const char *text) {
  return json_from_bytes(text, false);
}

json_t *json_from_path(const char *path) {
  return json_from_bytes(path, true);
}

static json_t *json_from_list(const Strings *list, bool carried) {
  json_t *array = json_array();
  VEC_EACH (text, list)
    json_array_append_new(array, json_from_bytes(*text, carried));
  return array;
}

json_t *json_from_prose_list(const Strings *list) {
  return json_from_list(list, false);
}

json_t *json_from_path_list(const Strings *list) {
  return json_from_list(list, true);
}

const char *json_to_bytes(Arena *arena, const json_t *value) {
  char *bytes = str_copy(arena, json_string_value(value));
  if (!bytes)
    return NULL;
  char *out = bytes;
  for (const char *at = bytes; *at; out++) {
    uint32_t point = 0;
    const bool carried = utf8_decode(at, &point) && is_carrier(point);
    *out = (char)(carried ? (uint8_t)point : (uint8_t)*at);
    at += carried ? LONGEST_CHARACTER : 1;
  }
  *out = '\0';
  return bytes;
}

void json_write(json_t *value, bool indented, FILE *out) {
  char *text = json_dumps(value, JSON_ENCODE_ANY | (indented ? JSON_INDENT(2) : 0));
  if (!text)
    out_of_memory();
  const char *pending = text;
  for (const char *at = text; *at;) {
    uint32_t point = 0;
    const size_t length = utf8_decode(at, &point);
    if (point >= 0x7f && (is_carrier(point) || !unicode_is_printable(point))) {
      fwrite(pending, 1, (size_t)(at - pending), out);
      fprintf(out, "\\u%04x", is_carrier(point) ? point - CARRIER_BASE + SURROGATE_BASE : point);
      pending = at + length;
    }
    at += length;
  }
  fputs(pending, out);
  free(text);
  json_decref(value);
}

// The number in the \uXXXX at `at`, or 0.
static unsigned long escaped_unit(const char *at) {
  char digits[ESCAPE_LENGTH] = "";
  if (!str_starts_with(at, "\\u") || strnlen(at, ESCAPE_LENGTH) < ESCAPE_LENGTH)
    return 0;
  memcpy(digits, at + 2, ESCAPE_LENGTH - 2);
  return strtoul(digits, NULL, 16);
}

static const char *carry_lone_surrogates(Arena *arena, const char *text) {
  char *converted = arena_alloc(arena, strlen(text) + 1, 1);
  bool after_high = false;
  for (char *out = converted; *text;) {
    const unsigned long unit = *text == '\\' ? escaped_unit(text) : 0;
    const bool lone = !after_high && unit >= SURROGATE_BASE + 0x80 && unit <= SURROGATE_BASE + 0xff;
    const size_t length = unit ? ESCAPE_LENGTH : 1U + (*text == '\\' && text[1]);
    if (lone)
      put_stray_byte(out, (uint8_t)unit, true);
    else
      memcpy(out, text, length);
    out += lone ? LONGEST_CHARACTER : length;
    text += length;
    after_high = unit >= 0xd800 && unit < SURROGATE_BASE;
  }
  return converted;
}

json_t *json_parse(Arena *arena, const char *text, Error *error) {
  json_error_t cause;
  json_t *value = json_loads(carry_lone_surrogates(arena, text), 0, &cause);
  if (!value)
    error_set(error, "it is not JSON (line %d: %s)", cause.line, cause.text);
  return value;
}
