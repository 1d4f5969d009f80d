// From a return address to what its function says about exceptions, in each format's tables.
#ifndef REGAUDIT_EMULATOR_LIBC_UNWIND_TABLES_H
#define REGAUDIT_EMULATOR_LIBC_UNWIND_TABLES_H

#include "emulator/libc/access.h"

typedef struct UnwindEntry {
  Address function;
  Address lsda; // its language-specific data area; 0 if it has none
  uint64_t
      pushed_arguments; // bytes that the call took on the stack, and a landing pad does not pop
  bool has_arm_types;   // the LSDA's types are R_ARM_TARGET2 fields, whatever it says
} UnwindEntry;

static inline Address without_mode(const Guest *guest, Address code) {
  return guest_platform(guest)->processor->mode_bit ? code & ~(Address)1 : code;
}

UnwindEntry unwind_entry(Guest *guest, Address return_address);

// For Microsoft's C++ ABI. False only if the function certainly catches nothing.
bool unwind_has_try_block(Guest *guest, Address return_address);

// ---- DWARF's encodings

enum {
  ENCODING_OMITTED = 0xff
};

typedef struct GuestCursor {
  Guest *guest;
  Address at;
} GuestCursor;

uint64_t take_fixed(GuestCursor *cursor, unsigned size);
uint64_t take_uleb(GuestCursor *cursor);
int64_t take_sleb(GuestCursor *cursor);
uint64_t take_encoded(GuestCursor *cursor, unsigned encoding);

// 0 for those whose size varies.
unsigned encoding_size(const Guest *guest, unsigned encoding);

#endif
