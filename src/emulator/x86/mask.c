// Instructions on AVX-512's mask registers, which are kept among the general ones.
#include "emulator/x86/flags.h"

// clang-format off
typedef enum Operation {
  MOVE, NOT, AND, AND_NOT, OR, XOR, XNOR, ADD, LEFT, RIGHT, JOIN, TEST, OR_TEST
} Operation;

typedef struct Form {
  uint8_t operation;
  uint8_t size;
} Form;

#define FORM(name, operation, size) [MNEMONIC(name) - MNEMONIC(KADDB)] = {operation, size}
#define SIZES(name, operation) FORM(name##B, operation, 1), FORM(name##W, operation, 2), \
                               FORM(name##D, operation, 4), FORM(name##Q, operation, 8)

static const Form FORMS[] = {
    SIZES(KMOV, MOVE), SIZES(KNOT, NOT), SIZES(KAND, AND), SIZES(KANDN, AND_NOT), SIZES(KOR, OR),
    SIZES(KXOR, XOR), SIZES(KXNOR, XNOR), SIZES(KADD, ADD), SIZES(KSHIFTL, LEFT),
    SIZES(KSHIFTR, RIGHT), SIZES(KTEST, TEST), SIZES(KORTEST, OR_TEST),
    FORM(KUNPCKBW, JOIN, 2), FORM(KUNPCKWD, JOIN, 4), FORM(KUNPCKDQ, JOIN, 8)};

static uint64_t result_of(Form form, uint64_t a, uint64_t b) {
  switch (form.operation) {
  case MOVE: return a;
  case NOT: return ~a;
  case AND: return a & b;
  case AND_NOT: return ~a & b;
  case OR: return a | b;
  case XOR: return a ^ b;
  case XNOR: return ~(a ^ b);
  case ADD: return a + b;
  case LEFT: return (uint8_t)b < 64 ? a << (uint8_t)b : 0;
  case RIGHT: return (uint8_t)b < 64 ? a >> (uint8_t)b : 0;
  default: return a << 4 * form.size | truncated(b, form.size / 2U);
  }
}
// clang-format on

static Form form_of(const Instruction *in) {
  const unsigned index = (unsigned)x86_mnemonic(in) - MNEMONIC(KADDB);
  return index < COUNT_OF(FORMS) ? FORMS[index] : (Form){0};
}

static uint64_t operand(Cpu *cpu, const Instruction *in, unsigned n) {
  const unsigned location = in->operands[n];
  if (location == NOWHERE)
    return 0;
  return truncated(location < IN_MEMORY ? cpu->registers[location] : x86_get(cpu, in, n),
                   form_of(in).size);
}

static void calculate(Cpu *cpu, const Instruction *in) {
  const Form form = form_of(in);
  const uint64_t result = result_of(form, operand(cpu, in, 1), operand(cpu, in, 2));
  if (in->operands[0] == IN_MEMORY)
    x86_put(cpu, in, 0, result);
  else
    cpu->registers[in->operands[0]] = truncated(result, form.size);
}

static void test(Cpu *cpu, const Instruction *in) {
  const Form form = form_of(in);
  const uint64_t a = operand(cpu, in, 0);
  const uint64_t b = operand(cpu, in, 1);
  if (form.operation == TEST)
    x86_set_flags(cpu, flag_if(!(a & b), ZF) | flag_if(!(~a & b), CF));
  else
    x86_set_flags(cpu, flag_if(!(a | b), ZF) | flag_if(!truncated(~(a | b), form.size), CF));
}

Handler *x86_mask_handler(const Instruction *in) {
  const Form form = form_of(in);
  return form.size == 0 ? NULL : form.operation >= TEST ? test : calculate;
}
