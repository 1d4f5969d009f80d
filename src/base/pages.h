// Zeroed memory for arenas and large tables. A large audit touches hundreds of megabytes once, and
// a fault for each 4 KiB would cost a tenth of its time. So this asks for huge pages.
#ifndef REGAUDIT_BASE_PAGES_H
#define REGAUDIT_BASE_PAGES_H

#include <stddef.h>

// AddressSanitizer sees an overrun only where a block from the heap ends, so under it each
// allocation has one.
#if defined(__SANITIZE_ADDRESS__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED __has_feature(address_sanitizer)
#else
#define SANITIZED 0
#endif

enum {
  HUGE_PAGE = 2 << 20
};

// Never returns NULL. Up to HUGE_PAGE, a size that is a power of two wastes nothing.
void *pages_alloc(size_t size) __attribute__((returns_nonnull));

// `size` is the one that was asked for. NULL is ignored.
void pages_free(void *memory, size_t size);

#endif
