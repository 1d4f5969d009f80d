// The containers and text helpers that everything else stands on.
#include "unit.h"

#include "base/file.h"
#include "base/map.h"
#include "base/name.h"
#include "base/process.h"

static void names_keep_their_numbers_as_the_table_grows(void **state) {
  Names *names = names_create();
  for (unsigned i = 1; i < 50000; i++)
    assert_int_equal(names_intern_str(names, str_format(*state, "symbol_%u", i)), i);
  assert_int_equal(names_find(names, "symbol_77"), 77);
  assert_int_equal(names_find(names, "symbol_"), NO_NAME);
  assert_string_equal(names_text(names, 49999), "symbol_49999");
  names_free(names);
}

static void assert_new_hash(Arena *arena, Map *hashes, const void *key, size_t size) {
  const uint64_t hash = hash_bytes(key, size);
  assert_true(map_add(arena, hashes, &hash, sizeof hash));
}

// Hashes stand for registrations, findings and cached objects, so a collision is a wrong result.
static void keys_that_differ_in_two_bytes_have_different_hashes(void **state) {
  Map hashes = {0};
  for (unsigned i = 0; i < 100000; i++)
    assert_new_hash(*state, &hashes, str_format(*state, "sym%05u", i), 8);
  for (size_t first = 7; first < 40; first += 8)
    for (size_t second = first + 8; second < 40; second += 8)
      for (unsigned values = 0; values < 64 * 64; values++) {
        uint8_t key[40] = {0};
        key[first] = (uint8_t)(4 * (values / 64) + 1);
        key[second] = (uint8_t)(4 * (values % 64) + 1);
        assert_new_hash(*state, &hashes, key, sizeof key);
      }
}

// The table compares no text. The top bytes of words are what a weak multiplication loses first.
static void names_that_differ_in_two_bytes_are_different(void **state) {
  Names *names = names_create();
  Name expected = 1;
  for (size_t first = 7; first < 48; first += 8)
    for (size_t second = first + 8; second < 48; second += 8)
      for (unsigned values = 0; values < 128 * 128; values++) {
        char *text = str_format(*state, "%48s", "");
        text[first] = (char)(128 + values / 128);
        text[second] = (char)(128 + values % 128);
        assert_int_equal(names_intern_str(names, text), expected++);
      }
  names_free(names);
}

static void copies_of_a_full_array_grow_apart(void **state) {
  VEC(uint64_t) first = {0};
  while (!first.count || first.count < first.capacity)
    VEC_PUSH(*state, &first, 7);
  __typeof__(first) second = first;
  VEC_PUSH(*state, &first, 1);
  VEC_PUSH(*state, &second, 2);
  assert_int_equal(VEC_LAST(&first), 1);
  assert_int_equal(VEC_LAST(&second), 2);
  assert_int_equal(second.items[0], 7);
}

static void a_map_finds_what_was_put(void **state) {
  Map map = {0};
  for (unsigned i = 0; i < 1000; i++)
    *map_slot(*state, &map, &i, sizeof i) = str_format(*state, "%u", i);
  const unsigned present = 512;
  assert_string_equal(map_get(&map, &present, sizeof present), "512");
  assert_null(map_get_str(&map, "absent"));
}

static void large_allocations_are_zeroed_and_whole(void **state) {
  (void)state;
  Arena *arena = arena_create();
  for (unsigned round = 0; round < 2; round++) {
    for (size_t size = 1 << 19; size <= 8 << 20; size = size * 3 / 2 + 1) {
      uint8_t *bytes = arena_alloc(arena, size, 1);
      assert_int_equal(bytes[0] | bytes[size / 2] | bytes[size - 1], 0);
      memset(bytes, 0xff, size);
    }
    arena_reset(arena);
  }
  arena_free(arena);
}

static void freed_pages_come_back_zeroed_and_apart(void **state) {
  (void)state;
  for (unsigned round = 0; round < 3; round++) {
    uint8_t *pieces[24];
    size_t sizes[COUNT_OF(pieces)];
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
      sizes[i] = ((size_t)5000 << (i * (round + 3) % 10)) + round;
      pieces[i] = pages_alloc(sizes[i]);
      assert_int_equal(pieces[i][0], 0);
      assert_int_equal(memcmp(pieces[i], pieces[i] + 1, sizes[i] - 1), 0);
      memset(pieces[i], 0xff, sizes[i]);
    }
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
      pages_free(pieces[i], sizes[i]);
  }
}

static void a_range_check_cannot_overflow(void **state) {
  (void)state;
  const Bytes bytes = {(const uint8_t *)"abcd", 4};
  assert_true(bytes_has(bytes, 4, 0));
  assert_false(bytes_has(bytes, 2, UINT64_MAX));
  assert_null(bytes_string(bytes, 1));
}

static void text_reads_the_same_in_every_encoding(void **state) {
  static const Bytes forms[] = {{(const uint8_t *)"a\r\n\xc3\xa9", 5},
                                {(const uint8_t *)"\xef\xbb\xbf\x61\r\xc3\xa9", 7},
                                {(const uint8_t *)"\xff\xfe\x61\0\n\0\xe9\0", 8},
                                {(const uint8_t *)"\0a\0\n\0\xe9", 6}};
  Error error;
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    assert_string_equal(text_decode(*state, forms[i], &error), "a\n\xc3\xa9");
  assert_null(text_decode(*state, (Bytes){(const uint8_t *)"ab\0", 3}, &error));
}

static void near_spellings_come_first(void **state) {
  const Strings known = str_split(*state, "Sigmoid,MatMulV2,MatMul", ',');
  const Strings nearest = str_nearest(*state, "matmul", &known, 3);
  assert_string_equal(strings_join(*state, &nearest, " "), "MatMul MatMulV2");
}

static void a_search_finds_the_first_whole_match(void **state) {
  (void)state;
  const Bytes bytes = {(const uint8_t *)"aab\0abc", 6};
  assert_ptr_equal(bytes_find(bytes, bytes_of_text("ab")), bytes.data + 1);
  assert_ptr_equal(bytes_find(bytes, (Bytes){bytes.data + 3, 3}), bytes.data + 3);
  assert_false(bytes_contain(bytes, "abc"));
  assert_false(bytes_contain((Bytes){0}, "a"));
}

static void a_child_gives_its_output_and_status(void **state) {
  const Strings argv = str_split(*state, "sh,-c,echo out; echo err >&2; exit 3", ',');
  ProcessResult result;
  Error error;
  assert_true(process_run(*state, &argv, &result, &error));
  assert_int_equal(result.status, 3);
  assert_string_equal(result.output, "out\nerr\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(names_keep_their_numbers_as_the_table_grows),
      ARENA_TEST(keys_that_differ_in_two_bytes_have_different_hashes),
      ARENA_TEST(names_that_differ_in_two_bytes_are_different),
      ARENA_TEST(copies_of_a_full_array_grow_apart),
      ARENA_TEST(a_map_finds_what_was_put),
      ARENA_TEST(large_allocations_are_zeroed_and_whole),
      ARENA_TEST(freed_pages_come_back_zeroed_and_apart),
      ARENA_TEST(a_range_check_cannot_overflow),
      ARENA_TEST(a_search_finds_the_first_whole_match),
      ARENA_TEST(text_reads_the_same_in_every_encoding),
      ARENA_TEST(near_spellings_come_first),
      ARENA_TEST(a_child_gives_its_output_and_status),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
