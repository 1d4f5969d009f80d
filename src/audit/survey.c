// Tracing units on demand, and the questions about registrations that several rules ask.
#include "audit/survey.h"

#include "code/runtime.h"
#include "registration/relocations.h"
#include "registration/script_table.h"

typedef struct Inspection {
  bool is_glanced_at;
  bool is_ruled_out;
  bool is_traced;
  Trace *trace;
  UnitFacts *facts;
} Inspection;

static Object *candidate_object(const Unit *unit) {
  Object *object = unit_is_toolchain(unit) ? NULL : unit_object(unit);
  return object && object->kind != OBJECT_STUB && object_may_register(object) ? object : NULL;
}

// Compiling IR one member at a time would leave all processors but one idle.
static void prepare_ir(Survey *survey) {
  VEC(Object *) objects = {0};
  VEC_EACH (unit, &survey->link->units) {
    const Object *object = unit_is_toolchain(*unit) ? NULL : unit_object(*unit);
    if (object && object->lto >= LTO_GCC_SLIM && candidate_object(*unit))
      VEC_PUSH(survey->arena, &objects, unit_object(*unit));
  }
  if (objects.count)
    loader_prepare_native(survey->link->loader, objects.items, objects.count);
}

Survey *survey_create(Arena *arena, Link *link, StartupOptions options, Survey *earlier) {
  Survey *survey = ARENA_NEW(arena, Survey);
  *survey = (Survey){.arena = arena,
                     .link = link,
                     .scope = scope_for_link(arena, link, RUNTIME_OPEN),
                     .inspections = ARENA_ARRAY(arena, Inspection, link->units.count)};
  options.is_ignored = unit_is_toolchain;
  options.earlier = earlier ? earlier->startup : NULL;
  survey->startup = startup_create(arena, link, survey->scope, &options);
  prepare_ir(survey);
  return survey;
}

// The name of the table whose entries the section holds, or NULL.
static const char *table_in(Survey *survey, const Unit *unit, Object *object, uint32_t index) {
  const Section *section = &object_contents(object)->sections.items[index];
  if ((section->kind != SECTION_DATA && section->kind != SECTION_CONSTANT) ||
      section->stage != STAGE_NONE)
    return NULL;
  const char *table = link_table(survey->link, unit, index);
  return table && section->parent == NO_INDEX && !section_is_instrumentation(section) ? table
                                                                                      : NULL;
}

static void trace_tables(Survey *survey, const Unit *unit, Trace *trace) {
  const size_t first = trace->registrations.count;
  const bool may_hold = link_may_hold_table(survey->link, unit);
  for (uint32_t i = 0; may_hold && i < object_contents(trace->object)->sections.count; i++) {
    const char *table = table_in(survey, unit, trace->object, i);
    if (table)
      trace_table(survey->arena, survey->scope, trace, i, table);
  }
  if (unit->kind == UNIT_IMAGE)
    script_tables_of_image(survey->arena, survey->scope, trace);
  startup_probe(survey->startup, trace, first);
}

static bool has_table(Survey *survey, const Unit *unit, Object *object) {
  const bool may_hold = link_may_hold_table(survey->link, unit);
  for (uint32_t i = 0; may_hold && i < object_contents(object)->sections.count; i++)
    if (table_in(survey, unit, object, i))
      return true;
  return false;
}

// The survey that does the work for `*unit`, which becomes that survey's unit.
static Survey *origin_of(Survey *survey, const Unit **unit) {
  if (!survey->earlier || (*unit)->loaded)
    return survey;
  *unit = survey->earlier_units[(*unit)->index];
  return survey->earlier;
}

const Trace *survey_trace(Survey *survey, const Unit *unit) {
  survey = origin_of(survey, &unit);
  Inspection *inspection = &survey->inspections[unit->index];
  if (inspection->is_traced)
    return inspection->trace;
  inspection->is_traced = true;
  Object *object = candidate_object(unit) ? scope_enter(survey->scope, unit) : NULL;
  if (!object)
    return NULL;
  inspection->trace = startup_trace(survey->startup, unit);
  if (!unit_is_shared(unit))
    trace_tables(survey, unit, inspection->trace);
  return inspection->trace;
}

const Trace *survey_known_trace(Survey *survey, const Unit *unit) {
  survey = origin_of(survey, &unit);
  return survey->inspections[unit->index].trace;
}

const Trace *survey_running_trace(Survey *survey, const Unit *unit) {
  return unit->loaded && startup_is_eager(survey->startup, unit) ? survey_trace(survey, unit)
                                                                 : NULL;
}

void survey_explain_death(Survey *survey, const Execution *execution) {
  pair_map_add(survey->arena, &survey->explained, (uintptr_t)execution->initializer, 0);
}

bool survey_death_is_explained(const Survey *survey, const Execution *execution) {
  return pair_map_get_pointer(&survey->explained, execution->initializer) != NULL;
}

static bool has_copy(void *context, Name name) {
  const Survey *survey = context;
  const Unit *definer = link_bind(survey->link, NULL, name).unit;
  return definer && definer->loaded;
}

static void find_wanted(Survey *survey) {
  VEC_EACH (unit, &survey->link->units)
    if (!unit_is_toolchain(*unit) && unit_object(*unit))
      object_globals(unit_object(*unit));
  survey->wanted_limit = names_limit(loader_names(survey->link->loader));
  survey->wanted = ARENA_ARRAY(survey->arena, uint8_t, survey->wanted_limit);
  VEC_EACH (unit, &survey->link->units) {
    // A reference from the program itself, weak or from dead code, is a sign that it is missed.
    if ((*unit)->loaded || unit_is_toolchain(*unit) || !unit_object(*unit))
      continue;
    VEC_EACH (global, object_globals(unit_object(*unit)))
      survey->wanted[global->name] |=
          global->definition == SYMBOL_UNDEFINED && global->binding != BINDING_WEAK;
  }
}

static bool is_wanted(void *context, Name name) {
  Survey *survey = context;
  if (!survey->wanted)
    find_wanted(survey);
  return name < survey->wanted_limit && survey->wanted[name];
}

UnitFacts *survey_facts(Survey *survey, const Unit *unit) {
  survey = origin_of(survey, &unit);
  Inspection *inspection = &survey->inspections[unit->index];
  if (!inspection->facts)
    inspection->facts =
        unit_facts_create(survey->arena, inspection->trace,
                          &(Surroundings){has_copy, is_wanted, survey, survey->scope});
  return inspection->facts;
}

// A library can register with the program only through a symbol that they both name.
static bool touches_program(Survey *survey, const Unit *library) {
  VEC_EACH (global, unit_globals(library)) {
    const Unit *definer = link_bind(survey->link, NULL, global->name).unit;
    if (definer && definer->loaded && !unit_is_toolchain(definer) &&
        (global->definition == SYMBOL_UNDEFINED || global->binding == BINDING_STRONG ||
         global->type != TYPE_FUNCTION))
      return true;
  }
  VEC_EACH (needed, &library->dependencies)
    if (!unit_is_toolchain(*needed))
      return true;
  return false;
}

static bool is_plain_api(Survey *survey, const Unit *unit, Object *object) {
  Arena *scratch = arena_create();
  const bool prevails = parts_api_prevails(
      scratch, object, &(Surroundings){has_copy, is_wanted, survey, survey->scope});
  arena_free(scratch);
  return prevails && !has_table(survey, unit, object);
}

bool survey_rules_out(Survey *survey, const Unit *unit) {
  survey = origin_of(survey, &unit);
  Inspection *inspection = &survey->inspections[unit->index];
  if (inspection->is_glanced_at)
    return inspection->is_ruled_out;
  inspection->is_glanced_at = true;
  Object *object = candidate_object(unit) ? scope_enter(survey->scope, unit) : NULL;
  inspection->is_ruled_out = !object || (unit_is_shared(unit) ? !touches_program(survey, unit)
                                                              : is_plain_api(survey, unit, object));
  return inspection->is_ruled_out;
}

Fate survey_fate(Survey *survey, Sighting sighting) {
  if (!sighting.unit->loaded)
    return FATE_UNIT_DROPPED;
  if (unit_is_shared(sighting.unit))
    return FATE_KEPT;
  return link_fate(survey->link, sighting.unit, sighting.registration->entry);
}

static void add_namesake(Survey *survey, const char *text, Sighting sighting) {
  void **slot = map_slot_str(survey->arena, &survey->running_by_text, text);
  Sightings *namesakes = *slot ? *slot : ARENA_NEW(survey->arena, Sightings);
  *slot = namesakes;
  VEC_PUSH(survey->arena, namesakes, sighting);
}

static void add_running(Survey *survey, const Unit *unit, const Trace *trace) {
  VEC_EACH (registration, &trace->registrations) {
    const Sighting sighting = {unit, registration};
    if (survey_fate(survey, sighting) != FATE_KEPT)
      continue;
    VEC_PUSH(survey->arena, &survey->running, sighting);
    VEC_EACH (text, &registration->texts)
      add_namesake(survey, *text, sighting);
    if (!registration->texts.count)
      add_namesake(survey, "", sighting);
  }
}

const Sightings *survey_running(Survey *survey) {
  for (size_t i = 0; !survey->knows_running && i < survey->link->units.count; i++) {
    const Unit *unit = survey->link->units.items[i];
    if (survey_running_trace(survey, unit))
      add_running(survey, unit, survey_trace(survey, unit));
  }
  survey->knows_running = true;
  return &survey->running;
}

const Sightings *survey_all_running(Survey *survey) {
  survey_running(survey);
  for (size_t i = 0; !survey->knows_all_running && i < survey->link->units.count; i++) {
    const Unit *unit = survey->link->units.items[i];
    if (unit->loaded && !startup_is_eager(survey->startup, unit) && survey_trace(survey, unit))
      add_running(survey, unit, survey_trace(survey, unit));
  }
  survey->knows_all_running = true;
  return &survey->running;
}

Sightings survey_running_as(Survey *survey, const char *text) {
  survey_running(survey);
  const Sightings *namesakes = map_get_str(&survey->running_by_text, text);
  return namesakes ? *namesakes : (Sightings){0};
}

// A function that is only named is in a library without code, or in whatever loads this output.
static bool holds_unseen(Survey *survey, Target state) {
  if (state.in_runtime)
    return true;
  const Names *names = loader_names(survey->link->loader);
  const Name spellings[] = {names_find(names, state.name),
                            names_find(names, str_format(survey->arena, "_%s", state.name)),
                            names_find(names, str_format(survey->arena, "__imp_%s", state.name))};
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    if (spellings[i] != NO_NAME && has_copy(survey, spellings[i]))
      return true;
  return survey->link->command->output_kind == OUTPUT_SHARED;
}

bool survey_holds_registry(Survey *survey, const Registration *registration) {
  const Target variable = registration->variable;
  if (registration->table || !variable.object)
    return registration->table || (variable.name && holds_unseen(survey, variable));
  const Unit *unit = scope_unit_of(survey->scope, variable.object);
  return unit && unit->loaded;
}

// A private table with factories in it is as good as a registry, where the user names an entry.
bool survey_provides(Survey *survey, const Registration *registration, const char *name) {
  return registration_matches(survey->arena, registration, name) &&
         (registration->payload.count || registration_is_public(registration));
}

Sightings survey_providers(Survey *survey, const char *name) {
  Sightings found = {0};
  VEC_EACH (unit, &survey->link->units) {
    const Trace *trace = survey_trace(survey, *unit);
    if (!trace)
      continue;
    VEC_EACH (registration, &trace->registrations)
      if (survey_provides(survey, registration, name))
        VEC_PUSH(survey->arena, &found, (Sighting){*unit, registration});
  }
  return found;
}

ListedRegistration registration_listed(Arena *arena, const Registration *registration, bool kept) {
  return (ListedRegistration){.file = registration->object->file,
                              .member = registration->object->member,
                              .names = registration_names(arena, registration),
                              .registry = registration_registry(arena, registration),
                              .source = registration_source(registration),
                              .kept = kept};
}
