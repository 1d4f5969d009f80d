// The object's atoms fall in three parts: the payload (all that is reached from what is handed
// over), the rest of start-up, and the rest, which can only be there to be called by name. The
// verdict comes from their sizes, and from what the third part mentions of the other two.
#include "startup/purpose.h"

#include "startup/rest.h"

enum {
  MOST_ATOMS = 20000,
  SMALL_PAYLOAD = 200, // atoms
  SMALL_API = 2048     // bytes of code
};

struct Purpose {
  Arena *arena;
  const Trace *trace;
  Object *object;
  const Contents *contents;
  Surroundings surroundings;
  Reach payload;
  Reach startup;      // the payload too
  Reach registered;   // the registered variables themselves
  Reach used_by_rest; // the atoms of start-up that the rest mentions
  Reach used_by_payload;
  PairMap startup_calls; // the symbols of other objects that start-up calls
  Mentions mentions;
  Rest *rest;
  size_t rest_searched;
  size_t weighed; // how many of the first registrations carry no weight
  uint64_t payload_bytes;
  bool has_own_key;
  bool has_named_payload;
  bool is_vast; // too large to take apart
  bool knows_exclusive_bytes;
  uint64_t exclusive_bytes;
};

static const Symbol *symbol_of(const Purpose *purpose, Extent atom) {
  return target_symbol((Target){.object = purpose->object, .place = atom.start});
}

static bool is_code(const Purpose *purpose, Extent atom) {
  return purpose->contents->sections.items[atom.start.section].kind == SECTION_CODE;
}

static Name global_name(const Purpose *purpose, const Symbol *symbol) {
  return symbol && symbol->global != NO_INDEX
             ? object_globals(purpose->object)->items[symbol->global].name
             : NO_NAME;
}

static bool is_exported(const Purpose *purpose, const Symbol *symbol) {
  return global_name(purpose, symbol) != NO_NAME && !symbol_is_vague(purpose->object, symbol);
}

// An inline function that the program has anyway says nothing about this object.
static bool is_copy(void *context, Extent atom) {
  const Purpose *purpose = context;
  const Surroundings *around = &purpose->surroundings;
  const Symbol *symbol = symbol_of(purpose, atom);
  return around->has_copy && global_name(purpose, symbol) != NO_NAME &&
         symbol_is_vague(purpose->object, symbol) &&
         around->has_copy(around->context, global_name(purpose, symbol));
}

static bool is_wanted(const Purpose *purpose, const Symbol *symbol) {
  const Surroundings *around = &purpose->surroundings;
  return around->is_wanted && is_exported(purpose, symbol) &&
         around->is_wanted(around->context, global_name(purpose, symbol));
}

static void start_reach(Purpose *purpose, Reach *reach) {
  *reach = (Reach){
      .arena = purpose->arena, .object = purpose->object, .is_barred = is_copy, .context = purpose};
}

static void add_own(Reach *reach, const Targets *targets) {
  VEC_EACH (target, targets)
    if (target->object == reach->object)
      reach_add(reach, target->place);
}

static uint64_t code_bytes(const Purpose *purpose, const Atoms *atoms) {
  uint64_t bytes = 0;
  VEC_EACH (atom, atoms)
    bytes += is_code(purpose, *atom) ? atom->size : 0;
  return bytes;
}

static void read_mentions(Purpose *purpose, Extent atom) {
  atom_mentions(purpose->arena, purpose->object, atom, &purpose->mentions);
}

// A function that runs at exit may well undo a registration, but nobody calls it by name.
static void add_finalizers(Purpose *purpose) {
  static const char *const tables[] = {
      ".fini_array", ".dtors", ".CRT$XT", "__DATA,__mod_term_func", "__DATA_CONST,__mod_term_func",
      NULL};
  for (uint32_t i = 0; i < purpose->contents->sections.count; i++) {
    const Section *section = &purpose->contents->sections.items[i];
    if (section->kind == SECTION_CODE || section->kind == SECTION_OTHER ||
        !str_starts_with_any(section->name, tables))
      continue;
    read_mentions(purpose, (Extent){{i, 0}, section->size});
    VEC_EACH (mention, &purpose->mentions)
      reach_add(&purpose->startup, mention->place);
  }
}

static void find_startup(Purpose *purpose) {
  VEC_EACH (registration, &purpose->trace->registrations) {
    if (registration->is_private)
      continue;
    purpose->has_named_payload |=
        registration->texts.count && registration->payload.count && registration->is_certain;
    add_own(&purpose->payload, &registration->payload);
    add_own(&purpose->payload, &registration->objects);
    add_own(&purpose->registered, &registration->objects);
  }
  purpose->is_vast = !reach_spread(&purpose->payload, MOST_ATOMS);
  purpose->payload_bytes = code_bytes(purpose, &purpose->payload.atoms);
  VEC_EACH (atom, &purpose->payload.atoms)
    reach_add(&purpose->startup, atom->start);
  purpose->startup.followed = purpose->startup.atoms.count;
  add_own(&purpose->startup, &purpose->trace->entered);
  add_finalizers(purpose);
  purpose->is_vast |= !reach_spread(&purpose->startup, 2 * (size_t)MOST_ATOMS);
}

static bool is_foreign_call(const Mention *mention) {
  return mention->is_call && mention->place.section == NO_INDEX;
}

static void find_startup_calls(Purpose *purpose) {
  pair_map_add(purpose->arena, &purpose->startup_calls, NO_INDEX, 0); // so that it is not empty
  Mentions mentions = {0};
  for (size_t i = purpose->payload.atoms.count; i < purpose->startup.atoms.count; i++) {
    atom_mentions(purpose->arena, purpose->object, purpose->startup.atoms.items[i], &mentions);
    VEC_EACH (mention, &mentions)
      if (is_foreign_call(mention))
        pair_map_add(purpose->arena, &purpose->startup_calls, mention->symbol, 0);
  }
}

// A function that start-up has inlined is still exported, and repeats what start-up does.
static bool repeats_startup(Purpose *purpose) {
  enum {
    MOST_MENTIONS = 16
  };
  if (purpose->mentions.count > MOST_MENTIONS)
    return false;
  bool calls = false;
  bool shares_data = false;
  VEC_EACH (mention, &purpose->mentions) {
    calls |= is_foreign_call(mention);
    if (mention->place.section == NO_INDEX)
      continue;
    const Extent atom = atom_at(purpose->object, mention->place);
    if (!reach_has(&purpose->startup, atom))
      return false;
    shares_data |= reach_has(&purpose->registered, atom);
  }
  if (!calls || !shares_data)
    return false;
  if (!purpose->startup_calls.count)
    find_startup_calls(purpose);
  VEC_EACH (mention, &purpose->mentions)
    if (is_foreign_call(mention) && !pair_map_get(&purpose->startup_calls, mention->symbol, 0))
      return false;
  return true;
}

// Without a symbol, a variable's size is a guess, and a mention may fall anywhere in it.
static void note_use(Purpose *purpose, Reach *used, Place place) {
  if (place.section == NO_INDEX)
    return;
  const Extent atom = atom_at(purpose->object, place);
  if (reach_has(&purpose->startup, atom))
    reach_add(used, atom.start);
  if (purpose->object->kind == OBJECT_RELOCATABLE || symbol_of(purpose, atom) ||
      is_code(purpose, atom))
    return;
  VEC_EACH (variable, &purpose->registered.atoms)
    if (extent_has(*variable, place))
      reach_add(used, variable->start);
}

static bool has_any(const Reach *reach, const Targets *targets) {
  VEC_EACH (target, targets)
    if (target->object == reach->object && reach_has(reach, atom_at(reach->object, target->place)))
      return true;
  return false;
}

// Searches no further than it must: an option is usually read long before the end of its member.
static bool rest_uses(Purpose *purpose, const Targets *targets) {
  bool used = has_any(&purpose->used_by_rest, targets);
  while (!used && rest_atom(purpose->rest, purpose->rest_searched)) {
    Extent *atom = rest_atom(purpose->rest, purpose->rest_searched++);
    const size_t before = purpose->used_by_rest.atoms.count;
    read_mentions(purpose, *atom);
    if (is_code(purpose, *atom) && repeats_startup(purpose)) {
      atom->size = 0;
      continue;
    }
    VEC_EACH (mention, &purpose->mentions)
      note_use(purpose, &purpose->used_by_rest, mention->place);
    used = purpose->used_by_rest.atoms.count > before && has_any(&purpose->used_by_rest, targets);
  }
  return used;
}

static bool payload_uses(Purpose *purpose, const Targets *targets) {
  Reach *used = &purpose->used_by_payload;
  for (; used->followed < purpose->payload.followed; used->followed++) {
    const Extent atom = purpose->payload.atoms.items[used->followed];
    if (!is_code(purpose, atom))
      continue;
    read_mentions(purpose, atom);
    VEC_EACH (mention, &purpose->mentions)
      note_use(purpose, used, mention->place);
  }
  return has_any(used, targets);
}

static bool others_use(const Purpose *purpose, const Targets *targets) {
  VEC_EACH (target, targets)
    if (target->object == purpose->object && is_wanted(purpose, target_symbol(*target)))
      return true;
  return false;
}

static bool others_use_exports(const Purpose *purpose) {
  VEC_EACH (symbol, &purpose->contents->symbols)
    if (symbol->place.section != NO_INDEX && is_wanted(purpose, symbol))
      return true;
  return false;
}

// Call it once the whole rest has been searched.
static bool has_api(Purpose *purpose) {
  for (size_t i = 0; rest_atom(purpose->rest, i); i++) {
    const Extent *atom = rest_atom(purpose->rest, i);
    const Symbol *symbol = atom->size && is_code(purpose, *atom) ? symbol_of(purpose, *atom) : NULL;
    if (is_exported(purpose, symbol) && !str_equal(symbol->name, "_init") &&
        !str_equal(symbol->name, "_fini"))
      return true;
  }
  return false;
}

// The payload's code, less all that the rest leads to. Likewise.
static uint64_t exclusive_bytes(Purpose *purpose) {
  if (!purpose->knows_exclusive_bytes) {
    Reach shared;
    start_reach(purpose, &shared);
    VEC_EACH (atom, &purpose->used_by_rest.atoms)
      reach_add(&shared, atom->start);
    reach_spread(&shared, 2 * (size_t)MOST_ATOMS);
    VEC_EACH (atom, &purpose->payload.atoms)
      if (is_code(purpose, *atom) && !reach_has(&shared, *atom))
        purpose->exclusive_bytes += atom->size;
    purpose->knows_exclusive_bytes = true;
  }
  return purpose->exclusive_bytes;
}

static bool is_most(Purpose *purpose, uint64_t bytes) {
  return 2 * bytes > purpose->payload_bytes &&
         rest_is_below(purpose->rest, 2 * bytes - purpose->payload_bytes);
}

// A launch stub passes its own address to the registry: only code that names it can want it.
static bool is_its_own_key(Purpose *purpose, const Registration *registration) {
  VEC_EACH (function, &registration->payload) {
    const Extent atom = function->object == purpose->object
                            ? atom_at(purpose->object, function->place)
                            : (Extent){0};
    if (atom.size == 0 || !is_code(purpose, atom) ||
        global_name(purpose, symbol_of(purpose, atom)) == NO_NAME)
      continue;
    read_mentions(purpose, atom);
    VEC_EACH (mention, &purpose->mentions)
      if (!mention->is_call && mention->place.section == atom.start.section &&
          mention->place.offset == atom.start.offset)
        return true;
  }
  return false;
}

static bool owns_any(const Purpose *purpose, const Registration *registration) {
  return has_any(&purpose->payload, &registration->payload) ||
         has_any(&purpose->payload, &registration->objects);
}

static bool any_variable_is_used(const Purpose *purpose) {
  VEC_EACH (atom, &purpose->used_by_rest.atoms)
    if (purpose->contents->sections.items[atom->start.section].kind == SECTION_DATA &&
        reach_has(&purpose->payload, *atom))
      return true;
  return false;
}

bool purpose_carries_weight(Purpose *purpose, const Registration *registration) {
  if (!registration->hands_variable)
    return true;
  Reach reach;
  start_reach(purpose, &reach);
  add_own(&reach, &registration->payload);
  add_own(&reach, &registration->objects);
  if (!reach_spread(&reach, SMALL_PAYLOAD))
    return true;
  bool is_own_work = false;
  VEC_EACH (atom, &reach.atoms) {
    const Symbol *symbol = symbol_of(purpose, *atom);
    is_own_work |=
        is_code(purpose, *atom) && (!symbol || !symbol_is_vague(purpose->object, symbol));
  }
  const uint64_t bytes = code_bytes(purpose, &reach.atoms);
  return (is_most(purpose, purpose->payload_bytes) && 4 * bytes >= purpose->payload_bytes) ||
         (is_own_work && !payload_uses(purpose, &registration->objects));
}

// What is handed over has a name and code of its own, and no input asks for the object's functions.
static bool stands_apart(Purpose *purpose, const Registration *registration) {
  const bool is_separate = has_any(&purpose->payload, &registration->payload)
                               ? 2 * exclusive_bytes(purpose) >= purpose->payload_bytes
                               : rest_is_below(purpose->rest, SMALL_API);
  return registration->texts.count && is_separate && !rest_uses(purpose, &registration->payload) &&
         !others_use_exports(purpose);
}

// The object has functions to call by name, and they do not use the registered variables.
static bool outweighs_api(Purpose *purpose, const Registration *registration) {
  if (is_most(purpose, exclusive_bytes(purpose)))
    return true;
  if (payload_uses(purpose, &registration->objects))
    return false;
  if (is_most(purpose, purpose->payload_bytes))
    return !others_use_exports(purpose);
  return !any_variable_is_used(purpose) && stands_apart(purpose, registration);
}

Purpose *purpose_create(Arena *arena, const Trace *trace, const Surroundings *surroundings) {
  Purpose *purpose = ARENA_NEW(arena, Purpose);
  *purpose = (Purpose){.arena = arena,
                       .trace = trace,
                       .object = trace->object,
                       .contents = object_contents(trace->object),
                       .surroundings = *surroundings};
  start_reach(purpose, &purpose->payload);
  start_reach(purpose, &purpose->startup);
  start_reach(purpose, &purpose->registered);
  start_reach(purpose, &purpose->used_by_rest);
  start_reach(purpose, &purpose->used_by_payload);
  find_startup(purpose);
  purpose->rest = purpose->is_vast ? NULL : rest_create(&purpose->startup, &purpose->registered);
  VEC_EACH (registration, &trace->registrations)
    purpose->has_own_key |= !purpose->is_vast && is_its_own_key(purpose, registration);
  return purpose;
}

// What goes along with a factory: its log type, the number that it asks for, a second step.
static bool is_side_effect(Purpose *purpose, const Registration *registration) {
  if (!registration->texts.count)
    return (purpose->has_named_payload &&
            (registration->hands_variable || !registration->payload.count)) ||
           !owns_any(purpose, registration);
  if (registration->payload.count || registration->hands_variable)
    return !owns_any(purpose, registration) && !registration->is_certain;
  return !registration->is_certain ||
         (!purpose->is_vast && payload_uses(purpose, &registration->objects));
}

// The options of a factory's code belong to that code, as those of an API do.
static bool has_weighty_factory(Purpose *purpose) {
  const Registrations *all = &purpose->trace->registrations;
  for (size_t *i = &purpose->weighed; *i < all->count; ++*i)
    if (has_any(&purpose->payload, &all->items[*i].payload) &&
        purpose_carries_weight(purpose, &all->items[*i]))
      return true;
  return false;
}

Standing purpose_judge(Purpose *purpose, const Registration *registration) {
  if (purpose->has_own_key || is_side_effect(purpose, registration))
    return STANDING_INCIDENTAL;
  if (purpose->is_vast)
    return registration->payload.count || !registration->objects.count ||
                   registration->hands_variable
               ? STANDING_FACTORY
               : STANDING_DOUBTFUL;
  const bool is_used = rest_uses(purpose, &registration->objects);
  const bool mostly_payload = is_most(purpose, purpose->payload_bytes);
  // In a stripped library a use may be a neighbour's, and without exports there is no user. Nor is
  // there for the odd inline function that a compiler leaves beside a payload.
  const bool is_api = (is_used && purpose->object->kind == OBJECT_RELOCATABLE && !mostly_payload) ||
                      has_api(purpose);
  if (is_used && is_api && !mostly_payload)
    return STANDING_INCIDENTAL;
  if (!purpose_carries_weight(purpose, registration) && (is_api || has_weighty_factory(purpose)))
    return STANDING_INCIDENTAL;
  // A driver with settings looks just like a module that registers a hook for its own state.
  if (is_api && !is_used && !outweighs_api(purpose, registration) && registration->payload.count &&
      !payload_uses(purpose, &registration->objects) && stands_apart(purpose, registration))
    return STANDING_DOUBTFUL;
  if ((is_api && (is_used || !outweighs_api(purpose, registration))) ||
      others_use(purpose, &registration->objects))
    return mostly_payload && registration->payload.count ? STANDING_DOUBTFUL : STANDING_INCIDENTAL;
  return STANDING_FACTORY;
}

bool purpose_serves(Purpose *purpose, Target variable) {
  return variable.object == purpose->object &&
         rest_is_below(purpose->rest, 4 * purpose->payload_bytes) &&
         reach_has(&purpose->payload, atom_at(purpose->object, variable.place));
}
