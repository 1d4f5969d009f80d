// Where a reference leads. A Scope says which definition a name stands for, either in a simulated
// link or among the files of a scan; a Target is the function or data so reached.
#ifndef REGAUDIT_CODE_TARGET_H
#define REGAUDIT_CODE_TARGET_H

#include "link/link.h"

typedef struct Target {
  Object *object; // native code; NULL if the definition is not at hand
  Place place;
  const char *name; // the symbol, without the format's underscore; NULL if it has none
  bool in_runtime;  // the C or C++ library defines it
} Target;

typedef VEC(Target) Targets;

typedef struct Scope Scope;

typedef enum RuntimeAccess {
  RUNTIME_OPAQUE, // a definition in the C or C++ library is only named, and its file is not read
  RUNTIME_OPEN
} RuntimeAccess;

// A name that the program lacks leads to a dropped unit that defines it.
Scope *scope_for_link(Arena *arena, Link *link, RuntimeAccess access);

// A name leads to the referring object's own definition, or else to the first in an added object.
Scope *scope_for_files(Arena *arena, Loader *loader, RuntimeAccess access);
void scope_add_object(Scope *scope, Object *object);

// For linked images, added in load order: as in a running process, the first definition wins.
Scope *scope_for_process(Arena *arena, Loader *loader, RuntimeAccess access);

// Lets scope_unit_of() answer for what was reached through `earlier`, a scope of another link.
// `units` gives this link's unit for each of that one's.
void scope_inherit(Scope *scope, const Scope *earlier, const Unit *const *units);

// A unit's native object, or NULL. Code must be entered through this for its names to bind.
Object *scope_enter(Scope *scope, const Unit *unit);

// The unit of an object that was entered or reached; NULL outside a link.
const Unit *scope_unit_of(const Scope *scope, const Object *object);

// A definition, before its object has been opened any further.
typedef struct Provider {
  Object *object; // may be IR or a stub; NULL if there is no definition
  const Global *global;
  const Unit *unit; // NULL outside a link
  bool in_runtime;
} Provider;

// Who defines one of the globals of `from`, or a name as the linker spells it.
Provider scope_provider(Scope *scope, Object *from, const Global *global);
Provider scope_provider_named(Scope *scope, const char *text);
void scope_enter_provider(Scope *scope, const Provider *provider);

// The index in Contents.symbols of a global of `native`, or of its IR; or NO_INDEX.
uint32_t provider_symbol(Object *native, const Global *global);

// The library's variable from which a program's copy relocation takes its first contents.
Target scope_copy_source(Scope *scope, Object *program, uint32_t symbol);

// What `symbol` of `from` binds to.
Target scope_bind(Scope *scope, Object *from, uint32_t symbol);

// The definition in `native` of one of its globals, or of one of its IR's.
Target scope_bind_global(Scope *scope, Object *native, const Global *global);

// What a pointer or a slot holds once it is relocated.
Target scope_follow(Scope *scope, Object *from, const Reference *reference);

// Where a call to `function` arrives: through a PLT or import stub, if it is one.
Target scope_skip_stub(Scope *scope, Target function);

// Named after the symbol that covers the place, if any.
Target target_at(Object *object, Place place);

// NULL if `target` is not at hand.
static inline const Section *target_section(Target target) {
  const Contents *contents = target.object ? object_contents(target.object) : NULL;
  return contents && target.place.section < contents->sections.count
             ? &contents->sections.items[target.place.section]
             : NULL;
}

// Tells the section of a target that has an object from all others.
static inline uint64_t target_section_key(Target target) {
  return (uint64_t)target.object->id << 32 | target.place.section;
}

// The symbol that covers `target`, or NULL.
static inline const Symbol *target_symbol(Target target) {
  const uint32_t symbol = target.object ? object_symbol_at(target.object, target.place) : NO_INDEX;
  return symbol == NO_INDEX ? NULL : &object_contents(target.object)->symbols.items[symbol];
}

// Whether it is an instruction, and not a constant that a script has put in with the code.
bool target_is_code(Target target);

// The start of the variable or function that `target` points into.
Target target_whole(Target target);

// The same, given its target_symbol().
Target target_of_symbol(Target target, const Symbol *symbol);

// Whether a definition is an inline function's or variable's, or a template's: one of many copies.
bool symbol_is_vague(Object *object, const Symbol *symbol);

static inline bool target_equal(Target a, Target b) {
  if (!a.object || !b.object)
    return a.object == b.object && str_equal(a.name, b.name);
  return a.object == b.object && a.place.section == b.place.section &&
         a.place.offset == b.place.offset;
}

bool targets_contain(const Targets *targets, Target target);
bool targets_overlap(const Targets *a, const Targets *b);
void targets_add_once(Arena *arena, Targets *targets, Target target);

#endif
