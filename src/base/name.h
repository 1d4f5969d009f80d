// Interned symbol names. A large link has about a million mentions of long C++ names; each is
// hashed once, and from then on is a small dense number that indexes plain arrays.
#ifndef REGAUDIT_BASE_NAME_H
#define REGAUDIT_BASE_NAME_H

#include <stddef.h>
#include <stdint.h>

typedef uint32_t Name;
#define NO_NAME ((Name)0)

typedef struct Names Names;

Names *names_create(void);
void names_free(Names *names);

// The text is not copied: it must outlive the table, and text[length] must be NUL.
Name names_intern(Names *names, const char *text, size_t length);
Name names_intern_str(Names *names, const char *text);

// Asks for the first cache lines of a name, which is about to be read. `size` bounds its length.
static inline void prefetch_text(const char *text, size_t size) {
  __builtin_prefetch(text);
  __builtin_prefetch(text + (size < 64 ? size : 64));
  __builtin_prefetch(text + (size < 128 ? size : 128));
}

// What the table knows a name by.
typedef struct Fingerprint {
  uint64_t check;
  uint32_t home; // chooses the slot
} Fingerprint;

Fingerprint name_fingerprint(const char *text);

// Interning waits for its slot to come from memory. A batch lets the waits of its names overlap. A
// zeroed one with `names` set is empty and ready.
enum {
  NAME_BATCH_SIZE = 64
};

typedef struct NameBatch {
  Names *names;
  size_t count;
  struct {
    const char *text;
    Name *result;
    Fingerprint print;
  } items[NAME_BATCH_SIZE];
} NameBatch;

// Like names_intern(), but `*result` is only sure to be set after name_batch_flush().
void name_batch_add(NameBatch *batch, const char *text, size_t length, Name *result);
void name_batch_add_hashed(NameBatch *batch, const char *text, Fingerprint print, Name *result);
void name_batch_flush(NameBatch *batch);

// NO_NAME if the text was never interned.
Name names_find(const Names *names, const char *text);

// "" for NO_NAME.
const char *names_text(const Names *names, Name name);

// One more than the largest Name so far.
size_t names_limit(const Names *names);

// Fast, not cryptographic, and not the same across byte orders.
uint64_t hash_bytes(const void *data, size_t size);
uint64_t hash_combine(uint64_t hash, uint64_t more);

// `text` may be NULL.
uint64_t hash_with_text(uint64_t hash, const char *text);

#endif
