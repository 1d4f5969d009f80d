// RISC-V has lui or auipc for the upper bits of an address, or keeps one in gp, and adds the lower
// ones in the instruction that uses it.
#include "code/addresses.h"
#include "code/riscv_encoding.h"

enum {
  GLOBAL_POINTER = 3
};

static CodeAddress absolute(const AddressSearch *search, uint64_t address) {
  const uint64_t mask = low_mask(8U * search->object->pointer_size);
  return (CodeAddress){search->object->has_fixed_addresses, NO_INDEX,
                       (address & mask) - search->section->address};
}

// The field of a relocated instruction is zero, so a low half that names only the label of its high
// half needs no case of its own.
static CodeAddress result_of(const AddressSearch *search, uint64_t at, uint32_t word,
                             const CodeAddress *held) {
  const Reference *reference = code_reference(search, at);
  const CodeAddress base = held[bits_at(word, 15, 5)];
  const uint64_t upper = (uint64_t)immediate_in(word, LAYOUT_U);
  const uint64_t lower = (uint64_t)immediate_in(word, LAYOUT_I);
  const bool is_sum = bits_at(word, 12, 3) == 0;
  if (reference && reference->kind != REFERENCE_OTHER) {
    const bool is_address =
        reference->kind == REFERENCE_PAGE || (reference->kind == REFERENCE_PAGE_OFFSET && is_sum &&
                                              bits_at(word, 0, 7) == OPCODE_IMMEDIATE);
    return is_address ? code_address_of(reference) : (CodeAddress){0};
  }
  switch (bits_at(word, 0, 7)) {
  case OPCODE_LUI:
    return absolute(search, upper);
  case OPCODE_AUIPC:
    return code_location(at + upper);
  case OPCODE_IMMEDIATE:
    return is_sum ? code_reaches(search, base, lower, false) : (CodeAddress){0};
  case OPCODE_REGISTER: // mv
    return is_sum && bits_at(word, 15, 5) == 0 ? held[bits_at(word, 20, 5)] : (CodeAddress){0};
  case OPCODE_LOAD:
  case OPCODE_LOAD_FLOAT:
  case OPCODE_JALR:
    code_reaches(search, base, lower, bits_at(word, 0, 7) == OPCODE_JALR);
    break;
  case OPCODE_STORE:
  case OPCODE_STORE_FLOAT:
    code_reaches(search, base, (uint64_t)immediate_in(word, LAYOUT_S), false);
    break;
  case OPCODE_JAL:
    code_reaches(search, code_location(at), (uint64_t)immediate_in(word, LAYOUT_J), true);
    break;
  default:
    break;
  }
  return (CodeAddress){0};
}

static bool writes_register(uint32_t word) {
  const unsigned opcode = bits_at(word, 0, 7);
  return bits_at(word, 7, 5) && opcode != OPCODE_STORE && opcode != OPCODE_STORE_FLOAT &&
         opcode != OPCODE_BRANCH && opcode != OPCODE_LOAD_FLOAT;
}

void riscv_find_addresses(const AddressSearch *search) {
  const Object *object = search->object;
  const uint64_t end = search->function.start.offset + search->function.size;
  CodeAddress held[32] = {[GLOBAL_POINTER] = {object->global_pointer != 0, NO_INDEX,
                                              object->global_pointer - search->section->address}};
  for (uint64_t at = search->function.start.offset, length = 0; at + 2 <= end; at += length) {
    const uint8_t *code = search->section->bytes.data + at;
    length = (code[0] & 3) == 3 ? 4 : 2;
    if (at + length > end)
      return;
    const uint32_t word =
        length == 4 ? load_u32(code, ORDER_LITTLE)
                    : riscv_expand(load_u16(code, ORDER_LITTLE), 8U * object->pointer_size);
    const CodeAddress result = result_of(search, at, word, held);
    if (writes_register(word))
      held[bits_at(word, 7, 5)] = result;
  }
}
