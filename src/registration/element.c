// The walk from a holder's fields into what they lead to, and how that is cut into elements.
#include "registration/visit.h"

#include "base/name.h"
#include "object/sorted.h"
#include "registration/wording.h"

enum {
  MOST_STATIC_HOPS = 2, // through objects that the run did not write to
  MOST_ELEMENTS = 1 << 20,
  SEARCHED_WRITES = 4096 // for those that filled one node
};

Element *walk_add_element(Walk *walk, Element *parent, const Element *like, Node head) {
  Element *element = ARENA_NEW(walk->reader.arena, Element);
  *element = (Element){
      .parent = parent, .registry = like->registry, .head = head, .is_private = like->is_private};
  VEC_PUSH(walk->reader.arena, &walk->elements, element);
  return element;
}

static uint64_t identity_of(const Field *field) {
  return field->kind == FIELD_TEXT ? hash_bytes(field->text, strlen(field->text)) : field->value;
}

// What lies in memory that changes is told from an older copy by its owner, and not by this.
static bool can_move(const Field *field) {
  return field->kind != FIELD_POINTER || field->node.storage == STORAGE_CONSTANT;
}

void walk_note_removed(Walk *walk, const Registry *registry, const Field *field) {
  if (!can_move(field))
    return;
  void **slot =
      pair_map_slot(walk->reader.arena, &walk->removed, (uintptr_t)registry, identity_of(field));
  *slot = *slot ? *slot : ARENA_NEW(walk->reader.arena, size_t);
  ++*(size_t *)*slot;
}

static size_t *times_removed(const Walk *walk, const Registry *registry, const Field *field) {
  return can_move(field) ? pair_map_get(&walk->removed, (uintptr_t)registry, identity_of(field))
                         : NULL;
}

static bool has_name(const Field *fields, size_t count) {
  for (const Field *field = fields; field < fields + count; field++)
    if (field->kind == FIELD_TEXT && field->certainty == TEXT_IS_CERTAIN &&
        wording_of(field->text) == WORDING_NAME)
      return true;
  return false;
}

static bool leads_to_new(const Walk *walk, const Field *fields, size_t count) {
  for (const Field *field = fields; field < fields + count; field++)
    if (!can_move(field) && !owner_of(walk->registries, field->node.start))
      return true;
  return false;
}

// Whether all of these fields are gone from elsewhere. If so, each has now been accounted for. What
// has a name may have been copied with its parts.
static bool have_only_moved(Walk *walk, const Registry *registry, const Field *fields,
                            size_t count) {
  if (leads_to_new(walk, fields, count) && !has_name(fields, count))
    return false;
  for (const Field *field = fields; field < fields + count; field++) {
    const size_t *times = times_removed(walk, registry, field);
    if (can_move(field) && (!times || !*times))
      return false;
  }
  for (const Field *field = fields; field < fields + count; field++) {
    size_t *times = times_removed(walk, registry, field);
    if (times && *times)
      --*times;
  }
  return true;
}

bool walk_are_siblings(const Walk *walk, Node from, Node to) {
  if (from.storage == STORAGE_HEAP || to.storage == STORAGE_HEAP)
    return from.storage == to.storage && from.size == to.size && from.size >= 2 * walk->reader.word;
  return from.storage == STORAGE_VARIABLE && walk_variable_at(walk, to.start) != NULL;
}

static bool points_back(Walk *walk, Node from, const Field *field) {
  for (size_t i = 0; i < 3 && (i + 1) * walk->reader.word <= field->node.size; i++) {
    const uint64_t word = walk_word(walk, field->node.start + i * walk->reader.word);
    if (word - from.start < from.size &&
        (word != from.start || (i < 2 && field->address - from.start < 2 * walk->reader.word)))
      return true;
  }
  return false;
}

// Gives false if the node is not to be visited from here.
static bool is_new_to(Walk *walk, Element *element, const Field *field) {
  Element *other = pair_map_get(&walk->visited, field->node.start, 0);
  if (other) {
    if (other != element)
      VEC_PUSH(walk->reader.arena, &element->neighbours, other);
    // A container points at both its ends, and the links between them are met afterwards.
    if (other != element && other->parent == element->parent && other->target && element->target &&
        field->node.storage == STORAGE_HEAP && field->node.start == other->head.start &&
        walk_are_siblings(walk, element->head, other->head))
      element->is_contained = other->is_contained = true;
    return false;
  }
  const Owner *owner = owner_of(walk->registries, field->node.start);
  if (!owner || !element->registry ||
      (owner->registry != element->registry && !owner->registry->is_open))
    return true;
  if (owner->entry && (!owner->is_head || owner->registry != element->registry))
    element->shared = owner->entry;
  return false;
}

// Kept, since thousands of pointers may lead into one large variable.
static uint64_t stride_of_static(Walk *walk, Node node) {
  uint64_t *stride = pair_map_get(&walk->strides, node.start, node.size);
  if (!stride) {
    const Fields fields =
        fields_read(&walk->reader, node, node.start, node.start + node.size, NULL);
    stride = ARENA_NEW(walk->reader.arena, uint64_t);
    *stride = fields_stride(&fields, node, walk->reader.word, false);
    pair_map_put(walk->reader.arena, &walk->strides, node.start, node.size, stride);
  }
  return *stride;
}

// Of an array that is pointed at in several places, each pointer means one element.
static Node part_pointed_at(Walk *walk, const Field *field) {
  const Node node = walk_bound(walk, field->node);
  if (node.storage == STORAGE_HEAP || !node.is_sized ||
      (field->value == node.start && !walk_has_boundary(walk, node.start, node.start + node.size)))
    return node;
  const uint64_t stride = stride_of_static(walk, node);
  if (!stride)
    return node;
  return (Node){field->value - (field->value - node.start) % stride, stride, node.storage, true};
}

// The first use of a registry may also create it. What comes after that is no part of its object.
static bool is_inserted_later(const Walk *walk, const Element *element, const Field *field) {
  const HeapBlock *block = guest_heap_block(walk->reader.guest, field->node.start);
  const bool is_new = block && block->run == walk->reader.run->serial;
  const Once *once = element->construction;
  if (once)
    return !is_new || block->time < once->start || block->time >= once->end;
  return element->published && (is_new ? block->time >= element->published
                                       : walk_variable_at(walk, field->node.start) != NULL);
}

static void note_publication(const Walk *walk, const Element *top, Element *element) {
  const Written *variable = walk_variable_at(walk, element->link);
  const HeapBlock *block = guest_heap_block(walk->reader.guest, element->head.start);
  const Written *room = walk_variable_at(walk, element->head.start); // as for placement new
  if (!top->is_variable || !variable || (!block && !room) || element->is_contained)
    return;
  const Once *once = variable->once;
  const uint32_t made = block ? block->time : room->first.time;
  if (once && made >= once->start && made < once->end)
    element->construction = once;
  else if (variable->was_read_first && block && !walk_word_before(walk, element->link))
    element->published = variable->first.time + 1;
}

static void mark_members(Walk *walk, Written *variable, Node node) {
  for (; variable && variable < walk->variables.items + walk->variables.count &&
         variable->node.start < node.start + node.size && !variable->registry;
       variable++)
    variable->is_member = true;
}

// A slot that is only a pointer stands for what it points at.
static bool is_bare_slot(const Walk *walk, const Element *element) {
  return element->is_contained && !element->target && element->head.size == walk->reader.word;
}

static Element *element_for(Walk *walk, const Visit *from, Element *element, const Field *field,
                            bool *is_chained) {
  const bool is_head = element->head.start == from->node.start && element->target;
  const bool sibling = is_head && walk_are_siblings(walk, from->node, field->node);
  const bool is_hashed = !sibling && buckets_head_chain(walk, from->node, field);
  const bool contained =
      sibling || is_hashed || field->is_range || points_back(walk, from->node, field);
  Element *found = element;
  if (is_bare_slot(walk, element) && !contained)
    element->head = field->node;
  else if (contained || !element->parent || is_inserted_later(walk, element, field))
    found = walk_add_element(walk, sibling ? element->parent : element, element, field->node);
  else
    return NULL;
  found->link = field->address;
  found->target = field->value;
  found->is_contained |= contained || element->parent;
  found->is_sibling_of_older |= sibling && element->is_sibling_of_older;
  found->is_keyed = is_hashed || (sibling && element->is_keyed);
  element->is_contained |= sibling;
  note_publication(walk, element, found);
  *is_chained = sibling || is_hashed;
  return found;
}

// From a vector's first pointer to its second.
static uint64_t used_by_range(const Walk *walk, const Field *field) {
  if (!field->is_range || field->value != field->node.start || field->node.storage != STORAGE_HEAP)
    return 0;
  const uint64_t used = walk_word(walk, field->address + walk->reader.word) - field->value;
  return used % walk->reader.word ? 0 : used;
}

// libstdc++'s deque has two iterators, each of four words: an element, and its block's bounds and
// slot.
static uint64_t used_by_deque(const Walk *walk, const Field *field) {
  const size_t word = walk->reader.word;
  const Node block = field->node;
  if (block.storage != STORAGE_HEAP || field->value != block.start ||
      walk_word(walk, field->address + word) != block.start ||
      walk_word(walk, field->address + 2 * word) != block.start + block.size ||
      walk_word(walk, field->address + 5 * word) != block.start)
    return 0;
  const uint64_t used = walk_word(walk, field->address + 4 * word) - block.start;
  return used < block.size ? used : 0;
}

static void follow(Walk *walk, const Visit *from, Element *element, Field field) {
  field.node = part_pointed_at(walk, &field);
  Written *variable =
      field.node.storage == STORAGE_HEAP ? NULL : walk_variable_at(walk, field.node.start);
  const bool is_static = field.node.storage != STORAGE_HEAP && !variable;
  if ((variable && (variable->registry || variable->rank == 0)) ||
      (is_static && from->static_hops >= MOST_STATIC_HOPS) || !is_new_to(walk, element, &field) ||
      walk->elements.count > MOST_ELEMENTS)
    return;
  bool is_chained = false;
  Element *own = element_for(walk, from, element, &field, &is_chained);
  const uint64_t queued = used_by_deque(walk, &field);
  const Visit visit = {.node = field.node,
                       .pointer = field.address,
                       .element = own ? own : element,
                       .depth = own ? 0 : from->depth + 1,
                       .static_hops = from->static_hops + is_static,
                       .known = buckets_by_header(walk, &field),
                       .used = queued ? queued : used_by_range(walk, &field),
                       .has_room = queued != 0,
                       .is_array = field.is_range};
  pair_map_put(walk->reader.arena, &walk->visited, field.node.start, 0, visit.element);
  mark_members(walk, variable, field.node);
  if (is_chained)
    VEC_PUSH(walk->reader.arena, &walk->siblings, visit);
  else
    VEC_PUSH(walk->reader.arena, &walk->parts, visit);
}

static void take_field(Walk *walk, const Visit *visit, Element *element, const Field *field) {
  if (field->kind == FIELD_POINTER)
    follow(walk, visit, element, *field);
  else
    VEC_PUSH(walk->reader.arena, &element->facts, (Fact){.field = *field, .depth = visit->depth});
}

// The first word of a tree's node is its colour, which says nothing about its key.
static bool is_colour(const Walk *walk, Node head, const Fields *fields, uint64_t value) {
  VEC_EACH (field, fields)
    if (field->kind != FIELD_POINTER)
      return (uint32_t)value == 1 && field->address > head.start + 2 * walk->reader.word;
  return false;
}

static uint64_t hash_numbers(Walk *walk, const Addresses *numbers, Node head,
                             const Fields *fields) {
  uint64_t hash = 0;
  VEC_EACH (address, numbers) {
    const uint64_t value = walk_word(walk, *address);
    if (*address - head.start < head.size &&
        !(*address == head.start && is_colour(walk, head, fields, value)))
      hash = hash_combine(hash, value);
  }
  return hash;
}

static void take_slot(Walk *walk, const Visit *visit, Node head, Fields fields,
                      Addresses *numbers) {
  for (; numbers->count && numbers->items[0] < head.start; numbers->count--)
    numbers->items++;
  const bool is_moved = have_only_moved(walk, visit->element->registry, fields.items, fields.count);
  if (is_moved && !leads_to_new(walk, fields.items, fields.count))
    return;
  Addresses own = {numbers->items, 0, 0};
  while (own.count < numbers->count && own.items[own.count] < head.start + head.size)
    own.count++;
  Element *element = walk_add_element(walk, visit->element, visit->element, head);
  element->link = fields.items[0].address;
  element->is_contained = true;
  element->is_moved = is_moved;
  element->numbers = hash_numbers(walk, &own, head, &(Fields){0});
  Visit within = *visit;
  within.depth = 0;
  VEC_EACH (field, &fields)
    take_field(walk, &within, element, field);
}

static void take_array(Walk *walk, const Visit *visit, const Fields *fields, uint64_t stride,
                       Addresses numbers) {
  if (visit->element->parent && visit->node.storage == STORAGE_HEAP)
    visit->element->array = (ArrayShape){visit->node.start, (uint32_t)stride, 0};
  const Address phase = (fields->items[0].address - visit->node.start) % stride;
  for (size_t first = 0, end = 0; first < fields->count; first = end) {
    const Address start = fields->items[first].address;
    while (end < fields->count && fields->items[end].address - start < stride)
      end++;
    take_slot(walk, visit, (Node){start - phase, stride, visit->node.storage, true},
              (Fields){fields->items + first, end - first, 0}, &numbers);
  }
}

static void take_table(Walk *walk, const Visit *visit, Fields fields, Addresses numbers) {
  while (fields.count && VEC_LAST(&fields).address >= array_shape_end(visit->known))
    fields.count--;
  if (fields.count)
    take_array(walk, visit, &fields, visit->known.stride, numbers);
}

// {next, name, ops, description} reads as two elements {pointer, text}. But only the first pointer
// leads to a node of the same size.
static bool has_single_link(const Walk *walk, const Visit *visit, const Fields *fields) {
  size_t links = 0;
  VEC_EACH (field, fields)
    links += field->kind == FIELD_POINTER && walk_are_siblings(walk, visit->node, field->node);
  const Field *first = fields->items;
  const bool comes_first = first->address == visit->node.start && first->kind == FIELD_POINTER &&
                           walk_are_siblings(walk, visit->node, first->node);
  return links == 1 && visit->node.storage == STORAGE_HEAP && visit->element->parent &&
         fields->count < MOST_LINKS && (comes_first || !visit->is_array);
}

// When the run began to fill the node. 0 for a block of an earlier run.
static uint32_t first_filled(const Walk *walk, Node node) {
  const HeapBlock *block = guest_heap_block(walk->reader.guest, node.start);
  const Written *variable = block ? NULL : walk_variable_at(walk, node.start);
  if (variable)
    return variable->first.time;
  return block && block->run == walk->reader.run->serial ? block->time : 0;
}

static bool are_all_literals(const Walk *walk, const Fields *fields) {
  VEC_EACH (field, fields)
    if (field->kind != FIELD_TEXT || !space_is_static(walk->reader.space, field->value))
      return false;
  return true;
}

static bool stores_field(const Write *write, const Fields *fields) {
  const Field *field =
      sorted_last_until(fields->items, fields->count, sizeof *field, write->address);
  return field && field->address == write->address && field->value == write->value;
}

// A table of bare names looks like a struct of texts. But one instruction has stored all of its
// fields, where a struct has a store for each.
static bool is_filled_by_one_store(const Walk *walk, Node node, const Fields *fields) {
  if (fields->count < 2 || !node.is_sized ||
      node.size < fields->count * MOST_LINKS * walk->reader.word || !are_all_literals(walk, fields))
    return false;
  const Run *run = walk->reader.run;
  const size_t first = first_filled(walk, node);
  const Write *last = NULL;
  size_t stores = 0;
  for (size_t time = first; time < run->writes.count && time < first + SEARCHED_WRITES; time++) {
    const Write *write = &run->writes.items[time];
    if (!stores_field(write, fields))
      continue;
    // A copy of a whole struct is one store too, but its texts lie close together.
    if (last && (write->pc != last->pc ||
                 (write == last + 1 && write->address - last->address <= 2 * walk->reader.word)))
      return false;
    last = write;
    stores++;
  }
  return stores >= fields->count;
}

void walk_take_fields(Walk *walk, const Visit *visit, const Fields *fields,
                      const Addresses *numbers) {
  if (visit->known.slots) {
    take_table(walk, visit, *fields, *numbers);
    return;
  }
  const size_t word = walk->reader.word;
  uint64_t stride = visit->used ? fields_stride_of_range(fields, visit->node, word, visit->used)
                                : fields_stride(fields, visit->node, word, visit->is_array);
  if (!stride && !visit->is_array && is_filled_by_one_store(walk, visit->node, fields))
    stride = fields_stride(fields, visit->node, word, true);
  if (!stride && visit->has_room && fields->count)
    stride = visit->used;
  if (stride && stride < visit->known.stride) // the fields of one element only looked like several
    stride = visit->known.stride;
  if (stride && !visit->known.stride && has_single_link(walk, visit, fields))
    stride = 0;
  const bool is_bounded = visit->node.is_sized || !visit->element->parent;
  if (stride && is_bounded) {
    take_array(walk, visit, fields, stride, *numbers);
    return;
  }
  // A node that is new is new as a whole, but a buffer may hold older entries that showed no
  // pattern.
  const bool is_whole =
      visit->element->parent && !visit->is_array &&
      (visit->node.storage != STORAGE_HEAP || visit->depth > 0 || !walk->reader.run->freed.count);
  if (visit->depth == 0 && fields->count)
    visit->element->numbers = hash_numbers(walk, numbers, visit->node, fields);
  VEC_EACH (field, fields)
    if ((!stride || field->address - fields->items[0].address < stride) &&
        (!can_move(field) || is_whole ||
         !have_only_moved(walk, visit->element->registry, field, 1)))
      take_field(walk, visit, visit->element, field);
}

// A hash table of pointers, or the bucket array of one, has nothing else in it.
static bool is_array_of_pointers(const Visit *visit, const Fields *fields, size_t word) {
  if (visit->node.storage != STORAGE_HEAP || visit->node.size < 4 * word || fields->count < 2)
    return false;
  VEC_EACH (field, fields)
    if (field->kind != FIELD_POINTER)
      return false;
  return true;
}

// `struct { Entry *all; int count, capacity; }`: a number beside the pointer agrees with the
// pattern.
static bool is_counted_array(const Walk *walk, const Visit *visit, const Fields *fields) {
  const size_t word = walk->reader.word;
  const HeapBlock *holder = guest_heap_block(walk->reader.guest, visit->pointer);
  const uint64_t room = holder ? holder->start + holder->size - visit->pointer : 3 * word;
  for (size_t at = word; visit->node.storage == STORAGE_HEAP && at < 3 * word && at < room;
       at += sizeof(uint32_t)) {
    const uint32_t count = (uint32_t)walk_word(walk, visit->pointer + at);
    const uint64_t stride = count > 1 && visit->node.size % (count * (uint64_t)word) == 0
                                ? fields_stride(fields, visit->node, word, true)
                                : 0;
    if (stride && (stride == visit->node.size / count || fields->count == count))
      return true;
  }
  return false;
}

static void visit_node(Walk *walk, Visit visit) {
  Addresses numbers = {0};
  const Node node = visit.node;
  const Fields fields =
      fields_read(&walk->reader, node, node.start, node.start + node.size, &numbers);
  const bool is_list_node =
      visit.element->is_contained && visit.depth == 0 && fields.count < MOST_LINKS;
  visit.is_array |= !is_list_node && is_array_of_pointers(&visit, &fields, walk->reader.word);
  visit.is_array = visit.is_array || is_counted_array(walk, &visit, &fields);
  VEC_PUSH(walk->reader.arena, &visit.element->nodes, node);
  if (visit.known.slots)
    VEC_PUSH(walk->reader.arena, &visit.element->tables, visit.known);
  if (!visit.known.slots && buckets_have_one_occupant(walk, node, &fields))
    take_array(walk, &visit, &fields, walk->reader.word, numbers);
  else
    walk_take_fields(walk, &visit, &fields, &numbers);
}

// A container's own links come first, so that no entry is taken for part of another that names it.
void walk_drain(Walk *walk) {
  while (walk->siblings.count || walk->next_part < walk->parts.count)
    visit_node(walk, walk->siblings.count ? walk->siblings.items[--walk->siblings.count]
                                          : walk->parts.items[walk->next_part++]);
  walk->parts.count = walk->next_part = 0;
}

Element *walk_values(Walk *walk, const uint64_t *values, size_t count) {
  Element *top = walk_add_element(walk, NULL, &(Element){0}, (Node){0});
  Element *root = walk_add_element(walk, top, top, (Node){0});
  for (size_t i = 0; i < count; i++) {
    Field field = field_of_value(&walk->reader, values[i]);
    field.address = i * walk->reader.word;
    field.size = (uint32_t)walk->reader.word;
    if (field.kind != FIELD_NONE)
      take_field(walk, &(Visit){.element = root}, root, &field);
  }
  walk_drain(walk);
  return root;
}
