// Arguments and results, by the Abi table alone.
#include "emulator/libc/call.h"

#include <math.h>

enum {
  SAVED_VECTOR = 16 // bytes in a register save area
};

static Address stack_arguments(Guest *guest) {
  const Abi *abi = guest_abi(guest);
  const unsigned pushed = abi->link_register == NO_REGISTER ? word_size(guest) : 0;
  return guest_cpu(guest)->registers[abi->stack_pointer] + pushed + abi->home_space;
}

bool argument_is_known(Guest *guest, unsigned index) {
  const Abi *abi = guest_abi(guest);
  return index >= abi->argument_count ||
         !guest_is_unknown(guest, REGISTER_BIT(abi->arguments[index]));
}

uint64_t argument(Guest *guest, unsigned index) {
  const Abi *abi = guest_abi(guest);
  if (index >= abi->argument_count) {
    CallArguments rest = arguments_from(guest, index);
    return next_word(&rest);
  }
  if (guest_is_unknown(guest, REGISTER_BIT(abi->arguments[index])))
    guest_needs_unknown(guest);
  return guest_cpu(guest)->registers[abi->arguments[index]];
}

CallArguments arguments_from(Guest *guest, unsigned index) {
  const unsigned count = guest_abi(guest)->argument_count;
  const uint64_t on_stack = index > count ? index - count : 0;
  return (CallArguments){.guest = guest,
                         .words = index - (unsigned)on_stack,
                         .stack = stack_arguments(guest) + on_stack * word_size(guest)};
}

static void use_up_registers(CallArguments *arguments) {
  arguments->words = guest_abi(arguments->guest)->argument_count;
  arguments->floats = guest_abi(arguments->guest)->float_argument_count;
}

CallArguments variadic_arguments(Guest *guest, unsigned index) {
  CallArguments arguments = arguments_from(guest, index);
  arguments.variadic = true;
  if (guest_abi(guest)->variadics_on_stack)
    use_up_registers(&arguments);
  return arguments;
}

CallArguments listed_arguments(Guest *guest, unsigned index) {
  Cpu *cpu = guest_cpu(guest);
  const Address list = argument(guest, index);
  CallArguments arguments = {.guest = guest, .stack = list, .variadic = true};
  use_up_registers(&arguments);
  if (guest_abi(guest)->va_list == VA_LIST_X86_64) {
    const Address area = cpu_load(cpu, list + 16, 8);
    arguments.saved_words = (SavedRegisters){area + cpu_load(cpu, list, 4), area + 48};
    arguments.saved_floats = (SavedRegisters){area + cpu_load(cpu, list + 4, 4), area + 176};
    arguments.stack = cpu_load(cpu, list + 8, 8);
  } else if (guest_abi(guest)->va_list == VA_LIST_AARCH64) {
    SavedRegisters *const areas[] = {&arguments.saved_words, &arguments.saved_floats};
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
      const Address top = cpu_load(cpu, list + 8 + 8 * i, 8);
      const int64_t offset = signed_of_size(cpu_load(cpu, list + 24 + 4 * i, 4), 4);
      *areas[i] = (SavedRegisters){top + (uint64_t)offset, top};
    }
    arguments.stack = cpu_load(cpu, list, 8);
  }
  return arguments;
}

static bool may_read(CallArguments *arguments, RegisterSet source) {
  if (!guest_is_unknown(arguments->guest, source))
    return true;
  if (!arguments->tolerant)
    guest_needs_unknown(arguments->guest);
  arguments->met_unknown = true;
  return false;
}

static void align_stack(CallArguments *arguments, unsigned size) {
  if (!guest_abi(arguments->guest)->packs_stack)
    arguments->stack = round_up(arguments->stack, size);
}

// Where the next argument that is in no register lies.
static Address next_in_memory(CallArguments *arguments, SavedRegisters *saved, unsigned saved_size,
                              unsigned size) {
  if (saved && saved->next < saved->end)
    return (saved->next += saved_size) - saved_size;
  const unsigned slot = (unsigned)round_up(size, word_size(arguments->guest));
  align_stack(arguments, slot);
  arguments->stack += slot;
  return arguments->stack - slot;
}

static uint64_t next_in_word(CallArguments *arguments, unsigned size) {
  const Abi *abi = guest_abi(arguments->guest);
  Cpu *cpu = guest_cpu(arguments->guest);
  if (arguments->words >= abi->argument_count)
    return cpu_load(cpu, next_in_memory(arguments, &arguments->saved_words, 8, size), size);
  const unsigned number = abi->arguments[arguments->words++];
  return may_read(arguments, REGISTER_BIT(number)) ? unsigned_of_size(cpu->registers[number], size)
                                                   : 0;
}

uint64_t next_word(CallArguments *arguments) {
  return next_in_word(arguments, word_size(arguments->guest));
}

// A value of two words starts at an even register, or at an even word of the stack.
static void next_two_words(CallArguments *arguments, uint64_t halves[2]) {
  arguments->words += arguments->words & 1;
  if (arguments->words >= guest_abi(arguments->guest)->argument_count)
    align_stack(arguments, 2 * word_size(arguments->guest));
  halves[0] = next_word(arguments);
  halves[1] = next_word(arguments);
}

uint64_t next_integer(CallArguments *arguments, unsigned size) {
  if (size <= word_size(arguments->guest))
    return next_in_word(arguments, size);
  uint64_t halves[2];
  next_two_words(arguments, halves);
  return halves[0] | halves[1] << 32;
}

static bool has_float_registers(const Abi *abi, unsigned size) {
  return abi->float_argument_count && !(abi->doubles_as_integers && size > sizeof(float));
}

static bool floats_are_integers(const CallArguments *arguments, unsigned size) {
  const Abi *abi = guest_abi(arguments->guest);
  return !has_float_registers(abi, size) ||
         (arguments->variadic && abi->variadic_floats_as_integers);
}

static void next_in_vector(CallArguments *arguments, void *value, unsigned size) {
  const Abi *abi = guest_abi(arguments->guest);
  Cpu *cpu = guest_cpu(arguments->guest);
  unsigned *used = abi->positional ? &arguments->words : &arguments->floats;
  if (*used >= abi->float_argument_count) {
    cpu_read(cpu, next_in_memory(arguments, &arguments->saved_floats, SAVED_VECTOR, size), value,
             size);
    return;
  }
  // No model takes both singles and doubles.
  const unsigned sharing = abi->packs_singles && size == sizeof(float) ? 2 : 1;
  const unsigned number = abi->first_float + *used / sharing;
  if (may_read(arguments, VECTOR_BIT(number)))
    memcpy(value, &cpu->vectors[number].u32[*used % sharing], size);
  ++*used;
}

static void next_real(CallArguments *arguments, void *value, unsigned size) {
  if (floats_are_integers(arguments, size)) {
    const uint64_t bits = next_integer(arguments, size);
    memcpy(value, &bits, size);
  } else {
    next_in_vector(arguments, value, size);
  }
}

float next_float(CallArguments *arguments) {
  float value = 0;
  next_real(arguments, &value, sizeof value);
  return value;
}

double next_double(CallArguments *arguments) {
  double value = 0;
  next_real(arguments, &value, sizeof value);
  return value;
}

// The x87 format and IEEE's quadruple precision share their 16 bits of sign and exponent.
static double double_of_extended(uint64_t significand, unsigned sign_and_exponent) {
  const int exponent = (int)(sign_and_exponent & 0x7fff);
  double value = ldexp((double)significand, exponent - 16383 - 63);
  if (exponent == 0x7fff)
    value = significand << 1 ? NAN : INFINITY;
  return sign_and_exponent & 0x8000 ? -value : value;
}

double next_long_double(CallArguments *arguments) {
  const Abi *abi = guest_abi(arguments->guest);
  // MinGW's own functions take x87's format, where Microsoft's have only double.
  const bool is_mingw =
      abi->positional && str_starts_with(running_name(arguments->guest), "__mingw_");
  if (abi->long_double_size == sizeof(double) && !is_mingw)
    return next_double(arguments);
  if (abi->va_list == VA_LIST_X86_64 || abi->positional) {
    Cpu *cpu = guest_cpu(arguments->guest);
    const Address at = abi->positional ? next_word(arguments) : next_in_memory(arguments, 0, 0, 16);
    return double_of_extended(cpu_load(cpu, at, 8), (unsigned)cpu_load(cpu, at + 8, 2));
  }
  uint64_t halves[2] = {0};
  if (floats_are_integers(arguments, sizeof halves))
    next_two_words(arguments, halves);
  else
    next_in_vector(arguments, halves, sizeof halves);
  const uint64_t fraction = halves[1] << 16 | halves[0] >> 48;
  return double_of_extended((uint64_t)1 << 63 | fraction >> 1, (unsigned)(halves[1] >> 48));
}

Address result_address(Guest *guest) {
  return result_arguments(guest) ? argument(guest, 0)
                                 : guest_cpu(guest)->registers[guest_abi(guest)->indirect_result];
}

void return_word(Guest *guest, uint64_t value) {
  const Platform *platform = guest_platform(guest);
  guest_cpu(guest)->registers[platform->abi->results[0]] =
      unsigned_of_size(value, platform->pointer_size);
}

// RISC-V wants it sign-extended, and the others do not mind.
void return_int(Guest *guest, int32_t value) {
  return_word(guest, (uint64_t)(int64_t)value);
}

void return_pair(Guest *guest, uint64_t first, uint64_t second) {
  return_word(guest, first);
  guest_cpu(guest)->registers[guest_abi(guest)->results[1]] =
      unsigned_of_size(second, word_size(guest));
}

void return_int64(Guest *guest, uint64_t value) {
  if (word_size(guest) == sizeof value)
    return_word(guest, value);
  else
    return_pair(guest, value, value >> 32);
}

static void return_real(Guest *guest, uint64_t bits, unsigned size) {
  const Abi *abi = guest_abi(guest);
  if (abi->return_real) {
    abi->return_real(guest_cpu(guest), bits, size);
    return;
  }
  if (!has_float_registers(abi, size)) {
    return_int64(guest, bits);
    return;
  }
  guest_cpu(guest)->vectors[abi->first_float].u64[0] = bits;
  guest_set_known(guest, VECTOR_BIT(abi->first_float));
}

// RISC-V wants ones above it.
void return_float(Guest *guest, float value) {
  uint64_t bits = UINT64_MAX;
  memcpy(&bits, &value, sizeof value);
  return_real(guest, bits, sizeof value);
}

void return_double(Guest *guest, double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return_real(guest, bits, sizeof value);
}

void return_unknown(Guest *guest, const char *what) {
  const Abi *abi = guest_abi(guest);
  guest_set_unknown(guest,
                    REGISTER_BIT(abi->results[0]) | REGISTER_BIT(abi->results[1]) |
                        VECTOR_BIT(abi->first_float),
                    what);
}

uint64_t known_result_of(Guest *guest, Address function, const uint64_t *arguments, size_t count) {
  const uint64_t result = guest_call(guest, function, arguments, count);
  if (guest_call_was_unknown(guest))
    guest_needs_unknown(guest);
  return result;
}

_Noreturn void continue_in(Guest *guest, Address function) {
  guest_resume(guest, guest_depth(guest), function);
}

_Noreturn void give_up_as_missing(Guest *guest) {
  guest_give_up(guest, "calls %s, which is not at hand", running_name(guest));
}

// Naming no register keeps the result registers from being taken as known.
void do_nothing(Guest *guest) {
  guest_set_unknown(guest, 0, NULL);
}

void return_zero(Guest *guest) {
  return_word(guest, 0);
}

void return_one(Guest *guest) {
  return_word(guest, 1);
}

void return_first_argument(Guest *guest) {
  return_word(guest, argument(guest, 0));
}
