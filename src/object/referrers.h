// An object's references, turned round: which of its sections refer to a given thing.
#ifndef REGAUDIT_OBJECT_REFERRERS_H
#define REGAUDIT_OBJECT_REFERRERS_H

#include "object/object.h"

// A list that names each section once, and only those that are part of the running program.
typedef struct Referrer {
  uint32_t section;
  const struct Referrer *next;
} Referrer;

// Those that refer to it through a local symbol.
const Referrer *object_section_referrers(Object *object, uint32_t section);

// `global` is one of object_globals().
const Referrer *object_global_referrers(Object *object, const Global *global);

#endif
