// From an address to a line. A unit's entries and its line table are read when first needed.
#include "object/dwarf/dwarf.h"

#include "base/path.h"
#include "object/cache.h"
#include "object/loader.h"
#include "object/source_path.h"

enum {
  TAG_INLINED_CALL = 0x1d,
  TAG_FUNCTION = 0x2e,
  TAG_VARIABLE = 0x34,
  // A definition refers to an inline original, which refers to a declaration, perhaps across units.
  LONGEST_CHAIN = 8,
  // Nothing says which unit holds a variable, so finding one means reading them all.
  LARGEST_INFO_TO_SEARCH = 64 << 20
};

// Replaces an entry by the one that it completes.
static bool follow_origin(DwarfUnit **unit, DwarfEntry *entry) {
  const uint64_t offset = value_entry(*unit, entry->origin);
  *unit = offset ? dwarf_unit_at((*unit)->dwarf, offset) : NULL;
  if (!*unit)
    return false;
  DwarfReader reader = reader_at(*unit, DEBUG_INFO, offset);
  return read_entry(&reader, entry);
}

// Compilers call the functions that construct statics from no line, or from the file's last.
static bool is_call_by_compiler(DwarfUnit *unit, DwarfEntry call) {
  static const char *const made[] = {"__static_initialization_and_destruction",
                                     "__cxx_global_var_init", "_GLOBAL__", NULL};
  if (call.call_line.number == 0)
    return true;
  for (unsigned i = 0; i < LONGEST_CHAIN && follow_origin(&unit, &call); i++) {
    const char *name = value_string(unit, call.name);
    if (name)
      return str_starts_with_any(name, made);
  }
  return false;
}

static void note_declaration(const DwarfUnit *unit, const DwarfEntry *entry, uint64_t offset) {
  Dwarf *dwarf = unit->dwarf;
  Ranges code = {0};
  if (entry->tag == TAG_FUNCTION)
    entry_add_ranges(unit, entry, (Range){0}, &code);
  const uint64_t address = code.count ? code.items[0].start : value_location(unit, entry->location);
  if (!code.count && !address)
    return;
  uint64_t *kept = ARENA_NEW(dwarf->arena, uint64_t);
  *kept = offset;
  *map_slot(dwarf->arena, &dwarf->declarations, &address, sizeof address) = kept;
}

static bool note_inlined_call(DwarfUnit *unit, const DwarfEntry *entry) {
  if (is_call_by_compiler(unit, *entry))
    return false;
  const Range call = {.file = (uint32_t)entry->call_file.number,
                      .line = (uint32_t)entry->call_line.number};
  entry_add_ranges(unit, entry, call, &unit->inlined);
  return true;
}

// Only the outermost inlined calls are noted, so their ranges do not overlap.
static void read_entries(DwarfUnit *unit) {
  if (unit->entries_read)
    return;
  unit->entries_read = true;
  DwarfReader reader = reader_at(unit, DEBUG_INFO, unit->first_entry);
  uint64_t depth_in_call = 0;
  DwarfEntry entry;
  for (uint64_t at = unit->first_entry; at < unit->end && read_entry(&reader, &entry);
       at = reader.cursor.at) {
    if (depth_in_call)
      depth_in_call = entry.tag ? depth_in_call + entry.has_children : depth_in_call - 1;
    else if (entry.tag == TAG_INLINED_CALL)
      depth_in_call = note_inlined_call(unit, &entry) && entry.has_children;
    else if (entry.tag == TAG_FUNCTION || entry.tag == TAG_VARIABLE)
      note_declaration(unit, &entry, at);
  }
  ranges_sort(&unit->inlined);
}

static Dwarf *dwarf_of(Object *object) {
  if (object->cache->dwarf)
    return object->cache->dwarf;
  Arena *arena = loader_arena(object->loader);
  Dwarf *dwarf = object->cache->dwarf = ARENA_NEW(arena, Dwarf);
  dwarf->object = object;
  dwarf->arena = arena;
  bool found = dwarf_find_sections(dwarf);
  Object *separate = found || object->kind == OBJECT_RELOCATABLE ? NULL : dwarf_debug_file(object);
  if (separate) {
    *dwarf = (Dwarf){.object = separate, .arena = arena};
    found = dwarf_find_sections(dwarf);
  }
  if (found)
    dwarf_read_units(dwarf);
  return dwarf;
}

static SourceLine line_in(DwarfUnit *unit, uint64_t index, uint64_t line) {
  unit_read_lines(unit);
  SourceFile *file = index < unit->files.count ? &unit->files.items[index] : NULL;
  if (!file || !file->name || line == 0)
    return (SourceLine){0};
  Arena *arena = unit->dwarf->arena;
  if (!file->path)
    file->path =
        source_path(arena, unit->folder,
                    file->folder ? path_join(arena, file->folder, file->name) : file->name);
  return (SourceLine){file->path, (unsigned)line};
}

// The unit whose code covers `address`, with its entries read; NULL if there is none.
static DwarfUnit *unit_around(const Dwarf *dwarf, uint64_t address) {
  const Range *range = ranges_find(&dwarf->unit_ranges, address);
  DwarfUnit *unit = range ? dwarf_unit_at(dwarf, range->offset) : NULL;
  if (unit)
    read_entries(unit);
  return unit;
}

// Without a unit's entries, a line of any other file may be deep inside an inlined call.
static bool is_main_file(const DwarfUnit *unit, uint32_t file) {
  return file < unit->files.count &&
         str_equal(unit->files.items[file].name, unit->files.items[0].name);
}

SourceLine object_code_line(Object *object, Place place) {
  if (place.section >= object_contents(object)->sections.count)
    return (SourceLine){0};
  const Dwarf *dwarf = dwarf_of(object);
  const uint64_t address = dwarf_address_of(object, place);
  DwarfUnit *unit = unit_around(dwarf, address);
  if (!unit)
    return (SourceLine){0};
  unit_read_lines(unit);
  const Range *range = ranges_find(&unit->inlined, address);
  range = range ? range : ranges_find(&unit->lines, address);
  if (!range || (unit->split && !is_main_file(unit, range->file)))
    return (SourceLine){0};
  return line_in(unit, range->file, range->line);
}

// An entry leaves out the file or the line where it is the same as in the entry that it completes.
static SourceLine declared_at(const Dwarf *dwarf, uint64_t offset) {
  DwarfUnit *unit = dwarf_unit_at(dwarf, offset);
  DwarfReader reader = reader_at(unit, DEBUG_INFO, offset);
  DwarfEntry entry;
  uint64_t line = 0;
  bool read = read_entry(&reader, &entry);
  for (unsigned i = 0; i < LONGEST_CHAIN && read; i++, read = follow_origin(&unit, &entry)) {
    line = line ? line : entry.declared_line.number;
    if (entry.declared_file.form && line)
      return line_in(unit, entry.declared_file.number, line);
  }
  return (SourceLine){0};
}

static SourceLine declaration_line(Object *object, Place place) {
  Dwarf *dwarf = dwarf_of(object);
  const uint64_t address = dwarf_address_of(object, place);
  if (!unit_around(dwarf, address) && !dwarf->all_entries_read &&
      dwarf->sections[DEBUG_INFO].bytes.size <= LARGEST_INFO_TO_SEARCH) {
    dwarf->all_entries_read = true;
    VEC_EACH (unit, &dwarf->units)
      read_entries(unit);
  }
  const uint64_t *offset = map_get(&dwarf->declarations, &address, sizeof address);
  return offset ? declared_at(dwarf, *offset) : (SourceLine){0};
}

SourceLine object_symbol_line(Object *object, uint32_t symbol) {
  const Contents *contents = object_contents(object);
  const Symbol *wanted = symbol < contents->symbols.count ? &contents->symbols.items[symbol] : NULL;
  if (!wanted || wanted->place.section == NO_INDEX)
    return (SourceLine){0};
  const SourceLine declared = declaration_line(object, wanted->place);
  return declared.path || wanted->type != TYPE_FUNCTION ? declared
                                                        : object_code_line(object, wanted->place);
}
