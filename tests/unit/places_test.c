// The indexes that find a symbol or a reference by its place, held against plain searches.
#include "unit.h"

#include "object/cache.h"
#include "object/loader.h"
#include "object/sorted.h"

enum {
  SECTION_SIZE = 1 << 16,
  SYMBOL_COUNT = 600
};

static uint64_t random_below(uint64_t *seed, uint64_t limit) {
  *seed = hash_combine(*seed, 1);
  return *seed % limit;
}

// Most are small; a few have no size, and a few cover many others.
static Symbol random_symbol(uint64_t *seed) {
  const uint64_t kind = random_below(seed, 40);
  const Place place = {(uint32_t)random_below(seed, 2), 8 * random_below(seed, SECTION_SIZE / 8)};
  return (Symbol){.name = "f",
                  .place = place,
                  .size = kind < 4 ? 0 : 1 + random_below(seed, kind == 4 ? 8000 : 100),
                  .global = NO_INDEX,
                  .definition = SYMBOL_DEFINED,
                  .type = TYPE_FUNCTION};
}

// The covering symbol that starts last, or else one without a size that starts there.
static uint32_t plain_search(const Contents *contents, Place place) {
  uint32_t covering = NO_INDEX;
  uint32_t unsized = NO_INDEX;
  for (uint32_t i = SYMBOL_COUNT; i-- > 0;) {
    const Symbol *symbol = &contents->symbols.items[i];
    if (symbol->place.section != place.section)
      continue;
    if (symbol->place.offset == place.offset)
      unsized = i;
    if (place.offset - symbol->place.offset < symbol->size &&
        (covering == NO_INDEX ||
         symbol->place.offset >= contents->symbols.items[covering].place.offset))
      covering = i;
  }
  return covering == NO_INDEX ? unsized : covering;
}

static void a_symbol_is_found_from_every_slice_that_it_covers(void **state) {
  ObjectCache cache = {0};
  Object object = {
      .loader = loader_create(&(LoaderOptions){0}), .cache = &cache, .contents = &cache.contents};
  Contents *contents = &cache.contents;
  uint64_t seed = 1;
  for (size_t i = 0; i < 2; i++)
    VEC_PUSH(*state, &contents->sections, (Section){.size = SECTION_SIZE});
  for (size_t i = 0; i < SYMBOL_COUNT; i++)
    VEC_PUSH(*state, &contents->symbols, random_symbol(&seed));
  for (uint32_t section = 0; section < 2; section++)
    for (uint64_t offset = 0; offset < 2 * (uint64_t)SECTION_SIZE; offset += 8)
      assert_int_equal(object_symbol_at(&object, (Place){section, offset}),
                       plain_search(contents, (Place){section, offset}));
  assert_int_equal(object_section_symbols(&object, 0).count +
                       object_section_symbols(&object, 1).count,
                   SYMBOL_COUNT);
  loader_free(object.loader);
}

static void sorting_is_stable_whichever_bits_differ(void **state) {
  enum {
    COUNT = 1000
  };
  const uint64_t masks[] = {0, 0x18, 0xff0f00, UINT64_C(0xc000000000000001), UINT64_MAX};
  Reference *all = ARENA_ARRAY(*state, Reference, COUNT);
  uint64_t seed = 1;
  for (size_t mask = 0; mask < COUNT_OF(masks); mask++) {
    for (uint32_t i = 0; i < COUNT; i++)
      all[i] = (Reference){.offset = random_below(&seed, UINT64_MAX) & masks[mask], .symbol = i};
    sorted_make(all, COUNT, sizeof *all);
    for (size_t i = 1; i < COUNT; i++)
      assert_true(all[i - 1].offset < all[i].offset ||
                  (all[i - 1].offset == all[i].offset && all[i - 1].symbol < all[i].symbol));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {ARENA_TEST(a_symbol_is_found_from_every_slice_that_it_covers),
                                     ARENA_TEST(sorting_is_stable_whichever_bits_differ)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
