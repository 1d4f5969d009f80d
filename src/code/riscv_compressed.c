// Each compressed instruction is short for one full instruction, which is rebuilt here.
#include "base/arena.h"
#include "code/riscv_encoding.h"

enum {
  SIZE_WORD = 2,
  SIZE_DOUBLE = 3,
  EBREAK = 0x00100073
};

static uint32_t r_type(Opcode opcode, unsigned funct7, unsigned funct3, unsigned rd, unsigned rs1,
                       unsigned rs2) {
  return funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode;
}

static uint32_t i_type(Opcode opcode, unsigned funct3, unsigned rd, unsigned rs1, int64_t value) {
  return with_immediate(r_type(opcode, 0, funct3, rd, rs1, 0), LAYOUT_I, value);
}

static uint32_t s_type(Opcode opcode, unsigned size, unsigned rs2, unsigned rs1, int64_t value) {
  return with_immediate(r_type(opcode, 0, size, 0, rs1, rs2), LAYOUT_S, value);
}

// Three bits name one of x8 to x15.
static unsigned popular(uint32_t half, unsigned at) {
  return 8 + bits_at(half, at, 3);
}

// The same numbers mean flw and fsw on RV32, and ld and sd on RV64.
static uint32_t expand_access(uint32_t half, unsigned xlen, bool on_stack) {
  const unsigned kind = bits_at(half, 13, 2);
  const bool is_float = kind == 1 || (kind == 3 && xlen == 32);
  const bool is_double = kind == 1 || (kind == 3 && xlen == 64);
  const bool stores = bits_at(half, 15, 1);
  const ImmediateLayout layout = !on_stack ? LAYOUT_C_WORD
                                 : stores  ? LAYOUT_C_STACK_STORE_WORD
                                           : LAYOUT_C_STACK_LOAD_WORD;
  const int64_t offset = immediate_in(half, layout + is_double);
  const unsigned size = is_double ? SIZE_DOUBLE : SIZE_WORD;
  const unsigned base = on_stack ? STACK_POINTER : popular(half, 7);
  const unsigned value = on_stack ? bits_at(half, stores ? 2 : 7, 5) : popular(half, 2);
  return stores ? s_type(is_float ? OPCODE_STORE_FLOAT : OPCODE_STORE, size, value, base, offset)
                : i_type(is_float ? OPCODE_LOAD_FLOAT : OPCODE_LOAD, size, value, base, offset);
}

// c.lbu, c.lhu, c.lh, c.sb and c.sh
static uint32_t expand_small_access(uint32_t half) {
  const unsigned size = bits_at(half, 10, 1);
  const unsigned low = bits_at(half, 6, 1); // of the offset; for a halfword, whether it has a sign
  const unsigned offset = 2 * bits_at(half, 5, 1) + (size ? 0 : low);
  if (bits_at(half, 12, 1))
    return 0;
  if (bits_at(half, 11, 1))
    return s_type(OPCODE_STORE, size, popular(half, 2), popular(half, 7), offset);
  return i_type(OPCODE_LOAD, size + (size && low ? 0 : 4), popular(half, 2), popular(half, 7),
                offset);
}

// c.zext.b, c.sext.b, c.zext.h, c.sext.h, c.zext.w and c.not
static uint32_t expand_unary(uint32_t half, unsigned xlen) {
  static const uint32_t WORDS[8] = {0x0ff07013, 0x60401013, 0x08004033,
                                    0x60501013, 0x0800003b, 0xfff04013};
  const unsigned kind = bits_at(half, 2, 3);
  const Opcode widened = kind == 2 && xlen == 64 ? OPCODE_REGISTER_WORD : OPCODE_LOAD;
  return WORDS[kind] ? WORDS[kind] | r_type(widened, 0, 0, popular(half, 7), popular(half, 7), 0)
                     : 0;
}

static uint32_t expand_arithmetic(uint32_t half, unsigned xlen) {
  static const struct {
    uint8_t opcode, funct7, funct3;
  } BINARY[] = {{OPCODE_REGISTER, 0x20, 0}, // sub, xor, or, and, subw, addw, mul
                {OPCODE_REGISTER, 0, 4},      {OPCODE_REGISTER, 0, 6},
                {OPCODE_REGISTER, 0, 7},      {OPCODE_REGISTER_WORD, 0x20, 0},
                {OPCODE_REGISTER_WORD, 0, 0}, {OPCODE_REGISTER, 1, 0}};
  const unsigned rd = popular(half, 7);
  const int64_t value = immediate_in(half, LAYOUT_C_SMALL);
  const unsigned kind = bits_at(half, 10, 2);
  const unsigned row = bits_at(half, 12, 1) << 2 | bits_at(half, 5, 2);
  if (kind < 2) // srli, srai
    return i_type(OPCODE_IMMEDIATE, 5, rd, rd, (value & 63) | kind << 10);
  if (kind == 2)
    return i_type(OPCODE_IMMEDIATE, 7, rd, rd, value);
  if (row == COUNT_OF(BINARY))
    return expand_unary(half, xlen);
  return r_type(BINARY[row].opcode, BINARY[row].funct7, BINARY[row].funct3, rd, rd,
                popular(half, 2));
}

static uint32_t expand_jump(uint32_t half, unsigned rd) {
  return with_immediate(rd << 7 | OPCODE_JAL, LAYOUT_J, immediate_in(half, LAYOUT_C_JUMP));
}

static uint32_t expand_quadrant_1(uint32_t half, unsigned xlen) {
  const unsigned rd = bits_at(half, 7, 5);
  const int64_t value = immediate_in(half, LAYOUT_C_SMALL);
  switch (bits_at(half, 13, 3)) {
  case 0:
    return i_type(OPCODE_IMMEDIATE, 0, rd, rd, value);
  case 1:
    return xlen == 32 ? expand_jump(half, RETURN_REGISTER)
                      : i_type(OPCODE_IMMEDIATE_WORD, 0, rd, rd, value);
  case 2:
    return i_type(OPCODE_IMMEDIATE, 0, rd, 0, value);
  case 3:
    if (rd == STACK_POINTER)
      return i_type(OPCODE_IMMEDIATE, 0, rd, rd, immediate_in(half, LAYOUT_C_STACK_STEP));
    return with_immediate((value ? rd : 0) << 7 | OPCODE_LUI, LAYOUT_U, value * 4096);
  case 4:
    return expand_arithmetic(half, xlen);
  case 5:
    return expand_jump(half, 0);
  default:
    return with_immediate(r_type(OPCODE_BRANCH, 0, bits_at(half, 13, 1), 0, popular(half, 7), 0),
                          LAYOUT_B, immediate_in(half, LAYOUT_C_BRANCH));
  }
}

// c.mv, c.add, c.jr, c.jalr and c.ebreak
static uint32_t expand_registers(uint32_t half) {
  const unsigned rd = bits_at(half, 7, 5);
  const unsigned rs2 = bits_at(half, 2, 5);
  const bool is_second = bits_at(half, 12, 1);
  if (rs2)
    return r_type(OPCODE_REGISTER, 0, 0, rd, is_second ? rd : 0, rs2);
  return rd ? i_type(OPCODE_JALR, 0, is_second ? RETURN_REGISTER : 0, rd, 0) : EBREAK;
}

uint32_t riscv_expand(uint32_t half, unsigned xlen) {
  const unsigned quadrant = half & 3;
  const unsigned funct3 = bits_at(half, 13, 3);
  const unsigned rd = bits_at(half, 7, 5);
  if (half == 0) // c.unimp
    return EBREAK;
  if (quadrant == 1)
    return expand_quadrant_1(half, xlen);
  if (funct3 & 3)
    return expand_access(half, xlen, quadrant == 2);
  if (funct3 == 4)
    return quadrant == 2 ? expand_registers(half) : expand_small_access(half);
  if (quadrant == 2)
    return i_type(OPCODE_IMMEDIATE, 1, rd, rd, immediate_in(half, LAYOUT_C_SMALL) & 63);
  return i_type(OPCODE_IMMEDIATE, 0, popular(half, 2), STACK_POINTER,
                immediate_in(half, LAYOUT_C_STACK_ADDRESS));
}
