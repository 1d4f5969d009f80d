// Linking changes a function only where it has relocations.
#include "rules/code_twin.h"

#include "code/atom.h"

enum {
  SMALLEST_FUNCTION = 16,
  MOST_COMPARED = 4096,
  RELAXED_BYTES = 3, // a linker may also rewrite the opcode before a relocated field
  FIELD_BYTES = 4
};

static void add_functions(CodeTwins *twins, Object *object) {
  Arena *arena = twins->survey->arena;
  VEC_EACH (symbol, &object_contents(object)->symbols) {
    if (symbol->type != TYPE_FUNCTION || symbol->binding == BINDING_LOCAL ||
        symbol->place.section == NO_INDEX || symbol->size < SMALLEST_FUNCTION)
      continue;
    const uint64_t size = symbol->size;
    void **slot = map_slot(arena, &twins->by_size, &size, sizeof size);
    *slot = *slot ? *slot : ARENA_NEW(arena, Targets);
    VEC_PUSH(arena, (Targets *)*slot, (Target){object, symbol->place, symbol->name, false});
  }
}

static void index_functions(CodeTwins *twins) {
  twins->is_indexed = true;
  VEC_EACH (unit, &twins->survey->link->units) {
    const Object *object = (*unit)->kept && !unit_is_shared(*unit) && !unit_is_toolchain(*unit)
                               ? unit_object(*unit)
                               : NULL;
    if (object && object->lto < LTO_GCC_SLIM && scope_enter(twins->survey->scope, *unit))
      add_functions(twins, unit_object(*unit));
  }
}

static const uint8_t *code_of(Target function, uint64_t size) {
  const Bytes bytes = target_section(function)->bytes;
  return bytes_has(bytes, function.place.offset, size) ? bytes.data + function.place.offset : NULL;
}

static bool is_linked_from(const uint8_t *linked, Target original, uint64_t size) {
  const uint8_t *code = code_of(original, size);
  for (uint64_t at = 0; code && at < size; at++) {
    if (code[at] == linked[at])
      continue;
    const uint64_t back = at < FIELD_BYTES ? at : FIELD_BYTES - 1;
    const Extent near = {{original.place.section, original.place.offset + at - back},
                         back + 1 + RELAXED_BYTES};
    if (!object_references_in(original.object, near).count)
      return false;
  }
  return code != NULL;
}

Targets code_twins_of(CodeTwins *twins, Target function) {
  Targets found = {0};
  const uint64_t size =
      target_section(function) ? atom_at(function.object, function.place).size : 0;
  const uint8_t *linked = size >= SMALLEST_FUNCTION ? code_of(function, size) : NULL;
  if (linked && !twins->is_indexed)
    index_functions(twins);
  const Targets *alike = linked ? map_get(&twins->by_size, &size, sizeof size) : NULL;
  for (size_t i = 0; alike && i < alike->count && i < MOST_COMPARED; i++)
    if (is_linked_from(linked, alike->items[i], size))
      VEC_PUSH(twins->survey->arena, &found, alike->items[i]);
  return found;
}

typedef struct Pair {
  Target original;
  Target twin;
} Pair;

// The functions that it calls, or the variables that it names, each once and in order.
static Targets uses_of(CodeTwins *twins, Target function, SectionKind kind) {
  Arena *arena = twins->survey->arena;
  CrossReferences mentions = {0};
  Targets uses = {0};
  atom_cross_references(arena, function.object, atom_at(function.object, function.place),
                        &mentions);
  VEC_EACH (mention, &mentions) {
    const Target target =
        target_whole(cross_reference_target(twins->survey->scope, function.object, mention));
    if (!target.in_runtime && target_section(target) && target_section(target)->kind == kind &&
        mention->is_call == (kind == SECTION_CODE) && !str_equal(target.name, "__dso_handle"))
      targets_add_once(arena, &uses, target);
  }
  return uses;
}

// Without a symbol, each field of a variable is a use of its own.
static Target matching_variable(CodeTwins *twins, Pair pair, Target variable) {
  enum {
    NEAR = 64
  };
  const Targets originals = uses_of(twins, pair.original, SECTION_DATA);
  const Targets copies = uses_of(twins, pair.twin, SECTION_DATA);
  for (size_t i = 0; i < originals.count && copies.count; i++) {
    const Target use = originals.items[i];
    if (target_equal(use, variable) ||
        (!variable.name && target_section_key(use) == target_section_key(variable) &&
         variable.place.offset - use.place.offset + NEAR < 2 * (uint64_t)NEAR))
      return copies.items[i < copies.count ? i : copies.count - 1];
  }
  return (Target){0};
}

// In an object, the calls that need a relocation are listed before those that do not.
static Target matching_callee(Target callee, size_t index, const Targets *others) {
  VEC_EACH (other, others)
    if (callee.name && str_equal(callee.name, other->name))
      return *other;
  VEC_EACH (other, others)
    if (target_size(callee) == target_size(*other) &&
        target_size(callee) != target_size(others->items[index]))
      return *other;
  return others->items[index];
}

Target code_twin_variable(CodeTwins *twins, Target function, Target twin, Target variable) {
  enum {
    MOST_PAIRS = 32
  };
  VEC(Pair) pairs = {0};
  if (target_section(function) && target_section(twin))
    VEC_PUSH(twins->survey->arena, &pairs, (Pair){function, twin});
  for (size_t i = 0; i < pairs.count; i++) {
    const Pair pair = pairs.items[i];
    const Target found = matching_variable(twins, pair, variable);
    if (found.object)
      return found;
    const Targets callees = uses_of(twins, pair.original, SECTION_CODE);
    const Targets others = uses_of(twins, pair.twin, SECTION_CODE);
    for (size_t k = 0; k < callees.count && k < others.count && pairs.count < MOST_PAIRS; k++)
      VEC_PUSH(twins->survey->arena, &pairs,
               (Pair){callees.items[k], matching_callee(callees.items[k], k, &others)});
  }
  return (Target){0};
}
