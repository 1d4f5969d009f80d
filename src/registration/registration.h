// A registration: a name, a factory or an object that start-up code, or a table entry, hands to
// a registry. A trace lists those of one object.
#ifndef REGAUDIT_REGISTRATION_REGISTRATION_H
#define REGAUDIT_REGISTRATION_REGISTRATION_H

#include "code/target.h"
#include "object/describe.h"

typedef struct Registry Registry;
typedef struct Registration Registration;

struct Registration {
  Object *object;
  const Initializer *initializer; // NULL for a table entry
  Place entry;                    // of the initializer in its table, or of the table entry
  const char *table;              // the table's name, for an entry
  Strings texts;                  // its key, outermost part first; may be empty
  const char *spelling;     // of its name before the registry changed the letters' case, or NULL
  Strings aliases;          // other texts in it, where nothing showed which one is the key
  Strings contents;         // of a nameless entry: the names of the factories that it holds
  Targets payload;          // the functions and vtables that are handed over
  Targets objects;          // the object's own variables that are, or that keep the result
  Target type;              // type information that is handed over, if any
  Target variable;          // the registry; or its function, if that is not at hand
  Target receiver;          // the function that was given the name, if there is one
  Target callee;            // that it calls in the library whose code it hands over
  Target site;              // where that was called
  Targets callers;          // places in a library that hides its receiver, which may be in it
  const Registry *registry; // NULL unless it was seen in a guest's memory
  const Registration *reopened; // the older entry that it adds to or changes
  uint64_t key;                 // a hash of all the constants that tell it from its namesakes
  uint64_t text_key;            // the same without the numbers
  bool is_tail_call : 1;        // the site does not itself call the receiver
  bool hands_variable : 1; // one of `objects` is handed over, and does not just keep the result
  bool is_certain : 1;     // the registry was seen to keep it
  bool is_private : 1;     // it is part of how a variable is constructed, and may be just a table
  bool is_built_in : 1;    // the library makes it for itself, as at the first use of the registry
  bool runs_once : 1;      // however many objects hold its registrar
  bool is_setup : 1;       // no entry at all: the initializer only changes another's variable
  bool extends : 1;        // it only adds to an older entry, or changes it
  bool replaces : 1;       // it stands where another entry's code stood
  bool saw_namesake : 1;   // the registry found its key there, and took it all the same
  bool is_delegated : 1;   // it is another unit's variable, and holds nothing of this one
  bool is_contained : 1;   // it is an element of a container, and not a variable's one value
  bool is_deferred : 1;    // start-up only queues the function that makes it
  bool is_named_by_getter : 1;
  bool is_factory : 1; // its code was seen to make an object
};

typedef VEC(Registration) Registrations;

// A symbol as its author would write it, less what a compiler adds.
const char *symbol_readable(Arena *arena, const char *name);

// What a user would search for: the strings, or else the types and symbols that take part.
Strings registration_names(Arena *arena, const Registration *registration);
Strings registration_symbols(Arena *arena, const Registration *registration);

// Whether `name` is one of those. "Suite.Test" matches the pair, and "Type" matches "space::Type".
bool registration_matches(Arena *arena, const Registration *registration, const char *name);

const char *registration_registry(Arena *arena, const Registration *registration);
SourceLine registration_source(const Registration *registration);
bool registrations_share_registry(const Registration *a, const Registration *b);

// Whether it fills a registry, and not just a table of its object's own.
bool registration_is_public(const Registration *registration);

// Whether it is a nameless value of a variable that is too small to be a table. It is in no
// container, and replaces no part of an older entry.
bool registration_is_hook(const Registration *registration);

// Whether the variable that it hands over is a global symbol.
bool registration_is_exported(const Registration *registration);

// Whether `scan` and reports list it.
bool registration_is_listed(const Registration *registration);

// Whether the registry is given something to call or to keep, not a name alone.
bool registration_has_substance(const Registration *registration);

// Whether all that the entry holds is the registry's own library's.
bool registration_hands_nothing_own(const Registration *registration);

#endif
