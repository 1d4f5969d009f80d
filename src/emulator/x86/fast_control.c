// Fast handlers for conditions, branches and the stack. See fast.h.
#include "emulator/x86/fast.h"
#include "emulator/x86/processor.h"

static __attribute__((noinline)) void branch_slowly(Cpu *cpu, const Instruction *in) {
  branch(cpu, in, x86_holds(cpu, in->operands[CONDITION]));
}

// clang-format off
#define CONDITIONS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) \
  X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE_CONDITIONALS(n) \
  static void branch_##n(Cpu *cpu, const Instruction *in) { \
    if (holds_plainly(cpu, n)) branch(cpu, in, holds(cpu, n)); else branch_slowly(cpu, in); \
  } \
  HANDLER(set_##n, set_register(cpu, in->operands[0], 1, holds(cpu, n))) \
  HANDLER(select_##n, const uint64_t value = holds(cpu, n) ? REGISTER(1) : REGISTER(0); \
          REGISTER(0) = truncated(value, in->operands[SIZE]))
#define LIST_CONDITIONALS(n) {branch_##n, set_##n, select_##n},

CONDITIONS(DEFINE_CONDITIONALS)
static const struct {
  Handler *branch, *set, *select;
} CONDITIONALS[16] = {CONDITIONS(LIST_CONDITIONALS)};
// clang-format on

ALWAYS_INLINE bool push(Cpu *cpu, Way way, uint64_t value) {
  const Address top = cpu->registers[RSP] - 8;
  if (!store(cpu, way, top, &value, 8))
    return false;
  cpu->registers[RSP] = top;
  return true;
}

ALWAYS_INLINE bool pop(Cpu *cpu, Way way, Address top, uint64_t *to) {
  uint64_t value = 0;
  if (!load(cpu, way, top, &value, 8))
    return false;
  cpu->registers[RSP] = top + 8;
  *to = value;
  return true;
}

ALWAYS_INLINE bool use_stack(Cpu *cpu, const Instruction *in, Way way, ZydisMnemonic mnemonic) {
  if (mnemonic == MNEMONIC(LEAVE))
    return pop(cpu, way, cpu->registers[RBP], &cpu->registers[RBP]);
  return mnemonic == MNEMONIC(PUSH) ? push(cpu, way, REGISTER(0))
                                    : pop(cpu, way, cpu->registers[RSP], &REGISTER(0));
}

// Calls, jumps and returns leave a miss to the general handler.
static __attribute__((noinline)) void transfer_slowly(Cpu *cpu, const Instruction *in) {
  Handler *handler = x86_control_handler(in);
  handler(cpu, in);
}

ALWAYS_INLINE void transfer(Cpu *cpu, const Instruction *in, Flow flow, Location location) {
  uint64_t target = location < IN_MEMORY ? REGISTER(0) : (uint64_t)in->immediate;
  if ((location == IN_MEMORY && !load(cpu, BY_TLB, plain_address(cpu, in), &target, 8)) ||
      (flow == FLOW_CALL && !push(cpu, ON_STACK, cpu->pc)))
    transfer_slowly(cpu, in);
  else if (flow == FLOW_CALL)
    chain_call(cpu, target, cpu->registers[RSP] + 8, PRESERVED_BY_ANY_ABI);
  else
    chain_jump(cpu, target, true);
}

static void return_near(Cpu *cpu, const Instruction *in) {
  uint64_t target = 0;
  if (pop(cpu, ON_STACK, cpu->registers[RSP], &target))
    chain_return(cpu, target, cpu->registers[RSP]);
  else
    transfer_slowly(cpu, in);
}

// clang-format off
#define TRANSFER(name, flow, location) \
  static void name(Cpu *cpu, const Instruction *in) { transfer(cpu, in, flow, location); }

MEMORY_HANDLER(push_register, ON_STACK, use_stack, MNEMONIC(PUSH))
MEMORY_HANDLER(pop_register, ON_STACK, use_stack, MNEMONIC(POP))
MEMORY_HANDLER(leave, ON_STACK, use_stack, MNEMONIC(LEAVE))
TRANSFER(call_direct, FLOW_CALL, IMMEDIATE)
TRANSFER(call_register, FLOW_CALL, RAX)
TRANSFER(call_memory, FLOW_CALL, IN_MEMORY)
TRANSFER(jump_direct, FLOW_JUMP, IMMEDIATE)
TRANSFER(jump_register, FLOW_JUMP, RAX)
TRANSFER(jump_memory, FLOW_JUMP, IN_MEMORY)

static Handler *by_location(unsigned location, Handler *immediate, Handler *memory, Handler *other) {
  return location == IMMEDIATE ? immediate : location == IN_MEMORY ? memory : other;
}

static Handler *stack_handler(const Instruction *in) {
  const unsigned operand = in->operands[0];
  const bool is_whole_register = is_general(operand) && in->operands[SIZE] == 8;
  switch (x86_mnemonic(in)) {
  case MNEMONIC(PUSH): return is_whole_register ? push_register : NULL;
  case MNEMONIC(POP): return is_whole_register ? pop_register : NULL;
  case MNEMONIC(LEAVE): return leave;
  case MNEMONIC(CALL): return by_location(operand, call_direct, call_memory, call_register);
  case MNEMONIC(JMP): return by_location(operand, jump_direct, jump_memory, jump_register);
  case MNEMONIC(RET): return operand == NOWHERE ? return_near : NULL;
  default: return NULL;
  }
}
// clang-format on

Handler *x86_fast_control_handler(const Instruction *in) {
  const unsigned condition = in->operands[CONDITION];
  switch (x86_mnemonic(in)) {
  case MNEMONIC(JZ):
    return CONDITIONALS[condition].branch;
  case MNEMONIC(SETZ):
    return is_general(in->operands[0]) ? CONDITIONALS[condition].set : NULL;
  case MNEMONIC(CMOVZ):
    return is_general(in->operands[1]) && in->operands[SIZE] >= 4 ? CONDITIONALS[condition].select
                                                                  : NULL;
  default:
    return x86_has_mode(in, MODE_32_BIT) ? NULL : stack_handler(in);
  }
}
