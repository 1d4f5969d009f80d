// Looking at a guest's memory from outside, after a run or during one. Nothing here is logged, and
// nothing can fail: what is not mapped reads as absent.
#ifndef REGAUDIT_EMULATOR_INSPECT_H
#define REGAUDIT_EMULATOR_INSPECT_H

#include "emulator/run.h"

typedef struct HeapBlock {
  Address start;
  uint32_t size;
  uint32_t run;  // the serial of the run that allocated it
  uint32_t time; // in that run
  bool is_free;
} HeapBlock;

// The block, free or not, that `address` points into; or NULL. Valid until the next run.
HeapBlock *guest_heap_block(const Guest *guest, Address address);

bool guest_is_stack(const Guest *guest, Address address);

typedef enum Epoch {
  EPOCH_NOW,
  EPOCH_BEFORE // the last run
} Epoch;

// False, with zeroes for what is missing, if some of it is not mapped or is unknown.
bool guest_peek(Guest *guest, Epoch epoch, Address address, void *to, size_t size);
uint64_t guest_peek_word(Guest *guest, Epoch epoch, Address address);

// The bytes where they lie, until the next run; NULL where only guest_peek() can give them.
const uint8_t *guest_peek_in_place(Guest *guest, Epoch epoch, Address address, size_t size);

typedef VEC(Address) Addresses;

// The words of variables, and of heap blocks of earlier runs, that the last run changed. In order.
Addresses guest_changed_words(Guest *guest, Arena *arena);

#endif
