// Looking for one text in the registries' memory, which is far easier than to read that memory
// without knowing what is sought. `char name[64] = "%"` has the very bytes of the number 37, and so
// gives its entry no name. But to one who asks for "%", it is no proof that nothing registers that.
//
// What reads as a text, or as the end of one, has been judged by the walk and does not count.
#include "registration/reading.h"

enum {
  LARGEST_SEARCHED = 1 << 20 // bytes of one node
};

typedef struct Search {
  FieldReader reader;
  Bytes text; // with its terminator
  uint8_t *buffer;
} Search;

static bool lies_at(const Search *search, Address address) {
  return guest_peek(search->reader.guest, EPOCH_NOW, address, search->buffer, search->text.size) &&
         memcmp(search->buffer, search->text.data, search->text.size) == 0;
}

// In place it may start halfway through a word, after a 32-bit number.
static bool holds_bytes(const Search *search, Node node) {
  const FieldReader *reader = &search->reader;
  for (Address at = node.start; at < node.start + node.size; at += sizeof(uint32_t)) {
    const uint64_t word = guest_peek_word(reader->guest, EPOCH_NOW, at);
    const bool follows_text =
        at > node.start && (uint8_t)guest_peek_word(reader->guest, EPOCH_NOW, at - 1);
    if (field_is_address(reader, word)
            ? lies_at(search, word)
            : (uint8_t)word == search->text.data[0] && lies_at(search, at) &&
                  (!follows_text || search->text.size > sizeof(uint32_t)))
      return true;
  }
  return false;
}

static bool was_judged(Search *search, Node node) {
  const Fields fields =
      fields_read(&search->reader, node, node.start, node.start + node.size, NULL);
  VEC_EACH (field, &fields)
    if (field->kind == FIELD_TEXT && field->certainty != TEXT_IS_POSSIBLE &&
        strstr(field->text, (const char *)search->text.data))
      return true;
  return false;
}

static Node node_at(FieldReader *reader, Address start) {
  const HeapBlock *block = guest_heap_block(reader->guest, start);
  Node node = !block           ? node_of_static(reader, start)
              : block->is_free ? (Node){0}
                               : (Node){block->start, block->size, STORAGE_HEAP, true};
  node.size = node.size < LARGEST_SEARCHED ? node.size : LARGEST_SEARCHED;
  return node;
}

Targets registries_with_unread(Reader *reader, const char *text) {
  arena_reset(reader->scratch);
  Search search = {reader_walk(reader, &(Run){0}, NULL, NULL).reader,
                   {(const uint8_t *)text, strlen(text) + 1},
                   arena_alloc(reader->scratch, strlen(text) + 1, 1)};
  Targets found = {0};
  const PairMap *owners = &reader->registries.owners;
  for (size_t i = 0; i < owners->capacity; i++) {
    const Owner *owner =
        owners->entries[i].value ? owner_of(&reader->registries, owners->entries[i].first) : NULL;
    if (!owner || !owner->registry)
      continue;
    const Node node = node_at(&search.reader, owners->entries[i].first);
    if (holds_bytes(&search, node) && !was_judged(&search, node))
      targets_add_once(reader->lasting, &found, owner->registry->variable);
  }
  return found;
}
