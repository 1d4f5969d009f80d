// Hash tables, whose slots show no pattern while they are few, and whose hashes look like anything.
#include "registration/element.h"

enum {
  FEWEST_BUCKETS = 16, // that an open table starts with
  FEWEST_SLOTS = 8,    // with fewer, a struct and two small numbers pass for a header by chance
  HEADER_NUMBERS = 4,  // of 32 bits, after the pointer
  MOST_BUCKETS = 1 << 20,
  SEARCHED_BYTES = 1024
};

static uint64_t word_beside(const Walk *walk, const Field *field, int distance) {
  return walk_word(walk, field->address + (uint64_t)(distance * (int64_t)walk->reader.word));
}

static bool points_at_block(const Field *field) {
  return field->kind == FIELD_POINTER && field->node.storage == STORAGE_HEAP && !field->is_range;
}

static Fields front_of(Walk *walk, Node node, uint64_t size) {
  return fields_read(&walk->reader, node, node.start,
                     node.start + (size < SEARCHED_BYTES ? size : SEARCHED_BYTES), NULL);
}

// libstdc++ keeps the buckets, their number and the first node in a row. With one bucket, that may
// lie in the table itself. Its deque starts alike, but then points at its first block twice.
bool buckets_head_chain(const Walk *walk, Node table, const Field *field) {
  const size_t word = walk->reader.word;
  if (field->node.storage != STORAGE_HEAP || field->value != field->node.start ||
      word_beside(walk, field, 1) == field->value)
    return false;
  const uint64_t count = word_beside(walk, field, -1);
  const uint64_t buckets = word_beside(walk, field, -2);
  const HeapBlock *block =
      count && count < MOST_BUCKETS ? guest_heap_block(walk->reader.guest, buckets) : NULL;
  return block ? block->start == buckets && block->size == count * word && buckets != table.start
               : count == 1 && buckets - field->address < 8 * word;
}

bool buckets_have_one_occupant(Walk *walk, Node node, const Fields *fields) {
  if (node.storage != STORAGE_HEAP || node.size < FEWEST_BUCKETS * walk->reader.word ||
      fields->count != 1 || !points_at_block(fields->items))
    return false;
  const Fields occupant = front_of(walk, fields->items[0].node, fields->items[0].node.size);
  VEC_EACH (field, &occupant)
    if (field->kind == FIELD_TEXT && field->certainty != TEXT_IS_POSSIBLE)
      return true;
  return false;
}

// LLVM's StringMap keeps hashes of 32 bits behind the pointers, and has room for a sentinel.
static uint64_t stride_for(uint64_t size, uint64_t slots, size_t word) {
  const uint64_t with_hash = word + sizeof(uint32_t);
  if (size == (slots + 1) * with_hash)
    return word;
  return size % (slots * word) ? 0 : size / slots;
}

static uint32_t slots_in_use(FieldReader *reader, ArrayShape shape) {
  uint32_t used = 0;
  for (Address slot = shape.start; slot < array_shape_end(shape); slot += shape.stride) {
    bool is_used = false;
    for (Address at = slot; !is_used && at < slot + shape.stride; at += reader->word)
      is_used = field_of_value(reader, guest_peek_word(reader->guest, reader->epoch, at)).value;
    used += is_used;
  }
  return used;
}

static bool has_count(const uint32_t *numbers, uint32_t count) {
  for (size_t i = 0; i < HEADER_NUMBERS; i++)
    if (numbers[i] == count)
      return true;
  return false;
}

// The header of an open table tells its shape, even while it has one entry:
//
//   struct { Slot *slots; unsigned capacity, count; }    with the numbers in any order
//
// The capacity is a power of two that divides the block, and just `count` slots are in use.
ArrayShape buckets_by_header(Walk *walk, const Field *pointer) {
  FieldReader *reader = &walk->reader;
  const Node block = pointer->node;
  if (block.storage != STORAGE_HEAP || pointer->value != block.start ||
      block.size < FEWEST_SLOTS * reader->word)
    return (ArrayShape){0};
  uint32_t numbers[HEADER_NUMBERS];
  for (size_t i = 0; i < HEADER_NUMBERS; i++)
    numbers[i] = (uint32_t)guest_peek_word(reader->guest, reader->epoch,
                                           pointer->address + reader->word + i * sizeof *numbers);
  for (size_t i = 0; i < HEADER_NUMBERS; i++) {
    const uint32_t slots = numbers[i];
    if (slots < FEWEST_SLOTS || (slots & (slots - 1)))
      continue;
    const ArrayShape shape = {block.start, (uint32_t)stride_for(block.size, slots, reader->word),
                              slots};
    const uint32_t used = shape.stride ? slots_in_use(reader, shape) : 0;
    if (used && used < slots && has_count(numbers, used))
      return shape;
  }
  return (ArrayShape){0};
}
