// Rotations, bit tests and counts, byte swaps, BMI and crc32.
#include "emulator/x86/alu.h"

static unsigned width_of(const Instruction *in) {
  return 8U * in->operands[SIZE];
}

static uint64_t low_bits(uint64_t value, uint64_t count) {
  return count < 64 ? value & ((UINT64_C(1) << count) - 1) : value;
}

// rcl and rcr rotate a value that is one bit wider, with CF on top.
static void rotate(Cpu *cpu, const Instruction *in) {
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  const unsigned size = in->operands[SIZE];
  const bool left = mnemonic == MNEMONIC(ROL) || mnemonic == MNEMONIC(RCL);
  const bool through_carry = mnemonic == MNEMONIC(RCL) || mnemonic == MNEMONIC(RCR);
  const unsigned width = 8 * size + through_carry;
  const unsigned count = shift_count(x86_get(cpu, in, 1), size);
  const Uint128 value = x86_get(cpu, in, 0) | (Uint128)(through_carry && carry_flag(cpu))
                                                  << 8 * size;
  const unsigned leftwards = left ? count % width : width - count % width;
  const Uint128 rotated = value << leftwards | value >> (width - leftwards);
  const uint64_t result = (uint64_t)rotated;
  x86_put(cpu, in, 0, result);
  if (count == 0)
    return;
  const bool carry = rotated >> (through_carry ? 8 * size : left ? 0 : 8 * size - 1) & 1;
  const bool overflow = sign_of(result, size) != (left ? carry : sign_of(result << 1, size));
  x86_change_flags(cpu, CF | OF, flag_if(carry, CF) | flag_if(overflow, OF));
}

static void shift_double(Cpu *cpu, const Instruction *in) {
  const unsigned size = in->operands[SIZE];
  const unsigned width = width_of(in);
  const unsigned count = shift_count(x86_get(cpu, in, 2), size);
  const uint64_t a = x86_get(cpu, in, 0);
  const uint64_t b = x86_get(cpu, in, 1);
  if (count == 0) {
    x86_put(cpu, in, 0, a);
    return;
  }
  const bool left = x86_mnemonic(in) == MNEMONIC(SHLD);
  const Uint128 almost =
      left ? ((Uint128)a << width | b) << (count - 1) : ((Uint128)b << width | a) >> (count - 1);
  const uint64_t result = (uint64_t)(left ? almost >> (width - 1) : almost >> 1);
  const bool carry = (left ? almost >> (2 * width - 1) : almost) & 1;
  x86_put(cpu, in, 0, result);
  record_flags(cpu, AFTER_OTHER, size, result,
               flag_if(carry, CF) | flag_if(sign_of(a ^ result, size), OF));
}

// With a register for the bit's number, the operand in memory is the start of a string of bits.
static void test_bit(Cpu *cpu, const Instruction *in) {
  const unsigned size = in->operands[SIZE];
  const int64_t number = sign_extended(x86_get(cpu, in, 1), size);
  const uint64_t bit = UINT64_C(1) << ((uint64_t)number % width_of(in));
  Instruction word = *in;
  if (in->operands[1] != IMMEDIATE)
    word.displacement =
        (int64_t)((uint64_t)in->displacement + ((uint64_t)(number >> 3) & -(uint64_t)size));
  const uint64_t value = x86_get(cpu, &word, 0);
  const ZydisMnemonic mnemonic = x86_mnemonic(in);
  if (mnemonic != MNEMONIC(BT))
    x86_put(cpu, &word, 0,
            mnemonic == MNEMONIC(BTS)   ? value | bit
            : mnemonic == MNEMONIC(BTR) ? value & ~bit
                                        : value ^ bit);
  x86_change_flags(cpu, CF, flag_if(value & bit, CF));
}

// Given 0, processors leave the target as it is, and compilers count on that.
static void scan_bits(Cpu *cpu, const Instruction *in) {
  const uint64_t value = x86_get(cpu, in, 1);
  if (value)
    x86_put(cpu, in, 0,
            (uint64_t)(x86_mnemonic(in) == MNEMONIC(BSF) ? __builtin_ctzll(value)
                                                         : 63 - __builtin_clzll(value)));
  x86_set_flags(cpu, flag_if(value == 0, ZF));
}

static void count_zeros(Cpu *cpu, const Instruction *in) {
  const uint64_t value = x86_get(cpu, in, 1);
  unsigned count = width_of(in);
  if (value && x86_mnemonic(in) == MNEMONIC(TZCNT))
    count = (unsigned)__builtin_ctzll(value);
  else if (value)
    count -= 64 - (unsigned)__builtin_clzll(value);
  x86_put(cpu, in, 0, count);
  x86_set_flags(cpu, flag_if(value == 0, CF) | flag_if(count == 0, ZF));
}

static void count_ones(Cpu *cpu, const Instruction *in) {
  const uint64_t value = x86_get(cpu, in, 1);
  x86_put(cpu, in, 0, (uint64_t)__builtin_popcountll(value));
  x86_set_flags(cpu, flag_if(value == 0, ZF));
}

// bswap and movbe
static void swap_bytes(Cpu *cpu, const Instruction *in) {
  const uint64_t value = x86_get(cpu, in, in->operands[1] != NOWHERE);
  x86_put(cpu, in, 0, __builtin_bswap64(value) >> (64 - width_of(in)));
}

static void crc32(Cpu *cpu, const Instruction *in) {
  const uint64_t castagnoli = 0x82f63b78;
  uint64_t crc = (uint32_t)x86_get(cpu, in, 0) ^ x86_get(cpu, in, 1);
  for (unsigned i = 0; i < 8U * in->operands[SOURCE_SIZE]; i++)
    crc = crc >> 1 ^ (crc & 1 ? castagnoli : 0);
  x86_put(cpu, in, 0, crc);
}

static void manipulate_with_flags(Cpu *cpu, const Instruction *in) {
  const uint64_t a = x86_get(cpu, in, 1);
  const uint64_t b = in->operands[2] == NOWHERE ? 0 : x86_get(cpu, in, 2);
  uint64_t result = 0;
  bool carry = false;
  switch (x86_mnemonic(in)) {
  case MNEMONIC(ANDN):
    result = ~a & b;
    break;
  case MNEMONIC(BEXTR):
    result = (uint8_t)b < 64 ? low_bits(a >> (uint8_t)b, (uint8_t)(b >> 8)) : 0;
    break;
  case MNEMONIC(BZHI):
    result = low_bits(a, (uint8_t)b);
    carry = (uint8_t)b >= width_of(in);
    break;
  case MNEMONIC(BLSI):
    result = a & -a;
    carry = a != 0;
    break;
  default:
    result = x86_mnemonic(in) == MNEMONIC(BLSR) ? a & (a - 1) : a ^ (a - 1);
    carry = a == 0;
  }
  x86_put(cpu, in, 0, record_flags(cpu, AFTER_OTHER, in->operands[SIZE], result, carry));
}

static uint64_t scatter_or_gather(uint64_t value, uint64_t mask, bool scatters) {
  uint64_t result = 0;
  for (uint64_t packed = 1; mask; mask &= mask - 1, packed <<= 1) {
    const uint64_t spread = mask & -mask;
    if (value & (scatters ? packed : spread))
      result |= scatters ? spread : packed;
  }
  return result;
}

static uint64_t manipulated(ZydisMnemonic mnemonic, unsigned size, uint64_t a, uint64_t b) {
  const unsigned count = shift_count(b, size);
  switch (mnemonic) {
  case MNEMONIC(SHLX):
    return a << count;
  case MNEMONIC(SHRX):
    return a >> count;
  case MNEMONIC(SARX):
    return (uint64_t)(sign_extended(a, size) >> count);
  case MNEMONIC(RORX):
    return a >> count | a << shift_count(-(uint64_t)count, size);
  default:
    return scatter_or_gather(a, b, mnemonic == MNEMONIC(PDEP));
  }
}

static void manipulate(Cpu *cpu, const Instruction *in) {
  const uint64_t a = x86_get(cpu, in, 1);
  x86_put(cpu, in, 0, manipulated(x86_mnemonic(in), in->operands[SIZE], a, x86_get(cpu, in, 2)));
}

// clang-format off
Handler *x86_bits_handler(const Instruction *in) {
  switch (x86_mnemonic(in)) {
  case MNEMONIC(ROL): case MNEMONIC(ROR): case MNEMONIC(RCL): case MNEMONIC(RCR): return rotate;
  case MNEMONIC(SHLD): case MNEMONIC(SHRD): return shift_double;
  case MNEMONIC(BT): case MNEMONIC(BTS): case MNEMONIC(BTR): case MNEMONIC(BTC): return test_bit;
  case MNEMONIC(BSF): case MNEMONIC(BSR): return scan_bits;
  case MNEMONIC(TZCNT): case MNEMONIC(LZCNT): return count_zeros;
  case MNEMONIC(POPCNT): return count_ones;
  case MNEMONIC(BSWAP): case MNEMONIC(MOVBE): return swap_bytes;
  case MNEMONIC(CRC32): return crc32;
  case MNEMONIC(ANDN): case MNEMONIC(BEXTR): case MNEMONIC(BZHI): case MNEMONIC(BLSI):
  case MNEMONIC(BLSR): case MNEMONIC(BLSMSK):
    return manipulate_with_flags;
  case MNEMONIC(SHLX): case MNEMONIC(SHRX): case MNEMONIC(SARX): case MNEMONIC(RORX):
  case MNEMONIC(PDEP): case MNEMONIC(PEXT):
    return manipulate;
  default: return NULL;
  }
}
// clang-format on
