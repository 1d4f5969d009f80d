// What compilers call where the processor has no instruction, for when neither libgcc nor
// compiler-rt is at hand. In their names "si", "di" and "ti" are integers of 4, 8 and 16 bytes, and
// "sf" and "df" are float and double.
#include "emulator/libc/table.h"

#include <math.h>

__extension__ typedef unsigned __int128 Wide;
__extension__ typedef __int128 SignedWide;

static bool has(Guest *guest, const char *part) {
  return strstr(running_name(guest), part) != NULL;
}

static bool is_aeabi(Guest *guest) {
  return str_starts_with(running_name(guest), "__aeabi_");
}

static unsigned integer_size(Guest *guest) {
  if (is_aeabi(guest))
    return has(guest, "idiv") || has(guest, "i2") || has(guest, "iz") ? 4 : 8;
  const bool is_wide = has(guest, "ti2") || has(guest, "ti3") || has(guest, "fti") ||
                       has(guest, "tisf") || has(guest, "tidf");
  if (is_wide && (word_size(guest) != 8 || guest_format(guest) == FORMAT_COFF))
    give_up_as_missing(guest);
  return is_wide ? 16 : has(guest, "si") ? 4 : 8;
}

static Wide next_operand(CallArguments *arguments, unsigned size, bool is_signed) {
  const uint64_t low = next_integer(arguments, size < 8 ? size : 8);
  if (size > 8)
    return (Wide)next_word(arguments) << 64 | low;
  return is_signed ? (Wide)signed_of_size(low, size) : low;
}

static void return_operand(Guest *guest, Wide value, unsigned size) {
  if (size > 8)
    return_pair(guest, (uint64_t)value, (uint64_t)(value >> 64));
  else if (size == 8)
    return_int64(guest, (uint64_t)value);
  else
    return_int(guest, (int32_t)value);
}

// ARM's return the remainder too, in the registers after the quotient.
static void run_divide(Guest *guest) {
  const unsigned size = integer_size(guest);
  const bool is_signed = !has(guest, "_u");
  CallArguments arguments = arguments_from(guest, 0);
  const Wide a = next_operand(&arguments, size, is_signed);
  const Wide b = next_operand(&arguments, size, is_signed);
  if (!b)
    guest_die(guest, "runs into a division by zero");
  const Wide quotient = !is_signed      ? a / b
                        : b == ~(Wide)0 ? -a
                                        : (Wide)((SignedWide)a / (SignedWide)b);
  const Wide remainder = a - quotient * b;
  return_operand(guest, has(guest, "div") ? quotient : remainder, size);
  for (unsigned i = 0; is_aeabi(guest) && i < size / 4; i++) {
    const unsigned number = guest_abi(guest)->arguments[size / 4 + i];
    guest_cpu(guest)->registers[number] = (uint32_t)(remainder >> 32 * i);
    guest_set_known(guest, REGISTER_BIT(number));
  }
}

static void run_multiply(Guest *guest) {
  const unsigned size = integer_size(guest);
  CallArguments arguments = arguments_from(guest, 0);
  const Wide a = next_operand(&arguments, size, false);
  return_operand(guest, a * next_operand(&arguments, size, false), size);
}

static void run_shift(Guest *guest) {
  const unsigned size = integer_size(guest);
  const bool is_signed = has(guest, "ashr") || has(guest, "lasr");
  CallArguments arguments = arguments_from(guest, 0);
  const Wide value = next_operand(&arguments, size, is_signed);
  const unsigned count = next_integer(&arguments, 4) & 127;
  return_operand(guest,
                 has(guest, "ashl") || has(guest, "llsl") ? value << count
                 : is_signed                              ? (Wide)((SignedWide)value >> count)
                                                          : value >> count,
                 size);
}

static void run_bits(Guest *guest) {
  const unsigned size = has(guest, "si2") ? 4 : 8;
  CallArguments arguments = arguments_from(guest, 0);
  const uint64_t value = next_integer(&arguments, size);
  if (has(guest, "bswap"))
    return_operand(guest, __builtin_bswap64(value) >> (64 - 8 * size), size);
  else if (has(guest, "clz"))
    return_int(guest, (value ? __builtin_clzll(value) : 64) - (64 - 8 * (int)size));
  else if (has(guest, "ctz") || has(guest, "ffs"))
    return_int(guest, __builtin_ffsll((long long)value) - has(guest, "ctz"));
  else
    return_int(guest, __builtin_popcountll(value) & (has(guest, "parity") ? 1 : 127));
}

// ---- Floating point. ARM's take it in integer registers, whatever the calling convention.

static bool is_double(Guest *guest) {
  return is_aeabi(guest) ? has(guest, "_d") || has(guest, "2d") : has(guest, "df");
}

static double next_real(CallArguments *arguments, bool wide) {
  if (!is_aeabi(arguments->guest))
    return wide ? next_double(arguments) : next_float(arguments);
  union {
    uint64_t bits;
    float narrow;
    double wide;
  } value = {next_integer(arguments, wide ? 8 : 4)};
  return wide ? value.wide : value.narrow;
}

static void return_real(Guest *guest, double value, bool wide) {
  uint64_t bits = 0;
  if (wide)
    memcpy(&bits, &value, sizeof value);
  else
    memcpy(&bits, &(float){(float)value}, sizeof(float));
  if (is_aeabi(guest))
    return_int64(guest, bits);
  else if (wide)
    return_double(guest, value);
  else
    return_float(guest, (float)value);
}

static void run_real_arithmetic(Guest *guest) {
  const bool wide = is_double(guest);
  CallArguments arguments = arguments_from(guest, 0);
  const double a = next_real(&arguments, wide);
  const double b = next_real(&arguments, wide);
  return_real(guest,
              has(guest, "add")   ? a + b
              : has(guest, "sub") ? a - b
              : has(guest, "mul") ? a * b
                                  : a / b,
              wide);
}

// ARM's answer yes or no. The others give an order, which for a NaN makes their test fail.
static void run_real_comparison(Guest *guest) {
  CallArguments arguments = arguments_from(guest, 0);
  const double a = next_real(&arguments, is_double(guest));
  const double b = next_real(&arguments, is_double(guest));
  const bool greater = has(guest, "gt") || has(guest, "ge");
  if (has(guest, "un"))
    return_int(guest, isunordered(a, b));
  else if (!is_aeabi(guest))
    return_int(guest, !isunordered(a, b) ? ORDER_OF(a, b) : greater ? -1 : 1);
  else if (a == b)
    return_int(guest, !str_ends_with(running_name(guest), "t"));
  else
    return_int(guest, greater ? a > b : !has(guest, "eq") && a < b);
}

static void run_to_real(Guest *guest) {
  const bool is_signed = !has(guest, "un") && !has(guest, "_u");
  CallArguments arguments = arguments_from(guest, 0);
  const Wide value = next_operand(&arguments, integer_size(guest), is_signed);
  return_real(guest, is_signed ? (double)(SignedWide)value : (double)value, is_double(guest));
}

static void run_to_integer(Guest *guest) {
  CallArguments arguments = arguments_from(guest, 0);
  const double value = next_real(&arguments, is_double(guest));
  const Wide magnitude = fabs(value) < 0x1p128 ? (Wide)fabs(value) : 0;
  return_operand(guest, value < 0 ? -magnitude : magnitude, integer_size(guest));
}

static void run_change_precision(Guest *guest) {
  const bool widens = has(guest, "extend") || has(guest, "f2d");
  CallArguments arguments = arguments_from(guest, 0);
  return_real(guest, next_real(&arguments, !widens), widens);
}

const Model arithmetic_models[] = {
    IF_MISSING("__{,u}{div,mod}{si,di,ti}3 __aeabi_{,u}{idiv,idivmod,ldivmod}", run_divide),
    IF_MISSING("__mul{si,di,ti}3 __aeabi_lmul", run_multiply),
    IF_MISSING("__{ashl,ashr,lshr}{di,ti}3 __aeabi_{llsl,llsr,lasr}", run_shift),
    IF_MISSING("__{bswap,clz,ctz,ffs,parity,popcount}{si,di}2", run_bits),
    IF_MISSING("__{add,sub,mul,div}{s,d}f3 __aeabi_{f,d}{add,sub,mul,div}", run_real_arithmetic),
    IF_MISSING("__{eq,ne,lt,le,gt,ge,unord}{s,d}f2 __aeabi_{f,d}cmp{eq,lt,le,gt,ge,un}",
               run_real_comparison),
    IF_MISSING("__float{,un}{si,di,ti}{s,d}f __aeabi_{,u}{i,l}2{f,d}", run_to_real),
    IF_MISSING("__fix{,uns}{s,d}f{si,di,ti} __aeabi_{f,d}2{,u}{i,l}z", run_to_integer),
    IF_MISSING("__extendsfdf2 __truncdfsf2 __aeabi_{f2d,d2f}", run_change_precision),
    END_OF_MODELS};
