// Typed growable arrays in an arena. A zeroed one is empty and ready. (utarray holds void * and
// must be freed by hand; these are checked by the compiler and die with their arena.)
#ifndef REGAUDIT_BASE_VEC_H
#define REGAUDIT_BASE_VEC_H

#include "base/arena.h"

#include <stdlib.h>

#define VEC(Type)                                                                                  \
  struct {                                                                                         \
    Type *items;                                                                                   \
    size_t count;                                                                                  \
    size_t capacity;                                                                               \
  }

// Appends a value. Pointers into the array do not survive this, and `vec` is evaluated repeatedly.
#define VEC_PUSH(arena, vec, ...)                                                                  \
  do {                                                                                             \
    if ((vec)->count >= (vec)->capacity)                                                           \
      (vec)->items = vec_grow((arena), (vec)->items, (vec)->count, &(vec)->capacity,               \
                              sizeof(__typeof__(*(vec)->items)));                                  \
    (vec)->items[(vec)->count] = (__VA_ARGS__);                                                    \
    (vec)->count++;                                                                                \
  } while (0)

// Appends items until it has at least `wanted`. They are zeroed, unless it has been longer before.
#define VEC_EXTEND(arena, vec, wanted)                                                             \
  ((vec)->items = vec_extend((arena), (vec)->items, &(vec)->count, &(vec)->capacity, (wanted),     \
                             sizeof(__typeof__(*(vec)->items))))

// Gives it a home in `arena` of just its size. What held it before is left as it is.
#define VEC_MOVE(arena, vec)                                                                       \
  ((vec)->items = vec_copy((arena), (vec)->items, (vec)->capacity = (vec)->count,                  \
                           sizeof(__typeof__(*(vec)->items))))

// Loops with `item` pointing at each element. The body must not push to the same array.
#define VEC_EACH(item, vec)                                                                        \
  for (__typeof__(*(vec)->items) *item = (vec)->items; item && item < (vec)->items + (vec)->count; \
       item++)

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

#define VEC_SORT(vec, compare)                                                                     \
  ((vec)->count > 1                                                                                \
       ? qsort((vec)->items, (vec)->count, sizeof(__typeof__(*(vec)->items)), (compare))           \
       : (void)0)

// -1, 0 or 1, for comparison functions.
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

void *vec_copy(Arena *arena, const void *items, size_t count, size_t item_size);
void *vec_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));
void *vec_extend(Arena *arena, void *items, size_t *count, size_t *capacity, size_t wanted,
                 size_t item_size) __attribute__((returns_nonnull));

#endif
