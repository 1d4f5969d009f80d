// <math.h>, by the host's. The forms for float are computed in double precision and rounded.
#include "emulator/libc/table.h"

#include <math.h>

// One list gives both the models and their rows.
// clang-format off
#define UNARY(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) \
  X(exp) X(exp2) X(exp10) X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log10) X(log1p) X(log2) \
  X(logb) X(nearbyint) X(rint) X(round) X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
#define BINARY(X) X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(pow) X(remainder)
// clang-format on

#define exp10(x) pow(10, x)

// erf() is the one name that ends in "f" and takes a double.
static bool is_for_float(Guest *guest) {
  const char *name = running_name(guest);
  return (str_ends_with(name, "f") || str_ends_with(name, "f_finite")) && !str_equal(name, "erf") &&
         !str_equal(name, "modf");
}

static CallArguments operands(Guest *guest) {
  CallArguments arguments = arguments_from(guest, 0);
  arguments.tolerant = true;
  return arguments;
}

static double next_operand(CallArguments *arguments) {
  return is_for_float(arguments->guest) ? next_float(arguments) : next_double(arguments);
}

static void return_result(const CallArguments *arguments, double value) {
  if (is_for_float(arguments->guest))
    return_float(arguments->guest, (float)value);
  else
    return_double(arguments->guest, value);
  if (arguments->met_unknown)
    return_unknown(arguments->guest, NULL);
}

#define DEFINE_UNARY(name)                                                                         \
  static void run_##name(Guest *guest) {                                                           \
    CallArguments arguments = operands(guest);                                                     \
    return_result(&arguments, name(next_operand(&arguments)));                                     \
  }
#define DEFINE_BINARY(name)                                                                        \
  static void run_##name(Guest *guest) {                                                           \
    CallArguments arguments = operands(guest);                                                     \
    const double first = next_operand(&arguments);                                                 \
    return_result(&arguments, name(first, next_operand(&arguments)));                              \
  }
#define ROW(name) FUNCTION(#name "{,f} __" #name "{,f}_finite", run_##name),

UNARY(DEFINE_UNARY)
BINARY(DEFINE_BINARY)

static void store_operand(Guest *guest, Address address, double value) {
  if (is_for_float(guest))
    cpu_write(guest_cpu(guest), address, &(float){(float)value}, sizeof(float));
  else
    cpu_write(guest_cpu(guest), address, &value, sizeof value);
}

static void run_ldexp(Guest *guest) {
  CallArguments arguments = operands(guest);
  const double value = next_operand(&arguments);
  return_result(&arguments, ldexp(value, (int32_t)next_integer(&arguments, 4)));
}

static void run_frexp(Guest *guest) {
  CallArguments arguments = arguments_from(guest, 0);
  int exponent = 0;
  const double fraction = frexp(next_operand(&arguments), &exponent);
  store_int(guest, next_word(&arguments), exponent);
  return_result(&arguments, fraction);
}

static void run_modf(Guest *guest) {
  CallArguments arguments = arguments_from(guest, 0);
  double whole = 0;
  const double fraction = modf(next_operand(&arguments), &whole);
  store_operand(guest, next_word(&arguments), whole);
  return_result(&arguments, fraction);
}

static void run_sincos(Guest *guest) {
  CallArguments arguments = arguments_from(guest, 0);
  const double angle = next_operand(&arguments);
  store_operand(guest, next_word(&arguments), sin(angle));
  store_operand(guest, next_word(&arguments), cos(angle));
}

static void run_fma(Guest *guest) {
  CallArguments arguments = operands(guest);
  const double a = next_operand(&arguments);
  const double b = next_operand(&arguments);
  return_result(&arguments, fma(a, b, next_operand(&arguments)));
}

static void run_nextafter(Guest *guest) {
  CallArguments arguments = operands(guest);
  const double from = next_operand(&arguments);
  const double to = next_operand(&arguments);
  return_result(&arguments,
                is_for_float(guest) ? nextafterf((float)from, (float)to) : nextafter(from, to));
}

static void run_llround(Guest *guest) {
  CallArguments arguments = arguments_from(guest, 0);
  return_int64(guest, (uint64_t)llround(next_operand(&arguments)));
}

static void run_llrint(Guest *guest) {
  CallArguments arguments = arguments_from(guest, 0);
  return_int64(guest, (uint64_t)llrint(next_operand(&arguments)));
}

static void run_nan(Guest *guest) {
  const CallArguments arguments = operands(guest);
  return_result(&arguments, NAN);
}

const Model math_models[] = {
    UNARY(ROW) BINARY(ROW) FUNCTION("{ldexp,scalbn}{,f}", run_ldexp),
    FUNCTION("frexp{,f}", run_frexp),
    FUNCTION("modf{,f}", run_modf),
    FUNCTION("sincos{,f}", run_sincos),
    FUNCTION("fma{,f}", run_fma),
    FUNCTION("nextafter{,f}", run_nextafter),
    FUNCTION("{l,ll}round{,f}", run_llround),
    FUNCTION("{l,ll}rint{,f}", run_llrint),
    FUNCTION("nan{,f}", run_nan),
    FUNCTION("fe{get,set}{round,env} fe{clear,test,raise,hold,enable,disable}except feupdateenv",
             return_zero),
    END_OF_MODELS};
