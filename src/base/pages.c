// Huge pages where the system has them, and calloc() elsewhere.
#define _DEFAULT_SOURCE
#include "base/pages.h"

#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

static void *from_heap(size_t size) {
  void *memory = calloc(1, size);
  if (!memory)
    out_of_memory();
  return memory;
}

#if defined(MADV_HUGEPAGE) && !SANITIZED

enum {
  HUGE_PAGE = 2 << 20,
  LARGEST_PAGE = 64 << 10 // a multiple of every usual size of ordinary pages
};

static size_t mapped_size(size_t size) {
  return (size + LARGEST_PAGE - 1) & ~(size_t)(LARGEST_PAGE - 1);
}

// Only an aligned range can be a huge page, so this maps too much and trims both ends.
void *pages_alloc(size_t size) {
  if (size < HUGE_PAGE)
    return from_heap(size);
  size = mapped_size(size);
  char *start =
      mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    out_of_memory();
  const size_t skipped = -(uintptr_t)start % HUGE_PAGE;
  if (skipped)
    munmap(start, skipped);
  munmap(start + skipped + size, HUGE_PAGE - skipped);
  madvise(start + skipped, size, MADV_HUGEPAGE);
  return start + skipped;
}

void pages_free(void *memory, size_t size) {
  if (size < HUGE_PAGE)
    free(memory);
  else if (memory)
    munmap(memory, mapped_size(size));
}

#else

void *pages_alloc(size_t size) {
  return from_heap(size);
}

void pages_free(void *memory, size_t size) {
  (void)size;
  free(memory);
}

#endif
