// The references of a section, read when first asked for. A section of a linked image can have
// millions, so where its reader allows, a narrow question reads only the chunk around it.
#include "object/cache.h"
#include "object/loader.h"
#include "object/sorted.h"

enum {
  CHUNK_SIZE = 16 << 10,
  LONGEST_NARROW = 4096 + 64, // a page, with the fields that cross its edges
  MOST_FOR_QSORT = 32
};

typedef struct SectionReferences {
  References all;
  bool has_all;
  References **chunks;
} SectionReferences;

static const References none;

static int compare_references(const void *left, const void *right) {
  const Reference *a = left;
  const Reference *b = right;
  if (a->offset != b->offset)
    return ORDER_OF(a->offset, b->offset);
  if (a->kind != b->kind) // of two at one place, the one that says more comes first
    return ORDER_OF(b->kind, a->kind);
  return a->symbol != b->symbol ? ORDER_OF(a->symbol, b->symbol) : ORDER_OF(a->addend, b->addend);
}

static bool is_in_order(const References *references) {
  for (size_t i = 1; i < references->count; i++)
    if (references->items[i - 1].offset >= references->items[i].offset)
      return false;
  return true;
}

// Sorting by offset is enough unless two references share one.
static void finish(Object *object, bool read, const Error *error, References *references) {
  if (!read) {
    *references = none;
    object_fail(object, error);
  }
  if (is_in_order(references))
    return;
  if (references->count > MOST_FOR_QSORT)
    sorted_make(references->items, references->count, sizeof(Reference));
  if (!is_in_order(references))
    VEC_SORT(references, compare_references);
}

// NULL if there is no such section.
static SectionReferences *cache_of(Object *object, uint32_t section) {
  const size_t count = object_contents(object)->sections.count;
  if (section >= count)
    return NULL;
  Arena *arena = loader_arena(object->loader);
  ObjectCache *cache = object->cache;
  if (!cache->references)
    cache->references = ARENA_ARRAY(arena, SectionReferences *, count);
  if (!cache->references[section])
    cache->references[section] = ARENA_NEW(arena, SectionReferences);
  return cache->references[section];
}

const References *object_references(Object *object, uint32_t section) {
  SectionReferences *cache = cache_of(object, section);
  if (!cache)
    return &none;
  if (!cache->has_all) {
    cache->has_all = true;
    Error error;
    const bool read = object->reader->read_references(object, section, &cache->all, &error);
    finish(object, read, &error, &cache->all);
  }
  return &cache->all;
}

// A chunk runs on into the next, so that it holds any narrow extent that starts in it.
static const References *chunk_at(Object *object, SectionReferences *cache, Place place) {
  Arena *arena = loader_arena(object->loader);
  const size_t size = object_contents(object)->sections.items[place.section].bytes.size;
  if (!cache->chunks)
    cache->chunks = ARENA_ARRAY(arena, References *, size / CHUNK_SIZE + 1);
  References **chunk = &cache->chunks[place.offset / CHUNK_SIZE];
  if (!*chunk) {
    *chunk = ARENA_NEW(arena, References);
    const Extent extent = {{place.section, place.offset - place.offset % CHUNK_SIZE},
                           CHUNK_SIZE + LONGEST_NARROW};
    Error error;
    finish(object, object->reader->read_references_in(object, extent, *chunk, &error), &error,
           *chunk);
  }
  return *chunk;
}

// Holds at least the references in `extent`.
static const References *references_around(Object *object, Extent extent) {
  SectionReferences *cache = cache_of(object, extent.start.section);
  if (!cache)
    return &none;
  const Section *section = &object_contents(object)->sections.items[extent.start.section];
  if (object->reader->read_references_in && extent.start.offset > section->size)
    return &none;
  if (object->reader->read_references_in && !cache->has_all && extent.size <= LONGEST_NARROW &&
      extent.start.offset < section->bytes.size)
    return chunk_at(object, cache, extent.start);
  return object_references(object, extent.start.section);
}

static size_t first_from(const References *references, uint64_t offset) {
  return sorted_count_below(references->items, references->count, sizeof(Reference), offset);
}

References object_references_in(Object *object, Extent extent) {
  const References *around = references_around(object, extent);
  const uint64_t start = extent.start.offset;
  const uint64_t end = extent.size > UINT64_MAX - start ? UINT64_MAX : start + extent.size;
  const size_t first = first_from(around, start);
  const size_t count = first_from(around, end) - first;
  return count ? (References){around->items + first, count, 0} : none;
}

const Reference *object_reference_at(Object *object, Place place) {
  const References *around = references_around(object, (Extent){place, 1});
  const size_t at = first_from(around, place.offset);
  return at < around->count && around->items[at].offset == place.offset ? &around->items[at] : NULL;
}
