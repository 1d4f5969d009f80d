// Choosing the linker's family, and passing each question about a link on to it.
#include "link/cache.h"
#include "link/coff/coff.h"
#include "link/darwin/darwin.h"
#include "link/elf/elf.h"
#include "link/elf/libraries.h"
#include "link/process/process.h"

static const LinkFamily *family_of(LinkerKind kind) {
  switch (kind) {
  case LINKER_BFD:
  case LINKER_GOLD:
  case LINKER_LLD:
  case LINKER_MOLD:
    return &elf_family;
  case LINKER_LD64:
  case LINKER_LD64_LLD:
    return &darwin_family;
  case LINKER_LLD_LINK:
  case LINKER_MINGW_BFD:
  case LINKER_MINGW_LLD:
    break;
  }
  return &coff_family;
}

Link *link_simulate(Arena *arena, const Command *command, Loader *loader) {
  return link_create(arena, command, loader, family_of(command->linker.kind));
}

// A Definer in half the space.
typedef struct DroppedDefiner {
  uint32_t unit;   // one more than its index; 0 if there is none
  uint32_t global; // in its globals
} DroppedDefiner;

static NameTable *index_dropped_definers(const Link *link) {
  NameTable *table = ARENA_NEW(link->arena, NameTable);
  *table = (NameTable){.arena = link->arena, .record_size = sizeof(DroppedDefiner)};
  VEC_EACH (unit, &link->units) {
    const Globals *globals = (*unit)->loaded ? NULL : unit_globals(*unit);
    for (uint32_t i = 0; globals && i < globals->count; i++) {
      if (globals->items[i].definition == SYMBOL_UNDEFINED)
        continue;
      DroppedDefiner *definer = name_table_at(table, globals->items[i].name);
      if (!definer->unit)
        *definer = (DroppedDefiner){(*unit)->index + 1, i};
    }
  }
  return table;
}

Definer link_dropped_definer(Link *link, Name name) {
  if (link->family->dropped_definer)
    return link->family->dropped_definer(link, name);
  if (!link->cache->dropped_definers)
    link->cache->dropped_definers = index_dropped_definers(link);
  const DroppedDefiner *definer = name_table_find(link->cache->dropped_definers, name);
  if (!definer || !definer->unit)
    return (Definer){0};
  const Unit *unit = link->units.items[definer->unit - 1];
  return (Definer){unit, &unit_globals(unit)->items[definer->global]};
}

Definer link_bind(Link *link, const Unit *from, Name name) {
  if (link->process && from && from->loaded && process_map(link->process, from))
    return process_bind(link->process, from, name);
  return link->family->bind(link, from, name);
}

Definer link_bind_copy(Link *link, Name name) {
  return link_image(link) ? process_bind_in_libraries(link->process, name) : (Definer){0};
}

bool link_exports(Link *link, Name name) {
  return link->family->exports(link, name);
}

Fate link_fate(Link *link, const Unit *unit, Place place) {
  return unit->loaded ? link->family->fate(link, unit, place) : FATE_UNIT_DROPPED;
}

SectionLoss link_explain_loss(Link *link, const Unit *unit, uint32_t section) {
  return link->family->explain_loss ? link->family->explain_loss(link, unit, section)
                                    : (SectionLoss){0};
}

const char *link_table(Link *link, const Unit *unit, uint32_t section) {
  return link->family->table(link, unit, section);
}

bool link_may_hold_table(Link *link, const Unit *unit) {
  return !link->family->may_hold_table || link->family->may_hold_table(link, unit);
}

const StartupOrder *link_startup_order(Link *link) {
  if (!link->cache->startup_order) {
    link->cache->startup_order = ARENA_NEW(link->arena, StartupOrder);
    link->family->startup_order(link, link->cache->startup_order);
    for (size_t i = 0; link->process && i < link->process->openings.count; i++)
      libraries_add_initializers(link, &link->process->openings.items[i]->added,
                                 link->cache->startup_order);
  }
  return link->cache->startup_order;
}

const Faults *link_faults(Link *link) {
  if (!link->cache->faults) {
    link->cache->faults = ARENA_NEW(link->arena, Faults);
    link->family->faults(link, link->cache->faults);
  }
  return link->cache->faults;
}
