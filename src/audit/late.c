// The functions worth running are those that spell the name, then their callers, and so on.
#include "audit/late.h"

#include "code/atom.h"

enum {
  MOST_CALLER_LEVELS = 4,
  MOST_TRIED = 24,                  // functions, for one name in one unit
  LARGEST_SEARCHED_CODE = 32 << 20, // all of a unit's code is decoded to find callers
  IMMEDIATE_SIZE = 4                // a compiler puts a short string into instructions, in pieces
};

const Use *survey_use(Survey *survey) {
  if (!survey->use)
    survey->use = use_find(survey->arena, survey->link, survey->scope);
  return survey->use;
}

const Trace *survey_main_trace(Survey *survey) {
  if (!survey->knows_main) {
    const Target main = use_main(survey->arena, survey->link, survey->scope);
    survey->main = main.object ? startup_call(survey->startup, main, CALLED_AS_MAIN) : NULL;
  }
  survey->knows_main = true;
  return survey->main;
}

static bool was_queued(Survey *survey, const Strings *texts) {
  VEC_EACH (text, texts) {
    const Sightings namesakes = survey_running_as(survey, *text);
    VEC_EACH (namesake, &namesakes)
      if (namesake->registration->is_deferred)
        return true;
  }
  return false;
}

bool late_is_more_than_lookup(Survey *survey, const Trace *trace,
                              const Registration *registration) {
  if (registration_has_substance(registration))
    return true;
  VEC_EACH (other, &trace->registrations)
    if (registrations_share_registry(other, registration) &&
        (!other->payload.count || target_equal(other->receiver, registration->receiver)) &&
        (was_queued(survey, &other->texts) || was_queued(survey, &other->aliases)))
      return true;
  return false;
}

static bool registers(Survey *survey, const Trace *trace, const char *name) {
  for (size_t i = 0; trace && i < trace->registrations.count; i++) {
    const Registration *registration = &trace->registrations.items[i];
    if ((survey_provides(survey, registration, name) ||
         strings_contain(&registration->aliases, name)) &&
        late_is_more_than_lookup(survey, trace, registration))
      return true;
  }
  return false;
}

static void find_spellings(Arena *arena, Object *object, uint32_t index, const char *name,
                           Atoms *found) {
  const Section *section = &object_contents(object)->sections.items[index];
  const bool is_code = section->kind == SECTION_CODE;
  const size_t size = is_code ? strnlen(name, IMMEDIATE_SIZE) : strlen(name) + 1;
  const Bytes part = {(const uint8_t *)name, size};
  const uint8_t *end = section->bytes.data + section->bytes.size;
  for (const uint8_t *at = bytes_find(section->bytes, part); at && found->count < MOST_TRIED;
       at = bytes_find((Bytes){at + 1, (size_t)(end - at - 1)}, part)) {
    const Place place = {index, (uint64_t)(at - section->bytes.data)};
    VEC_PUSH(arena, found, is_code ? atom_at(object, place) : (Extent){place, size});
  }
}

// The literals, and the functions that hold the name in their instructions.
static Atoms spellings_in(Arena *arena, Object *object, const char *name) {
  Atoms found = {0};
  const Contents *contents = object_contents(object);
  uint64_t code_size = 0;
  VEC_EACH (section, &contents->sections)
    code_size += section->kind == SECTION_CODE ? section->bytes.size : 0;
  for (uint32_t i = 0; code_size <= LARGEST_SEARCHED_CODE && i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if (section->bytes.size &&
        (section->kind == SECTION_CONSTANT || section->kind == SECTION_DATA ||
         (section->kind == SECTION_CODE && strlen(name) >= IMMEDIATE_SIZE)))
      find_spellings(arena, object, i, name, &found);
  }
  return found;
}

static bool mentions_any(Survey *survey, Object *object, const CrossReferences *mentions,
                         const Atoms *atoms) {
  VEC_EACH (mention, mentions) {
    Target target = cross_reference_target(survey->scope, object, mention);
    target = mention->is_call ? scope_skip_stub(survey->scope, target) : target;
    VEC_EACH (atom, atoms)
      if (target.object == object && extent_has(*atom, target.place))
        return true;
  }
  return false;
}

static bool is_among(const Atoms *atoms, Extent atom) {
  VEC_EACH (known, atoms)
    if (extent_has(*known, atom.start))
      return true;
  return false;
}

// Appends the functions and variables that mention one of `atoms`.
static void add_referrers(Survey *survey, Object *object, Atoms *atoms) {
  const Atoms known = *atoms;
  const Contents *contents = object_contents(object);
  CrossReferences mentions = {0};
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if (section->stage != STAGE_NONE ||
        (section->kind != SECTION_CODE && section->kind != SECTION_DATA &&
         section->kind != SECTION_CONSTANT))
      continue;
    const Atoms all = atoms_of_section(survey->arena, object, i);
    VEC_EACH (atom, &all) {
      atom_cross_references(survey->arena, object, *atom, &mentions);
      if (atoms->count < 2 * (size_t)MOST_TRIED && !is_among(atoms, *atom) &&
          mentions_any(survey, object, &mentions, &known))
        VEC_PUSH(survey->arena, atoms, *atom);
    }
  }
}

static Target registrar_in(Survey *survey, Object *object, const char *name) {
  Atoms atoms = spellings_in(survey->arena, object, name);
  for (size_t level = 0, next = 0; level <= MOST_CALLER_LEVELS && next < atoms.count; level++) {
    for (; next < atoms.count; next++) {
      const Target function = target_at(object, atoms.items[next].start);
      if (target_section(function)->kind == SECTION_CODE &&
          registers(survey, startup_call(survey->startup, function, CALLED_BARE), name))
        return function;
    }
    add_referrers(survey, object, &atoms);
  }
  return (Target){0};
}

static Object *code_of(Survey *survey, const Unit *unit) {
  const Object *object = unit_is_toolchain(unit) ? NULL : unit_object(unit);
  return object && object->kind != OBJECT_STUB && (unit->loaded || object->lto < LTO_GCC_SLIM)
             ? scope_enter(survey->scope, unit)
             : NULL;
}

LateRegistrar survey_late_registrar(Survey *survey, const char *name) {
  const Trace *main = survey_main_trace(survey);
  if (registers(survey, main, name))
    return (LateRegistrar){scope_unit_of(survey->scope, main->object),
                           use_main(survey->arena, survey->link, survey->scope), true};
  VEC_EACH (unit, &survey->link->units) {
    Object *object = code_of(survey, *unit);
    const Target function = object ? registrar_in(survey, object, name) : (Target){0};
    if (function.object)
      return (LateRegistrar){*unit, function,
                             main && (*unit)->loaded && use_has(survey_use(survey), function)};
  }
  return (LateRegistrar){0};
}
