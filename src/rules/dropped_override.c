// dropped-member without a registrar: a weak default or a weak reference pulls nothing out of an
// archive, so the strong definition that was meant to take its place stays there. With some linkers
// neither does a common symbol, which is how Fortran's BLOCK DATA is lost.
#include "audit/survey.h"
#include "rules/rules.h"

typedef struct Search {
  Audit *audit;
  PairMap weak_referrers; // Name -> a kept unit that has a weak reference to it
  bool *is_reported;      // by unit
} Search;

typedef enum ObstacleKind {
  OBSTACLE_NONE,
  OBSTACLE_WEAK_REFERENCE,
  OBSTACLE_WEAK_DEFAULT,
  OBSTACLE_COMMON
} ObstacleKind;

// What satisfies the linker in the place of a member's definition.
typedef struct Obstacle {
  ObstacleKind kind;
  const Unit *unit;
} Obstacle;

static bool is_users(const Unit *unit) {
  return unit->kept && !unit_is_shared(unit) && !unit_is_toolchain(unit) && unit_object(unit);
}

// An inline function or a template is weak too, but is no default for anything.
static bool is_default(Audit *audit, const Unit *unit, const Global *global) {
  Object *object = unit_object(unit);
  if (global->symbol == NO_INDEX)
    return !str_starts_with(names_text(loader_names(audit->link->loader), global->name), "_Z");
  const Contents *contents = object_contents(object);
  const Place place = contents->symbols.items[global->symbol].place;
  const char *name = object_plain_name(object, contents->symbols.items[global->symbol].name);
  if (place.section == NO_INDEX || (object->format != FORMAT_ELF && str_starts_with(name, "_Z")))
    return false;
  return contents->sections.items[place.section].group == NO_INDEX &&
         link_fate(audit->link, unit, place) == FATE_KEPT;
}

static Finding *finding_for(Search *search, const Unit *unit) {
  Audit *audit = search->audit;
  if (search->is_reported[unit->index])
    return &VEC_LAST(&audit->findings);
  search->is_reported[unit->index] = true;
  Finding *finding = audit_add(audit, RULE_DROPPED_MEMBER, SEVERITY_WARNING, unit);
  finding->remedy = (Remedy){.kind = REMEDY_KEEP_UNIT, .unit = unit};
  return finding;
}

static const char *message_for(Arena *arena, const char *name, Obstacle obstacle) {
  const char *unit = unit_describe(arena, obstacle.unit);
  if (obstacle.kind == OBSTACLE_WEAK_REFERENCE)
    return str_format(arena,
                      "%s stays null in %s, because a weak reference does not bring in the member "
                      "that defines it",
                      name, unit);
  if (obstacle.kind == OBSTACLE_COMMON)
    return str_format(arena,
                      "%s stays zero in %s, because with this linker a common symbol does not "
                      "bring in the member that gives it a value",
                      name, unit);
  return str_format(
      arena, "this %s is not linked, because the weak default in %s already satisfies the linker",
      name, unit);
}

static void report(Search *search, const Unit *unit, const Global *global, Obstacle obstacle) {
  Arena *arena = search->audit->arena;
  Object *object = unit_object(unit);
  const char *symbol = names_text(loader_names(search->audit->link->loader), global->name);
  const char *name = demangle(arena, object_plain_name(object, symbol), DETAIL_NAME);
  Finding *finding = finding_for(search, unit);
  VEC_PUSH(arena, &finding->names, name);
  if (finding->message)
    return;
  finding->remedy.symbol = global->name;
  finding->message = message_for(arena, name, obstacle);
  if (global->symbol != NO_INDEX)
    finding->source = object_symbol_line(object, global->symbol);
}

// A second strong definition would not link: that member is an alternative, not an override.
static bool collides(Link *link, const Globals *globals) {
  VEC_EACH (global, globals) {
    if (global->definition != SYMBOL_DEFINED || global->binding != BINDING_STRONG)
      continue;
    const Definer kept = link_bind(link, NULL, global->name);
    if (kept.unit && !unit_is_shared(kept.unit) && kept.global &&
        kept.global->binding == BINDING_STRONG && kept.global->definition == SYMBOL_DEFINED)
      return true;
  }
  return false;
}

static bool has_a_value(Object *object, const Global *global) {
  if (global->symbol == NO_INDEX)
    return false;
  const Contents *contents = object_contents(object);
  const Symbol *symbol = &contents->symbols.items[global->symbol];
  return symbol->place.section != NO_INDEX &&
         contents->sections.items[symbol->place.section].bytes.size > 0;
}

static Obstacle obstacle_to(Search *search, const Unit *unit, const Global *global) {
  const Definer kept = link_bind(search->audit->link, NULL, global->name);
  if (!kept.unit) {
    const Unit *referrer = pair_map_get(&search->weak_referrers, global->name, 0);
    return (Obstacle){referrer ? OBSTACLE_WEAK_REFERENCE : OBSTACLE_NONE, referrer};
  }
  if (!kept.global || !is_users(kept.unit))
    return (Obstacle){0};
  if (kept.global->definition == SYMBOL_COMMON)
    return (Obstacle){has_a_value(unit_object(unit), global) ? OBSTACLE_COMMON : OBSTACLE_NONE,
                      kept.unit};
  const bool overrides =
      kept.global->binding == BINDING_WEAK && is_default(search->audit, kept.unit, kept.global);
  return (Obstacle){overrides ? OBSTACLE_WEAK_DEFAULT : OBSTACLE_NONE, kept.unit};
}

static void check_member(Search *search, const Unit *unit) {
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals) {
    if (global->definition != SYMBOL_DEFINED || global->binding != BINDING_STRONG)
      continue;
    const Obstacle obstacle = obstacle_to(search, unit, global);
    if (obstacle.kind == OBSTACLE_NONE)
      continue;
    if (!search->is_reported[unit->index] && collides(search->audit->link, globals))
      return;
    report(search, unit, global, obstacle);
  }
}

// The compiler's own weak references (to a thread-local's initializer, say) are null on purpose.
static void find_weak_references(Search *search) {
  const Names *names = loader_names(search->audit->link->loader);
  VEC_EACH (unit, &search->audit->link->units) {
    if (!is_users(*unit))
      continue;
    const Globals *globals = unit_globals(*unit);
    if (!unit_object(*unit)->refers_weakly)
      continue;
    VEC_EACH (global, globals)
      if (global->definition == SYMBOL_UNDEFINED && global->binding == BINDING_WEAK &&
          !str_starts_with(names_text(names, global->name), "_ZTH"))
        *pair_map_slot(search->audit->arena, &search->weak_referrers, global->name, 0) = *unit;
  }
}

void rule_dropped_override(Audit *audit) {
  Search search = {.audit = audit,
                   .is_reported = ARENA_ARRAY(audit->arena, bool, audit->link->units.count)};
  find_weak_references(&search);
  VEC_EACH (unit, &audit->link->units)
    if (!(*unit)->kept && !unit_is_shared(*unit) && !unit_is_toolchain(*unit) && unit_object(*unit))
      check_member(&search, *unit);
}
