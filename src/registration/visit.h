// What holder.c, which chooses where a walk starts, takes from element.c, which follows pointers.
#ifndef REGAUDIT_REGISTRATION_VISIT_H
#define REGAUDIT_REGISTRATION_VISIT_H

#include "registration/element.h"

enum {
  MOST_LINKS = 8 // of a node that holds nothing but pointers
};

// A node that is waiting to be read, and how it was reached.
typedef struct Visit {
  Node node;
  Address pointer; // the word that led here
  Element *element;
  uint32_t depth;
  uint32_t static_hops;
  ArrayShape known; // from its header, or from an earlier run, which saw more of the array
  uint64_t used;    // bytes, if it is a vector's buffer
  bool is_array;
  bool has_room; // for more elements, so even a single one is only a part of it
} Visit;

// It takes its registry and its privacy from `like`.
Element *walk_add_element(Walk *walk, Element *parent, const Element *like, Node head);

// The run has overwritten or freed this field, so finding it elsewhere means that it only moved.
void walk_note_removed(Walk *walk, const Registry *registry, const Field *field);

// A node of a list or tree points at others like it. A variable counts only if the run wrote to it:
// a class's record also points at that of its base.
bool walk_are_siblings(const Walk *walk, Node from, Node to);

// Gives the fields to the visit's element, or to a new one for each slot of an array. The nodes
// that they point at wait for walk_drain().
void walk_take_fields(Walk *walk, const Visit *visit, const Fields *fields,
                      const Addresses *numbers);
void walk_drain(Walk *walk);

#endif
