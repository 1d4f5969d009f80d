// A weak handler that loses to a weak default. Start-up files define every interrupt handler
// weakly, as an alias of one function that does nothing. A library that defines its own handler
// weakly too, so that the user may replace it, wins only if the linker happens to read the library
// first.
//
// Of two weak definitions, the default is the one that does nothing, or that serves more names.
#include "audit/survey.h"
#include "rules/rules.h"

typedef struct Body {
  bool is_idle;   // it refers to nothing outside itself
  size_t aliases; // how many weak names it has
} Body;

// NULL unless it is a weak function, and no inline one or template.
static const Symbol *weak_function(Definer definer) {
  const Global *global = definer.global;
  if (!global || global->binding != BINDING_WEAK || global->definition != SYMBOL_DEFINED ||
      global->symbol == NO_INDEX || global->type == TYPE_DATA || unit_is_shared(definer.unit) ||
      unit_is_toolchain(definer.unit))
    return NULL;
  const Contents *contents = object_contents(unit_object(definer.unit));
  const Symbol *symbol =
      global->symbol < contents->symbols.count ? &contents->symbols.items[global->symbol] : NULL;
  const Section *section = symbol && symbol->place.section != NO_INDEX
                               ? &contents->sections.items[symbol->place.section]
                               : NULL;
  return section && section->kind == SECTION_CODE && section->group == NO_INDEX ? symbol : NULL;
}

static bool leads_outside(const Contents *contents, const Reference *reference, Extent function) {
  const Symbol *target =
      reference->symbol == NO_INDEX ? NULL : &contents->symbols.items[reference->symbol];
  return target && target->definition != SYMBOL_ABSOLUTE &&
         (target->name[0] || target->place.section != NO_INDEX) &&
         (target->place.section != function.start.section ||
          target->place.offset - function.start.offset > function.size);
}

static Body body_of(Object *object, const Symbol *symbol) {
  const Contents *contents = object_contents(object);
  Extent function = {symbol->place, symbol->size};
  Body body = {.is_idle = true};
  const SymbolIndexes neighbours = object_section_symbols(object, symbol->place.section);
  VEC_EACH (index, &neighbours) {
    const Symbol *alias = &contents->symbols.items[*index];
    if (alias->place.offset != symbol->place.offset)
      continue;
    body.aliases += alias->binding == BINDING_WEAK;
    function.size = alias->size > function.size ? alias->size : function.size;
  }
  const References references = object_references_in(object, function);
  VEC_EACH (reference, &references)
    body.is_idle &= !leads_outside(contents, reference, function);
  return body;
}

// The default that takes the place of the unit's handler; no unit if there is none.
static Definer shadowing_default(Link *link, Definer handler) {
  const Definer winner = link_bind(link, NULL, handler.global->name);
  const Symbol *own = winner.unit && winner.unit != handler.unit ? weak_function(handler) : NULL;
  const Symbol *other = own ? weak_function(winner) : NULL;
  if (!other)
    return (Definer){0};
  const Body loses = body_of(unit_object(handler.unit), own);
  const Body wins = body_of(unit_object(winner.unit), other);
  const bool is_default =
      wins.is_idle ? loses.aliases <= wins.aliases : loses.aliases < wins.aliases;
  return !loses.is_idle && is_default && link_fate(link, winner.unit, other->place) == FATE_KEPT
             ? winner
             : (Definer){0};
}

// A member that is left out though it has a strong symbol is simply unused, handlers and all.
static bool has_strong_definition(const Unit *unit) {
  VEC_EACH (global, unit_globals(unit))
    if (global->definition != SYMBOL_UNDEFINED && global->binding != BINDING_WEAK)
      return true;
  return false;
}

// Inline functions are weak too, and far too many to look at. Handlers have C names.
static bool may_be_handler(const Names *names, const Global *global) {
  return global->binding == BINDING_WEAK && global->definition == SYMBOL_DEFINED &&
         !str_starts_with(names_text(names, global->name), "_Z");
}

static Finding *add_finding(Audit *audit, Definer handler, Definer winner, const char *name) {
  const Unit *unit = handler.unit;
  Finding *finding = audit_add(audit, unit->kept ? RULE_DROPPED_SECTION : RULE_DROPPED_MEMBER,
                               SEVERITY_WARNING, unit);
  finding->message = str_format(audit->arena,
                                "this %s is never called, because it is weak, and the linker meets "
                                "the weak default in %s first",
                                name, unit_describe(audit->arena, winner.unit));
  finding->advice =
      unit->kept ? "define it without the weak attribute, or link this file ahead of the default"
                 : "link this file as an object, ahead of the default";
  finding->source = object_symbol_line(unit_object(unit), handler.global->symbol);
  return finding;
}

static void check_unit(Audit *audit, const Unit *unit) {
  const Names *names = loader_names(audit->link->loader);
  Finding *finding = NULL;
  VEC_EACH (global, unit_globals(unit)) {
    const Definer handler = {unit, global};
    const Definer winner =
        may_be_handler(names, global) ? shadowing_default(audit->link, handler) : (Definer){0};
    if (!winner.unit)
      continue;
    if (!finding && !unit->kept && has_strong_definition(unit))
      return;
    const char *name = names_text(names, global->name);
    finding = finding ? finding : add_finding(audit, handler, winner, name);
    VEC_PUSH(audit->arena, &finding->names, name);
  }
}

void rule_shadowed_handler(Audit *audit) {
  VEC_EACH (unit, &audit->link->units) {
    const Object *object =
        unit_is_shared(*unit) || unit_is_toolchain(*unit) ? NULL : unit_object(*unit);
    if (object && object->format == FORMAT_ELF && object->kind == OBJECT_RELOCATABLE &&
        unit_globals(*unit)->count && object->has_weak_c_function)
      check_unit(audit, *unit);
  }
}
