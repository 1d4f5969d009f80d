// From what a run changed to a tree of elements: the first half of reading its registrations.
//
// No container is known by name. Take `table()["gzip"] = &make_gzip` on a std::map with entries:
//
//   table  (a variable; its count changed)
//     node "zstd"  (older than the run; its left pointer changed)
//       node "gzip", &make_gzip  (new)
//
// The changed words are where the walk starts, and it follows pointers into what is new. The new
// node is as large as the one that points at it, so it is a sibling and not a part. A vector's
// buffer is cut into its elements by the way that its fields repeat. What only moved, as when that
// buffer grew, is cancelled against what the run overwrote or freed. entry.h then decides which
// elements are entries, and which are only structure or detail.
#ifndef REGAUDIT_REGISTRATION_ELEMENT_H
#define REGAUDIT_REGISTRATION_ELEMENT_H

#include "registration/registry.h"

typedef struct Fact {
  Field field;
  uint32_t depth;     // pointers from the element's head
  bool is_detail;     // of an element within it
  bool is_inner_key;  // and the key of that one
  bool is_inner_name; // or the name of one that has code, among others of its kind
} Fact;

typedef struct Element Element;
typedef VEC(Element *) Elements;

struct Element {
  Element *parent; // NULL for what was changed in place
  Registry *registry;
  Node head;
  Address link;                 // a word whose writing made it reachable, or its first field
  uint64_t target;              // what that word holds, if it points at the head
  bool is_contained;            // it is one of a container's elements, and not just pointed at
  bool is_sibling_of_older;     // and so no part of the older entry whose node points at it
  bool is_private;              // its variable is constructed by this very run
  bool replaces;                // it stands where code or another entry stood
  const Registration *reopened; // the older entry in whose memory it lies
  const Registration *shared;   // an older entry that it points at
  Elements neighbours;          // the others of this run that it points at
  VEC(Fact) facts;
  VEC(Node) nodes;
  ArrayShape array;       // of the last of them that was one
  VEC(ArrayShape) tables; // those of them that have a header
  uint64_t numbers;       // a hash of the words of its head that are no pointers
  bool is_keyed;    // its head is a node of a tree or a hash table, whose first field is the key
  bool is_appended; // its head is a variable that has a counter
  bool is_moved;    // an older entry, copied with all its parts when its array grew
  bool is_variable; // its head is the registry's own variable
  const Once *construction; // in which the registry, whose own object this is, was made
  uint32_t published;       // when the registry's variable came to point at it; 0 if it does not
  // For entry.h
  Moment moment;
  bool is_built_in;
  bool has_code_below;    // or in itself
  bool has_items_below;   // contained elements with code
  bool has_entries_below; // the same, with a name too
  bool is_group;          // named entries are filed under it
  const Fact *name;
  Element *entry; // that it is or is part of; NULL for the registry's structure
  Element *group; // the nearest named one above an entry
  Registration *registration;
};

// A variable that the run wrote to.
typedef struct Written {
  Node node;
  Addresses changed;
  Moment first;        // its first write
  bool was_read_first; // a word that changed had been read
  Address read_word;   // the last such
  bool is_own;         // of the initializer's object, and no inline variable
  const Once *once;    // in which it was constructed, or NULL
  const struct Written
      *counter;             // stepped by the same call, as in `table[count++] = entry`; or NULL
  Registry *registry;       // once it has been taken for one
  const Registry *known_as; // without a symbol: the first that earlier runs found in its words
  bool is_guarded;          // it is an inline variable, and the run has set its guard
  uint32_t guards_until;    // if it is such a guard: when its variable was written, if ever
  bool is_filled;           // after its construction, in this very run
  bool is_member;           // it is part of an entry
  unsigned rank;
} Written;

typedef VEC(Written) Writtens;

static inline bool written_is_constructed(const Written *variable) {
  return (variable->is_own || variable->is_guarded) && !variable->was_read_first;
}

typedef struct Walk {
  FieldReader reader;
  Registries *registries;
  Object *home;
  const Initializer *initializer;
  Addresses changed;
  Addresses boundaries; // the static addresses that the run stored pointers to, in order
  Writtens variables;   // by address
  PairMap visited;      // node -> Element
  PairMap strides;      // static node -> its stride, or 0
  PairMap removed;      // (registry, what a field held) -> how many such fields are gone
  Elements elements;    // parents first
  VEC(struct Visit) siblings;
  VEC(struct Visit) parts;
  size_t next_part;
} Walk;

static inline uint64_t walk_word(const Walk *walk, Address address) {
  return guest_peek_word(walk->reader.guest, EPOCH_NOW, address);
}

static inline uint64_t walk_word_before(const Walk *walk, Address address) {
  return guest_peek_word(walk->reader.guest, EPOCH_BEFORE, address);
}

// Fills Walk.variables and Walk.elements for the guest's last run.
void walk_changes(Walk *walk);

// The same from some values alone, such as a call's arguments. Gives the root.
Element *walk_values(Walk *walk, const uint64_t *values, size_t count);

// ---- buckets.c

// Whether `field` of `table` points at the first of its chained nodes.
bool buckets_head_chain(const Walk *walk, Node table, const Field *field);

// Whether a block is empty but for one pointer, to a node with a name.
bool buckets_have_one_occupant(Walk *walk, Node node, const Fields *fields);

// The table that `pointer` leads to, if the numbers after it describe that; else no slots.
ArrayShape buckets_by_header(Walk *walk, const Field *pointer);

// ---- written.c

void walk_find_variables(Walk *walk, const Addresses *changed);
Written *walk_variable_at(const Walk *walk, Address address);

// Ends a node without a symbol where the next thing that is pointed at begins.
Node walk_bound(const Walk *walk, Node node);
bool walk_has_boundary(const Walk *walk, Address after, Address end);

#endif
