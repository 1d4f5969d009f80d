#include "registration/join.h"

#include "base/name.h"

enum {
  RESULT_WORDS = 2
};

typedef struct Joining {
  Walk *walk;
  PairMap by_name; // -> the last Entry with it
  PairMap by_code;
} Joining;

void registration_merge(Arena *arena, Registration *into, const Registration *from) {
  if (!into->texts.count)
    into->texts = from->texts;
  if (!into->spelling)
    into->spelling = from->spelling;
  VEC_EACH (target, &from->payload)
    targets_add_once(arena, &into->payload, *target);
  VEC_EACH (target, &from->objects)
    targets_add_once(arena, &into->objects, *target);
  if (!into->type.name)
    into->type = from->type;
  into->hands_variable |= from->hands_variable;
  into->replaces |= from->replaces;
  into->key = hash_combine(into->key, from->key);
  into->text_key = hash_combine(into->text_key, from->text_key);
}

static uint64_t hash_name(const Registration *registration) {
  uint64_t hash = 0;
  VEC_EACH (text, &registration->texts)
    hash = hash_combine(hash, hash_bytes(*text, strlen(*text)));
  return hash;
}

// Two elements of one container are two entries, even with equal keys.
static bool share_container(const Element *a, const Element *b) {
  return a->registry == b->registry && a->is_contained && b->is_contained &&
         a->head.size == b->head.size && a->head.storage == b->head.storage &&
         (a->parent == b->parent || a->head.storage != STORAGE_HEAP || a->target) &&
         a->has_code_below && b->has_code_below;
}

static bool has_same_standing(const Registration *a, const Registration *b) {
  return a->is_private == b->is_private && a->is_built_in == b->is_built_in;
}

// Schemas and kernels are two registries that share their names. An index and its list do not have
// different code.
static bool is_parallel(const Entry *first, const Entry *second) {
  const Registration *a = first->registration;
  const Registration *b = second->registration;
  if (!has_same_standing(a, b) || (share_container(first->element, second->element) &&
                                   !b->reopened && !targets_overlap(&a->objects, &b->objects)))
    return false;
  return a->registry == b->registry || !a->payload.count || !b->payload.count ||
         targets_overlap(&a->payload, &b->payload);
}

static uint64_t own_code_key(const Walk *walk, const Registration *registration) {
  VEC_EACH (target, &registration->objects)
    if (target->object == walk->home)
      return hash_combine(target_section_key(*target), target->place.offset);
  VEC_EACH (target, &registration->payload)
    if (target->object == walk->home)
      return hash_combine(target_section_key(*target), target->place.offset);
  return 0;
}

// The registry is the one with the code, so not an index; but another file's before the unit's own,
// since only that one outlives the unit's loss. A buffer in which the name was put together is
// none.
static bool has_better_registry(const Walk *walk, const Entry *one, const Entry *other) {
  const Registration *a = one->registration;
  const Registration *b = other->registration;
  if (!a->payload.count && !b->payload.count && !one->element->parent != !other->element->parent)
    return one->element->parent != NULL;
  if ((a->variable.object == walk->home) != (b->variable.object == walk->home))
    return b->variable.object == walk->home;
  return a->payload.count && !b->payload.count;
}

static void merge(Walk *walk, Entry *into, Entry *from) {
  Registration *registration = into->registration;
  if (into->element->registry != from->element->registry && has_better_registry(walk, from, into)) {
    registration->registry = from->registration->registry;
    registration->variable = from->registration->variable;
  }
  registration_merge(walk->reader.lasting, registration, from->registration);
  *from->registration = *registration;
  from->registration = NULL;
}

static void join_by_name(Joining *joining, Entry *entry) {
  void **slot = pair_map_slot(joining->walk->reader.arena, &joining->by_name,
                              hash_name(entry->registration), 0);
  if (*slot && is_parallel(*slot, entry))
    merge(joining->walk, *slot, entry);
  else
    *slot = entry;
}

static Entry *named_neighbour(const PairMap *entries, const Entry *entry) {
  VEC_EACH (neighbour, &entry->element->neighbours) {
    Entry *other = (*neighbour)->entry ? pair_map_get_pointer(entries, (*neighbour)->entry) : NULL;
    if (other && other != entry && other->registration && other->registration->texts.count)
      return other;
  }
  return NULL;
}

static void join_nameless(Joining *joining, Entries *entries) {
  Walk *walk = joining->walk;
  PairMap by_element = {0};
  PairMap pointed_at_by = {0}; // gflags also files a flag under the address of its variable
  VEC_EACH (entry, entries) {
    const uint64_t code = entry->registration ? own_code_key(walk, entry->registration) : 0;
    *pair_map_slot_pointer(walk->reader.arena, &by_element, entry->element) = entry;
    if (code && entry->registration->texts.count)
      pair_map_put(walk->reader.arena, &joining->by_code, code, 0, entry);
    VEC_EACH (neighbour, &entry->element->neighbours)
      if (entry->registration && entry->registration->texts.count)
        *pair_map_slot_pointer(walk->reader.arena, &pointed_at_by, *neighbour) = entry;
  }
  VEC_EACH (entry, entries) {
    if (!entry->registration || entry->registration->texts.count)
      continue;
    const uint64_t code = own_code_key(walk, entry->registration);
    Entry *other = code ? pair_map_get(&joining->by_code, code, 0) : NULL;
    other = other ? other : named_neighbour(&by_element, entry);
    if (!other && !entry->registration->payload.count)
      other = pair_map_get_pointer(&pointed_at_by, entry->element);
    if (other && has_same_standing(other->registration, entry->registration) &&
        !share_container(other->element, entry->element))
      merge(walk, other, entry);
    else if (code && !other)
      pair_map_put(walk->reader.arena, &joining->by_code, code, 0, entry);
  }
}

// `entries[index["gzip"]] = make`: the name lies in another container, with only a number.
static void join_with_index(Walk *walk, Entries *entries) {
  for (size_t i = 0; i < entries->count; i++) {
    Entry *entry = &entries->items[i];
    if (!entry->registration || entry->registration->texts.count ||
        !entry->registration->payload.count)
      continue;
    Entry *near[] = {i + 1 < entries->count ? entry + 1 : NULL, i ? entry - 1 : NULL};
    for (size_t k = COUNT_OF(near); k > 0 && entry->registration; k--) {
      Entry *other = near[k - 1];
      if (other && other->registration && other->registration->texts.count &&
          !other->registration->payload.count && !other->registration->objects.count &&
          has_same_standing(other->registration, entry->registration) &&
          other->registration->variable.object == entry->registration->variable.object &&
          target_equal(other->registration->site, entry->registration->site))
        merge(walk, other, entry);
    }
  }
}

static void note_matched_key(const Walk *walk, const Entry *entry, uint32_t since) {
  Registration *registration = entry->registration;
  const Key *key = key_matched_before(walk->reader.run, since, entry->element->moment.time);
  if (!key)
    return;
  if (!registration->texts.count && registration->replaces && strlen(key->text) == key->length)
    VEC_PUSH(walk->reader.lasting, &registration->texts, str_copy(walk->reader.lasting, key->text));
  registration->saw_namesake = strings_contain(&registration->texts, key->text);
}

static bool is_guarded_inline(const Walk *walk, uint32_t time) {
  VEC_EACH (once, &walk->reader.run->onces) {
    if (once->start > time)
      break;
    const Target flag =
        time < once->end ? space_target(walk->reader.space, once->flag) : (Target){0};
    if (target_symbol(flag) && symbol_is_vague(flag.object, target_symbol(flag)))
      return true;
  }
  return false;
}

static const Entry *last_entry_until(const Entries *entries, uint32_t time) {
  const Entry *last = NULL;
  for (size_t low = 0, high = entries->count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (entries->items[middle].element->moment.time <= time) {
      last = &entries->items[middle];
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return last;
}

// Compilers set the guard of `template <class T> int id = add<T>()` without a call, and then make
// the entry before they write the variable.
static void find_inline_guards(const Walk *walk, const Entries *entries) {
  if (!entries->count)
    return;
  VEC_EACH (guard, &walk->variables) {
    const Entry *last = guard->guards_until ? last_entry_until(entries, guard->first.time) : NULL;
    const Entry *next = last ? last + 1 : entries->items;
    if (guard->guards_until && next != entries->items + entries->count &&
        next->element->moment.time < guard->guards_until)
      next->registration->runs_once = true;
  }
}

// As in `static int id = register_log_type("net")`.
static void find_results(Walk *walk, const Entries *entries) {
  VEC_EACH (variable, &walk->variables) {
    if (!variable->is_own || variable->is_member || variable->once ||
        variable->node.size > RESULT_WORDS * walk->reader.word ||
        (variable->registry && variable->registry->is_open))
      continue;
    const Entry *last = last_entry_until(entries, variable->first.time);
    if (last && !last->registration->is_private && last->registration->objects.count < 4)
      targets_add_once(walk->reader.lasting, &last->registration->objects,
                       target_whole(space_target(walk->reader.space, variable->node.start)));
  }
}

static void compact(Entries *entries) {
  size_t count = 0;
  VEC_EACH (entry, entries)
    if (entry->registration)
      entries->items[count++] = *entry;
  entries->count = count;
}

// From its first field to its last.
static uint64_t span_of(const Element *element) {
  uint64_t span = 0;
  VEC_EACH (fact, &element->facts)
    if (fact->depth == 0)
      span = fact->field.address - element->link;
  return span;
}

// A variable's own fields, and a table of plain texts, are not worth a record.
static bool is_worth_listing(const Walk *walk, const Entry *entry) {
  const Registration *registration = entry->registration;
  const Element *element = entry->element;
  const uint64_t span = span_of(element) + walk->reader.word;
  const bool is_slot = !element->parent && !element->reopened &&
                       (element->head.storage == STORAGE_HEAP || element->is_appended ||
                        element->head.size >= (element->is_private ? 4 : 2) * span);
  if (registration->is_private && !registration->texts.count)
    return is_slot && element->facts.count == 1 && element->facts.items[0].field.kind == FIELD_CODE;
  if (registration->is_private)
    return element->parent ? registration->payload.count || element->is_contained
                           : is_slot && registration->payload.count;
  if (registration->reopened || !element->parent)
    return registration->payload.count > 0 ||
           (is_slot && element->name && element->name->field.certainty != TEXT_IS_POSSIBLE);
  return true;
}

void entries_join(Walk *walk, Entries *entries) {
  Joining joining = {.walk = walk};
  uint32_t since = 0;
  VEC_EACH (entry, entries) {
    if (!is_worth_listing(walk, entry)) {
      entry->registration = NULL;
      continue;
    }
    note_matched_key(walk, entry, since);
    since = entry->element->moment.time;
    site_find(walk, entry->element->moment, entry->registration);
    if (entry->registration->texts.count)
      join_by_name(&joining, entry);
  }
  join_nameless(&joining, entries);
  compact(entries);
  join_with_index(walk, entries);
  compact(entries);
  VEC_EACH (entry, entries)
    entry->registration->runs_once = is_guarded_inline(walk, entry->element->moment.time);
  find_inline_guards(walk, entries);
  find_results(walk, entries);
}
