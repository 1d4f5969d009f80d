// What has been read or worked out about one object so far. Private to the generic functions.
#ifndef REGAUDIT_OBJECT_CACHE_H
#define REGAUDIT_OBJECT_CACHE_H

#include "object/object.h"

typedef struct ObjectCache {
  Globals globals;
  Contents contents;
  bool native_tried;
  Object *native;
  struct SectionReferences **references; // by section
  struct SymbolMap *symbols;
  struct Referrers *referrers;
  struct AddressMap *addresses;
  struct Dwarf *dwarf;
} ObjectCache;

// Marks the object as damaged, and records why.
void object_fail(Object *object, const Error *error);

#endif
