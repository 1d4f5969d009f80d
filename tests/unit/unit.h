// What every unit test includes: cmocka and the headers that it needs first.
#ifndef REGAUDIT_TESTS_UNIT_H
#define REGAUDIT_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

// With ARENA_TEST(function), `*state` is a fresh arena.
static inline int unit_arena_create(void **state) {
  *state = arena_create();
  return 0;
}

static inline int unit_arena_free(void **state) {
  arena_free(*state);
  return 0;
}

#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, unit_arena_create, unit_arena_free)

#endif
