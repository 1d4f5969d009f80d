// The x87 stack, which long double uses, and on i386 all floating point. Logarithms and
// trigonometry are not interpreted: processors differ in their last bits.
#include "emulator/guest.h"
#include "emulator/x86/flags.h"
#include "emulator/x86/real.h"

enum {
  DEFAULT_CONTROL = 0x37f,
  CONTROL_BITS = 0x1f3f,
  C0 = 0x100,
  C1 = 0x200,
  C2 = 0x400,
  C3 = 0x4000,
  SIGN = 0x8000,
  EXTENDED_SIZE = 10
};

typedef enum Trait {
  POPS_ONCE = 1,
  POPS_TWICE = 2,
  INTEGER = 4,  // in memory
  REVERSED = 8, // fsubr, fdivr
  SETS_FLAGS = 16,
  TRUNCATES = 32
} Trait;

typedef enum Operation {
  NO_OPERATION,
  LOAD,
  CONSTANT,
  STORE,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  COMPARE,
  CHANGE_TOP,
  SELECT,
  MANAGE
} Operation;

typedef struct Form {
  uint8_t operation;
  uint8_t traits;
  uint8_t variant; // a Condition, or an index into CONSTANTS
} Form;

// clang-format off
#define FORM(name, ...) [MNEMONIC(name) - MNEMONIC(F2XM1)] = {__VA_ARGS__}
#define ARITHMETIC(name, operation, traits) FORM(F##name, operation, traits, 0), \
  FORM(F##name##P, operation, (traits) | POPS_ONCE, 0), FORM(FI##name, operation, (traits) | INTEGER, 0)
#define PLAIN(name, operation) FORM(name, operation, 0, 0)

static const Form FORMS[] = {
    PLAIN(FLD, LOAD), FORM(FILD, LOAD, INTEGER, 0),
    FORM(FLDZ, CONSTANT, 0, 0), FORM(FLD1, CONSTANT, 0, 1), FORM(FLDPI, CONSTANT, 0, 2),
    FORM(FLDL2T, CONSTANT, 0, 3), FORM(FLDL2E, CONSTANT, 0, 4), FORM(FLDLG2, CONSTANT, 0, 5),
    FORM(FLDLN2, CONSTANT, 0, 6),
    ARITHMETIC(ST, STORE, 0), FORM(FISTP, STORE, INTEGER | POPS_ONCE, 0),
    FORM(FISTTP, STORE, INTEGER | POPS_ONCE | TRUNCATES, 0),
    ARITHMETIC(ADD, ADD, 0), ARITHMETIC(MUL, MULTIPLY, 0),
    ARITHMETIC(SUB, SUBTRACT, 0), ARITHMETIC(SUBR, SUBTRACT, REVERSED),
    ARITHMETIC(DIV, DIVIDE, 0), ARITHMETIC(DIVR, DIVIDE, REVERSED),
    ARITHMETIC(COM, COMPARE, 0), FORM(FICOMP, COMPARE, INTEGER | POPS_ONCE, 0),
    FORM(FCOMPP, COMPARE, POPS_TWICE, 0), PLAIN(FTST, COMPARE), PLAIN(FUCOM, COMPARE),
    FORM(FUCOMP, COMPARE, POPS_ONCE, 0), FORM(FUCOMPP, COMPARE, POPS_TWICE, 0),
    FORM(FCOMI, COMPARE, SETS_FLAGS, 0), FORM(FCOMIP, COMPARE, SETS_FLAGS | POPS_ONCE, 0),
    FORM(FUCOMI, COMPARE, SETS_FLAGS, 0), FORM(FUCOMIP, COMPARE, SETS_FLAGS | POPS_ONCE, 0),
    PLAIN(FSQRT, CHANGE_TOP), PLAIN(FRNDINT, CHANGE_TOP), PLAIN(FPREM, CHANGE_TOP),
    PLAIN(FPREM1, CHANGE_TOP),
    FORM(FCMOVB, SELECT, 0, IF_BELOW), FORM(FCMOVNB, SELECT, 0, IF_BELOW + 1),
    FORM(FCMOVE, SELECT, 0, IF_EQUAL), FORM(FCMOVNE, SELECT, 0, IF_EQUAL + 1),
    FORM(FCMOVBE, SELECT, 0, IF_BELOW_OR_EQUAL), FORM(FCMOVNBE, SELECT, 0, IF_BELOW_OR_EQUAL + 1),
    FORM(FCMOVU, SELECT, 0, IF_PARITY), FORM(FCMOVNU, SELECT, 0, IF_PARITY + 1),
    PLAIN(FCHS, MANAGE), PLAIN(FABS, MANAGE), PLAIN(FXCH, MANAGE), PLAIN(FXAM, MANAGE),
    PLAIN(FFREE, MANAGE), FORM(FFREEP, MANAGE, POPS_ONCE, 0), PLAIN(FNINIT, MANAGE),
    PLAIN(FNSTSW, MANAGE), PLAIN(FNSTCW, MANAGE), PLAIN(FLDCW, MANAGE)};

// 0, 1, pi, log2(10), log2(e), log10(2) and ln(2): 64 bits, and the next 8.
static const struct {
  uint64_t significand;
  uint8_t more;
  int exponent;
} CONSTANTS[] = {{0, 0, 0}, {0x8000000000000000, 0, 0}, {0xc90fdaa22168c234, 0xc4, 1},
                 {0xd49a784bcd1b8afe, 0x49, 1}, {0xb8aa3b295c17f0bb, 0xbe, 0},
                 {0x9a209a84fbcff798, 0x8f, -2}, {0xb17217f7d1cf79ab, 0xc9, -1}};
// clang-format on

static Form form_of(const Instruction *in) {
  const unsigned index = (unsigned)x86_mnemonic(in) - MNEMONIC(F2XM1);
  return index < COUNT_OF(FORMS) ? FORMS[index] : (Form){0};
}

static unsigned control_word(const X86 *x86) {
  return x86->x87_control_changes ^ (unsigned)DEFAULT_CONTROL;
}

static X86Rounding rounding_of(const X86 *x86) {
  return (X86Rounding)(control_word(x86) >> 10 & 3);
}

static Extended exactly(const X86 *x86, Real x) {
  return real_pack_extended(x, 64, rounding_of(x86));
}

static Extended to_precision(const X86 *x86, Real x) {
  static const int PRECISIONS[] = {24, 64, 53, 64};
  return real_pack_extended(x, PRECISIONS[control_word(x86) >> 8 & 3], rounding_of(x86));
}

static unsigned physical(const X86 *x86, unsigned i) {
  return (x86->x87_top + i) % 8;
}

// A register is empty where a function that was not run should have left its result.
static Extended get(X86 *x86, unsigned i) {
  if (!(x86->x87_filled >> physical(x86, i) & 1))
    cpu_unknown_result(&x86->cpu, "a floating-point result of a function that was not run");
  return x86->x87[physical(x86, i)];
}

static Real value(X86 *x86, unsigned i) {
  return real_unpack_extended(get(x86, i));
}

static void set(X86 *x86, unsigned i, Extended bits) {
  x86->x87[physical(x86, i)] = bits;
  x86->x87_filled |= (uint8_t)(1U << physical(x86, i));
}

static void release(X86 *x86, unsigned i) {
  x86->x87_filled &= (uint8_t) ~(1U << physical(x86, i));
}

static void push(X86 *x86, Extended bits) {
  x86->x87_top = (uint8_t)physical(x86, 7);
  set(x86, 0, bits);
}

// The operand that is not the top of the stack, which may go without saying.
static unsigned other_operand(const Instruction *in) {
  const unsigned location =
      in->operands[in->operands[0] == FIRST_X87 && in->operands[1] != NOWHERE];
  return location == NOWHERE ? FIRST_X87 + 1 : location;
}

static unsigned memory_size(const Instruction *in) {
  return in->operands[in->operands[0] == IN_MEMORY ? SIZE : SOURCE_SIZE];
}

static Real other_value(X86 *x86, const Instruction *in) {
  if (other_operand(in) != IN_MEMORY)
    return value(x86, other_operand(in) % 8);
  const unsigned size = memory_size(in);
  const uint64_t bits = cpu_load(&x86->cpu, x86_address(&x86->cpu, in), size);
  return form_of(in).traits & INTEGER ? real_of_integer((uint64_t)sign_extended(bits, size), true)
                                      : real_unpack(bits, size);
}

static void load(X86 *x86, const Instruction *in) {
  Extended bits = {0};
  if (other_operand(in) != IN_MEMORY)
    bits = get(x86, other_operand(in) % 8);
  else if (memory_size(in) == EXTENDED_SIZE)
    cpu_read(&x86->cpu, x86_address(&x86->cpu, in), &bits, EXTENDED_SIZE);
  else
    bits = exactly(x86, other_value(x86, in));
  push(x86, bits);
}

static void load_constant(X86 *x86, unsigned index) {
  const Uint128 bits = (Uint128)CONSTANTS[index].significand << 8 | CONSTANTS[index].more;
  push(x86, exactly(x86, (Real){index ? REAL_FINITE : REAL_ZERO, false, CONSTANTS[index].exponent,
                                bits << 55}));
}

static void store(X86 *x86, const Instruction *in, unsigned traits) {
  Cpu *cpu = &x86->cpu;
  const Extended bits = get(x86, 0);
  const unsigned size = memory_size(in);
  const X86Rounding rounding = traits & TRUNCATES ? ROUND_TO_ZERO : rounding_of(x86);
  if (other_operand(in) != IN_MEMORY)
    set(x86, other_operand(in) % 8, bits);
  else if (size == EXTENDED_SIZE)
    cpu_write(cpu, x86_address(cpu, in), &bits, size);
  else
    cpu_store(cpu, x86_address(cpu, in), size,
              traits & INTEGER ? real_to_integer(value(x86, 0), size, true, rounding)
                               : real_pack(value(x86, 0), size, rounding));
}

// Of two NaNs, x87 takes the one with the larger payload.
static Real preferred(Real a, Real b) {
  const bool second =
      a.kind == REAL_NAN && b.kind == REAL_NAN &&
      (b.significand > a.significand || (b.significand == a.significand && a.negative));
  return second ? b : a;
}

static void calculate(X86 *x86, const Instruction *in, Form form) {
  const unsigned target = other_operand(in) == IN_MEMORY ? 0 : in->operands[0] % 8U;
  const Real own = value(x86, target);
  const Real other = target ? value(x86, 0) : other_value(x86, in);
  const Real b = form.traits & REVERSED ? own : other;
  const Real a = preferred(form.traits & REVERSED ? other : own, b);
  Real result;
  if (form.operation == MULTIPLY)
    result = real_multiply(a, b);
  else if (form.operation == DIVIDE)
    result = real_divide(a, b);
  else
    result = real_add(a, form.operation == ADD ? b : real_negated(b), rounding_of(x86));
  set(x86, target, to_precision(x86, result));
}

// C3, C2 and C0 lie where sahf finds ZF, PF and CF.
static void compare(X86 *x86, const Instruction *in, unsigned traits) {
  const Real b = x86_mnemonic(in) == MNEMONIC(FTST) ? (Real){0} : other_value(x86, in);
  const unsigned flags = relation_flags(real_compare(value(x86, 0), b));
  if (traits & SETS_FLAGS)
    x86_set_flags(&x86->cpu, flags);
  else
    x86->x87_conditions = (uint16_t)(flags << 8);
}

// A real processor may need several rounds for a remainder, and then says so in C2.
static void change_top(X86 *x86, ZydisMnemonic mnemonic) {
  const Real x = value(x86, 0);
  unsigned quotient = 0;
  if (mnemonic == MNEMONIC(FSQRT)) {
    set(x86, 0, to_precision(x86, real_square_root(x)));
  } else if (mnemonic == MNEMONIC(FRNDINT)) {
    set(x86, 0, exactly(x86, real_round(x, 0, rounding_of(x86))));
  } else {
    const Real y = value(x86, 1);
    set(x86, 0,
        exactly(x86, real_remainder(preferred(x, y), y, mnemonic == MNEMONIC(FPREM1), &quotient)));
    x86->x87_conditions =
        (uint16_t)((quotient & 4 ? C0 : 0) | (quotient & 2 ? C3 : 0) | (quotient & 1 ? C1 : 0));
  }
}

static void examine(X86 *x86) {
  static const uint16_t CLASSES[] = {C3, C2, C2 | C0, C0};
  const Extended bits = get(x86, 0);
  const RealKind kind = real_unpack_extended(bits).kind;
  const bool has_exponent = bits.sign_and_exponent & ~SIGN;
  unsigned class = CLASSES[kind] | (kind == REAL_FINITE && !has_exponent ? C3 : 0U);
  if (has_exponent && !(bits.significand >> 63))
    class = 0;
  x86->x87_conditions = (uint16_t)(class | (bits.sign_and_exponent & SIGN ? C1 : 0));
}

static void manage(X86 *x86, const Instruction *in) {
  const unsigned other = other_operand(in) % 8;
  Extended top;
  switch (x86_mnemonic(in)) {
  case MNEMONIC(FCHS):
  case MNEMONIC(FABS):
    top = get(x86, 0);
    top.sign_and_exponent ^=
        x86_mnemonic(in) == MNEMONIC(FCHS) ? SIGN : top.sign_and_exponent & SIGN;
    set(x86, 0, top);
    break;
  case MNEMONIC(FXCH):
    top = get(x86, 0);
    set(x86, 0, get(x86, other));
    set(x86, other, top);
    break;
  case MNEMONIC(FXAM):
    examine(x86);
    break;
  case MNEMONIC(FNINIT):
    x86->x87_control_changes = x86->x87_conditions = x86->x87_top = x86->x87_filled = 0;
    break;
  case MNEMONIC(FNSTSW):
    x86_put(&x86->cpu, in, 0, x86->x87_conditions | (unsigned)x86->x87_top << 11);
    break;
  case MNEMONIC(FNSTCW):
    x86_put(&x86->cpu, in, 0, control_word(x86));
    break;
  case MNEMONIC(FLDCW):
    x86->x87_control_changes = (x86_get(&x86->cpu, in, 0) ^ DEFAULT_CONTROL) & CONTROL_BITS;
    break;
  default:
    release(x86, other);
  }
}

bool x86_pushes_real(const Instruction *in) {
  return form_of(in).operation == LOAD || form_of(in).operation == CONSTANT;
}

// The stack is empty across a call.
void x86_return_real(Cpu *cpu, uint64_t bits, unsigned size) {
  push(x86_of(cpu), exactly(x86_of(cpu), real_unpack(truncated(bits, size), size)));
  guest_set_known(cpu->guest, X87_BIT);
}

// clang-format off
static void run(Cpu *cpu, const Instruction *in) {
  X86 *x86 = x86_of(cpu);
  const Form form = form_of(in);
  if (x86_pushes_real(in) && x86->x87_filled && guest_is_unknown(cpu->guest, X87_BIT))
    cpu_unknown_result(cpu, "a floating-point value that is not known");
  switch (form.operation) {
  case LOAD: load(x86, in); break;
  case CONSTANT: load_constant(x86, form.variant); break;
  case STORE: store(x86, in, form.traits); break;
  case COMPARE: compare(x86, in, form.traits); break;
  case CHANGE_TOP: change_top(x86, x86_mnemonic(in)); break;
  case SELECT: set(x86, 0, get(x86, x86_holds(cpu, form.variant) ? other_operand(in) % 8 : 0)); break;
  case MANAGE: manage(x86, in); break;
  default: calculate(x86, in, form);
  }
  for (unsigned pops = form.traits & (POPS_ONCE | POPS_TWICE); pops; pops--) {
    release(x86, 0);
    x86->x87_top = (uint8_t)physical(x86, 1);
  }
}
// clang-format on

Handler *x86_x87_handler(const Instruction *in) {
  return form_of(in).operation == NO_OPERATION ? NULL : run;
}
