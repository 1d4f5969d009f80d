// Hash tables, whose slots show no pattern while they are few, and whose hashes look like anything.
#include "registration/element.h"

enum {
  FEWEST_BUCKETS = 16, // that an open table starts with
  MOST_BUCKETS = 1 << 20,
  SEARCHED_BYTES = 1024
};

static uint64_t word_beside(const Walk *walk, const Field *field, int distance) {
  return guest_peek_word(walk->reader.guest, EPOCH_NOW,
                         field->address + (uint64_t)(distance * (int64_t)walk->reader.word));
}

static bool points_at_block(const Field *field) {
  return field->kind == FIELD_POINTER && field->node.storage == STORAGE_HEAP && !field->is_range;
}

static Fields front_of(Walk *walk, Node node, uint64_t size) {
  return fields_read(&walk->reader, node, node.start,
                     node.start + (size < SEARCHED_BYTES ? size : SEARCHED_BYTES), NULL);
}

// libstdc++ keeps the buckets, their number and the first node in a row. With one bucket, that may
// lie in the table itself.
bool buckets_head_chain(const Walk *walk, Node table, const Field *field) {
  const size_t word = walk->reader.word;
  if (field->node.storage != STORAGE_HEAP || field->value != field->node.start)
    return false;
  const uint64_t count = word_beside(walk, field, -1);
  const uint64_t buckets = word_beside(walk, field, -2);
  const HeapBlock *block =
      count && count < MOST_BUCKETS ? guest_heap_block(walk->reader.guest, buckets) : NULL;
  return block ? block->start == buckets && block->size == count * word && buckets != table.start
               : count == 1 && buckets - field->address < 8 * word;
}

bool buckets_are_counted(const Walk *walk, const Field *field) {
  const size_t word = walk->reader.word;
  return field->node.storage == STORAGE_HEAP && field->value == field->node.start &&
         field->node.size >= 4 * word && field->node.size == word * word_beside(walk, field, 1);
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

// LLVM's StringMap keeps the hashes behind the pointers. Among thousands, some look like an address
// in a large library, or like a word.
void buckets_drop_hashes(Walk *walk, Node node, Fields *fields) {
  size_t count = 0;
  VEC_EACH (field, fields)
    count += points_at_block(field);
  if (node.storage != STORAGE_HEAP || node.size < FEWEST_BUCKETS * walk->reader.word ||
      count == fields->count)
    return;
  const Fields front = front_of(walk, node, node.size / 2);
  VEC_EACH (field, &front)
    if (!points_at_block(field))
      return;
  if (front.count < FEWEST_BUCKETS / 2)
    return;
  count = 0;
  VEC_EACH (field, fields)
    if (points_at_block(field))
      fields->items[count++] = *field;
  fields->count = count;
}
