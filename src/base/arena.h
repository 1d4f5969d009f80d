// An arena hands out zeroed memory that lives until the whole arena is freed. An audit builds
// graphs of small records that all die together, so nothing is freed one by one.
#ifndef REGAUDIT_BASE_ARENA_H
#define REGAUDIT_BASE_ARENA_H

#include <stddef.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_free(Arena *arena);

// Forgets every allocation but keeps memory for reuse: for scratch arenas in a loop.
void arena_reset(Arena *arena);

// Never returns NULL. A count that comes from a file must first be checked against its size.
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))

// Ends the process with status 2. The audit has a process of its own, so the link survives this.
_Noreturn void out_of_memory(void);

#endif
