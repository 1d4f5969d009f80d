// Compares the copies of a function instruction by instruction, without following calls.
#include "code/cpu_copies.h"

#include "code/runtime.h"

typedef struct Comparison {
  Arena *arena;
  Scope *scope;
  const CpuDecoder *decoder;
  Link *link;
  FeatureSet allowed;
  Map faults; // function -> CpuWitness
  WrongCopies found;
} Comparison;

// A function of one object that the linker takes from elsewhere, to the worse.
typedef struct Suspect {
  WrongCopy copy;
  bool reported;
} Suspect;

static CpuWitness decode_until_fault(const Comparison *comparison, Object *object,
                                     Extent function) {
  Target at = {.object = object, .place = function.start};
  CpuInstruction instruction;
  while (at.place.offset - function.start.offset < function.size &&
         cpu_decode(comparison->decoder, at, &instruction)) {
    const FeatureSet lacking = features_minus(instruction.needs, comparison->allowed);
    if (!features_empty(lacking))
      return (CpuWitness){NULL, at, instruction.mnemonic, lacking};
    at.place.offset += instruction.length;
  }
  return (CpuWitness){0};
}

// The first instruction that the CPU lacks in the function around `place`.
static CpuWitness first_fault(Comparison *comparison, Object *object, Place place) {
  Extent function;
  if (place.section == NO_INDEX || !object_function_at(object, place, &function))
    return (CpuWitness){0};
  const uint64_t key[] = {object->id, function.start.section, function.start.offset};
  void **slot = map_slot(comparison->arena, &comparison->faults, key, sizeof key);
  if (!*slot) {
    CpuWitness *fault = ARENA_NEW(comparison->arena, CpuWitness);
    *fault = decode_until_fault(comparison, object, function);
    *slot = fault;
  }
  return *(const CpuWitness *)*slot;
}

static bool is_one_of_many(Object *object, const Symbol *symbol) {
  if (!symbol || symbol->definition != SYMBOL_DEFINED || symbol->place.section == NO_INDEX)
    return false;
  const Section *section = &object_contents(object)->sections.items[symbol->place.section];
  return section->kind == SECTION_CODE && symbol->global != NO_INDEX &&
         (symbol->binding != BINDING_STRONG || section->group != NO_INDEX);
}

static bool survives(const Comparison *comparison, const Unit *unit, Place place) {
  return unit_is_shared(unit) || link_fate(comparison->link, unit, place) == FATE_KEPT;
}

static Suspect *suspect_for(Comparison *comparison, const Unit *unit, Object *object,
                            uint32_t index) {
  const Symbol *own = &object_contents(object)->symbols.items[index];
  if (!is_one_of_many(object, own))
    return NULL;
  const Target kept = scope_bind(comparison->scope, object, index);
  if (!kept.object || kept.object == object || !is_one_of_many(kept.object, target_symbol(kept)))
    return NULL;
  const CpuWitness fault = first_fault(comparison, kept.object, kept.place);
  const Unit *keeper = scope_unit_of(comparison->scope, kept.object);
  if (!fault.mnemonic || !keeper || first_fault(comparison, object, own->place).mnemonic ||
      !survives(comparison, keeper, kept.place))
    return NULL;
  Suspect *suspect = ARENA_NEW(comparison->arena, Suspect);
  suspect->copy = (WrongCopy){keeper, unit, kept, fault};
  return suspect;
}

// A caller that the CPU cannot run itself is behind some dispatch, and so is what it calls. A
// discarded copy of a caller counts, since its twin makes the same call.
static bool is_baseline_use(Comparison *comparison, const Unit *unit, Object *object, Place place) {
  const SectionKind kind = object_contents(object)->sections.items[place.section].kind;
  if (kind == SECTION_CODE && first_fault(comparison, object, place).mnemonic)
    return false;
  return unit_is_shared(unit) || link_fate(comparison->link, unit, place) != FATE_COLLECTED;
}

static void report_used(Comparison *comparison, const Unit *unit, Object *object,
                        const Map *suspects) {
  const Contents *contents = object_contents(object);
  for (uint32_t section = 0; section < contents->sections.count; section++) {
    const SectionKind kind = contents->sections.items[section].kind;
    if (kind == SECTION_OTHER || kind == SECTION_UNWIND)
      continue;
    VEC_EACH (reference, object_references(object, section)) {
      Suspect *suspect = map_get(suspects, &reference->symbol, sizeof reference->symbol);
      if (!suspect || suspect->reported ||
          !is_baseline_use(comparison, unit, object, (Place){section, reference->offset}))
        continue;
      suspect->reported = true;
      VEC_PUSH(comparison->arena, &comparison->found, suspect->copy);
    }
  }
}

static void compare_unit(Comparison *comparison, const Unit *unit) {
  Object *object = scope_enter(comparison->scope, unit);
  if (!object || object->kind == OBJECT_STUB)
    return;
  Map suspects = {0};
  VEC_EACH (global, object_globals(object)) {
    const bool known = global->symbol < object_contents(object)->symbols.count;
    Suspect *suspect = known ? suspect_for(comparison, unit, object, global->symbol) : NULL;
    if (suspect)
      *map_slot(comparison->arena, &suspects, &global->symbol, sizeof global->symbol) = suspect;
  }
  if (suspects.entries)
    report_used(comparison, unit, object, &suspects);
}

WrongCopies cpu_wrong_copies(Arena *arena, Scope *scope, const CpuDecoder *decoder, Link *link,
                             FeatureSet features) {
  // What only the source can ask for is in every copy, or was inlined behind its own guard.
  const FeatureSet by_hand = features_with(features_with_trait(TRAIT_BY_HAND), FEATURE_XSAVE);
  Comparison comparison = {arena, scope, decoder, link,
                           .allowed = features_union(features, by_hand)};
  VEC_EACH (unit, &link->units)
    if ((*unit)->loaded && !(unit_is_shared(*unit) && runtime_is_library((*unit)->file)))
      compare_unit(&comparison, *unit);
  return comparison.found;
}
