// split-registry: two modules each hold a copy of a registry, the loader does not merge them, and
// the registrars fill one while the program reads the other.
//
// The second copy is found by the name of the registry's variable, or of the function that fills
// it. Where stripping has left that function no name, its bytes tell it.
//
// Where two modules have a variable of one name, main is run too, for what it registers itself.
#include "audit/late.h"
#include "rules/code_twin.h"
#include "rules/finding_names.h"
#include "rules/image_twin.h"
#include "rules/rules.h"
#include "rules/split_counter.h"

// The registrations that go into one variable.
typedef struct Filling {
  Target state;
  Sightings sightings;
  bool is_late; // only main fills it
} Filling;

typedef struct Search {
  Audit *audit;
  Survey *survey;
  Units libraries; // loaded, and the user's
  Map *symbols;    // by unit: name -> Symbol, for a library
  Map fillings;
  VEC(Filling *) in_order;
  CodeTwins twins;
  ImageTwins image_twins;
} Search;

static void state_key(Target state, uint64_t key[3]) {
  key[0] = state.object->id;
  key[1] = state.place.section;
  key[2] = state.place.offset;
}

static void add_filling(Search *search, Sighting sighting, bool is_late) {
  const Target state = sighting.registration->variable;
  Arena *arena = search->audit->arena;
  uint64_t key[3];
  state_key(state, key);
  void **slot = map_slot(arena, &search->fillings, key, sizeof key);
  if (!*slot) {
    *slot = ARENA_NEW(arena, Filling);
    *(Filling *)*slot = (Filling){.state = state, .is_late = is_late};
    VEC_PUSH(arena, &search->in_order, *slot);
  }
  VEC_PUSH(arena, &((Filling *)*slot)->sightings, sighting);
}

typedef struct Sought {
  Map texts;
  PairMap names;
  bool first_bytes[256];
} Sought;

static Sought find_sought(Search *search) {
  Arena *arena = search->audit->arena;
  Sought sought = {0};
  VEC_EACH (library, &search->libraries)
    object_globals(scope_enter(search->survey->scope, *library)); // which interns their names
  VEC_EACH (filling, &search->in_order) {
    const char *names[] = {(*filling)->state.name,
                           (*filling)->sightings.items[0].registration->receiver.name};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      if (names[i]) {
        map_add_str(arena, &sought.texts, names[i]);
        pair_map_add(arena, &sought.names,
                     names_find(loader_names(search->audit->link->loader), names[i]), 0);
        sought.first_bytes[(uint8_t)names[i][0]] = true;
      }
    }
  }
  return sought;
}

// An ELF global is known by its number, which spares fetching its text.
static bool is_sought(const Sought *sought, Object *object, const Symbol *symbol) {
  if (symbol->global != NO_INDEX && object->format == FORMAT_ELF)
    return pair_map_get(&sought->names, object_globals(object)->items[symbol->global].name, 0);
  const char *name = object_plain_name(object, symbol->name);
  return sought->first_bytes[(uint8_t)name[0]] && map_get_str(&sought->texts, name);
}

// Only the names that are sought are kept, since a library may have a million.
static void index_libraries(Search *search) {
  const Sought sought = find_sought(search);
  VEC_EACH (library, &search->libraries) {
    Object *object = scope_enter(search->survey->scope, *library);
    VEC_EACH (symbol, &object_contents(object)->symbols)
      if (symbol->place.section != NO_INDEX && is_sought(&sought, object, symbol))
        *map_slot_str(search->audit->arena, &search->symbols[(*library)->index],
                      object_plain_name(object, symbol->name)) = (void *)symbol;
  }
}

// Each module's own definition of the symbol that `original` is.
static Targets definitions_of(Search *search, Target original) {
  Targets found = {0};
  Link *link = search->audit->link;
  const Symbol *symbol = target_symbol(original);
  const Name name = symbol ? names_find(loader_names(link->loader), symbol->name) : NO_NAME;
  const Definer definer = name == NO_NAME ? (Definer){0} : link_bind(link, NULL, name);
  Object *object = definer.unit && !unit_is_shared(definer.unit)
                       ? scope_enter(search->survey->scope, definer.unit)
                       : NULL;
  if (object && definer.global)
    VEC_PUSH(search->audit->arena, &found,
             scope_bind_global(search->survey->scope, object, definer.global));
  VEC_EACH (library, &search->libraries) {
    symbol = original.name ? map_get_str(&search->symbols[(*library)->index], original.name) : NULL;
    if (symbol)
      VEC_PUSH(search->audit->arena, &found,
               (Target){unit_object(*library), symbol->place, original.name, false});
  }
  return found;
}

static bool is_in_other_module(const Search *search, Target copy, Target original) {
  return copy.object && module_of(search->survey, copy) != module_of(search->survey, original);
}

static void add_copies_behind(Search *search, Target receiver, Target state, Targets *copies) {
  Targets receivers =
      receiver.name ? definitions_of(search, receiver) : code_twins_of(&search->twins, receiver);
  const Target twin = image_twin_of(&search->image_twins, receiver);
  if (twin.object)
    targets_add_once(search->audit->arena, &receivers, twin);
  VEC_EACH (other, &receivers) {
    if (!is_in_other_module(search, *other, receiver))
      continue;
    const Target copy = code_twin_variable(&search->twins, receiver, *other, state);
    if (copy.object && !target_equal(copy, state))
      targets_add_once(search->audit->arena, copies, copy);
  }
}

static Targets other_copies(Search *search, const Filling *filling) {
  Targets copies = {0};
  const Targets namesakes = definitions_of(search, filling->state);
  VEC_EACH (copy, &namesakes)
    if (is_in_other_module(search, *copy, filling->state) &&
        copies_are_one_variable(filling->state, *copy))
      VEC_PUSH(search->audit->arena, &copies, *copy);
  const Registration *first = filling->sightings.items[0].registration;
  add_copies_behind(search, first->receiver, filling->state, &copies);
  VEC_EACH (place, &first->callers) {
    Target function = *place;
    if (copies.count || !target_section(function))
      continue;
    function.place = atom_at(function.object, function.place).start;
    add_copies_behind(search, function, filling->state, &copies);
  }
  return copies;
}

static const Filling *filling_of(const Search *search, Target state) {
  uint64_t key[3];
  state_key(state, key);
  return map_get(&search->fillings, key, sizeof key);
}

// Two modules that each fill and read a private copy are as their authors meant them.
static bool reads_wrong_copy(Search *search, const Filling *filling, Target copy) {
  const Use *use = survey_use(search->survey);
  if (!use_has(use, copy))
    return false;
  return !filling_of(search, copy) || (use_is_whole(use) && !use_has(use, filling->state));
}

// Main may fill the other copy too, past the point to which it could be followed.
static bool is_certain(Search *search, const Filling *filling, Target copy) {
  const Trace *main = filling->is_late ? survey_main_trace(search->survey) : NULL;
  return !main || targets_contain(&main->used, target_whole(copy));
}

static bool is_also_in(Search *search, const char *text, Target copy) {
  const Sightings namesakes = survey_running_as(search->survey, text);
  VEC_EACH (other, &namesakes)
    if (target_equal(other->registration->variable, copy))
      return true;
  return false;
}

static FindingNames find_unseen(Search *search, const Filling *filling, Target copy) {
  Arena *arena = search->audit->arena;
  FindingNames listed = {0};
  VEC_EACH (sighting, &filling->sightings) {
    const Strings names = registration_names(arena, sighting->registration);
    Strings unseen = {0};
    VEC_EACH (name, &names)
      if (!is_also_in(search, *name, copy))
        VEC_PUSH(arena, &unseen, *name);
    finding_names_add(arena, &listed, sighting->registration, &unseen);
  }
  return listed;
}

static void report(Search *search, const Filling *filling, Target copy,
                   const FindingNames *unseen) {
  Arena *arena = search->audit->arena;
  const Sighting first = filling->sightings.items[0];
  Finding *finding =
      audit_add(search->audit, RULE_SPLIT_REGISTRY,
                is_certain(search, filling, copy) ? SEVERITY_WARNING : SEVERITY_NOTE, first.unit);
  finding->registry = filling->is_late && filling->state.name
                          ? symbol_readable(arena, filling->state.name)
                          : registration_registry(arena, first.registration);
  finding->source = registration_source(first.registration);
  finding_names_fill(
      arena, unseen, finding,
      str_format(
          arena,
          "registered in the copy of the registry in %s, but the program reads the one in %s",
          module_name(search->survey, filling->state), module_name(search->survey, copy)));
  const Target definitions[] = {filling->state, copy};
  for (size_t i = 0; i < COUNT_OF(definitions); i++)
    if (copy_why_unmerged(search->survey, definitions[i]))
      VEC_PUSH(arena, &finding->details, copy_why_unmerged(search->survey, definitions[i]));
  const Symbol *symbol = target_symbol(copy);
  finding->remedy = (Remedy){
      .kind = REMEDY_SHARE_SYMBOL,
      .unit = scope_unit_of(search->survey->scope, filling->state.object),
      .other = scope_unit_of(search->survey->scope, copy.object),
      .symbol =
          symbol ? names_find(loader_names(search->audit->link->loader), symbol->name) : NO_NAME};
  finding->advice = "define the registry in one shared library only, and export it (or its "
                    "accessor) with default visibility";
}

static void check_filling(Search *search, const Filling *filling) {
  const Targets copies = other_copies(search, filling);
  VEC_EACH (copy, &copies) {
    const FindingNames unseen = reads_wrong_copy(search, filling, *copy)
                                    ? find_unseen(search, filling, *copy)
                                    : (FindingNames){0};
    if (unseen.names.count) {
      report(search, filling, *copy, &unseen);
      return;
    }
  }
}

static bool fills_registry(const Registration *registration) {
  return registration->variable.object && registration->is_certain && !registration->is_setup &&
         !registration->is_built_in &&
         (!registration->is_private || (registration->payload.count && registration->texts.count));
}

// Each module may well have a cache of its own, so an entry counts only if it has code.
static void add_late_fillings(Search *search) {
  const Trace *main = survey_main_trace(search->survey);
  for (size_t i = 0; main && i < main->registrations.count; i++) {
    const Registration *registration = &main->registrations.items[i];
    if (fills_registry(registration) && registration->payload.count)
      add_filling(search,
                  (Sighting){scope_unit_of(search->survey->scope, registration->variable.object),
                             registration},
                  true);
  }
}

void rule_split_registry(Audit *audit) {
  Search search = {.audit = audit,
                   .survey = audit->survey,
                   .twins.survey = audit->survey,
                   .image_twins.survey = audit->survey};
  VEC_EACH (unit, &audit->link->units)
    if ((*unit)->loaded && unit_is_shared(*unit) && !unit_is_toolchain(*unit) && unit_object(*unit))
      VEC_PUSH(audit->arena, &search.libraries, *unit);
  if (!search.libraries.count)
    return;
  VEC_EACH (sighting, survey_running(audit->survey))
    if (fills_registry(sighting->registration))
      add_filling(&search, *sighting, false);
  const Copies copies = copies_find(audit->survey);
  split_counters_report(audit, &copies);
  if (copies.count)
    add_late_fillings(&search);
  if (!search.in_order.count)
    return;
  search.symbols = ARENA_ARRAY(audit->arena, Map, audit->link->units.count);
  index_libraries(&search);
  VEC_EACH (filling, &search.in_order)
    check_filling(&search, *filling);
}
