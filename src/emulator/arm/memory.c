// Loads and stores of general registers. There is one thread, so a store-exclusive always succeeds.
// The base is written back to WRITE_BACK, which is RN or a register that nobody reads.
#include "emulator/arm/decode.h"

// In OPTIONS.
enum {
  SUBTRACTS = 1,
  POST_INDEXED = 2,
  SIGNED = 4
};

typedef struct Addresses {
  uint32_t accessed, stepped;
} Addresses;

static Addresses addresses_of(const Cpu *cpu, const Instruction *instruction) {
  uint32_t offset = (uint32_t)(REGISTER(RM) + (uint64_t)instruction->immediate);
  if (OPERAND(AMOUNT))
    offset =
        (uint32_t)arm_shift(offset, OPERAND(SHIFT), OPERAND(AMOUNT), cpu->registers[NZCV_REGISTER]);
  const uint32_t base = (uint32_t)REGISTER(RN);
  const uint32_t stepped = OPERAND(OPTIONS) & SUBTRACTS ? base - offset : base + offset;
  return (Addresses){OPERAND(OPTIONS) & POST_INDEXED ? base : stepped, stepped};
}

static void load(Cpu *cpu, const Instruction *instruction) {
  const Addresses at = addresses_of(cpu, instruction);
  const uint64_t value = load_sized(cpu, at.accessed, OPERAND(SIZE));
  REGISTER(WRITE_BACK) = at.stepped;
  REGISTER(RD) = (uint32_t)extended(value, 8U * OPERAND(SIZE), OPERAND(OPTIONS) & SIGNED);
}

static void store(Cpu *cpu, const Instruction *instruction) {
  const Addresses at = addresses_of(cpu, instruction);
  store_sized(cpu, at.accessed, OPERAND(SIZE), REGISTER(RD));
  REGISTER(WRITE_BACK) = at.stepped;
}

// What is loaded into r15 must be known.
static void reload(Cpu *cpu, uint32_t address, unsigned number) {
  cpu->registers[number] = number == PROGRAM_COUNTER
                               ? cpu_load(cpu, address, 4)
                               : cpu_reload(cpu, address, 4, REGISTER_BIT(number));
}

static void spill(Cpu *cpu, uint32_t address, unsigned number) {
  cpu_spill(cpu, address, 4, cpu->registers[number], REGISTER_BIT(number));
}

static void load_pair(Cpu *cpu, const Instruction *instruction) {
  const Addresses at = addresses_of(cpu, instruction);
  REGISTER(WRITE_BACK) = at.stepped;
  reload(cpu, at.accessed, OPERAND(RD));
  reload(cpu, at.accessed + 4, OPERAND(RA));
}

static void store_pair(Cpu *cpu, const Instruction *instruction) {
  const Addresses at = addresses_of(cpu, instruction);
  spill(cpu, at.accessed, OPERAND(RD));
  spill(cpu, at.accessed + 4, OPERAND(RA));
  REGISTER(WRITE_BACK) = at.stepped;
}

static void use_base(Decoding *decoding, Transfer access) {
  use_address(decoding, RN, access.base);
  set_operand(decoding, WRITE_BACK, access.writes_back ? access.base : DISCARD_REGISTER);
  set_operand(decoding, OPTIONS,
              (access.subtracts ? SUBTRACTS : 0U) | (access.is_post_indexed ? POST_INDEXED : 0U) |
                  (access.is_signed ? SIGNED : 0U));
}

static bool use_pair(Decoding *decoding, Transfer access) {
  (access.loads ? use_result : set_operand)(decoding, RD, access.t);
  (access.loads ? use_result : set_operand)(decoding, RA, access.t2);
  return access.t2 < PROGRAM_COUNTER && run_by(decoding, access.loads ? load_pair : store_pair);
}

bool arm_access(Decoding *decoding, Transfer access, Shifted offset) {
  const uint32_t bias = literal_bias(decoding, access.base);
  use_base(decoding, access);
  use_address(decoding, RM, offset.m);
  set_operand(decoding, SHIFT, offset.shift);
  set_operand(decoding, AMOUNT, offset.amount);
  set_operand(decoding, SIZE, access.size);
  decoding->instruction->immediate = offset.immediate + (access.subtracts ? bias : -bias);
  decoding->dataflow.addresses |= offset.shift == SHIFT_RRX ? FLAGS_BIT : 0;
  if (access.size == 8)
    return use_pair(decoding, access);
  (access.loads ? use_result : use_source)(decoding, RD, access.t);
  if (access.loads && access.t == PROGRAM_COUNTER && access.base == STACK_POINTER)
    decoding->instruction->flow = FLOW_RETURN;
  return run_by(decoding, access.loads ? load : store);
}

static void store_exclusive(Cpu *cpu, const Instruction *instruction) {
  (OPERAND(SIZE) == 8 ? store_pair : store)(cpu, instruction);
  REGISTER(RD2) = 0;
}

bool arm_store_exclusive(Decoding *decoding, Transfer access, uint32_t offset, unsigned status) {
  use_result(decoding, RD2, status);
  return arm_access(decoding, access, plain_immediate(offset)) && run_by(decoding, store_exclusive);
}

static void swap(Cpu *cpu, const Instruction *instruction) {
  const uint64_t old = load_sized(cpu, REGISTER(RN), OPERAND(SIZE));
  store(cpu, instruction);
  REGISTER(RD2) = old;
}

// Stores `t`, and leaves what was there in `t2`.
bool arm_swap(Decoding *decoding, Transfer access) {
  return arm_store_exclusive(decoding, access, 0, access.t2) && run_by(decoding, swap);
}

// The immediate is the list, and SIZE its bytes. The lowest register has the lowest address.
static void transfer_multiple(Cpu *cpu, const Instruction *instruction) {
  const bool subtracts = OPERAND(OPTIONS) & SUBTRACTS;
  const bool is_post_indexed = OPERAND(OPTIONS) & POST_INDEXED;
  const uint32_t base = (uint32_t)REGISTER(RN);
  const uint32_t stepped = subtracts ? base - OPERAND(SIZE) : base + OPERAND(SIZE);
  uint32_t address = (subtracts ? stepped : base) + (subtracts == is_post_indexed ? 4 : 0);
  for (uint32_t list = (uint32_t)instruction->immediate; list; list &= list - 1, address += 4)
    (OPERAND(KIND) ? reload : spill)(cpu, address, (unsigned)__builtin_ctz(list));
  REGISTER(WRITE_BACK) = stepped;
}

bool arm_multiple(Decoding *decoding, Transfer access, unsigned list) {
  const RegisterSet pc = list & REGISTER_BIT(PROGRAM_COUNTER);
  access.writes_back &= !(access.loads && list >> access.base & 1);
  use_base(decoding, access);
  set_operand(decoding, KIND, access.loads);
  set_operand(decoding, SIZE, 4 * (unsigned)__builtin_popcount(list));
  decoding->instruction->immediate = list;
  decoding->dataflow.writes |= access.loads ? list : 0;
  decoding->dataflow.reads |= pc;
  return list &&
         branch_by(decoding, transfer_multiple, access.loads && pc ? FLOW_RETURN : FLOW_NEXT);
}
