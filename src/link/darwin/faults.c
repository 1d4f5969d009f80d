// The reasons for which the real linker would stop. Under -dead_strip only live code counts.
#include "link/darwin/state.h"

static bool is_missing(Darwin *darwin, Name name) {
  const DarwinEntry *entry = darwin_entry(darwin, name);
  const char *text = names_text(darwin->names, name);
  return !entry->definer.unit && !(entry->chosen && entry->chosen->global) &&
         !darwin_linker_defines(darwin, text) &&
         !strings_contain(&darwin->options->allowed_undefined, text);
}

static void add_undefined(Darwin *darwin, Faults *faults, Map *seen, Name name, const Unit *unit) {
  if (!is_missing(darwin, name) ||
      (darwin->link->command->gc_sections && !darwin_name_is_live(darwin, name)))
    return;
  if (darwin_is_new(darwin, seen, &name, sizeof name))
    VEC_PUSH(darwin->arena, faults,
             (Fault){FAULT_UNDEFINED, names_text(darwin->names, name), unit, NULL});
}

static void add_all_undefined(Darwin *darwin, Faults *faults) {
  Map seen = {0};
  VEC_EACH (name, &darwin->referenced)
    if (!darwin_entry(darwin, *name)->referrer)
      add_undefined(darwin, faults, &seen, *name, NULL);
  VEC_EACH (taken, &darwin->taken) {
    const Globals *globals = unit_globals(taken->unit);
    VEC_EACH (global, globals)
      if (global->definition == SYMBOL_UNDEFINED &&
          !darwin_entry(darwin, global->name)->definer.unit && darwin_uses(taken->unit, global))
        add_undefined(darwin, faults, &seen, global->name, taken->unit);
  }
}

// The losing definition can be a root by itself.
static bool is_live(Darwin *darwin, Definer definer) {
  const Contents *contents = object_contents(unit_object(definer.unit));
  return definer.global->symbol < contents->symbols.count &&
         darwin_is_live(darwin, definer.unit,
                        contents->symbols.items[definer.global->symbol].place);
}

// Under -dead_strip, ld64 only warns of a duplicate that a search brought in.
static bool is_fatal(Darwin *darwin, const Duplicate *duplicate) {
  if (!darwin->link->command->gc_sections)
    return true;
  const bool forgives = darwin->linker->forgives_dead_duplicates;
  if (forgives && (duplicate->extracted || darwin->options->dead_duplicates_allowed))
    return false;
  return !(forgives || darwin->options->dead_duplicates_allowed) ||
         darwin_name_is_live(darwin, duplicate->name) || is_live(darwin, duplicate->first) ||
         is_live(darwin, duplicate->second);
}

void darwin_faults(Link *link, Faults *faults) {
  Darwin *darwin = link->state;
  VEC_EACH (subject, &darwin->options->refused)
    VEC_PUSH(darwin->arena, faults, (Fault){.kind = FAULT_REFUSED, .subject = *subject});
  VEC_EACH (refusal, &darwin->refusals)
    VEC_PUSH(darwin->arena, faults, *refusal);
  VEC_EACH (duplicate, &darwin->duplicates)
    if (is_fatal(darwin, duplicate))
      VEC_PUSH(darwin->arena, faults,
               (Fault){FAULT_DUPLICATE, names_text(darwin->names, duplicate->name),
                       duplicate->first.unit, duplicate->second.unit});
  if (!darwin->options->undefined_allowed)
    add_all_undefined(darwin, faults);
}
