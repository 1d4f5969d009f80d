// The boundary of the emulation: functions and variables of the C library, and of the compiler's
// runtimes, that are modelled by name. Everything else that is at hand is run.
#ifndef REGAUDIT_EMULATOR_LIBC_MODEL_H
#define REGAUDIT_EMULATOR_LIBC_MODEL_H

#include "emulator/guest.h"

// Which definitions a model stands in for. Each includes those before it.
typedef enum Precedence {
  MODEL_IF_MISSING,   // no code is at hand, as behind a .tbd file or in a scan of one archive
  MODEL_OVER_RUNTIME, // the C or C++ library's own
  MODEL_ALWAYS        // the program's too: a replaced allocator would hide where blocks begin
} Precedence;

// Starts as a function does, with its arguments in place, and sets its result. The emulator then
// takes the result registers as known, unless guest_set_unknown() was called, and returns for it.
typedef void ModelFunction(Guest *guest);

// A variable whose first contents are being filled in.
typedef struct Variable {
  struct Space *space;
  const char *name;
  Address address;
  uint8_t *bytes;
  unsigned word; // the size of a pointer
} Variable;

typedef void ModelContents(const Variable *variable);

typedef struct Model {
  const char *name;
  ModelFunction *run; // NULL for a variable
  Precedence precedence;
  uint32_t size;           // of a variable
  ModelContents *contents; // NULL if it starts as zeroes
  bool thread_local;       // some relocations reach only so far from the thread pointer
} Model;

// `name` is without the format's underscore, or `__imp_`. NULL if it has no model.
const Model *model_find(const Platform *platform, const char *name);

// Whether the address, which is not mapped, is a sanitizer's shadow memory: zero, whatever is
// written there.
bool model_is_shadow(const Platform *platform, Address address);

// Fills in the GUEST_PAGE bytes on each side of the thread pointer, of which `bytes` is the middle.
void model_thread_block(const Platform *platform, uint8_t *bytes);

#endif
