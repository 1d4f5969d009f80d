// A search by breadth over calls. Callers are taken only in the first steps.
#include "query/vicinity.h"

enum {
  FARTHEST = 4,          // main, find(), instance(), and std::map's own functions at -O0
  MOST_FUNCTIONS = 4096, // at one distance
  HIGHEST = 2,           // a helper, the cold part that calls it, and the function of that
  MOST_CALLERS = 16,     // a function with more is too general to tell of one registry
  BRANCH_SIZE = 6        // of x86's jcc with 32 bits
};

static bool is_new(Vicinity *vicinity, Target target) {
  return pair_map_add(vicinity->survey->arena, &vicinity->seen, target_section_key(target),
                      target.place.offset);
}

static void add_function(Vicinity *vicinity, Targets *functions, Target function) {
  if (functions->count < MOST_FUNCTIONS && is_new(vicinity, function))
    VEC_PUSH(vicinity->survey->arena, functions, function);
}

static Targets mentioned_by(Survey *survey, Target function) {
  CrossReferences mentions = {0};
  Targets targets = {0};
  atom_cross_references(survey->arena, function.object, atom_at(function.object, function.place),
                        &mentions);
  VEC_EACH (mention, &mentions) {
    Target target = cross_reference_target(survey->scope, function.object, mention);
    if (!target.name && mention->symbol != NO_INDEX)
      target.name = object_contents(function.object)->symbols.items[mention->symbol].name;
    if (!target.in_runtime)
      VEC_PUSH(survey->arena, &targets, target);
  }
  return targets;
}

static bool is_code(Target target) {
  return target_section(target) && target_section(target)->kind == SECTION_CODE;
}

static void find_variables(Vicinity *vicinity) {
  vicinity->variables = (Targets){0};
  VEC_EACH (function, &vicinity->functions) {
    const Targets targets = mentioned_by(vicinity->survey, *function);
    VEC_EACH (target, &targets)
      if (!target_section(*target) || (!is_code(*target) && is_new(vicinity, *target)))
        VEC_PUSH(vicinity->survey->arena, &vicinity->variables, *target);
  }
}

Vicinity vicinity_of(Survey *survey, const MessageSite *site) {
  Vicinity vicinity = {.survey = survey, .site = site};
  add_function(&vicinity, &vicinity.functions, site->function);
  vicinity.callers = vicinity.functions;
  find_variables(&vicinity);
  return vicinity;
}

// GCC moves the unlikely paths of a function away, and enters them by conditional jumps. In a
// linked image those leave no relocation, and atom_cross_references() passes over them.
static void add_branches(Arena *arena, Object *object, Extent function, CrossReferences *mentions) {
  const Bytes code = object_contents(object)->sections.items[function.start.section].bytes;
  if (object->machine != MACHINE_X86_64 || !bytes_has(code, function.start.offset, function.size))
    return;
  for (uint64_t at = function.start.offset;
       at + BRANCH_SIZE <= function.start.offset + function.size; at++) {
    if (code.data[at] != 0x0f || (code.data[at + 1] & 0xf0) != 0x80)
      continue;
    const int64_t distance = (int32_t)load_u32(code.data + at + 2, ORDER_LITTLE);
    const Place place = {function.start.section, at + BRANCH_SIZE + (uint64_t)distance};
    if (place.offset < code.size && !extent_has(function, place))
      VEC_PUSH(arena, mentions, (CrossReference){place, NO_INDEX, true});
  }
}

static bool is_in_any(const Targets *functions, Target target) {
  VEC_EACH (function, functions)
    if (function->object == target.object && function->place.section == target.place.section &&
        function->place.offset <= target.place.offset &&
        extent_has(atom_at(function->object, function->place), target.place))
      return true;
  return false;
}

static void add_callers_in(Vicinity *vicinity, Object *object, Targets *callers) {
  Survey *survey = vicinity->survey;
  const Atoms functions = object_functions(survey->arena, object);
  CrossReferences mentions = {0};
  VEC_EACH (function, &functions) {
    atom_cross_references(survey->arena, object, *function, &mentions);
    add_branches(survey->arena, object, *function, &mentions);
    VEC_EACH (mention, &mentions)
      if (callers->count < MOST_CALLERS &&
          is_in_any(&vicinity->callers, cross_reference_target(survey->scope, object, mention)))
        add_function(vicinity, callers, target_at(object, function->start));
  }
}

// Within the function's own program or library.
static void add_callers(Vicinity *vicinity, Targets *callers) {
  const Unit *own = vicinity->site->unit;
  VEC_EACH (unit, &vicinity->survey->link->units) {
    const bool is_together = *unit == own || (!unit_is_shared(own) && !unit_is_shared(*unit));
    Object *object = is_together ? running_code(vicinity->survey, *unit) : NULL;
    if (object)
      add_callers_in(vicinity, object, callers);
  }
}

bool vicinity_widen(Vicinity *vicinity) {
  if (vicinity->distance == FARTHEST)
    return false;
  Targets next = {0};
  if (vicinity->distance++ < HIGHEST && vicinity->callers.count)
    add_callers(vicinity, &next);
  vicinity->callers = (Targets){next.items, next.count, 0};
  VEC_EACH (function, &vicinity->functions) {
    const Targets targets = mentioned_by(vicinity->survey, *function);
    VEC_EACH (target, &targets)
      if (is_code(*target))
        add_function(vicinity, &next, *target);
  }
  vicinity->functions = next;
  find_variables(vicinity);
  return next.count > 0;
}

// Code reaches a table through the symbol at its start, or in an image points into its section.
static bool is_table(Target variable, const char *table) {
  const char *bounded = variable.name ? str_after(variable.name, "__start_") : NULL;
  return str_equal(bounded, table) ||
         (target_section(variable) && str_equal(target_section(variable)->name, table));
}

// Without a symbol, a variable has no known bounds, and each of its fields is mentioned apart.
static size_t gap_between(Target variable, Target registry) {
  if (!target_section(variable) || !target_section(registry) ||
      target_section_key(variable) != target_section_key(registry))
    return SIZE_MAX;
  const Extent whole = atom_at(registry.object, registry.place);
  if (target_symbol(registry))
    return extent_has(whole, variable.place) ? 0 : SIZE_MAX;
  const uint64_t at = variable.place.offset;
  const uint64_t gap = at > whole.start.offset ? at - whole.start.offset : whole.start.offset - at;
  return gap < whole.size && !target_symbol(variable) ? gap : SIZE_MAX;
}

size_t vicinity_gap(const Vicinity *vicinity, const Registration *registration) {
  size_t least = SIZE_MAX;
  VEC_EACH (variable, &vicinity->variables) {
    const size_t gap = registration->table && is_table(*variable, registration->table)
                           ? 0
                           : gap_between(*variable, registration->variable);
    least = gap < least ? gap : least;
  }
  return least;
}
