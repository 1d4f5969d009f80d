// A relocation by its parts: what it refers to, what that is measured from, and how the distance is
// encoded. The first two are the same on every processor.
#ifndef REGAUDIT_EMULATOR_RISC_RELOCATION_H
#define REGAUDIT_EMULATOR_RISC_RELOCATION_H

#include "base/bits.h"
#include "emulator/fixup.h"

typedef enum Referent {
  TO_SYMBOL,
  TO_CALLEE,
  TO_SLOT,
  TO_TABLE,           // the global offset table
  TO_TLS_OFFSET,      // local exec, and the second step of local dynamic
  TO_TLS_OFFSET_SLOT, // initial exec
  TO_TLS_PAIR,        // general dynamic
  TO_TLS_MODULE_PAIR, // local dynamic
  TO_TLS_DESCRIPTOR
} Referent;

typedef enum Origin {
  FROM_ZERO,
  FROM_PLACE,
  FROM_PAGE, // from the place's page to the referent's
  FROM_TABLE,
  FROM_IMAGE
} Origin;

typedef struct Formula {
  uint8_t encoding; // the processor's own; 0 for a type that it does not know
  uint8_t referent; // a Referent
  uint8_t origin;   // an Origin
  uint8_t shift;    // how many low bits are dropped
} Formula;

// `addend` goes to the symbol, and so into a slot's contents.
int64_t formula_value(Formula formula, const Fixup *fixup, int64_t addend);

// The field's 8 bytes as the file has them.
uint64_t original_field(const Fixup *fixup);

// These return true, to end a relocate function.
bool patch_bytes(Fixup *fixup, unsigned size, int64_t value);
bool patch_bits(Fixup *fixup, unsigned low, unsigned bits, int64_t value);

// The first word of a pair for __tls_get_addr, in a linked image. Without a symbol, the linker has
// put into the second word an offset within the image's own variables, less `bias`. The module
// becomes 0, which no linker writes.
bool patch_tls_module(Fixup *fixup, unsigned bias);

// Fills in the two words of a TLS descriptor in a linked image.
bool patch_tls_descriptor(Fixup *fixup, int64_t addend, bool offset_first);

static inline bool fits_signed(int64_t value, unsigned bits) {
  return sign_extended((uint64_t)value, bits) == value;
}

#endif
