// The instructions that APX has promoted. Most run the handler of their older form, on a copy of
// the first operand or with the flags put back afterwards.
#include "emulator/x86/apx.h"
#include "emulator/x86/alu.h"

// An integer instruction has no LENGTH, so that byte holds a register and these.
enum {
  ADDED = LENGTH,
  REGISTER_MASK = 31,
  HAS_DESTINATION = 32,
  KEEPS_FLAGS = 64,
  ALWAYS = IF_PARITY // and adding 1 gives "never"
};

static unsigned named_register(const Instruction *in) {
  return in->operands[ADDED] & REGISTER_MASK;
}

// Not a fast one, which would go on to the next instruction.
static Handler *general_handler(const Instruction *in) {
  Handler *handler = x86_integer_handler(in);
  return handler ? handler : x86_bits_handler(in);
}

// Even a narrow result clears the rest of a destination.
static void promoted(Cpu *cpu, const Instruction *in) {
  const Flags flags = x86_of(cpu)->flags;
  Instruction older = *in;
  if (in->operands[ADDED] & HAS_DESTINATION) {
    cpu->registers[SCRATCH] = x86_get(cpu, in, 0);
    older.operands[0] = SCRATCH;
  }
  Handler *handler = general_handler(&older);
  handler(cpu, &older);
  if (in->operands[ADDED] & HAS_DESTINATION)
    cpu->registers[named_register(in)] = cpu->registers[SCRATCH];
  if (in->operands[ADDED] & KEEPS_FLAGS)
    x86_of(cpu)->flags = flags;
}

// ccmp and ctest
static void compare_if(Cpu *cpu, const Instruction *in) {
  const unsigned condition = in->operands[CONDITION];
  const unsigned given = ~named_register(in);
  if (condition == ALWAYS || (condition != ALWAYS + 1 && x86_holds(cpu, condition)))
    alu(cpu, x86_mnemonic(in), in->operands[SIZE], x86_get(cpu, in, 0), x86_get(cpu, in, 1));
  else
    x86_set_flags(cpu, flag_if(given & 8, OF) | flag_if(given & 4, SF) | flag_if(given & 2, ZF) |
                           (given & 1 ? CF | PF : 0));
}

// cfcmov touches memory only if its condition holds.
static void load_if(Cpu *cpu, const Instruction *in) {
  const uint64_t otherwise = in->operands[ADDED] & HAS_DESTINATION ? x86_get(cpu, in, 0) : 0;
  cpu->registers[named_register(in)] =
      x86_holds(cpu, in->operands[CONDITION]) ? x86_get(cpu, in, 1) : otherwise;
}

static void store_if(Cpu *cpu, const Instruction *in) {
  const bool holds = x86_holds(cpu, in->operands[CONDITION]);
  if (in->operands[1] != IN_MEMORY)
    cpu->registers[in->operands[1]] = holds ? x86_get(cpu, in, 0) : 0;
  else if (holds)
    x86_put(cpu, in, 1, x86_get(cpu, in, 0));
}

static void push_two(Cpu *cpu, const Instruction *in) {
  const unsigned numbers[] = {named_register(in), in->operands[0]};
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    cpu_spill(cpu, cpu->registers[RSP] -= 8, 8, cpu->registers[numbers[i]],
              REGISTER_BIT(numbers[i]));
}

static void pop_two(Cpu *cpu, const Instruction *in) {
  const unsigned numbers[] = {named_register(in), in->operands[0]};
  for (size_t i = 0; i < COUNT_OF(numbers); i++, cpu->registers[RSP] += 8)
    cpu->registers[numbers[i]] = cpu_reload(cpu, cpu->registers[RSP], 8, REGISTER_BIT(numbers[i]));
}

static RegisterSet bit_if_general(unsigned location) {
  return is_general(location) ? REGISTER_BIT(location) : 0;
}

static Handler *conditional_move(const Apx *apx, Instruction *in, Dataflow *flow) {
  const bool stores = apx->keeps_flags && !apx->has_destination;
  const unsigned target = apx->has_destination ? apx->named : in->operands[stores];
  flow->writes = bit_if_general(target);
  if (!apx->has_destination)
    flow->reads = FLAGS_BIT | bit_if_general(in->operands[!stores]);
  in->operands[ADDED] =
      (uint8_t)((target & REGISTER_MASK) | (apx->has_destination ? HAS_DESTINATION : 0));
  return stores ? store_if : load_if;
}

// For setcc and for imul by a constant, ND only says that the rest of the register is cleared.
static Handler *calculation(const Apx *apx, Instruction *in, Dataflow *flow) {
  const bool clears_rest = x86_mnemonic(in) == MNEMONIC(SETZ) ||
                           (x86_mnemonic(in) == MNEMONIC(IMUL) && in->operands[2] == IMMEDIATE);
  const unsigned target = clears_rest ? in->operands[0] : apx->named;
  in->operands[ADDED] = apx->keeps_flags ? KEEPS_FLAGS : 0;
  if (apx->has_destination && is_general(target)) {
    in->operands[ADDED] |= (uint8_t)(target | HAS_DESTINATION);
    flow->writes = (flow->writes & FLAGS_BIT) | REGISTER_BIT(target);
  }
  if (apx->keeps_flags)
    flow->writes &= ~FLAGS_BIT;
  return promoted;
}

bool apx_promote(const Apx *apx, Instruction *in, Dataflow *flow) {
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  if (mnemonic >= MNEMONIC(KMOVB) && mnemonic <= MNEMONIC(KMOVW))
    return true;
  if (in->operands[0] == NOWHERE || in->operands[0] == IMMEDIATE)
    return false;
  in->operands[ADDED] = apx->named;
  if (mnemonic == MNEMONIC(PUSH) || mnemonic == MNEMONIC(POP)) {
    in->handler = mnemonic == MNEMONIC(PUSH) ? push_two : pop_two;
    flow->reads = 0;
    flow->writes |= mnemonic == MNEMONIC(POP) ? REGISTER_BIT(apx->named) : 0;
    return is_general(in->operands[0]);
  }
  if (mnemonic == MNEMONIC(CMP) || mnemonic == MNEMONIC(TEST)) {
    in->handler = compare_if;
    in->operands[CONDITION] = apx->condition;
    flow->reads |= FLAGS_BIT;
  } else if (mnemonic == MNEMONIC(CMOVZ)) {
    in->handler = conditional_move(apx, in, flow);
  } else {
    in->handler = calculation(apx, in, flow);
  }
  return general_handler(in) != NULL;
}
