// Tables that no symbol of the script bounds. The script sorts a family of sections by name, or
// lists them in turn, and the program puts a marker of its own at each end:
//
//   .init_fn.0  first      .init_fn.3  uart      .init_fn.9  last
//   for (entry = &first; entry < &last; entry++)
//
// So where one section of code refers to two input sections of the same output section, and the
// script fixes their order, what it puts between them is a table.
#include "link/elf/state.h"

#include <string.h>

// Where a script puts a section. It leaves the order of equal ranks to the line.
typedef struct Rank {
  const Placement *placement;
  uint64_t priority;
  const char *name; // "" unless that decides
} Rank;

typedef struct Mark {
  Rank rank;
  const Section *section;
  int64_t depth; // how many walks start here, less those that end; then, how many pass beyond it
} Mark;

struct Marks {
  VEC(Mark) sorted;
  Map sections; // the markers themselves, by address
};

typedef VEC(Mark) MarkList;

static int compare_ranks(const Rank *a, const Rank *b) {
  if (a->placement != b->placement)
    return ORDER_OF(a->placement, b->placement);
  return a->priority != b->priority ? ORDER_OF(a->priority, b->priority) : strcmp(a->name, b->name);
}

static int compare_marks(const void *left, const void *right) {
  return compare_ranks(&((const Mark *)left)->rank, &((const Mark *)right)->rank);
}

// No placement unless the section could be part of such a table.
static Rank rank_of(const ElfLink *elf, const Unit *unit, const Section *section) {
  const bool is_data = section->kind == SECTION_DATA || section->kind == SECTION_CONSTANT;
  const Placed placed = is_data ? elf_place(elf, unit, section) : (Placed){0};
  if (!placed.placement || placed.placement->general || placed.placement->discard)
    return (Rank){0};
  const char *suffix = strrchr(section->name, '.');
  const bool by_priority = placed.pattern->sort == SORT_BY_PRIORITY && suffix;
  return (Rank){placed.placement, by_priority ? strtoull(suffix + 1, NULL, 10) : 0,
                placed.pattern->sort == SORT_NONE ? "" : section->name};
}

static void add_target(ElfLink *elf, const Unit *unit, const Symbol *symbol, MarkList *targets) {
  Object *object = unit_object(unit);
  const Section *section = NULL;
  if (symbol->global != NO_INDEX) {
    const Definer definer = elf_bind(elf, unit, object_globals(object)->items[symbol->global].name);
    unit = definer.unit;
    section = unit && !unit_is_shared(unit) ? elf_section_of(definer) : NULL;
  } else if (symbol->place.section != NO_INDEX) {
    section = &object_contents(object)->sections.items[symbol->place.section];
  }
  const Rank rank = section ? rank_of(elf, unit, section) : (Rank){0};
  if (rank.placement)
    VEC_PUSH(elf->arena, targets, (Mark){rank, section, 0});
}

static bool could_bound_table(const Mark *first, const Mark *last) {
  return compare_marks(first, last) != 0 && first->rank.placement->run == last->rank.placement->run;
}

static void add_walks(ElfLink *elf, const Unit *unit, uint32_t code) {
  Object *object = unit_object(unit);
  MarkList targets = {0};
  VEC_EACH (reference, object_references(object, code))
    if (reference->symbol != NO_INDEX && reference->kind != REFERENCE_CALL)
      add_target(elf, unit, &object_contents(object)->symbols.items[reference->symbol], &targets);
  VEC_SORT(&targets, compare_marks);
  for (size_t i = 1; i < targets.count; i++) {
    Mark *pair = &targets.items[i - 1];
    if (!could_bound_table(&pair[0], &pair[1]) || !elf_is_in_output(elf, unit, code))
      continue;
    for (int end = 0; end < 2; end++) {
      VEC_PUSH(elf->arena, &elf->marks->sorted,
               (Mark){pair[end].rank, pair[end].section, end ? -1 : 1});
      map_add(elf->arena, &elf->marks->sections, &pair[end].section, sizeof(const Section *));
    }
  }
}

static const struct Marks *marks_of(ElfLink *elf) {
  if (elf->marks)
    return elf->marks;
  elf->marks = ARENA_NEW(elf->arena, struct Marks);
  VEC_EACH (unit, &elf->layout_order) {
    const Contents *contents =
        is_ir(unit_object(*unit)) ? NULL : object_contents(unit_object(*unit));
    for (uint32_t i = 0; contents && i < contents->sections.count; i++)
      if (contents->sections.items[i].kind == SECTION_CODE)
        add_walks(elf, *unit, i);
  }
  VEC_SORT(&elf->marks->sorted, compare_marks);
  for (size_t i = 1; i < elf->marks->sorted.count; i++)
    elf->marks->sorted.items[i].depth += elf->marks->sorted.items[i - 1].depth;
  return elf->marks;
}

// How many marks come before `rank`; with `or_at`, those of that rank too.
static size_t count_before(const struct Marks *marks, const Rank *rank, bool or_at) {
  size_t low = 0;
  for (size_t high = marks->sorted.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (compare_ranks(&marks->sorted.items[middle].rank, rank) < (int)or_at)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// What the names of its markers have in common, up to the last dot or underscore.
static const char *table_name(Arena *arena, const Mark *first, const Mark *last) {
  const char *name = first->section->name;
  size_t length = 0;
  for (size_t i = 0; name[i] && name[i] == last->section->name[i]; i++)
    length = name[i] == '.' || name[i] == '_' ? i : length;
  return length > 0 ? str_copy_n(arena, name, length) : first->rank.placement->output;
}

const char *elf_marked_table(ElfLink *elf, const Unit *unit, const Section *section) {
  const Rank rank = rank_of(elf, unit, section);
  const struct Marks *marks = rank.placement ? marks_of(elf) : NULL;
  if (!marks || map_get(&marks->sections, &section, sizeof(const Section *)))
    return NULL;
  const size_t before = count_before(marks, &rank, false);
  const size_t through = count_before(marks, &rank, true);
  const Mark *sorted = marks->sorted.items;
  if (before == 0 || sorted[before - 1].depth == 0 || sorted[through - 1].depth == 0)
    return NULL;
  return table_name(elf->arena, &sorted[before - 1], &sorted[through]);
}
