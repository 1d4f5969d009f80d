// Function bounds in a stripped image. .eh_frame_hdr lists, in order, where each function starts
// and where its frame description (FDE) is; the description gives the length. 32-bit ARM has an
// index of starts alone, in which linkers leave one entry for neighbours that unwind alike.
#include "base/bits.h"
#include "object/elf/elf.h"

enum {
  HEADER_SIZE = 12,
  ENTRY_SIZE = 8,
  PT_ARM_EXIDX = 0x70000001,
  ENCODED_U32 = 0x03,
  ENCODED_PC_RELATIVE_S32 = 0x1b,
  ENCODED_TABLE_RELATIVE_S32 = 0x3b
};

static uint64_t displaced(const Elf *elf, uint64_t base, const uint8_t *field) {
  const uint64_t address = base + (uint64_t)(int64_t)(int32_t)load_u32(field, elf->order);
  return elf->wide ? address : (uint32_t)address;
}

// After its length and its CIE's offset, a description repeats the start and then has the size, in
// one encoding. Finding the known start tells which, with no need to parse the CIE.
static uint64_t described_size(const Elf *elf, uint64_t description, uint64_t start) {
  const uint64_t address = description + 8;
  const Bytes fields = elf_bytes_from(elf, address);
  if (fields.size >= 16 && elf->wide &&
      (load_u64(fields.data, elf->order) == start ||
       address + load_u64(fields.data, elf->order) == start))
    return load_u64(fields.data + 8, elf->order);
  if (fields.size >= 8 &&
      (displaced(elf, address, fields.data) == start || load_u32(fields.data, elf->order) == start))
    return load_u32(fields.data + 4, elf->order);
  return 0;
}

// The entry of the last function that starts at or before `address`. Every linker writes the table
// in the one encoding that unwinders can search.
static const uint8_t *entry_before(const Elf *elf, uint64_t base, uint64_t address) {
  const Bytes table = elf_bytes_from(elf, base);
  if (table.size < HEADER_SIZE || table.data[0] != 1 || table.data[1] != ENCODED_PC_RELATIVE_S32 ||
      table.data[2] != ENCODED_U32 || table.data[3] != ENCODED_TABLE_RELATIVE_S32)
    return NULL;
  const size_t count = load_u32(table.data + 8, elf->order);
  if (count > (table.size - HEADER_SIZE) / ENTRY_SIZE)
    return NULL;
  const uint8_t *entries = table.data + HEADER_SIZE;
  size_t low = 0;
  for (size_t high = count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (displaced(elf, base, entries + middle * ENTRY_SIZE) <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? entries + (low - 1) * ENTRY_SIZE : NULL;
}

static uint64_t arm_start(const Elf *elf, const ElfSegment *index, Bytes table, size_t entry) {
  const int64_t distance = sign_extended(load_u32(table.data + entry * ENTRY_SIZE, elf->order), 31);
  return (uint32_t)(index->address + entry * ENTRY_SIZE + (uint64_t)distance) & ~1U;
}

static bool find_in_arm_index(const Elf *elf, Place place, Extent *function) {
  const Section *section = &elf->contents->sections.items[place.section];
  const ElfSegment *index = elf_find_segment(elf, PT_ARM_EXIDX);
  Bytes table;
  if (!index || !bytes_slice(elf_bytes_from(elf, index->address), 0, index->file_size, &table))
    return false;
  uint64_t start = UINT64_MAX;
  uint64_t end = section->bytes.size;
  for (size_t low = 0, high = table.size / ENTRY_SIZE; low < high;) {
    const size_t middle = low + (high - low) / 2;
    const uint64_t address = arm_start(elf, index, table, middle);
    if (address <= section->address + place.offset) {
      start = address - section->address;
      low = middle + 1;
    } else {
      end = address - section->address < end ? address - section->address : end;
      high = middle;
    }
  }
  if (start > place.offset || place.offset >= end)
    return false;
  *function = (Extent){{place.section, start}, end - start};
  return true;
}

bool elf_find_function(Object *object, Place place, Extent *function) {
  const Elf *elf = object->reader_state;
  if (elf->machine == EM_ARM)
    return find_in_arm_index(elf, place, function);
  const Section *section = &elf->contents->sections.items[place.section];
  const uint64_t address = section->address + place.offset;
  const ElfSegment *header = elf_find_segment(elf, PT_GNU_EH_FRAME);
  const uint8_t *entry = header ? entry_before(elf, header->address, address) : NULL;
  if (!entry)
    return false;
  const uint64_t start = displaced(elf, header->address, entry);
  const uint64_t size = described_size(elf, displaced(elf, header->address, entry + 4), start);
  const uint64_t offset = start - section->address;
  if (address - start >= size || !bytes_has(section->bytes, offset, size))
    return false;
  *function = (Extent){{place.section, offset}, size};
  return true;
}
