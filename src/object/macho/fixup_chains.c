// Chained fixups. A table gives the first pointer of each page; each pointer packs its target, or
// the number of an import, with the distance to the next one.
#include "object/macho/fixups.h"

enum {
  HEADER_SIZE = 28,
  STARTS_SIZE = 22, // of a segment's record, before its list of pages
  PAGE_WITHOUT_FIXUPS = 0xffff
};

enum {
  IMPORT_PLAIN = 1,
  IMPORT_WITH_ADDEND = 2,
  IMPORT_WITH_WIDE_ADDEND = 3
};

enum {
  POINTER_ARM64E = 1,
  POINTER_64 = 2,
  POINTER_64_OFFSET = 6,
  POINTER_ARM64E_USERLAND = 9,
  POINTER_ARM64E_USERLAND24 = 12
};

typedef struct Import {
  uint32_t symbol;
  uint64_t addend;
} Import;

typedef struct Chains {
  Fixups *fixups;
  Bytes table;
  VEC(Import) imports;
  uint64_t pages_left; // segments may claim one list of pages, which must not be walked for each
} Chains;

typedef struct ChainLink {
  bool binds;
  uint64_t target; // an address, or the number of an import
  uint64_t addend;
  uint64_t next; // in bytes; 0 ends the chain
} ChainLink;

static uint64_t bits(uint64_t value, unsigned first, unsigned count) {
  return value >> first & (((uint64_t)1 << count) - 1);
}

static ChainLink unpack_plain(uint64_t raw, unsigned format, uint64_t base) {
  const uint64_t next = bits(raw, 51, 12) * 4;
  if (bits(raw, 63, 1))
    return (ChainLink){true, bits(raw, 0, 24), bits(raw, 24, 8), next};
  return (ChainLink){false, bits(raw, 0, 36) + (format == POINTER_64 ? 0 : base), 0, next};
}

static ChainLink unpack_arm64e(uint64_t raw, unsigned format, uint64_t base) {
  const uint64_t next = bits(raw, 51, 11) * 8;
  const bool is_signed = bits(raw, 63, 1);
  if (bits(raw, 62, 1))
    return (ChainLink){true, bits(raw, 0, format == POINTER_ARM64E_USERLAND24 ? 24 : 16),
                       is_signed ? 0 : sign_extend(raw >> 32, 19), next};
  if (is_signed)
    return (ChainLink){false, base + bits(raw, 0, 32), 0, next};
  return (ChainLink){false, bits(raw, 0, 43) + (format == POINTER_ARM64E ? 0 : base), 0, next};
}

static bool is_plain(unsigned format) {
  return format == POINTER_64 || format == POINTER_64_OFFSET;
}

static bool is_arm64e(unsigned format) {
  return format == POINTER_ARM64E || format == POINTER_ARM64E_USERLAND ||
         format == POINTER_ARM64E_USERLAND24;
}

static bool add_link(Chains *chains, uint64_t address, const ChainLink *link) {
  if (!link->binds)
    return fixups_add(chains->fixups, address, NO_INDEX, link->target);
  if (link->target >= chains->imports.count)
    return false;
  const Import *import = &chains->imports.items[link->target];
  return fixups_add(chains->fixups, address, import->symbol, import->addend + link->addend);
}

static bool walk_chain(Chains *chains, const Segment *segment, uint64_t offset, unsigned format) {
  const uint64_t base = chains->fixups->file->base;
  while (bytes_has(segment->bytes, offset, POINTER_SIZE)) {
    const uint64_t raw = le64(segment->bytes.data + offset);
    const ChainLink link =
        is_plain(format) ? unpack_plain(raw, format, base) : unpack_arm64e(raw, format, base);
    if (!add_link(chains, segment->address + offset, &link))
      return false;
    if (link.next == 0)
      return true;
    offset += link.next;
  }
  return false;
}

static bool damaged(Error *error) {
  return error_set(error, "the chained fixups are cut short or point outside their segment");
}

static bool walk_segment(Chains *chains, const Segment *segment, uint64_t at, Error *error) {
  if (!bytes_has(chains->table, at, STARTS_SIZE))
    return damaged(error);
  const uint8_t *starts = chains->table.data + at;
  const uint64_t page_size = load_u16(starts + 4, ORDER_LITTLE);
  const unsigned format = load_u16(starts + 6, ORDER_LITTLE);
  const uint64_t pages = load_u16(starts + 20, ORDER_LITTLE);
  if (!is_plain(format) && !is_arm64e(format))
    return error_set(error, "the chained fixups have the unknown pointer format %u", format);
  if (!bytes_has(chains->table, at + STARTS_SIZE, pages * 2) || pages > chains->pages_left)
    return damaged(error);
  chains->pages_left -= pages;
  for (uint64_t page = 0; page < pages; page++) {
    const unsigned first = load_u16(starts + STARTS_SIZE + page * 2, ORDER_LITTLE);
    if (first != PAGE_WITHOUT_FIXUPS &&
        !walk_chain(chains, segment, page * page_size + first, format))
      return damaged(error);
  }
  return true;
}

static bool add_import(Chains *chains, const uint8_t *entry, uint32_t format) {
  const bool wide = format == IMPORT_WITH_WIDE_ADDEND;
  const uint64_t name_at = wide ? le32(entry + 4) : le32(entry) >> 9;
  const char *name = bytes_string(chains->table, le32(chains->table.data + 12) + name_at);
  if (!name)
    return false;
  Import import = {.symbol = macho_image_symbol(chains->fixups->file, name)};
  if (format != IMPORT_PLAIN)
    import.addend = wide ? le64(entry + 8) : sign_extend(le32(entry + 4), 32);
  VEC_PUSH(chains->fixups->scratch, &chains->imports, import);
  return import.symbol != NO_INDEX;
}

static bool read_imports(Chains *chains, Error *error) {
  const uint8_t *header = chains->table.data;
  const uint64_t at = le32(header + 8);
  const uint64_t count = le32(header + 16);
  const uint32_t format = le32(header + 20);
  if (le32(header) != 0 || format < IMPORT_PLAIN || format > IMPORT_WITH_WIDE_ADDEND ||
      le32(header + 24) != 0)
    return error_set(error, "the chained fixups have an unknown version or format of imports");
  const uint64_t entry_size = (uint64_t)2 << format;
  if (!bytes_has(chains->table, at, count * entry_size))
    return damaged(error);
  for (uint64_t i = 0; i < count; i++)
    if (!add_import(chains, header + at + i * entry_size, format))
      return damaged(error);
  return true;
}

bool fixups_read_chains(Fixups *fixups, Error *error) {
  const MachoFile *file = fixups->file;
  const Bytes table = file->chained_fixups;
  Chains chains = {.fixups = fixups, .table = table, .pages_left = table.size / 2};
  if (table.size < HEADER_SIZE)
    return damaged(error);
  if (!read_imports(&chains, error))
    return false;
  const uint64_t at = le32(table.data + 4);
  const uint64_t count = bytes_has(table, at, 4) ? le32(table.data + at) : UINT32_MAX;
  if (count > file->segments.count || !bytes_has(table, at + 4, count * 4))
    return damaged(error);
  for (uint64_t i = 0; i < count; i++) {
    const uint64_t starts = le32(table.data + at + 4 + i * 4);
    if (starts != 0 && !walk_segment(&chains, &file->segments.items[i], at + starts, error))
      return false;
  }
  return true;
}
