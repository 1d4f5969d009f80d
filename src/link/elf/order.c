// The order in which initializers run: the program's .preinit_array, then the libraries with
// dependencies first, then the program's own, by priority and then by their place in the output.
#include "link/elf/state.h"

// Steps are ordered by these fields in turn.
typedef struct Ordered {
  StartupStep step;
  int64_t phase;
  int64_t placement;
  uint32_t priority;
  const char *name; // of its section, where that decides; else ""
  int64_t sequence;
} Ordered;

typedef VEC(Ordered) OrderedSteps;

enum {
  PHASE_PREINIT,
  PHASE_OWN_WALK, // .ctors that start files or the program walk, backwards
  PHASE_INIT
};

static int compare_steps(const void *left, const void *right) {
  const Ordered *a = left;
  const Ordered *b = right;
  if (a->phase != b->phase)
    return ORDER_OF(a->phase, b->phase);
  if (a->placement != b->placement)
    return ORDER_OF(a->placement, b->placement);
  if (a->priority != b->priority)
    return ORDER_OF(a->priority, b->priority);
  const int names = str_compare(a->name, b->name);
  return names ? names : ORDER_OF(a->sequence, b->sequence);
}

// Under a script, the order is that of its placements, and priorities count only where it sorts.
static void order_by_script(const ElfLink *elf, Placed placed, const Section *section,
                            Ordered *ordered) {
  ordered->placement = placed.placement - elf->options->layout->placements.items;
  if (placed.pattern->sort != SORT_BY_PRIORITY)
    ordered->priority = DEFAULT_PRIORITY;
  ordered->name = placed.pattern->sort == SORT_BY_NAME ? section->name : "";
}

static Ordered order_step(ElfLink *elf, StartupStep step, const Section *section,
                          int64_t sequence) {
  const Initializer *initializer = step.initializer;
  Ordered ordered = {.step = step,
                     .phase = initializer->stage == STAGE_PREINIT ? PHASE_PREINIT : PHASE_INIT,
                     .placement = INT64_MAX,
                     .priority = initializer->priority,
                     .name = "",
                     .sequence = sequence};
  if (initializer->stage == STAGE_LEGACY && !elf_merges_ctors(elf, step.unit, section)) {
    ordered.phase = PHASE_OWN_WALK;
    ordered.sequence = -sequence;
    return ordered;
  }
  if ((initializer->priority != DEFAULT_PRIORITY && elf->traits->resolver_kind == RESOLVER_BFD) ||
      (initializer->stage == STAGE_LEGACY && elf->traits->ctors == CTORS_LAST))
    ordered.name = section->name;
  const Placed placed = elf_place(elf, step.unit, section);
  if (placed.placement)
    order_by_script(elf, placed, section, &ordered);
  return ordered;
}

// gold turns a section's bytes round, but not the dynamic relocations that will overwrite them.
static bool can_reverse(const ElfLink *elf) {
  return elf->traits->ctors == CTORS_MERGED ||
         (!elf->options->pie && elf->link->command->output_kind == OUTPUT_PROGRAM);
}

// `first` and `count` give the initializers of one section.
static void add_section(ElfLink *elf, OrderedSteps *steps, const Unit *unit,
                        const Initializer *first, size_t count) {
  const uint32_t index = first->entry.section;
  if (index == NO_INDEX || elf_fate(elf, unit, index) != FATE_KEPT)
    return;
  const Section *section = &object_contents(unit_native(unit))->sections.items[index];
  if (section->group != NO_INDEX && elf_state(elf, unit)->ordered)
    return;
  // .ctors ran backwards, so a linker that moves one into .init_array should turn it round.
  const bool reversed =
      section->stage == STAGE_LEGACY && can_reverse(elf) && elf_merges_ctors(elf, unit, section);
  for (size_t i = 0; i < count; i++) {
    const StartupStep step = {unit, &first[reversed ? count - 1 - i : i]};
    VEC_PUSH(elf->arena, steps, order_step(elf, step, section, (int64_t)steps->count));
  }
}

static bool may_start(const Unit *unit) {
  return !unit->ignored_ir && object_may_register(unit_object(unit));
}

static void add_object(ElfLink *elf, OrderedSteps *steps, const Unit *unit) {
  Object *object = may_start(unit) ? unit_native(unit) : NULL;
  if (!object)
    return;
  const Contents *contents = object_contents(object);
  const Initializer *all = contents->initializers.items;
  for (size_t first = 0, end = 0; first < contents->initializers.count; first = end) {
    while (end < contents->initializers.count && all[end].entry.section == all[first].entry.section)
      end++;
    add_section(elf, steps, unit, &all[first], end - first);
  }
  elf_state(elf, unit)->ordered = true;
}

// GCC runs the files that it compiles together last to first; clang keeps their order.
static void add_ir(ElfLink *elf, OrderedSteps *steps) {
  Units units = {0};
  VEC(Object *) objects = {0};
  VEC_EACH (unit, &elf->layout_order) {
    if (!is_ir(unit_object(*unit)) || !may_start(*unit))
      continue;
    VEC_PUSH(elf->arena, &units, *unit);
    VEC_PUSH(elf->arena, &objects, unit_object(*unit));
  }
  loader_prepare_native(elf->link->loader, objects.items, objects.count);
  for (size_t i = 0; i < units.count; i++) {
    const bool reversed = objects.items[0]->lto == LTO_GCC_SLIM;
    add_object(elf, steps, units.items[reversed ? units.count - 1 - i : i]);
  }
}

static OrderedSteps output_steps(ElfLink *elf) {
  OrderedSteps steps = {0};
  bool has_ir = false;
  VEC_EACH (unit, &elf->layout_order) {
    const bool ir = is_ir(unit_object(*unit));
    if (!ir)
      add_object(elf, &steps, *unit);
    else if (!has_ir && !elf->traits->ir_comes_last)
      add_ir(elf, &steps);
    has_ir |= ir;
  }
  if (has_ir && elf->traits->ir_comes_last)
    add_ir(elf, &steps);
  VEC_SORT(&steps, compare_steps);
  return steps;
}

void libraries_add_initializers(const Link *link, const Units *libraries, StartupOrder *order) {
  VEC_EACH (library, libraries)
    VEC_EACH (initializer, &object_contents((*library)->object)->initializers)
      if (initializer->stage != STAGE_PREINIT)
        VEC_PUSH(link->arena, order, (StartupStep){*library, initializer});
}

// glibc takes the libraries from last to first, and starts each after its dependencies.
Units libraries_in_startup_order(const Link *link, const Units *scope) {
  uint32_t *visits = ARENA_ARRAY(link->arena, uint32_t, link->units.count);
  Units order = {0};
  Units path = {0};
  for (size_t i = scope->count; i-- > 0;) {
    if (!visits[scope->items[i]->index])
      VEC_PUSH(link->arena, &path, scope->items[i]);
    while (path.count > 0) {
      Unit *library = VEC_LAST(&path);
      const uint32_t next = visits[library->index]++;
      if (next == library->dependencies.count) {
        VEC_PUSH(link->arena, &order, library);
        path.count--;
      } else if (!visits[library->dependencies.items[next]->index]) {
        VEC_PUSH(link->arena, &path, library->dependencies.items[next]);
      }
    }
  }
  return order;
}

void elf_startup_order(ElfLink *elf, StartupOrder *order) {
  const OrderedSteps steps = output_steps(elf);
  size_t i = 0;
  for (; i < steps.count && steps.items[i].phase == PHASE_PREINIT; i++)
    VEC_PUSH(elf->arena, order, steps.items[i].step);
  const Units libraries = libraries_in_startup_order(elf->link, &elf->search_order);
  libraries_add_initializers(elf->link, &libraries, order);
  for (; i < steps.count; i++)
    VEC_PUSH(elf->arena, order, steps.items[i].step);
}
