// From a tree of elements to registrations: the second half of reading a run.
//
// Most elements are no entries. Above the entries lies the registry's structure: buffers, buckets,
// the singleton's own object. Below them lie details: an operator's arguments, a class's
// attributes. An entry is the outermost element that has a name, or else that has code:
//
//   registry                        structure
//     "FullyConnected", &compute    the entry
//       "data", "What goes in"      a detail
//
// Keys may nest. An element that holds nothing but a name and a container is a group, and the named
// elements in it are entries, known by both names.
#ifndef REGAUDIT_REGISTRATION_ENTRY_H
#define REGAUDIT_REGISTRATION_ENTRY_H

#include "registration/element.h"

// A registration, and where in guest memory its parts lie.
typedef struct Entry {
  Registration *registration; // in the lasting arena
  Element *element;
} Entry;

typedef VEC(Entry) Entries;

// In the order in which they were made. Afterwards the nodes that the walk met have owners.
Entries entries_read(Walk *walk);

// The same for the root that walk_values() gave, which nobody comes to own.
Entries entries_of_values(Walk *walk);

// ---- moment.c

// Gives each element the moment at which it became reachable, and sets Element.is_built_in.
void elements_date(Walk *walk);

// The last key that was found equal to another before that moment and after `since`, or NULL.
const Key *key_matched_before(const Run *run, uint32_t since, uint32_t time);

// ---- key.c

// The text that most likely names the element, other than those of `known`; or NULL.
const Fact *element_best_name(const Walk *walk, const Element *element, const Strings *known);

// Whether its name was looked up, or stands where a container keeps its key.
bool element_is_keyed(const Walk *walk, const Element *element);

// Appends the parts of the element's key to Registration.texts, and sets aliases and key.
void element_take_key(const Walk *walk, const Element *element, Registration *registration);

// ---- spelling.c

// The name as its registrar gave it, if the registry has changed the case of its letters; or NULL.
const char *spelling_before_folding(const Walk *walk, const Field *name);

// ---- site.c

// Sets Registration.receiver and Registration.site from the calls that led to `moment`.
void site_find(Walk *walk, Moment moment, Registration *registration);

// The innermost place on the way there that is the program's own code, not a library's template.
Target site_of_moment(Space *space, const Run *run, Moment moment);

#endif
