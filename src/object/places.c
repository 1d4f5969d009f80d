// From an address to its section, and from a place to the symbol or function that covers it.
//
// A large library has a million symbols, and is asked about a few thousand places. So symbols are
// only dealt into slices of their sections, and a slice is sorted when a question falls into it.
#include "object/cache.h"
#include "object/loader.h"
#include "object/sorted.h"

enum {
  // Symbols nest two or three deep in practice. The limit keeps a lookup constant in time.
  DEEPEST_SYMBOL = 64,
  LARGEST_INSERTION_SORT = 32,
  SYMBOLS_A_SLICE = 4,
  SMALLEST_SLICE_BITS = 10
};

typedef struct Span {
  uint64_t start;
  uint64_t end;
  uint32_t index; // of a symbol or a section
  union {
    uint32_t rank;  // while sorting: of spans that start together, the highest is preferred
    uint32_t outer; // afterwards: the nearest earlier span that ends later, or NO_INDEX
  };
} Span;

typedef struct AddressMap {
  VEC(Span) spans;
} AddressMap;

typedef struct SortedSlice {
  size_t count;
  Span spans[];
} SortedSlice;

typedef struct Slice {
  uint32_t last_symbol; // of a list; like each link in it, one more than the index, or 0
  uint32_t earlier;     // the nearest slice with a symbol that reaches into this one, or NO_INDEX
  const SortedSlice *sorted;
} Slice;

typedef struct SymbolMap {
  unsigned slice_bits;
  uint32_t *first_slices; // by section, and one more
  Slice *slices;
  uint32_t *previous_symbols; // by symbol: the links of the lists
  SymbolIndexes **listings;   // by section, once asked for
} SymbolMap;

static Span span_of(uint64_t start, uint64_t size, uint32_t index, uint32_t rank) {
  return (Span){start, size > UINT64_MAX - start ? UINT64_MAX : start + size, index, {rank}};
}

static int compare_spans(const void *left, const void *right) {
  const Span *a = left;
  const Span *b = right;
  if (a->start != b->start)
    return ORDER_OF(a->start, b->start);
  return a->rank != b->rank ? ORDER_OF(a->rank, b->rank) : ORDER_OF(b->index, a->index);
}

// Zero-filled thread-local data takes no addresses, and so overlaps what follows it.
static bool has_addresses(const Section *section) {
  return section->kind != SECTION_OTHER && section->size &&
         !(section->thread_local && !section->bytes.size);
}

static const AddressMap *address_map(Object *object) {
  const Contents *contents = object_contents(object);
  if (object->cache->addresses)
    return object->cache->addresses;
  Arena *arena = loader_arena(object->loader);
  AddressMap *map = object->cache->addresses = ARENA_NEW(arena, AddressMap);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if (has_addresses(section))
      VEC_PUSH(arena, &map->spans, span_of(section->address, section->size, i, 0));
  }
  VEC_SORT(&map->spans, compare_spans);
  return map;
}

bool object_place_of(Object *object, uint64_t address, Place *place) {
  const AddressMap *map = address_map(object);
  const Span *span = sorted_last_until(map->spans.items, map->spans.count, sizeof(Span), address);
  // A reader that asks while it fails leaves a map of sections that are gone.
  if (!span || address >= span->end || span->index >= object->cache->contents.sections.count)
    return false;
  *place = (Place){span->index, address - span->start};
  return true;
}

static bool marks_a_place(const Symbol *symbol) {
  return symbol->place.section != NO_INDEX && symbol->definition == SYMBOL_DEFINED &&
         symbol->type != TYPE_SECTION && (symbol->type != TYPE_NONE || symbol->name[0]);
}

// Makes slices so large that there are no more of them than sections and symbols call for.
static void cut_slices(Arena *arena, const Contents *contents, SymbolMap *map) {
  uint64_t total = 0;
  VEC_EACH (section, &contents->sections)
    if (__builtin_add_overflow(total, section->size, &total))
      total = UINT64_MAX;
  map->slice_bits = SMALLEST_SLICE_BITS;
  while (map->slice_bits < 63 &&
         total >> map->slice_bits > contents->symbols.count / SYMBOLS_A_SLICE)
    map->slice_bits++;
  map->first_slices = ARENA_ARRAY(arena, uint32_t, contents->sections.count + 1);
  uint32_t count = 0;
  for (size_t i = 0; i < contents->sections.count; i++) {
    count += total == UINT64_MAX
                 ? 1
                 : 1 + (uint32_t)(contents->sections.items[i].size >> map->slice_bits);
    map->first_slices[i + 1] = count;
  }
  map->slices = ARENA_ARRAY(arena, Slice, count);
}

static uint32_t slice_of(const SymbolMap *map, uint32_t section, uint64_t offset) {
  const uint64_t slice = map->first_slices[section] + (offset >> map->slice_bits);
  const uint32_t last = map->first_slices[section + 1] - 1;
  return slice < last ? (uint32_t)slice : last;
}

// `farthest` is by slice: the last that one of its symbols reaches into.
static void link_slices(SymbolMap *map, const uint32_t *farthest, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t earlier = i - 1;
    while (earlier != NO_INDEX && farthest[earlier] < i)
      earlier = map->slices[earlier].earlier;
    map->slices[i].earlier = earlier;
  }
}

static SymbolMap *deal_symbols(Arena *arena, const Contents *contents) {
  SymbolMap *map = ARENA_NEW(arena, SymbolMap);
  cut_slices(arena, contents, map);
  map->previous_symbols = ARENA_ARRAY(arena, uint32_t, contents->symbols.count);
  const uint32_t count = map->first_slices[contents->sections.count];
  uint32_t *farthest = calloc(count + (size_t)1, sizeof *farthest);
  if (!farthest)
    out_of_memory();
  for (uint32_t i = 0; i < contents->symbols.count; i++) {
    const Symbol *symbol = &contents->symbols.items[i];
    if (!marks_a_place(symbol))
      continue;
    const Span span = span_of(symbol->place.offset, symbol->size, i, 0);
    const uint32_t first = slice_of(map, symbol->place.section, span.start);
    const uint32_t last = slice_of(map, symbol->place.section, span.end);
    map->previous_symbols[i] = map->slices[first].last_symbol;
    map->slices[first].last_symbol = i + 1;
    farthest[first] = last > farthest[first] ? last : farthest[first];
  }
  link_slices(map, farthest, count);
  free(farthest);
  return map;
}

// NULL if there is no such section.
static inline SymbolMap *symbol_map(Object *object, uint32_t section) {
  const Contents *contents = object_contents(object);
  if (section >= contents->sections.count)
    return NULL;
  if (!object->cache->symbols)
    object->cache->symbols = deal_symbols(loader_arena(object->loader), contents);
  return object->cache->symbols;
}

static Span span_of_symbol(const Symbol *symbol, uint32_t index) {
  const uint32_t rank = (symbol->size ? 8U : 0U) | (symbol->global != NO_INDEX ? 4U : 0U) |
                        (symbol->binding != BINDING_LOCAL ? 2U : 0U) |
                        (symbol->type != TYPE_NONE ? 1U : 0U);
  return span_of(symbol->place.offset, symbol->size, index, rank);
}

static void sort_spans(Span *spans, size_t count) {
  if (count > LARGEST_INSERTION_SORT) {
    qsort(spans, count, sizeof *spans, compare_spans);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    const Span moving = spans[i];
    size_t at = i;
    for (; at && compare_spans(&spans[at - 1], &moving) > 0; at--)
      spans[at] = spans[at - 1];
    spans[at] = moving;
  }
}

static void link_spans(Span *spans, size_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t outer = i - 1;
    while (outer != NO_INDEX && spans[outer].end <= spans[i].end)
      outer = spans[outer].outer;
    spans[i].outer = outer;
  }
}

static const SortedSlice *sort_slice(Object *object, const SymbolMap *map, uint32_t last_symbol) {
  static const SortedSlice empty;
  const Symbol *symbols = object_contents(object)->symbols.items;
  size_t count = 0;
  for (uint32_t link = last_symbol; link; link = map->previous_symbols[link - 1], count++)
    __builtin_prefetch(&symbols[link - 1].size);
  if (count == 0)
    return &empty;
  SortedSlice *sorted =
      arena_alloc(loader_arena(object->loader), 1, sizeof *sorted + count * sizeof(Span));
  sorted->count = count;
  for (uint32_t link = last_symbol; link; link = map->previous_symbols[link - 1])
    sorted->spans[--count] = span_of_symbol(&symbols[link - 1], link - 1);
  sort_spans(sorted->spans, sorted->count);
  link_spans(sorted->spans, sorted->count);
  return sorted;
}

static inline const SortedSlice *sorted_slice(Object *object, SymbolMap *map, uint32_t index) {
  Slice *slice = &map->slices[index];
  if (!slice->sorted)
    slice->sorted = sort_slice(object, map, slice->last_symbol);
  return slice->sorted;
}

static SymbolIndexes *list_section(Object *object, SymbolMap *map, uint32_t section) {
  Arena *arena = loader_arena(object->loader);
  SymbolIndexes *listing = ARENA_NEW(arena, SymbolIndexes);
  for (uint32_t i = map->first_slices[section]; i < map->first_slices[section + 1]; i++) {
    const SortedSlice *sorted = sorted_slice(object, map, i);
    for (size_t span = 0; span < sorted->count; span++)
      VEC_PUSH(arena, listing, sorted->spans[span].index);
  }
  listing->capacity = 0;
  return listing;
}

SymbolIndexes object_section_symbols(Object *object, uint32_t section) {
  SymbolMap *map = symbol_map(object, section);
  if (!map)
    return (SymbolIndexes){0};
  Arena *arena = loader_arena(object->loader);
  if (!map->listings)
    map->listings = ARENA_ARRAY(arena, SymbolIndexes *, object_contents(object)->sections.count);
  if (!map->listings[section])
    map->listings[section] = list_section(object, map, section);
  return *map->listings[section];
}

size_t object_symbols_starting(Object *object, Place place, uint32_t *symbols, size_t room) {
  SymbolMap *map = symbol_map(object, place.section);
  if (!map)
    return 0;
  const SortedSlice *sorted = sorted_slice(object, map, slice_of(map, place.section, place.offset));
  size_t count = 0;
  for (size_t i = sorted_count_below(sorted->spans, sorted->count, sizeof(Span), place.offset);
       i < sorted->count && sorted->spans[i].start == place.offset && count < room; i++)
    symbols[count++] = sorted->spans[i].index;
  return count;
}

uint32_t object_symbol_at(Object *object, Place place) {
  SymbolMap *map = symbol_map(object, place.section);
  uint32_t unsized = NO_INDEX;
  unsigned depth = 0;
  for (uint32_t slice = map ? slice_of(map, place.section, place.offset) : NO_INDEX;
       slice != NO_INDEX && depth++ < DEEPEST_SYMBOL; slice = map->slices[slice].earlier) {
    const SortedSlice *sorted = sorted_slice(object, map, slice);
    const Span *span = sorted_last_until(sorted->spans, sorted->count, sizeof(Span), place.offset);
    if (span && span->start == place.offset)
      unsized = span->index;
    for (unsigned inner = 0; span && inner < DEEPEST_SYMBOL; inner++) {
      if (place.offset < span->end)
        return span->index;
      span = span->outer == NO_INDEX ? NULL : &sorted->spans[span->outer];
    }
  }
  return unsized;
}

bool object_function_at(Object *object, Place place, Extent *function) {
  const Contents *contents = object_contents(object);
  if (place.section >= contents->sections.count ||
      contents->sections.items[place.section].kind != SECTION_CODE)
    return false;
  const uint32_t index = object_symbol_at(object, place);
  const Symbol *symbol = index == NO_INDEX ? NULL : &contents->symbols.items[index];
  if ((!symbol || !symbol->size) && object->reader->find_function &&
      object->reader->find_function(object, place, function))
    return true;
  if (!symbol)
    return false;
  const uint64_t room = contents->sections.items[place.section].size - symbol->place.offset;
  *function = (Extent){symbol->place, symbol->size < room ? symbol->size : room};
  return true;
}
