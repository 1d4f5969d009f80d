// Huge pages where the system has them, and calloc() elsewhere. Requests smaller than a huge page
// get a piece of one, and a piece that is freed waits for the next request of its size.
#define _DEFAULT_SOURCE
#include "base/pages.h"

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if defined(MADV_HUGEPAGE) && !SANITIZED

enum {
  SMALLEST_PIECE = 16 << 10,
  LARGEST_KEPT = 32 << 20,
  PIECE_SIZES = 8,        // each twice the one before; the last is HUGE_PAGE
  LARGEST_PAGE = 64 << 10 // a multiple of every usual size of ordinary pages
};

typedef struct Piece {
  struct Piece *next;
  bool is_dirty;
} Piece;

// Like malloc()'s, this state is the process's.
static Piece *spare_pieces[PIECE_SIZES];
static bool has_pieces;

static size_t mapped_size(size_t size) {
  return (size + LARGEST_PAGE - 1) & ~(size_t)(LARGEST_PAGE - 1);
}

static char *map_zeros(size_t size) {
  char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    out_of_memory();
  return start;
}

// Only an aligned range can be a huge page, so this maps too much and trims both ends.
static char *map_huge(size_t size) {
  char *start = map_zeros(size + HUGE_PAGE);
  const size_t skipped = -(uintptr_t)start % HUGE_PAGE;
  if (skipped)
    munmap(start, skipped);
  munmap(start + skipped + size, HUGE_PAGE - skipped);
  madvise(start + skipped, size, MADV_HUGEPAGE);
  return start + skipped;
}

static size_t piece_size(unsigned rank) {
  return (size_t)SMALLEST_PIECE << rank;
}

static unsigned rank_of(size_t size) {
  unsigned rank = 0;
  while (piece_size(rank) < size)
    rank++;
  return rank;
}

static void add_spare(void *memory, unsigned rank, bool is_dirty) {
  *(Piece *)memory = (Piece){spare_pieces[rank], is_dirty};
  spare_pieces[rank] = memory;
}

// The first pieces are on ordinary pages, since most runs touch only a few of those.
static void *take_piece(unsigned wanted) {
  unsigned rank = wanted;
  while (rank < PIECE_SIZES - 1 && !spare_pieces[rank])
    rank++;
  if (!spare_pieces[rank])
    add_spare(has_pieces ? map_huge(HUGE_PAGE) : map_zeros(HUGE_PAGE), rank, false);
  has_pieces = true;
  Piece *piece = spare_pieces[rank];
  spare_pieces[rank] = piece->next;
  while (rank-- > wanted)
    add_spare((char *)piece + piece_size(rank), rank, piece->is_dirty);
  return memset(piece, 0, piece->is_dirty ? piece_size(wanted) : sizeof *piece);
}

void *pages_alloc(size_t size) {
  return size > HUGE_PAGE ? map_huge(mapped_size(size)) : take_piece(rank_of(size));
}

// The kernel charges more for a new page than it costs to clear an old one, but a long list of
// spares would only add to the peak.
static void free_huge(char *memory, size_t size) {
  const size_t kept = size <= LARGEST_KEPT ? size - size % HUGE_PAGE : 0;
  for (size_t at = 0; at < kept; at += HUGE_PAGE)
    add_spare(memory + at, PIECE_SIZES - 1, true);
  if (kept < size)
    munmap(memory + kept, size - kept);
}

void pages_free(void *memory, size_t size) {
  if (memory && size > HUGE_PAGE)
    free_huge(memory, mapped_size(size));
  else if (memory)
    add_spare(memory, rank_of(size), true);
}

#else

void *pages_alloc(size_t size) {
  void *memory = calloc(1, size);
  if (!memory)
    out_of_memory();
  return memory;
}

void pages_free(void *memory, size_t size) {
  (void)size;
  free(memory);
}

#endif
