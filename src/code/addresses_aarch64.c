// AArch64 has adrp for the page of an address, and adds the rest in the instruction that uses it.
#include "base/bits.h"
#include "code/addresses.h"

static uint64_t signed_field(uint32_t word, unsigned low, unsigned width) {
  return (uint64_t)sign_extended(word >> low, width);
}

// What adr or adrp at `at` yields.
static CodeAddress pc_relative(const AddressSearch *search, uint32_t word, uint64_t at) {
  const uint64_t distance = signed_field(word, 5, 19) << 2 | (word >> 29 & 3);
  const uint64_t start = search->object->kind == OBJECT_RELOCATABLE ? 0 : search->section->address;
  const uint64_t page = ((start + at) & ~UINT64_C(0xfff)) + (distance << 12);
  return code_location(word >> 31 ? page - start : at + distance);
}

// The offset of a load or store from its base register; false for any other instruction.
static bool access_offset(uint32_t word, uint64_t *offset) {
  const bool is_vector = word >> 26 & 1;
  if ((word & 0x3b000000) == 0x39000000)
    *offset = (uint64_t)(word >> 10 & 0xfff) << (is_vector && word >> 23 & 1 ? 4 : word >> 30);
  else if ((word & 0x3b200000) == 0x38000000)
    *offset = signed_field(word, 12, 9);
  else if ((word & 0x3a000000) == 0x28000000)
    *offset = signed_field(word, 15, 7) << (2 + (is_vector ? word >> 30 : word >> 31));
  else
    return false;
  return true;
}

// `held` is by register.
static void read_instruction(const AddressSearch *search, uint64_t at, CodeAddress *held) {
  const uint32_t word = load_u32(search->section->bytes.data + at, ORDER_LITTLE);
  const Reference *reference = code_reference(search, at);
  const bool is_sum = (word & 0xffc00000) == 0x91000000;
  CodeAddress base = held[word >> 5 & 31];
  CodeAddress result = {0};
  uint64_t offset = word >> 10 & 0xfff;
  if (reference) {
    base = code_address_of(reference);
    code_reaches(search, base, 0, reference->kind == REFERENCE_CALL);
    result = is_sum ? base : result;
  } else if ((word & 0x7c000000) == 0x14000000) {
    code_reaches(search, code_location(at), 4 * signed_field(word, 0, 26), true);
  } else if ((word & 0x1f000000) == 0x10000000) {
    result = pc_relative(search, word, at);
    if (!(word >> 31))
      code_reaches(search, result, 0, false);
  } else if (base.is_known && (is_sum || access_offset(word, &offset))) {
    base = code_reaches(search, base, offset, false);
    result = is_sum ? base : result;
  }
  const bool is_branch = (word & 0x1c000000) == 0x14000000;
  const bool is_access = (word & 0x0a000000) == 0x08000000;
  const bool is_vector = word >> 26 & 1;
  if (!is_branch && !(is_access && is_vector) && (!is_access || word >> 22 & 3))
    held[word & 31] = result;
}

void aarch64_find_addresses(const AddressSearch *search) {
  CodeAddress held[32] = {0};
  const uint64_t end = search->function.start.offset + search->function.size;
  for (uint64_t at = search->function.start.offset; at + 4 <= end; at += 4)
    read_instruction(search, at, held);
}
