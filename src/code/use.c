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
static void add_roots(Use *use, Link *link, const Unit *unit) {
  const bool is_library = link->command->output_kind != OUTPUT_PROGRAM;
  const Names *names = loader_names(link->loader);
  VEC_EACH (global, object_globals(unit_object(unit))) {
    if (global->definition != SYMBOL_DEFINED ||
        (is_library
             ? global->binding != BINDING_STRONG || !link_exports(link, global->name)
             : !str_equal(object_plain_name(unit_object(unit), names_text(names, global->name)),
                          "main")))
      continue;
    Object *native = scope_enter(use->scope, unit);
    if (native)
      add_target(use, scope_bind_global(use->scope, native, global));
  }
}

// Where main cannot be told in a stripped program, its entry code at least mentions it.
static void add_main_of_image(Use *use, const Unit *image) {
  Object *object = scope_enter(use->scope, image);
  Target main = object_main(use->scope, cpu_decoder_create(use->arena), object);
  if (!main.object && object_place_of(object, object->entry, &main.place))
    main.object = object;
  add_target(use, main);
}

Use *use_find(Arena *arena, Link *link, Scope *scope) {
  Use *use = ARENA_NEW(arena, Use);
  *use = (Use){.arena = arena, .scope = scope};
  VEC_EACH (unit, &link->units)
    if ((*unit)->kept && !unit_is_shared(*unit) && unit_object(*unit))
      add_roots(use, link, *unit);
  if (link_image(link) && link->command->output_kind == OUTPUT_PROGRAM)
    add_main_of_image(use, link_image(link));
  CrossReferences mentions = {0};
  for (; use->followed < use->pending.count && use->followed < MOST_ATOMS; use->followed++) {
    const Target target = use->pending.items[use->followed];
    atom_mentions(arena, target.object, atom_at(target.object, target.place), &mentions);
    VEC_EACH (mention, &mentions)
      add_target(use, mention_target(scope, target.object, mention));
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
