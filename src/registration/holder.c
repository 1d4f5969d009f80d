// Where a walk starts: at the holders, which are the variables and older heap blocks that the run
// changed. Those that are known to be registries come first, so that whatever they lead to is taken
// for their entry, and not for a registry of its own.
#include "registration/visit.h"

enum {
  WHOLE_NODE = 1024, // a changed node up to this size is read whole
  TEXT_MARGIN = 256  // else this far around each change
};

// A node that was there before the run, and that the run changed.
typedef struct Holder {
  Node node;
  Addresses changed;
  Registry *registry;
  const Owner *owner;
  bool is_private;
  const Written *variable; // NULL for a heap block
  Fields before;           // what the changed words held
} Holder;

static bool is_changed(const Holder *holder, const Field *field, size_t *next, size_t word) {
  while (*next < holder->changed.count && holder->changed.items[*next] + word <= field->address)
    ++*next;
  return *next < holder->changed.count &&
         holder->changed.items[*next] < field->address + field->size;
}

// A container's count may grow to spell a letter or two.
static bool is_stepped_count(const FieldReader *reader, const Field *field) {
  if (field->kind != FIELD_TEXT || field->size >= sizeof(uint32_t))
    return false;
  const uint32_t before = (uint32_t)guest_peek_word(reader->guest, EPOCH_BEFORE, field->address);
  return before && before < (uint32_t)guest_peek_word(reader->guest, EPOCH_NOW, field->address);
}

static Fields changed_fields(Walk *walk, const Holder *holder, Epoch epoch, Addresses *numbers) {
  FieldReader reader = walk->reader;
  reader.epoch = epoch;
  const Node node = holder->node;
  const Address end = node.start + node.size;
  const uint64_t margin = node.size <= WHOLE_NODE ? WHOLE_NODE : TEXT_MARGIN;
  Fields fields = {0};
  size_t next = 0;
  for (size_t first = 0, last = 0; first < holder->changed.count; first = ++last) {
    while (last + 1 < holder->changed.count &&
           holder->changed.items[last + 1] - holder->changed.items[last] <= 2 * margin)
      last++;
    const Address from = holder->changed.items[first];
    const Address to = holder->changed.items[last] + margin;
    Addresses wanted = {holder->changed.items + first, last + 1 - first, 0};
    const Fields all =
        fields_read_near(&reader, node, from > node.start + margin ? from - margin : node.start,
                         to < end ? to : end, &wanted, numbers);
    VEC_EACH (field, &all)
      if (is_changed(holder, field, &next, reader.word) && !is_stepped_count(&reader, field))
        VEC_PUSH(reader.arena, &fields, *field);
  }
  return fields;
}

// The pointer to a container's last node moves on with each new node, which links to that one.
static bool is_still_linked(Walk *walk, const Field *before, Node now) {
  for (size_t i = 0; i < 3 && walk_are_siblings(walk, now, before->node); i++)
    if (walk_word(walk, now.start + i * walk->reader.word) == before->value)
      return true;
  return false;
}

static bool held_code(Walk *walk, const Field *before) {
  if (before->kind != FIELD_POINTER)
    return before->kind == FIELD_CODE || before->kind == FIELD_VTABLE;
  const Owner *owner = owner_of(walk->registries, before->node.start);
  if (!owner || !owner->entry || owner->is_head)
    return false;
  const Field now = field_of_value(&walk->reader, walk_word(walk, before->address));
  return now.kind != FIELD_POINTER || !is_still_linked(walk, before, now.node);
}

static bool overwrites_code(Walk *walk, const Holder *holder) {
  VEC_EACH (field, &holder->before)
    if (held_code(walk, field))
      return true;
  return false;
}

static bool starts_with_key_of(Walk *walk, Node node, const Registration *entry) {
  const Address end = node.start + (node.size < TEXT_MARGIN ? node.size : TEXT_MARGIN);
  const Fields front = node.storage == STORAGE_HEAP && (entry->texts.count || entry->type.name)
                           ? fields_read(&walk->reader, node, node.start, end, NULL)
                           : (Fields){0};
  if (front.count && front.items[0].kind == FIELD_TYPE)
    return target_equal(space_target(walk->reader.space, front.items[0].value), entry->type);
  return front.count && front.items[0].kind == FIELD_TEXT && entry->texts.count &&
         str_equal(front.items[0].text, VEC_LAST(&entry->texts));
}

// An array that was made for one entry looked like that entry's own memory, until a second came.
static const Registration *entry_around(Walk *walk, const Holder *holder) {
  const Node node = holder->node;
  if (!holder->owner || !holder->owner->entry)
    return NULL;
  if (!holder->owner->is_head && !starts_with_key_of(walk, node, holder->owner->entry))
    return holder->owner->entry;
  const Fields all = fields_read(&walk->reader, node, node.start, node.start + node.size, NULL);
  const uint64_t stride = fields_stride(&all, node, walk->reader.word, true);
  if (!stride || !(fields_stride(&all, node, walk->reader.word, false) ||
                   (4 * stride <= node.size &&
                    (all.items[0].kind == FIELD_TEXT || all.items[0].kind == FIELD_TYPE))))
    return holder->owner->entry;
  Owner *structure = ARENA_NEW(walk->reader.lasting, Owner);
  structure->registry = holder->owner->registry;
  owner_set(walk->registries, node.start, structure);
  return NULL;
}

// `all[count++] = entry`: a number that was stepped, or lies apart from the slot, is no part of it.
static bool is_count(const Walk *walk, const Holder *holder, const Fields *fields, Address word) {
  const Address first = fields->items[0].address;
  const Address last = VEC_LAST(fields).address;
  const uint64_t margin = MOST_LINKS * walk->reader.word;
  if (word + margin < first || word > last + margin || walk_word_before(walk, word))
    return true;
  return holder->variable && holder->variable->read_word == word;
}

static void start_from(Walk *walk, const Holder *holder) {
  Addresses all_numbers = {0};
  const Fields fields = changed_fields(walk, holder, EPOCH_NOW, &all_numbers);
  if (!fields.count)
    return;
  Addresses numbers = {0};
  size_t next = 0;
  VEC_EACH (address, &all_numbers)
    if (is_changed(holder, &(Field){.address = *address, .size = 1}, &next, walk->reader.word) &&
        !is_count(walk, holder, &fields, *address))
      VEC_PUSH(walk->reader.arena, &numbers, *address);
  const Element like = {.registry = holder->registry, .is_private = holder->is_private};
  Element *top = walk_add_element(walk, NULL, &like, holder->node);
  top->link = fields.items[0].address;
  top->reopened = entry_around(walk, holder);
  top->is_appended = holder->variable && holder->variable->counter;
  top->is_variable = holder->variable && !top->reopened;
  top->replaces = overwrites_code(walk, holder);
  const size_t first = walk->elements.count;
  const bool is_array = holder->node.size >= 4 * (VEC_LAST(&fields).address - top->link) ||
                        holder->node.storage == STORAGE_HEAP || top->is_appended;
  const ArrayShape known = holder->owner ? holder->owner->array : (ArrayShape){0};
  walk_take_fields(walk,
                   &(Visit){.node = holder->node,
                            .element = top,
                            .known = known.start == holder->node.start ? known : (ArrayShape){0},
                            .is_array = is_array && !top->reopened},
                   &fields, &numbers);
  // What hangs from an older entry's node is its sibling, if it is a node like that one.
  for (size_t i = first; top->reopened && holder->owner->is_head && i < walk->elements.count; i++) {
    Element *element = walk->elements.items[i];
    if (element->target && walk_are_siblings(walk, holder->node, element->head)) {
      element->is_contained = element->is_sibling_of_older = true;
      element->is_keyed = holder->owner->is_keyed;
    }
  }
}

// Where named entries shift along an array, a field in which two neighbours agree moves without a
// change. So what lies around a name that was overwritten may have moved as well.
static void note_shifted(Walk *walk, const Holder *holder) {
  FieldReader reader = walk->reader;
  reader.epoch = EPOCH_BEFORE;
  const Node node = holder->node;
  const uint64_t margin = MOST_LINKS * reader.word;
  Address done = node.start;
  size_t next = 0;
  VEC_EACH (name, &holder->before) {
    if (name->kind != FIELD_TEXT || name->certainty == TEXT_IS_POSSIBLE)
      continue;
    const Address start = name->address > done + margin ? name->address - margin : done;
    const Address end = name->address + name->size + margin;
    done = end < node.start + node.size ? end : node.start + node.size;
    const Fields around = fields_read(&reader, node, start, done, NULL);
    VEC_EACH (field, &around)
      if (!is_changed(holder, field, &next, reader.word))
        walk_note_removed(walk, holder->registry, field);
  }
}

static void note_losses(Walk *walk, Holder *holder) {
  holder->before = changed_fields(walk, holder, EPOCH_BEFORE, NULL);
  VEC_EACH (field, &holder->before)
    walk_note_removed(walk, holder->registry, field);
  note_shifted(walk, holder);
}

static void note_freed(Walk *walk) {
  FieldReader reader = walk->reader;
  reader.epoch = EPOCH_BEFORE;
  VEC_EACH (start, &reader.run->freed) {
    const Owner *owner = owner_of(walk->registries, *start);
    const Node node = {*start, guest_heap_block(reader.guest, *start)->size, STORAGE_HEAP, true};
    const Fields fields =
        owner ? fields_read(&reader, node, *start, *start + node.size, NULL) : (Fields){0};
    VEC_EACH (field, &fields)
      walk_note_removed(walk, owner->registry, field);
  }
}

typedef VEC(Holder) Holders;

static void find_heap_holders(Walk *walk, const Addresses *changed, Holders *holders) {
  for (size_t i = 0; i < changed->count;) {
    const HeapBlock *block = guest_heap_block(walk->reader.guest, changed->items[i]);
    Addresses words = {changed->items + i++, 1, 0};
    for (; block && i < changed->count && changed->items[i] - block->start < block->size; i++)
      words.count++;
    const Owner *owner = block && !block->is_free ? owner_of(walk->registries, block->start) : NULL;
    if (owner)
      VEC_PUSH(walk->reader.arena, holders,
               (Holder){.node = {block->start, block->size, STORAGE_HEAP, true},
                        .changed = words,
                        .registry = owner->registry,
                        .owner = owner});
  }
}

static const Owner *owner_of_variable(const Walk *walk, const Written *variable) {
  const Owner *owner = owner_of(walk->registries, variable->node.start);
  for (size_t back = 1; !owner && !variable->node.is_sized && variable->was_read_first && back <= 8;
       back++) {
    owner = owner_of(walk->registries, variable->node.start - back * walk->reader.word);
    if (owner && !owner->entry)
      return NULL;
  }
  return owner;
}

// A variable that is not known yet may be a registry, or an object that is put into one. Those that
// are more like a registry are walked first, and what they lead to is their member.
static unsigned rank_of(Walk *walk, const Written *variable) {
  const Registry *known = registry_find(walk->registries, variable->node, walk->reader.word);
  const Owner *owner = owner_of_variable(walk, variable);
  if (variable->is_filled || (known && known->is_open) || (owner && owner->registry->is_open))
    return 0;
  const bool is_shared = (!variable->is_own && !variable->is_guarded) || variable->was_read_first ||
                         variable->once || variable->counter || owner;
  const Node node = variable->node;
  const Address end = node.start + (node.size < WHOLE_NODE ? node.size : WHOLE_NODE);
  return (is_shared ? 1U : 3U) + fields_have_name_or_code(&walk->reader, node, end);
}

// In an object, a variable of its own is a registry only once another initializer has changed it.
// In a linked image that is most of them, and there it counts that it was updated, not just set.
static bool is_constructed_now(const Walk *walk, const Written *variable,
                               const Registry *registry) {
  if (variable->counter)
    return false;
  if (variable->is_guarded && !variable->once)
    return true;
  if (!variable->is_own || variable->once || registry->first_writer != walk->initializer)
    return false;
  return walk->home->kind == OBJECT_RELOCATABLE || !variable->was_read_first;
}

static Holder holder_of_variable(Walk *walk, Written *variable) {
  Holder holder = {variable->node, variable->changed, .owner = owner_of_variable(walk, variable),
                   .variable = variable};
  holder.registry = holder.owner
                        ? holder.owner->registry
                        : registry_find(walk->registries, variable->node, walk->reader.word);
  const Node known_by =
      variable->counter && !variable->node.is_sized ? variable->counter->node : variable->node;
  if (!holder.registry)
    holder.registry = registry_find(walk->registries, known_by, walk->reader.word);
  if (!holder.registry) {
    holder.registry = registry_add(walk->registries, walk->reader.space, known_by);
    holder.registry->first_writer = walk->initializer;
  } else if (!holder.owner || !holder.owner->entry) {
    registry_extend(walk->registries, holder.registry, variable->node, walk->reader.word);
  }
  holder.is_private = is_constructed_now(walk, variable, holder.registry);
  variable->registry = holder.registry;
  return holder;
}

static void walk_holders(Walk *walk, const Holders *holders) {
  VEC_EACH (holder, holders)
    note_losses(walk, holder);
  VEC_EACH (holder, holders)
    start_from(walk, holder);
  walk_drain(walk);
}

// A list that has a head and a tail is one registry, whichever of the two was walked first.
static void join_lists(Walk *walk, size_t first) {
  Registry *known = NULL;
  for (size_t i = first; i < walk->elements.count; i++) {
    const Element *element = walk->elements.items[i];
    VEC_EACH (each, &element->neighbours) {
      const Element *next = *each;
      if (element->target && next->target && next->registry != element->registry &&
          !element->is_private && !next->is_private && next->parent->is_variable &&
          next->parent->head.size == walk->reader.word && element->parent->is_variable &&
          element->parent->head.size == walk->reader.word &&
          element->head.size == next->head.size &&
          walk_are_siblings(walk, element->head, next->head))
        known = next->registry;
    }
  }
  for (size_t i = first; known && i < walk->elements.count; i++)
    walk->elements.items[i]->registry = known;
}

void walk_changes(Walk *walk) {
  enum {
    RANKS = 5
  };
  const Addresses changed = guest_changed_words(walk->reader.guest, walk->reader.arena);
  walk->changed = changed;
  walk_find_variables(walk, &changed);
  note_freed(walk);
  Holders holders = {0};
  VEC_EACH (variable, &walk->variables) {
    variable->rank = rank_of(walk, variable);
    if (variable->rank == 0 && variable->changed.count)
      VEC_PUSH(walk->reader.arena, &holders, holder_of_variable(walk, variable));
  }
  find_heap_holders(walk, &changed, &holders);
  walk_holders(walk, &holders);
  for (unsigned rank = 1; rank < RANKS; rank++)
    VEC_EACH (variable, &walk->variables)
      if (variable->rank == rank && !variable->is_member && variable->changed.count) {
        Holder holder = holder_of_variable(walk, variable);
        const size_t first = walk->elements.count;
        walk_holders(walk, &(Holders){&holder, 1, 1});
        join_lists(walk, first);
      }
}
