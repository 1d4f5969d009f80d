// Telling an array from a struct. Fields that are an array's repeat at one distance: each element
// starts with the same kind of field, and no position holds text in one and code in another.
// Elements may be missing, as in a hash table, and so may an element's later fields.
#include "registration/field.h"
#include "registration/wording.h"

enum {
  LONGEST_ELEMENT = 1024,
  POSITION = 4 // bytes
};

static bool repeats_at(const Fields *fields, uint64_t stride) {
  uint8_t kinds[LONGEST_ELEMENT / POSITION] = {0};
  const Address first = fields->items[0].address;
  uint64_t last_element = 0;
  VEC_EACH (field, fields) {
    const uint64_t element = (field->address - first) / stride;
    const uint64_t offset = (field->address - first) % stride;
    uint8_t *kind = &kinds[offset / POSITION];
    if (field->kind == FIELD_TEXT && field->certainty == TEXT_IS_POSSIBLE && offset &&
        (fields->items[0].kind != FIELD_TEXT || (fields->items[0].value && !field->value)))
      continue; // a hash that reads as letters
    if ((element != last_element && offset) || (*kind && *kind != field->kind) ||
        (element && !*kind && field->kind == FIELD_TEXT && offset == 0))
      return false;
    *kind = (uint8_t)field->kind;
    last_element = element;
  }
  return last_element > 0;
}

// A type is as good a key.
static bool is_name(const Field *field) {
  return field->kind == FIELD_TYPE ||
         (field->kind == FIELD_TEXT && wording_of(field->text) != WORDING_OTHER &&
          !wording_is_description(field->text));
}

// How many elements there are, and how many have a name and something beside it.
typedef struct Census {
  size_t elements;
  size_t named;
  size_t with_more;
} Census;

static Census census_of(const Fields *fields, uint64_t stride) {
  Census census = {0};
  for (size_t first = 0, end = 0; first < fields->count; first = end) {
    bool has_name = false;
    for (;
         end < fields->count && fields->items[end].address - fields->items[first].address < stride;
         end++)
      has_name |= is_name(&fields->items[end]);
    census.elements++;
    census.named += has_name;
    census.with_more += end - first > 1;
  }
  return census;
}

// Where nothing else says that there is an array, each element must have its name, and more.
static bool is_plausible(const Fields *fields, uint64_t stride, bool is_array) {
  const Census census = census_of(fields, stride);
  const bool are_named = census.named == census.elements ||
                         (census.named > 2 && 4 * census.named >= 3 * census.elements);
  if (are_named && census.with_more >= census.named)
    return true;
  if (!is_array || fields->items[0].kind != FIELD_TEXT)
    return is_array && (census.named != 1 || census.with_more == census.elements);
  return census.with_more == census.elements || (are_named && census.with_more == 0);
}

static bool has_text(const Fields *fields) {
  VEC_EACH (field, fields)
    if (field->kind == FIELD_TEXT)
      return true;
  return false;
}

// Only a pointer aligns an element to a word.
static bool has_only_text_in_place(const Fields *fields) {
  VEC_EACH (field, fields)
    if (field->value)
      return false;
  return true;
}

// `used`, unless it is 0, is a multiple of the stride.
static uint64_t search(const Fields *fields, Node node, size_t word, bool is_array, uint64_t used) {
  if (fields->count < 2)
    return 0;
  const uint64_t span = VEC_LAST(fields).address - fields->items[0].address;
  uint64_t shortest = 0;
  const uint64_t step = has_only_text_in_place(fields) ? POSITION : word;
  // Pairs of texts far apart are records, and no sparse table of single texts.
  for (uint64_t stride = word; stride <= span && stride <= LONGEST_ELEMENT; stride += step) {
    const uint64_t slots = span / stride + 1;
    if (used % stride || (node.is_sized && slots * stride > node.size) ||
        !repeats_at(fields, stride) || !is_plausible(fields, stride, is_array))
      continue;
    const Census census = census_of(fields, stride);
    if (census.elements == slots || (!shortest && (census.with_more || !has_text(fields))))
      return census.with_more || !shortest ? stride : shortest;
    shortest = shortest ? shortest : stride;
  }
  return shortest;
}

uint64_t fields_stride(const Fields *fields, Node node, size_t word, bool is_array) {
  return search(fields, node, word, is_array, 0);
}

uint64_t fields_stride_of_range(const Fields *fields, Node node, size_t word, uint64_t used) {
  return search(fields, node, word, true, used);
}
