// ARM gets a number from a literal, which lies among the code, or from movw and movt. That is an
// address already, or becomes one when pc or the address of the global offset table is added.
#include "code/addresses.h"
#include "code/arm_immediate.h"
#include "object/elf/variants.h"

enum {
  PC = 15,
  NOWHERE,             // stands for a register, where an instruction has none
  LITERAL_REACH = 1025 // in words
};

// A relocation's addend is such that the address is known before pc is added.
typedef struct Held {
  CodeAddress address;
  bool is_number;
  uint32_t number;
} Held;

typedef struct Reader {
  const AddressSearch *search;
  uint64_t at;
  uint64_t pc; // what it reads as
  Held held[NOWHERE + 1];
  bool is_literal[2 * LITERAL_REACH]; // by word, round and round
} Reader;

static CodeAddress absolute(const Reader *reader, uint32_t address) {
  return (CodeAddress){reader->search->object->kind != OBJECT_RELOCATABLE, NO_INDEX,
                       address - reader->search->section->address};
}

static void set_address(Reader *reader, unsigned d, CodeAddress address) {
  reader->held[d] = (Held){.address = address};
}

static void set_number(Reader *reader, unsigned d, uint32_t number) {
  reader->held[d] = (Held){.is_number = true, .number = number};
  if (reader->search->object->has_fixed_addresses)
    reader->held[d].address = code_reaches(reader->search, absolute(reader, number), 0, false);
}

static bool set_by_relocation(Reader *reader, unsigned d, uint64_t field) {
  const Reference *reference = code_reference(reader->search, field);
  if (reference) {
    reader->held[d] = (Held){.address = code_address_of(reference)};
    reader->held[d].address.is_known = reference->kind != REFERENCE_OTHER &&
                                       reference->kind != REFERENCE_SLOT &&
                                       reference->kind != REFERENCE_SLOT_OFFSET;
  }
  return reference != NULL;
}

static bool *literal_mark(Reader *reader, uint64_t offset) {
  return &reader->is_literal[offset / 4 % COUNT_OF(reader->is_literal)];
}

static void load_literal(Reader *reader, unsigned t, int64_t distance) {
  const Bytes bytes = reader->search->section->bytes;
  const uint64_t literal = (reader->pc & ~(uint64_t)3) + (uint64_t)distance;
  reader->held[t] = (Held){0};
  if (!bytes_has(bytes, literal, 4))
    return;
  *literal_mark(reader, literal) = distance >= 0;
  if (!set_by_relocation(reader, t, literal))
    set_number(reader, t, load_u32(bytes.data + literal, ORDER_LITTLE));
}

static void move_half(Reader *reader, unsigned d, int64_t half, bool is_top) {
  if (set_by_relocation(reader, d, reader->at))
    return;
  if (is_top && reader->held[d].is_number)
    set_number(reader, d, (uint16_t)reader->held[d].number | (uint32_t)half << 16);
  else
    reader->held[d] = (Held){.is_number = !is_top, .number = (uint16_t)half};
}

static CodeAddress base_in(const Reader *reader, unsigned n) {
  return n == PC ? code_location(reader->pc) : reader->held[n].address;
}

static CodeAddress sum_of(const Reader *reader, unsigned n, unsigned m) {
  const Held *other = &reader->held[m];
  if (n == PC && !other->is_number)
    return other->address;
  const CodeAddress base = other->is_number ? base_in(reader, n) : (CodeAddress){0};
  return code_reaches(reader->search, base, (uint64_t)(int32_t)other->number, false);
}

static void add_immediate(Reader *reader, unsigned d, unsigned n, uint64_t offset) {
  set_address(reader, d, code_reaches(reader->search, reader->held[n].address, offset, false));
}

static void access(Reader *reader, bool loads, unsigned t, unsigned n, uint64_t offset) {
  add_immediate(reader, NOWHERE, n, offset);
  if (loads)
    reader->held[t] = (Held){0};
}

static void load_from_sum(Reader *reader, unsigned t, unsigned n, unsigned m) {
  sum_of(reader, n, m);
  reader->held[t] = (Held){0};
}

static void branch(Reader *reader, uint64_t from, int64_t distance, bool links) {
  const Extent function = reader->search->function;
  const uint64_t target = from + (uint64_t)distance;
  if (target - function.start.offset >= function.size &&
      !code_reference(reader->search, reader->at))
    code_reaches(reader->search, code_location(target), 0, true);
  if (links)
    memset(reader->held, 0, 4 * sizeof(Held));
}

static void read_a32(Reader *reader, uint32_t word) {
  const unsigned d = bits_at(word, 12, 4);
  const unsigned n = bits_at(word, 16, 4);
  const unsigned m = bits_at(word, 0, 4);
  const bool loads = bits_at(word, 20, 1);
  const int64_t sign = bits_at(word, 23, 1) ? 1 : -1;
  if ((word & 0x0e000000) == 0x0a000000)
    branch(reader, reader->pc, arm_immediate(word, word >> 28 == 15 ? A32_EXCHANGE : A32_BRANCH),
           word >> 28 == 15 || bits_at(word, 24, 1));
  else if ((word & 0x0f7f0000) == 0x051f0000)
    load_literal(reader, d, sign * bits_at(word, 0, 12));
  else if ((word & 0x0f000000) == 0x05000000)
    access(reader, loads, d, n, (uint64_t)(sign * bits_at(word, 0, 12)));
  else if ((word & 0x0f400090) == 0x01400090)
    access(reader, loads, d, n, (uint64_t)(sign * (bits_at(word, 8, 4) << 4 | m)));
  else if ((word & 0x0ff00ff0) == 0x07900000)
    load_from_sum(reader, d, n, m);
  else if ((word & 0x0fb00000) == 0x03000000)
    move_half(reader, d, arm_immediate(word, A32_MOVE), bits_at(word, 22, 1));
  else if ((word & 0x0ff00ff0) == 0x00800000)
    set_address(reader, d, sum_of(reader, n, m));
  else if ((word & 0x0ff00000) == 0x02800000)
    add_immediate(reader, d, n, rotated_right(word & 0xff, 2 * bits_at(word, 8, 4), 32));
  else if ((word & 0x0fff0ff0) == 0x01a00000)
    reader->held[d] = reader->held[m];
  else if ((word & 0x0c000000) == 0 && (word & 0x01800000) != 0x01000000)
    reader->held[d] = (Held){0};
}

static void read_narrow(Reader *reader, uint32_t half) {
  const unsigned d = bits_at(half, 0, 3);
  const unsigned n = bits_at(half, 3, 3);
  const unsigned any_d = bits_at(half, 7, 1) << 3 | d;
  const unsigned any_m = bits_at(half, 3, 4);
  const unsigned upper_d = bits_at(half, 8, 3);
  const unsigned size = half >> 12 == 6 ? 4 : half >> 12 == 7 ? 1 : 2;
  if (half >> 11 == 0x09)
    load_literal(reader, upper_d, 4 * (int64_t)bits_at(half, 0, 8));
  else if (half >> 8 == 0x44)
    set_address(reader, any_d, sum_of(reader, any_m, any_d));
  else if (half >> 8 == 0x46 || half >> 6 == 0)
    reader->held[half >> 8 ? any_d : d] = reader->held[any_m];
  else if (half >> 9 == 0x2c)
    load_from_sum(reader, d, n, bits_at(half, 6, 3));
  else if (half >> 12 >= 6 && half >> 12 <= 8)
    access(reader, bits_at(half, 11, 1), d, n, (uint64_t)size * bits_at(half, 6, 5));
  else if (half >> 9 == 0x0e)
    add_immediate(reader, d, n, bits_at(half, 6, 3));
  else if (half >> 11 == 0x06)
    add_immediate(reader, upper_d, upper_d, bits_at(half, 0, 8));
  else if (half >> 11 == 0x1c)
    branch(reader, reader->pc, arm_immediate(half, NARROW_BRANCH), false);
  else if (half >> 11 == 0x04 || half >> 11 == 0x13 || half >> 12 == 0xa)
    reader->held[upper_d] = (Held){0};
  else if (half >> 13 == 0)
    reader->held[d] = (Held){0};
}

static void read_wide(Reader *reader, uint32_t word) {
  const unsigned d = bits_at(word, 8, 4);
  const unsigned t = bits_at(word, 12, 4);
  const unsigned n = bits_at(word, 16, 4);
  const bool loads = bits_at(word, 20, 1);
  const int64_t half = arm_immediate(word, THUMB_MOVE);
  const uint64_t twelve = (uint64_t)half & 0xfff;
  if ((word & 0xf8008000) == 0xf0008000 && word & 0x5000)
    branch(reader, bits_at(word, 12, 1) ? reader->pc : reader->pc & ~(uint64_t)3,
           arm_immediate(word, THUMB_BRANCH), bits_at(word, 14, 1));
  else if ((word & 0xff7f0000) == 0xf85f0000)
    load_literal(reader, t, (bits_at(word, 23, 1) ? 1 : -1) * (int64_t)bits_at(word, 0, 12));
  else if ((word & 0xfe800000) == 0xf8800000)
    access(reader, loads, t, n, bits_at(word, 0, 12));
  else if ((word & 0xffc00000) == 0xe9c00000)
    access(reader, loads, t, n, 4 * (uint64_t)bits_at(word, 0, 8));
  else if ((word & 0xfff00ff0) == 0xf8500000)
    load_from_sum(reader, t, n, bits_at(word, 0, 4));
  else if ((word & 0xfb708000) == 0xf2400000)
    move_half(reader, d, half, bits_at(word, 23, 1));
  else if ((word & 0xfbf08000) == 0xf2000000)
    add_immediate(reader, d, n, twelve);
  else if ((word & 0xfbe08000) == 0xf1000000)
    add_immediate(reader, d, n,
                  twelve >> 10 ? rotated_right(0x80 | (twelve & 0x7f), (unsigned)twelve >> 7, 32)
                               : twelve);
  else if ((word & 0xf8008000) == 0xf0000000 || (word & 0xee000000) == 0xea000000)
    reader->held[d] = (Held){0};
}

// Gives its length.
static unsigned read_instruction(Reader *reader, bool is_thumb, uint64_t end) {
  const uint8_t *code = reader->search->section->bytes.data + reader->at;
  const uint32_t first = load_u16(code, ORDER_LITTLE);
  reader->pc = reader->at + (is_thumb ? 4 : 8);
  if (is_thumb && first < 0xe800) {
    read_narrow(reader, first);
    return 2;
  }
  if (reader->at + 4 <= end && is_thumb)
    read_wide(reader, first << 16 | load_u16(code + 2, ORDER_LITTLE));
  else if (reader->at + 4 <= end)
    read_a32(reader, load_u32(code, ORDER_LITTLE));
  return 4;
}

void arm_find_addresses(const AddressSearch *search) {
  const bool is_thumb = elf_is_thumb(search->object, search->function.start);
  const uint64_t end = search->function.start.offset + search->function.size;
  Reader reader = {.search = search, .at = search->function.start.offset};
  while (reader.at + 2 <= end) {
    bool *is_literal = literal_mark(&reader, reader.at);
    const bool skips = *is_literal;
    *is_literal = false;
    reader.at += skips ? 4 - reader.at % 4 : read_instruction(&reader, is_thumb, end);
  }
}
