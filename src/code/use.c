// A search over the atoms of every loaded object, crossing between them by symbol.
#include "code/use.h"

#include "code/atom.h"
#include "code/cpu_roots.h"
#include "object/describe.h"

enum {
  MOST_ATOMS = 400000
};

struct Use {
  Arena *arena;
  Scope *scope;
  PairMap reaches; // object id -> Reach
  Targets pending;
  size_t followed;
};

static Reach *find_reach(const Use *use, const Object *object) {
  return pair_map_get(&use->reaches, object->id, 0);
}

static void add_target(Use *use, Target target) {
  if (!target_section(target))
    return;
  Reach *reach = find_reach(use, target.object);
  if (!reach) {
    reach = ARENA_NEW(use->arena, Reach);
    *reach = (Reach){.arena = use->arena, .object = target.object};
    pair_map_put(use->arena, &use->reaches, target.object->id, 0, reach);
  }
  const size_t known = reach->atoms.count;
  reach_add(reach, target.place);
  if (reach->atoms.count > known)
    VEC_PUSH(use->arena, &use->pending, target);
}

// A library has no main: all that it exports may be called.
static void add_exports(Use *use, Link *link, const Unit *unit) {
  VEC_EACH (global, object_globals(unit_object(unit))) {
    if (global->definition != SYMBOL_DEFINED || global->binding != BINDING_STRONG ||
        !link_exports(link, global->name))
      continue;
    Object *native = scope_enter(use->scope, unit);
    if (native)
      add_target(use, scope_bind_global(use->scope, native, global));
  }
}

Target use_main(Arena *arena, Link *link, Scope *scope) {
  if (link->command->output_kind != OUTPUT_PROGRAM)
    return (Target){0};
  if (link_image(link))
    return object_main(scope, cpu_decoder_create(arena), scope_enter(scope, link_image(link)));
  static const char *const spellings[] = {"main", "_main"};
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    const Name name = names_find(loader_names(link->loader), spellings[i]);
    const Definer definer = name == NO_NAME ? (Definer){0} : link_bind(link, NULL, name);
    Object *native = definer.unit && definer.global ? scope_enter(scope, definer.unit) : NULL;
    if (native)
      return scope_bind_global(scope, native, definer.global);
  }
  return (Target){0};
}

// Where main cannot be told in a stripped program, its entry code at least mentions it.
static void add_main(Use *use, Link *link) {
  Target main = use_main(use->arena, link, use->scope);
  Object *image = link_image(link) ? scope_enter(use->scope, link_image(link)) : NULL;
  if (!main.object && image && object_place_of(image, image->entry, &main.place))
    main.object = image;
  add_target(use, main);
}

Use *use_find(Arena *arena, Link *link, Scope *scope) {
  Use *use = ARENA_NEW(arena, Use);
  *use = (Use){.arena = arena, .scope = scope};
  if (link->command->output_kind == OUTPUT_PROGRAM)
    add_main(use, link);
  else
    VEC_EACH (unit, &link->units)
      if ((*unit)->kept && !unit_is_shared(*unit) && unit_object(*unit))
        add_exports(use, link, *unit);
  CrossReferences mentions = {0};
  for (; use->followed < use->pending.count && use->followed < MOST_ATOMS; use->followed++) {
    const Target target = use->pending.items[use->followed];
    atom_cross_references(arena, target.object, atom_at(target.object, target.place), &mentions);
    VEC_EACH (mention, &mentions)
      add_target(use, cross_reference_target(scope, target.object, mention));
  }
  return use;
}

bool use_has(const Use *use, Target target) {
  const Reach *reach = target_section(target) ? find_reach(use, target.object) : NULL;
  return reach && reach_has(reach, atom_at(target.object, target.place));
}

bool use_is_whole(const Use *use) {
  return use->followed == use->pending.count;
}
