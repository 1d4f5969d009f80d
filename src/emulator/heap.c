// The guest's heap. Its blocks are what entries are made of, so their bounds are kept outside guest
// memory, where no guest can spoil them.
//
// The heap only grows, and what a run allocates lies above all that is older. Most blocks are
// temporaries, so a run reuses the small ones that it has itself freed.
#include "emulator/state.h"

// A pointer to the end of a block must not be one to the next.
static uint64_t room_for(uint64_t size) {
  return (size + HEAP_UNIT) & ~(uint64_t)(HEAP_UNIT - 1);
}

void heap_begin_run(Guest *guest) {
  guest->heap.run_start = guest->heap.end;
  for (size_t i = 0; i < COUNT_OF(guest->heap.reusable); i++)
    guest->heap.reusable[i].count = 0;
}

// How many stretches of this size the heap reaches into.
static size_t heap_extent(const Heap *heap, size_t stretch) {
  return (size_t)((heap->end - heap->start + stretch - 1) / stretch);
}

void heap_truncate(Guest *guest, Snapshot snapshot) {
  Heap *heap = &guest->heap;
  heap->blocks.count = snapshot.heap_blocks;
  heap->end = snapshot.heap_end;
  heap->first_blocks.count = heap_extent(heap, HEAP_LINE);
  heap_begin_run(guest);
}

static HeapBlock *grow(Guest *guest, uint64_t room, uint64_t alignment) {
  Heap *heap = &guest->heap;
  const Address start = (heap->end + alignment - 1) & ~(alignment - 1);
  if (start - heap->start + room > MOST_GUEST_MEMORY)
    guest_give_up(guest, "allocates more than the limit of %d MB", MOST_GUEST_MEMORY >> 20);
  heap->end = start + room;
  while (heap->first_blocks.count < heap_extent(heap, HEAP_LINE))
    VEC_PUSH(guest->arena, &heap->first_blocks, (uint32_t)heap->blocks.count);
  VEC_EXTEND(guest->arena, &guest->heap_pages, heap_extent(heap, GUEST_PAGE));
  VEC_PUSH(guest->arena, &heap->blocks, (HeapBlock){.start = start});
  return &VEC_LAST(&heap->blocks);
}

static void clear(Guest *guest, Address address, size_t size) {
  for (size_t part = 0; size; address += part, size -= part) {
    Page *page = page_find(guest, address);
    const size_t offset = (size_t)(address % GUEST_PAGE);
    part = size < GUEST_PAGE - offset ? size : GUEST_PAGE - offset;
    page_make_writable(guest, page, GUEST_PAGE);
    memset(page->now.bytes + offset, 0, part);
    page_mark(guest, page, offset, part, false);
  }
}

Address guest_allocate(Guest *guest, uint64_t size, uint64_t alignment) {
  if (size > MOST_GUEST_MEMORY || alignment > MOST_GUEST_MEMORY || alignment & (alignment - 1))
    guest_give_up(guest, "allocates more than the limit of %d MB", MOST_GUEST_MEMORY >> 20);
  Heap *heap = &guest->heap;
  const uint64_t room = room_for(size);
  HeapBlock *block = NULL;
  if (room <= LARGEST_REUSED && alignment <= HEAP_UNIT && heap->reusable[room / HEAP_UNIT].count) {
    __typeof__(*heap->reusable) *list = &heap->reusable[room / HEAP_UNIT];
    block = &heap->blocks.items[list->items[--list->count]];
    clear(guest, block->start, (size_t)room);
  } else {
    block = grow(guest, room, alignment > HEAP_UNIT ? alignment : HEAP_UNIT);
  }
  *block = (HeapBlock){.start = block->start,
                       .size = (uint32_t)size,
                       .run = guest->run->serial,
                       .time = (uint32_t)guest->run->writes.count};
  return block->start;
}

HeapBlock *guest_heap_block(const Guest *guest, Address address) {
  const Heap *heap = &guest->heap;
  if (address - heap->start >= heap->end - heap->start)
    return NULL;
  HeapBlock *block =
      &heap->blocks.items[heap->first_blocks.items[(address - heap->start) / HEAP_LINE]];
  while (block < &VEC_LAST(&heap->blocks) && block[1].start <= address)
    block++;
  return address == block->start || address - block->start < block->size ? block : NULL;
}

static HeapBlock *live_block(const Guest *guest, Address start) {
  HeapBlock *block = guest_heap_block(guest, start);
  return block && block->start == start && !block->is_free ? block : NULL;
}

void guest_free(Guest *guest, Address block) {
  HeapBlock *record = live_block(guest, block);
  if (!record)
    return;
  Heap *heap = &guest->heap;
  const size_t index = (size_t)(record - heap->blocks.items);
  record->is_free = true;
  if (block < heap->run_start) {
    VEC_PUSH(guest->arena, &guest->journal, (Undo){.block = index});
    VEC_PUSH(guest->run_arena, &guest->run->freed, block);
  } else if (room_for(record->size) <= LARGEST_REUSED) {
    VEC_PUSH(guest->arena, &heap->reusable[room_for(record->size) / HEAP_UNIT], (uint32_t)index);
  }
}

uint64_t guest_block_size(const Guest *guest, Address block) {
  const HeapBlock *record = live_block(guest, block);
  return record ? record->size : 0;
}

Address guest_reallocate(Guest *guest, Address block, uint64_t size) {
  const uint64_t old_size = guest_block_size(guest, block);
  const Address moved = guest_allocate(guest, size, HEAP_UNIT);
  guest_copy(guest, moved, block, old_size < size ? old_size : size);
  guest_free(guest, block);
  return moved;
}
