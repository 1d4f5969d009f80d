// Bump allocation from blocks that double in size.
#include "base/arena.h"

#include "base/pages.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  ALIGNMENT = 8,
  FIRST_BLOCK_SIZE = 16 << 10,
  LARGEST_BLOCK_SIZE = 4 << 20
};

typedef struct Block {
  struct Block *next;
  size_t size;
  size_t used;
  unsigned char bytes[];
} Block;

struct Arena {
  Block *current;
  Block *full;
};

void out_of_memory(void) {
  fputs("regaudit: out of memory\n", stderr);
  _Exit(2);
}

static Block *block_create(size_t size) {
  Block *block = pages_alloc(sizeof(Block) + size);
  block->size = size;
  return block;
}

static void block_free(Block *block) {
  pages_free(block, sizeof(Block) + block->size);
}

static void retire(Arena *arena, Block *block) {
  block->next = arena->full;
  arena->full = block;
}

static void free_retired(Arena *arena) {
  while (arena->full) {
    Block *next = arena->full->next;
    block_free(arena->full);
    arena->full = next;
  }
}

Arena *arena_create(void) {
  Arena *arena = calloc(1, sizeof *arena);
  if (!arena)
    out_of_memory();
  arena->current = block_create(FIRST_BLOCK_SIZE - sizeof(Block));
  return arena;
}

void arena_free(Arena *arena) {
  if (!arena)
    return;
  free_retired(arena);
  block_free(arena->current);
  free(arena);
}

void arena_reset(Arena *arena) {
  free_retired(arena);
  memset(arena->current->bytes, 0, arena->current->used);
  arena->current->used = 0;
}

// A large request gets a block of its own, so that the current one is not wasted.
static Block *block_with_room(Arena *arena, size_t bytes) {
  const size_t size = sizeof(Block) + arena->current->size;
  if (bytes > size / 2) {
    retire(arena, block_create(bytes));
    return arena->full;
  }
  retire(arena, arena->current);
  arena->current = block_create((size < LARGEST_BLOCK_SIZE ? 2 * size : size) - sizeof(Block));
  return arena->current;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
    out_of_memory();
  if (SANITIZED) {
    retire(arena, block_create(bytes));
    return arena->full->bytes;
  }
  bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  Block *block = arena->current;
  if (bytes > block->size - block->used)
    block = block_with_room(arena, bytes);
  void *memory = block->bytes + block->used;
  block->used += bytes;
  return memory;
}
