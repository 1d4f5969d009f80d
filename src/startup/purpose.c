// The verdict comes from the sizes of the object's parts, and from what the third part mentions of
// the other two.
#include "startup/purpose.h"

enum {
  SMALL_PAYLOAD = 200, // atoms
  SMALL_API = 2048     // bytes of code
};

struct Purpose {
  const Trace *trace;
  Parts *parts;
  size_t weighed; // how many of the first registrations carry no weight
  bool has_own_key;
  bool has_named_payload;
};

static bool is_most(Parts *parts, uint64_t bytes) {
  return 2 * bytes > parts->payload_bytes &&
         rest_is_below(parts->rest, 2 * bytes - parts->payload_bytes);
}

// A launch stub passes its own address to the registry: only code that names it can want it.
static bool is_its_own_key(Parts *parts, const Registration *registration) {
  VEC_EACH (function, &registration->payload)
    if (parts_names_itself(parts, *function))
      return true;
  return false;
}

static bool owns_any(const Parts *parts, const Registration *registration) {
  return reach_has_any(&parts->payload, &registration->payload) ||
         reach_has_any(&parts->payload, &registration->objects);
}

bool purpose_carries_weight(Purpose *purpose, const Registration *registration) {
  Parts *parts = purpose->parts;
  if (!registration->hands_variable)
    return true;
  Reach reach;
  parts_start_handed_over(parts, registration, &reach);
  if (!reach_spread(&reach, SMALL_PAYLOAD))
    return true;
  const uint64_t bytes = parts_code_bytes(parts, &reach.atoms);
  return (is_most(parts, parts->payload_bytes) && 4 * bytes >= parts->payload_bytes) ||
         (parts_has_own_code(parts, &reach.atoms) &&
          !parts_payload_uses(parts, &registration->objects));
}

// What is handed over has a name and code of its own, and no input asks for the object's functions.
static bool stands_apart(Parts *parts, const Registration *registration) {
  const bool is_separate = reach_has_any(&parts->payload, &registration->payload)
                               ? 2 * parts_exclusive_bytes(parts) >= parts->payload_bytes
                               : rest_is_below(parts->rest, SMALL_API);
  return registration->texts.count && is_separate &&
         !parts_rest_uses(parts, &registration->payload) && !parts_others_use_exports(parts);
}

// The object has functions to call by name, and they do not use the registered variables.
static bool outweighs_api(Parts *parts, const Registration *registration) {
  if (is_most(parts, parts_exclusive_bytes(parts)))
    return true;
  if (parts_payload_uses(parts, &registration->objects))
    return false;
  if (is_most(parts, parts->payload_bytes))
    return !parts_others_use_exports(parts);
  return !parts_rest_uses_variable(parts) && stands_apart(parts, registration);
}

Purpose *purpose_create(Arena *arena, const Trace *trace, const Surroundings *surroundings) {
  Purpose *purpose = ARENA_NEW(arena, Purpose);
  Parts *parts = parts_divide(arena, trace, surroundings);
  *purpose = (Purpose){.trace = trace, .parts = parts};
  VEC_EACH (registration, &trace->registrations) {
    purpose->has_own_key |= !parts->is_vast && is_its_own_key(parts, registration);
    purpose->has_named_payload |= !registration->is_private && registration->texts.count &&
                                  registration->payload.count && registration->is_certain;
  }
  return purpose;
}

// What goes along with a factory: its log type, the number that it asks for, a second step.
static bool is_side_effect(Purpose *purpose, const Registration *registration) {
  Parts *parts = purpose->parts;
  if (!registration->texts.count)
    return (purpose->has_named_payload &&
            (registration->hands_variable || !registration->payload.count)) ||
           !owns_any(parts, registration);
  if (registration->payload.count || registration->hands_variable)
    return !owns_any(parts, registration) && !registration->is_certain;
  return !registration->is_certain ||
         (!parts->is_vast && parts_payload_uses(parts, &registration->objects));
}

// The options of a factory's code belong to that code, as those of an API do.
static bool has_weighty_factory(Purpose *purpose) {
  const Registrations *all = &purpose->trace->registrations;
  for (size_t *i = &purpose->weighed; *i < all->count; ++*i)
    if (reach_has_any(&purpose->parts->payload, &all->items[*i].payload) &&
        purpose_carries_weight(purpose, &all->items[*i]))
      return true;
  return false;
}

// Where parts_api_prevails(), every way through this must end in STANDING_INCIDENTAL.
Standing purpose_judge(Purpose *purpose, const Registration *registration) {
  Parts *parts = purpose->parts;
  if (purpose->has_own_key || is_side_effect(purpose, registration))
    return STANDING_INCIDENTAL;
  if (parts->is_vast)
    return registration->payload.count || !registration->objects.count ||
                   registration->hands_variable
               ? STANDING_FACTORY
               : STANDING_DOUBTFUL;
  const bool is_used = parts_rest_uses(parts, &registration->objects);
  const bool mostly_payload = is_most(parts, parts->payload_bytes);
  // In a stripped library a use may be a neighbour's, and without exports there is no user. Nor is
  // there for the odd inline function that a compiler leaves beside a payload.
  const bool is_api = (is_used && parts->object->kind == OBJECT_RELOCATABLE && !mostly_payload) ||
                      parts_has_api(parts);
  if (is_used && is_api && !mostly_payload)
    return STANDING_INCIDENTAL;
  if (!purpose_carries_weight(purpose, registration) && (is_api || has_weighty_factory(purpose)))
    return STANDING_INCIDENTAL;
  // A driver with settings looks just like a module that registers a hook for its own state.
  if (is_api && !is_used && !outweighs_api(parts, registration) && registration->payload.count &&
      !parts_payload_uses(parts, &registration->objects) && stands_apart(parts, registration))
    return STANDING_DOUBTFUL;
  if ((is_api && (is_used || !outweighs_api(parts, registration))) ||
      parts_others_use(parts, &registration->objects))
    return mostly_payload && registration->payload.count ? STANDING_DOUBTFUL : STANDING_INCIDENTAL;
  return STANDING_FACTORY;
}

bool purpose_serves(Purpose *purpose, Target variable) {
  Parts *parts = purpose->parts;
  return variable.object == parts->object && rest_is_below(parts->rest, 4 * parts->payload_bytes) &&
         reach_has(&parts->payload, atom_at(parts->object, variable.place));
}
