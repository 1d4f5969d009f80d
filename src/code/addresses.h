// The addresses that a function's code computes, on processors that build one in several steps.
// Relocations do not tell them all: a linked image has none in its code, and gcc reaches all of a
// file's variables from one section anchor. So the code is read once from start to end, with a note
// of the address that each register holds. Branches are not followed, and an address too many does
// no harm.
#ifndef REGAUDIT_CODE_ADDRESSES_H
#define REGAUDIT_CODE_ADDRESSES_H

#include "object/object.h"

// A symbol's address plus `offset`, or with NO_INDEX the start of the function's section plus that.
typedef struct CodeAddress {
  bool is_known;
  uint32_t symbol;
  uint64_t offset;
} CodeAddress;

typedef struct AddressSearch {
  Object *object;
  const Section *section;
  Extent function; // lies within the section's bytes
  void (*found)(const void *context, CodeAddress address, bool is_call);
  const void *context;
} AddressSearch;

// This one also reports what relocations name; the other two leave that to the caller.
void aarch64_find_addresses(const AddressSearch *search);
void arm_find_addresses(const AddressSearch *search);
void riscv_find_addresses(const AddressSearch *search);

static inline CodeAddress code_location(uint64_t offset) {
  return (CodeAddress){true, NO_INDEX, offset};
}

// What the relocation at `offset` names, if there is one.
static inline const Reference *code_reference(const AddressSearch *search, uint64_t offset) {
  const Reference *reference =
      search->object->kind == OBJECT_RELOCATABLE
          ? object_reference_at(search->object, (Place){search->function.start.section, offset})
          : NULL;
  return reference && reference->symbol != NO_INDEX ? reference : NULL;
}

static inline CodeAddress code_address_of(const Reference *reference) {
  return (CodeAddress){true, reference->symbol, (uint64_t)reference->addend};
}

// Reports `base` plus `offset` if that is known, and gives it.
static inline CodeAddress code_reaches(const AddressSearch *search, CodeAddress base,
                                       uint64_t offset, bool is_call) {
  base.offset += offset;
  if (base.is_known)
    search->found(search->context, base, is_call);
  return base;
}

#endif
