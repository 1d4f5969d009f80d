// An arena hands out zeroed memory that lives until the whole arena is freed. An audit builds
// graphs of small records that all die together, so nothing is freed one by one.
#ifndef REGAUDIT_BASE_ARENA_H
#define REGAUDIT_BASE_ARENA_H

#include "base/pages.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
  ARENA_ALIGNMENT = 8
};

// Private. It stands here so that allocating can be inlined.
typedef struct Arena {
  unsigned char *next;
  size_t room;
  struct ArenaBlock *current;
  struct ArenaBlock *full;
} Arena;

Arena *arena_create(void);
void arena_free(Arena *arena);

// Forgets every allocation but keeps memory for reuse: for scratch arenas in a loop.
void arena_reset(Arena *arena);

// Ends the process with status 2. The audit has a process of its own, so the link survives this.
_Noreturn void out_of_memory(void);

// For arena_alloc() alone.
void *arena_alloc_block(Arena *arena, size_t bytes) __attribute__((returns_nonnull));

// Never returns NULL. A count that comes from a file must first be checked against its size.
static inline __attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count,
                                                                 size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
    out_of_memory();
  if (SANITIZED)
    return arena_alloc_block(arena, bytes);
  bytes = (bytes + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  if (bytes > arena->room)
    return arena_alloc_block(arena, bytes);
  arena->room -= bytes;
  arena->next += bytes;
  return arena->next - bytes;
}

// Lets the latest allocation grow where it is. False if `memory` is another, or there is no room.
bool arena_extend(Arena *arena, const void *memory, size_t size, size_t wanted);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))

#endif
