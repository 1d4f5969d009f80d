// Inline code reads and writes strings too, so each field is where the library has it.
#include "emulator/libc/string_layout.h"

enum {
  GNU_SHORT_CAPACITY = 15,
  COUNTED_HEADER = 3, // words
  LLVM_WORDS = 3,
  LLVM_ALIGNMENT = 16
};

GuestString string_at(Guest *guest, Address address) {
  const char *name = running_name(guest);
  const bool is_apple_arm =
      guest_format(guest) == FORMAT_MACHO && guest_abi(guest)->link_register != NO_REGISTER;
  StringLayout layout = strstr(name, "__cxx11") ? LAYOUT_GNU : LAYOUT_GNU_COUNTED;
  if (strstr(name, "St3__1"))
    layout = is_apple_arm ? LAYOUT_LLVM_APPLE : LAYOUT_LLVM;
  return (GuestString){guest, layout, address};
}

static uint64_t field(GuestString string, unsigned index) {
  return load_field(string.guest, string.address, index);
}

static Address header_of(GuestString string, Address text) {
  return text - field_address(string.guest, 0, COUNTED_HEADER);
}

static bool is_llvm(GuestString string) {
  return string.layout >= LAYOUT_LLVM;
}

static uint64_t short_capacity(GuestString string) {
  return is_llvm(string)               ? LLVM_WORDS * word_size(string.guest) - 2
         : string.layout == LAYOUT_GNU ? GNU_SHORT_CAPACITY
                                       : 0;
}

static Address short_text(GuestString string) {
  Guest *guest = string.guest;
  if (string.layout == LAYOUT_GNU_COUNTED)
    return field_address(guest, guest_symbol(guest, EMPTY_COUNTED_STRING), COUNTED_HEADER);
  return string.layout == LAYOUT_GNU ? field_address(guest, string.address, 2)
                                     : string.address + (string.layout == LAYOUT_LLVM);
}

// Of libc++'s: the byte that tells a long string, and holds the size of a short one.
static Address tag_address(GuestString string) {
  return string.address + (string.layout == LAYOUT_LLVM ? 0 : short_capacity(string) + 1);
}

static uint64_t long_bit(GuestString string) {
  return string.layout == LAYOUT_LLVM ? 1 : (uint64_t)1 << (word_size(string.guest) * 8 - 1);
}

Span string_text(GuestString string) {
  if (string.layout == LAYOUT_GNU)
    return (Span){field(string, 0), field(string, 1)};
  if (string.layout == LAYOUT_GNU_COUNTED)
    return (Span){field(string, 0), load_word(string.guest, header_of(string, field(string, 0)))};
  const bool is_apple = string.layout == LAYOUT_LLVM_APPLE;
  const uint64_t tag = cpu_load(guest_cpu(string.guest), tag_address(string), 1);
  if (tag & (is_apple ? 0x80 : 1))
    return (Span){field(string, is_apple ? 0 : 2), field(string, 1)};
  return (Span){short_text(string), is_apple ? tag : tag >> 1};
}

uint64_t string_capacity(GuestString string) {
  const Address text = string_text(string).start;
  if (string.layout == LAYOUT_GNU_COUNTED)
    return load_field(string.guest, header_of(string, text), 1);
  if (text == short_text(string))
    return short_capacity(string);
  return is_llvm(string)
             ? (field(string, string.layout == LAYOUT_LLVM ? 0 : 2) & ~long_bit(string)) - 1
             : field(string, 2);
}

static void set_size(GuestString string, Span text) {
  Guest *guest = string.guest;
  const bool is_short = text.start == short_text(string);
  if (string.layout == LAYOUT_GNU_COUNTED && is_short)
    return;
  if (string.layout == LAYOUT_GNU_COUNTED)
    store_word(guest, header_of(string, text.start), text.size);
  else if (is_llvm(string) && is_short)
    cpu_store(guest_cpu(guest), tag_address(string), 1,
              text.size << (string.layout == LAYOUT_LLVM));
  else
    store_field(guest, string.address, 1, text.size);
  cpu_store(guest_cpu(guest), text.start + text.size, 1, 0);
}

Address string_allocate_counted(Guest *guest, uint64_t capacity) {
  const Address header = allocate(guest, field_address(guest, capacity + 1, COUNTED_HEADER));
  store_field(guest, header, 1, capacity);
  return header;
}

// Whatever it held is forgotten, and its size is yet to be set. Gives where the text goes.
static Address give_room(GuestString string, uint64_t capacity) {
  Guest *guest = string.guest;
  if (capacity <= short_capacity(string)) {
    if (!is_llvm(string))
      store_word(guest, string.address, short_text(string));
    return short_text(string);
  }
  const uint64_t size = is_llvm(string) ? round_up(capacity + 1, LLVM_ALIGNMENT) : capacity + 1;
  const Address text =
      string.layout == LAYOUT_GNU_COUNTED
          ? field_address(guest, string_allocate_counted(guest, capacity), COUNTED_HEADER)
          : allocate(guest, size);
  const unsigned pointer = string.layout == LAYOUT_LLVM ? 2 : 0;
  store_field(guest, string.address, pointer, text);
  if (string.layout != LAYOUT_GNU_COUNTED)
    store_field(guest, string.address, 2 - pointer,
                is_llvm(string) ? size | long_bit(string) : capacity);
  return text;
}

void string_construct(GuestString string, Span text) {
  const Address start = give_room(string, text.size);
  if (text.start)
    guest_copy(string.guest, start, text.start, text.size);
  set_size(string, (Span){start, text.size});
}

void string_construct_from(GuestString string, Bytes text) {
  const Address copy = allocate_text(string.guest, text);
  string_construct(string, (Span){copy, text.size});
  guest_free(string.guest, copy);
}

// The count is of the other owners.
static bool is_shared(GuestString string, Address text) {
  return string.layout == LAYOUT_GNU_COUNTED &&
         load_int(string.guest, text - word_size(string.guest)) > 0;
}

static void release(GuestString string, Address text) {
  Guest *guest = string.guest;
  if (is_shared(string, text))
    store_int(guest, text - word_size(guest), load_int(guest, text - word_size(guest)) - 1);
  else if (text != short_text(string))
    guest_free(guest, string.layout == LAYOUT_GNU_COUNTED ? header_of(string, text) : text);
}

void string_destroy(GuestString string) {
  release(string, string_text(string).start);
}

// The old text is set aside first, since the fields of a long string overlay a short one.
static void rebuild(GuestString string, uint64_t capacity, const Span parts[3]) {
  Guest *guest = string.guest;
  const Address old = string_text(string).start;
  const uint64_t size = parts[0].size + parts[1].size + parts[2].size;
  const Address copy = allocate(guest, size);
  for (uint64_t i = 0, at = 0; i < 3; at += parts[i++].size)
    if (parts[i].start)
      guest_copy(guest, copy + at, parts[i].start, parts[i].size);
  const bool moves = capacity > string_capacity(string) || is_shared(string, old);
  const Address start = moves ? give_room(string, capacity) : old;
  guest_copy(guest, start, copy, size);
  set_size(string, (Span){start, size});
  guest_free(guest, copy);
  if (moves)
    release(string, old);
}

void string_reserve(GuestString string, uint64_t capacity) {
  const Span text = string_text(string);
  if (capacity > string_capacity(string) || is_shared(string, text.start))
    rebuild(string, capacity > text.size ? capacity : text.size, (const Span[3]){text});
}

void string_replace(GuestString string, uint64_t position, uint64_t removed, Span text) {
  const Span old = string_text(string);
  const uint64_t rest = old.size - position - removed, size = position + text.size + rest;
  const uint64_t capacity = string_capacity(string);
  if (!rest && size <= capacity && !is_shared(string, old.start)) {
    if (text.start)
      guest_copy(string.guest, old.start + position, text.start, text.size);
    set_size(string, (Span){old.start, size});
    return;
  }
  const Span parts[] = {{old.start, position}, text, {old.start + position + removed, rest}};
  rebuild(string, size > capacity && size < 2 * capacity ? 2 * capacity : size, parts);
}
