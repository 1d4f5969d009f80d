// Moves and arithmetic on general registers, in any form. There is one thread, so a lock prefix
// changes nothing.
#include "emulator/x86/alu.h"

static void move(Cpu *cpu, const Instruction *in) {
  x86_put(cpu, in, 0, x86_get(cpu, in, 1));
}

static void move_signed(Cpu *cpu, const Instruction *in) {
  x86_put(cpu, in, 0, (uint64_t)sign_extended(x86_get(cpu, in, 1), in->operands[SOURCE_SIZE]));
}

static void load_address(Cpu *cpu, const Instruction *in) {
  x86_put(cpu, in, 0, x86_address(cpu, in));
}

static void set_if(Cpu *cpu, const Instruction *in) {
  x86_put(cpu, in, 0, x86_holds(cpu, in->operands[CONDITION]));
}

static void move_if(Cpu *cpu, const Instruction *in) {
  const uint64_t value = x86_get(cpu, in, 1);
  x86_put(cpu, in, 0, x86_holds(cpu, in->operands[CONDITION]) ? value : x86_get(cpu, in, 0));
}

static void operate(Cpu *cpu, const Instruction *in) {
  const uint64_t a = x86_get(cpu, in, 0);
  const uint64_t b = in->operands[1] == NOWHERE ? 0 : x86_get(cpu, in, 1);
  const uint64_t result = alu(cpu, x86_mnemonic(in), in->operands[SIZE], a, b);
  if (keeps_result(x86_mnemonic(in)))
    x86_put(cpu, in, 0, result);
}

// Memory is written first, since the register may be part of its address.
static void exchange(Cpu *cpu, const Instruction *in) {
  const unsigned first = in->operands[1] == IN_MEMORY;
  const uint64_t old = x86_get(cpu, in, first);
  x86_put(cpu, in, first, x86_get(cpu, in, !first));
  x86_put(cpu, in, !first, old);
}

static void exchange_and_add(Cpu *cpu, const Instruction *in) {
  const uint64_t old = x86_get(cpu, in, 0);
  x86_put(cpu, in, 0, alu(cpu, MNEMONIC(ADD), in->operands[SIZE], old, x86_get(cpu, in, 1)));
  if (in->operands[0] != in->operands[1])
    x86_put(cpu, in, 1, old);
}

static void compare_and_exchange(Cpu *cpu, const Instruction *in) {
  const unsigned size = in->operands[SIZE];
  const uint64_t old = x86_get(cpu, in, 0);
  if (alu(cpu, MNEMONIC(CMP), size, truncated(cpu->registers[RAX], size), old) == 0)
    x86_put(cpu, in, 0, x86_get(cpu, in, 1));
  else
    set_register(cpu, RAX, size, old);
}

static void compare_and_exchange_pair(Cpu *cpu, const Instruction *in) {
  const unsigned half = in->operands[SIZE] / 2;
  const Address address = x86_address(cpu, in);
  const uint64_t low = cpu_load(cpu, address, half);
  const uint64_t high = cpu_load(cpu, address + half, half);
  const bool equal =
      low == truncated(cpu->registers[RAX], half) && high == truncated(cpu->registers[RDX], half);
  if (equal) {
    cpu_store(cpu, address, half, cpu->registers[RBX]);
    cpu_store(cpu, address + half, half, cpu->registers[RCX]);
  } else {
    cpu->registers[RAX] = low;
    cpu->registers[RDX] = high;
  }
  x86_change_flags(cpu, ZF, flag_if(equal, ZF));
}

// adcx and adox: two chains of additions, each with a carry flag of its own.
static void add_in_chain(Cpu *cpu, const Instruction *in) {
  const Flag flag = x86_mnemonic(in) == MNEMONIC(ADCX) ? CF : OF;
  const Uint128 sum =
      (Uint128)x86_get(cpu, in, 0) + x86_get(cpu, in, 1) + ((x86_flags(cpu) & flag) != 0);
  x86_put(cpu, in, 0, (uint64_t)sum);
  x86_change_flags(cpu, flag, flag_if(sum >> 8 * in->operands[SIZE], flag));
}

// Into ah and al, or rdx and rax.
static void set_pair(Cpu *cpu, unsigned size, uint64_t high, uint64_t low) {
  if (size == 1) {
    set_register(cpu, RAX, 2, high << 8 | (uint8_t)low);
  } else {
    set_register(cpu, RAX, size, low);
    set_register(cpu, RDX, size, high);
  }
}

static void multiply_wide(Cpu *cpu, const Instruction *in) {
  const unsigned size = in->operands[SIZE];
  const bool is_signed = x86_mnemonic(in) == MNEMONIC(IMUL);
  const uint64_t a = truncated(cpu->registers[RAX], size);
  const uint64_t b = x86_get(cpu, in, 0);
  const Uint128 product = is_signed
                              ? (Uint128)((Int128)sign_extended(a, size) * sign_extended(b, size))
                              : (Uint128)a * b;
  const uint64_t high = (uint64_t)(product >> 8 * size);
  set_pair(cpu, size, high, (uint64_t)product);
  const bool fits = high == (is_signed && sign_of((uint64_t)product, size) ? UINT64_MAX : 0);
  record_flags(cpu, AFTER_OTHER, size, (uint64_t)product, fits ? 0 : CF | OF);
}

static void multiply_by_immediate(Cpu *cpu, const Instruction *in) {
  x86_put(cpu, in, 0,
          signed_product(cpu, in->operands[SIZE], x86_get(cpu, in, 1), (uint64_t)in->immediate));
}

static void multiply_without_flags(Cpu *cpu, const Instruction *in) {
  const unsigned size = in->operands[SIZE];
  const Uint128 product = (Uint128)truncated(cpu->registers[RDX], size) * x86_get(cpu, in, 2);
  x86_put(cpu, in, 1, (uint64_t)product);
  x86_put(cpu, in, 0, (uint64_t)(product >> 8 * size));
}

// Divides magnitudes, so that nothing overflows in the host.
static void divide(Cpu *cpu, const Instruction *in) {
  const unsigned size = in->operands[SIZE];
  const bool is_signed = x86_mnemonic(in) == MNEMONIC(IDIV);
  const uint64_t operand = x86_get(cpu, in, 0);
  const uint64_t high = truncated(size == 1 ? cpu->registers[RAX] >> 8 : cpu->registers[RDX], size);
  const bool negative_dividend = is_signed && sign_of(high, size);
  const bool negative_divisor = is_signed && sign_of(operand, size);
  const Uint128 upper = negative_dividend ? (Uint128)sign_extended(high, size) : high;
  const Uint128 pair = upper << 8 * size | truncated(cpu->registers[RAX], size);
  const Uint128 dividend = negative_dividend ? -pair : pair;
  const uint64_t divisor = negative_divisor ? truncated(-operand, size) : operand;
  if (divisor == 0)
    cpu_trap(cpu, "a division by zero");
  const Uint128 quotient = dividend >> 64 ? dividend / divisor : (uint64_t)dividend / divisor;
  const uint64_t remainder = (uint64_t)dividend - (uint64_t)quotient * divisor;
  const bool negative = negative_dividend != negative_divisor;
  if (quotient > (truncated(UINT64_MAX, size) >> is_signed) + negative)
    cpu_trap(cpu, "a division that overflows");
  set_pair(cpu, size, negative_dividend ? -remainder : remainder,
           (uint64_t)(negative ? -quotient : quotient));
}

// cbw, cwde and cdqe
static void widen_accumulator(Cpu *cpu, const Instruction *in) {
  const unsigned size = in->operands[SIZE];
  set_register(cpu, RAX, size, (uint64_t)sign_extended(cpu->registers[RAX], size / 2));
}

// cwd, cdq and cqo
static void spread_sign(Cpu *cpu, const Instruction *in) {
  const unsigned size = in->operands[SIZE];
  set_register(cpu, RDX, size, sign_of(cpu->registers[RAX], size) ? UINT64_MAX : 0);
}

// clang-format off
Handler *x86_integer_handler(const Instruction *in) {
  switch (x86_mnemonic(in)) {
  case MNEMONIC(MOV): case MNEMONIC(MOVZX): case MNEMONIC(MOVNTI): case MNEMONIC(MOVDIRI):
    return move;
  case MNEMONIC(MOVSX): case MNEMONIC(MOVSXD): return move_signed;
  case MNEMONIC(LEA): return load_address;
  case MNEMONIC(SETZ): return set_if;
  case MNEMONIC(CMOVZ): return move_if;
  case MNEMONIC(ADD): case MNEMONIC(ADC): case MNEMONIC(SUB): case MNEMONIC(SBB):
  case MNEMONIC(CMP): case MNEMONIC(AND): case MNEMONIC(TEST): case MNEMONIC(OR):
  case MNEMONIC(XOR): case MNEMONIC(INC): case MNEMONIC(DEC): case MNEMONIC(NEG):
  case MNEMONIC(NOT): case MNEMONIC(SHL): case MNEMONIC(SHR): case MNEMONIC(SAR):
    return operate;
  case MNEMONIC(XCHG): return exchange;
  case MNEMONIC(XADD): return exchange_and_add;
  case MNEMONIC(CMPXCHG): return compare_and_exchange;
  case MNEMONIC(CMPXCHG8B): case MNEMONIC(CMPXCHG16B): return compare_and_exchange_pair;
  case MNEMONIC(ADCX): case MNEMONIC(ADOX): return add_in_chain;
  case MNEMONIC(IMUL):
    return in->operands[1] == NOWHERE ? multiply_wide
           : in->operands[2] == NOWHERE ? operate : multiply_by_immediate;
  case MNEMONIC(MUL): return multiply_wide;
  case MNEMONIC(MULX): return multiply_without_flags;
  case MNEMONIC(DIV): case MNEMONIC(IDIV): return divide;
  case MNEMONIC(CBW): case MNEMONIC(CWDE): case MNEMONIC(CDQE): return widen_accumulator;
  case MNEMONIC(CWD): case MNEMONIC(CDQ): case MNEMONIC(CQO): return spread_sign;
  default: return NULL;
  }
}
// clang-format on
