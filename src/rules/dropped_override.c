// dropped-member without a registrar: a weak default or a weak reference pulls nothing out of an
// archive, so the strong definition that was meant to take its place stays there.
#include "audit/survey.h"
#include "rules/rules.h"

typedef struct Search {
  Audit *audit;
  PairMap weak_referrers; // Name -> a kept unit that has a weak reference to it
  bool *is_reported;      // by unit
} Search;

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

static void report(Search *search, const Unit *unit, const Global *global, const Unit *weak_unit,
                   bool is_reference) {
  Arena *arena = search->audit->arena;
  Object *object = unit_object(unit);
  const char *symbol = names_text(loader_names(search->audit->link->loader), global->name);
  const char *name = demangle(arena, object_plain_name(object, symbol), DETAIL_NAME);
  Finding *finding = finding_for(search, unit);
  VEC_PUSH(arena, &finding->names, name);
  if (finding->message)
    return;
  finding->remedy.symbol = global->name;
  finding->message = is_reference ? str_format(arena,
                                               "%s stays null in %s, because a weak reference does "
                                               "not bring in the member that defines it",
                                               name, unit_describe(arena, weak_unit))
                                  : str_format(arena,
                                               "this %s is not linked, because the weak default in "
                                               "%s already satisfies the linker",
                                               name, unit_describe(arena, weak_unit));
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

static void check_member(Search *search, const Unit *unit) {
  Link *link = search->audit->link;
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals) {
    if (global->definition != SYMBOL_DEFINED || global->binding != BINDING_STRONG)
      continue;
    const Definer kept = link_bind(link, NULL, global->name);
    const Unit *referrer =
        kept.unit ? NULL : pair_map_get(&search->weak_referrers, global->name, 0);
    const bool overrides = kept.unit && kept.global && kept.global->binding == BINDING_WEAK &&
                           is_users(kept.unit) && is_default(search->audit, kept.unit, kept.global);
    if (!referrer && !overrides)
      continue;
    if (!search->is_reported[unit->index] && collides(link, globals))
      return;
    report(search, unit, global, referrer ? referrer : kept.unit, referrer != NULL);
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
