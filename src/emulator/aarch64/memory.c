// Loads and stores of one or two registers, and atomics. There is one thread, so a store-exclusive
// always succeeds and ordering means nothing.
//
// Every mode of addressing is one sum: RN, the displacement, and RM extended. Afterwards RN plus
// the immediate goes to WRITE_BACK, which is RN or a register that nobody reads.
#include "emulator/aarch64/decode.h"

enum {
  IS_SIGNED = KIND,
  IS_PAIR = CONDITION // of RD and RA
};

typedef enum Indexing {
  INDEX_POST = 1,
  INDEX_PRE = 3
} Indexing;

static Address take_address(Cpu *cpu, const Instruction *instruction) {
  const Address base = REGISTER(RN);
  const uint64_t index = extended_register(cpu, instruction);
  REGISTER(WRITE_BACK) = base + (uint64_t)instruction->immediate;
  return base + (uint64_t)instruction->displacement + index;
}

static uint64_t load_general(Cpu *cpu, const Instruction *instruction, Address address) {
  const uint64_t value = load_sized(cpu, address, OPERAND(SIZE));
  return extended(value, 8U * OPERAND(SIZE), OPERAND(IS_SIGNED)) & low_mask(OPERAND(BITS));
}

static void load(Cpu *cpu, const Instruction *instruction) {
  const Address address = take_address(cpu, instruction);
  REGISTER(RD) = load_general(cpu, instruction, address);
  if (OPERAND(IS_PAIR))
    REGISTER(RA) = load_general(cpu, instruction, address + OPERAND(SIZE));
}

static void store(Cpu *cpu, const Instruction *instruction) {
  const Address address = take_address(cpu, instruction);
  store_sized(cpu, address, OPERAND(SIZE), REGISTER(RD));
  if (OPERAND(IS_PAIR))
    store_sized(cpu, address + OPERAND(SIZE), OPERAND(SIZE), REGISTER(RA));
}

// The commonest form of all.
static void load_doubleword(Cpu *cpu, const Instruction *instruction) {
  REGISTER(RD) = cpu_load(cpu, REGISTER(RN) + (uint64_t)instruction->displacement, 8);
}

static void store_doubleword(Cpu *cpu, const Instruction *instruction) {
  cpu_store(cpu, REGISTER(RN) + (uint64_t)instruction->displacement, 8, REGISTER(RD));
}

// As in a prologue and an epilogue.
static void spill_pair(Cpu *cpu, const Instruction *instruction) {
  const Address address = take_address(cpu, instruction);
  cpu_spill(cpu, address, 8, REGISTER(RD), register_set_of(OPERAND(RD)));
  cpu_spill(cpu, address + 8, 8, REGISTER(RA), register_set_of(OPERAND(RA)));
}

static void reload_pair(Cpu *cpu, const Instruction *instruction) {
  const Address address = take_address(cpu, instruction);
  REGISTER(RD) = cpu_reload(cpu, address, 8, register_set_of(OPERAND(RD)));
  REGISTER(RA) = cpu_reload(cpu, address + 8, 8, register_set_of(OPERAND(RA)));
}

static void load_vectors(Cpu *cpu, const Instruction *instruction) {
  Address address = take_address(cpu, instruction);
  for (unsigned i = 0; i <= OPERAND(IS_PAIR); i++, address += OPERAND(SIZE)) {
    Quad value = {{load_sized(cpu, address, OPERAND(SIZE))}};
    if (OPERAND(SIZE) == sizeof value)
      value.halves[1] = cpu_load(cpu, address + 8, 8);
    set_quad(cpu, OPERAND(i ? RA : RD), value);
  }
}

static void store_vectors(Cpu *cpu, const Instruction *instruction) {
  Address address = take_address(cpu, instruction);
  for (unsigned i = 0; i <= OPERAND(IS_PAIR); i++, address += OPERAND(SIZE)) {
    const Quad value = get_quad(cpu, OPERAND(i ? RA : RD));
    store_sized(cpu, address, OPERAND(SIZE), value.halves[0]);
    if (OPERAND(SIZE) == sizeof value)
      cpu_store(cpu, address + 8, 8, value.halves[1]);
  }
}

static void use_base(Decoding *decoding, unsigned base, int64_t offset, unsigned indexing) {
  const bool writes_back = indexing == INDEX_POST || indexing == INDEX_PRE;
  use_address(decoding, RN, base);
  set_operand(decoding, RM, ZERO_REGISTER);
  set_operand(decoding, WRITE_BACK, writes_back ? base : DISCARD_REGISTER);
  decoding->instruction->displacement = indexing == INDEX_POST ? 0 : offset;
  decoding->instruction->immediate = offset;
}

static void use_offset(Decoding *decoding, int64_t offset, unsigned indexing) {
  use_base(decoding, field(decoding, AT_RN, 5), offset, indexing);
}

typedef struct Access {
  unsigned scale; // the size is 1 << scale
  bool loads, is_vector, is_pair;
  unsigned signed_to; // the width that a load extends its sign to, or 0
} Access;

static void use_transferred(Decoding *decoding, Access access, unsigned operand, unsigned at) {
  if (access.is_vector)
    (access.loads ? use_vector_result : use_vector_source)(decoding, operand,
                                                           field(decoding, at, 5));
  else if (access.loads)
    use_result(decoding, operand, or_discard(decoding, at));
  else
    use_source(decoding, operand, or_zero(decoding, at));
}

static bool decode_access(Decoding *decoding, Access access) {
  const uint8_t *operands = decoding->instruction->operands;
  use_transferred(decoding, access, RD, AT_RD);
  if (access.is_pair)
    use_transferred(decoding, access, RA, AT_RA);
  set_operand(decoding, IS_PAIR, access.is_pair);
  set_operand(decoding, SIZE, 1U << access.scale);
  set_operand(decoding, IS_SIGNED, access.signed_to != 0);
  set_operand(decoding, BITS, access.signed_to ? access.signed_to : 64);
  if (access.is_vector)
    return access.scale <= 4 && run_by(decoding, access.loads ? load_vectors : store_vectors);
  if (access.scale == 3 && !access.is_pair && operands[RM] == ZERO_REGISTER &&
      operands[WRITE_BACK] == DISCARD_REGISTER)
    return run_by(decoding, access.loads ? load_doubleword : store_doubleword);
  return run_by(decoding, access.loads ? load : store);
}

static Access single_access(const Decoding *decoding) {
  const unsigned size = field(decoding, 30, 2);
  const unsigned opcode = field(decoding, 22, 2);
  if (flag(decoding, 26))
    return (Access){.scale = size + (opcode & 2) * 2, .loads = opcode & 1, .is_vector = true};
  return (Access){
      .scale = size, .loads = opcode != 0, .signed_to = opcode < 2 ? 0 : 256U >> opcode};
}

static bool decode_scaled(Decoding *decoding) {
  const Access access = single_access(decoding);
  use_offset(decoding, (int64_t)field(decoding, 10, 12) << access.scale, 0);
  return decode_access(decoding, access);
}

static bool decode_unscaled(Decoding *decoding) {
  use_offset(decoding, signed_field(decoding, 12, 9), field(decoding, 10, 2));
  return decode_access(decoding, single_access(decoding));
}

static bool decode_indexed(Decoding *decoding) {
  const Access access = single_access(decoding);
  use_offset(decoding, 0, 0);
  use_address(decoding, RM, or_zero(decoding, AT_RM));
  set_operand(decoding, OPTION, field(decoding, 13, 3));
  set_operand(decoding, AMOUNT, flag(decoding, 12) ? access.scale : 0);
  return decode_access(decoding, access);
}

// Literals and pairs have two bits for the size, one value of which is a signed word.
static Access sized_access(const Decoding *decoding, unsigned signed_word) {
  const unsigned opcode = field(decoding, 30, 2);
  if (flag(decoding, 26))
    return (Access){.scale = 2 + opcode, .is_vector = true};
  return opcode == signed_word ? (Access){.scale = 2, .signed_to = 64}
                               : (Access){.scale = opcode ? 3 : 2};
}

static bool decode_literal(Decoding *decoding) {
  Access access = sized_access(decoding, 2);
  access.loads = true;
  use_base(decoding, ZERO_REGISTER, (int64_t)decoding->pc + 4 * signed_field(decoding, 5, 19), 0);
  return decode_access(decoding, access);
}

static bool decode_pair(Decoding *decoding) {
  Access access = sized_access(decoding, 1);
  access.loads = flag(decoding, 22);
  access.is_pair = true;
  use_offset(decoding, signed_field(decoding, 15, 7) * (1 << access.scale), field(decoding, 23, 2));
  const bool is_valid = decode_access(decoding, access);
  if (access.is_vector || access.scale != 3)
    return is_valid;
  decoding->dataflow.reads = 0;
  return run_by(decoding, access.loads ? reload_pair : spill_pair);
}

bool aarch64_decode_far_slot(Decoding *decoding) {
  use_base(decoding, ZERO_REGISTER,
           GLOBAL_OFFSET_TABLE + 8 * (int64_t)field(decoding, 5, FAR_SLOT_BITS), 0);
  return decode_access(decoding, (Access){.scale = 3, .loads = true});
}

// ldraa and ldrab
static bool decode_authenticated(Decoding *decoding) {
  const int64_t offset = sign_extended(field(decoding, 22, 1) << 9 | field(decoding, 12, 9), 10);
  use_offset(decoding, 8 * offset, flag(decoding, 11) ? INDEX_PRE : 0);
  return decode_access(decoding, (Access){.scale = 3, .loads = true});
}

// ldar, stlr, ldxr, ldxp and ldapr
static bool decode_ordered(Decoding *decoding) {
  const bool is_ldapr = flag(decoding, 29);
  use_offset(decoding, 0, 0);
  return decode_access(decoding, (Access){.scale = field(decoding, 30, 2),
                                          .loads = is_ldapr || flag(decoding, 22),
                                          .is_pair = !is_ldapr && flag(decoding, 21)});
}

enum {
  STATUS = WRITE_BACK + 1
};

static void store_exclusive(Cpu *cpu, const Instruction *instruction) {
  store(cpu, instruction);
  REGISTER(STATUS) = 0;
}

static bool decode_store_exclusive(Decoding *decoding) {
  use_result(decoding, STATUS, or_discard(decoding, AT_RM));
  return decode_ordered(decoding) && run_by(decoding, store_exclusive);
}

// RM is what is expected, RA what replaces it, and RD gets what was there. For a pair, each is the
// first of two registers in a row.
static void compare_and_swap(Cpu *cpu, const Instruction *instruction) {
  const unsigned size = OPERAND(SIZE);
  const Address address = REGISTER(RN);
  uint64_t old[2] = {0};
  bool equal = true;
  for (size_t i = 0; i <= OPERAND(IS_PAIR); i++) {
    old[i] = load_sized(cpu, address + i * size, size);
    equal &= old[i] == (cpu->registers[OPERAND(RM) + i] & low_mask(8 * size));
  }
  for (size_t i = 0; equal && i <= OPERAND(IS_PAIR); i++)
    store_sized(cpu, address + i * size, size, cpu->registers[OPERAND(RA) + i]);
  for (size_t i = 0; i <= OPERAND(IS_PAIR); i++)
    cpu->registers[OPERAND(RD) + i] = old[i];
}

static bool decode_compare_and_swap(Decoding *decoding) {
  const bool is_pair = !flag(decoding, 23);
  const unsigned expected = field(decoding, AT_RM, 5);
  const unsigned wanted = field(decoding, AT_RD, 5);
  if (is_pair && (expected >= LINK_REGISTER || wanted >= LINK_REGISTER))
    return decode_as_unsupported(decoding);
  use_source(decoding, RM, or_zero(decoding, AT_RM));
  use_source(decoding, RA, or_zero(decoding, AT_RD));
  use_result(decoding, RD, or_discard(decoding, AT_RM));
  if (is_pair) {
    decoding->dataflow.reads |= decoding->dataflow.reads << 1;
    decoding->dataflow.writes |= decoding->dataflow.writes << 1;
  }
  use_address(decoding, RN, field(decoding, AT_RN, 5));
  set_operand(decoding, IS_PAIR, is_pair);
  set_operand(decoding, SIZE, (is_pair ? 4U : 1U) << field(decoding, 30, 2));
  return run_by(decoding, compare_and_swap);
}

static void fetch_and_operate(Cpu *cpu, const Instruction *instruction) {
  const unsigned size = OPERAND(SIZE);
  const uint64_t old = load_sized(cpu, REGISTER(RN), size);
  store_sized(cpu, REGISTER(RN), size,
              lane_operate(OPERAND(OPTION), 8 * size, OPERAND(IS_SIGNED), old, REGISTER(RM)));
  REGISTER(RD) = old;
}

static bool decode_atomic(Decoding *decoding) {
  static const uint8_t OPERATIONS[] = {LANE_ADD,     LANE_AND_NOT, LANE_XOR,
                                       LANE_OR,      LANE_MAXIMUM, LANE_MINIMUM,
                                       LANE_MAXIMUM, LANE_MINIMUM, LANE_SECOND};
  const unsigned opcode = field(decoding, 12, 4);
  if (opcode >= COUNT_OF(OPERATIONS))
    return decode_as_unsupported(decoding);
  use_address(decoding, RN, field(decoding, AT_RN, 5));
  use_source(decoding, RM, or_zero(decoding, AT_RM));
  use_result(decoding, RD, or_discard(decoding, AT_RD));
  set_operand(decoding, OPTION, OPERATIONS[opcode]);
  set_operand(decoding, IS_SIGNED, opcode < 6);
  set_operand(decoding, SIZE, 1U << field(decoding, 30, 2));
  return run_by(decoding, fetch_and_operate);
}

bool aarch64_decode_memory(Decoding *decoding) {
  static const Encoding TABLE[] = {{0xffc00000, 0xf9800000, decode_as_no_operation}, // prfm
                                   {0x3b000000, 0x39000000, decode_scaled},
                                   {0xfe400000, 0x68000000, decode_as_unsupported}, // stgp
                                   {0x3a000000, 0x28000000, decode_pair},
                                   {0x3f3ffc00, 0x383fc000, decode_ordered},
                                   {0x3f200c00, 0x38200000, decode_atomic},
                                   {0xff200400, 0xf8200400, decode_authenticated},
                                   {0xffc00000, 0xf8800000, decode_as_no_operation}, // prfum, prfm
                                   {0x3b200000, 0x38000000, decode_unscaled},
                                   {0x3b200c00, 0x38200800, decode_indexed},
                                   {0x3f200c00, 0x19000000, decode_unscaled}, // ldapur, stlur
                                   {0xff000000, 0xd8000000, decode_as_no_operation},
                                   {0x3b000000, 0x18000000, decode_literal},
                                   {0x3fa00000, 0x08a00000, decode_compare_and_swap},
                                   {0xbfa00000, 0x08200000, decode_compare_and_swap},
                                   {0x3fc00000, 0x08000000, decode_store_exclusive},
                                   {0x3f000000, 0x08000000, decode_ordered},
                                   {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}
