// An open-addressing table. A slot holds the hash beside the number, so that a miss touches no
// text; uthash's 56-byte handle and chained buckets cost too much at a million names.
#include "base/name.h"

#include "base/arena.h"
#include "base/pages.h"

#include <stdlib.h>
#include <string.h>

enum {
  FIRST_SLOT_COUNT = 1 << 13,
  // A table this large leaves the cache, and grows more sparingly.
  LARGE_SLOT_COUNT = 1 << 17
};

typedef struct Slot {
  uint32_t hash;
  Name name;
} Slot;

struct Names {
  Slot *slots;
  size_t slot_count; // a power of two
  const char **texts;
  size_t limit;
};

static inline uint64_t scramble(uint64_t word, uint64_t odd_factor) {
  word *= odd_factor;
  return word ^ (word >> 32);
}

// `more` is scrambled first, or a change in its top bits could undo one in the word before it.
uint64_t hash_combine(uint64_t hash, uint64_t more) {
  return scramble(hash ^ scramble(more, UINT64_C(0xff51afd7ed558ccd)),
                  UINT64_C(0x9e3779b97f4a7c15));
}

static uint64_t word_at(const unsigned char *at) {
  uint64_t word = 0;
  memcpy(&word, at, sizeof word);
  return word;
}

uint64_t hash_bytes(const void *data, size_t size) {
  const unsigned char *bytes = data;
  uint64_t even = size;
  uint64_t odd = UINT64_C(0xc2b2ae3d27d4eb4f);
  if (size < 8) {
    for (size_t i = 0; i < size; i++)
      even = even << 8 | bytes[i];
    return hash_combine(hash_combine(odd, even), 0);
  }
  // Two independent lanes keep the multiplier busy. The last words may overlap earlier ones.
  for (size_t i = 0; i + 16 < size; i += 16) {
    even = hash_combine(even, word_at(bytes + i));
    odd = hash_combine(odd, word_at(bytes + i + 8));
  }
  even = hash_combine(even, word_at(bytes + (size < 16 ? 0 : size - 16)));
  odd = hash_combine(odd, word_at(bytes + size - 8));
  return hash_combine(hash_combine(even, odd), 0);
}

uint64_t hash_with_text(uint64_t hash, const char *text) {
  return hash_combine(hash, text ? hash_bytes(text, strlen(text)) : 0);
}

#ifdef __SIZEOF_INT128__
static uint64_t fold_product(uint64_t a, uint64_t b) {
  __extension__ const unsigned __int128 product = (unsigned __int128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// One wide multiplication takes in 16 bytes, where hash_bytes() needs four narrow ones. This hash
// differs between hosts, so it is for the table alone.
static uint32_t hash_name(const char *text, size_t length) {
  if (length < 16)
    return (uint32_t)hash_bytes(text, length);
  const uint64_t salt = UINT64_C(0x9e3779b97f4a7c15);
  const unsigned char *at = (const unsigned char *)text;
  const unsigned char *last = at + length - 16;
  uint64_t hash = length * UINT64_C(0xc2b2ae3d27d4eb4f);
  for (; at < last; at += 16)
    hash = fold_product(word_at(at) ^ salt, word_at(at + 8) ^ hash);
  return (uint32_t)fold_product(fold_product(word_at(last) ^ salt, word_at(last + 8) ^ hash), salt);
}
#else
static uint32_t hash_name(const char *text, size_t length) {
  return (uint32_t)hash_bytes(text, length);
}
#endif

static size_t room_for_names(size_t slot_count) {
  return slot_count / 4 * 3;
}

static void free_tables(Names *names) {
  pages_free(names->slots, names->slot_count * sizeof *names->slots);
  pages_free(names->texts, room_for_names(names->slot_count) * sizeof *names->texts);
}

static void resize(Names *names, size_t slot_count) {
  Slot *slots = pages_alloc(slot_count * sizeof *slots);
  const char **texts = pages_alloc(room_for_names(slot_count) * sizeof *texts);
  if (names->limit)
    memcpy(texts, names->texts, names->limit * sizeof *texts);
  for (size_t i = 0; i < names->slot_count; i++) {
    if (names->slots[i].name == NO_NAME)
      continue;
    size_t at = names->slots[i].hash & (slot_count - 1);
    while (slots[at].name != NO_NAME)
      at = (at + 1) & (slot_count - 1);
    slots[at] = names->slots[i];
  }
  free_tables(names);
  names->slots = slots;
  names->slot_count = slot_count;
  names->texts = texts;
}

Names *names_create(void) {
  Names *names = calloc(1, sizeof *names);
  if (!names)
    out_of_memory();
  resize(names, FIRST_SLOT_COUNT);
  names->texts[names->limit++] = "";
  return names;
}

void names_free(Names *names) {
  if (!names)
    return;
  free_tables(names);
  free(names);
}

// The slot that holds `text`, or the empty one where it belongs.
static Slot *slot_for(const Names *names, const char *text, uint32_t hash) {
  const size_t mask = names->slot_count - 1;
  for (size_t at = hash & mask;; at = (at + 1) & mask) {
    Slot *slot = &names->slots[at];
    if (slot->name == NO_NAME ||
        (slot->hash == hash && strcmp(names->texts[slot->name], text) == 0))
      return slot;
  }
}

static Name intern_hashed(Names *names, const char *text, uint32_t hash) {
  if (names->limit == room_for_names(names->slot_count))
    resize(names, names->slot_count * (names->slot_count < LARGE_SLOT_COUNT ? 4 : 2));
  Slot *slot = slot_for(names, text, hash);
  if (slot->name == NO_NAME) {
    *slot = (Slot){hash, (Name)names->limit};
    names->texts[names->limit++] = text;
  }
  return slot->name;
}

Name names_intern(Names *names, const char *text, size_t length) {
  return intern_hashed(names, text, hash_name(text, length));
}

void name_batch_add(NameBatch *batch, const char *text, size_t length, Name *result) {
  const uint32_t hash = hash_name(text, length);
  __builtin_prefetch(&batch->names->slots[hash & (batch->names->slot_count - 1)]);
  batch->items[batch->count].text = text;
  batch->items[batch->count].result = result;
  batch->items[batch->count].hash = hash;
  batch->items[batch->count].length = (uint32_t)length;
  if (++batch->count == NAME_BATCH_SIZE)
    name_batch_flush(batch);
}

// The first name with this hash, which is almost always the one that is wanted.
static Name likely_name(const Names *names, uint32_t hash) {
  const size_t mask = names->slot_count - 1;
  size_t at = hash & mask;
  while (names->slots[at].name != NO_NAME && names->slots[at].hash != hash)
    at = (at + 1) & mask;
  return names->slots[at].name;
}

void name_batch_flush(NameBatch *batch) {
  Names *names = batch->names;
  Name likely[NAME_BATCH_SIZE];
  for (size_t i = 0; i < batch->count; i++) {
    likely[i] = likely_name(names, batch->items[i].hash);
    __builtin_prefetch(&names->texts[likely[i]]);
  }
  for (size_t i = 0; i < batch->count; i++)
    prefetch_text(names->texts[likely[i]], likely[i] == NO_NAME ? 0 : batch->items[i].length);
  for (size_t i = 0; i < batch->count; i++)
    *batch->items[i].result = intern_hashed(names, batch->items[i].text, batch->items[i].hash);
  batch->count = 0;
}

Name names_intern_str(Names *names, const char *text) {
  return names_intern(names, text, strlen(text));
}

Name names_find(const Names *names, const char *text) {
  return slot_for(names, text, hash_name(text, strlen(text)))->name;
}

const char *names_text(const Names *names, Name name) {
  return names->texts[name];
}

size_t names_limit(const Names *names) {
  return names->limit;
}
