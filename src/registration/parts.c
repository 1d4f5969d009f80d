// The payload and start-up are found at once. The rest is searched only as far as a question needs.
#include "registration/parts.h"

#include "code/runtime.h"

enum {
  MOST_ATOMS = 20000
};

static const Symbol *symbol_of(const Parts *parts, Extent atom) {
  return target_symbol((Target){.object = parts->object, .place = atom.start});
}

static bool is_code(const Parts *parts, Extent atom) {
  return parts->contents->sections.items[atom.start.section].kind == SECTION_CODE;
}

static Name global_name(const Parts *parts, const Symbol *symbol) {
  return symbol && symbol->global != NO_INDEX
             ? object_globals(parts->object)->items[symbol->global].name
             : NO_NAME;
}

static bool is_exported(const Parts *parts, const Symbol *symbol) {
  return global_name(parts, symbol) != NO_NAME && !symbol_is_vague(parts->object, symbol);
}

// An inline function that the program has anyway says nothing about this object. Nor does a
// counter.
static bool is_copy(void *context, Extent atom) {
  const Parts *parts = context;
  const Surroundings *around = &parts->surroundings;
  const Symbol *symbol = symbol_of(parts, atom);
  if (symbol && !is_code(parts, atom) && name_is_instrumentation(symbol->name))
    return true;
  return around->has_copy && global_name(parts, symbol) != NO_NAME &&
         symbol_is_vague(parts->object, symbol) &&
         around->has_copy(around->context, global_name(parts, symbol));
}

static bool is_wanted(const Parts *parts, const Symbol *symbol) {
  const Surroundings *around = &parts->surroundings;
  return around->is_wanted && is_exported(parts, symbol) &&
         around->is_wanted(around->context, global_name(parts, symbol));
}

static void start_reach(Parts *parts, Reach *reach) {
  *reach = (Reach){
      .arena = parts->arena, .object = parts->object, .is_barred = is_copy, .context = parts};
}

static void add_own(Reach *reach, const Targets *targets) {
  VEC_EACH (target, targets)
    if (target->object == reach->object)
      reach_add(reach, target->place);
}

uint64_t parts_code_bytes(const Parts *parts, const Atoms *atoms) {
  uint64_t bytes = 0;
  VEC_EACH (atom, atoms)
    bytes += is_code(parts, *atom) ? atom->size : 0;
  return bytes;
}

static void read_mentions(Parts *parts, Extent atom) {
  atom_cross_references(parts->arena, parts->object, atom, &parts->mentions);
}

// A function that runs at exit may well undo a registration, but nobody calls it by name.
static void add_finalizers(Parts *parts) {
  static const char *const tables[] = {
      ".fini_array", ".dtors", ".CRT$XT", "__DATA,__mod_term_func", "__DATA_CONST,__mod_term_func",
      NULL};
  for (uint32_t i = 0; i < parts->contents->sections.count; i++) {
    const Section *section = &parts->contents->sections.items[i];
    if (section->kind == SECTION_CODE || section->kind == SECTION_OTHER ||
        !str_starts_with_any(section->name, tables))
      continue;
    read_mentions(parts, (Extent){{i, 0}, section->size});
    VEC_EACH (mention, &parts->mentions)
      reach_add(&parts->startup, mention->place);
  }
}

static void find_startup(Parts *parts, const Trace *trace) {
  VEC_EACH (registration, &trace->registrations) {
    if (registration->is_private || registration->is_built_in)
      continue;
    add_own(&parts->payload, &registration->payload);
    add_own(&parts->payload, &registration->objects);
    add_own(&parts->registered, &registration->objects);
  }
  parts->is_vast = !reach_spread(&parts->payload, MOST_ATOMS);
  parts->payload_bytes = parts_code_bytes(parts, &parts->payload.atoms);
  VEC_EACH (atom, &parts->payload.atoms)
    reach_add(&parts->startup, atom->start);
  parts->startup.followed = parts->startup.atoms.count;
  add_own(&parts->startup, &trace->entered);
  add_finalizers(parts);
  parts->is_vast |= !reach_spread(&parts->startup, 2 * (size_t)MOST_ATOMS);
}

static bool is_foreign_call(const CrossReference *mention) {
  return mention->is_call && mention->place.section == NO_INDEX;
}

static void find_startup_calls(Parts *parts) {
  pair_map_add(parts->arena, &parts->startup_calls, NO_INDEX, 0); // so that it is not empty
  CrossReferences mentions = {0};
  for (size_t i = parts->payload.atoms.count; i < parts->startup.atoms.count; i++) {
    atom_cross_references(parts->arena, parts->object, parts->startup.atoms.items[i], &mentions);
    VEC_EACH (mention, &mentions)
      if (is_foreign_call(mention))
        pair_map_add(parts->arena, &parts->startup_calls, mention->symbol, 0);
  }
}

// A function that start-up has inlined is still exported, and repeats what start-up does.
static bool repeats_startup(Parts *parts) {
  enum {
    MOST_MENTIONS = 16
  };
  if (parts->mentions.count > MOST_MENTIONS)
    return false;
  bool calls = false;
  bool shares_data = false;
  VEC_EACH (mention, &parts->mentions) {
    calls |= is_foreign_call(mention);
    if (mention->place.section == NO_INDEX)
      continue;
    const Extent atom = atom_at(parts->object, mention->place);
    if (!reach_has(&parts->startup, atom))
      return false;
    shares_data |= reach_has(&parts->registered, atom);
  }
  if (!calls || !shares_data)
    return false;
  if (!parts->startup_calls.count)
    find_startup_calls(parts);
  VEC_EACH (mention, &parts->mentions)
    if (is_foreign_call(mention) && !pair_map_get(&parts->startup_calls, mention->symbol, 0))
      return false;
  return true;
}

// Without a symbol, a variable's size is a guess, and a mention may fall anywhere in it.
static void note_use(Parts *parts, Reach *used, Place place) {
  if (place.section == NO_INDEX)
    return;
  const Extent atom = atom_at(parts->object, place);
  if (reach_has(&parts->startup, atom))
    reach_add(used, atom.start);
  if (parts->object->kind == OBJECT_RELOCATABLE || symbol_of(parts, atom) || is_code(parts, atom))
    return;
  VEC_EACH (variable, &parts->registered.atoms)
    if (extent_has(*variable, place))
      reach_add(used, variable->start);
}

// Searches no further than it must: an option is usually read long before the end of its member.
bool parts_rest_uses(Parts *parts, const Targets *targets) {
  bool used = reach_has_any(&parts->used_by_rest, targets);
  while (!used && rest_atom(parts->rest, parts->rest_searched)) {
    Extent *atom = rest_atom(parts->rest, parts->rest_searched++);
    const size_t before = parts->used_by_rest.atoms.count;
    if (parts->object->kind != OBJECT_RELOCATABLE && !is_code(parts, *atom))
      continue; // as AddressSanitizer's list of all variables
    read_mentions(parts, *atom);
    if (is_code(parts, *atom) && repeats_startup(parts)) {
      atom->size = 0;
      continue;
    }
    VEC_EACH (mention, &parts->mentions)
      note_use(parts, &parts->used_by_rest, mention->place);
    used = parts->used_by_rest.atoms.count > before && reach_has_any(&parts->used_by_rest, targets);
  }
  return used;
}

bool parts_payload_uses(Parts *parts, const Targets *targets) {
  Reach *used = &parts->used_by_payload;
  for (; used->followed < parts->payload.followed; used->followed++) {
    const Extent atom = parts->payload.atoms.items[used->followed];
    if (!is_code(parts, atom))
      continue;
    read_mentions(parts, atom);
    VEC_EACH (mention, &parts->mentions)
      note_use(parts, used, mention->place);
  }
  return reach_has_any(used, targets);
}

bool parts_others_use(const Parts *parts, const Targets *targets) {
  VEC_EACH (target, targets)
    if (target->object == parts->object && is_wanted(parts, target_symbol(*target)))
      return true;
  return false;
}

bool parts_others_use_exports(const Parts *parts) {
  VEC_EACH (symbol, &parts->contents->symbols)
    if (symbol->place.section != NO_INDEX && is_wanted(parts, symbol))
      return true;
  return false;
}

bool parts_payload_uses_wanted_variable(Parts *parts) {
  Targets variables = {0};
  VEC_EACH (symbol, &parts->contents->symbols)
    if (symbol->place.section != NO_INDEX && is_wanted(parts, symbol) &&
        parts->contents->sections.items[symbol->place.section].kind == SECTION_DATA)
      VEC_PUSH(parts->arena, &variables, target_at(parts->object, symbol->place));
  return variables.count && parts_payload_uses(parts, &variables);
}

static bool is_api_function(const Parts *parts, Extent atom) {
  const Symbol *symbol = atom.size && is_code(parts, atom) ? symbol_of(parts, atom) : NULL;
  return is_exported(parts, symbol) && !str_equal(symbol->name, "_init") &&
         !str_equal(symbol->name, "_fini");
}

bool parts_has_api(Parts *parts) {
  for (size_t i = 0; rest_atom(parts->rest, i); i++)
    if (is_api_function(parts, *rest_atom(parts->rest, i)))
      return true;
  return false;
}

bool parts_rest_refers(Parts *parts) {
  for (size_t i = 0; rest_atom(parts->rest, i); i++) {
    const Extent atom = *rest_atom(parts->rest, i);
    if (!atom.size || !is_code(parts, atom))
      continue;
    read_mentions(parts, atom);
    if (parts->mentions.count)
      return true;
  }
  return false;
}

static bool has_variable_of_payload(const Parts *parts, const Reach *reach) {
  VEC_EACH (atom, &reach->atoms)
    if (parts->contents->sections.items[atom->start.section].kind == SECTION_DATA &&
        reach_has(&parts->payload, *atom))
      return true;
  return false;
}

bool parts_rest_uses_variable(const Parts *parts) {
  return has_variable_of_payload(parts, &parts->used_by_rest);
}

bool parts_api_reaches(Parts *parts, const Targets *targets) {
  Reach reach;
  start_reach(parts, &reach);
  for (size_t i = 0; rest_atom(parts->rest, i); i++) {
    const Extent atom = *rest_atom(parts->rest, i);
    if (atom.size && is_exported(parts, symbol_of(parts, atom)))
      reach_add(&reach, atom.start);
  }
  return !reach_spread(&reach, MOST_ATOMS) || reach_has_any(&reach, targets) ||
         has_variable_of_payload(parts, &reach);
}

static bool calls_library_of(const Parts *parts, const CrossReference *mention, Target receiver) {
  const Target callee = is_foreign_call(mention) ? cross_reference_target(parts->surroundings.scope,
                                                                          parts->object, mention)
                                                 : (Target){.in_runtime = true};
  if (callee.object && receiver.object)
    return callee.object->file == receiver.object->file ||
           (!callee.object->member && callee.object->kind == OBJECT_RELOCATABLE);
  return !callee.in_runtime && !receiver.object;
}

bool parts_passes_itself(Parts *parts, Target function, Target receiver) {
  const Extent atom =
      function.object == parts->object ? atom_at(parts->object, function.place) : (Extent){0};
  if (atom.size == 0 || !is_code(parts, atom) ||
      global_name(parts, symbol_of(parts, atom)) == NO_NAME)
    return false;
  read_mentions(parts, atom);
  bool names_itself = false;
  VEC_EACH (mention, &parts->mentions)
    names_itself |= !mention->is_call && mention->place.section == atom.start.section &&
                    mention->place.offset == atom.start.offset;
  for (size_t i = 0; names_itself && i < parts->mentions.count; i++)
    if (calls_library_of(parts, &parts->mentions.items[i], receiver))
      return true;
  return false;
}

// A class that is defined in one file may well have only inline methods.
bool parts_has_own_code(const Parts *parts, const Atoms *atoms) {
  VEC_EACH (atom, atoms) {
    const Symbol *symbol = is_code(parts, *atom) ? symbol_of(parts, *atom) : NULL;
    if (is_code(parts, *atom) && (!symbol || !symbol_is_vague(parts->object, symbol)))
      return true;
    const char *name = symbol ? object_plain_name(parts->object, symbol->name) : NULL;
    if (name && !str_starts_with(name, "__") && !name_is_destructor(name) &&
        !runtime_is_name(name) && !strpbrk(demangle(parts->arena, name, DETAIL_NAME), "<{"))
      return true;
  }
  return false;
}

void parts_start_handed_over(Parts *parts, const Registration *registration, Reach *reach) {
  start_reach(parts, reach);
  add_own(reach, &registration->payload);
  add_own(reach, &registration->objects);
}

static Parts *create_undivided(Arena *arena, Object *object, const Surroundings *surroundings) {
  Parts *parts = ARENA_NEW(arena, Parts);
  *parts = (Parts){.arena = arena,
                   .object = object,
                   .contents = object_contents(object),
                   .surroundings = *surroundings};
  start_reach(parts, &parts->payload);
  start_reach(parts, &parts->startup);
  start_reach(parts, &parts->registered);
  start_reach(parts, &parts->used_by_rest);
  start_reach(parts, &parts->used_by_payload);
  return parts;
}

Parts *parts_divide(Arena *arena, const Trace *trace, const Surroundings *surroundings) {
  Parts *parts = create_undivided(arena, trace->object, surroundings);
  find_startup(parts, trace);
  parts->rest = parts->is_vast ? NULL : rest_create(&parts->startup, &parts->registered);
  return parts;
}

// Code that the program holds cannot name this object's, or the object would have been linked.
static bool may_lead_back(const Parts *parts, const CrossReference *mention) {
  const Surroundings *around = &parts->surroundings;
  return mention->place.section == NO_INDEX &&
         !(around->has_copy &&
           around->has_copy(around->context,
                            global_name(parts, &parts->contents->symbols.items[mention->symbol])));
}

// All that a walk could enter or hand over; false if the object alone does not show that.
static bool find_widest_startup(Parts *parts) {
  Reach *startup = &parts->startup;
  startup->is_barred = NULL; // a walk may pass through a copy
  VEC_EACH (initializer, &parts->contents->initializers) {
    if (initializer->function.section == NO_INDEX)
      return false;
    reach_add(startup, initializer->function);
  }
  add_finalizers(parts);
  for (; startup->followed < startup->atoms.count; startup->followed++) {
    read_mentions(parts, startup->atoms.items[startup->followed]);
    VEC_EACH (mention, &parts->mentions) {
      if (may_lead_back(parts, mention) || startup->atoms.count > MOST_ATOMS)
        return false;
      reach_add(startup, mention->place);
    }
  }
  startup->is_barred = is_copy;
  return true;
}

static bool has_api_beside_startup(Parts *parts) {
  for (size_t i = 0; rest_atom(parts->rest, i); i++) {
    const Extent atom = *rest_atom(parts->rest, i);
    if (!is_api_function(parts, atom))
      continue;
    read_mentions(parts, atom);
    if (!repeats_startup(parts))
      return true;
  }
  return false;
}

// It assumes the worst: that all of start-up is registered, and is payload.
bool parts_api_prevails(Arena *arena, Object *object, const Surroundings *surroundings) {
  Parts *parts = create_undivided(arena, object, surroundings);
  if (object->kind != OBJECT_RELOCATABLE || parts->contents->categories.count ||
      !parts_others_use_exports(parts) || !find_widest_startup(parts))
    return false;
  parts->rest = rest_create(&parts->startup, &parts->registered);
  parts->registered = parts->startup;
  return !rest_is_below(parts->rest, parts_code_bytes(parts, &parts->startup.atoms)) &&
         has_api_beside_startup(parts);
}
