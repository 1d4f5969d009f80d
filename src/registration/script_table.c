// A link knows its tables from the script. An archive or a linked image shows them by their shape.
//
// In an object, an entry lies in a section that its author named, such as .drivers.uart, and
// nothing refers to it: only a script can make use of it. That sets it apart from a variable that
// is merely placed, as in .ccmram, and from a marker, which the loop refers to.
//
// In an image the input sections are gone. A table is a row of variables of one size, which fills
// an output section of its own, or the space between two symbols such as drivers_start and
// drivers_end.
#include "registration/script_table.h"

#include "base/pair_map.h"
#include "object/elf/elf.h"
#include "registration/relocations.h"

// The processor itself reads those.
static bool names_vectors(const char *name) {
  return strstr(name, "vector") || strstr(name, "intvec");
}

// Those whose names are identifiers have bounds from the linker, and need no script.
static bool is_named_for_script(const Section *section) {
  return (section->kind == SECTION_DATA || section->kind == SECTION_CONSTANT) &&
         section->stage == STAGE_NONE && section->parent == NO_INDEX &&
         strchr(section->name, '.') && !elf_is_ordinary_section(section->name) &&
         !section_is_instrumentation(section) && !names_vectors(section->name);
}

// ---- objects

static bool *find_used_sections(Arena *arena, Object *object, Demand demand) {
  const Contents *contents = object_contents(object);
  bool *used = ARENA_ARRAY(arena, bool, contents->sections.count);
  for (uint32_t from = 0; from < contents->sections.count; from++) {
    if (contents->sections.items[from].kind == SECTION_OTHER)
      continue;
    VEC_EACH (reference, object_references(object, from)) {
      const uint32_t to = reference->symbol == NO_INDEX
                              ? NO_INDEX
                              : contents->symbols.items[reference->symbol].place.section;
      if (to != NO_INDEX && to != from)
        used[to] = true;
    }
  }
  VEC_EACH (symbol, &contents->symbols)
    if (symbol->global != NO_INDEX && symbol->place.section != NO_INDEX &&
        demand.is_wanted(demand.context, object_globals(object)->items[symbol->global].name))
      used[symbol->place.section] = true;
  return used;
}

// ".drivers" of ".drivers.uart"
static const char *family_of(Arena *arena, const char *section) {
  return str_copy_n(arena, section, 1 + strcspn(section + 1, "."));
}

void script_tables_of_object(Arena *arena, Scope *scope, Trace *trace, Demand demand) {
  if (trace->object->format != FORMAT_ELF)
    return;
  const Contents *contents = object_contents(trace->object);
  const size_t first = trace->registrations.count;
  const bool *used = NULL;
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    if (!is_named_for_script(&contents->sections.items[i]))
      continue;
    used = used ? used : find_used_sections(arena, trace->object, demand);
    if (!used[i])
      trace_table(arena, scope, trace, i, family_of(arena, contents->sections.items[i].name));
  }
  trace_drop_codeless(trace, first);
}

// ---- images

typedef struct Row {
  Place start;
  uint64_t end;
  const char *name;
  bool is_bounded; // by symbols, and not only by its section
} Row;

typedef VEC(Row) Rows;
typedef VEC(Extent) Extents;

static const struct {
  const char *first, *last;
} bound_words[] = {{"start", "end"}, {"start", "stop"}, {"begin", "end"}, {"first", "last"}};

// A script's bound on ordinary contents, as in __data_start or _image_rodata_start.
static bool bounds_ordinary_data(const char *name) {
  return strstr(name, "data_") || strstr(name, "ram_") || strstr(name, "rom_");
}

static bool could_be_bound(const Symbol *symbol) {
  return symbol->place.section != NO_INDEX &&
         (symbol->type == TYPE_NONE || symbol->type == TYPE_DATA) && symbol->name[0] != '$' &&
         !str_starts_with(symbol->name, "_Z");
}

// The symbol whose name has `last` in place of the `first` in that of `start`; or NULL.
static const Symbol *counterpart(Arena *arena, const Map *bounds, const Symbol *start,
                                 const char *first, const char *last) {
  const char *word = strstr(start->name, first);
  return word ? map_get_str(bounds, str_format(arena, "%.*s%s%s", (int)(word - start->name),
                                               start->name, last, word + strlen(first)))
              : NULL;
}

// A marker is a variable, and no entry itself.
static void add_bounded_rows(Arena *arena, const Contents *contents, Rows *rows) {
  Map bounds = {0};
  VEC_EACH (symbol, &contents->symbols)
    if (could_be_bound(symbol))
      *map_slot_str(arena, &bounds, symbol->name) = symbol;
  VEC_EACH (start, &contents->symbols)
    for (size_t i = 0; i < COUNT_OF(bound_words) && could_be_bound(start); i++) {
      const Symbol *end =
          counterpart(arena, &bounds, start, bound_words[i].first, bound_words[i].last);
      if (end && end->place.section == start->place.section && !bounds_ordinary_data(start->name))
        VEC_PUSH(arena, rows,
                 (Row){{start->place.section, start->place.offset + start->size},
                       end->place.offset,
                       start->name,
                       true});
    }
}

// The outer of two rows comes first, and of two equal ones that with a bound's name.
static int compare_rows(const void *left, const void *right) {
  const Row *a = left, *b = right;
  if (a->start.section != b->start.section)
    return ORDER_OF(a->start.section, b->start.section);
  if (a->is_bounded != b->is_bounded)
    return ORDER_OF(b->is_bounded, a->is_bounded);
  if (a->start.offset != b->start.offset)
    return ORDER_OF(a->start.offset, b->start.offset);
  return a->end != b->end ? ORDER_OF(b->end, a->end) : strcmp(a->name, b->name);
}

// None unless variables of one size fill it.
static Extents entries_of(Arena *arena, Object *image, const Row *row) {
  Extents entries = {0};
  for (Place at = row->start; at.offset < row->end; at.offset += entries.items[0].size) {
    const Symbol *symbol = target_symbol((Target){.object = image, .place = at});
    if (!symbol || symbol->type != TYPE_DATA || symbol->place.offset != at.offset ||
        symbol->size == 0 || names_vectors(symbol->name) ||
        (entries.count && symbol->size != entries.items[0].size))
      return (Extents){0};
    VEC_PUSH(arena, &entries, (Extent){at, symbol->size});
  }
  return entries;
}

static Rows find_rows(Arena *arena, const Contents *contents) {
  Rows rows = {0};
  add_bounded_rows(arena, contents, &rows);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if (is_named_for_script(section))
      VEC_PUSH(arena, &rows, (Row){{i, 0}, section->bytes.size, section->name, false});
  }
  VEC_SORT(&rows, compare_rows);
  return rows;
}

void script_tables_of_image(Arena *arena, Scope *scope, Trace *trace) {
  Object *image = trace->object;
  if (image->format != FORMAT_ELF || image->kind != OBJECT_PROGRAM)
    return;
  const Contents *contents = object_contents(image);
  const size_t first = trace->registrations.count;
  const Rows rows = find_rows(arena, contents);
  PairMap taken = {0};
  VEC_EACH (row, &rows) {
    const Section *section = &contents->sections.items[row->start.section];
    if (section->stage != STAGE_NONE || !strchr(section->name, '.'))
      continue;
    const Extents entries = entries_of(arena, image, row);
    VEC_EACH (entry, &entries)
      if (pair_map_add(arena, &taken, entry->start.section, entry->start.offset))
        trace_table_entry(arena, scope, trace, *entry, row->name);
  }
  trace_drop_codeless(trace, first);
}
