// A function's relocations tell which addresses it takes and what it calls, in order. So each call
// to another object is taken to be given the addresses since the last, and where there is no such
// call, a variable of another object is taken to receive them.
#include "registration/relocations.h"

#include "code/atom.h"
#include "code/runtime.h"

enum {
  MOST_FUNCTIONS = 64
};

typedef struct Guess {
  Arena *arena;
  Scope *scope;
  Trace *trace;
  const Initializer *initializer;
  Targets functions;
  Registration pending;
  Clues clues;
  Target bare_call; // the last that was given nothing
  Target variable;  // the last of another object that was mentioned
} Guess;

static void start_over(Guess *guess) {
  guess->pending = (Registration){.object = guess->trace->object,
                                  .initializer = guess->initializer,
                                  .entry = guess->initializer->entry};
  guess->clues = (Clues){guess->arena, guess->scope, &guess->pending, {0}};
}

static bool hand_over(Guess *guess, Target site, Target receiver, Target variable) {
  Registration *registration = &guess->pending;
  const bool is_named = guess->clues.texts.count > 0;
  if (!registration->payload.count &&
      !(is_named && receiver.name && (registration->objects.count || receiver.object)))
    return false;
  clues_name(&guess->clues);
  registration->site = site;
  registration->receiver = receiver;
  registration->variable = variable;
  VEC_PUSH(guess->arena, &guess->trace->registrations, *registration);
  start_over(guess);
  return true;
}

// Without PIC, 32-bit x86 gives a call an ordinary relative relocation.
static bool is_call(const Object *object, Place place, const Reference *reference) {
  const Bytes code = object_contents((Object *)object)->sections.items[place.section].bytes;
  const bool follows_opcode = object->machine == MACHINE_X86 &&
                              bytes_has(code, reference->offset - 1, 1) &&
                              (code.data[reference->offset - 1] & 0xfe) == 0xe8;
  return reference->kind == REFERENCE_CALL ||
         (reference->kind == REFERENCE_RELATIVE && follows_opcode);
}

// PowerPC loads an address from the object's table of contents.
static Target target_of(const Guess *guess, Object *object, const Reference *reference) {
  Reference plain = *reference;
  if (object->machine == MACHINE_X86_64 && reference->kind != REFERENCE_ABSOLUTE)
    plain.addend += 4;
  const Target target = scope_follow(guess->scope, object, &plain);
  const Reference *held = target_section(target) && str_equal(target_section(target)->name, ".toc")
                              ? object_reference_at(object, target.place)
                              : NULL;
  return held ? scope_follow(guess->scope, object, held) : target;
}

static void add_function(Guess *guess, Target function) {
  if (target_section(function) && guess->functions.count < MOST_FUNCTIONS)
    targets_add_once(guess->arena, &guess->functions, target_whole(function));
}

static void take_call(Guess *guess, Target site, Target callee) {
  if (callee.in_runtime ||
      (callee.name && (runtime_is_name(callee.name) || str_starts_with(callee.name, "_Zn") ||
                       str_starts_with(callee.name, "__")))) {
    if (callee.name && strstr(callee.name, "atexit"))
      start_over(guess);
    if (!callee.name || !str_starts_with(callee.name, "__cxx_global"))
      return;
  }
  if (callee.object == guess->trace->object)
    add_function(guess, callee);
  else if (!hand_over(guess, site, callee, callee))
    guess->bare_call = callee;
}

static void take_address(Guess *guess, Target function, Target target) {
  const Section *section = target_section(target);
  const bool is_label = target.object == function.object &&
                        extent_has(atom_at(function.object, function.place), target.place);
  if (is_label || target.in_runtime ||
      (target.name &&
       (str_equal(target.name, "_GLOBAL_OFFSET_TABLE_") || str_equal(target.name, ".TOC."))))
    return;
  if (target.object != guess->trace->object && (!section || section->kind == SECTION_DATA) &&
      !name_is_vtable(target.name))
    guess->variable = target_whole(target);
  else
    clues_add(&guess->clues, target);
}

// A call within one section has no relocation. Unoptimised C++ makes such calls to the parts of its
// initializer, which compilers name in a fixed way.
static void add_parts(Guess *guess, Target function) {
  static const char *const parts[] = {"__cxx_global_var_init", "_Z41__static_initialization",
                                      "_ZL41__static_initialization", NULL};
  if (!function.name || !str_starts_with(function.name, "_GLOBAL__"))
    return;
  const SymbolIndexes neighbours = object_section_symbols(function.object, function.place.section);
  VEC_EACH (index, &neighbours) {
    const Symbol *symbol = &object_contents(function.object)->symbols.items[*index];
    if (str_starts_with_any(object_plain_name(function.object, symbol->name), parts))
      add_function(guess, target_at(function.object, symbol->place));
  }
}

static void read_function(Guess *guess, Target function) {
  VEC_PUSH(guess->arena, &guess->trace->entered, function);
  add_parts(guess, function);
  const References references =
      object_references_in(function.object, atom_at(function.object, function.place));
  VEC_EACH (reference, &references) {
    if (reference->symbol == NO_INDEX || reference->kind == REFERENCE_THREAD_LOCAL)
      continue;
    const Target site = {
        function.object, {function.place.section, reference->offset}, function.name, false};
    if (is_call(function.object, function.place, reference))
      take_call(guess, site,
                target_whole(scope_bind(guess->scope, function.object, reference->symbol)));
    else
      take_address(guess, function, target_of(guess, function.object, reference));
  }
}

// Some processors keep the literals of all calls after the last one.
void relocations_read_initializer(Arena *arena, Scope *scope, Trace *trace,
                                  const Initializer *initializer) {
  Guess guess = {.arena = arena, .scope = scope, .trace = trace, .initializer = initializer};
  if (trace->object->kind != OBJECT_RELOCATABLE || initializer->function.section == NO_INDEX)
    return;
  start_over(&guess);
  add_function(&guess, target_at(trace->object, initializer->function));
  for (size_t i = 0; i < guess.functions.count; i++)
    read_function(&guess, guess.functions.items[i]);
  const Target site = target_at(trace->object, initializer->function);
  if (guess.bare_call.name)
    hand_over(&guess, site, guess.bare_call, guess.bare_call);
  else if (guess.variable.name)
    hand_over(&guess, site, (Target){0}, guess.variable);
}

Trace *relocations_read_object(Arena *arena, Scope *scope, Object *object) {
  Trace *trace = ARENA_NEW(arena, Trace);
  trace->object = object;
  VEC_EACH (initializer, &object_contents(object)->initializers) {
    trace->is_unemulated = true;
    relocations_read_initializer(arena, scope, trace, initializer);
  }
  return trace;
}
