// Walking each initializer of an object, and reading each entry of its tables.
#include "startup/trace.h"

#include "startup/category.h"
#include "startup/effect.h"
#include "startup/naming.h"
#include "startup/walk.h"

enum {
  LARGEST_GETTER = 32,
  MOST_METHODS = 16,
  UNSIZED_VTABLE = 48,
  MOST_PROBED_EXPORTS = 64,
  MOST_SEARCHED_SYMBOLS = 20000
};

// The Objective-C runtime is the registry of +load methods.
static void add_load_hook(Walker *walker, const Initializer *initializer, Target function,
                          Trace *trace) {
  Registration hook = {.object = trace->object,
                       .initializer = initializer,
                       .entry = initializer->entry,
                       .site = function,
                       .is_certain = true};
  hook.receiver = (Target){.name = "the Objective-C runtime", .in_runtime = true};
  VEC_PUSH(walker->arena, &hook.states, hook.receiver);
  VEC_PUSH(walker->arena, &hook.payload, function);
  VEC_PUSH(walker->arena, &trace->registrations, hook);
}

static const char *constant_returned(Walker *walker, Target method) {
  Callee *callee = walker_callee(walker, method);
  const Effect *effect = callee->size <= LARGEST_GETTER ? walker_effect(walker, callee, 1) : NULL;
  const Section *section =
      effect && effect->result == RESULT_ADDRESS ? target_section(effect->result_target) : NULL;
  const char *text = section && section->kind == SECTION_CONSTANT
                         ? bytes_string(section->bytes, effect->result_target.place.offset)
                         : NULL;
  const bool is_literal = text && !object_references_in(effect->result_target.object,
                                                        (Extent){effect->result_target.place, 16})
                                       .count;
  return is_literal && text[0] > ' ' && wording_of(text) == WORDING_NAME ? text : NULL;
}

// An object that is handed over without a name may have a virtual method that just returns one.
static void name_by_getter(Walker *walker, Registration *registration) {
  const Target vtable = registration->payload.items[0];
  if (vtable.object != registration->object || target_section(vtable)->kind != SECTION_CONSTANT)
    return;
  const Symbol *symbol = target_symbol(vtable);
  const References slots = object_references_in(
      vtable.object,
      (Extent){vtable.place, symbol && symbol->size ? symbol->size : UNSIZED_VTABLE});
  for (size_t i = 0; i < slots.count && i < MOST_METHODS && !registration->texts.count; i++) {
    const char *text =
        constant_returned(walker, scope_follow(walker->scope, vtable.object, &slots.items[i]));
    if (text)
      VEC_PUSH(walker->arena, &registration->texts, text);
  }
}

// Moves them out of the walk's arena.
static void keep(Arena *arena, Registrations registrations, Trace *trace) {
  VEC_EACH (registration, &registrations) {
    VEC_MOVE(arena, &registration->payload);
    VEC_MOVE(arena, &registration->objects);
    VEC_MOVE(arena, &registration->states);
    VEC_MOVE(arena, &registration->texts);
    VEC_EACH (text, &registration->texts)
      *text = str_copy(arena, *text);
  }
  if (trace->registrations.count == 0) {
    trace->registrations = registrations;
    VEC_MOVE(arena, &trace->registrations);
    return;
  }
  VEC_EACH (registration, &registrations)
    VEC_PUSH(arena, &trace->registrations, *registration);
}

static void walk_initializer(Walker *walker, Callee *callee, const Initializer *initializer,
                             Accesses *accesses, Trace *trace) {
  Walk walk;
  Thread thread;
  walk_start(&walk, walker, callee, 0, &thread);
  walk.home = trace->object;
  walk_run(&walk, callee, &thread, false);
  walk_guess_inlined_registry(&walk, &thread, callee);
  walk_finish(&walk);
  const Registrations shared = walk_join(&walk, &walk.handovers, initializer);
  VEC_EACH (registration, &shared)
    if (!registration->texts.count && registration->payload.count)
      name_by_getter(walker, registration);
  keep(walker->arena, shared, trace);
  keep(walker->arena, walk_join(&walk, &walk.private_handovers, initializer), trace);
  *accesses = walk.accesses;
  VEC_MOVE(walker->arena, accesses);
  VEC_EACH (function, &walk.entered)
    VEC_PUSH(walker->arena, &trace->entered, *function);
  trace->incomplete |= walk.incomplete;
}

static Target function_of(Walker *walker, Object *object, const Initializer *initializer) {
  if (initializer->function.section != NO_INDEX)
    return target_at(object, initializer->function);
  return initializer->symbol == NO_INDEX ? (Target){0}
                                         : scope_bind(walker->scope, object, initializer->symbol);
}

Trace *trace_object(Walker *walker, Object *object) {
  const Contents *contents = object_contents(object);
  Trace *trace = ARENA_NEW(walker->arena, Trace);
  trace->object = object;
  trace->accesses = ARENA_ARRAY(walker->arena, Accesses, contents->initializers.count);
  for (size_t i = 0; i < contents->initializers.count; i++) {
    const Initializer *initializer = &contents->initializers.items[i];
    const Target function = function_of(walker, object, initializer);
    const size_t before = trace->registrations.count;
    Callee *callee = walker_callee(walker, function);
    if (walker_routine(walker, callee)) {
      VEC_PUSH(walker->arena, &trace->entered, callee->target);
      walk_initializer(walker, callee, initializer, &trace->accesses[i], trace);
      walker_drop_routines(walker);
    }
    if (initializer->stage == STAGE_LOAD && trace->registrations.count == before)
      add_load_hook(walker, initializer, function, trace);
  }
  categories_register(walker->arena, walker->scope, object, &trace->registrations);
  return trace;
}

bool section_is_instrumentation(const Section *section) {
  static const char *const marks[] = {"llvm_prf",     "llvm_cov",           ".lprf", "sancov",
                                      "asan_globals", "patchable_function", "xray_", "mcount_loc"};
  static const char *const ordinary[] = {".text", ".rodata", ".data", ".bss", NULL};
  if (str_starts_with_any(section->name, ordinary))
    return false;
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    if (strstr(section->name, marks[i]))
      return true;
  return false;
}

static void add_entry(Walker *walker, Trace *trace, Extent entry, const char *table) {
  Memory memory = {.arena = walker_scratch(walker, 0), .scope = walker->scope};
  const Target target = {.object = trace->object, .place = entry.start};
  const Gathering gathering = {.memory = &memory, .home = trace->object};
  const Cargo cargo =
      cargo_gather_fields(&gathering, memory_address_of(&memory, target), entry.size);
  Registration common = {
      .object = trace->object, .entry = entry.start, .table = table, .is_certain = true};
  VEC_PUSH(memory.arena, &common.objects, target_whole(target));
  // An entry of zeros only marks an end of the table.
  if (cargo.items.count || object_references_in(trace->object, entry).count)
    registrations_from_cargo(walker->arena, &cargo, &common, &trace->registrations);
}

// Each symbol is an entry. Where assembly code or stripping left none, each pointer is.
void trace_table(Walker *walker, Trace *trace, uint32_t section, const char *name) {
  const Contents *contents = object_contents(trace->object);
  const SymbolIndexes symbols = object_section_symbols(trace->object, section);
  uint64_t covered = 0;
  VEC_EACH (index, &symbols) {
    const Symbol *symbol = &contents->symbols.items[*index];
    if (symbol->size && symbol->place.offset >= covered) {
      add_entry(walker, trace, (Extent){symbol->place, symbol->size}, name);
      covered = symbol->place.offset + symbol->size;
    }
  }
  if (covered == 0)
    add_entry(walker, trace, (Extent){{section, 0}, contents->sections.items[section].bytes.size},
              name);
}

bool trace_is_open_registry(Walker *walker, const Registration *registration) {
  Object *object = registration->object;
  const Symbol *variable = target_symbol(registration->states.items[0]);
  if (variable && variable->binding == BINDING_STRONG && registration->payload.count)
    return true;
  if (object_contents(object)->symbols.count > MOST_SEARCHED_SYMBOLS)
    return false;
  // In a stripped image nothing tells a registry from a table, so names with code count.
  if (!variable && object->kind != OBJECT_RELOCATABLE && registration->payload.count &&
      registration->texts.count)
    return true;
  size_t probed = 0;
  VEC_EACH (symbol, &object_contents(object)->symbols) {
    if (symbol->binding != BINDING_STRONG || symbol->type != TYPE_FUNCTION ||
        symbol->place.section == NO_INDEX)
      continue;
    const Effect *effect = walker_effect(
        walker, walker_callee(walker, (Target){.object = object, .place = symbol->place}), 1);
    if (effect && (targets_overlap(&effect->kept_in, &registration->states) ||
                   (effect->result >= RESULT_ADDRESS && registration->payload.count &&
                    targets_contain(&registration->states, target_whole(effect->result_target)))))
      return true;
    if (++probed == MOST_PROBED_EXPORTS)
      break;
  }
  return false;
}
