// Bytes can be read as characters by chance, so each form asks for more than that they can.
#include "startup/literal.h"

#include "code/runtime.h"
#include "object/describe.h"

enum {
  SHORTEST_INLINE_TEXT = 3,
  SHORTEST_WIDE_TEXT = 3,
  LONGEST_WIDE_TEXT = 256
};

const char *literal_in_short_string(Memory *memory, Value address) {
  const Value first = memory_read(memory, address, 1);
  if (!value_is_number(first) || first.offset == 0 || first.offset > 44)
    return NULL;
  const char *text = memory_text(memory, value_plus(address, 1));
  return text && 2 * strlen(text) == (size_t)first.offset ? text : NULL;
}

const char *literal_in_fields(Memory *memory, Value address) {
  const char *text = literal_in_short_string(memory, address);
  if (text)
    return text;
  text = memory_text(memory, address);
  if (!text || strlen(text) < SHORTEST_INLINE_TEXT)
    return NULL;
  for (const char *c = text; *c; c++)
    if (*c & 0x80)
      return NULL;
  return text;
}

// ASCII in characters of `width` bytes, up to a null one; or NULL.
static const char *narrowed(Arena *arena, Bytes bytes, uint64_t offset, size_t width) {
  char text[LONGEST_WIDE_TEXT];
  for (size_t length = 0; length < sizeof text && bytes_has(bytes, offset, width);
       length++, offset += width) {
    const uint32_t character = width == 2 ? load_u16(bytes.data + offset, ORDER_LITTLE)
                                          : load_u32(bytes.data + offset, ORDER_LITTLE);
    if (character == 0 && length >= SHORTEST_WIDE_TEXT)
      return str_copy_n(arena, text, length);
    if (character < ' ' || character > '~')
      break;
    text[length] = (char)character;
  }
  return NULL;
}

// Two-byte characters look like a row of one-letter strings, so only Windows is taken to have them.
static const char *wide_text(Arena *arena, Target target, const Symbol *symbol) {
  const Section *section = target_section(target);
  const size_t width = target.object->format == FORMAT_COFF ? 2 : 4;
  const bool is_exported =
      symbol && symbol->binding == BINDING_STRONG && section->group == NO_INDEX;
  return section->kind == SECTION_CONSTANT && !is_exported
             ? narrowed(arena, section->bytes, target.place.offset, width)
             : NULL;
}

const char *literal_at(Memory *memory, Value address, const Symbol *symbol) {
  const Target target = memory_target(memory, address);
  const char *text = memory_text(memory, address);
  if (!text || object_reference_at(target.object, target.place) ||
      (symbol && name_is_type_info(object_plain_name(target.object, symbol->name))))
    return NULL;
  const char *wide = text[1] ? NULL : wide_text(memory->arena, target, symbol);
  if (wide)
    return wide;
  if (!symbol || symbol->size == 0)
    return target_section(target)->kind == SECTION_DATA ? NULL : text;
  const uint64_t room = symbol->place.offset + symbol->size - target.place.offset;
  if (room <= strlen(text)) // not terminated, as in Rust
    return str_copy_n(memory->arena, text, (size_t)room);
  const bool is_label = target.object->format != FORMAT_ELF &&
                        !object_references(target.object, target.place.section)->count;
  return room == strlen(text) + 1 || (is_label && target_section(target)->kind != SECTION_DATA)
             ? text
             : NULL;
}
