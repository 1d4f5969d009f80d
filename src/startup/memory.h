// The values and memory of a walk through start-up code.
//
// A value is unknown, a number, or an offset into a region. A region is a section, the stack, an
// allocation, or "whatever this unknown pointer points at". The last kind remembers its root: the
// variable from which it was reached. That is how a store through `head->next` is known to change
// the list at `head`.
#ifndef REGAUDIT_STARTUP_MEMORY_H
#define REGAUDIT_STARTUP_MEMORY_H

#include "base/map.h"
#include "startup/target.h"

enum {
  UNKNOWN_VALUE,
  NUMBER_VALUE,
  FIRST_REGION,
  CELL_SIZE = 8
};

typedef struct Value {
  uint32_t region;
  uint8_t blanks; // of a number: a bit for each byte that is not known
  int64_t offset; // or the number
} Value;

// A bit for each argument of a call.
typedef uint16_t ArgumentSet;

typedef enum RegionKind {
  REGION_STATIC,
  REGION_EXTERNAL, // a symbol whose definition is not at hand
  REGION_PAGE,     // a page of a linked image; the offset is an address, still to be completed
  REGION_STACK,
  REGION_HEAP,
  REGION_ARGUMENT, // what the caller passed to a function that is walked on its own
  REGION_DERIVED   // loaded from, computed from or returned by something unknown
} RegionKind;

typedef struct Region {
  RegionKind kind;
  Target base;            // of a static or external region
  const Section *section; // of a static one
  Value root;             // of the others; unknown if there is none
  ArgumentSet arguments;  // those that it comes from
  bool is_loaded;         // the pointer to it was read from memory
  bool is_entry;          // a registry returned it on being handed something
  const struct Cargo *carried;
  uint32_t next_part; // a chain of the regions that are unknown places within this one
  int64_t written_start;
  int64_t written_end;
  struct Page *last_page;
} Region;

// Eight aligned bytes.
typedef struct Cell {
  Value value;
  uint32_t time;  // of the last store; 0 if there was none
  bool remembers; // `value` is what an earlier load made up
  // What a function that was not walked has put here, in some form.
  const struct Cargo *carried;
} Cell;

typedef struct Memory {
  Arena *arena;
  Scope *scope;
  VEC(Region *) regions;
  Map statics;
  Map pages;
  uint32_t clock;
  uint64_t effort;             // cells searched for cargo since the walk last counted them as steps
  bool has_arguments;          // it is a probe's
  bool follows_arguments_only; // and one so deep that its own constants are of no interest
} Memory;

static inline Value value_number(int64_t number) {
  return (Value){.region = NUMBER_VALUE, .offset = number};
}

static inline bool value_is_number(Value value) {
  return value.region == NUMBER_VALUE && value.blanks == 0;
}

static inline Value value_plus(Value value, int64_t more) {
  value.offset = (int64_t)((uint64_t)value.offset + (uint64_t)more);
  return value;
}

// NULL for a number or an unknown value.
static inline Region *memory_region(const Memory *memory, Value value) {
  return value.region >= FIRST_REGION ? memory->regions.items[value.region - FIRST_REGION] : NULL;
}

static inline bool memory_is(const Memory *memory, Value value, RegionKind kind) {
  return value.region >= FIRST_REGION && memory_region(memory, value)->kind == kind;
}

Value memory_add_region(Memory *memory, RegionKind kind);

// An unknown place within what `from` points at.
Value memory_derive(Memory *memory, Value from);

Value memory_address_of(Memory *memory, Target target);

// An address in a linked image. memory_settle() finds the section of one that may be only a page.
Value memory_image_address(Memory *memory, Object *image, uint64_t address);
Value memory_settle(Memory *memory, Value value);

// What a static or external address points at; without a name if it is static.
Target memory_target(const Memory *memory, Value address);

// The writable variable, or the argument, that `address` was reached from; or unknown.
Value memory_root(const Memory *memory, Value address);

// The cell that holds `address`, or NULL if it was never touched.
const Cell *memory_peek(Memory *memory, Value address);
Cell *memory_cell(Memory *memory, Value address);

// What is known to be there. Unlike memory_load(), it makes nothing up.
Value memory_read(Memory *memory, Value address, unsigned size);

Value memory_load(Memory *memory, Value address, unsigned size);
void memory_store(Memory *memory, Value address, Value value, unsigned size);
void memory_copy(Memory *memory, Value to, Value from, uint64_t size);
void memory_erase(Memory *memory, Value from, int64_t end);

// The run of printable characters at `address`; NULL if there is none, or it ends in binary data.
// It takes the file's word for what a variable starts out with.
const char *memory_text(Memory *memory, Value address);

// Like scope_bind(), but an object's own copy of a function or constant is as good as any other.
Target memory_bind(Memory *memory, Object *from, uint32_t symbol);

#endif
