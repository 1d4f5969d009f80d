// Telling what each word of an object is.
#include "registration/field.h"

#include "base/name.h"
#include "code/runtime.h"
#include "object/describe.h"
#include "registration/text.h"

enum {
  LONGEST_TEXT = 512,
  LONGEST_IN_PLACE = 4096,
  UNSIZED_WORDS = 16,   // how far an object without a symbol is read
  SEARCHED_BYTES = 512, // of a node, for a pointer that shows it to be more than text
  STRING_BUFFER = 16,
  LARGEST_NODE = 1 << 22
};

static uint64_t word_at(const FieldReader *reader, Address address) {
  return guest_peek_word(reader->guest, reader->epoch, address);
}

static uint64_t word_in(const FieldReader *reader, const uint8_t *bytes) {
  return reader->word == 8 ? load_u64(bytes, ORDER_LITTLE) : load_u32(bytes, ORDER_LITTLE);
}

static const Piece *piece_at(const FieldReader *reader, Address address) {
  const Region *region =
      space_is_static(reader->space, address) ? space_region(reader->space, address) : NULL;
  return region ? region_piece(region, address) : NULL;
}

// Many microcontrollers have their flash at address 0, where a pointer looks like a count. There it
// must lead to the very start of a function, a variable or a literal.
static bool is_small_number(const FieldReader *reader, uint64_t value) {
  if (value > UINT16_MAX)
    return false;
  const Piece *piece = value ? piece_at(reader, value) : NULL;
  if (!piece || value == piece->start)
    return !piece;
  const Place place = {piece->section, value - piece->start};
  const Symbol *symbol = target_symbol((Target){.object = piece->object, .place = place});
  if (symbol && symbol->size)
    return place.offset - symbol->place.offset > (symbol->type == TYPE_FUNCTION); // Thumb's bit
  const Symbol *previous =
      target_symbol((Target){.object = piece->object, .place = {piece->section, place.offset - 1}});
  return !(previous && previous->size) && (word_at(reader, value - 1) & 0xff) != 0;
}

bool field_is_address(const FieldReader *reader, uint64_t value) {
  return !is_small_number(reader, value) &&
         (guest_heap_block(reader->guest, value) || guest_heap_block(reader->guest, value - 1) ||
          space_stub(reader->space, value) || piece_at(reader, value) ||
          guest_is_stack(reader->guest, value));
}

static bool holds_code(const Piece *piece, Address address) {
  return target_is_code(
      (Target){.object = piece->object, .place = {piece->section, address - piece->start}});
}

static bool is_code(const FieldReader *reader, uint64_t value) {
  const Piece *piece = piece_at(reader, value);
  return piece ? holds_code(piece, value) : space_stub(reader->space, value) != NULL;
}

static Bytes peek(const FieldReader *reader, Address start, uint64_t size, uint8_t *buffer) {
  const uint8_t *bytes = guest_peek_in_place(reader->guest, reader->epoch, start, (size_t)size);
  if (!bytes)
    guest_peek(reader->guest, reader->epoch, start, buffer, (size_t)size);
  return (Bytes){bytes ? bytes : buffer, (size_t)size};
}

static FoundText text_until(const FieldReader *reader, Arena *arena, Address start, Address end) {
  uint8_t buffer[LONGEST_TEXT];
  return text_at(arena, peek(reader, start,
                             end - start < sizeof buffer ? end - start : sizeof buffer, buffer));
}

Node node_of_static(FieldReader *reader, Address address) {
  const Region *region = space_region(reader->space, address);
  const Piece *piece = region ? region_piece(region, address) : NULL;
  if (!piece)
    return region && region->kind == REGION_COMMON
               ? (Node){region->start, region->size, STORAGE_VARIABLE, true}
               : (Node){0};
  const Storage storage = piece->writable ? STORAGE_VARIABLE : STORAGE_CONSTANT;
  const Place place = {piece->section, address - piece->start};
  const Symbol *symbol = target_symbol((Target){.object = piece->object, .place = place});
  if (symbol && symbol->size)
    return (Node){piece->start + symbol->place.offset, symbol->size, storage, true};
  const uint64_t left = piece->size - place.offset;
  const uint64_t bound = UNSIZED_WORDS * reader->word;
  return (Node){address, left < bound ? left : bound, storage, false};
}

const char *type_info_name(FieldReader *reader, Address type_info) {
  if (!piece_at(reader, type_info) || !field_is_address(reader, word_at(reader, type_info)))
    return NULL;
  const Stub *stub = space_stub(reader->space, word_at(reader, type_info));
  const Piece *piece = stub ? NULL : piece_at(reader, word_at(reader, type_info));
  const char *vtable =
      stub || !piece || reader->space->mappings.items[piece->object->id]->in_runtime
          ? space_target(reader->space, word_at(reader, type_info)).name
          : NULL;
  if (!vtable || !str_starts_with(vtable, "_ZTVN10__cxxabiv1"))
    return NULL;
  const Address name = word_at(reader, type_info + reader->word) & UINT32_MAX;
  const char *text = text_until(reader, reader->arena, name, name + LONGEST_TEXT).text;
  return text ? text + (text[0] == '*') : NULL;
}

// The type information of a derived class ends in a pointer to its base's, and a literal may
// follow.
static bool is_method_slot(const FieldReader *reader, Address address) {
  const uint64_t method = word_at(reader, address);
  return !method || is_code(reader, method);
}

// Without symbols, a vtable shows by the type information before it, or else by its functions.
static FieldKind kind_by_contents(FieldReader *reader, Address address) {
  if (address % reader->word)
    return FIELD_POINTER;
  if (type_info_name(reader, address))
    return FIELD_TYPE;
  const uint64_t before = word_at(reader, address - reader->word);
  if (before)
    return type_info_name(reader, before) && is_method_slot(reader, address) ? FIELD_VTABLE
                                                                             : FIELD_POINTER;
  for (size_t i = 0; i < 3; i++)
    if (!is_code(reader, word_at(reader, address + i * reader->word)))
      return FIELD_POINTER;
  return word_at(reader, address - 2 * reader->word) ? FIELD_POINTER : FIELD_VTABLE;
}

static FieldKind kind_by_name(const char *name) {
  if (name_is_vtable(name))
    return FIELD_VTABLE;
  return name_is_type_info(name) ? FIELD_TYPE : FIELD_POINTER;
}

static bool holds_pointers(const FieldReader *reader, Node node) {
  uint8_t buffer[SEARCHED_BYTES];
  const Bytes bytes =
      peek(reader, node.start, node.size < sizeof buffer ? node.size : sizeof buffer, buffer);
  for (size_t at = (size_t)(-node.start % reader->word); at + reader->word <= bytes.size;
       at += reader->word)
    if (field_is_address(reader, word_in(reader, bytes.data + at)))
      return true;
  return false;
}

static bool starts_with_pointer(const FieldReader *reader, Address address) {
  return field_is_address(reader, word_at(reader, address - address % reader->word));
}

// A record's buffer is padded with zeros up to the next field. What a longer text has left behind
// follows the terminator at once.
static bool has_later_fields(const FieldReader *reader, Address text_end, Address end) {
  uint8_t buffer[SEARCHED_BYTES];
  const uint64_t size = text_end < end ? end - text_end : 0;
  const Bytes rest = peek(reader, text_end, size < sizeof buffer ? size : sizeof buffer, buffer);
  for (size_t i = 0; i < rest.size; i++)
    if (rest.data[i])
      return i >= reader->word;
  return false;
}

static Node up_to_next_symbol(FieldReader *reader, Node node) {
  for (uint64_t size = reader->word; !node.is_sized && size < node.size; size += reader->word)
    if (node_of_static(reader, node.start + size).is_sized)
      node.size = size;
  return node;
}

// A literal has no symbol, or one that just covers it. Rust's has no terminator.
static Field static_field(FieldReader *reader, Arena *arena, const Piece *piece, Address address) {
  Field field = {.kind = FIELD_POINTER, .value = address, .node = node_of_static(reader, address)};
  if (starts_with_pointer(reader, address))
    return field;
  const Node node = field.node;
  const FoundText found = text_until(
      reader, arena, address, node.is_sized ? node.start + node.size : piece->start + piece->size);
  const bool is_all = node.is_sized && found.size + reader->word > node.size;
  const bool is_struct = found.text && !is_all && address == node.start &&
                         (node.is_sized || piece->writable || found.size <= 2) &&
                         address % reader->word == 0 &&
                         (holds_pointers(reader, up_to_next_symbol(reader, node)) ||
                          (node.is_sized && piece->writable &&
                           has_later_fields(reader, address + found.size, node.start + node.size)));
  const bool is_number = node.is_sized && node.size % 4 == 0 && found.text &&
                         strlen(found.text) < 3 &&
                         (node.size <= 8 || (uint32_t)word_at(reader, address + 4));
  if (found.text && !is_struct && !is_number)
    field = (Field){.kind = FIELD_TEXT, .value = address, .text = found.text};
  else if (!node.is_sized && !piece->writable && (word_at(reader, address) & 0xff) == 0 &&
           !holds_pointers(reader, node))
    field.kind = FIELD_NONE; // ""
  return field;
}

// In a large library many a number lands in the code, but hardly at a function's first byte. A
// local symbol may cover several entries, as that of a CFI jump table does.
static bool is_inside_function(const Symbol *symbol, Place place) {
  return symbol && symbol->type == TYPE_FUNCTION && symbol->binding == BINDING_STRONG &&
         place.offset - symbol->place.offset > 1 && // Thumb's bit
         place.offset - symbol->place.offset < symbol->size;
}

static Field constant_field(FieldReader *reader, const Piece *piece, Address address) {
  const Place place = {piece->section, address - piece->start};
  const Symbol *symbol = target_symbol((Target){.object = piece->object, .place = place});
  if (holds_code(piece, address))
    return is_inside_function(symbol, place) ? (Field){0}
                                             : (Field){.kind = FIELD_CODE, .value = address};
  const char *name = symbol && symbol->size ? object_plain_name(piece->object, symbol->name) : NULL;
  const FieldKind kind = name ? kind_by_name(name) : kind_by_contents(reader, address);
  if (kind != FIELD_POINTER && !(name && str_starts_with(name, "_ZTS")))
    return (Field){.kind = kind, .value = address};
  return static_field(reader, reader->lasting, piece, address);
}

static Field program_field(FieldReader *reader, uint64_t value) {
  const Stub *stub = space_stub(reader->space, value);
  if (stub) {
    const FieldKind kind = stub->is_missing ? kind_by_name(stub->name) : FIELD_POINTER;
    return (Field){.kind = kind == FIELD_POINTER ? FIELD_CODE : kind, .value = value};
  }
  const Piece *piece = piece_at(reader, value);
  if (!piece)
    return (Field){0};
  if (reader->space->mappings.items[piece->object->id]->in_runtime) { // it has typeid(int)
    const bool is_type = !is_code(reader, value) &&
                         kind_by_name(space_target(reader->space, value).name) == FIELD_TYPE;
    return (Field){.kind = is_type ? FIELD_TYPE : FIELD_NONE, .value = value};
  }
  // Windows' and Apple's linkers, and compilers without RELRO, put some vtables among the data.
  if (piece->writable) {
    const FieldKind kind = kind_by_name(space_target(reader->space, value).name);
    return kind == FIELD_POINTER ? static_field(reader, reader->arena, piece, value)
                                 : (Field){.kind = kind, .value = value};
  }
  const Field *known = pair_map_get(reader->constants, value, 0);
  if (!known) {
    const Field field = constant_field(reader, piece, value);
    known = vec_copy(reader->lasting, &field, 1, sizeof field);
    pair_map_put(reader->lasting, reader->constants, value, 0, (void *)known);
  }
  return *known;
}

// A string class may keep a count or a length before the characters, as Qt's does.
static FoundText only_text_in(FieldReader *reader, Node node, Address address) {
  enum {
    LONGEST_HEADER = 32,
    LARGEST_BUFFER = 256 // that is taken for text which fills only a part of it
  };
  const Address end = node.start + node.size;
  for (Address at = address; at < end && at <= address + LONGEST_HEADER; at += 4) {
    const FoundText found = text_until(reader, reader->arena, at, end);
    const bool fills_node =
        node.size <= 2 * (found.size + LONGEST_HEADER) || node.size <= LARGEST_BUFFER;
    if (found.text && fills_node && !has_later_fields(reader, at + found.size, end) &&
        (at == address || (found.size > 3 && text_is_plain(found.text))))
      return found;
  }
  return (FoundText){0};
}

static Field heap_field(FieldReader *reader, const HeapBlock *block, uint64_t value) {
  const bool is_gone =
      reader->epoch == EPOCH_NOW ? block->is_free : block->run == reader->run->serial;
  if (is_gone)
    return (Field){.value = value};
  const Node node = {block->start, block->size, STORAGE_HEAP, true};
  FoundText found = {0};
  if (!holds_pointers(reader, node))
    found = only_text_in(reader, node, value);
  else if (value - node.start >= reader->word && !starts_with_pointer(reader, value))
    found = text_until(reader, reader->arena, value, node.start + node.size);
  return (Field){.kind = found.text ? FIELD_TEXT : FIELD_POINTER,
                 .value = value,
                 .text = found.text,
                 .node = node};
}

static Field stack_field(FieldReader *reader, uint64_t value) {
  const Node node = {value, UNSIZED_WORDS * reader->word, STORAGE_STACK, false};
  if (!reader->sees_stack)
    return (Field){.value = value};
  const FoundText found = starts_with_pointer(reader, value)
                              ? (FoundText){0}
                              : text_until(reader, reader->arena, value, value + LONGEST_TEXT);
  if (found.text && found.size > 2)
    return (Field){.kind = FIELD_TEXT, .value = value, .text = found.text};
  return (Field){.kind = FIELD_POINTER, .value = value, .node = node};
}

// FIELD_NONE with a value is a pointer that says nothing.
Field field_of_value(FieldReader *reader, uint64_t value) {
  if (is_small_number(reader, value))
    return (Field){0};
  if (space_is_static(reader->space, value))
    return program_field(reader, value);
  const HeapBlock *block = guest_heap_block(reader->guest, value);
  if (block)
    return heap_field(reader, block, value);
  if (guest_is_stack(reader->guest, value))
    return stack_field(reader, value);
  return (Field){.value = guest_heap_block(reader->guest, value - 1) ? value : 0};
}

// The bytes being read, from the word at `address` on.
typedef struct Cursor {
  Node node;
  Address address;
  const uint8_t *bytes;
  size_t before; // how many precede `bytes`
  size_t left;
  Address approached; // the last wanted word that it has tried to jump towards
} Cursor;

static uint64_t word_near(const FieldReader *reader, const Cursor *cursor, ptrdiff_t index) {
  const ptrdiff_t offset = index * (ptrdiff_t)reader->word;
  const bool is_there = offset < 0 ? (size_t)-offset <= cursor->before
                                   : (size_t)offset + reader->word <= cursor->left;
  return is_there ? word_in(reader, cursor->bytes + offset) : 0;
}

// libstdc++'s string: a pointer to its own buffer, which follows its length.
static bool read_own_buffer(FieldReader *reader, const Cursor *cursor, Field *field) {
  const size_t size = 2 * reader->word + STRING_BUFFER;
  const uint64_t length = word_near(reader, cursor, 1);
  if (word_near(reader, cursor, 0) != cursor->address + 2 * reader->word || cursor->left < size ||
      length >= STRING_BUFFER)
    return false;
  const Bytes buffer = {cursor->bytes + 2 * reader->word, STRING_BUFFER};
  const FoundText found = length ? text_at(reader->arena, buffer) : (FoundText){0};
  *field = (Field){
      .kind = found.text ? FIELD_TEXT : FIELD_NONE, .size = (uint32_t)size, .text = found.text};
  return found.text || buffer.data[0] == 0;
}

// A view of part of a text has its length beside it, and shows by having been used as a key.
static void fit_to_length(FieldReader *reader, const Cursor *cursor, Field *field) {
  const size_t length = strlen(field->text);
  const uint64_t before = word_near(reader, cursor, -1);
  const uint64_t after = word_near(reader, cursor, 1);
  if (after == length) {
    const bool owns = field->node.size && word_near(reader, cursor, 2) + 1 == field->node.size;
    field->size = (uint32_t)(2 * reader->word + (owns ? STRING_BUFFER : 0));
  } else if (before == length && field->node.size &&
             word_near(reader, cursor, -2) == (field->node.size | 1)) {
    field->address -= 2 * reader->word; // libc++'s string, whose short form starts there
    field->size = (uint32_t)(3 * reader->word);
  } else if (!run_key(reader->run, field->text, length)) {
    const uint64_t counts[] = {after, before};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
      if (counts[i] > 1 && counts[i] < length && !field->node.size &&
          run_key(reader->run, field->text, (size_t)counts[i]) && length > 2 * counts[i]) {
        field->text = str_copy_n(reader->arena, field->text, (size_t)counts[i]);
        break;
      }
  }
}

static bool read_pointer(FieldReader *reader, const Cursor *cursor, Field *field) {
  const uint64_t value = word_near(reader, cursor, 0);
  const bool is_inner = cursor->node.is_sized && value - cursor->node.start < cursor->node.size;
  *field = is_inner ? (Field){.value = value} : field_of_value(reader, value);
  field->address = cursor->address;
  field->size = (uint32_t)reader->word;
  const uint64_t next = word_near(reader, cursor, 1);
  field->is_range = field->node.size && field->node.is_sized && next > value &&
                    next - field->node.start <= field->node.size;
  if (field->is_range && next - value >= 3 * reader->word)
    field->kind = FIELD_POINTER;
  if (field->kind == FIELD_TEXT)
    fit_to_length(reader, cursor, field);
  return field->value != 0;
}

static Certainty certainty_of(const FieldReader *reader, const char *text) {
  const size_t length = strlen(text);
  if (run_has_copied(reader->run, text, length) ||
      (length > 1 && run_key(reader->run, text, length)) ||
      pair_map_get(reader->constants, hash_bytes(text, length), length))
    return TEXT_IS_CERTAIN;
  return length >= 5 ? TEXT_IS_LIKELY : TEXT_IS_POSSIBLE;
}

// A hash may read as four letters, and the low byte of a pointer behind it as their terminator.
static bool runs_into_pointer(const FieldReader *reader, const Cursor *cursor, size_t size) {
  return size > reader->word && size <= 2 * reader->word &&
         field_is_address(reader, word_near(reader, cursor, 1));
}

void field_remember_name(const FieldReader *reader, const Field *field) {
  const size_t length = strlen(field->text);
  if (!field->value && field->certainty == TEXT_IS_CERTAIN && length &&
      (length == 1 || !text_is_plain(field->text)))
    pair_map_add(reader->lasting, reader->constants, hash_bytes(field->text, length), length);
}

// Text in place may start halfway through a word, after a 32-bit number.
static bool read_text_in_place(FieldReader *reader, const Cursor *cursor, Field *field) {
  FoundText found =
      text_of_short_string(reader->arena, (Bytes){cursor->bytes, cursor->left}, reader->word);
  *field = (Field){.kind = FIELD_TEXT, .address = cursor->address};
  for (size_t skip = 0; !found.text && skip < reader->word && skip < cursor->left; skip += 4) {
    const size_t room =
        cursor->left - skip < LONGEST_IN_PLACE ? cursor->left - skip : LONGEST_IN_PLACE;
    found = text_at(reader->arena, (Bytes){cursor->bytes + skip, room});
    if (found.is_cut && room > LONGEST_TEXT) { // GNAT fills large buffers with blanks
      *field = (Field){.address = cursor->address, .size = (uint32_t)room};
      return true;
    }
    field->address = cursor->address + skip;
    field->certainty = found.text ? certainty_of(reader, found.text) : TEXT_IS_POSSIBLE;
    const bool is_long = found.text && strlen(found.text) > 2 * sizeof(uint64_t);
    if (found.text && field->certainty != TEXT_IS_CERTAIN &&
        (!found.text[1] || found.is_cut || runs_into_pointer(reader, cursor, skip + found.size) ||
         (!is_long && !text_is_plain(found.text))))
      found.text = NULL;
  }
  field->text = found.text;
  field->size = (uint32_t)found.size;
  return found.text != NULL;
}

static bool read_field(FieldReader *reader, const Cursor *cursor, Field *field) {
  if (read_own_buffer(reader, cursor, field)) {
    field->address = cursor->address;
    return true;
  }
  return read_pointer(reader, cursor, field) || read_text_in_place(reader, cursor, field);
}

// Drops the wanted words that lie too far back for a field at `address` to cover them.
static void pass_wanted(const FieldReader *reader, Addresses *wanted, Address address) {
  for (; wanted->count && wanted->items[0] + 2 * reader->word < address; wanted->count--)
    wanted->items++;
}

// What a pointer leads to is costly to tell, and its field is no longer than a string.
static bool is_unwanted_pointer(const FieldReader *reader, const Addresses *wanted,
                                const Cursor *cursor) {
  const uint64_t value = word_in(reader, cursor->bytes);
  return wanted->items[0] >= cursor->address + 2 * reader->word + STRING_BUFFER &&
         value != cursor->address + 2 * reader->word && field_is_address(reader, value);
}

static Cursor cursor_over(FieldReader *reader, Node node, Address start, Address end) {
  const size_t word = reader->word;
  // clang turns a calloc() that runs once into a variable, which it does not align.
  start += ((node.is_sized && node.storage == STORAGE_VARIABLE ? node.start : 0) - start) % word;
  if (start >= end)
    return (Cursor){0};
  const size_t size = end - start < LARGEST_NODE ? (size_t)(end - start) : LARGEST_NODE;
  const uint8_t *bytes =
      size & (word - 1) ? NULL : guest_peek_in_place(reader->guest, reader->epoch, start, size);
  if (!bytes) { // with zeroes that fill up the last word
    uint8_t *copy = ARENA_ARRAY(reader->arena, uint8_t, size + word);
    guest_peek(reader->guest, reader->epoch, start, copy, size);
    bytes = copy;
  }
  return (Cursor){.node = node, .address = start, .bytes = bytes, .left = size};
}

// On to the next word that starts at `address` or later.
static void advance(const FieldReader *reader, Cursor *cursor, Address address) {
  const size_t distance =
      ((size_t)(address - cursor->address) + reader->word - 1) & ~(reader->word - 1);
  const size_t step = distance < cursor->left ? distance : cursor->left;
  cursor->address += step;
  cursor->bytes += step;
  cursor->before += step;
  cursor->left -= step;
}

// Jumps to a word shortly before the next wanted one that cannot be in the midst of a text. It
// leaves room for a string that starts before that word, and for one more.
static void approach(const FieldReader *reader, Cursor *cursor, Address wanted) {
  const size_t lead = 2 * (2 * reader->word + STRING_BUFFER);
  if (wanted == cursor->approached || wanted <= cursor->address + lead)
    return;
  cursor->approached = wanted;
  for (size_t index = (size_t)(wanted - lead - cursor->address) / reader->word; index; index--) {
    const uint64_t value = word_near(reader, cursor, (ptrdiff_t)index);
    if (!value || field_is_address(reader, value)) {
      advance(reader, cursor, cursor->address + index * reader->word);
      return;
    }
  }
}

// False at the end. `wanted` and `numbers` are as for fields_read_near().
static bool next_field(FieldReader *reader, Cursor *cursor, Addresses *wanted, Addresses *numbers,
                       Field *field) {
  while (cursor->left) {
    if (wanted) {
      pass_wanted(reader, wanted, cursor->address);
      if (wanted->count)
        approach(reader, cursor, wanted->items[0]);
      if (!wanted->count || !cursor->left)
        return false;
    }
    Address next = cursor->address + 1;
    const bool is_passed = word_in(reader, cursor->bytes) == 0 ||
                           (wanted && is_unwanted_pointer(reader, wanted, cursor));
    const bool is_field = !is_passed && read_field(reader, cursor, field);
    if (is_field)
      next = field->address + field->size;
    else if (!is_passed && numbers)
      VEC_PUSH(reader->arena, numbers, cursor->address);
    advance(reader, cursor, next);
    if (is_field && field->kind != FIELD_NONE)
      return true;
  }
  return false;
}

Fields fields_read(FieldReader *reader, Node node, Address start, Address end, Addresses *numbers) {
  return fields_read_near(reader, node, start, end, NULL, numbers);
}

Fields fields_read_near(FieldReader *reader, Node node, Address start, Address end,
                        Addresses *wanted, Addresses *numbers) {
  Fields fields = {0};
  Cursor cursor = cursor_over(reader, node, start, end);
  for (Field field; next_field(reader, &cursor, wanted, numbers, &field);)
    VEC_PUSH(reader->arena, &fields, field);
  return fields;
}

bool fields_have_name_or_code(FieldReader *reader, Node node, Address end) {
  Cursor cursor = cursor_over(reader, node, node.start, end);
  for (Field field; next_field(reader, &cursor, NULL, NULL, &field);)
    if (field.kind != FIELD_POINTER)
      return true;
  return false;
}
