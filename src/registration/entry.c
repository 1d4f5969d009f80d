// Sorting elements into structure, entries and details, and making a registration of each entry.
#include "registration/entry.h"

#include "code/runtime.h"
#include "registration/wording.h"

enum {
  GROUP_WORDS = 16, // room for a node's links, a string and one container
  LARGEST_ENTRY = 4096,
  MOST_PAYLOAD = 24
};

static bool is_code(const Fact *fact) {
  return fact->field.kind != FIELD_TEXT;
}

static bool has_code(const Element *element) {
  VEC_EACH (fact, &element->facts)
    if (is_code(fact))
      return true;
  return false;
}

static void summarize(Walk *walk) {
  for (size_t i = walk->elements.count; i > 0; i--) {
    Element *element = walk->elements.items[i - 1];
    element->name = element_best_name(walk, element, NULL);
    element->has_code_below |= has_code(element);
    Element *parent = element->parent;
    if (!parent)
      continue;
    const bool is_item = element->is_contained && element->has_code_below;
    parent->has_code_below |= element->has_code_below;
    parent->has_items_below |= is_item || element->has_items_below;
    parent->has_entries_below |= (is_item && element->name) || element->has_entries_below;
  }
}

static bool is_at_home(const Walk *walk, Address address) {
  return space_is_static(walk->reader.space, address) &&
         space_target(walk->reader.space, address).object == walk->home;
}

static bool has_own_code(const Walk *walk, const Element *element) {
  VEC_EACH (fact, &element->facts)
    if (is_code(fact) && is_at_home(walk, fact->field.value))
      return true;
  return false;
}

static bool holds_text(const Element *element, const char *text) {
  VEC_EACH (fact, &element->facts)
    if (fact->field.kind == FIELD_TEXT && str_equal(fact->field.text, text))
      return true;
  return false;
}

static bool is_mere_group(const Walk *walk, const Element *element) {
  VEC_EACH (fact, &element->facts)
    if (!fact->is_detail &&
        (is_code(fact) || !str_equal(fact->field.text, element->name->field.text)))
      return false;
  return element->head.size <= GROUP_WORDS * walk->reader.word;
}

// A test holds its suite's name, and the suite is found again for the second test. A variable of
// unknown size may only seem to hold it, by running into its neighbour.
static bool is_filed_under(const Walk *walk, const Element *element, const Element *outer) {
  if (!element->is_contained || !element->name || !element->has_code_below || !outer->name)
    return false;
  const char *key = outer->name->field.text;
  const Strings known = {&key, 1, 1};
  return element_best_name(walk, element, &known) &&
         (outer->is_group || is_mere_group(walk, outer) ||
          (element->head.is_sized && holds_text(element, key)));
}

static bool holds_own_variable(const Walk *walk, const Element *element) {
  VEC_EACH (node, &element->nodes)
    if (node->storage != STORAGE_HEAP && is_at_home(walk, node->start))
      return true;
  return false;
}

static bool is_registry_object(const Element *element) {
  return (!element->parent && element->is_private) || element->construction || element->published;
}

// An allocator's arena starts with a magic number, whose bytes may be letters.
static bool is_noise(const Element *element) {
  return element->name && element->name->field.certainty == TEXT_IS_POSSIBLE &&
         !element->has_code_below && element->head.size > LARGEST_ENTRY;
}

static bool is_entry(const Walk *walk, const Element *element) {
  if (element->parent && is_noise(element))
    return false;
  if (element->name && !(is_registry_object(element) && element->has_entries_below))
    return true;
  if (element->has_entries_below && !(element->is_contained && has_code(element)))
    return false;
  if (has_code(element))
    return element->is_contained || !element->has_items_below || has_own_code(walk, element);
  const Written *holder = walk_variable_at(walk, element->link);
  const bool is_assigned = !element->is_contained && holder && !holder->was_read_first &&
                           holder->node.size < 8 * walk->reader.word;
  return holds_own_variable(walk, element) && !element->has_items_below && !element->construction &&
         !is_assigned;
}

static void absorb(Walk *walk, Element *entry, Element *detail) {
  detail->entry = entry;
  const bool is_detail = detail->is_contained || entry->name || detail->parent != entry;
  const ptrdiff_t name = entry->name ? entry->name - entry->facts.items : 0;
  VEC_EACH (fact, &detail->facts)
    VEC_PUSH(walk->reader.arena, &entry->facts,
             (Fact){fact->field, fact->depth + 1, is_detail,
                    fact == detail->name && element_is_keyed(walk, detail),
                    fact == detail->name && detail->is_contained && detail->has_code_below});
  VEC_EACH (neighbour, &detail->neighbours)
    VEC_PUSH(walk->reader.arena, &entry->neighbours, *neighbour);
  // A detail is never the name, and a descriptor may have thousands. The facts may have moved.
  if (entry->name)
    entry->name = entry->facts.items + name;
  else if (!is_detail)
    entry->name = element_best_name(walk, entry, NULL);
}

static void sort_element(Walk *walk, Element *element) {
  Element *parent = element->parent;
  Element *outer = parent && !element->is_sibling_of_older ? parent->entry : NULL;
  if (parent && !element->is_sibling_of_older)
    element->reopened = parent->reopened;
  if (outer && outer->is_built_in && !element->is_built_in)
    outer = NULL;
  if (outer && !outer->is_moved && is_filed_under(walk, element, outer)) {
    outer->is_group = true;
    element->group = outer;
    element->entry = element;
  } else if (outer) {
    absorb(walk, outer, element);
  } else if (element->is_moved || is_entry(walk, element)) {
    element->entry = element;
  }
}

static void take_payload(const Walk *walk, const Element *element, Registration *registration) {
  Arena *arena = walk->reader.lasting;
  VEC_EACH (fact, &element->facts) {
    if (!is_code(fact) || registration->payload.count >= MOST_PAYLOAD)
      continue;
    const Target target = space_target(walk->reader.space, fact->field.value);
    if (fact->field.kind != FIELD_TYPE)
      targets_add_once(arena, &registration->payload, target_whole(target));
    else if (!registration->type.object && !registration->type.name)
      registration->type = target;
  }
  VEC_EACH (node, &element->nodes) {
    if (node->storage == STORAGE_HEAP || node->storage == STORAGE_STACK ||
        registration->objects.count >= MOST_PAYLOAD || !is_at_home(walk, node->start))
      continue;
    targets_add_once(arena, &registration->objects,
                     target_whole(space_target(walk->reader.space, node->start)));
    registration->hands_variable = true;
  }
}

// An index of names beside a vector of factories has only the names.
static void inherit_payload(const Walk *walk, const Element *element, Registration *registration) {
  VEC_EACH (neighbour, &element->neighbours)
    if (!registration->payload.count)
      take_payload(walk, (*neighbour)->entry ? (*neighbour)->entry : *neighbour, registration);
  for (const Element *above = element->parent;
       above && !registration->payload.count && !element->group; above = above->parent)
    if (above->parent && !is_registry_object(above) && !above->entry)
      take_payload(walk, above, registration);
}

static const Registration *qualifier_of(const Walk *walk, const Element *element) {
  if (element->group)
    return element->group->registration;
  if (element->reopened)
    return element->reopened;
  const Element *top = element;
  while (top->parent)
    top = top->parent;
  const Owner *owner = top->reopened ? owner_of(walk->registries, top->head.start) : NULL;
  return owner ? owner->group : NULL;
}

static bool stands_alone(const Walk *walk, const Element *element, const Fact *name) {
  return name && name->depth <= 1 && wording_is_word(name->field.text) &&
         ((element->is_contained && element->has_code_below) ||
          (element->parent && name->field.certainty == TEXT_IS_CERTAIN &&
           has_own_code(walk, element)));
}

// ACE's registry holds the address of a logger, which makes it look like an entry. An entry that
// others are filed under is found by its name.
static bool was_found_by_name(const Walk *walk, const Element *element, const Registration *older) {
  VEC_EACH (text, &older->texts) {
    const Key *key = run_key(walk->reader.run, *text, strlen(*text));
    if ((key && key->was_matched) || holds_text(element, *text))
      return true;
  }
  return false;
}

// What is added to an older entry has a name of its own only if it is an entry in its own right.
static void take_names(Walk *walk, Element *element, Registration *registration) {
  const Registration *qualifier = qualifier_of(walk, element);
  element->name = element_best_name(walk, element, qualifier ? &qualifier->texts : NULL);
  // VTK's factories hold the library's version beside their named overrides.
  if (element->name && element->has_entries_below && !element_is_keyed(walk, element) &&
      wording_is_sentence(element->name->field.text))
    element->name = NULL;
  const bool is_in_older = element->reopened && !element->group;
  registration->extends =
      is_in_older && (registration->replaces || !stands_alone(walk, element, element->name));
  if (qualifier &&
      (!is_in_older || registration->extends || was_found_by_name(walk, element, qualifier)))
    strings_append(walk->reader.lasting, &registration->texts, &qualifier->texts);
  if (registration->extends) {
    element->name = NULL;
    registration->reopened = element->reopened;
  }
  element_take_key(walk, element, registration);
}

// LLVM's `static RegisterCodeGenFlags flags` calls a function that registers its own statics.
static bool is_delegated(const Walk *walk, const Element *element) {
  if (has_own_code(walk, element) || holds_own_variable(walk, element))
    return false;
  VEC_EACH (node, &element->nodes) {
    const Target variable = node->storage == STORAGE_VARIABLE && walk_variable_at(walk, node->start)
                                ? space_target(walk->reader.space, node->start)
                                : (Target){0};
    if (element->parent && target_symbol(variable) &&
        target_symbol(variable)->binding == BINDING_LOCAL)
      return true;
  }
  return false;
}

// An option that collects values from other units is their registry: they are lost only if it is
// not.
static Target registry_variable(const Walk *walk, const Element *element, bool replaces) {
  const Registration *host = replaces ? NULL : element->reopened;
  if (host && host->hands_variable && host->object != walk->home && !host->is_private)
    return host->objects.items[0];
  return element->registry ? element->registry->variable : (Target){0};
}

static Registration *register_element(Walk *walk, Element *element) {
  Registration *registration = ARENA_NEW(walk->reader.lasting, Registration);
  *registration = (Registration){.object = walk->home,
                                 .initializer = walk->initializer,
                                 .entry = walk->initializer->entry,
                                 .registry = element->registry,
                                 .is_certain = element->registry != NULL,
                                 .is_private = element->is_private,
                                 .is_contained = element->is_keyed || element->is_contained,
                                 .is_built_in = element->is_built_in};
  registration->is_delegated = is_delegated(walk, element);
  const Element *top = element->parent ? element->parent : element;
  registration->replaces = !top->parent && top->replaces && !element->is_sibling_of_older &&
                           (top == element || !element->is_contained);
  registration->variable = registry_variable(walk, element, registration->replaces);
  take_names(walk, element, registration);
  take_payload(walk, element, registration);
  inherit_payload(walk, element, registration);
  return registration;
}

static void own(Walk *walk, const Element *element) {
  const Element *entry = element->entry;
  const Registration *registration = entry ? entry->registration : NULL;
  const Owner part = {.registry = element->registry,
                      .entry = registration ? registration : element->reopened,
                      .array = element->array};
  Owner *owners[2] = {NULL, NULL};
  VEC_EACH (node, &element->nodes) {
    const bool is_head = element == entry && node->start == element->head.start && registration &&
                         !registration->reopened;
    if (node->storage == STORAGE_CONSTANT && !is_head)
      continue;
    if (!owners[is_head]) {
      *(owners[is_head] = ARENA_NEW(walk->reader.lasting, Owner)) = part;
      owners[is_head]->is_head = is_head;
      owners[is_head]->is_keyed = is_head && element->is_keyed;
      owners[is_head]->group = is_head ? qualifier_of(walk, element) : NULL;
    }
    owner_set(walk->registries, node->start, owners[is_head]);
  }
  VEC_EACH (table, &element->tables) {
    Owner *owner = vec_copy(walk->reader.lasting, &part, 1, sizeof part);
    owner->array = *table;
    owner_set(walk->registries, table->start, owner);
  }
}

static void own_variables(Walk *walk) {
  VEC_EACH (variable, &walk->variables) {
    if (!variable->registry || owner_of(walk->registries, variable->node.start))
      continue;
    Owner *owner = ARENA_NEW(walk->reader.lasting, Owner);
    owner->registry = variable->registry;
    owner_set(walk->registries, variable->node.start, owner);
  }
}

static int compare_entries(const void *left, const void *right) {
  const Element *a = ((const Entry *)left)->element;
  const Element *b = ((const Entry *)right)->element;
  return a->moment.time != b->moment.time ? ORDER_OF(a->moment.time, b->moment.time)
                                          : ORDER_OF(a->link, b->link);
}

// A static program holds the C++ library, which fills its locale and its streams at start-up.
static bool is_the_runtimes(const Element *element) {
  const char *variable = element->registry ? element->registry->variable.name : NULL;
  return variable && runtime_is_name(variable);
}

static Entries sort_elements(Walk *walk) {
  summarize(walk);
  VEC_EACH (element, &walk->elements)
    sort_element(walk, *element);
  Entries entries = {0};
  VEC_EACH (each, &walk->elements) {
    Element *element = *each;
    if (element->entry != element)
      continue;
    element->registration = register_element(walk, element);
    if (!element->is_group && !element->is_moved && !is_the_runtimes(element))
      VEC_PUSH(walk->reader.arena, &entries, (Entry){element->registration, element});
  }
  VEC_SORT(&entries, compare_entries);
  return entries;
}

Entries entries_of_values(Walk *walk) {
  return sort_elements(walk);
}

Entries entries_read(Walk *walk) {
  elements_date(walk);
  const Entries entries = sort_elements(walk);
  VEC_EACH (element, &walk->elements)
    own(walk, *element);
  own_variables(walk);
  VEC_EACH (entry, &entries)
    entry->element->registry->is_open |=
        !entry->element->is_private && !entry->element->is_built_in;
  return entries;
}
