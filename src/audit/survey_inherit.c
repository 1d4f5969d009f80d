// A fix usually just keeps more members. The first audit has traced those already, and as long as
// every name binds as it did then, no initializer needs to be run again.
#include "audit/survey.h"

static bool takes_over_a_name(Link *before, const Unit *member) {
  const Globals *globals = unit_globals(member);
  VEC_EACH (global, globals) {
    const Unit *definer =
        global->definition == SYMBOL_UNDEFINED ? NULL : link_bind(before, NULL, global->name).unit;
    if (definer &&
        (unit_is_shared(definer) ? !unit_is_toolchain(definer) : global->binding == BINDING_STRONG))
      return true;
  }
  return false;
}

// The names of a library that was left out were bound as a member's would be.
static bool binds_as_before(Link *before, const Unit *earlier, Link *link, const Unit *library) {
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    const Definer old = link_bind(before, earlier, global->name);
    const bool is_inline_function =
        global->binding == BINDING_WEAK && global->type == TYPE_FUNCTION;
    if (old.unit && !unit_is_toolchain(old.unit) && !is_inline_function &&
        link_bind(link, library, global->name).global != old.global)
      return false;
  }
  return true;
}

static bool is_unchanged_or_added(Link *before, const Unit *earlier, Link *link, const Unit *unit) {
  if (unit->loaded == earlier->loaded)
    return unit->ignored_ir == earlier->ignored_ir;
  return unit->loaded && !takes_over_a_name(before, unit) &&
         (!unit_is_shared(unit) || binds_as_before(before, earlier, link, unit));
}

void survey_inherit(Survey *survey, Survey *earlier) {
  const Units *units = &survey->link->units;
  if (units->count != earlier->link->units.count)
    return;
  const Unit **earlier_units = ARENA_ARRAY(survey->arena, const Unit *, units->count);
  const Unit **later_units = ARENA_ARRAY(survey->arena, const Unit *, units->count);
  VEC_EACH (unit, units) {
    const Unit *twin = link_unit_like(earlier->link, *unit);
    if (!twin || later_units[twin->index] ||
        !is_unchanged_or_added(earlier->link, twin, survey->link, *unit))
      return;
    earlier_units[(*unit)->index] = twin;
    later_units[twin->index] = *unit;
  }
  survey->earlier = earlier;
  survey->earlier_units = earlier_units;
  scope_inherit(survey->scope, earlier->scope, later_units);
}
