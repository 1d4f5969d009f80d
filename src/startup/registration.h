// A registration: a name, a factory or an object that start-up code, or a table entry, hands to
// a registry. A trace lists those of one object.
#ifndef REGAUDIT_STARTUP_REGISTRATION_H
#define REGAUDIT_STARTUP_REGISTRATION_H

#include "code/target.h"
#include "object/describe.h"

typedef struct Registration {
  Object *object;
  const Initializer *initializer; // NULL for a table entry
  Place entry;                    // of the initializer in its table, or of the table entry
  const char *table;              // the table's name, for an entry
  Strings texts;                  // the names that it was given as strings; may be empty
  Targets payload;                // the functions and vtables that are handed over
  Targets objects;                // the object's own variables that are, or that keep the result
  Target type;                    // type information that is handed over, if any
  Targets states;                 // the registry's variables; or its function, if that is all
  Target receiver;                // the function that was given the name, if there is one
  Target site;                    // where that was called
  Target guard;                   // if set, it runs once for all the objects that share this
  uint64_t key;                   // a hash of the constants that tell it from its namesakes
  uint64_t bare_key;              // less the call's own numbers, one of which may be a length
  bool is_element;                // of an array that one call hands over
  bool key_is_whole;
  bool hands_variable; // one of `objects` is handed over, and does not just keep the result
  bool is_certain;     // the registry was seen to keep it
  bool is_private;     // it fills a container of the object's own, which may be just a table
} Registration;

typedef VEC(Registration) Registrations;

// What a user would search for: the strings, or else the types and symbols that take part.
Strings registration_names(Arena *arena, const Registration *registration);
Strings registration_symbols(Arena *arena, const Registration *registration);

// Whether `name` is one of those. "Suite.Test" matches the pair, and "Type" matches "space::Type".
bool registration_matches(Arena *arena, const Registration *registration, const char *name);

const char *registration_registry(Arena *arena, const Registration *registration);
SourceLine registration_source(const Registration *registration);
bool registrations_share_registry(const Registration *a, const Registration *b);

// Whether the registry is given something to call or to keep, not a name alone.
bool registration_has_substance(const Registration *registration);

#endif
