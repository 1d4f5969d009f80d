// Bump allocation from blocks that double in size.
#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  FIRST_BLOCK_SIZE = 16 << 10,
  // Each arena's last block is half unused, and a huge page is cleared whole.
  USUAL_BLOCK_SIZE = 512 << 10
};

typedef struct ArenaBlock {
  struct ArenaBlock *next;
  size_t size; // with this header
  unsigned char bytes[];
} Block;

void out_of_memory(void) {
  fputs("regaudit: out of memory\n", stderr);
  _Exit(2);
}

static Block *block_create(size_t size) {
  Block *block = pages_alloc(size);
  block->size = size;
  return block;
}

static void block_free(Block *block) {
  pages_free(block, block->size);
}

static void make_current(Arena *arena, Block *block, size_t used) {
  arena->current = block;
  arena->next = block->bytes + used;
  arena->room = block->size - sizeof *block - used;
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
  make_current(arena, block_create(FIRST_BLOCK_SIZE), 0);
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
  memset(arena->current->bytes, 0, (size_t)(arena->next - arena->current->bytes));
  make_current(arena, arena->current, 0);
}

static size_t next_block_size(const Arena *arena, size_t least) {
  if (SANITIZED || least > HUGE_PAGE)
    return least;
  size_t size =
      arena->current->size < USUAL_BLOCK_SIZE ? 2 * arena->current->size : USUAL_BLOCK_SIZE;
  while (size < least)
    size *= 2;
  return size;
}

// Of the old block and the new, the one with more room left serves the next request.
void *arena_alloc_block(Arena *arena, size_t bytes) {
  Block *block = block_create(next_block_size(arena, sizeof(Block) + bytes));
  if (block->size - sizeof(Block) - bytes <= arena->room) {
    retire(arena, block);
  } else {
    retire(arena, arena->current);
    make_current(arena, block, bytes);
  }
  return block->bytes;
}

bool arena_extend(Arena *arena, const void *memory, size_t size, size_t wanted) {
  if (SANITIZED || (const unsigned char *)memory + size != arena->next ||
      wanted % ARENA_ALIGNMENT || wanted - size > arena->room)
    return false;
  arena->room -= wanted - size;
  arena->next += wanted - size;
  return true;
}
