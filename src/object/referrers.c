// All lists of an object are made together, in one pass over its relocations.
#include "object/referrers.h"

#include "object/cache.h"
#include "object/loader.h"
#include "object/uses.h"

typedef struct Referrers {
  const Referrer **of_section;
  const Referrer **of_global;
} Referrers;

static void add_referrer(Arena *arena, const Referrer **list, uint32_t section) {
  if (*list && (*list)->section == section)
    return;
  Referrer *referrer = ARENA_NEW(arena, Referrer);
  *referrer = (Referrer){section, *list};
  *list = referrer;
}

static void add_section(Referrers *referrers, Object *object, uint32_t section, Uses *uses) {
  Arena *arena = loader_arena(object->loader);
  const Symbol *symbols = object_contents(object)->symbols.items;
  uses_add_section(uses, object, section);
  for (size_t i = 0; i < uses->count; i++) {
    const Symbol *symbol = &symbols[uses->symbols[i]];
    if (symbol->global != NO_INDEX)
      add_referrer(arena, &referrers->of_global[symbol->global], section);
    else if (symbol->place.section != NO_INDEX)
      add_referrer(arena, &referrers->of_section[symbol->place.section], section);
  }
  uses_clear(uses);
}

static const Referrers *referrers_of(Object *object) {
  if (object->cache->referrers)
    return object->cache->referrers;
  Arena *arena = loader_arena(object->loader);
  const Contents *contents = object_contents(object);
  Referrers *referrers = object->cache->referrers = ARENA_NEW(arena, Referrers);
  referrers->of_section = ARENA_ARRAY(arena, const Referrer *, contents->sections.count);
  referrers->of_global = ARENA_ARRAY(arena, const Referrer *, object_globals(object)->count);
  Uses uses = uses_create(arena, object);
  for (uint32_t i = 0; i < contents->sections.count; i++)
    if (contents->sections.items[i].kind != SECTION_OTHER)
      add_section(referrers, object, i, &uses);
  return referrers;
}

const Referrer *object_section_referrers(Object *object, uint32_t section) {
  return referrers_of(object)->of_section[section];
}

const Referrer *object_global_referrers(Object *object, const Global *global) {
  return referrers_of(object)->of_global[global - object_globals(object)->items];
}
