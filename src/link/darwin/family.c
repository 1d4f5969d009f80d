// The Darwin linkers as a LinkFamily.
#include "link/darwin/state.h"

static void simulate(Link *link) {
  const Linker *linker = &link->command->linker;
  Darwin *darwin = link->state = ARENA_NEW(link->arena, Darwin);
  *darwin = (Darwin){.link = link,
                     .arena = link->arena,
                     .names = loader_names(link->loader),
                     .options = link->command->darwin,
                     .linker = linker->kind == LINKER_LD64 ? &darwin_ld64 : &darwin_lld,
                     .entries = {.arena = link->arena, .record_size = sizeof(DarwinEntry)}};
  link->model = darwin->linker->model;
  link->model_is_exact = linker->recognised && linker->major == darwin->linker->major;
  darwin_open_line(darwin);
  darwin->linker->resolve(darwin);
  darwin_settle_libraries(darwin);
}

// There are no groups: each weak definition is its own, and the losing copies are left out.
static bool is_losing_copy(Darwin *darwin, const Unit *unit, Object *object, uint32_t index) {
  const Symbol *symbol = &object_contents(object)->symbols.items[index];
  if (symbol->binding != BINDING_WEAK || symbol->global == NO_INDEX ||
      !macho_splits_at_symbols(object))
    return false;
  const Name name = object_globals(object)->items[symbol->global].name;
  const Unit *winner = darwin_entry(darwin, name)->definer.unit;
  return winner && winner != unit;
}

static Fate fate(Link *link, const Unit *unit, Place place) {
  Darwin *darwin = link->state;
  Object *object = unit_is_shared(unit) ? NULL : unit_native(unit);
  if (!object || place.section >= object_contents(object)->sections.count)
    return FATE_KEPT;
  const Section *section = &object_contents(object)->sections.items[place.section];
  if (section->stage != STAGE_NONE)
    return FATE_KEPT;
  const uint32_t symbol = object_symbol_at(object, place);
  if (symbol != NO_INDEX && is_losing_copy(darwin, unit, object, symbol))
    return FATE_OTHER_COPY;
  const bool is_root =
      section->retained || (symbol != NO_INDEX && macho_symbol_is_retained(object, symbol));
  return is_root || !link->command->gc_sections || darwin_is_live(darwin, unit, place)
             ? FATE_KEPT
             : FATE_COLLECTED;
}

const LinkFamily darwin_family = {.simulate = simulate,
                                  .bind = darwin_bind,
                                  .exports = darwin_exports,
                                  .fate = fate,
                                  .table = darwin_table,
                                  .startup_order = darwin_startup_order,
                                  .faults = darwin_faults};
