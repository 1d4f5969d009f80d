// split-registry: two modules each hold a copy of a registry, the loader does not merge them, and
// the registrars fill one while the program reads the other.
//
// The second copy is found by the name of the registry's variable, or of the function that fills
// it. Where stripping has left that function no name, its bytes tell it.
#include "audit/survey.h"
#include "code/use.h"
#include "rules/code_twin.h"
#include "rules/finding_names.h"
#include "rules/image_twin.h"
#include "rules/rules.h"

// The registrations that go into one variable.
typedef struct Filling {
  Target state;
  Sightings sightings;
} Filling;

typedef struct Search {
  Audit *audit;
  Survey *survey;
  Units libraries; // loaded, and the user's
  Map *symbols;    // by unit: name -> Symbol, for a library
  Map fillings;
  VEC(Filling *) in_order;
  const Use *use;
  CodeTwins twins;
  ImageTwins image_twins;
} Search;

static const Unit *module_of(const Search *search, Target target) {
  const Unit *unit = scope_unit_of(search->survey->scope, target.object);
  return unit && unit_is_shared(unit) ? unit : NULL;
}

static const char *module_name(const Search *search, Target target) {
  const Unit *library = module_of(search, target);
  return library ? library->file : search->audit->link->command->output;
}

static void state_key(Target state, uint64_t key[3]) {
  key[0] = state.object->id;
  key[1] = state.place.section;
  key[2] = state.place.offset;
}

static void add_filling(Search *search, Target state, Sighting sighting) {
  Arena *arena = search->audit->arena;
  uint64_t key[3];
  state_key(state, key);
  void **slot = map_slot(arena, &search->fillings, key, sizeof key);
  if (!*slot) {
    *slot = ARENA_NEW(arena, Filling);
    ((Filling *)*slot)->state = state;
    VEC_PUSH(arena, &search->in_order, *slot);
  }
  VEC_PUSH(arena, &((Filling *)*slot)->sightings, sighting);
}

// Only the names that are sought are kept, since a library may have a million.
static void index_libraries(Search *search) {
  Arena *arena = search->audit->arena;
  Map sought = {0};
  bool first_bytes[256] = {0};
  VEC_EACH (filling, &search->in_order) {
    const char *names[] = {(*filling)->state.name,
                           (*filling)->sightings.items[0].registration->receiver.name};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      if (names[i]) {
        *map_slot_str(arena, &sought, names[i]) = search;
        first_bytes[(uint8_t)names[i][0]] = true;
      }
    }
  }
  VEC_EACH (library, &search->libraries) {
    Object *object = scope_enter(search->survey->scope, *library);
    VEC_EACH (symbol, &object_contents(object)->symbols) {
      const char *name =
          symbol->place.section == NO_INDEX ? "" : object_plain_name(object, symbol->name);
      if (first_bytes[(uint8_t)name[0]] && map_get_str(&sought, name))
        *map_slot_str(arena, &search->symbols[(*library)->index], name) = (void *)symbol;
    }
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
  return copy.object && module_of(search, copy) != module_of(search, original);
}

// Two file-scope variables may share a name by chance; those of an inline function do not.
static bool name_tells_identity(Target a, Target b) {
  return str_starts_with(a.name, "_ZZ") || target_symbol(a)->binding != BINDING_LOCAL ||
         (target_symbol(b) && target_symbol(b)->binding != BINDING_LOCAL) ||
         (str_starts_with(a.name, "_ZN") && !strstr(a.name, "_GLOBAL__N"));
}

static Targets other_copies(Search *search, const Filling *filling) {
  Targets copies = {0};
  const Targets namesakes = definitions_of(search, filling->state);
  VEC_EACH (copy, &namesakes)
    if (is_in_other_module(search, *copy, filling->state) &&
        name_tells_identity(filling->state, *copy))
      VEC_PUSH(search->audit->arena, &copies, *copy);
  const Registration *first = filling->sightings.items[0].registration;
  Targets receivers = first->receiver.name ? definitions_of(search, first->receiver)
                                           : code_twins_of(&search->twins, first->receiver);
  const Target twin = image_twin_of(&search->image_twins, first->receiver);
  if (twin.object)
    targets_add_once(search->audit->arena, &receivers, twin);
  VEC_EACH (receiver, &receivers) {
    if (!is_in_other_module(search, *receiver, first->receiver))
      continue;
    const Target copy =
        code_twin_variable(&search->twins, first->receiver, *receiver, filling->state);
    if (copy.object && !target_equal(copy, filling->state))
      targets_add_once(search->audit->arena, &copies, copy);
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
  if (!search->use)
    search->use = use_find(search->audit->arena, search->audit->link, search->survey->scope);
  if (!use_has(search->use, copy))
    return false;
  return !filling_of(search, copy) ||
         (use_is_whole(search->use) && !use_has(search->use, filling->state));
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

static const char *why_unmerged(const Search *search, Target definition) {
  const Symbol *symbol = target_symbol(definition);
  const char *module = module_name(search, definition);
  if (!symbol || symbol->binding == BINDING_LOCAL || symbol->visibility != VISIBILITY_DEFAULT)
    return str_format(
        search->audit->arena,
        "%s does not export its copy (hidden visibility, a version script, or a static variable)",
        module);
  if (definition.object->dynamic.symbolic && definition.object->format == FORMAT_MACHO)
    return str_format(search->audit->arena,
                      "%s binds to its own copy, as Mach-O images do unless it is weak", module);
  if (definition.object->dynamic.symbolic)
    return str_format(search->audit->arena,
                      "%s was linked with -Bsymbolic, so it binds to its own copy", module);
  return NULL;
}

static void report(Search *search, const Filling *filling, Target copy,
                   const FindingNames *unseen) {
  Arena *arena = search->audit->arena;
  const Sighting first = filling->sightings.items[0];
  Finding *finding = audit_add(search->audit, RULE_SPLIT_REGISTRY, SEVERITY_WARNING, first.unit);
  finding->registry = registration_registry(arena, first.registration);
  finding->source = registration_source(first.registration);
  finding_names_fill(
      arena, unseen, finding,
      str_format(
          arena,
          "registered in the copy of the registry in %s, but the program reads the one in %s",
          module_name(search, filling->state), module_name(search, copy)));
  const Target definitions[] = {filling->state, copy};
  for (size_t i = 0; i < COUNT_OF(definitions); i++)
    if (why_unmerged(search, definitions[i]))
      VEC_PUSH(arena, &finding->details, why_unmerged(search, definitions[i]));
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

void rule_split_registry(Audit *audit) {
  Search search = {.audit = audit,
                   .survey = audit->survey,
                   .twins.survey = audit->survey,
                   .image_twins.survey = audit->survey};
  VEC_EACH (unit, &audit->link->units)
    if ((*unit)->loaded && unit_is_shared(*unit) && !unit_is_toolchain(*unit) && unit_object(*unit))
      VEC_PUSH(audit->arena, &search.libraries, *unit);
  VEC_EACH (sighting, survey_running(audit->survey)) {
    const Registration *registration = sighting->registration;
    if (search.libraries.count && registration->variable.object && registration->is_certain &&
        !registration->is_setup && !registration->is_built_in &&
        (!registration->is_private || (registration->payload.count && registration->texts.count)))
      add_filling(&search, registration->variable, *sighting);
  }
  if (!search.in_order.count)
    return;
  search.symbols = ARENA_ARRAY(audit->arena, Map, audit->link->units.count);
  index_libraries(&search);
  VEC_EACH (filling, &search.in_order)
    check_filling(&search, *filling);
}
