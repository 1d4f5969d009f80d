// The simulated link: which units the output holds, why, and in what order they start.
//
// Simulating is a function of the command (with its linker) and the loader, and changes neither.
// Garbage collection and start-up order are worked out when first asked for.
#ifndef REGAUDIT_LINK_LINK_H
#define REGAUDIT_LINK_LINK_H

#include "command/command.h"
#include "link/toolchain.h"
#include "object/loader.h"

typedef enum UnitKind {
  UNIT_OBJECT,
  UNIT_MEMBER,
  UNIT_LAZY_OBJECT, // between --start-lib and --end-lib
  UNIT_LIBRARY,     // a shared library on the line
  UNIT_DEPENDENCY,  // a shared library that is not on the line: another needs it, or it is a module
  UNIT_IMAGE        // the output itself, linked already: see link_of_image()
} UnitKind;

typedef enum ReasonKind {
  REASON_NONE,
  REASON_ON_THE_LINE,
  REASON_WHOLE_ARCHIVE,
  REASON_REFERENCE,  // `unit` refers to `symbol`
  REASON_OPTION,     // -u, the entry point and the like want `symbol`
  REASON_DEPENDENCY, // `unit` names it as needed
  REASON_DLOPEN,     // it is a module
  REASON_IMAGE
} ReasonKind;

typedef struct Unit Unit;
typedef VEC(Unit *) Units;

typedef struct Reason {
  ReasonKind kind;
  const Unit *unit;
  Name symbol;
} Reason;

// Something that the linker takes or leaves as a whole. An archive or library named twice has
// one unit a member, whose `input` is the mention that brought it in, or else the first.
struct Unit {
  UnitKind kind;
  uint32_t index;     // in Link.units
  const Input *input; // NULL for a dependency
  const char *file;   // as the linker opens it
  Member *member;     // for UNIT_MEMBER
  Object *object;     // use unit_object()
  bool kept;          // part of the output; of a shared library: named in it as needed
  bool loaded;        // present when the program runs: kept, or needed by a loaded library
  bool dlopened;      // loaded only once main runs: a module, or a library that one needs
  bool ignored_ir;    // kept, but this linker cannot read its IR and takes it as empty
  bool is_toolchain;  // see unit_set_input()
  uint32_t copies;    // how many times it is linked; more than one runs its initializers again
  Reason reason;
  Units dependencies; // of a shared library, loaded or not: those that were found
};

static inline void unit_set_input(Unit *unit, const Input *input, const char *file) {
  if (input != unit->input || file != unit->file)
    unit->is_toolchain = file_is_toolchain(file, input);
  unit->input = input;
  unit->file = file;
}

static inline bool unit_is_toolchain(const Unit *unit) {
  return unit->is_toolchain;
}

// A symbol's definition.
typedef struct Definer {
  const Unit *unit; // NULL if there is none
  const Global *global;
} Definer;

typedef enum Fate {
  FATE_KEPT,
  FATE_UNIT_DROPPED,
  FATE_OTHER_COPY, // another unit's copy of its group is kept
  FATE_COLLECTED,
  FATE_DISCARDED, // by a linker script
  FATE_NEVER_RUN  // initializers that are linked where nothing calls them
} Fate;

typedef struct StartupStep {
  const Unit *unit;
  const Initializer *initializer; // of object_native(unit_object(unit))
} StartupStep;

typedef VEC(StartupStep) StartupOrder;

typedef enum FaultKind {
  FAULT_UNDEFINED,
  FAULT_DUPLICATE,
  FAULT_REFUSED // an option or input that this linker does not accept
} FaultKind;

// A reason for which the real linker would stop.
typedef struct Fault {
  FaultKind kind;
  const char *subject; // the symbol, option or file
  const Unit *unit;    // who refers to it, or defines it first
  const Unit *other;   // who defines it again
} Fault;

typedef VEC(Fault) Faults;

// A shared library that the program opens with dlopen.
typedef struct Module {
  const char *path;
  bool global; // RTLD_GLOBAL
} Module;

typedef VEC(Module) Modules;

typedef struct Undefined {
  const Unit *unit; // who refers to it
  const Global *global;
} Undefined;

typedef VEC(Undefined) Undefineds;

typedef struct MissingLibrary {
  const Unit *needer;
  const char *soname;
  const Unit *found; // NULL, unless the library is there and lacks only `version`
  Name version;
} MissingLibrary;

typedef VEC(MissingLibrary) MissingLibraries;

// Why dlopen with RTLD_NOW fails: one of the last three fields is set.
typedef struct LoadFailure {
  const char *path;
  const Unit *module; // NULL if it is refused
  const char *refusal;
  MissingLibraries libraries;
  Undefineds symbols;
} LoadFailure;

typedef VEC(LoadFailure) LoadFailures;

typedef struct Link {
  Arena *arena;
  const Command *command;
  Loader *loader;
  Units units;         // in the order of the line, members in archive order; then dependencies
  Problems problems;   // inputs that could not be read
  const char *model;   // the measured linker that it follows, such as "lld 19"
  bool model_is_exact; // false for an unknown linker or a newer version
  Modules modules;
  struct LoadedProcess *process; // NULL for a simulated link without modules
  const struct LinkFamily *family;
  void *state; // the family's own
  struct LinkCache *cache;
} Link;

Link *link_simulate(Arena *arena, const Command *command, Loader *loader);

// A linked ELF program or library, which `loader` can open, and the libraries that it loads. These
// are sought under `sysroot`, which may be "".
Link *link_of_image(Arena *arena, Loader *loader, const char *path, const char *sysroot);

// The unit of a link_of_image(); NULL for a simulated link.
const Unit *link_image(const Link *link);

// Lets the program open these, in order, once it has started. Call it at most once, before any
// question. A module that fails to load has a unit that is not loaded, and a LoadFailure.
void link_open_modules(Link *link, const Modules *modules);
const LoadFailures *link_load_failures(const Link *link);

// Why dlopen would not even begin to load this file into the program; or NULL.
const char *link_refuses_module(Link *link, const char *path);

// NULL if it cannot be read. May be IR: see object_native().
static inline Object *unit_object(const Unit *unit) {
  return unit->member ? member_object(unit->member) : unit->object;
}

// Empty if the unit cannot be read.
const Globals *unit_globals(const Unit *unit);

// "libx.a(m.o)", or the file alone.
const char *unit_describe(Arena *arena, const Unit *unit);

// The same for one member, object or library in every simulation with one loader.
const void *unit_identity(const Unit *unit);

// This link's unit for a unit of any simulation with the same loader, or NULL.
const Unit *link_unit_like(Link *link, const Unit *unit);

static inline bool unit_is_shared(const Unit *unit) {
  return unit->kind == UNIT_LIBRARY || unit->kind == UNIT_DEPENDENCY;
}

// What a reference to `name` in `from` reaches when the program runs, after visibility and
// interposition. With `from` NULL, or not loaded, as seen from the output.
Definer link_bind(Link *link, const Unit *from, Name name);

// The library's definition from which a linked program's copy relocation takes its first value.
Definer link_bind_copy(Link *link, Name name);

// The first unit that defines `name` but is not loaded.
Definer link_dropped_definer(Link *link, Name name);

// Whether the output's own definition of `name` is visible to shared libraries.
bool link_exports(Link *link, Name name);

// `place` is in object_native(unit_object(unit)); its offset matters where a linker collects
// single symbols. Only asking about a section that could be collected starts the collector.
Fate link_fate(Link *link, const Unit *unit, Place place);

// What the linker's family can say of a section that is collected, discarded or never run. Each
// field may be NULL.
typedef struct SectionLoss {
  const char *reason; // to follow "because"
  const char *advice;
} SectionLoss;

SectionLoss link_explain_loss(Link *link, const Unit *unit, uint32_t section);

// If the program walks this section's contents as part of a table (through __start_ and __stop_
// symbols, a script's bounds or the like), the table's name; else NULL. The unit may be dropped.
const char *link_table(Link *link, const Unit *unit, uint32_t section);

// False only if no data of the unit is part of a table. Much cheaper than to ask about each.
bool link_may_hold_table(Link *link, const Unit *unit);

// Every initializer that runs, those of loaded libraries included, in order; then those of modules.
const StartupOrder *link_startup_order(Link *link);

const Faults *link_faults(Link *link);

#endif
