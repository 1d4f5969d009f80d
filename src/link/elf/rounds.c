#include "link/elf/rounds.h"

void rounds_add(Arena *arena, Rounds *rounds, uint32_t position) {
  const bool ahead = rounds->running && position >= rounds->next;
  const uint64_t key = (uint64_t)(rounds->round + !ahead) << 32 | position;
  VEC_PUSH(arena, &rounds->heap, key);
  uint64_t *heap = rounds->heap.items;
  size_t at = rounds->heap.count - 1;
  for (; at > 0 && heap[(at - 1) / 2] > key; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = key;
}

bool rounds_start(Rounds *rounds) {
  rounds->round++;
  rounds->next = 0;
  rounds->running = rounds->heap.count > 0;
  return rounds->running;
}

static void remove_first(Rounds *rounds) {
  uint64_t *heap = rounds->heap.items;
  const size_t count = --rounds->heap.count;
  size_t at = 0;
  for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
    child += child + 1 < count && heap[child + 1] < heap[child];
    if (heap[child] >= heap[count])
      break;
    heap[at] = heap[child];
  }
  heap[at] = heap[count];
}

bool rounds_take(Rounds *rounds, uint32_t *position) {
  rounds->running = rounds->heap.count > 0 && rounds->heap.items[0] >> 32 == rounds->round;
  if (!rounds->running)
    return false;
  *position = (uint32_t)rounds->heap.items[0];
  rounds->next = *position + 1;
  remove_first(rounds);
  return true;
}
