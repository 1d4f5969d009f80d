// How a model reads its arguments and sets its result, under any calling convention.
//
// A "word" is an integer or pointer that fits a register. Reading an argument that is unknown ends
// the run, so a model reads only those that it needs.
#ifndef REGAUDIT_EMULATOR_LIBC_CALL_H
#define REGAUDIT_EMULATOR_LIBC_CALL_H

#include "emulator/guest.h"

static inline unsigned word_size(const Guest *guest) {
  return guest_platform(guest)->pointer_size;
}

static inline const Abi *guest_abi(const Guest *guest) {
  return guest_platform(guest)->abi;
}

static inline Format guest_format(const Guest *guest) {
  return guest_platform(guest)->format;
}

// The low `size` bytes of a value, extended.
static inline uint64_t unsigned_of_size(uint64_t value, unsigned size) {
  return size >= 8 ? value : value & (((uint64_t)1 << size * 8) - 1);
}

static inline int64_t signed_of_size(uint64_t value, unsigned size) {
  const unsigned spare = size >= 8 ? 0 : 64 - size * 8;
  return (int64_t)(value << spare) >> spare;
}

static inline uint64_t round_up(uint64_t value, uint64_t power_of_two) {
  return (value + power_of_two - 1) & ~(power_of_two - 1);
}

// One model may stand in for a family of functions, and tell them apart by this.
static inline const char *running_name(const Guest *guest) {
  return guest_model_name(guest);
}

// ---- Arguments by position, where only words come before them

uint64_t argument(Guest *guest, unsigned index);
bool argument_is_known(Guest *guest, unsigned index);

static inline int32_t int_argument(Guest *guest, unsigned index) {
  return (int32_t)argument(guest, index);
}

// ---- Arguments in a row, of any type

// The part of a va_list's register save area that is still to be read.
typedef struct SavedRegisters {
  Address next;
  Address end;
} SavedRegisters;

typedef struct CallArguments {
  Guest *guest;
  unsigned words; // how many registers of each class are used up
  unsigned floats;
  SavedRegisters saved_words;
  SavedRegisters saved_floats;
  Address stack;
  bool variadic;
  bool tolerant; // an unknown register reads as zero, and sets `met_unknown`
  bool met_unknown;
} CallArguments;

// Each starts after `index` words: at a declared argument, at "...", or in the va_list there.
CallArguments arguments_from(Guest *guest, unsigned index);
CallArguments variadic_arguments(Guest *guest, unsigned index);
CallArguments listed_arguments(Guest *guest, unsigned index);

// `size` is at most 8. The value is zero-extended.
uint64_t next_integer(CallArguments *arguments, unsigned size);
uint64_t next_word(CallArguments *arguments);
float next_float(CallArguments *arguments);
double next_double(CallArguments *arguments);
double next_long_double(CallArguments *arguments); // rounded

// ---- Results

// Of a function that returns a C++ object: where it goes, and by how many that shifts the
// arguments.
Address result_address(Guest *guest);

static inline unsigned result_arguments(const Guest *guest) {
  return guest_abi(guest)->indirect_result == NO_REGISTER;
}

void return_word(Guest *guest, uint64_t value);
void return_int(Guest *guest, int32_t value);
void return_int64(Guest *guest, uint64_t value);
void return_pair(Guest *guest, uint64_t first, uint64_t second); // a word in each result register
void return_float(Guest *guest, float value);
void return_double(Guest *guest, double value);
void return_unknown(Guest *guest, const char *what);

// ---- Calls out of a model

// Like guest_call(), but an unknown result ends the run.
uint64_t known_result_of(Guest *guest, Address function, const uint64_t *arguments, size_t count);

// The model ends in a jump to the function, which gets its arguments and returns for it.
_Noreturn void continue_in(Guest *guest, Address function);

// For a name that a pattern covers, and its model does not.
_Noreturn void give_up_as_missing(Guest *guest);

// Models that many names share.
void do_nothing(Guest *guest); // and changes no register
void return_zero(Guest *guest);
void return_one(Guest *guest);
void return_first_argument(Guest *guest);

#endif
