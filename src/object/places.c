// From an address to its section, and from a place to the symbol or function that covers it.
#include "object/cache.h"
#include "object/loader.h"
#include "object/sorted.h"

enum {
  // Symbols nest two or three deep in practice. The limit keeps a lookup constant in time.
  DEEPEST_SYMBOL = 64,
  LARGEST_INSERTION_SORT = 32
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

typedef struct SectionSymbols {
  uint32_t *indexes;
  Span *spans; // beside `indexes`; NULL until they are sorted
  size_t count;
} SectionSymbols;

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

static SectionSymbols *distribute_symbols(Arena *arena, const Contents *contents) {
  SectionSymbols *sections = ARENA_ARRAY(arena, SectionSymbols, contents->sections.count);
  VEC_EACH (symbol, &contents->symbols)
    if (marks_a_place(symbol))
      sections[symbol->place.section].count++;
  uint32_t *indexes = ARENA_ARRAY(arena, uint32_t, contents->symbols.count);
  for (size_t i = 0; i < contents->sections.count; i++) {
    sections[i].indexes = indexes;
    indexes += sections[i].count;
    sections[i].count = 0;
  }
  for (uint32_t i = 0; i < contents->symbols.count; i++) {
    if (!marks_a_place(&contents->symbols.items[i]))
      continue;
    SectionSymbols *section = &sections[contents->symbols.items[i].place.section];
    section->indexes[section->count++] = i;
  }
  return sections;
}

static uint32_t rank_of(const Symbol *symbol) {
  return (symbol->size ? 8U : 0U) | (symbol->global != NO_INDEX ? 4U : 0U) |
         (symbol->binding != BINDING_LOCAL ? 2U : 0U) | (symbol->type != TYPE_NONE ? 1U : 0U);
}

static void sort_bucket(Span *spans, size_t count) {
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

static size_t bucket_of(const Symbol *symbol, unsigned shift, size_t last) {
  const uint64_t bucket = symbol->place.offset >> shift;
  return bucket < last ? (size_t)bucket : last;
}

// The code of a large library has a million symbols, spread evenly enough that dealing them into
// buckets by offset leaves only a few in each to compare.
static void sort_spans(const Contents *contents, uint64_t size, const SectionSymbols *section) {
  const size_t last = section->count / 2;
  unsigned shift = 0;
  while (shift < 63 && size >> shift > last)
    shift++;
  uint32_t *ends = calloc(last + 2, sizeof *ends);
  if (!ends)
    out_of_memory();
  for (size_t i = 0; i < section->count; i++)
    ends[bucket_of(&contents->symbols.items[section->indexes[i]], shift, last) + 1]++;
  for (size_t i = 0; i < last; i++)
    ends[i + 1] += ends[i];
  for (size_t i = 0; i < section->count; i++) {
    const Symbol *symbol = &contents->symbols.items[section->indexes[i]];
    section->spans[ends[bucket_of(symbol, shift, last)]++] =
        span_of(symbol->place.offset, symbol->size, section->indexes[i], rank_of(symbol));
  }
  for (size_t i = 0, start = 0; i <= last; start = ends[i++])
    sort_bucket(section->spans + start, ends[i] - start);
  free(ends);
}

static void sort_symbols(Arena *arena, const Contents *contents, uint64_t size,
                         SectionSymbols *section) {
  Span *spans = section->spans = ARENA_ARRAY(arena, Span, section->count);
  sort_spans(contents, size, section);
  for (uint32_t i = 0; i < section->count; i++) {
    uint32_t outer = i ? i - 1 : NO_INDEX;
    while (outer != NO_INDEX && spans[outer].end <= spans[i].end)
      outer = spans[outer].outer;
    spans[i].outer = outer;
    section->indexes[i] = spans[i].index;
  }
}

static SectionSymbols symbols_of(Object *object, uint32_t section) {
  const Contents *contents = object_contents(object);
  if (section >= contents->sections.count)
    return (SectionSymbols){0};
  Arena *arena = loader_arena(object->loader);
  if (!object->cache->symbols)
    object->cache->symbols = distribute_symbols(arena, contents);
  SectionSymbols *symbols = &object->cache->symbols[section];
  if (!symbols->spans)
    sort_symbols(arena, contents, contents->sections.items[section].size, symbols);
  return *symbols;
}

SymbolIndexes object_section_symbols(Object *object, uint32_t section) {
  const SectionSymbols symbols = symbols_of(object, section);
  return (SymbolIndexes){symbols.indexes, symbols.count, 0};
}

uint32_t object_symbol_at(Object *object, Place place) {
  const SectionSymbols symbols = symbols_of(object, place.section);
  const Span *nearest = sorted_last_until(symbols.spans, symbols.count, sizeof(Span), place.offset);
  const Span *span = nearest;
  for (unsigned depth = 0; span && depth < DEEPEST_SYMBOL; depth++) {
    if (place.offset < span->end)
      return span->index;
    span = span->outer == NO_INDEX ? NULL : &symbols.spans[span->outer];
  }
  return nearest && nearest->start == place.offset ? nearest->index : NO_INDEX;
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
