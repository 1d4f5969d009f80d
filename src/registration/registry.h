// The registries of one guest, and whose each piece of its memory is.
//
// A registry is a variable from which entries can be reached. A later run seldom changes that
// variable itself: it hangs a node under a node, or fills a slot in a heap block. So every node
// that has once been reached is remembered with its owner.
#ifndef REGAUDIT_REGISTRATION_REGISTRY_H
#define REGAUDIT_REGISTRATION_REGISTRY_H

#include "registration/field.h"
#include "registration/registration.h"

struct Registry {
  Node node;
  Target variable;
  const Initializer *first_writer;
  bool is_open; // code other than its own constructor has been seen to change it
};

typedef struct Owner {
  Registry *registry;
  const Registration *entry; // NULL for the registry's own structure
  bool is_head;              // the node is that entry's own, or one of its container's
  bool is_keyed;             // see Element
  const Registration *group; // under which the entry is filed, or NULL
  ArrayShape array;
} Owner;

typedef struct OwnerChange {
  Address address;
  Owner *before;
} OwnerChange;

typedef struct Registries {
  Arena *arena;
  Arena *lasting;    // for each Registry
  PairMap variables; // address -> Registry; of one without a symbol, for each word
  PairMap owners;    // start of a node -> Owner
  VEC(OwnerChange) changes;
} Registries;

// NULL if it has not been seen to change.
Registry *registry_find(const Registries *registries, Node variable, size_t word);
Registry *registry_add(Registries *registries, Space *space, Node variable);

// Lets a further part of a variable without a symbol count as the same registry.
void registry_extend(Registries *registries, Registry *registry, Node part, size_t word);

const Owner *owner_of(const Registries *registries, Address node);
void owner_set(Registries *registries, Address node, Owner *owner);

// To go back with the guest: `count` is what Registries.changes.count was.
void owners_restore(Registries *registries, size_t count);

#endif
