// An open-addressing table; uthash's 56-byte handle and chained buckets cost too much at a million
// names. A name is known by a fingerprint of 96 bits, and texts are never compared: they lie all
// over the mapped inputs, so that would cost several cache misses a mention. Among ten million
// names, the chance that any two share a fingerprint is below one in 10^15.
#include "base/name.h"

#include "base/arena.h"
#include "base/pages.h"

#include <stdlib.h>
#include <string.h>

enum {
  FIRST_SLOT_COUNT = 1 << 12,
  // A table this large leaves the cache, and grows more sparingly.
  LARGE_SLOT_COUNT = 1 << 17
};

typedef struct Slot {
  uint64_t check; // this and `home` are a Fingerprint
  uint32_t home;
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

// The two halves of the product, added without carries.
static uint64_t fold_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  __extension__ const unsigned __int128 product = (unsigned __int128)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
  const uint64_t cross = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
  const uint64_t middle = (uint64_t)(uint32_t)a * (b >> 32) + (uint32_t)cross;
  return a * b ^ ((a >> 32) * (b >> 32) + (cross >> 32) + (middle >> 32));
#endif
}

typedef struct Lanes {
  uint64_t first;
  uint64_t second;
} Lanes;

// Each lane takes in all 16 bytes. The salts are no text, so no name makes a factor zero.
static inline Lanes absorb(Lanes lanes, uint64_t front, uint64_t back) {
  return (Lanes){fold_product(front ^ UINT64_C(0x9e3779b97f4a7c15), back ^ lanes.first),
                 fold_product(back ^ UINT64_C(0xff51afd7ed558ccd), front ^ lanes.second)};
}

static inline Fingerprint fingerprint_of(const char *text, size_t length) {
  const unsigned char *at = (const unsigned char *)text;
  Lanes lanes = {(length + 1) * UINT64_C(0xc2b2ae3d27d4eb4f),
                 (length + 1) * UINT64_C(0xd6e8feb86659fd93)};
  unsigned char padded[16] = {0};
  const unsigned char *last = length < sizeof padded ? padded : at + length - sizeof padded;
  if (last == padded)
    at = memcpy(padded, text, length);
  for (; at < last; at += sizeof padded)
    lanes = absorb(lanes, word_at(at), word_at(at + 8));
  lanes = absorb(absorb(lanes, word_at(last), word_at(last + 8)), 0, 0);
  return (Fingerprint){lanes.first, (uint32_t)lanes.second};
}

static size_t room_for_names(size_t slot_count) {
  return slot_count / 4 * 3;
}

static void free_tables(Names *names) {
  pages_free(names->slots, names->slot_count * sizeof *names->slots);
  pages_free(names->texts, room_for_names(names->slot_count) * sizeof *names->texts);
}

// The slot that holds the fingerprint, or the empty one where it belongs.
static inline Slot *slot_for(Slot *slots, size_t slot_count, Fingerprint print) {
  for (size_t at = print.home & (slot_count - 1);; at = (at + 1) & (slot_count - 1))
    if (slots[at].name == NO_NAME ||
        (slots[at].check == print.check && slots[at].home == print.home))
      return &slots[at];
}

static void resize(Names *names, size_t slot_count) {
  Slot *slots = pages_alloc(slot_count * sizeof *slots);
  const char **texts = pages_alloc(room_for_names(slot_count) * sizeof *texts);
  if (names->limit)
    memcpy(texts, names->texts, names->limit * sizeof *texts);
  for (size_t i = 0; i < names->slot_count; i++) {
    const Slot *slot = &names->slots[i];
    if (slot->name != NO_NAME)
      *slot_for(slots, slot_count, (Fingerprint){slot->check, slot->home}) = *slot;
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

static inline Name intern(Names *names, const char *text, Fingerprint print) {
  if (names->limit == room_for_names(names->slot_count))
    resize(names, names->slot_count * (names->slot_count < LARGE_SLOT_COUNT ? 4 : 2));
  Slot *slot = slot_for(names->slots, names->slot_count, print);
  if (slot->name == NO_NAME) {
    *slot = (Slot){print.check, print.home, (Name)names->limit};
    names->texts[names->limit++] = text;
  }
  return slot->name;
}

Name names_intern(Names *names, const char *text, size_t length) {
  return intern(names, text, fingerprint_of(text, length));
}

Fingerprint name_fingerprint(const char *text) {
  return fingerprint_of(text, strlen(text));
}

void name_batch_add(NameBatch *batch, const char *text, size_t length, Name *result) {
  name_batch_add_hashed(batch, text, fingerprint_of(text, length), result);
}

void name_batch_add_hashed(NameBatch *batch, const char *text, Fingerprint print, Name *result) {
  __builtin_prefetch(&batch->names->slots[print.home & (batch->names->slot_count - 1)]);
  batch->items[batch->count].text = text;
  batch->items[batch->count].result = result;
  batch->items[batch->count].print = print;
  if (++batch->count == NAME_BATCH_SIZE)
    name_batch_flush(batch);
}

void name_batch_flush(NameBatch *batch) {
  for (size_t i = 0; i < batch->count; i++)
    *batch->items[i].result = intern(batch->names, batch->items[i].text, batch->items[i].print);
  batch->count = 0;
}

Name names_intern_str(Names *names, const char *text) {
  return names_intern(names, text, strlen(text));
}

Name names_find(const Names *names, const char *text) {
  return slot_for(names->slots, names->slot_count, fingerprint_of(text, strlen(text)))->name;
}

const char *names_text(const Names *names, Name name) {
  return names->texts[name];
}

size_t names_limit(const Names *names) {
  return names->limit;
}
