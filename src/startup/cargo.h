// The cargo of a value is all that goes along when it is handed to someone: the text, code and
// variables that it points at, a few pointers deep. A registration's name and factory are in it,
// whether they travel as plain arguments, in a std::string or in a struct.
#ifndef REGAUDIT_STARTUP_CARGO_H
#define REGAUDIT_STARTUP_CARGO_H

#include "startup/memory.h"
#include "startup/wording.h"

typedef enum ItemKind {
  ITEM_TEXT,
  ITEM_CODE, // a function or a vtable
  ITEM_DATA, // any other variable or constant
  ITEM_NUMBER
} ItemKind;

typedef struct Item {
  ItemKind kind : 8;
  Wording wording : 8; // of a text
  uint8_t argument;    // of the call that hands it over
  uint8_t depth;       // 0 for the value itself, 1 for a field of what it points at, and so on
  bool carried;        // it went through a function that was not walked
  bool is_leftover;    // it was on the stack before the last registration, so may be that one's
  bool in_variable;    // it was found in a static object
  uint32_t time;       // when it was put where it was found
  uint32_t holder;     // items that are fields of one struct or array share a number
  uint32_t field;      // its offset in there
  union {
    const char *text;
    Target target;
    uint64_t number;
  };
} Item;

enum {
  MOST_ITEMS = 16384 // of one cargo
};

typedef struct Cargo {
  VEC(Item) items;
  ArgumentSet arguments; // of the function being walked on its own
  Value root;            // a variable that it leads to
  Value next_node;       // a variable like the one gathered, which that points at
  bool is_array;         // it has several names, each with its code, and they keep their places
  bool has_text;
  bool has_code;
  bool has_own_data;
  bool partial; // some of it is unknown
} Cargo;

typedef struct Gathering {
  Memory *memory;
  const Object *home;    // whose variables are looked into
  const Value *siblings; // the other arguments of the call, where objects on the stack begin
  size_t sibling_count;
  uint32_t horizon; // stack cells older than this are leftovers of an earlier registration
  uint64_t count;   // the next argument, if it is a number: the length of an array, perhaps
  uint8_t argument;
  bool in_outline; // only the flags of the cargo are wanted, not its items
} Gathering;

Cargo cargo_gather(const Gathering *gathering, Value value);

// For an object whose size is known.
Cargo cargo_gather_fields(const Gathering *gathering, Value start, uint64_t size);

void cargo_merge_flags(Cargo *cargo, const Cargo *more);
void cargo_append(Arena *arena, Cargo *cargo, const Cargo *more);

// What is worth remembering of cargo that goes into an object unseen: its best name, its code and
// variables, and a hash of the rest, which `step` is mixed into. Chains of calls stay cheap that
// way.
Cargo *cargo_condense(Arena *arena, const Cargo *cargo, uint64_t step, uint32_t time);

// A string that is itself the argument, as opposed to one found in an object.
bool item_is_plain_string(const Item *item);
bool item_is_plain_name(const Item *item);

// Of two texts in one argument, whether `item` is more likely the name.
bool item_names_better(const Item *item, const Item *best);

// Room for one more item, or NULL if it is full.
static inline Item *cargo_extend(Arena *arena, Cargo *cargo) {
  if (cargo->items.count == MOST_ITEMS) {
    cargo->partial = true;
    return NULL;
  }
  if (cargo->items.count == cargo->items.capacity)
    cargo->items.items = vec_grow(arena, cargo->items.items, cargo->items.count,
                                  &cargo->items.capacity, sizeof(Item));
  return &cargo->items.items[cargo->items.count++];
}

void cargo_add(Arena *arena, Cargo *cargo, Item item);

// Whether handing it over could be a registration.
bool cargo_matters(const Cargo *cargo);

#endif
