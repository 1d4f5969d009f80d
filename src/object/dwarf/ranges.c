// The addresses that an entry's code covers: one stretch, or a list in either generation's format.
#include "object/dwarf/dwarf.h"
#include "object/dwarf/forms.h"
#include "object/sorted.h"

enum {
  LIST_END,
  LIST_BASE_INDEX,
  LIST_INDEX_TO_INDEX,
  LIST_INDEX_AND_LENGTH,
  LIST_OFFSETS,
  LIST_BASE,
  LIST_START_TO_END,
  LIST_START_AND_LENGTH
};

typedef struct List {
  DwarfReader reader;
  uint64_t base;
  Range meaning;
  Ranges *ranges;
} List;

// A range costs memory as well as time.
void ranges_add(Dwarf *dwarf, Ranges *ranges, Range range) {
  if (range.start >= range.end)
    return;
  dwarf_spend(dwarf, 4);
  VEC_PUSH(dwarf->arena, ranges, range);
}

static void add(List *list, uint64_t start, uint64_t end) {
  list->meaning.start = start;
  list->meaning.end = end;
  ranges_add(list->reader.unit->dwarf, list->ranges, list->meaning);
}

static void read_old_list(List *list) {
  const unsigned size = list->reader.unit->address_size;
  while (reader_goes_on(&list->reader)) {
    const uint64_t start = read_relocated(&list->reader, size);
    const uint64_t end = read_relocated(&list->reader, size);
    if (start == 0 && end == 0)
      return;
    if (start == UINT64_MAX >> (64 - 8 * size))
      list->base = end;
    else
      add(list, list->base + start, list->base + end);
  }
}

static uint64_t read_address(List *list, bool indexed) {
  const DwarfUnit *unit = list->reader.unit;
  return indexed ? indexed_address(unit, cursor_uleb(&list->reader.cursor))
                 : read_relocated(&list->reader, unit->address_size);
}

static void read_new_list(List *list) {
  while (reader_goes_on(&list->reader)) {
    const uint8_t kind = cursor_byte(&list->reader.cursor);
    if (kind == LIST_END || kind > LIST_START_AND_LENGTH)
      return;
    const bool indexed = kind < LIST_OFFSETS;
    const uint64_t start = kind == LIST_OFFSETS ? list->base + read_relocated_uleb(&list->reader)
                                                : read_address(list, indexed);
    if (kind == LIST_BASE_INDEX || kind == LIST_BASE)
      list->base = start;
    else if (kind == LIST_INDEX_TO_INDEX || kind == LIST_START_TO_END)
      add(list, start, read_address(list, indexed));
    else
      add(list, start,
          (kind == LIST_OFFSETS ? list->base : start) + read_relocated_uleb(&list->reader));
  }
}

static uint64_t list_offset(const DwarfUnit *unit, Value value) {
  if (value.form != FORM_RNGLISTX)
    return value_number(unit, value);
  DwarfReader offsets =
      reader_at(unit, DEBUG_RNGLISTS, unit->ranges_base + value.number * unit->offset_size);
  return unit->ranges_base + read_relocated(&offsets, unit->offset_size);
}

void entry_add_ranges(const DwarfUnit *unit, const DwarfEntry *entry, Range meaning,
                      Ranges *ranges) {
  const DebugKind kind = unit->version >= 5 ? DEBUG_RNGLISTS : DEBUG_RANGES;
  List list = {reader_at(unit, kind, list_offset(unit, entry->ranges)), unit->base_address, meaning,
               ranges};
  if (entry->ranges.form && kind == DEBUG_RNGLISTS) {
    read_new_list(&list);
  } else if (entry->ranges.form) {
    read_old_list(&list);
  } else if (entry->low.form) {
    const uint64_t start = value_address(unit, entry->low);
    add(&list, start,
        value_is_address(entry->high) ? value_address(unit, entry->high)
                                      : start + value_number(unit, entry->high));
  }
}

static int compare_ranges(const void *left, const void *right) {
  const Range *a = left;
  const Range *b = right;
  if (a->start != b->start)
    return ORDER_OF(a->start, b->start);
  return a->end != b->end ? ORDER_OF(a->end, b->end) : ORDER_OF(a->offset, b->offset);
}

void ranges_sort(Ranges *ranges) {
  VEC_SORT(ranges, compare_ranges);
}

const Range *ranges_find(const Ranges *ranges, uint64_t address) {
  const Range *range = sorted_last_until(ranges->items, ranges->count, sizeof(Range), address);
  return range && address < range->end ? range : NULL;
}
