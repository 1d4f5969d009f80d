// The loads and stores that the TLB does not answer, and the log that is kept of them.
//
// The TLB answers for the stack, for constants and for reading the heap. So each use of a variable,
// and each store to the heap, comes through here.
#include "emulator/state.h"

enum {
  NULL_AREA = 4096,
  STREAM_SIZE = 272 // at least, for std::ostream
};

static size_t offset_in_page(Address address) {
  return (size_t)(address % GUEST_PAGE);
}

static size_t rest_of_page(Address address, uint64_t size) {
  const size_t left = GUEST_PAGE - offset_in_page(address);
  return size < left ? (size_t)size : left;
}

static Page *page_for(Guest *guest, Address address) {
  Page *page = page_find(guest, address);
  if (guest->space->failure)
    guest_give_up(guest, "%s", guest->space->failure);
  return page;
}

// What is neither mapped nor near null is a device's register, or a variable that is not at hand.
static const char *describe_unmapped(Guest *guest, Address address, const char *verb) {
  const Address highest = guest_word(guest) == 4 ? UINT32_MAX : UINT64_MAX;
  if (address < NULL_AREA || highest - address < NULL_AREA)
    guest_die(guest, "%s through a null pointer", verb);
  if (guest_is_stack(guest, address + STACK_SIZE))
    guest_give_up(guest, "needs more stack than the limit of %d MB", STACK_SIZE >> 20);
  const Stub *stub = space_stub(guest->space, address);
  if (stub && stub->name)
    return str_format(guest->run_arena, "%s, which is not at hand", stub->name);
  return "memory that is not part of the program";
}

static void load_unknown(Guest *guest, const char *source) {
  if (source)
    guest->unknown_source = source;
  if (guest->in_model)
    guest_needs_unknown(guest);
  unknown_taint(guest);
}

static bool read_slots(const Space *space, Address address, void *to, size_t size) {
  const size_t word = space->platform.pointer_size;
  if (address < SLOT_AREA || address - SLOT_AREA + size > space->slots.count * word)
    return false;
  for (size_t i = 0, at = (size_t)(address - SLOT_AREA); i < size; i++, at++)
    ((uint8_t *)to)[i] = (uint8_t)(space->slots.items[at / word] >> 8 * (at % word));
  return true;
}

static void read_unmapped(Guest *guest, Address address, void *to, size_t size) {
  memset(to, 0, size);
  const Space *space = guest->space;
  if (read_slots(space, address, to, size))
    return;
  // UBSan looks for a signature before a function that it calls, and finds none.
  const Stub *stub = space_stub(space, address + STUB_SIZE / 2);
  if ((stub && !stub->is_missing) || (!stub && model_is_shadow(&space->platform, address)))
    return;
  load_unknown(guest, describe_unmapped(guest, address, "reads"));
}

static void check_streams(Guest *guest, Address address) {
  for (size_t i = 0; i < STREAM_COUNT; i++)
    if (guest->space->streams[i] && address - guest->space->streams[i] < STREAM_SIZE)
      guest_require_streams(guest);
}

static void log_access(Guest *guest, const Piece *piece, Address address, bool writes) {
  const RunRequest *request = guest->request;
  if (piece && request->must_wait &&
      request->must_wait(request->context, piece->object,
                         (Place){piece->section, address - piece->start}))
    guest_demand(guest, piece->object);
  check_streams(guest, address);
  const Access access = {(uint32_t)address, writes, guest_moment(guest)};
  VEC_PUSH(guest->run_arena, &guest->run->accesses, access);
}

// NULL for a piece stands for a common variable.
static void use_variable(Guest *guest, Page *page, const Piece *piece, Address address, size_t size,
                         bool writes) {
  if (page->accessed_in != guest->run->serial) {
    page->accessed_in = guest->run->serial;
    memset(page->accessed, 0, sizeof page->accessed);
  }
  const size_t word = guest_word(guest);
  const size_t first = offset_in_page(address);
  for (size_t at = first & ~(word - 1); at < first + size; at += word) {
    uint64_t *bits = &page->accessed[at / 4 / 64];
    const uint64_t bit = UINT64_C(1) << (at / 4 % 64);
    if (!(*bits & bit))
      log_access(guest, piece, page->address + (at < first ? first : at), writes);
    *bits |= bit;
  }
}

static TlbEntry whole_page(const Page *page) {
  return (TlbEntry){page->address, page->now.size, page->now.bytes};
}

static TlbEntry part_of_page(const Page *page, const Piece *piece) {
  const Address start = piece->start > page->address ? piece->start : page->address;
  const Address page_end = page->address + page->now.size;
  const Address end = piece->start + piece->size < page_end ? piece->start + piece->size : page_end;
  return end > start ? (TlbEntry){start, end - start, page->now.bytes + offset_in_page(start)}
                     : (TlbEntry){0};
}

// Notes a read, and gives what the TLB may answer from now on.
static TlbEntry note_read(Guest *guest, Page *page, Address address, size_t size) {
  if (page->kind != PAGE_STATIC || page->region->kind == REGION_PRIVATE)
    return whole_page(page);
  const Piece *piece = page_piece(page, address);
  if (piece && !piece->writable)
    return part_of_page(page, piece);
  if (page->address == THREAD_POINTER && guest->space->platform.processor->tls_below)
    return whole_page(page); // holds no variable, but the stack protector's canary
  if (piece || page->region->kind == REGION_COMMON)
    use_variable(guest, page, piece, address, size, false);
  return (TlbEntry){0};
}

static void read_in_page(Guest *guest, Address address, void *to, size_t size) {
  Page *page = page_for(guest, address);
  if (!page) {
    read_unmapped(guest, address, to, size);
    return;
  }
  const TlbEntry entry = note_read(guest, page, address, size);
  page_read(&page->now, offset_in_page(address), to, size);
  if (page_has_unknown(&page->now, offset_in_page(address), size))
    load_unknown(guest, NULL);
  else if (entry.size && !page->now.unknown)
    tlb_fill(guest, guest->cpu->readable, address, entry);
}

static bool may_be_pointer(const Guest *guest, uint64_t value) {
  return value - guest->heap.start < MOST_GUEST_MEMORY ||
         (value > (uint64_t)NULL_AREA * 16 && space_is_static(guest->space, value));
}

// The characters of a short std::string, which a pointer two words before leads to.
static bool is_own_buffer(const Page *page, size_t at, size_t word) {
  return at >= 2 * word &&
         load_u32(page->now.bytes + at - 2 * word, ORDER_LITTLE) == (uint32_t)(page->address + at);
}

static void log_writes(Guest *guest, const Page *page, size_t first, size_t size) {
  const size_t word = guest_word(guest);
  const bool is_old = page->kind == PAGE_STATIC || page->address + first < guest->heap.run_start;
  Run *run = guest->run;
  for (size_t at = first & ~(word - 1); at < first + size; at += word) {
    const uint8_t *bytes = page->now.bytes + at;
    const uint64_t value =
        word == 8 ? load_u64(bytes, ORDER_LITTLE) : load_u32(bytes, ORDER_LITTLE);
    if ((!is_old && !may_be_pointer(guest, value) && !is_own_buffer(page, at, word)) ||
        run->writes.count >= MOST_LOGGED_WRITES)
      continue;
    const Moment moment = guest_moment(guest);
    VEC_PUSH(guest->run_arena, &run->writes,
             (Write){page->address + at, value, moment.pc, moment.call});
  }
}

// Notes a write to a static page, and says whether it is to a variable of the program.
static bool note_write(Guest *guest, Page *page, Address address, size_t size) {
  const Piece *piece = page_piece(page, address);
  if (!piece && page->region->kind != REGION_COMMON)
    return false;
  use_variable(guest, page, piece, address, size, true);
  return !piece || !guest->space->mappings.items[piece->object->id]->in_runtime;
}

static void write_in_page(Guest *guest, Address address, const void *from, size_t size,
                          bool unknown) {
  Page *page = page_for(guest, address);
  if (!page) {
    if (space_stub(guest->space, address))
      guest_doubt(guest, str_format(guest->run_arena, "writes to %s",
                                    describe_unmapped(guest, address, "writes")));
    else if (!model_is_shadow(&guest->space->platform, address))
      describe_unmapped(guest, address, "writes");
    return;
  }
  const size_t offset = offset_in_page(address);
  const bool is_logged = page->kind == PAGE_HEAP ||
                         (page->kind == PAGE_STATIC && note_write(guest, page, address, size));
  page_make_writable(guest, page, offset + size);
  memcpy(page->now.bytes + offset, from, size);
  if (unknown || page->now.unknown)
    page_mark(guest, page, offset, size, unknown);
  if (is_logged)
    log_writes(guest, page, offset, size);
  else if (page->kind == PAGE_STACK && !page->now.unknown)
    tlb_fill_for_stack(guest, page);
}

// Most sizes are these, and a call of memcpy() would cost more than the rest.
static inline void copy_small(void *to, const void *from, size_t size) {
  if (size == 8)
    memcpy(to, from, 8);
  else if (size == 4)
    memcpy(to, from, 4);
  else if (size == 1)
    memcpy(to, from, 1);
  else
    memcpy(to, from, size);
}

// The usual store that misses the TLB: of known bytes, to a page that this run has written before.
static inline bool write_to_heap(Guest *guest, Address address, const void *from, size_t size) {
  const uint64_t index = (address - guest->heap.start) / GUEST_PAGE;
  Page *page = address - guest->heap.start < guest->heap.end - guest->heap.start
                   ? guest->heap_pages.items[index]
                   : NULL;
  const size_t offset = offset_in_page(address);
  if (!page || page->now.epoch != guest->epoch || page->now.unknown || guest->is_tainted ||
      size > GUEST_PAGE - offset)
    return false;
  copy_small(page->now.bytes + offset, from, size);
  log_writes(guest, page, offset, size);
  return true;
}

void cpu_read(Cpu *cpu, Address address, void *to, size_t size) {
  const TlbEntry *entry = tlb_entry(cpu->readable, address);
  if (size <= GUEST_PAGE && tlb_covers(entry, address, (unsigned)size)) {
    memcpy(to, entry->host + (address - entry->start), size);
    return;
  }
  for (size_t done = 0, part = 0; done < size; done += part) {
    part = rest_of_page(address + done, size - done);
    read_in_page(cpu->guest, address + done, (uint8_t *)to + done, part);
  }
}

void cpu_write(Cpu *cpu, Address address, const void *from, size_t size) {
  const TlbEntry *entry = tlb_entry(cpu->writable, address);
  if (size <= GUEST_PAGE && tlb_covers(entry, address, (unsigned)size)) {
    memcpy(entry->host + (address - entry->start), from, size);
    return;
  }
  if (size && write_to_heap(cpu->guest, address, from, size))
    return;
  for (size_t done = 0, part = 0; done < size; done += part) {
    part = rest_of_page(address + done, size - done);
    write_in_page(cpu->guest, address + done, (const uint8_t *)from + done, part,
                  cpu->guest->is_tainted);
  }
}

// The page of a variable's word that this run has used before, and so need not log again.
static Page *used_variable(const Guest *guest, Address address, size_t size) {
  Page *page = guest->recent_pages[(address >> GUEST_PAGE_BITS) % TLB_SIZE];
  const size_t word = guest_word(guest);
  const size_t at = offset_in_page(address) & ~(word - 1);
  const bool is_used = page && page->address == address - offset_in_page(address) &&
                       page->accessed_in == guest->run->serial &&
                       page->accessed[at / 4 / 64] >> (at / 4 % 64) & 1;
  return is_used && offset_in_page(address) + size <= at + word ? page : NULL;
}

uint64_t cpu_load_slowly(Cpu *cpu, Address address, unsigned size) {
  const Page *page = used_variable(cpu->guest, address, size);
  const size_t offset = offset_in_page(address);
  uint64_t value = 0;
  if (!page || (page->now.unknown && page_has_unknown(&page->now, offset, size)))
    cpu_read(cpu, address, &value, size);
  else if (offset + size <= page->now.size)
    copy_small(&value, page->now.bytes + offset, size);
  else if (offset < page->now.size)
    page_read(&page->now, offset, &value, size);
  return value;
}

void cpu_store_slowly(Cpu *cpu, Address address, unsigned size, uint64_t value) {
  if (!write_to_heap(cpu->guest, address, &value, size))
    cpu_write(cpu, address, &value, size);
}

// A variable is shown a word at a time, since all that is shown counts as read.
Bytes guest_view(Guest *guest, Address address) {
  static const uint8_t zeroes[STUB_SIZE];
  const TlbEntry *entry = tlb_entry(guest->cpu->readable, address);
  uint8_t first = 0;
  if (!tlb_covers(entry, address, 1))
    read_in_page(guest, address, &first, 1);
  if (tlb_covers(entry, address, 1))
    return (Bytes){entry->host + (address - entry->start),
                   (size_t)(entry->start + entry->size - address)};
  const Page *page = page_find(guest, address);
  const size_t offset = offset_in_page(address);
  const size_t size =
      page && !page->now.unknown ? guest_word(guest) - offset % guest_word(guest) : 1;
  if (!page)
    return (Bytes){vec_copy(guest->run_arena, &first, 1, 1), 1};
  return (Bytes){offset + size <= page->now.size ? page->now.bytes + offset : zeroes, size};
}

// At most one page of each.
static void copy_part(Guest *guest, Address to, Address from, size_t size) {
  uint8_t bytes[GUEST_PAGE];
  const TlbEntry *entry = tlb_entry(guest->cpu->readable, from);
  Page *source = tlb_covers(entry, from, (unsigned)size) ? NULL : page_for(guest, from);
  if (!source || !page_has_unknown(&source->now, offset_in_page(from), size)) {
    cpu_read(guest->cpu, from, bytes, size);
    cpu_write(guest->cpu, to, bytes, size);
    return;
  }
  bool unknown[GUEST_PAGE];
  note_read(guest, source, from, size);
  page_read(&source->now, offset_in_page(from), bytes, size);
  for (size_t i = 0; i < size; i++)
    unknown[i] = page_has_unknown(&source->now, offset_in_page(from) + i, 1);
  for (size_t i = 0; i < size; i++)
    write_in_page(guest, to + i, &bytes[i], 1, unknown[i]);
}

static size_t back_to_page(Address end, uint64_t size) {
  const size_t left = offset_in_page(end - 1) + 1;
  return size < left ? (size_t)size : left;
}

void guest_copy(Guest *guest, Address to, Address from, uint64_t size) {
  guest_spend(guest, size / 8);
  if (to - from >= size) {
    for (uint64_t done = 0, part = 0; done < size; done += part) {
      part = rest_of_page(to + done, rest_of_page(from + done, size - done));
      copy_part(guest, to + done, from + done, (size_t)part);
    }
    return;
  }
  for (uint64_t part = 0; size; size -= part) {
    part = back_to_page(to + size, back_to_page(from + size, size));
    copy_part(guest, to + size - part, from + size - part, (size_t)part);
  }
}

static void fill(Guest *guest, Address to, uint8_t byte, uint64_t size, bool unknown) {
  uint8_t bytes[GUEST_PAGE];
  guest_spend(guest, size / 8);
  memset(bytes, byte, size < sizeof bytes ? (size_t)size : sizeof bytes);
  for (uint64_t done = 0, part = 0; done < size; done += part) {
    part = rest_of_page(to + done, size - done);
    write_in_page(guest, to + done, bytes, (size_t)part, unknown);
  }
}

void guest_fill(Guest *guest, Address to, uint8_t byte, uint64_t size) {
  fill(guest, to, byte, size, false);
}

void guest_forget(Guest *guest, Address address, uint64_t size, const char *what) {
  guest->unknown_source = str_copy(guest->run_arena, what);
  fill(guest, address, 0, size, true);
}

Address guest_private(Guest *guest, const char *name, uint64_t size) {
  const Address address = space_variable(guest->space, REGION_PRIVATE, name, size, NULL);
  if (!address)
    guest_give_up(guest, "%s", guest->space->failure);
  return address;
}
