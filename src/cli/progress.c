// The line is redrawn in place, on standard error.
#include "cli/progress.h"

#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

enum {
  DELAY_MS = 500,
  PATH_WIDTH = 50
};

Progress progress_start(Arena *arena) {
  Progress progress = {.arena = arena,
                       .on_terminal = isatty(STDERR_FILENO) && !str_equal(getenv("TERM"), "dumb")};
  clock_gettime(CLOCK_MONOTONIC, &progress.start);
  return progress;
}

void progress_show(Progress *progress, const char *doing, size_t done, size_t total,
                   const char *path) {
  const struct timespec *start = &progress->start;
  struct timespec now;
  if (!progress->on_terminal || clock_gettime(CLOCK_MONOTONIC, &now) != 0 ||
      (now.tv_sec - start->tv_sec) * 1000 + (now.tv_nsec - start->tv_nsec) / 1000000 < DELAY_MS)
    return;
  progress->is_shown = true;
  fprintf(stderr, "\r\x1b[K%s %zu/%zu %s", doing, done + 1, total,
          text_shorten(progress->arena, text_safe(progress->arena, path), PATH_WIDTH));
}

void progress_clear(Progress *progress) {
  if (progress->is_shown)
    fputs("\r\x1b[K", stderr);
  progress->is_shown = false;
}
