// From a walk's handovers to registrations. One registration can take several handovers, as in
// `table[name] = factory`, so neighbours that complete each other are joined.
#include "startup/naming.h"
#include "startup/walk.h"

typedef struct Joiner {
  Arena *arena;
  Registrations *all;
  bool last_is_store; // the last registration came from stores alone
} Joiner;

static bool same_names(const Strings *a, const Strings *b) {
  for (size_t i = 0; i < a->count; i++)
    if (!strings_contain(b, a->items[i]))
      return false;
  return true;
}

static bool are_two_registrars(const Registration *a, const Registration *b) {
  return a->payload.count && b->payload.count && !targets_overlap(&a->payload, &b->payload) &&
         a->receiver.name && str_equal(a->receiver.name, b->receiver.name);
}

static bool completes(const Joiner *joiner, const Handover *handover, const Registration *last,
                      const Registration *next) {
  // One registrar object that goes through several steps
  if (last->hands_variable && next->hands_variable && next->texts.count && last->texts.count &&
      target_equal(last->objects.items[0], next->objects.items[0]) &&
      same_names(&next->texts, &last->texts))
    return true;
  if (!targets_overlap(&last->states, &next->states) && !handover->continues &&
      !(handover->is_store && joiner->last_is_store &&
        last->states.items[0].object == next->states.items[0].object))
    return false;
  if (handover->continues)
    return !next->texts.count || !next->payload.count || !last->texts.count;
  if (!next->texts.count)
    return handover->is_store ? last->texts.count || !last->payload.count || !next->payload.count ||
                                    targets_overlap(&last->payload, &next->payload)
                              : !last->payload.count || !next->payload.count;
  if (!last->texts.count)
    return joiner->last_is_store || !last->payload.count;
  if (are_two_registrars(last, next))
    return false;
  // A name that goes into an index and then into a list
  return same_names(&next->texts, &last->texts) && (handover->is_store || !next->payload.count ||
                                                    !last->payload.count || next->key == last->key);
}

static void absorb(Arena *arena, Registration *last, const Registration *next) {
  if (!last->texts.count && next->texts.count) {
    last->texts = next->texts;
    last->site = next->site;
    last->receiver = next->receiver.name ? next->receiver : last->receiver;
  }
  if (last->hands_variable && next->hands_variable && next->is_certain && next->receiver.name)
    last->receiver = next->receiver;
  VEC_EACH (target, &next->payload)
    targets_add_once(arena, &last->payload, *target);
  VEC_EACH (target, &next->objects)
    targets_add_once(arena, &last->objects, *target);
  VEC_EACH (target, &next->states)
    targets_add_once(arena, &last->states, *target);
  last->type = last->type.name ? last->type : next->type;
  last->key = hash_combine(last->key, next->key);
  last->key_is_whole &= next->key_is_whole;
  last->hands_variable |= next->hands_variable;
  last->is_certain |= next->is_certain;
}

// `{name, description, factory}` stored field by field: the description starts no registration.
static bool is_description(const Handover *handover, const Registration *last,
                           const Registration *next) {
  return handover->is_store && last->texts.count && next->texts.count && !next->payload.count &&
         strchr(next->texts.items[0], ' ') && targets_overlap(&last->states, &next->states);
}

// In `group("name").add(&factory)` the name is not the factory's.
static bool joins_group(const Handover *handover, const Registration *last,
                        const Registration *next) {
  return handover->receiver.name && !handover->is_store && !last->payload.count &&
         !next->texts.count && next->hands_variable && next->payload.count;
}

static void join_last(Joiner *joiner, const Handover *handover) {
  Registration *next = &VEC_LAST(joiner->all);
  Registration *last = joiner->all->count > 1 ? next - 1 : NULL;
  const bool is_empty = !next->texts.count && !registration_has_substance(next);
  // A registry that is built on first use is handed its own vtable.
  const bool builds_registry = handover->is_store && !next->texts.count &&
                               handover->guard.region != UNKNOWN_VALUE &&
                               !(last && target_equal(last->guard, next->guard));
  if (is_empty || builds_registry || (last && is_description(handover, last, next))) {
    joiner->all->count--;
  } else if (last && completes(joiner, handover, last, next)) {
    if (joins_group(handover, last, next))
      last->texts = (Strings){0};
    absorb(joiner->arena, last, next);
    joiner->last_is_store &= handover->is_store;
    joiner->all->count--;
  } else {
    next->key_is_whole &= !handover->continues;
    joiner->last_is_store = handover->is_store;
  }
}

static Registration common_part(Walk *walk, const Initializer *initializer,
                                const Handover *handover) {
  Registration common = {.object = walk->home,
                         .initializer = initializer,
                         .entry = initializer->entry,
                         .objects = handover->objects,
                         .receiver = handover->receiver,
                         .site = handover->site,
                         .is_certain = handover->is_certain,
                         .is_private = handover->is_private};
  VEC_EACH (root, &handover->roots)
    if (memory_region(&walk->memory, *root))
      targets_add_once(walk->arena, &common.states, memory_whole(&walk->memory, *root));
  if (handover->guard.region != UNKNOWN_VALUE)
    common.guard = memory_target(&walk->memory, handover->guard);
  return common;
}

// A loop over an array hands over each element, and with it all that follow. And a name alone,
// which nothing was seen to keep or which is a sentence, is only a mention.
static void remove_repeats(Walk *walk, Registrations *all) {
  Map seen = {0};
  size_t count = 0;
  for (size_t i = 0; i < all->count; i++) {
    const Registration *each = &all->items[i];
    const char *text = each->texts.count ? each->texts.items[0] : "";
    const Target code = each->payload.count ? each->payload.items[0] : (Target){0};
    const uint64_t key[] = {hash_bytes(text, strlen(text)), code.place.section, code.place.offset,
                            each->states.items[0].place.offset,
                            each->hands_variable ? 0 : each->key};
    if (map_add(walk->arena, &seen, key, sizeof key) &&
        ((each->is_certain && !wording_is_sentence(text)) || registration_has_substance(each)))
      all->items[count++] = *each;
  }
  all->count = count;
}

Registrations walk_join(Walk *walk, const Handovers *handovers, const Initializer *initializer) {
  Registrations all = {0};
  Joiner joiner = {walk->arena, &all, false};
  VEC_EACH (handover, handovers) {
    const Registration common = common_part(walk, initializer, handover);
    const size_t before = all.count;
    if (common.states.count)
      registrations_from_cargo(joiner.arena, &handover->cargo, &common, &all);
    if (all.count == before + 1)
      join_last(&joiner, handover);
  }
  remove_repeats(walk, &all);
  return all;
}
