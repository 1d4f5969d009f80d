// Whether one thing survives --gc-sections, found without marking the whole link.
//
// The search follows the edges of collect.c backwards. Live code has a root a few dozen steps
// behind it, and dead code has few referrers at all, so either way it reads a handful of objects
// where the collector reads thousands. Where an edge cannot be followed backwards it does not claim
// that anything is dead, and the collector decides.
#include "link/elf/collect.h"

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

typedef struct Retracer {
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
} Retracer;

static Retracer *retracer_of(ElfLink *elf) {
  if (elf->retracer)
    return elf->retracer;
  Retracer *retracer = elf->retracer = ARENA_NEW(elf->arena, Retracer);
  *retracer = (Retracer){.elf = elf,
                         .knowledge = ARENA_ARRAY(elf->arena, uint32_t *, elf->link->units.count),
                         .steps_left = FREE_STEPS + STEPS_AN_OBJECT * elf->layout_order.count,
                         .number = FIRST_SEARCH};
  VEC_EACH (unit, &elf->layout_order) {
    const uint32_t id = unit_object(*unit)->id;
    VEC_EXTEND(elf->arena, &retracer->linked, (size_t)id + 1);
    retracer->linked.items[id] = *unit;
  }
  return retracer;
}

static uint32_t *knowledge_of(Retracer *retracer, const Unit *unit, uint32_t section) {
  uint32_t **knowledge = &retracer->knowledge[unit->index];
  if (!*knowledge)
    *knowledge = ARENA_ARRAY(retracer->elf->arena, uint32_t,
                             object_contents(unit_object(unit))->sections.count);
  return &(*knowledge)[section];
}

static const Section *section_of(const Unit *unit, uint32_t section) {
  return &object_contents(unit_object(unit))->sections.items[section];
}

static void add_step(Retracer *retracer, Step step) {
  Arena *arena = retracer->elf->arena;
  VEC_PUSH(arena, &retracer->pending, (uint32_t)retracer->steps.count);
  VEC_PUSH(arena, &retracer->steps, step);
  retracer->steps_left -= retracer->steps_left > 0;
}

static void add_users(Retracer *retracer, Definer definer, uint32_t cause) {
  const Occurrence first = occurrence_first(retracer->elf->link->loader, definer.global->name);
  if (first.global)
    add_step(retracer, (Step){definer.unit, NO_INDEX, cause, definer.global, first});
}

// Each function from here to take_step() is true if it has met something live.
static bool reach(Retracer *retracer, const Unit *unit, uint32_t section) {
  uint32_t *knowledge = knowledge_of(retracer, unit, section);
  if (*knowledge == KNOWN_LIVE)
    return true;
  if (*knowledge != KNOWN_DEAD && *knowledge != retracer->number) {
    *knowledge = retracer->number;
    add_step(retracer, (Step){.unit = unit, .section = section, .cause = retracer->current});
  }
  return false;
}

static bool reach_source(Retracer *retracer, const Unit *unit, uint32_t section) {
  return elf_passes_life_on(section_of(unit, section)) && reach(retracer, unit, section);
}

static bool reach_referrers(Retracer *retracer, const Unit *unit, const Referrer *referrer,
                            bool unwinding_keeps) {
  for (; referrer; referrer = referrer->next)
    if (elf_is_eh_frame(section_of(unit, referrer->section))
            ? unwinding_keeps
            : reach(retracer, unit, referrer->section))
      return true;
  return false;
}

// NULL if the occurrence is in an object that is not linked.
static const Unit *unit_of(const Retracer *retracer, Occurrence at) {
  return at.object->id < retracer->linked.count ? retracer->linked.items[at.object->id] : NULL;
}

static bool step_from_user(Retracer *retracer, Step step) {
  const Occurrence next = occurrence_next(step.at);
  if (next.global)
    add_step(retracer, (Step){step.unit, NO_INDEX, step.cause, step.definition, next});
  const Definer user = {unit_of(retracer, step.at), step.at.global};
  if (!user.unit)
    return false;
  const Entry *entry = elf_entry(retracer->elf, elf_reference_key(retracer->elf, user.global));
  if (unit_is_shared(step.unit) ? !elf_use_needs(entry, step.unit)
                                : entry->global != step.definition)
    return false;
  return reach_referrers(retracer, user.unit, object_global_referrers(step.at.object, user.global),
                         elf_unwinding_keeps(elf_section_of(user), true));
}

static bool reach_users(Retracer *retracer, Definer definer) {
  ElfLink *elf = retracer->elf;
  const Entry *first = elf_entry(elf, elf_key(elf, definer.global));
  const Entry *second = elf_entry(elf, elf_second_key(elf, definer.global));
  const bool holds_first = first->global == definer.global;
  const bool holds_second = second->global == definer.global;
  if ((holds_first && (first->live || elf_is_exported_root(elf, definer.global))) ||
      (holds_second && second->live))
    return true;
  if (holds_first || holds_second)
    add_users(retracer, definer, retracer->current);
  return false;
}

static bool reach_users_of_section(Retracer *retracer, const Unit *unit, uint32_t section) {
  Object *object = unit_object(unit);
  const SymbolIndexes symbols = object_section_symbols(object, section);
  VEC_EACH (symbol, &symbols) {
    const uint32_t global = object_contents(object)->symbols.items[*symbol].global;
    if (global != NO_INDEX &&
        reach_users(retracer, (Definer){unit, &object_globals(object)->items[global]}))
      return true;
  }
  return false;
}

static bool reach_group(Retracer *retracer, const Unit *unit, uint32_t section) {
  const Group *group =
      &object_contents(unit_object(unit))->groups.items[section_of(unit, section)->group];
  for (size_t i = 0; i < elf_group_neighbours(group, section); i++)
    if (reach_source(retracer, unit, group->sections.items[i]))
      return true;
  return false;
}

static bool step_from_section(Retracer *retracer, const Unit *unit, uint32_t index) {
  ElfLink *elf = retracer->elf;
  const Section *section = section_of(unit, index);
  if (elf_is_marked(elf, unit, index))
    return true;
  if (elf_passes_life_on(section)) {
    if (elf_is_root(elf, unit, section) && elf_early_fate(elf, unit, section) == FATE_KEPT)
      return true;
    if (section->parent != NO_INDEX && elf->traits->obeys_link_order &&
        reach_source(retracer, unit, section->parent))
      return true;
  }
  retracer->may_miss_edges |= is_c_identifier(section->name); // its bounds may keep it
  return (section->group != NO_INDEX && elf->traits->groups_live_together &&
          reach_group(retracer, unit, index)) ||
         reach_referrers(retracer, unit, object_section_referrers(unit_object(unit), index),
                         elf_unwinding_keeps(section, false)) ||
         reach_users_of_section(retracer, unit, index);
}

static bool take_step(Retracer *retracer) {
  retracer->current = retracer->pending.items[--retracer->pending.count];
  const Step step = retracer->steps.items[retracer->current];
  return step.definition ? step_from_user(retracer, step)
                         : step_from_section(retracer, step.unit, step.section);
}

static void learn(Retracer *retracer, const Step *step, uint32_t knowledge) {
  if (!step->definition)
    *knowledge_of(retracer, step->unit, step->section) = knowledge;
}

// Leaves `current` at the first step of the way that was found.
static void learn_way(Retracer *retracer) {
  for (uint32_t at = retracer->current; at != NO_INDEX; at = retracer->steps.items[at].cause) {
    learn(retracer, &retracer->steps.items[at], KNOWN_LIVE);
    retracer->current = at;
  }
}

// NULL where there is no use in searching. IR has no sections until it is compiled.
static Retracer *start_search(ElfLink *elf) {
  Retracer *retracer = elf->has_ir ? NULL : retracer_of(elf);
  if (!retracer || retracer->steps_left == 0)
    return NULL;
  retracer->number++;
  retracer->steps.count = retracer->pending.count = 0;
  retracer->current = NO_INDEX;
  // These make one name stand for another.
  retracer->may_miss_edges =
      elf->redirections.entries || elf->aliases.entries || elf->overridden.entries;
  return retracer;
}

// LIFE_DEAD if the steps that are pending lead to nothing live.
static Life take_steps(Retracer *retracer) {
  while (retracer->pending.count > 0) {
    if (retracer->steps_left == 0)
      return LIFE_UNKNOWN;
    if (take_step(retracer)) {
      learn_way(retracer);
      return LIFE_LIVE;
    }
  }
  return LIFE_DEAD;
}

static Life conclude(Retracer *retracer, Life life) {
  if (life != LIFE_DEAD)
    return life;
  if (retracer->may_miss_edges)
    return LIFE_UNKNOWN;
  VEC_EACH (step, &retracer->steps)
    learn(retracer, step, KNOWN_DEAD);
  return LIFE_DEAD;
}

Life elf_retrace_section(ElfLink *elf, const Unit *unit, uint32_t section) {
  Retracer *retracer = start_search(elf);
  if (!retracer)
    return LIFE_UNKNOWN;
  return reach(retracer, unit, section) ? LIFE_LIVE : conclude(retracer, take_steps(retracer));
}

Life elf_retrace_library(ElfLink *elf, const Unit *library, Reason *reason) {
  Retracer *retracer = start_search(elf);
  if (!retracer)
    return LIFE_UNKNOWN;
  const Globals *globals = unit_globals(library);
  Life life = LIFE_DEAD;
  for (size_t i = 0; i < globals->count && life == LIFE_DEAD; i++) {
    if (is_definition(&globals->items[i]))
      add_users(retracer, (Definer){library, &globals->items[i]}, NO_INDEX);
    life = take_steps(retracer);
  }
  if (life == LIFE_LIVE) {
    const Occurrence use = retracer->steps.items[retracer->current].at;
    *reason =
        (Reason){REASON_REFERENCE, unit_of(retracer, use), elf_reference_key(elf, use.global)};
  }
  return conclude(retracer, life);
}
