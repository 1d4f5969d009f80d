// The values and memory of a walk through start-up code.
//
// A value is unknown, a number, or an offset into a region. A region is a section, the stack, an
// allocation, or "whatever this unknown pointer points at". The last kind remembers its root: the
// variable from which it was reached. That is how a store through `head->next` is known to change
// the list at `head`.
#ifndef REGAUDIT_STARTUP_MEMORY_H
#define REGAUDIT_STARTUP_MEMORY_H

#include "base/map.h"
#include "base/pair_map.h"
#include "code/target.h"

enum {
  UNKNOWN_VALUE,
  NUMBER_VALUE,
  FIRST_REGION,
  CELL_SIZE = 8,
  PAGE_CELLS = 8,
  PAGE_BYTES = PAGE_CELLS * CELL_SIZE
};

typedef struct Value {
  uint32_t region;
  uint32_t blanks; // of a number: a bit for each byte that is not known
  int64_t offset;  // or the number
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
  uint32_t number;        // by which values refer to it
  Target base;            // of a static or external region
  const Section *section; // of a static one
  Value root;             // of the others; unknown if there is none
  ArgumentSet arguments;  // those that it comes from
  bool is_root;   // its addresses are their own roots: it holds variables, or is an argument
  bool is_loaded; // the pointer to it was read from memory
  bool is_entry;  // a registry returned it on being handed something
  const struct Cargo *carried;
  uint32_t next_part; // a chain of the regions that are unknown places within this one
  int64_t written_start;
  int64_t written_end;
  struct Page *last_page; // the one used last; NULL if it has none
  uint32_t page_count;
  bool knows_symbol; // that `symbol` is the one at `symbol_offset`
  int64_t symbol_offset;
  const Symbol *symbol;
} Region;

// Eight aligned bytes.
typedef struct Cell {
  Value value;
  uint32_t time;  // of the last store; 0 if there was none
  bool remembers; // `value` is what an earlier load made up
  // What a function that was not walked has put here, in some form.
  const struct Cargo *carried;
} Cell;

typedef struct Page {
  int64_t start;
  Cell cells[PAGE_CELLS];
} Page;

typedef struct Memory {
  Arena *arena;
  Scope *scope;
  VEC(Region *) regions;
  PairMap statics;          // by section
  Map externals;            // by name
  PairMap pages;            // by region and start; only those of a region that has several
  struct Item *spare_items; // where cargo is gathered
  size_t spare_capacity;
  uint32_t clock;
  uint64_t effort;             // cells searched for cargo since the walk last counted them as steps
  bool has_image_pages;        // some region is a REGION_PAGE
  bool has_arguments;          // it is a probe's
  bool follows_arguments_only; // and one so deep that its own constants are of no interest
} Memory;

static inline Value value_number(int64_t number) {
  return (Value){.region = NUMBER_VALUE, .offset = number};
}

// The eight bytes at `offset`, with blanks for those past the end.
Value value_of_bytes(Bytes bytes, uint64_t offset);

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
Value memory_symbol_address(Memory *memory, Object *from, uint32_t symbol, int64_t addend);

// An address in a linked image. memory_settle() finds the section of one that may be only a page.
Value memory_image_address(Memory *memory, Object *image, uint64_t address);
Value memory_settle_page(Memory *memory, Value page);

static inline Value memory_settle(Memory *memory, Value value) {
  return memory->has_image_pages && memory_is(memory, value, REGION_PAGE)
             ? memory_settle_page(memory, value)
             : value;
}

// What a static or external address points at; without a name if it is static.
static inline Target memory_target(const Memory *memory, Value address) {
  Target target = memory_region(memory, address)->base;
  if (target.object)
    target.place.offset = (uint64_t)address.offset;
  return target;
}

// The symbol that covers a static address, or NULL.
const Symbol *memory_symbol(const Memory *memory, Value address);

// The start of the variable or function that a static or external address points into.
Target memory_whole(const Memory *memory, Value address);

// The writable variable, or the argument, that `address` was reached from; or unknown.
static inline Value memory_root(const Memory *memory, Value address) {
  const Region *region = memory_region(memory, address);
  return !region ? (Value){0} : region->is_root ? address : region->root;
}

// The cell at `offset`, or NULL if its page has not been made.
static inline Cell *memory_find_cell(const Memory *memory, Region *region, int64_t offset) {
  const int64_t start = offset & -PAGE_BYTES;
  Page *page = region->last_page;
  if (page && page->start != start) {
    page = region->page_count > 1 ? pair_map_get(&memory->pages, region->number, (uint64_t)start)
                                  : NULL;
    region->last_page = page ? page : region->last_page;
  }
  return page ? &page->cells[(uint64_t)offset % PAGE_BYTES / CELL_SIZE] : NULL;
}

// The cell that holds `address`, or NULL if it was never touched.
static inline const Cell *memory_peek(const Memory *memory, Value address) {
  const Cell *cell = memory_find_cell(memory, memory_region(memory, address), address.offset);
  return cell && (cell->time || cell->remembers || cell->carried) ? cell : NULL;
}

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

#endif
