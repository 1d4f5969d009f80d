// Where a registration was made, and by which function of the registry. For
//
//   _GLOBAL__sub_I_gzip -> Registrar::Registrar -> Registry::Register -> std::map::operator[]
//
// the receiver is Registry::Register, the first function that is neither the object's own nor an
// inline one, and the site is the last of the object's own before it.
#include "code/runtime.h"
#include "registration/entry.h"

#include <limits.h>

enum {
  MOST_CALLERS = 4,
  MOST_LEVELS = 64 // the outermost ones
};

// Where each call on the way was, outermost first. After a tail call that is not in the function
// that was called.
typedef struct Chain {
  Address places[MOST_LEVELS];
  size_t count;
  Address first_function;
} Chain;

static Chain chain_of(const Run *run, Moment moment) {
  Chain chain = {.first_function = run->calls.count ? run->calls.items[0].function : 0};
  size_t depth = 0;
  for (uint32_t call = moment.call; call; call = run->calls.items[call].caller)
    depth++;
  chain.count = depth < MOST_LEVELS ? depth + 1 : MOST_LEVELS;
  Address place = moment.pc;
  for (uint32_t call = moment.call;; call = run->calls.items[call].caller, depth--) {
    if (depth < MOST_LEVELS)
      chain.places[depth] = place;
    if (!call)
      return chain;
    place = run->calls.items[call].return_address - 1U;
  }
}

static bool is_library_code(Target target) {
  return !target.object || target.in_runtime || (target.name && runtime_is_name(target.name));
}

static bool is_inline(Target target) {
  const Symbol *symbol = target_symbol(target);
  return symbol && symbol_is_vague(target.object, symbol);
}

static bool is_global(Target target) {
  const Symbol *symbol = target_symbol(target);
  return symbol && symbol->binding != BINDING_LOCAL && target.name;
}

// Lower is better; 0 if it cannot be the receiver.
static unsigned rank_as_receiver(const Walk *walk, Target function, const Object *holder) {
  if (is_library_code(function))
    return 0;
  if (function.object != walk->home && !is_inline(function))
    return function.object == holder ? 1 : 2;
  return function.object == holder && holder->kind != OBJECT_RELOCATABLE && is_global(function) ? 3
                                                                                                : 0;
}

// The chain may not show it, as an initializer often ends by jumping there.
static Target function_called_in(const Walk *walk, const Object *library) {
  Space *space = walk->reader.space;
  const Contents *contents = object_contents(walk->home);
  for (uint32_t i = 0; i < contents->symbols.count; i++) {
    const Symbol *symbol = &contents->symbols.items[i];
    if (symbol->global == NO_INDEX || symbol->place.section != NO_INDEX)
      continue;
    const Target target = scope_bind(space->scope, walk->home, i);
    if (target.object == library && target_is_code(target) &&
        guest_ran(walk->reader.guest, space_entry(space, target.object, target.place)))
      return target;
  }
  return (Target){0};
}

static void find_callee(const Walk *walk, Registration *registration) {
  const Object *library =
      registration->payload.count ? registration->payload.items[0].object : NULL;
  if (!registration->texts.count && walk->home->kind == OBJECT_RELOCATABLE && library &&
      library->kind == OBJECT_SHARED && library != registration->variable.object)
    registration->callee = function_called_in(walk, library);
}

void site_find(Walk *walk, Moment moment, Registration *registration) {
  find_callee(walk, registration);
  Space *space = walk->reader.space;
  const Chain chain = chain_of(walk->reader.run, moment);
  const Object *holder = registration->variable.object;
  Target site = space_target(space, chain.first_function);
  registration->site = site;
  size_t site_level = 0;
  unsigned best = UINT_MAX;
  for (size_t i = 0; i < chain.count; i++) {
    const Target function = space_target(space, chain.places[i]);
    const unsigned rank = rank_as_receiver(walk, function, holder);
    // Within one library, the registry's own function is the innermost that is no template.
    if (rank && (rank < best || (rank == 3 && best == 3 && !is_inline(function)))) {
      best = rank;
      registration->receiver = target_whole(function);
      registration->site = site;
      registration->is_tail_call = i == 0 || site_level + 1 != i;
    }
    if (function.object == walk->home && (i == 0 || !is_inline(function))) {
      site = function;
      site_level = i;
    }
  }
  if (best != UINT_MAX)
    return;
  registration->site = site;
  for (size_t i = 0; holder && holder->kind == OBJECT_SHARED && i < chain.count && i < MOST_CALLERS;
       i++)
    VEC_PUSH(walk->reader.lasting, &registration->callers, space_target(space, chain.places[i]));
}

Target site_of_moment(Space *space, const Run *run, Moment moment) {
  const Chain chain = chain_of(run, moment);
  for (size_t i = chain.count; i > 0; i--) {
    const Target function = space_target(space, chain.places[i - 1]);
    if (!is_library_code(function))
      return function;
  }
  return space_target(space, chain.first_function);
}
