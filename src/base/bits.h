// Arithmetic on the low `bits` of a word, where `bits` is from 1 to 64.
#ifndef REGAUDIT_BASE_BITS_H
#define REGAUDIT_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;

static inline uint64_t low_mask(unsigned bits) {
  return UINT64_MAX >> (-bits & 63);
}

static inline uint32_t bits_at(uint64_t word, unsigned low, unsigned bits) {
  return (uint32_t)(word >> low & low_mask(bits));
}

static inline int64_t sign_extended(uint64_t value, unsigned bits) {
  return (int64_t)(value << (-bits & 63)) >> (-bits & 63);
}

static inline uint64_t extended(uint64_t value, unsigned bits, bool is_signed) {
  return is_signed ? (uint64_t)sign_extended(value, bits) : value & low_mask(bits);
}

// The number that the bits stand for.
static inline Int128 number_in(uint64_t value, unsigned bits, bool is_signed) {
  return is_signed ? (Int128)sign_extended(value, bits) : (Int128)(value & low_mask(bits));
}

static inline Int128 saturated(Int128 number, unsigned bits, bool is_signed) {
  const Int128 most = low_mask(bits) >> is_signed;
  const Int128 least = is_signed ? -most - 1 : 0;
  return number > most ? most : number < least ? least : number;
}

// Here `bits` is a power of two.
static inline uint64_t rotated_right(uint64_t value, unsigned amount, unsigned bits) {
  value &= low_mask(bits);
  return (value >> (amount & (bits - 1)) | value << (-amount & (bits - 1))) & low_mask(bits);
}

static inline unsigned leading_zeros(uint64_t value, unsigned bits) {
  value &= low_mask(bits);
  return value ? (unsigned)__builtin_clzll(value) - (64 - bits) : bits;
}

// How many bits after the sign are equal to it.
static inline unsigned leading_signs(uint64_t value, unsigned bits) {
  return leading_zeros(sign_extended(value, bits) < 0 ? ~value : value, bits) - 1;
}

// Reverses the order of the units of `unit` bits in each group of `group` bits. Both are powers of
// two.
static inline uint64_t reversed(uint64_t value, unsigned unit, unsigned group) {
  for (; unit < group; unit *= 2) {
    const uint64_t even = UINT64_MAX / (low_mask(unit) + 2);
    value = (value & even) << unit | (value >> unit & even);
  }
  return value;
}

// The low `bits` of `value`, a power of two of them, over and over.
static inline uint64_t replicated(uint64_t value, unsigned bits) {
  return (value & low_mask(bits)) * (UINT64_MAX / low_mask(bits));
}

// An immediate that is scattered over an instruction is a list of these, from its highest bit down.
// The list ends with one that has no bits.
typedef struct BitRun {
  uint8_t in_word, bits, in_value;
} BitRun;

static inline int64_t gathered(uint32_t word, const BitRun *runs, bool is_signed) {
  uint64_t value = 0;
  for (const BitRun *run = runs; run->bits; run++)
    value |= (uint64_t)bits_at(word, run->in_word, run->bits) << run->in_value;
  return (int64_t)extended(value, runs->in_value + runs->bits, is_signed);
}

static inline uint32_t scattered(uint32_t word, const BitRun *runs, int64_t value) {
  for (const BitRun *run = runs; run->bits; run++) {
    word &= ~(uint32_t)(low_mask(run->bits) << run->in_word);
    word |= bits_at((uint64_t)value, run->in_value, run->bits) << run->in_word;
  }
  return word;
}

#endif
