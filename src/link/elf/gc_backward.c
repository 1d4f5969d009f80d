// Whether one thing survives --gc-sections, found without marking the whole link.
//
// The search follows the edges of gc.c backwards. Live code has a root a few dozen steps
// behind it, and dead code has few referrers at all, so either way it reads a handful of objects
// where the collector reads thousands. Where an edge cannot be followed backwards it does not claim
// that anything is dead, and the collector decides.
#include "link/elf/gc.h"

#include "object/occurrences.h"
#include "object/referrers.h"

enum {
  // All searches of a link together may take this many steps, and so many more for each object.
  // Past that, marking everything once is cheaper.
  FREE_STEPS = 1000,
  STEPS_AN_OBJECT = 64
};

// What is known of a section: one of these, or the number of the last search that met it.
enum {
  KNOWN_LIVE = 1,
  KNOWN_DEAD,
  FIRST_SEARCH
};

// A section of `unit`; or else the users of its `definition`, from one occurrence of the name on.
typedef struct Step {
  const Unit *unit;
  uint32_t section;
  uint32_t cause; // the step that it leads to, or NO_INDEX
  const Global *definition;
  Occurrence at;
} Step;

typedef struct RootSearch {
  ElfLink *elf;
  VEC(const Unit *) linked; // by Object.id
  uint32_t **knowledge;     // by unit and section
  size_t steps_left;
  // Of the present search:
  uint32_t number;
  VEC(Step) steps;
  VEC(uint32_t) pending;
  uint32_t current;
  bool may_miss_edges;
} RootSearch;

static RootSearch *root_search_of(ElfLink *elf) {
  if (elf->root_search)
    return elf->root_search;
  RootSearch *search = elf->root_search = ARENA_NEW(elf->arena, RootSearch);
  *search = (RootSearch){.elf = elf,
                         .knowledge = ARENA_ARRAY(elf->arena, uint32_t *, elf->link->units.count),
                         .steps_left = FREE_STEPS + STEPS_AN_OBJECT * elf->layout_order.count,
                         .number = FIRST_SEARCH};
  VEC_EACH (unit, &elf->layout_order) {
    const uint32_t id = unit_object(*unit)->id;
    VEC_EXTEND(elf->arena, &search->linked, (size_t)id + 1);
    search->linked.items[id] = *unit;
  }
  return search;
}

static uint32_t *knowledge_of(RootSearch *search, const Unit *unit, uint32_t section) {
  uint32_t **knowledge = &search->knowledge[unit->index];
  if (!*knowledge)
    *knowledge = ARENA_ARRAY(search->elf->arena, uint32_t,
                             object_contents(unit_object(unit))->sections.count);
  return &(*knowledge)[section];
}

static const Section *section_of(const Unit *unit, uint32_t section) {
  return &object_contents(unit_object(unit))->sections.items[section];
}

static void add_step(RootSearch *search, Step step) {
  Arena *arena = search->elf->arena;
  VEC_PUSH(arena, &search->pending, (uint32_t)search->steps.count);
  VEC_PUSH(arena, &search->steps, step);
  search->steps_left -= search->steps_left > 0;
}

static void add_users(RootSearch *search, Definer definer, uint32_t cause) {
  const Occurrence first = occurrence_first(search->elf->link->loader, definer.global->name);
  if (first.global)
    add_step(search, (Step){definer.unit, NO_INDEX, cause, definer.global, first});
}

// Each function from here to take_step() is true if it has met something live.
static bool reach(RootSearch *search, const Unit *unit, uint32_t section) {
  uint32_t *knowledge = knowledge_of(search, unit, section);
  if (*knowledge == KNOWN_LIVE)
    return true;
  if (*knowledge != KNOWN_DEAD && *knowledge != search->number) {
    *knowledge = search->number;
    add_step(search, (Step){.unit = unit, .section = section, .cause = search->current});
  }
  return false;
}

static bool reach_source(RootSearch *search, const Unit *unit, uint32_t section) {
  return elf_marks_targets(section_of(unit, section)) && reach(search, unit, section);
}

static bool reach_referrers(RootSearch *search, const Unit *unit, const Referrer *referrer,
                            bool unwinding_keeps) {
  for (; referrer; referrer = referrer->next)
    if (elf_is_eh_frame(section_of(unit, referrer->section))
            ? unwinding_keeps
            : reach(search, unit, referrer->section))
      return true;
  return false;
}

// NULL if the occurrence is in an object that is not linked.
static const Unit *unit_of(const RootSearch *search, Occurrence at) {
  return at.object->id < search->linked.count ? search->linked.items[at.object->id] : NULL;
}

static bool step_from_user(RootSearch *search, Step step) {
  const Occurrence next = occurrence_next(step.at);
  if (next.global)
    add_step(search, (Step){step.unit, NO_INDEX, step.cause, step.definition, next});
  const Definer user = {unit_of(search, step.at), step.at.global};
  if (!user.unit)
    return false;
  const ElfEntry *entry = elf_entry(search->elf, elf_reference_key(search->elf, user.global));
  if (unit_is_shared(step.unit) ? !elf_use_needs(entry, step.unit)
                                : entry->global != step.definition)
    return false;
  return reach_referrers(search, user.unit, object_global_referrers(step.at.object, user.global),
                         elf_unwinding_keeps(elf_section_of(user), true));
}

static bool reach_users(RootSearch *search, Definer definer) {
  ElfLink *elf = search->elf;
  const ElfEntry *first = elf_entry(elf, elf_key(elf, definer.global));
  const ElfEntry *second = elf_entry(elf, elf_second_key(elf, definer.global));
  const bool holds_first = first->global == definer.global;
  const bool holds_second = second->global == definer.global;
  if ((holds_first && (first->live || elf_is_exported_root(elf, definer.global))) ||
      (holds_second && second->live))
    return true;
  if (holds_first || holds_second)
    add_users(search, definer, search->current);
  return false;
}

static bool reach_users_of_section(RootSearch *search, const Unit *unit, uint32_t section) {
  Object *object = unit_object(unit);
  const SymbolIndexes symbols = object_section_symbols(object, section);
  VEC_EACH (symbol, &symbols) {
    const uint32_t global = object_contents(object)->symbols.items[*symbol].global;
    if (global != NO_INDEX &&
        reach_users(search, (Definer){unit, &object_globals(object)->items[global]}))
      return true;
  }
  return false;
}

static bool reach_group(RootSearch *search, const Unit *unit, uint32_t section) {
  const Group *group =
      &object_contents(unit_object(unit))->groups.items[section_of(unit, section)->group];
  for (size_t i = 0; i < elf_group_neighbours(group, section); i++)
    if (reach_source(search, unit, group->sections.items[i]))
      return true;
  return false;
}

static bool step_from_section(RootSearch *search, const Unit *unit, uint32_t index) {
  ElfLink *elf = search->elf;
  const Section *section = section_of(unit, index);
  if (elf_is_marked(elf, unit, index))
    return true;
  if (elf_marks_targets(section)) {
    if (elf_is_root(elf, unit, section) && elf_early_fate(elf, unit, section) == FATE_KEPT)
      return true;
    if (section->parent != NO_INDEX && elf->traits->obeys_link_order &&
        reach_source(search, unit, section->parent))
      return true;
  }
  search->may_miss_edges |= is_c_identifier(section->name); // its bounds may keep it
  return (section->group != NO_INDEX && elf->traits->groups_live_together &&
          reach_group(search, unit, index)) ||
         reach_referrers(search, unit, object_section_referrers(unit_object(unit), index),
                         elf_unwinding_keeps(section, false)) ||
         reach_users_of_section(search, unit, index);
}

static bool take_step(RootSearch *search) {
  search->current = search->pending.items[--search->pending.count];
  const Step step = search->steps.items[search->current];
  return step.definition ? step_from_user(search, step)
                         : step_from_section(search, step.unit, step.section);
}

static void learn(RootSearch *search, const Step *step, uint32_t knowledge) {
  if (!step->definition)
    *knowledge_of(search, step->unit, step->section) = knowledge;
}

// Leaves `current` at the first step of the way that was found.
static void learn_way(RootSearch *search) {
  for (uint32_t at = search->current; at != NO_INDEX; at = search->steps.items[at].cause) {
    learn(search, &search->steps.items[at], KNOWN_LIVE);
    search->current = at;
  }
}

// NULL where there is no use in searching. IR has no sections until it is compiled.
static RootSearch *start_search(ElfLink *elf) {
  RootSearch *search = elf->has_ir ? NULL : root_search_of(elf);
  if (!search || search->steps_left == 0)
    return NULL;
  search->number++;
  search->steps.count = search->pending.count = 0;
  search->current = NO_INDEX;
  // These make one name stand for another.
  search->may_miss_edges =
      elf->redirections.entries || elf->aliases.entries || elf->overridden.entries;
  return search;
}

// LIFE_DEAD if the steps that are pending lead to nothing live.
static Liveness take_steps(RootSearch *search) {
  while (search->pending.count > 0) {
    if (search->steps_left == 0)
      return LIVENESS_UNKNOWN;
    if (take_step(search)) {
      learn_way(search);
      return LIVENESS_LIVE;
    }
  }
  return LIVENESS_DEAD;
}

static Liveness conclude(RootSearch *search, Liveness liveness) {
  if (liveness != LIVENESS_DEAD)
    return liveness;
  if (search->may_miss_edges)
    return LIVENESS_UNKNOWN;
  VEC_EACH (step, &search->steps)
    learn(search, step, KNOWN_DEAD);
  return LIVENESS_DEAD;
}

Liveness elf_find_root_of_section(ElfLink *elf, const Unit *unit, uint32_t section) {
  RootSearch *search = start_search(elf);
  if (!search)
    return LIVENESS_UNKNOWN;
  return reach(search, unit, section) ? LIVENESS_LIVE : conclude(search, take_steps(search));
}

Liveness elf_find_root_of_library(ElfLink *elf, const Unit *library, Reason *reason) {
  RootSearch *search = start_search(elf);
  if (!search)
    return LIVENESS_UNKNOWN;
  const Globals *globals = unit_globals(library);
  Liveness liveness = LIVENESS_DEAD;
  for (size_t i = 0; i < globals->count && liveness == LIVENESS_DEAD; i++) {
    if (is_definition(&globals->items[i]))
      add_users(search, (Definer){library, &globals->items[i]}, NO_INDEX);
    liveness = take_steps(search);
  }
  if (liveness == LIVENESS_LIVE) {
    const Occurrence use = search->steps.items[search->current].at;
    *reason = (Reason){REASON_REFERENCE, unit_of(search, use), elf_reference_key(elf, use.global)};
  }
  return conclude(search, liveness);
}
