// Addends that are kept in the relocated field, often scattered over an instruction's bits, and
// addends that carry a bias which is no part of the target's address.
#include "object/elf/relocation.h"

enum {
  // How far back from a literal pool its function may start: the reach of `ldr`, and a little more.
  LITERAL_REACH = 4200,
  // How many bytes may lie between the load of a literal and the instruction that adds pc to it.
  LOAD_TO_USE = 128
};

static int64_t sign_extend(uint64_t value, unsigned bits) {
  const uint64_t sign = (uint64_t)1 << (bits - 1);
  return (int64_t)(((value & (2 * sign - 1)) ^ sign) - sign);
}

static int64_t thumb_call(uint32_t first, uint32_t second) {
  const uint32_t sign = first >> 10 & 1;
  const uint32_t i1 = ~(second >> 13 ^ sign) & 1;
  const uint32_t i2 = ~(second >> 11 ^ sign) & 1;
  return sign_extend(
             sign << 24 | i1 << 23 | i2 << 22 | (first & 0x3ff) << 12 | (second & 0x7ff) << 1, 25) +
         4;
}

static int64_t thumb_move(uint32_t first, uint32_t second) {
  return sign_extend(
      (first & 0xf) << 12 | (first & 0x400) << 1 | (second & 0x7000) >> 4 | (second & 0xff), 16);
}

static bool may_search(const Elf *elf) {
  return *elf->search_budget && (*elf->search_budget)--;
}

// The value of pc at the first `add reg, pc` after `load`, or 0.
static uint64_t arm_use(const Elf *elf, Bytes code, uint64_t load, uint32_t reg) {
  for (uint64_t at = load + 4; at < load + LOAD_TO_USE && bytes_has(code, at, 4) && may_search(elf);
       at += 4) {
    const uint32_t word = load_u32(code.data + at, elf->order) & 0x0fff0fff;
    if (word == (0x008f0000 | reg) || word == (0x079f0000 | reg)) // add, or ldr [pc, reg]
      return at + 8;
  }
  return 0;
}

static uint64_t thumb_use(const Elf *elf, Bytes code, uint64_t load, uint32_t reg) {
  for (uint64_t at = load + 2; at < load + LOAD_TO_USE && bytes_has(code, at, 2) && may_search(elf);
       at += 2)
    if (load_u16(code.data + at, elf->order) == (0x4478 | (reg & 8) << 4 | (reg & 7)))
      return at + 4;
  return 0;
}

// The same for the instruction at `at`, if it loads the word at `literal`.
static uint64_t pc_added_after(const Elf *elf, Bytes code, uint64_t at, uint64_t literal) {
  const uint32_t word = load_u32(code.data + at, elf->order);
  const uint32_t first = load_u16(code.data + at, elf->order);
  const uint32_t second = load_u16(code.data + at + 2, elf->order);
  const uint64_t thumb_base = (at + 4) & ~(uint64_t)3;
  if (at % 4 == 0 && (word & 0x0fff0000) == 0x059f0000 && at + 8 + (word & 0xfff) == literal)
    return arm_use(elf, code, at, word >> 12 & 0xf);
  if ((first & 0xf800) == 0x4800 && thumb_base + 4 * (uint64_t)(first & 0xff) == literal)
    return thumb_use(elf, code, at, first >> 8 & 7);
  if (first == 0xf8df && thumb_base + (second & 0xfff) == literal)
    return thumb_use(elf, code, at, second >> 12);
  return 0;
}

// ARM code gets an address by loading `target - pc` and adding pc. The addend therefore includes
// the distance from that addition to the literal, which only the instructions tell.
static int64_t arm_literal(const Elf *elf, Bytes code, uint64_t literal, int64_t addend) {
  for (uint64_t back = 2; back <= literal && back < LITERAL_REACH && may_search(elf); back += 2) {
    const uint64_t pc = pc_added_after(elf, code, literal - back, literal);
    if (pc)
      return addend - (int64_t)(literal - pc);
  }
  return addend;
}

static int64_t from_instruction(const Elf *elf, RelocatedField field, Bytes bytes,
                                uint64_t offset) {
  const uint32_t word = load_u32(bytes.data + offset, elf->order);
  const uint32_t first = load_u16(bytes.data + offset, elf->order);
  const uint32_t second = load_u16(bytes.data + offset + 2, elf->order);
  switch (field) {
  case FIELD_ARM_CALL:
    return sign_extend(word, 24) * 4 + 8;
  case FIELD_THUMB_CALL:
    return thumb_call(first, second);
  case FIELD_ARM_MOVE:
    return sign_extend((word >> 4 & 0xf000) | (word & 0xfff), 16);
  case FIELD_THUMB_MOVE:
    return thumb_move(first, second);
  case FIELD_ARM_LITERAL:
    return arm_literal(elf, bytes, offset, (int32_t)word);
  case FIELD_MIPS_JUMP:
    return (int64_t)(word & 0x3ffffff) * 4;
  case FIELD_MIPS_HIGH:
    return sign_extend(word, 16) * 0x10000;
  case FIELD_MIPS_LOW:
    return sign_extend(word, 16);
  default:
    return (int32_t)word;
  }
}

static int64_t from_field(const Elf *elf, RelocatedField field, Bytes bytes, uint64_t offset) {
  const size_t size = field == FIELD_8      ? 1
                      : field == FIELD_16   ? 2
                      : field == FIELD_WORD ? elf_word_size(elf)
                                            : 4;
  if (field == FIELD_NONE || !bytes_has(bytes, offset, size))
    return 0;
  if (size == 4)
    return from_instruction(elf, field, bytes, offset);
  if (size == 8)
    return (int64_t)load_u64(bytes.data + offset, elf->order);
  return size == 1 ? sign_extend(bytes.data[offset], 8)
                   : sign_extend(load_u16(bytes.data + offset, elf->order), 16);
}

int64_t elf_addend(const Elf *elf, const Relocation *relocation, RelocatedField field, Bytes bytes,
                   uint64_t offset) {
  if (field == FIELD_IGNORED)
    return 0;
  if (!relocation->has_addend)
    return from_field(elf, field, bytes, offset);
  return (int64_t)((uint64_t)relocation->addend - (field == FIELD_S390_HALFWORDS ? 2 : 0));
}
