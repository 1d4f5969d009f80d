#include "registration/text.h"

#include "base/str.h"
#include "base/text.h"

// The length of the UTF-8 character there; 0 for a control character or for anything else.
static size_t character_size(Bytes bytes, size_t at) {
  const uint8_t first = bytes.data[at];
  if (first < 0x80)
    return (first >= ' ' && first != 0x7f) || first == '\n' || first == '\t';
  const size_t size = first < 0xc2 || first > 0xf4 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  for (size_t i = 1; i < size; i++)
    if (at + i >= bytes.size || (bytes.data[at + i] & 0xc0) != 0x80)
      return 0;
  return size;
}

static FoundText narrow_text(Arena *arena, Bytes bytes) {
  size_t length = 0;
  while (length < bytes.size && bytes.data[length]) {
    const size_t size = character_size(bytes, length);
    if (!size)
      return (FoundText){0};
    length += size;
  }
  if (length == 0 || bytes.data[0] < ' ')
    return (FoundText){0};
  return (FoundText){str_copy_n(arena, (const char *)bytes.data, length), length + 1,
                     length == bytes.size};
}

// Only ASCII: two bytes of anything else are some character in UTF-16.
static FoundText wide_text(Arena *arena, Bytes bytes, size_t unit) {
  size_t length = 0;
  for (; (length + 1) * unit <= bytes.size; length++) {
    const uint8_t *at = bytes.data + length * unit;
    const uint32_t code = unit == 2 ? load_u16(at, ORDER_LITTLE) : load_u32(at, ORDER_LITTLE);
    if (code == 0)
      break;
    if (code < ' ' || code >= 0x7f)
      return (FoundText){0};
  }
  if (length < 2)
    return (FoundText){0};
  char *text = ARENA_ARRAY(arena, char, length + 1);
  for (size_t i = 0; i < length; i++)
    text[i] = (char)bytes.data[i * unit];
  if (!strpbrk(text, ASCII_ALPHANUMERICS)) // the literals "+" and "*" in a row
    return (FoundText){0};
  return (FoundText){text, (length + 1) * unit, (length + 1) * unit > bytes.size};
}

FoundText text_at(Arena *arena, Bytes bytes) {
  if (bytes.size == 0 || bytes.data[0] < ' ')
    return (FoundText){0};
  FoundText found = {0};
  if (bytes.size >= 4 && bytes.data[1] == 0)
    found = wide_text(arena, bytes, bytes.data[2] ? 2 : 4);
  return found.text ? found : narrow_text(arena, bytes);
}

static FoundText counted(Arena *arena, const uint8_t *characters, size_t length, size_t size) {
  if (length == 0 || characters[length] != 0 || memchr(characters, 0, length))
    return (FoundText){0};
  return (FoundText){narrow_text(arena, (Bytes){characters, length + 1}).text, size, false};
}

FoundText text_of_short_string(Arena *arena, Bytes bytes, size_t word) {
  enum {
    MICROSOFT_BUFFER = 16
  };
  const size_t size = 3 * word;
  if (bytes.size < size)
    return (FoundText){0};
  FoundText found = {0};
  const uint8_t *data = bytes.data;
  if (data[0] % 2 == 0 && data[0] / 2U < size - 1) // libc++
    found = counted(arena, data + 1, data[0] / 2U, size);
  if (!found.text && data[size - 1] < size - 1) // libc++ on Apple's ARM processors
    found = counted(arena, data, data[size - 1], size);
  if (!found.text && bytes.size >= MICROSOFT_BUFFER + 2 * word &&
      data[MICROSOFT_BUFFER + word] == MICROSOFT_BUFFER - 1 &&
      data[MICROSOFT_BUFFER] < MICROSOFT_BUFFER)
    found = counted(arena, data, data[MICROSOFT_BUFFER], MICROSOFT_BUFFER + 2 * word);
  return found;
}

bool text_is_plain(const char *text) {
  size_t plain = 0;
  size_t others = 0; // bytes of letters beyond ASCII, which text_at() has found to be UTF-8
  for (const char *at = text; *at; at++) {
    plain += strchr(ASCII_ALPHANUMERICS "_-.:/+ ", *at) != NULL;
    others += (unsigned char)*at >= 0x80;
  }
  return plain + others == strlen(text) && (!others || plain >= 4) &&
         strspn(text, ASCII_ALPHANUMERICS "_") > 0;
}
