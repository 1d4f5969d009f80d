// Asks the reader's shortcut first, and else the section's references.
#include "object/uses.h"

Uses uses_create(Arena *arena, Object *object) {
  const size_t count = object_contents(object)->symbols.count;
  return (Uses){.symbols = ARENA_ARRAY(arena, uint32_t, count + 1), // uses_add() writes one ahead
                .listed = ARENA_ARRAY(arena, bool, count)};
}

void uses_add_section(Uses *uses, Object *object, uint32_t section) {
  if (section >= object_contents(object)->sections.count ||
      (object->reader->add_uses && object->reader->add_uses(object, section, uses)))
    return;
  const References *references = object_references(object, section);
  VEC_EACH (reference, references)
    if (reference->symbol != NO_INDEX)
      uses_add(uses, reference->symbol);
}

void uses_clear(Uses *uses) {
  while (uses->count > 0)
    uses->listed[uses->symbols[--uses->count]] = false;
}
