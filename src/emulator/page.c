// A guest's pages. Each is copied when it is first written in an epoch, and the old copy goes into
// a journal. That one mechanism gives snapshots, and tells what a run has changed.
#include "emulator/state.h"

enum {
  STACK_PAGES_IN_A_ROW = 32
};

static Page *new_page(Guest *guest, PageKind kind, Address address) {
  Page *page = ARENA_NEW(guest->arena, Page);
  page->kind = kind;
  page->address = address;
  return page;
}

static Page *static_page(Guest *guest, Address address) {
  Page *page = pair_map_get(&guest->static_pages, address, 0);
  const Region *region = page ? NULL : space_region(guest->space, address);
  if (!region)
    return page;
  const Bytes bytes = space_page(guest->space, region, address);
  page = new_page(guest, PAGE_STATIC, address);
  page->region = region;
  page->now = (PageContents){.bytes = (uint8_t *)bytes.data, .size = (uint32_t)bytes.size};
  if (!guest->space->failure)
    pair_map_put(guest->arena, &guest->static_pages, address, 0, page);
  return page;
}

static uint8_t *stack_bytes(Guest *guest, size_t index) {
  if (index >= STACK_PAGES_IN_A_ROW)
    return ARENA_ARRAY(guest->arena, uint8_t, GUEST_PAGE);
  if (!guest->stack_bytes)
    guest->stack_bytes = arena_alloc(guest->arena, STACK_PAGES_IN_A_ROW, GUEST_PAGE);
  return guest->stack_bytes + (STACK_PAGES_IN_A_ROW - 1 - index) * GUEST_PAGE;
}

static size_t stack_index(const Guest *guest, Address page) {
  return (size_t)((guest->stack_top - page) / GUEST_PAGE) - 1;
}

// The stack starts out clean in each run, so it is neither copied nor journaled.
static Page *stack_page(Guest *guest, Address address) {
  const size_t index = stack_index(guest, address);
  VEC_EXTEND(guest->arena, &guest->stack_pages, index + 1);
  if (index >= guest->stack_pages_used)
    guest->stack_pages_used = index + 1;
  Page **page = &guest->stack_pages.items[index];
  if (!*page) {
    *page = new_page(guest, PAGE_STACK, address);
    (*page)->now = (PageContents){.bytes = stack_bytes(guest, index), .size = GUEST_PAGE};
  }
  return *page;
}

bool guest_is_stack(const Guest *guest, Address address) {
  return guest->stack_top - address - 1 < STACK_SIZE;
}

Page *page_find(Guest *guest, Address address) {
  address &= ~(Address)(GUEST_PAGE - 1);
  guest->space->failure = NULL;
  if (address - guest->heap.start < guest->heap.end - guest->heap.start) {
    Page **page = &guest->heap_pages.items[(address - guest->heap.start) / GUEST_PAGE];
    return *page ? *page : (*page = new_page(guest, PAGE_HEAP, address));
  }
  if (guest_is_stack(guest, address))
    return stack_page(guest, address);
  Page **recent = &guest->recent_pages[(address >> GUEST_PAGE_BITS) % TLB_SIZE];
  if (*recent && (*recent)->address == address)
    return *recent;
  Page *page = static_page(guest, address);
  if (page && !guest->space->failure)
    *recent = page;
  return page;
}

const Piece *page_piece(Page *page, Address address) {
  if (!page->piece || address - page->piece->start >= page->piece->size)
    page->piece = page->region ? region_piece(page->region, address) : NULL;
  return page->piece;
}

static uint8_t *take_bytes(Guest *guest, size_t size) {
  const bool whole = size == GUEST_PAGE;
  if (guest->spare_pages[whole].count)
    return guest->spare_pages[whole].items[--guest->spare_pages[whole].count];
  if (guest->bytes_in_pages > MOST_GUEST_MEMORY)
    guest_give_up(guest, "writes to more memory than the limit of %d MB", MOST_GUEST_MEMORY >> 20);
  guest->bytes_in_pages += size;
  return ARENA_ARRAY(guest->arena, uint8_t, size);
}

static void recycle(Guest *guest, const PageContents *contents) {
  if (contents->epoch)
    VEC_PUSH(guest->arena, &guest->spare_pages[contents->size == GUEST_PAGE], contents->bytes);
}

void page_make_writable(Guest *guest, Page *page, size_t size) {
  const PageContents old = page->now;
  if (page->kind == PAGE_STACK || (old.epoch == guest->epoch && old.size >= size))
    return;
  const bool is_small = page->kind == PAGE_STATIC && size <= SMALL_PAGE && old.size <= SMALL_PAGE;
  PageContents copy = {.size = is_small ? SMALL_PAGE : GUEST_PAGE, .epoch = guest->epoch};
  copy.bytes = take_bytes(guest, copy.size);
  page_read(&old, 0, copy.bytes, copy.size);
  if (old.unknown)
    copy.unknown = vec_copy(guest->arena, old.unknown, GUEST_PAGE / 8, 1);
  page->now = copy;
  if (old.epoch == guest->epoch) {
    recycle(guest, &old);
  } else {
    page->journal_entry = guest->journal.count;
    VEC_PUSH(guest->arena, &guest->journal, (Undo){.page = page, .contents = old});
  }
  const size_t index = (page->address >> GUEST_PAGE_BITS) % TLB_SIZE;
  guest->cpu->readable[index] = guest->cpu->writable[index] = (TlbEntry){0};
}

void page_read(const PageContents *contents, size_t offset, void *to, size_t size) {
  const size_t left = offset < contents->size ? contents->size - offset : 0;
  const size_t present = left < size ? left : size;
  if (present)
    memcpy(to, contents->bytes + offset, present);
  if (present < size)
    memset((uint8_t *)to + present, 0, size - present);
}

bool page_has_unknown(const PageContents *contents, size_t offset, size_t size) {
  for (size_t at = offset; contents->unknown && at < offset + size; at++)
    if (contents->unknown[at / 8] >> at % 8 & 1)
      return true;
  return false;
}

void page_mark(Guest *guest, Page *page, size_t offset, size_t size, bool unknown) {
  if (!page->now.unknown && !unknown)
    return;
  if (!page->now.unknown) {
    page->now.unknown = ARENA_ARRAY(guest->arena, uint8_t, GUEST_PAGE / 8);
    tlb_flush(guest);
  }
  for (size_t at = offset; at < offset + size; at++) {
    uint8_t *bits = &page->now.unknown[at / 8];
    *bits = (uint8_t)((*bits & ~(1U << at % 8)) | (unsigned)unknown << at % 8);
  }
}

void tlb_fill(Guest *guest, TlbEntry *tlb, Address address, TlbEntry entry) {
  const size_t index = (address >> GUEST_PAGE_BITS) % TLB_SIZE;
  tlb[index] = entry;
  if (!guest->is_tlb_filled[index])
    VEC_PUSH(guest->arena, &guest->filled_tlb, (uint16_t)index);
  guest->is_tlb_filled[index] = true;
}

static bool is_plain_stack(const Guest *guest, size_t index) {
  const Page *page = index < guest->stack_pages_used ? guest->stack_pages.items[index] : NULL;
  return index < STACK_PAGES_IN_A_ROW && page && !page->now.unknown;
}

// Cpu.stack takes in the neighbours that this run has used, and that hold nothing unknown.
void tlb_fill_for_stack(Guest *guest, const Page *page) {
  tlb_fill(guest, guest->cpu->writable, page->address,
           (TlbEntry){page->address, GUEST_PAGE, page->now.bytes});
  size_t top = stack_index(guest, page->address);
  size_t bottom = top;
  if (!is_plain_stack(guest, top))
    return;
  while (top && is_plain_stack(guest, top - 1))
    top--;
  while (is_plain_stack(guest, bottom + 1))
    bottom++;
  const Page *lowest = guest->stack_pages.items[bottom];
  guest->cpu->stack =
      (TlbEntry){lowest->address, (bottom + 1 - top) * GUEST_PAGE - STACK_SLACK, lowest->now.bytes};
}

void tlb_flush(Guest *guest) {
  guest->cpu->stack.size = 0;
  VEC_EACH (index, &guest->filled_tlb) {
    guest->cpu->readable[*index] = guest->cpu->writable[*index] = (TlbEntry){0};
    guest->is_tlb_filled[*index] = false;
  }
  guest->filled_tlb.count = 0;
}

// A pointer that an earlier run left on the stack could be copied, as padding, into an entry.
static void clean_stack(Guest *guest) {
  for (size_t i = 0; i < guest->stack_pages_used; i++) {
    Page *page = guest->stack_pages.items[i];
    if (page) {
      memset(page->now.bytes, 0, GUEST_PAGE);
      page->now.unknown = NULL;
    }
  }
  guest->stack_pages_used = 0;
}

// The journal outlives a commit until the next run, so that the last run can still be inspected.
static void forget_history(Guest *guest) {
  if (guest->snapshots)
    return;
  VEC_EACH (undo, &guest->journal)
    if (undo->page)
      recycle(guest, &undo->contents);
  guest->journal.count = guest->run_journal = 0;
}

void memory_begin_run(Guest *guest) {
  forget_history(guest);
  guest->run_journal = guest->journal.count;
  guest->epoch++;
  tlb_flush(guest);
  clean_stack(guest);
}

Snapshot guest_snapshot(Guest *guest) {
  forget_history(guest);
  guest->snapshots++;
  return (Snapshot){guest->journal.count, guest->heap.blocks.count, guest->heap.end};
}

void guest_commit(Guest *guest) {
  guest->snapshots--;
}

void guest_restore(Guest *guest, Snapshot snapshot) {
  while (guest->journal.count > snapshot.journal) {
    const Undo *undo = &guest->journal.items[--guest->journal.count];
    if (undo->page) {
      recycle(guest, &undo->page->now);
      undo->page->now = undo->contents;
    } else {
      guest->heap.blocks.items[undo->block].is_free = false;
    }
  }
  heap_truncate(guest, snapshot);
  guest->run_journal = guest->journal.count;
  guest->epoch++;
  guest->snapshots--;
  tlb_flush(guest);
}
