// The address space of an emulated program: where each section lies, and what it holds before any
// code has run. Many guests can share one, since a guest copies a page before it writes to it.
//
// Nothing is loaded ahead. A section gets an address when a relocation first names it, and a page
// of it is copied and relocated when it is first touched. Start-up uses a small part of a program,
// and most of the functions that it names, in a vtable or as a factory, it never calls. So a global
// function's address is that of a stub, and its object is opened only if the stub is run. A direct
// call is not even bound until it is made: it leads to a veneer behind its own section.
//
//   0x10800000  the thread pointer, with thread-local variables around it
//   0x11000000  stubs
//   0x12000000  slots, for relocations that ask for a GOT entry
//   0x14000000  sections of objects, each on pages of its own, and whole linked images
//
// A program that is not position-independent lies at its own addresses.
#ifndef REGAUDIT_EMULATOR_SPACE_H
#define REGAUDIT_EMULATOR_SPACE_H

#include "base/map.h"
#include "base/pair_map.h"
#include "emulator/libc/model.h"
#include "object/sorted.h"

enum {
  THREAD_AREA = THREAD_POINTER - (4 << 20),
  THREAD_SECTIONS = THREAD_POINTER + (1 << 20),
  STUB_AREA = 0x11000000,
  STUB_SIZE = 16,
  SLOT_AREA = GLOBAL_OFFSET_TABLE,
  SECTION_AREA = 0x14000000,
  SECTION_AREA_END = 0x7f000000,
  STREAM_COUNT = 8
};

// A section at its address.
typedef struct Piece {
  Address start;
  uint64_t size;
  Object *object;
  uint32_t section;
  bool writable;
} Piece;

typedef enum RegionKind {
  REGION_SECTIONS,
  REGION_THREAD, // around the thread pointer; its pieces are a program's own thread-local block
  REGION_COMMON,
  REGION_PRIVATE // of the C library's model
} RegionKind;

// A range of whole pages.
typedef struct Region {
  Address start;
  uint64_t size;
  RegionKind kind;
  VEC(Piece) pieces; // by address
  const char *name;  // of a common or private variable
  const Model *model;
  Address veneers;         // behind a section of code: one for each of its references
  int32_t *callee_offsets; // by reference: see fixup_callee()
} Region;

// An object that has been given addresses.
typedef struct Mapping {
  Object *object;
  bool in_runtime;
  uint32_t *sections; // their addresses; 0 until placed
  uint32_t *symbols;  // what each binds to; 0 until asked for
  Address bias;       // of an image: what is added to its own addresses
  Address thread_block;
} Mapping;

// A function, or a variable that is nowhere at hand, by name.
typedef struct Stub {
  const char *name;
  Object *from; // with `symbol`, one of the references to it; NULL if there is none
  uint32_t symbol;
  const Model *model;
  Address resolver; // of an indirect function without a name
  bool is_missing;
} Stub;

typedef struct Space {
  Arena *arena;
  Scope *scope;
  Link *link; // NULL in a scan
  Platform platform;
  VEC(Mapping *) mappings; // by object id
  VEC(Region *) by_page;   // from SECTION_AREA on
  VEC(Region *) outliers;  // the other regions, by address
  Address next_section;
  Address fixed_end; // of the highest section of a program at its own addresses
  Address next_thread_section;
  PairMap pages;                 // number -> Bytes
  VEC(const Stub *) stubs;       // by address
  PairMap stubs_by_name;         // (definer's id + 1 or 0, Name) -> address
  VEC(uint64_t) slots;           // their values
  PairMap slots_by_value;        // -> address
  Map variables[2];              // common and private: name -> Region
  Map tables;                    // name -> Region
  Map model_stubs;               // name -> address
  Address streams[STREAM_COUNT]; // std::cout and its kin, as far as they have been bound
  const char *streams_set_up;    // the function that constructs them
  PairMap blocks;                // pc -> Block
  struct BlockSlot *recent_blocks;
  VEC(const Unit *) missed; // left out, so that a weak reference to them was bound to null
  uint32_t runs;            // how many there have been, in all guests
  Address global_pointer;   // of a linked program
  const char *failure;      // why the last page could not be loaded in full, or NULL
} Space;

// NULL if there is no emulator for the machine of `sample`. `scope` must be RUNTIME_OPEN.
Space *space_create(Arena *arena, Scope *scope, Link *link, const Object *sample);

// Whether the object's code can run here.
bool space_accepts(const Space *space, const Object *object);

Mapping *space_mapping(Space *space, Object *object);

// 0 if the address space is full.
Address space_address(Space *space, Object *object, Place place);

// The same, with the mode bit of a function.
Address space_entry(Space *space, Object *object, Place place);

// For space_region() alone.
Region *space_outlier(const Space *space, Address address);

static inline Region *space_region(const Space *space, Address address) {
  const uint64_t page = (address - SECTION_AREA) / GUEST_PAGE;
  return page < space->by_page.count && space->by_page.items[page] ? space->by_page.items[page]
                                                                   : space_outlier(space, address);
}

// Whether the address is in the space's part of memory, and so neither in a heap nor on a stack.
static inline bool space_is_static(const Space *space, Address address) {
  return address < SECTION_AREA_END ||
         (address < space->fixed_end && space_outlier(space, address) != NULL);
}

static inline const Piece *region_piece(const Region *region, Address address) {
  const Piece *piece =
      sorted_last_until(region->pieces.items, region->pieces.count, sizeof(Piece), address);
  return piece && address - piece->start < piece->size ? piece : NULL;
}

// Zeroed, or filled by `model`; one for each name.
Address space_variable(Space *space, RegionKind kind, const char *name, uint64_t size,
                       const Model *model);

// The sections of this name that are kept, in a row; NULL if there are none. A name that ends in
// `$` stands for all that start so.
const Region *space_table(Space *space, const char *name);

// The code or data at an address. A stub gives its function.
Target space_target(Space *space, Address address);

// ---- bind.c

// What a symbol of an object stands for.
Address space_bind(Space *space, Object *from, uint32_t symbol);
Address space_bind_name(Space *space, const char *name);

// The same, but never a stub or a model. 0 if no definition is at hand.
Address space_real_code(Space *space, const char *name);

Address space_model_address(Space *space, const Model *model, const char *name);

// Calls within an image are not relocated, so only its symbols tell that a function has a model.
// Gives that, or else `code`.
Address space_model_at(Space *space, Address code);

Address space_resolver_stub(Space *space, Address resolver);
const Stub *space_stub(const Space *space, Address address);

// Where the veneer at `address` leads; 0 if there is none.
Address space_veneer_target(Space *space, const Region *region, Address address);

// ---- load.c

// The first contents of a page of a region. It may be shorter than a page, or empty: the rest is
// zero. Sets Space.failure for a relocation that cannot be applied.
Bytes space_page(Space *space, const Region *region, Address page);

// What the loader puts into one slot of an image, without binding the other names in its page. 0 if
// it puts no pointer there.
Address space_slot(Space *space, const Piece *piece, Address slot);

#endif
