// An object as a graph of atoms: its functions and variables, and which mentions which. This is
// coarser than a run and much cheaper, and is enough to tell what a piece of code is for.
#ifndef REGAUDIT_CODE_ATOM_H
#define REGAUDIT_CODE_ATOM_H

#include "base/pair_map.h"
#include "code/target.h"

// A place in the same object, or else a symbol that it does not define.
typedef struct CrossReference {
  Place place; // section NO_INDEX for the latter
  uint32_t symbol;
  bool is_call;
} CrossReference;

typedef VEC(CrossReference) CrossReferences;
typedef VEC(Extent) Atoms;

static inline bool is_windows_image(const Object *object) {
  return object->format == FORMAT_COFF && object->kind != OBJECT_RELOCATABLE;
}

// The function or variable around `place`.
Extent atom_at(Object *object, Place place);

// The size of the atom around it; 0 if it is not at hand.
uint64_t target_size(Target target);

// All the atoms of one section, in order.
Atoms atoms_of_section(Arena *arena, Object *object, uint32_t section);

// Those of all its sections of code.
Atoms object_functions(Arena *arena, Object *object);

// Replaces the contents of `references`.
void atom_cross_references(Arena *arena, Object *object, Extent atom, CrossReferences *references);

// Where a cross reference in `from` leads.
Target cross_reference_target(Scope *scope, Object *from, const CrossReference *reference);

// The atoms that some roots lead to.
typedef struct Reach {
  Arena *arena;
  Object *object;
  Atoms atoms;
  PairMap known;
  size_t followed; // how many of `atoms` have had their mentions added
  // Optional: atoms to stay out of.
  bool (*is_barred)(void *context, Extent atom);
  void *context;
} Reach;

void reach_add(Reach *reach, Place root);

// Follows mentions to the end; false if that would take more than `limit` atoms.
bool reach_spread(Reach *reach, size_t limit);

bool reach_bars(const Reach *reach, Extent atom);
bool reach_has(const Reach *reach, Extent atom);
bool reach_has_any(const Reach *reach, const Targets *targets);
bool extent_has(Extent extent, Place place);

#endif
