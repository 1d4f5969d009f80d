// Whether anything calls the initializers in a section that is linked.
//
// In a dynamic output the C library finds .init_array through the dynamic section. A static
// program, firmware above all, runs only what its own start-up code walks:
//
//   .init_array : { __init_array_start = .; KEEP(*(.init_array)) __init_array_end = .; }
//   for (f = __init_array_start; f < __init_array_end; f++) (*f)();
//
// That fails in silence in three ways. The reset handler never calls the loop. The loop's bounds
// are weak, and the script spells them otherwise. Or the script puts the section outside them.
#include "base/path.h"
#include "link/elf/gc.h"

// Start files older than .init_array walk .ctors themselves, between two entries of their own.
static bool has_legacy_walker(ElfLink *elf) {
  if (elf->legacy_walker == SETTING_DEFAULT) {
    elf->legacy_walker = SETTING_OFF;
    VEC_EACH (unit, &elf->layout_order) {
      if (!str_starts_with(path_base((*unit)->file), "crtbegin") || is_ir(unit_object(*unit)))
        continue;
      const Contents *contents = object_contents(unit_object(*unit));
      VEC_EACH (section, &contents->sections)
        if (section->stage == STAGE_LEGACY)
          elf->legacy_walker = SETTING_ON;
    }
  }
  return elf->legacy_walker == SETTING_ON;
}

static bool has_own_layout(const ElfLink *elf) {
  return elf->options->layout && elf->options->layout->replaces_default;
}

// The usual entry point is taken to reach whatever it has brought in, which spares the collector.
static bool is_reached(ElfLink *elf, const char *symbol) {
  const Name name = names_find(elf->names, symbol);
  const ElfEntry *entry = name ? elf_entry(elf, name) : NULL;
  if (elf->options->layout && map_get_str(&elf->options->layout->stored, symbol))
    return true;
  if (!entry || !entry->used || is_defined_by_object(entry))
    return false;
  return (!has_own_layout(elf) && !elf->options->entry) || elf_is_reachable(elf, name);
}

static const char *array_of(const Section *section) {
  return section->stage == STAGE_PREINIT ? ".preinit_array" : ".init_array";
}

static const char *array_start(const Section *section) {
  return section->stage == STAGE_PREINIT ? "__preinit_array_start" : "__init_array_start";
}

// Whether the section goes into the output section that the linker itself knows as the array.
static bool is_in_array(ElfLink *elf, const Unit *unit, const Section *section) {
  const Placement *placement = elf_place(elf, unit, section).placement;
  if (section->stage == STAGE_LEGACY)
    return elf_merges_ctors(elf, unit, section);
  if (placement)
    return str_equal(placement->output, array_of(section));
  return !has_own_layout(elf) || str_equal(section->name, array_of(section));
}

// glibc's loader leaves a program's .init_array to __libc_start_main. Others run it themselves.
static bool loader_runs_array(ElfLink *elf, const Section *section) {
  if (elf->link->command->output_kind == OUTPUT_SHARED)
    return true;
  if (elf->search_order.count == 0 && !elf->options->pie)
    return false;
  const ElfEntry *start = elf_find(elf, "", "__libc_start_main");
  return section->stage == STAGE_PREINIT || !start || start->resolution != RESOLVED_SHARED ||
         start->used;
}

static bool linker_bounds_are_walked(ElfLink *elf, const Section *section) {
  const char *start = array_start(section);
  return !elf_lacks_default_script(elf) && !map_get_str(&elf->assigned, start) &&
         is_reached(elf, start);
}

// One end of the array that a section is in.
typedef struct Edge {
  bool has_symbol;
  bool is_reached;    // start-up uses that symbol, or another one further out
  bool is_inside;     // the one that it uses belongs to this output section
  bool is_terminated; // by a word of data, at which a walk may stop
} Edge;

static bool reach_bound(ElfLink *elf, const Bounds *bounds, BoundKind kind, Edge *edge) {
  VEC_EACH (bound, bounds) {
    if (bound->kind != kind)
      continue;
    edge->has_symbol = true;
    edge->is_reached = is_reached(elf, bound->symbol);
    edge->is_inside = edge->is_reached && kind == BOUND_INSIDE;
    if (edge->is_reached)
      return true;
  }
  return false;
}

// A symbol between two output sections may as well belong to the other one, so it counts only where
// there is none inside.
static Edge edge_of(ElfLink *elf, const Placement *from, int step) {
  Edge edge = {0};
  for (const Placement *at = from; at; at = layout_neighbour(elf->options->layout, at, step)) {
    const Bounds *bounds = step < 0 ? &at->before : &at->after;
    if (reach_bound(elf, bounds, BOUND_INSIDE, &edge) ||
        (!edge.has_symbol && reach_bound(elf, bounds, BOUND_BETWEEN, &edge)))
      break;
    edge.is_terminated |= step < 0 ? at->follows_data : at->precedes_data;
  }
  return edge;
}

static bool walk_goes(const Edge *from, const Edge *to) {
  return from->is_reached &&
         (to->is_reached || to->is_terminated || (from->is_inside && !to->has_symbol));
}

static bool script_bounds_are_walked(ElfLink *elf, const Unit *unit, const Section *section) {
  const Placement *placement = elf_bounded_placement(elf, unit, section);
  const Edge start = edge_of(elf, placement, -1);
  const Edge end = edge_of(elf, placement, 1);
  return walk_goes(&start, &end) || (start.is_terminated && walk_goes(&end, &start));
}

bool elf_initializers_run(ElfLink *elf, const Unit *unit, const Section *section) {
  const OutputKind kind = elf->link->command->output_kind;
  if (section->stage == STAGE_NONE || kind == OUTPUT_RELOCATABLE)
    return true;
  if (section->stage == STAGE_PREINIT && kind == OUTPUT_SHARED)
    return false;
  if (is_in_array(elf, unit, section) &&
      (loader_runs_array(elf, section) || linker_bounds_are_walked(elf, section)))
    return true;
  return script_bounds_are_walked(elf, unit, section) ||
         (section->stage == STAGE_LEGACY && has_legacy_walker(elf)) ||
         elf_marked_table(elf, unit, section);
}

static bool is_null_weak(const ElfLink *elf, const char *symbol) {
  const ElfEntry *entry = elf_find(elf, "", symbol);
  return entry && entry->used && entry->resolution <= RESOLVED_LAZY &&
         !elf_is_linkers_own(elf, symbol);
}

// The name of the end that goes with a start; NULL if `symbol` starts no array of initializers.
static const char *end_for(const ElfLink *elf, const char *symbol, const Section *section) {
  if (!str_ends_with(symbol, "_start") || (!strstr(symbol, "init") && !strstr(symbol, "ctor")) ||
      (strstr(symbol, "preinit") != NULL) != (section->stage == STAGE_PREINIT))
    return NULL;
  return str_format(elf->arena, "%.*send", (int)(strlen(symbol) - strlen("start")), symbol);
}

static void find_undefined_bounds(ElfLink *elf, const Section *section, Neglect *neglect) {
  VEC_EACH (unit, &elf->layout_order) {
    VEC_EACH (global, elf_globals(elf, *unit)) {
      const char *start = names_text(elf->names, global->name);
      const char *end = is_weak(global) ? end_for(elf, start, section) : NULL;
      if (end && is_null_weak(elf, start) && is_null_weak(elf, end) && is_reached(elf, start)) {
        *neglect = (Neglect){NEGLECT_UNDEFINED_BOUNDS, start, end};
        return;
      }
    }
  }
}

// Whether start-up walks the plain form of the array, which is where most initializers are.
static bool walks_plain_array(ElfLink *elf, const Unit *unit, const Section *section) {
  Section plain = *section;
  plain.name = array_of(section);
  plain.stage = section->stage == STAGE_LEGACY ? STAGE_INIT : section->stage;
  return elf_initializers_run(elf, unit, &plain);
}

Neglect elf_neglect(ElfLink *elf, const Unit *unit, const Section *section) {
  const bool is_shared = elf->link->command->output_kind == OUTPUT_SHARED;
  if (is_shared && section->stage == STAGE_PREINIT)
    return (Neglect){.kind = NEGLECT_BY_LINKER};
  const char *start = array_start(section);
  if (is_shared || walks_plain_array(elf, unit, section) ||
      (map_get_str(&elf->assigned, start) && is_reached(elf, start)))
    return (Neglect){.kind = has_own_layout(elf) || elf_place(elf, unit, section).placement
                                 ? NEGLECT_OUTSIDE_BOUNDS
                                 : NEGLECT_BY_LINKER};
  Neglect neglect = {NEGLECT_NO_WALK, start, NULL};
  find_undefined_bounds(elf, section, &neglect);
  return neglect;
}
