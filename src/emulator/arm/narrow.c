// The fields of Thumb's 16-bit instructions. Most name only r0 to r7, and set the flags unless they
// are in an IT block.
#include "code/arm_immediate.h"
#include "emulator/arm/decode.h"

static unsigned low_register(const Decoding *decoding, unsigned at) {
  return field(decoding, at, 3);
}

static bool sets_flags(const Decoding *decoding) {
  return !(decoding->mode & IN_IT_BLOCK);
}

static bool decode_alu(Decoding *decoding, Alu operation, unsigned d, unsigned n, Shifted operand) {
  const bool compares = operation >= ALU_TST && operation <= ALU_CMN;
  return arm_alu(decoding, operation, d, n, operand, compares || sets_flags(decoding));
}

static bool decode_shift(Decoding *decoding) {
  return decode_alu(
      decoding, ALU_MOV, low_register(decoding, 0), 0,
      shifted_register(low_register(decoding, 3), field(decoding, 11, 2), field(decoding, 6, 5)));
}

static bool decode_add_three(Decoding *decoding) {
  const unsigned third = field(decoding, 6, 3);
  return decode_alu(decoding, flag(decoding, 9) ? ALU_SUB : ALU_ADD, low_register(decoding, 0),
                    low_register(decoding, 3),
                    flag(decoding, 10) ? plain_immediate(third) : plain_register(third));
}

static bool decode_with_byte(Decoding *decoding) {
  static const uint8_t OPERATIONS[] = {ALU_MOV, ALU_CMP, ALU_ADD, ALU_SUB};
  const unsigned d = low_register(decoding, 8);
  return decode_alu(decoding, OPERATIONS[field(decoding, 11, 2)], d, d,
                    plain_immediate(field(decoding, 0, 8)));
}

// The opcodes are A32's, but for six.
static bool decode_two_registers(Decoding *decoding) {
  enum {
    LSL = 2,
    LSR,
    ASR,
    ROR = 7,
    NEG = 9,
    MUL = 13
  };
  const unsigned opcode = field(decoding, 6, 4);
  const unsigned d = low_register(decoding, 0);
  const unsigned m = low_register(decoding, 3);
  if (opcode == MUL)
    return arm_multiply(decoding, PRODUCT_WORDS, sets_flags(decoding) ? PRODUCT_SETS_FLAGS : 0,
                        (Registers){d, d, m, ZERO_REGISTER});
  if (opcode == NEG)
    return decode_alu(decoding, ALU_RSB, d, m, plain_immediate(0));
  if ((opcode >= LSL && opcode <= ASR) || opcode == ROR)
    return decode_alu(decoding, ALU_MOV, d, 0,
                      shifted_by_register(d, opcode == ROR ? SHIFT_ROR : opcode - LSL, m));
  return decode_alu(decoding, opcode, d, d, plain_register(m));
}

static bool decode_high_registers(Decoding *decoding) {
  static const uint8_t OPERATIONS[] = {ALU_ADD, ALU_CMP, ALU_MOV};
  const unsigned opcode = field(decoding, 8, 2);
  const unsigned d = field(decoding, 7, 1) << 3 | low_register(decoding, 0);
  const unsigned m = register_at(decoding, 3);
  if (opcode == 3)
    return arm_branch_to_register(decoding, m, flag(decoding, 7));
  return arm_alu(decoding, OPERATIONS[opcode], d, d, plain_register(m), opcode == 1);
}

static bool decode_address(Decoding *decoding) {
  const unsigned base = flag(decoding, 11) ? STACK_POINTER : PROGRAM_COUNTER;
  return arm_alu(decoding, ALU_ADD, low_register(decoding, 8), base,
                 plain_immediate(4 * field(decoding, 0, 8) - literal_bias(decoding, base)), false);
}

static bool decode_stack_step(Decoding *decoding) {
  return arm_alu(decoding, flag(decoding, 7) ? ALU_SUB : ALU_ADD, STACK_POINTER, STACK_POINTER,
                 plain_immediate(4 * field(decoding, 0, 7)), false);
}

static bool decode_extend(Decoding *decoding) {
  const Registers registers = {low_register(decoding, 0), ZERO_REGISTER, low_register(decoding, 3),
                               ZERO_REGISTER};
  return arm_extend(decoding, flag(decoding, 6) ? EXTEND_BYTE : EXTEND_HALF, !flag(decoding, 7),
                    registers, 0);
}

static bool decode_reverse(Decoding *decoding) {
  return arm_unary(decoding, field(decoding, 6, 2), low_register(decoding, 0),
                   low_register(decoding, 3));
}

// ---- Memory

static Transfer access_of(const Decoding *decoding, unsigned size) {
  return (Transfer){.loads = flag(decoding, 11),
                    .size = size,
                    .t = low_register(decoding, 0),
                    .base = low_register(decoding, 3)};
}

static bool decode_register_offset(Decoding *decoding) {
  static const uint8_t SIZES[] = {4, 2, 1, 1, 4, 2, 1, 2};
  Transfer access = access_of(decoding, SIZES[field(decoding, 9, 3)]);
  access.is_signed = field(decoding, 9, 2) == 3;
  access.loads |= access.is_signed;
  return arm_access(decoding, access, plain_register(low_register(decoding, 6)));
}

static bool decode_immediate_offset(Decoding *decoding) {
  const unsigned size = flag(decoding, 15) ? 2 : flag(decoding, 12) ? 1 : 4;
  return arm_access(decoding, access_of(decoding, size),
                    plain_immediate(size * field(decoding, 6, 5)));
}

static bool decode_stack_or_literal(Decoding *decoding) {
  Transfer access = access_of(decoding, 4);
  access.t = low_register(decoding, 8);
  access.base = flag(decoding, 15) ? STACK_POINTER : PROGRAM_COUNTER;
  return arm_access(decoding, access, plain_immediate(4 * field(decoding, 0, 8)));
}

static bool decode_push_or_pop(Decoding *decoding) {
  const bool pops = flag(decoding, 11);
  const Transfer access = {.loads = pops,
                           .base = STACK_POINTER,
                           .subtracts = !pops,
                           .is_post_indexed = pops,
                           .writes_back = true};
  const unsigned high = field(decoding, 8, 1) << (pops ? PROGRAM_COUNTER : LINK_REGISTER);
  return arm_multiple(decoding, access, field(decoding, 0, 8) | high);
}

static bool decode_multiple(Decoding *decoding) {
  const Transfer access = {.loads = flag(decoding, 11),
                           .base = low_register(decoding, 8),
                           .is_post_indexed = true,
                           .writes_back = true};
  return arm_multiple(decoding, access, field(decoding, 0, 8));
}

// ---- Control

static bool decode_branch_on_zero(Decoding *decoding) {
  return arm_branch_on_zero(decoding, low_register(decoding, 0),
                            field(decoding, 9, 1) << 6 | field(decoding, 3, 5) << 1,
                            !flag(decoding, 11));
}

static bool decode_conditional(Decoding *decoding) {
  set_operand(decoding, CONDITION, field(decoding, 8, 4));
  return arm_branch(decoding, arm_immediate(decoding->word, NARROW_CONDITIONAL), LINK_NONE);
}

static bool decode_branch(Decoding *decoding) {
  return arm_branch(decoding, arm_immediate(decoding->word, NARROW_BRANCH), LINK_NONE);
}

bool arm_decode_narrow(Decoding *decoding) {
  static const Encoding TABLE[] = {{0xf800, 0x1800, decode_add_three},
                                   {0xe000, 0x0000, decode_shift},
                                   {0xe000, 0x2000, decode_with_byte},
                                   {0xfc00, 0x4000, decode_two_registers},
                                   {0xfc00, 0x4400, decode_high_registers},
                                   {0xf800, 0x4800, decode_stack_or_literal},
                                   {0xf000, 0x5000, decode_register_offset},
                                   {0xe000, 0x6000, decode_immediate_offset},
                                   {0xf000, 0x8000, decode_immediate_offset},
                                   {0xf000, 0x9000, decode_stack_or_literal},
                                   {0xf000, 0xa000, decode_address},
                                   {0xff00, 0xb000, decode_stack_step},
                                   {0xf500, 0xb100, decode_branch_on_zero},
                                   {0xff00, 0xb200, decode_extend},
                                   {0xf600, 0xb400, decode_push_or_pop},
                                   {0xffe0, 0xb660, decode_as_no_operation}, // cps
                                   {0xffc0, 0xba80, decode_as_trap},         // hlt
                                   {0xff00, 0xba00, decode_reverse},
                                   {0xff00, 0xbe00, decode_as_trap},
                                   {0xff00, 0xbf00, decode_as_no_operation},
                                   {0xf000, 0xc000, decode_multiple},
                                   {0xff00, 0xde00, decode_as_trap},
                                   {0xff00, 0xdf00, decode_as_system_call},
                                   {0xf000, 0xd000, decode_conditional},
                                   {0xf800, 0xe000, decode_branch},
                                   {0, 0, decode_as_unsupported}};
  return decode_by_table(decoding, TABLE);
}
