// Each file of the model ends in a table of what it stands in for.
//
// There a Model's name is a list of patterns, between spaces. As in a shell, `str{,n}cpy` is both
// names. A pattern that ends in `*` covers all names that start so, and that no other names
// more closely.
#ifndef REGAUDIT_EMULATOR_LIBC_TABLE_H
#define REGAUDIT_EMULATOR_LIBC_TABLE_H

#include "emulator/libc/access.h"
#include "emulator/libc/model.h"

#define IF_MISSING(names, function)                                                                \
  { .name = names, .run = function, .precedence = MODEL_IF_MISSING }
#define FUNCTION(names, function)                                                                  \
  { .name = names, .run = function, .precedence = MODEL_OVER_RUNTIME }
#define ALWAYS(names, function)                                                                    \
  { .name = names, .run = function, .precedence = MODEL_ALWAYS }
#define VARIABLE(names, bytes, filler)                                                             \
  { .name = names, .precedence = MODEL_OVER_RUNTIME, .size = bytes, .contents = filler }
#define MISSING_VARIABLE(names, bytes, filler)                                                     \
  { .name = names, .precedence = MODEL_IF_MISSING, .size = bytes, .contents = filler }
#define THREAD_VARIABLE(names, rank, bytes, filler)                                                \
  { .name = names, .precedence = rank, .size = bytes, .contents = filler, .thread_local = true }
#define END_OF_MODELS                                                                              \
  { .name = NULL }

// size_t in a mangled name: on LP64, on 32-bit processors, on Windows.
#define SIZE_T "{m,j,y}"

// Each sets the variable's word number `index`: to a value, or to a place within the variable.
void variable_set(const Variable *variable, size_t index, uint64_t value);
void variable_point(const Variable *variable, size_t index, size_t offset);

// As guest_symbol().
Address variable_symbol(const Variable *variable, const char *name);

extern const Model allocation_models[];
extern const Model arithmetic_models[];
extern const Model atomic_models[];
extern const Model clock_models[];
extern const Model microsoft_models[];
extern const Model exception_models[];
extern const Model iostream_models[];
extern const Model string_models[];
extern const Model type_info_models[];
extern const Model container_models[];
extern const Model exit_models[];
extern const Model instrumentation_models[];
extern const Model locale_models[];
extern const Model math_models[];
extern const Model number_models[];
extern const Model objc_models[];
extern const Model printf_models[];
extern const Model search_models[];
extern const Model stream_models[];
extern const Model system_models[];
extern const Model text_models[];
extern const Model thread_models[];
extern const Model wide_models[];
extern const Model windows_x86_models[];

#endif
