// Sections are listed in two rounds. Most members are settled by the first use of an option, so the
// first round takes only those that refer to a section with a registered variable in it.
#include "registration/rest.h"

#include "code/runtime.h"
#include "object/uses.h"
#include "registration/relocations.h"

enum {
  HOLDS_REGISTERED = 1,
  IS_LISTED = 2
};

enum {
  MOST_EXPORTED_ATOMS = 5000 // beside more, a C runtime weighs nothing
};

struct Rest {
  const Reach *startup;
  const Contents *contents;
  const Reach *callable; // if set, the other atoms do not count
  Atoms atoms;
  uint64_t code_bytes; // of those
  uint8_t *marks;      // by section
  Uses uses;
  size_t considered; // sections, over both rounds
};

// Every DLL carries some kilobytes of C runtime, which is no API: only its exports lead to that.
// Without a symbol table the payload takes in some of the runtime, so the rest must keep it too.
static const Reach *reach_of_exports(const Reach *startup) {
  Object *object = startup->object;
  const Contents *contents = object_contents(object);
  if (!is_windows_image(object) || contents->symbols.count == object_globals(object)->count)
    return NULL;
  Reach *reach = ARENA_NEW(startup->arena, Reach);
  *reach = (Reach){.arena = startup->arena, .object = object};
  VEC_EACH (symbol, &contents->symbols)
    if (symbol->global != NO_INDEX)
      reach_add(reach, symbol->place);
  return reach_spread(reach, MOST_EXPORTED_ATOMS) ? reach : NULL;
}

Rest *rest_create(const Reach *startup, const Reach *registered) {
  Rest *rest = ARENA_NEW(startup->arena, Rest);
  rest->startup = startup;
  rest->contents = object_contents(startup->object);
  rest->callable = reach_of_exports(startup);
  rest->marks = ARENA_ARRAY(startup->arena, uint8_t, rest->contents->sections.count);
  VEC_EACH (variable, &registered->atoms)
    rest->marks[variable->start.section] = HOLDS_REGISTERED;
  if (startup->object->kind != OBJECT_RELOCATABLE || !registered->atoms.count)
    rest->considered = rest->contents->sections.count;
  return rest;
}

static bool may_hold_atoms(const Section *section) {
  return section->stage == STAGE_NONE && section->bytes.size &&
         (section->kind == SECTION_CODE || section->kind == SECTION_DATA ||
          section->kind == SECTION_CONSTANT);
}

static bool may_use_registered(Rest *rest, uint32_t section) {
  Uses *uses = &rest->uses;
  if (!uses->symbols)
    *uses = uses_create(rest->startup->arena, rest->startup->object);
  uses_add_section(uses, rest->startup->object, section);
  bool found = false;
  for (size_t i = 0; i < uses->count; i++) {
    const uint32_t used = rest->contents->symbols.items[uses->symbols[i]].place.section;
    found |= used != NO_INDEX && rest->marks[used] & HOLDS_REGISTERED;
  }
  uses_clear(uses);
  return found;
}

// The cold part of a function belongs with the rest of it, and counters with nothing.
static bool is_by_compiler(Object *object, Extent atom) {
  const Target target = target_at(object, atom.start);
  return target.name && (strstr(target.name, ".cold") || name_is_instrumentation(target.name));
}

static void list_section(Rest *rest, uint32_t index) {
  const Reach *startup = rest->startup;
  const Section *section = &rest->contents->sections.items[index];
  rest->marks[index] |= IS_LISTED;
  if (section_is_instrumentation(section))
    return;
  const Atoms atoms = atoms_of_section(startup->arena, startup->object, index);
  VEC_EACH (atom, &atoms) {
    if (!reach_has(startup, *atom) && !is_by_compiler(startup->object, *atom) &&
        !reach_bars(startup, *atom) && (!rest->callable || reach_has(rest->callable, *atom))) {
      VEC_PUSH(startup->arena, &rest->atoms, *atom);
      rest->code_bytes += section->kind == SECTION_CODE ? atom->size : 0;
    }
  }
}

// False if no section is left.
static bool list_more(Rest *rest) {
  const size_t count = rest->contents->sections.count;
  while (rest->considered < 2 * count) {
    const bool is_first_round = rest->considered < count;
    const uint32_t section = (uint32_t)(rest->considered++ % count);
    if (may_hold_atoms(&rest->contents->sections.items[section]) &&
        !(rest->marks[section] & IS_LISTED) &&
        (!is_first_round || may_use_registered(rest, section))) {
      list_section(rest, section);
      return true;
    }
  }
  return false;
}

Extent *rest_atom(Rest *rest, size_t index) {
  while (rest && rest->atoms.count <= index && list_more(rest))
    continue;
  return rest && index < rest->atoms.count ? &rest->atoms.items[index] : NULL;
}

bool rest_is_below(Rest *rest, uint64_t bytes) {
  while (rest && rest->code_bytes < bytes && list_more(rest))
    continue;
  return (rest ? rest->code_bytes : 0) < bytes;
}
