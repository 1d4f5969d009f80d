// Reading a guest's memory without its noticing.
#include "emulator/state.h"

static const PageContents *contents_in(const Guest *guest, const Page *page, Epoch epoch) {
  const bool is_copied = page->now.epoch == guest->epoch && page->kind != PAGE_STACK;
  return epoch == EPOCH_BEFORE && is_copied ? &guest->journal.items[page->journal_entry].contents
                                            : &page->now;
}

bool guest_peek(Guest *guest, Epoch epoch, Address address, void *to, size_t size) {
  bool is_whole = true;
  for (size_t done = 0, part = 0; done < size; done += part) {
    const size_t offset = (size_t)((address + done) % GUEST_PAGE);
    part = size - done < GUEST_PAGE - offset ? size - done : GUEST_PAGE - offset;
    const Page *page = page_find(guest, address + done);
    const PageContents *contents = page ? contents_in(guest, page, epoch) : &(PageContents){0};
    uint8_t *bytes = (uint8_t *)to + done;
    page_read(contents, offset, bytes, part);
    is_whole &= page != NULL;
    for (size_t i = 0; contents->unknown && i < part; i++)
      if (page_has_unknown(contents, offset + i, 1)) {
        bytes[i] = 0;
        is_whole = false;
      }
  }
  return is_whole;
}

const uint8_t *guest_peek_in_place(Guest *guest, Epoch epoch, Address address, size_t size) {
  static const uint8_t zeroes[GUEST_PAGE];
  const Page *page = page_find(guest, address);
  const PageContents *contents = page ? contents_in(guest, page, epoch) : NULL;
  const size_t offset = (size_t)(address % GUEST_PAGE);
  if (!contents || contents->unknown || size > GUEST_PAGE - offset)
    return NULL;
  if (offset >= contents->size)
    return zeroes;
  return offset + size <= contents->size ? contents->bytes + offset : NULL;
}

uint64_t guest_peek_word(Guest *guest, Epoch epoch, Address address) {
  const uint8_t *bytes = guest_peek_in_place(guest, epoch, address, guest_word(guest));
  if (bytes)
    return guest_word(guest) == 8 ? load_u64(bytes, ORDER_LITTLE) : load_u32(bytes, ORDER_LITTLE);
  uint64_t word = 0;
  guest_peek(guest, epoch, address, &word, guest_word(guest));
  return word;
}

static bool is_old_variable(const Guest *guest, Page *page, Address address) {
  if (page->kind == PAGE_HEAP)
    return address < guest->heap.run_start;
  const Piece *piece = page_piece(page, address);
  return piece ? !guest->space->mappings.items[piece->object->id]->in_runtime
               : page->region->kind == REGION_COMMON;
}

static bool differs(const uint8_t *a, const uint8_t *b, size_t word) {
  return word == 8 ? load_u64(a, ORDER_LITTLE) != load_u64(b, ORDER_LITTLE)
                   : load_u32(a, ORDER_LITTLE) != load_u32(b, ORDER_LITTLE);
}

static void add_changes(Guest *guest, const Undo *undo, Arena *arena, Addresses *changed) {
  Page *page = undo->page;
  const size_t word = guest_word(guest);
  uint8_t padded[GUEST_PAGE];
  const uint8_t *before = undo->contents.size < page->now.size ? padded : undo->contents.bytes;
  if (before == padded)
    page_read(&undo->contents, 0, padded, page->now.size);
  for (size_t line = 0; line < page->now.size; line += 64) {
    if (memcmp(before + line, page->now.bytes + line, 64) == 0)
      continue;
    for (size_t at = line; at < line + 64; at += word)
      if (differs(before + at, page->now.bytes + at, word) &&
          is_old_variable(guest, page, page->address + at))
        VEC_PUSH(arena, changed, page->address + at);
  }
}

static int compare_pages(const void *left, const void *right) {
  return ORDER_OF(((const Undo *)left)->page->address, ((const Undo *)right)->page->address);
}

// A run has one entry in the journal for each page, so the pages' order is that of the words.
Addresses guest_changed_words(Guest *guest, Arena *arena) {
  VEC(Undo) pages = {0};
  for (size_t i = guest->run_journal; i < guest->journal.count; i++) {
    const Undo *undo = &guest->journal.items[i];
    if (undo->page &&
        (undo->page->kind == PAGE_STATIC || undo->page->address < guest->heap.run_start))
      VEC_PUSH(arena, &pages, *undo);
  }
  VEC_SORT(&pages, compare_pages);
  Addresses changed = {0};
  VEC_EACH (undo, &pages)
    add_changes(guest, undo, arena, &changed);
  return changed;
}
