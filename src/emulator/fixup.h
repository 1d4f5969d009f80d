// A relocation about to be applied. The emulator knows where things lie; the processor knows how an
// address is encoded in the field. An instruction is rewritten only where it could not work.
//
// Everything static lies between 256 MB and 2 GB, so 32-bit fields and adrp always reach. There is
// one thread, and its variables lie within 16 MB above the thread pointer.
#ifndef REGAUDIT_EMULATOR_FIXUP_H
#define REGAUDIT_EMULATOR_FIXUP_H

#include "emulator/cpu.h"
#include "object/object.h"

typedef struct Fixup {
  Object *object;
  uint32_t section;
  const Reference *reference; // with the format's own `type`, and the addend A
  Address place;              // P
  uint8_t *field;             // 8 bytes, as they stand: zeroes where the section has ended
  struct Space *space;
} Fixup;

// S. For a function it includes the mode bit, or is that of a stub that works in any mode.
Address fixup_symbol(const Fixup *fixup);

// For a direct call or jump: an address near the field at which running is running S + `offset`.
// It is a multiple of 4 and works in any mode, unless it is in the field's own section.
Address fixup_callee(const Fixup *fixup, int64_t offset);

// The address of a read-only pointer, or of a pair of them, with these values.
Address fixup_slot(const Fixup *fixup, uint64_t value);
Address fixup_slot_pair(const Fixup *fixup, uint64_t first, uint64_t second);

// The address of a function of the C library's model, for a slot.
Address fixup_model(const Fixup *fixup, const char *name);

// Another relocation of the same section, for one that is the second half of a pair.
Fixup fixup_other(const Fixup *fixup, const Reference *other);

enum {
  // A thread-local variable's offset is S minus this, in every access model and for COFF's SECREL.
  // __tls_get_addr adds it to the second word of its pair in place of a module's address.
  THREAD_POINTER = 0x10800000,
  GLOBAL_OFFSET_TABLE = 0x12000000, // slots lie from here on
  IMAGE_BASE = 0x10000000           // __ImageBase
};

// The resolver for a TLS descriptor, which is a pair: this model, and the offset. (On 32-bit ARM
// the other way round.) It returns the offset and changes no other register.
#define TLS_DESCRIPTOR_MODEL "_dl_tlsdesc_return"

#endif
