// Whether a reference in IR outlasts link-time optimisation, which deletes what nothing reaches.
// lld and mold settle --as-needed after that.
//
// Compiling all IR would cost as much as the link. So the search runs backwards, from the name to
// whatever refers to it, compiles only the units on its way, and stops at the first root.
#include "link/elf/state.h"
#include "link/marker.h"

enum {
  COMPILED_UNIT_LIMIT = 16 // past it, the reference counts as live
};

typedef struct Users {
  Units ir;
  bool native;
} Users;

// A reference from a section, to another section or to a name.
typedef struct Edge {
  uint32_t from;
  struct Edge *next;
} Edge;

// The references of one compiled unit, by their targets.
typedef struct Graph {
  Edge **to_section;
  Map to_name;
} Graph;

typedef struct Search {
  ElfLink *elf;
  Marker *reached;
  VEC(Name) names;
  Map seen;
  Graph **graphs; // by unit
  unsigned compiled;
} Search;

static const Users *users_of(ElfLink *elf, Name name) {
  if (elf->users)
    return name_table_at(elf->users, name);
  elf->users = ARENA_NEW(elf->arena, NameTable);
  *elf->users = (NameTable){.arena = elf->arena, .record_size = sizeof(Users)};
  VEC_EACH (unit, &elf->layout_order) {
    const bool ir = is_ir(unit_object(*unit));
    const Globals *globals = elf_globals(elf, *unit);
    VEC_EACH (global, globals) {
      Users *users = name_table_at(elf->users, elf_reference_key(elf, global));
      if (ir)
        VEC_PUSH(elf->arena, &users->ir, *unit);
      users->native |= !ir;
    }
  }
  return name_table_at(elf->users, name);
}

static void add_edges(ElfLink *elf, Graph *graph, Object *object, uint32_t section) {
  const Globals *globals = object_globals(object);
  const References *references = object_references(object, section);
  VEC_EACH (reference, references) {
    if (reference->symbol == NO_INDEX)
      continue;
    const Symbol *symbol = &object_contents(object)->symbols.items[reference->symbol];
    Edge **head = NULL;
    if (symbol->global < globals->count) {
      const Name name = elf_reference_key(elf, &globals->items[symbol->global]);
      head = (Edge **)map_slot(elf->arena, &graph->to_name, &name, sizeof name);
    } else if (symbol->place.section != NO_INDEX) {
      head = &graph->to_section[symbol->place.section];
    } else {
      continue;
    }
    Edge *edge = ARENA_NEW(elf->arena, Edge);
    *edge = (Edge){section, *head};
    *head = edge;
  }
}

// NULL if the unit cannot be compiled, or is one too many.
static const Graph *graph_of(Search *search, const Unit *unit) {
  if (search->graphs[unit->index])
    return search->graphs[unit->index];
  Object *object = ++search->compiled > COMPILED_UNIT_LIMIT ? NULL : unit_native(unit);
  if (!object)
    return NULL;
  const Contents *contents = object_contents(object);
  Graph *graph = search->graphs[unit->index] = ARENA_NEW(search->elf->arena, Graph);
  graph->to_section = ARENA_ARRAY(search->elf->arena, Edge *, contents->sections.count);
  for (uint32_t i = 0; i < contents->sections.count; i++)
    if (contents->sections.items[i].kind != SECTION_OTHER &&
        !str_equal(contents->sections.items[i].name, ".eh_frame"))
      add_edges(search->elf, graph, object, i);
  return graph;
}

static void add_name(Search *search, Name name) {
  void **seen = map_slot(search->elf->arena, &search->seen, &name, sizeof name);
  if (!*seen)
    VEC_PUSH(search->elf->arena, &search->names, name);
  *seen = search;
}

static void reach(Search *search, const Unit *unit, const Edge *edges) {
  for (const Edge *edge = edges; edge; edge = edge->next)
    marker_mark(search->reached, unit, edge->from);
}

// Each of these two steps is true if it has met a root.
static bool step_from_name(Search *search, Name name) {
  ElfLink *elf = search->elf;
  const Users *users = users_of(elf, name);
  const Entry *entry = elf_entry(elf, name);
  if (users->native || (is_held_by_object(entry) && (entry->asked || elf_exports(elf, name))))
    return true;
  VEC_EACH (unit, &users->ir) {
    const Graph *graph = graph_of(search, *unit);
    if (!graph)
      return true;
    reach(search, *unit, map_get(&graph->to_name, &name, sizeof name));
  }
  return false;
}

static bool step_from_section(Search *search, Part part) {
  static const char *const ordinary[] = {".text", ".data", ".rodata", ".tdata", NULL};
  Object *object = unit_native(part.unit);
  const Contents *contents = object_contents(object);
  const Section *section = &contents->sections.items[part.index];
  if (section->retained || !str_starts_with_any(section->name, ordinary))
    return true;
  reach(search, part.unit, search->graphs[part.unit->index]->to_section[part.index]);
  const Globals *globals = object_globals(object);
  const SymbolIndexes symbols = object_section_symbols(object, part.index);
  VEC_EACH (index, &symbols)
    if (contents->symbols.items[*index].global < globals->count)
      add_name(search, globals->items[contents->symbols.items[*index].global].name);
  return false;
}

bool elf_outlasts_lto(ElfLink *elf, const Name *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (users_of(elf, names[i])->native)
      return true;
  Search search = {.elf = elf,
                   .reached = marker_create(elf->link),
                   .graphs = ARENA_ARRAY(elf->arena, Graph *, elf->link->units.count)};
  for (size_t i = 0; i < count; i++)
    add_name(&search, names[i]);
  for (size_t next = 0;;) {
    Part part;
    if (marker_next(search.reached, &part)) {
      if (step_from_section(&search, part))
        return true;
    } else if (next == search.names.count) {
      return false;
    } else if (step_from_name(&search, search.names.items[next++])) {
      return true;
    }
  }
}
