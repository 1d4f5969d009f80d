// The tables are read in guest memory, where they are relocated like any other section.
#include "emulator/libc/unwind_tables.h"

enum {
  ENCODING_ULEB = 0x01,
  ENCODING_SIGNED = 0x08,
  ENCODING_PC_RELATIVE = 0x10,
  ENCODING_INDIRECT = 0x80
};

uint64_t take_fixed(GuestCursor *cursor, unsigned size) {
  guest_spend(cursor->guest, 1);
  cursor->at += size;
  return cpu_load(guest_cpu(cursor->guest), cursor->at - size, size);
}

static uint64_t read_leb(GuestCursor *cursor, bool is_signed) {
  uint64_t value = 0, byte = 0x80;
  unsigned shift = 0;
  for (; byte & 0x80 && shift < 64; shift += 7) {
    byte = take_fixed(cursor, 1);
    value |= (byte & 0x7f) << shift;
  }
  return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

uint64_t take_uleb(GuestCursor *cursor) {
  return read_leb(cursor, false);
}

int64_t take_sleb(GuestCursor *cursor) {
  return (int64_t)read_leb(cursor, true);
}

unsigned encoding_size(const Guest *guest, unsigned encoding) {
  const unsigned sizes[8] = {word_size(guest), 0, 2, 4, 8};
  return sizes[encoding & 7];
}

uint64_t take_encoded(GuestCursor *cursor, unsigned encoding) {
  const Address field = cursor->at;
  const unsigned size = encoding_size(cursor->guest, encoding);
  uint64_t value = size ? take_fixed(cursor, size) : read_leb(cursor, encoding & ENCODING_SIGNED);
  if (size && encoding & ENCODING_SIGNED)
    value = (uint64_t)signed_of_size(value, size);
  if (value && encoding & ENCODING_PC_RELATIVE)
    value = unsigned_of_size(value + field, word_size(cursor->guest));
  return value && encoding & ENCODING_INDIRECT ? load_word(cursor->guest, value) : value;
}

// A search for the call at `pc` in one section of its object.
typedef struct Search {
  Guest *guest;
  Address pc;
  Target call;
  const Section *section;
  Address start;
  Address end;
} Search;

typedef bool Searcher(const Search *search, UnwindEntry *entry);

// In each section whose name is `name`, with or without a suffix for one function.
static bool search_sections(Search search, const char *name, Searcher *searcher,
                            UnwindEntry *entry) {
  const Contents *contents = object_contents(search.call.object);
  guest_spend(search.guest, contents->sections.count / 8);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    search.section = &contents->sections.items[i];
    const char *rest = str_after(search.section->name, name);
    if (!rest || *rest == '_')
      continue;
    search.start = guest_address(search.guest, search.call.object, (Place){i, 0});
    search.end = search.start + search.section->size;
    *entry = (UnwindEntry){0};
    if (searcher(&search, entry))
      return true;
  }
  return false;
}

static Address at_offset(const Search *search, Address base, Address field) {
  return base + (uint64_t)(int64_t)load_int(search->guest, field);
}

// A table may name a function by a global symbol, which stands for a stub.
static Address code_address(Guest *guest, Address address) {
  const Target target = guest_target(guest, address);
  return target.object ? guest_address(guest, target.object, target.place) : address;
}

static _Noreturn void give_up_unread(Guest *guest) {
  guest_give_up(guest, "throws an exception through code whose unwind tables are not read");
}

// ---- .eh_frame

typedef struct CommonEntry {
  uint64_t code_unit;
  unsigned address_encoding;
  unsigned lsda_encoding;
} CommonEntry;

static CommonEntry read_common_entry(Guest *guest, Address address) {
  const char *augmentation = read_text(guest, address + 9);
  GuestCursor cursor = {guest, address + 10 + strlen(augmentation)};
  CommonEntry common = {take_uleb(&cursor), 0, ENCODING_OMITTED};
  take_sleb(&cursor); // the unit of data
  take_uleb(&cursor); // the return address's register
  for (const char *letter = augmentation; *letter; letter++)
    if (*letter == 'z')
      take_uleb(&cursor);
    else if (*letter == 'P')
      take_encoded(&cursor, take_fixed(&cursor, 1) & ~(unsigned)ENCODING_INDIRECT);
    else if (*letter == 'L')
      common.lsda_encoding = (unsigned)take_fixed(&cursor, 1);
    else if (*letter == 'R')
      common.address_encoding = (unsigned)take_fixed(&cursor, 1);
  return common;
}

// Steps through the call frame instructions for the last DW_CFA_GNU_args_size within `distance`.
static uint64_t pushed_arguments(GuestCursor *cursor, Address end, uint64_t distance,
                                 uint64_t unit) {
  enum {
    ADVANCE = 0x40,
    OFFSET = 0x80,
    ARGUMENTS_SIZE = 0x2e
  };
  // By opcode: a digit is an advance of that many bytes, `u` a LEB128 and `b` a block.
  static const char operands[0x40][3] = {"",   "",   "1",  "2", "4",  "uu", "u", "u",
                                         "u",  "uu", "",   "",  "uu", "u",  "u", "b",
                                         "ub", "uu", "uu", "u", "uu", "uu", "ub"};
  uint64_t size = 0;
  for (uint64_t location = 0; cursor->at < end && location <= distance;) {
    const uint64_t opcode = take_fixed(cursor, 1);
    if (opcode == ARGUMENTS_SIZE)
      size = take_uleb(cursor);
    if ((opcode & 0xc0) == ADVANCE)
      location += (opcode - ADVANCE) * unit;
    const char *kind = opcode < ADVANCE ? operands[opcode] : (opcode & 0xc0) == OFFSET ? "u" : "";
    for (; *kind; kind++) {
      const uint64_t value =
          *kind <= '9' ? take_fixed(cursor, (unsigned)(*kind - '0')) : take_uleb(cursor);
      location += *kind <= '9' ? value * unit : 0;
      cursor->at += *kind == 'b' ? value : 0;
    }
  }
  return size;
}

static bool read_description(const Search *search, Address address, UnwindEntry *entry) {
  GuestCursor cursor = {search->guest, address};
  const Address end = address + 4 + take_fixed(&cursor, 4);
  const uint64_t to_common = end > address + 4 ? take_fixed(&cursor, 4) : 0;
  if (!to_common)
    return false;
  const CommonEntry common = read_common_entry(search->guest, address + 4 - to_common);
  entry->function = take_encoded(&cursor, common.address_encoding);
  if (guest_format(search->guest) == FORMAT_MACHO)
    entry->function = code_address(search->guest, entry->function);
  if (search->pc - entry->function >= take_encoded(&cursor, common.address_encoding & 7))
    return false;
  if (common.lsda_encoding == ENCODING_OMITTED)
    return true;
  const uint64_t size = take_uleb(&cursor);
  GuestCursor instructions = {search->guest, cursor.at + size};
  entry->lsda = take_encoded(&cursor, common.lsda_encoding);
  entry->pushed_arguments =
      pushed_arguments(&instructions, end, search->pc - entry->function, common.code_unit);
  return true;
}

static bool search_frames(const Search *search, UnwindEntry *entry) {
  for (Address at = search->start; at < search->end;
       at += 4 + (uint32_t)load_int(search->guest, at))
    if (read_description(search, at, entry))
      return true;
  return false;
}

// A header of 12 bytes, and sorted pairs of a function and its description.
static bool search_frame_index(const Search *search, UnwindEntry *entry) {
  const Address table = search->start + 12;
  uint64_t low = 0;
  for (uint64_t high = search->end > table ? (search->end - table) / 8 : 0; low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    if (at_offset(search, search->start, table + middle * 8) <= search->pc)
      low = middle + 1;
    else
      high = middle;
  }
  return low &&
         read_description(search, at_offset(search, search->start, table + low * 8 - 4), entry);
}

// ---- ARM's index: pairs of a function, and its unwinding or an offset to that

static Address follow_31_bits(Guest *guest, Address field) {
  return (uint32_t)(field + (uint64_t)((int32_t)((uint32_t)load_int(guest, field) << 1) >> 1));
}

static bool search_arm_index(const Search *search, UnwindEntry *entry) {
  Guest *guest = search->guest;
  const Address section =
      guest_address(guest, search->call.object, (Place){search->call.place.section, 0});
  Address found = 0;
  for (Address at = search->start; at + 8 <= search->end; at += 8) {
    guest_spend(guest, 1);
    if ((follow_31_bits(guest, at) & ~(Address)1) - section <= search->pc - section)
      found = at;
  }
  if (!found || load_int(guest, found + 4) < 0 || load_int(guest, found + 4) == 1)
    return found;
  const Address table = follow_31_bits(guest, found + 4);
  if (load_int(guest, table) >= 0)
    *entry = (UnwindEntry){.function = follow_31_bits(guest, found) & ~(Address)1,
                           .lsda = table + 8 + 4 * cpu_load(guest_cpu(guest), table + 7, 1),
                           .has_arm_types = true};
  return true;
}

// ---- Mach-O

// What has no compact form is in __eh_frame, which for x86 has no relocations.
static bool search_compact_entries(const Search *search, UnwindEntry *entry) {
  enum {
    ENTRY_SIZE = 32,
    DWARF_ON_ARM = 3,
    DWARF_ON_X86 = 4
  };
  Guest *guest = search->guest;
  const int32_t dwarf =
      guest_abi(guest)->link_register == NO_REGISTER ? DWARF_ON_X86 : DWARF_ON_ARM;
  for (Address at = search->start; at + ENTRY_SIZE <= search->end; at += ENTRY_SIZE) {
    guest_spend(guest, 1);
    entry->function = code_address(guest, load_word(guest, at));
    if (search->pc - entry->function >= (uint32_t)load_int(guest, at + 8))
      continue;
    entry->lsda = load_word(guest, at + 24);
    if ((load_int(guest, at + 12) >> 24 & 15) == dwarf &&
        (dwarf == DWARF_ON_X86 ||
         !search_sections(*search, "__TEXT,__eh_frame", search_frames, entry)))
      give_up_unread(guest);
    return true;
  }
  return false;
}

// Its index brackets pairs of a function and an LSDA. They count from the start of the file.
static bool search_unwind_info(const Search *search, UnwindEntry *entry) {
  Guest *guest = search->guest;
  Object *image = search->call.object;
  const Address base = search->start - (uint64_t)(search->section->bytes.data - image->bytes.data);
  const Address index = at_offset(search, search->start, search->start + 20);
  const Address last = index + 12 * ((uint64_t)load_int(guest, search->start + 24) - 1);
  Extent function = {0};
  if (!object_function_at(image, search->call.place, &function))
    give_up_unread(guest);
  entry->function = guest_address(guest, image, function.start);
  const Address end = at_offset(search, search->start, last + 8);
  for (Address at = at_offset(search, search->start, index + 8); at < end; at += 8) {
    guest_spend(guest, 1);
    if (at_offset(search, base, at) == entry->function)
      entry->lsda = at_offset(search, base, at + 4);
  }
  return true;
}

// ---- Windows on x86-64. `lsda` is whatever follows the handler's address.

static Address image_base(Guest *guest, Address code) {
  const Target target = guest_target(guest, code);
  if (target.object->kind == OBJECT_RELOCATABLE)
    return IMAGE_BASE;
  return code - (target_section(target)->address + target.place.offset - target.object->image_base);
}

static bool search_function_table(const Search *search, UnwindEntry *entry) {
  enum {
    ENTRY_SIZE = 12,
    HAS_HANDLER = 3 << 3
  };
  Guest *guest = search->guest;
  if (search->call.object->machine != MACHINE_X86_64)
    give_up_unread(guest);
  const Address base = image_base(guest, search->pc);
  for (Address at = search->start; at + ENTRY_SIZE <= search->end; at += ENTRY_SIZE) {
    guest_spend(guest, 1);
    entry->function = code_address(guest, at_offset(search, base, at));
    if (search->pc - entry->function >=
        (uint32_t)load_int(guest, at + 4) - (uint32_t)load_int(guest, at))
      continue;
    const Address info = at_offset(search, base, at + 8);
    const uint32_t head = (uint32_t)load_int(guest, info);
    if (head & HAS_HANDLER)
      entry->lsda = info + 8 + 2 * round_up(head >> 16 & 0xff, 2);
    return true;
  }
  return false;
}

// ---- All formats

static const struct {
  const char *section;
  Searcher *search;
} tables[] = {{".eh_frame_hdr", search_frame_index},
              {".ARM.exidx", search_arm_index},
              {".eh_frame", search_frames},
              {"__LD,__compact_unwind", search_compact_entries},
              {"__TEXT,__unwind_info", search_unwind_info},
              {".pdata", search_function_table}};

UnwindEntry unwind_entry(Guest *guest, Address return_address) {
  const Address pc = without_mode(guest, return_address) - 1;
  Search search = {.guest = guest, .pc = pc, .call = guest_target(guest, pc)};
  if (!search.call.object)
    return (UnwindEntry){0};
  UnwindEntry entry = {0};
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    if (search_sections(search, tables[i].section, tables[i].search, &entry))
      return entry;
  // An image may have lost its section headers, and 32-bit Windows links its handlers on the stack.
  const Object *object = search.call.object;
  if (object->kind != OBJECT_RELOCATABLE ||
      (object->format == FORMAT_COFF && object->pointer_size == 4))
    give_up_unread(guest);
  return (UnwindEntry){0};
}

bool unwind_has_try_block(Guest *guest, Address return_address) {
  enum {
    TRY_BLOCK_COUNT = 12, // in version 3's FuncInfo
    HAS_TRY_BLOCKS = 0x10 // in version 4's
  };
  const Address data = unwind_entry(guest, return_address).lsda;
  if (!data)
    return false;
  const Address base = image_base(guest, return_address - 1);
  const char *handler = guest_target(guest, base + (uint32_t)load_int(guest, data - 4)).name;
  const Address info = base + (uint32_t)load_int(guest, data);
  if (str_equal(handler, "__CxxFrameHandler3") || str_equal(handler, "__GSHandlerCheck_EH"))
    return load_int(guest, info + TRY_BLOCK_COUNT) != 0;
  if (str_equal(handler, "__CxxFrameHandler4") || str_equal(handler, "__GSHandlerCheck_EH4"))
    return cpu_load(guest_cpu(guest), info, 1) & HAS_TRY_BLOCKS;
  return !str_equal(handler, "__GSHandlerCheck");
}
