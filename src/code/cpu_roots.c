// Collects ifunc resolvers, initializers and main, in the order in which they run.
#include "code/cpu_roots.h"

#include "code/cpu_walk.h"
#include "object/describe.h"

enum {
  LONGEST_ENTRY_CODE = 24 // instructions
};

static void add_root(Arena *arena, CpuRoots *roots, CpuRootKind kind, Object *owner,
                     Target function) {
  if (target_section(function) && !cpu_is_system_library(function.object))
    VEC_PUSH(arena, roots, (CpuRoot){kind, owner, function});
}

static void add_initializer(Arena *arena, Scope *scope, Object *object,
                            const Initializer *initializer, CpuRoots *roots) {
  const Symbol *symbol = initializer->symbol == NO_INDEX
                             ? NULL
                             : &object_contents(object)->symbols.items[initializer->symbol];
  const bool elsewhere = initializer->function.section == NO_INDEX;
  const bool replaceable =
      symbol && symbol->global != NO_INDEX && object->kind == OBJECT_RELOCATABLE;
  add_root(arena, roots, CPU_ROOT_INITIALIZER, object,
           symbol && (elsewhere || replaceable) ? scope_bind(scope, object, initializer->symbol)
                                                : target_at(object, initializer->function));
}

static void add_resolvers(Arena *arena, Scope *scope, Object *object, CpuRoots *roots) {
  const Contents *contents = object_contents(object);
  if (object->kind == OBJECT_RELOCATABLE) {
    VEC_EACH (symbol, &contents->symbols)
      if (symbol->type == TYPE_IFUNC && symbol->definition == SYMBOL_DEFINED)
        add_root(arena, roots, CPU_ROOT_RESOLVER, object, target_at(object, symbol->place));
    return;
  }
  for (uint32_t section = 0; section < contents->sections.count; section++)
    if (contents->sections.items[section].kind == SECTION_SLOTS)
      VEC_EACH (reference, object_references(object, section))
        if (reference->kind == REFERENCE_RESOLVER_RESULT)
          add_root(arena, roots, CPU_ROOT_RESOLVER, object, scope_follow(scope, object, reference));
}

static Target named_main(Object *object) {
  VEC_EACH (symbol, &object_contents(object)->symbols)
    if (symbol->definition == SYMBOL_DEFINED && symbol->binding != BINDING_LOCAL &&
        str_equal(object_plain_name(object, symbol->name), "main"))
      return target_at(object, symbol->place);
  return (Target){0};
}

// A stripped program's entry code passes main to the C library as the first argument.
static Target main_from_entry(Scope *scope, const CpuDecoder *decoder, Object *object) {
  Target at = {.object = object};
  Target argument = {0};
  CpuInstruction instruction;
  if (!object_place_of(object, object->entry, &at.place))
    return argument;
  for (int i = 0; i < LONGEST_ENTRY_CODE && cpu_decode(decoder, at, &instruction); i++) {
    if (instruction.loads_rdi)
      argument = cpu_operand_target(scope, at, &instruction);
    if (instruction.flow != CPU_FLOW_NEXT)
      return (Target){argument.object, argument.place, "main", false};
    at.place.offset += instruction.length;
  }
  return (Target){0};
}

Target object_main(Scope *scope, const CpuDecoder *decoder, Object *object) {
  const Target main = named_main(object);
  return main.object || object->kind != OBJECT_PROGRAM || !cpu_decodes(object)
             ? main
             : main_from_entry(scope, decoder, object);
}

void cpu_roots_of_object(Arena *arena, Scope *scope, const CpuDecoder *decoder, Object *object,
                         CpuRoots *roots) {
  add_resolvers(arena, scope, object, roots);
  VEC_EACH (initializer, &object_contents(object)->initializers)
    add_initializer(arena, scope, object, initializer, roots);
  if (object->kind == OBJECT_SHARED)
    return;
  add_root(arena, roots, CPU_ROOT_MAIN, object, object_main(scope, decoder, object));
}

static bool is_checked(const Unit *unit) {
  const Object *object = unit->loaded ? unit_object(unit) : NULL;
  return object && object->kind != OBJECT_STUB && !cpu_is_system_library(object);
}

static void add_kept_resolvers(Arena *arena, Scope *scope, Link *link, const Unit *unit,
                               CpuRoots *roots) {
  Object *object = is_checked(unit) ? scope_enter(scope, unit) : NULL;
  CpuRoots resolvers = {0};
  if (object)
    add_resolvers(arena, scope, object, &resolvers);
  VEC_EACH (resolver, &resolvers)
    if (unit_is_shared(unit) || link_fate(link, unit, resolver->function.place) == FATE_KEPT)
      VEC_PUSH(arena, roots, *resolver);
}

CpuRoots cpu_roots_of_link(Arena *arena, Scope *scope, Link *link) {
  CpuRoots roots = {0};
  VEC_EACH (unit, &link->units)
    add_kept_resolvers(arena, scope, link, *unit, &roots);
  VEC_EACH (step, link_startup_order(link)) {
    Object *object = is_checked(step->unit) ? scope_enter(scope, step->unit) : NULL;
    if (object)
      add_initializer(arena, scope, object, step->initializer, &roots);
  }
  Object *image = link_image(link) ? scope_enter(scope, link_image(link)) : NULL;
  if (image && image->kind == OBJECT_PROGRAM) {
    add_root(arena, &roots, CPU_ROOT_MAIN, image,
             object_main(scope, cpu_decoder_create(arena), image));
    return roots;
  }
  static const char *const MAINS[] = {"main", "_main"};
  for (size_t i = 0; i < COUNT_OF(MAINS) && link->command->output_kind == OUTPUT_PROGRAM; i++) {
    const Name name = names_find(loader_names(link->loader), MAINS[i]);
    const Unit *unit = name ? link_bind(link, NULL, name).unit : NULL;
    Object *object = unit ? scope_enter(scope, unit) : NULL;
    if (object && object->underscored == (*MAINS[i] == '_'))
      add_root(arena, &roots, CPU_ROOT_MAIN, object, named_main(object));
  }
  return roots;
}
