// Architecture names, and the universal file: a big-endian table of (processor, offset, size) in
// front of complete binaries or archives.
#include "object/macho/file.h"

#include <stdio.h>

typedef struct Architecture {
  const char *name;
  uint32_t type;
  uint32_t subtype;
} Architecture;

static const Architecture ARCHITECTURES[] = {{"x86_64", CPU_TYPE_X86_64, 3},
                                             {"x86_64h", CPU_TYPE_X86_64, 8},
                                             {"arm64", CPU_TYPE_ARM64, 0},
                                             {"arm64e", CPU_TYPE_ARM64, 2},
                                             {"arm64_32", 0x0200000c, 1},
                                             {"i386", 7, 3},
                                             {"armv7", 12, 9},
                                             {"armv7s", 12, 11},
                                             {"armv7k", 12, 12},
                                             {"ppc", 18, 0}};

enum {
  TABLE_AT = 8,
  SUBTYPE_MASK = 0xffffff, // the rest are capability bits
  // A Java class file has the same magic number, and then its version, which is 45 or more.
  MOST_SLICES = 44
};

typedef struct Slice {
  uint32_t type;
  uint32_t subtype;
  uint64_t offset;
  uint64_t size;
} Slice;

static const Architecture *architecture_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(ARCHITECTURES); i++)
    if (str_equal(ARCHITECTURES[i].name, name))
      return &ARCHITECTURES[i];
  return NULL;
}

uint32_t macho_cpu_type(const char *architecture) {
  const Architecture *known = architecture_named(architecture);
  return known ? known->type : 0;
}

Machine macho_machine(uint32_t cpu_type) {
  if (cpu_type == CPU_TYPE_X86_64)
    return MACHINE_X86_64;
  return cpu_type == CPU_TYPE_ARM64 ? MACHINE_AARCH64 : MACHINE_OTHER;
}

bool macho_suits(const Object *object, const char *architecture) {
  const Machine wanted = macho_machine(macho_cpu_type(architecture));
  return wanted == MACHINE_OTHER || object->machine == MACHINE_OTHER || object->machine == wanted;
}

static bool is_wide(Bytes bytes) {
  return bytes_start_with(bytes, "\xca\xfe\xba\xbf");
}

static bool recognizes(Bytes bytes) {
  return (bytes_start_with(bytes, "\xca\xfe\xba\xbe") || is_wide(bytes)) &&
         bytes.size >= TABLE_AT && load_u32(bytes.data + 4, ORDER_BIG) <= MOST_SLICES;
}

static Slice slice_at(const uint8_t *entry, bool wide) {
  return (Slice){.type = load_u32(entry, ORDER_BIG),
                 .subtype = load_u32(entry + 4, ORDER_BIG) & SUBTYPE_MASK,
                 .offset = wide ? load_u64(entry + 8, ORDER_BIG) : load_u32(entry + 8, ORDER_BIG),
                 .size = wide ? load_u64(entry + 16, ORDER_BIG) : load_u32(entry + 12, ORDER_BIG)};
}

// How well a slice serves; 0 is not at all. The generic subtype stands in for a special one.
static unsigned slice_rank(const Slice *slice, const char *architecture) {
  if (!architecture)
    return macho_machine(slice->type) == MACHINE_OTHER ? 1 : 2;
  const Architecture *wanted = architecture_named(architecture);
  if (!wanted || wanted->type != slice->type)
    return 0;
  return wanted->subtype == slice->subtype ? 2 : 1;
}

static const char *slice_name(const Slice *slice) {
  for (size_t i = 0; i < COUNT_OF(ARCHITECTURES); i++)
    if (ARCHITECTURES[i].type == slice->type && ARCHITECTURES[i].subtype == slice->subtype)
      return ARCHITECTURES[i].name;
  return "unknown";
}

typedef struct Table {
  Slice slices[MOST_SLICES];
  size_t count;
} Table;

typedef struct SliceNames {
  char text[MOST_SLICES * sizeof ", arm64_32"];
} SliceNames;

static SliceNames name_slices(const Table *table, const Slice *except) {
  SliceNames names = {""};
  size_t length = 0;
  for (size_t i = 0; i < table->count; i++)
    if (&table->slices[i] != except)
      length += (size_t)snprintf(names.text + length, sizeof names.text - length, "%s%s",
                                 length ? ", " : "", slice_name(&table->slices[i]));
  return names;
}

static bool read_table(Bytes bytes, Table *table) {
  const size_t entry_size = is_wide(bytes) ? 32 : 20;
  table->count = load_u32(bytes.data + 4, ORDER_BIG);
  if (table->count > MOST_SLICES || !bytes_has(bytes, TABLE_AT, table->count * entry_size))
    return false;
  for (size_t i = 0; i < table->count; i++)
    table->slices[i] = slice_at(bytes.data + TABLE_AT + i * entry_size, is_wide(bytes));
  return true;
}

// With `architecture` NULL, the first slice whose code can be analysed. NULL if none serves.
static const Slice *best_slice(const Table *table, const char *architecture) {
  const Slice *best = NULL;
  for (const Slice *slice = table->slices; slice < table->slices + table->count; slice++)
    if (slice_rank(slice, architecture) > (best ? slice_rank(best, architecture) : 0))
      best = slice;
  return best;
}

static bool take_slice(Bytes *bytes, const char *architecture, Error *error) {
  Table table;
  if (!read_table(*bytes, &table))
    return error_set(error, "universal file ends inside its table of slices");
  if (table.count == 0)
    return error_set(error, "universal file has no slices");
  const Slice *best = best_slice(&table, architecture);
  if (!best) {
    const SliceNames names = name_slices(&table, NULL);
    return error_set(error, "universal file has no %s slice (it has %s)", architecture, names.text);
  }
  for (const Slice *slice = table.slices; slice < table.slices + table.count; slice++)
    if (!bytes_has(*bytes, slice->offset, slice->size))
      return error_set(error, "the %s slice runs past the end of the file", slice_name(slice));
  return bytes_slice(*bytes, best->offset, best->size, bytes);
}

static const char *other_slices(Arena *arena, Bytes bytes) {
  Table table;
  const Slice *best = read_table(bytes, &table) ? best_slice(&table, NULL) : NULL;
  if (!best || table.count == 1)
    return NULL;
  const SliceNames names = name_slices(&table, best);
  return str_format(arena,
                    "its code for %s, since only the %s slice of this universal file is read",
                    names.text, slice_name(best));
}

const FileFormat universal_format = {
    .recognizes = recognizes, .unwrap = take_slice, .left_out = other_slices};
