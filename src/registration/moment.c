// When an element became reachable: at the first store of a pointer to it, or else at the store of
// its first field. The write log is long, so it is passed over once for all the elements.
#include "registration/entry.h"

enum {
  LONGEST_KEY_BUFFER = 256,
  BYTES_AN_ELEMENT = 8 // of Wanted.bits
};

enum {
  BY_VALUE,
  BY_ADDRESS
};

typedef struct Dating {
  Element *element;
  uint32_t not_before;
  bool is_dated;
  bool is_shared; // several elements hold that value
} Dating;

// What the elements wait for. Nearly every write is for none, and a bit for each key shows that
// without a search of the map, which may be far larger than the cache.
typedef struct Wanted {
  PairMap datings; // (value, BY_VALUE) or (address, BY_ADDRESS) -> Dating
  uint8_t *bits;
  size_t bit_count;
} Wanted;

static size_t bit_of(const Wanted *wanted, uint64_t key, unsigned by) {
  return (size_t)((pair_hash(by, key) >> 32) * wanted->bit_count >> 32);
}

static void want(const Walk *walk, Wanted *wanted, uint64_t key, unsigned by, Dating *dating) {
  const size_t bit = bit_of(wanted, key, by);
  wanted->bits[bit / 8] |= (uint8_t)(1U << bit % 8);
  pair_map_put(walk->reader.arena, &wanted->datings, key, by, dating);
}

static Dating *dating_for(const Wanted *wanted, uint64_t key, unsigned by) {
  const size_t bit = bit_of(wanted, key, by);
  return wanted->bits[bit / 8] >> bit % 8 & 1 ? pair_map_get(&wanted->datings, key, by) : NULL;
}

// A slot moves when its array grows, but its function was first stored when it was made.
static uint64_t telling_value(const Element *element) {
  if (element->target)
    return element->target;
  VEC_EACH (fact, &element->facts)
    if (fact->depth == 0 && fact->field.kind == FIELD_CODE)
      return fact->field.value;
  return element->nodes.count ? element->nodes.items[0].start : 0;
}

static void expect(Walk *walk, Wanted *wanted, Dating *dating) {
  const Element *element = dating->element;
  const uint64_t value = element->parent ? telling_value(element) : 0;
  const HeapBlock *block = guest_heap_block(walk->reader.guest, value);
  dating->not_before = block && block->run == walk->reader.run->serial ? block->time : 0;
  Dating *other = value ? dating_for(wanted, value, BY_VALUE) : NULL;
  if (other)
    other->is_shared = dating->is_shared = true;
  else if (value)
    want(walk, wanted, value, BY_VALUE, dating);
  want(walk, wanted, element->link - element->link % walk->reader.word, BY_ADDRESS, dating);
}

static bool is_own_variable(const Walk *walk, const Element *element, Address address) {
  const Written *variable =
      space_is_static(walk->reader.space, address) ? walk_variable_at(walk, address) : NULL;
  return variable && variable->is_own && variable->registry != element->registry;
}

static void date_by_value(const Walk *walk, Dating *dating, const Write *write, Moment moment) {
  Element *element = dating->element;
  if (dating->is_dated || dating->is_shared || moment.time < dating->not_before ||
      (element->target && write->address - element->head.start < element->head.size) ||
      is_own_variable(walk, element, write->address))
    return;
  element->moment = moment;
  dating->is_dated = true;
}

static bool is_within(const Once *once, uint32_t time) {
  return once && time >= once->start && time < once->end;
}

// The writes after a construction, by address and by value.
static PairMap writes_after(const Walk *walk, const Once *once) {
  const Run *run = walk->reader.run;
  PairMap later = {0};
  for (size_t time = once->end; time < run->writes.count; time++) {
    Write *write = &run->writes.items[time];
    pair_map_put(walk->reader.arena, &later, write->address, BY_ADDRESS, write);
    if (space_is_static(walk->reader.space, write->value))
      pair_map_put(walk->reader.arena, &later, write->value, BY_VALUE, write);
  }
  return later;
}

// A string that was constructed empty keeps its pointer, and only gains a length and letters.
static const Write *write_of(const Walk *walk, const PairMap *later, const Fact *fact) {
  const Field *field = &fact->field;
  const Write *write = NULL;
  for (Address word = field->address - field->address % walk->reader.word;
       !write && word < field->address + field->size; word += walk->reader.word)
    write = pair_map_get(later, word, BY_ADDRESS);
  return write;
}

// Bytes that are no pointer leave no record in a new block.
static bool is_key_in_place(const Walk *walk, const Field *field) {
  return field->kind == FIELD_TEXT && !field->value &&
         guest_heap_block(walk->reader.guest, field->address) &&
         run_has_copied(walk->reader.run, field->text, strlen(field->text));
}

// A key may be copied by inline code, and then shows only by the value that follows it.
static bool precedes_value(const Walk *walk, const PairMap *later, const Field *field) {
  if (field->kind != FIELD_TEXT || field->value)
    return false;
  const HeapBlock *block = guest_heap_block(walk->reader.guest, field->address);
  const Address first = field->address - field->address % walk->reader.word;
  for (Address word = first;
       block && word <= first + LONGEST_KEY_BUFFER && word - block->start < block->size;
       word += walk->reader.word)
    if (pair_map_get(later, word, BY_ADDRESS))
      return true;
  return false;
}

// A field of the registry's own object, such as its vtable or its title, is no entry.
static void drop_built_in_facts(const Walk *walk, Element *element, const PairMap *later) {
  size_t count = 0;
  VEC_EACH (fact, &element->facts)
    if (write_of(walk, later, fact) || is_key_in_place(walk, &fact->field) ||
        precedes_value(walk, later, &fact->field))
      element->facts.items[count++] = *fact;
  element->facts.count = count;
}

// A write to one of its fields, or of a pointer to one of its constant parts.
static const Write *filling_of(const Walk *walk, const Element *element, const PairMap *later) {
  VEC_EACH (fact, &element->facts)
    if (write_of(walk, later, fact))
      return write_of(walk, later, fact);
  VEC_EACH (node, &element->nodes) {
    const Write *write = pair_map_get(later, node->start, BY_VALUE);
    if (write && node->storage == STORAGE_CONSTANT &&
        write->address - element->head.start < element->head.size)
      return write;
  }
  return NULL;
}

// A constructor may only have made room, as a deque's does.
static void date_filling(const Walk *walk, Element *element, const PairMap *later) {
  const Write *write = filling_of(walk, element, later);
  element->is_built_in = !write;
  if (write)
    element->moment =
        (Moment){write->pc, write->call, (uint32_t)(write - walk->reader.run->writes.items)};
}

static void find_built_ins(const Walk *walk) {
  const Once *last = NULL;
  PairMap later = {0};
  VEC_EACH (each, &walk->elements) {
    Element *element = *each;
    const Written *variable = walk_variable_at(walk, element->registry->node.start);
    const Once *once = variable ? variable->once : NULL;
    const bool is_object = element->is_variable || element->construction;
    element->is_built_in = !is_object && is_within(once, element->moment.time);
    if (!once || !element->facts.count || (!is_object && !element->is_built_in))
      continue;
    if (once != last)
      later = writes_after(walk, last = once);
    if (is_object)
      drop_built_in_facts(walk, element, &later);
    else
      date_filling(walk, element, &later);
  }
}

void elements_date(Walk *walk) {
  const Run *run = walk->reader.run;
  Dating *datings = ARENA_ARRAY(walk->reader.arena, Dating, walk->elements.count);
  Wanted wanted = {.bits = arena_alloc(walk->reader.arena, walk->elements.count, BYTES_AN_ELEMENT),
                   .bit_count = 8 * walk->elements.count * BYTES_AN_ELEMENT};
  for (size_t i = 0; i < walk->elements.count; i++) {
    datings[i].element = walk->elements.items[i];
    expect(walk, &wanted, &datings[i]);
  }
  for (uint32_t time = 0; wanted.datings.count && time < run->writes.count; time++) {
    const Write *write = &run->writes.items[time];
    const Moment moment = {write->pc, write->call, time};
    Dating *dating = dating_for(&wanted, write->value, BY_VALUE);
    if (dating)
      date_by_value(walk, dating, write, moment);
    dating = dating_for(&wanted, write->address, BY_ADDRESS);
    if (dating && !dating->is_dated)
      dating->element->moment = moment;
  }
  VEC_EACH (element, &walk->elements)
    if (!(*element)->moment.pc && (*element)->parent)
      (*element)->moment = (*element)->parent->moment;
  find_built_ins(walk);
}

const Key *key_matched_before(const Run *run, uint32_t since, uint32_t time) {
  size_t low = 0;
  for (size_t high = run->lookups.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (run->lookups.items[middle].moment.time <= time)
      low = middle + 1;
    else
      high = middle;
  }
  for (; low > 0 && run->lookups.items[low - 1].moment.time >= since; low--)
    if (run->lookups.items[low - 1].matched)
      return run->lookups.items[low - 1].key;
  return NULL;
}
