// The state of one simulated ELF link, and what the files of this folder offer each other.
#ifndef REGAUDIT_LINK_ELF_STATE_H
#define REGAUDIT_LINK_ELF_STATE_H

#include "command/gnu/gnu.h"
#include "command/gnu/layout.h"
#include "link/elf/libraries.h"
#include "link/elf/library_finder.h"
#include "link/elf/traits.h"
#include "link/family.h"
#include "link/name_table.h"

// What a name is resolved to. A definition takes the place of any that stands before it here.
typedef enum Resolution {
  RESOLVED_NONE,
  RESOLVED_LAZY, // a member that is not extracted yet
  RESOLVED_SHARED,
  RESOLVED_WEAK,
  RESOLVED_COMMON,
  RESOLVED_STRONG,
  RESOLVED_SCRIPT // or by --defsym
} Resolution;

// A name in the linker's symbol table. f@V has an entry of its own, beside that of f. Every
// simulation fills a million of these, so what few names need is kept in tables of its own.
typedef struct ElfEntry {
  const Global *global; // the definition, in `unit`
  uint32_t unit;
  Resolution resolution : 3;
  Visibility visibility : 2; // the narrowest that an object gives it
  bool seen : 1;
  bool wanted : 1;     // while it is undefined, it pulls a member
  bool has_wanter : 1; // a unit made it wanted, not an option; see elf_wanter()
  bool asked : 1;      // by an option or a script
  bool root : 1;       // that option also keeps it from being collected
  bool used : 1;       // by an object
  bool strongly_used : 1;
  bool library_wants : 1;    // a library refers to it strongly
  bool library_mentions : 1; // a library refers to it or defines it
  bool made_local : 1;       // GNU ld has acted on its being hidden; see resolve_bfd_visibility.c
  bool has_versions : 1;     // f, if some f@V has an entry
  bool redirected : 1;       // by --wrap
  bool assigned : 1;
  bool settled : 1;         // a script has given it a value, which an object may still replace
  bool from_expression : 1; // a script or --defsym named it before any file did
  bool live : 1;            // the collector has reached it
  bool option_pulls : 1;    // for gold, which keeps what options ask for out of its table
                            // For resolve_mold.c
  unsigned rank : 3;
  bool owner_is_required : 1;
  bool object_defines : 1;
  bool skips_libraries : 1;
} ElfEntry;

// A library's definition of a name.
typedef struct Exporter {
  const Global *global;
  uint32_t unit;
  uint32_t next; // one more than an index, as the head of the list is; 0 ends it
} Exporter;

// One place on the line where a file is named.
typedef struct ElfMention {
  const Input *input;
  Source *source;
  uint32_t position; // in Command.inputs
} ElfMention;

// What is known about a unit besides its Unit.
typedef struct UnitState {
  uint32_t position; // during extraction: where it stands. Then a library's turn in the search
  bool admitted : 1; // a library whose symbols took part in resolution
  bool in_doubt : 1; // a library that is needed only if the code that uses it is live
  bool indexed : 1;  // a library whose definitions are among the exporters
  bool listed : 1;   // an object whose definitions are in ElfLink.definitions
  bool ordered : 1;  // an object whose first copy has been given its place in the start-up order
} UnitState;

// Two strong definitions of one name.
typedef struct Clash {
  Definer first;
  Definer second;
} Clash;

typedef VEC(Bytes) ByteRanges;

// Which section names the program holds as strings; see tables.c.
typedef struct ProgramStrings {
  ByteRanges constants;
  size_t searches;
  Map sought, spelled;
} ProgramStrings;

typedef struct ElfLink {
  Link *link;
  Arena *arena;
  Names *names;
  const ElfTraits *traits;
  const GnuOptions *options;
  NameTable entries;
  NameTable wanters;          // of uint32_t: the index of a unit
  NameTable latest_exporters; // of uint32_t: each starts a list in `exporters`
  Map redirections;           // Name -> Name, for --wrap
  Map aliases;                // Name -> Name, for --defsym
  Map overridden;             // Name -> the Definer that an assignment took it from
  Map assigned;               // symbol -> the Evaluation that the scripts give it
  Map assigned_in_place;      // the same, as GNU ld knows it part of the way along the line
  Map provided;               // symbol -> the PROVIDE that is in effect
  Strings script_reads;       // the symbols that went into `assigned`
  Map definitions;            // see elf_definition_in()
  VEC(ElfMention) mentions;
  VEC(UnitState) states; // by unit
  VEC(Exporter) exporters;
  VEC(Clash) clashes;
  VEC(Name) option_names;   // each that is `asked` or `assigned`
  VEC(Definer) early_roots; // definitions that were exported before they were hidden or replaced
  Units layout_order;       // the objects, in the order of their sections in the output
  Units search_order; // the loaded libraries, in the order in which the loader looks for symbols
  Units needed;       // the kept libraries, in the order of the output's DT_NEEDED entries
  Map libraries;      // soname -> Unit
  Map dependent_libraries;
  Faults refusals;
  const Object *model_object; // the first, whose machine all must share
  NameTable *users;           // see ir_liveness.c
  bool has_ir;
  bool all_indexed;
  bool dependencies_read;
  struct Collector *collector;
  struct RootSearch *root_search;
  struct Marks *marks;
  Map *group_owners;
  ProgramStrings program_strings;
  Setting legacy_walker;
  Setting has_init_array;
  LibraryFinder finder;
} ElfLink;

static inline ElfEntry *elf_entry(ElfLink *elf, Name name) {
  return name_table_at(&elf->entries, name);
}

static inline Unit *elf_unit(const ElfLink *elf, uint32_t index) {
  return elf->link->units.items[index];
}

static inline UnitState *elf_state(const ElfLink *elf, const Unit *unit) {
  return &elf->states.items[unit->index];
}

static inline bool is_definition(const Global *global) {
  return global->definition != SYMBOL_UNDEFINED;
}

static inline bool is_weak(const Global *global) {
  return global->binding == BINDING_WEAK;
}

static inline bool is_function(const Global *global) {
  return global->type == TYPE_FUNCTION || global->type == TYPE_IFUNC;
}

static inline bool is_defined_by_object(const ElfEntry *entry) {
  return entry->resolution >= RESOLVED_WEAK && entry->resolution != RESOLVED_SCRIPT;
}

static inline bool is_ir(const Object *object) {
  return object && (object->lto == LTO_GCC_SLIM || object->lto == LTO_BITCODE);
}

// inputs.c

// Makes the units of all inputs, and lists the mentions that this linker heeds.
void elf_open_inputs(ElfLink *elf);

// Opens one more file. NULL if it cannot be read.
Source *elf_open(ElfLink *elf, const char *path, const Input *input);

// Opens a library that an object names. False if it was opened before, or cannot be.
bool elf_open_dependent_library(ElfLink *elf, const Unit *unit, const char *name,
                                ElfMention *mention);

// The globals that this linker sees in a unit: none in IR that it cannot read.
const Globals *elf_globals(const ElfLink *elf, const Unit *unit);

// Keeps an object, and gives its globals.
const Globals *elf_take(ElfLink *elf, Unit *unit, const Input *input, Reason reason);

bool mention_is_library(const ElfMention *mention);

// Whether it is an archive or a --start-lib object, of which only what is wanted is linked.
bool mention_is_lazy(const ElfLink *elf, const ElfMention *mention);

// Why the units of a mention that is not lazy are linked.
Reason mention_reason(const ElfMention *mention);

// symbols.c

Name elf_intern(ElfLink *elf, const char *prefix, const char *text);

// NULL if no input has mentioned the name.
ElfEntry *elf_find(const ElfLink *elf, const char *prefix, const char *text);

// The name f@V of a global that has a version.
Name elf_versioned_key(ElfLink *elf, const Global *global);

// The name that a global is entered under: f@V for a reference with a version or for a definition
// that is not the default, else f.
static inline Name elf_key(ElfLink *elf, const Global *global) {
  const bool is_plain = !global->version || (is_definition(global) && !global->version_hidden);
  return is_plain ? global->name : elf_versioned_key(elf, global);
}

// The second name of a definition f@@V, which is f@V. Otherwise NO_NAME.
static inline Name elf_second_key(ElfLink *elf, const Global *global) {
  return global->version && !global->version_hidden ? elf_versioned_key(elf, global) : NO_NAME;
}

typedef struct Keys {
  Name items[2];
  size_t count;
} Keys;

// The names that a library's definition is entered under: f, f@V, both or neither.
Keys elf_library_keys(ElfLink *elf, const Global *global);

Global elf_split_version(ElfLink *elf, Global global);

// A name from an archive's index, as a Global without a type.
static inline Global elf_index_global(ElfLink *elf, const IndexEntry *listed) {
  const Global global = {
      .name = listed->name, .definition = SYMBOL_DEFINED, .binding = BINDING_STRONG};
  return listed->has_version ? elf_split_version(elf, global) : global;
}

Name elf_redirect(ElfLink *elf, Name name);
void elf_start_wrapping(ElfLink *elf);

// What an object's reference means, after --wrap. lld redirects after resolution, when a file's own
// definitions look like any others.
static inline Name elf_reference_key(ElfLink *elf, const Global *global) {
  const Name key = elf_key(elf, global);
  const bool redirects = elf->redirections.entries &&
                         (!is_definition(global) || elf->traits->resolver_kind == RESOLVER_LLD);
  return redirects ? elf_redirect(elf, key) : key;
}

// The unit that made the name wanted; NULL for an option.
Unit *elf_wanter(ElfLink *elf, Name name);
void elf_set_wanter(ElfLink *elf, Name name, const Unit *wanter);

Reason elf_reason(ElfLink *elf, Name name);

static inline void elf_resolve_to(ElfEntry *entry, Resolution resolution, const Unit *unit,
                                  const Global *global) {
  entry->resolution = resolution;
  entry->unit = unit ? unit->index : 0;
  entry->global = global;
  entry->seen = true;
}

static inline void elf_narrow(ElfEntry *entry, const Global *global) {
  if (global->visibility > entry->visibility)
    entry->visibility = global->visibility;
}

void elf_add_clash(ElfLink *elf, const ElfEntry *entry, Definer second);

static inline void elf_define_as(ElfLink *elf, Name key, const Unit *unit, const Global *global) {
  ElfEntry *entry = elf_entry(elf, key);
  const Resolution resolution = global->definition == SYMBOL_COMMON ? RESOLVED_COMMON
                                : global->binding == BINDING_STRONG ? RESOLVED_STRONG
                                                                    : RESOLVED_WEAK;
  const bool clashes = entry->resolution == RESOLVED_STRONG && resolution == RESOLVED_STRONG;
  if (!clashes || !elf->traits->hides_while_reading)
    elf_narrow(entry, global);
  if (resolution > entry->resolution)
    elf_resolve_to(entry, resolution, unit, global);
  else if (clashes)
    elf_add_clash(elf, entry, (Definer){unit, global});
}

// Enters an object's definition, under both of its names.
static inline void elf_define(ElfLink *elf, const Unit *unit, const Global *global) {
  elf_define_as(elf, elf_key(elf, global), unit, global);
  const Name second = elf_second_key(elf, global);
  if (second)
    elf_define_as(elf, second, unit, global);
}

// An object's first definition of the name, whether it is linked or not; else NULL.
const Global *elf_definition_in(ElfLink *elf, const Unit *unit, Name name);

// Adds a library's definitions to the exporters, once.
void elf_index_library(ElfLink *elf, const Unit *library);

// The definitions of a name in the libraries that are indexed so far, the latest first.
const Exporter *elf_first_exporter(const ElfLink *elf, Name name);
const Exporter *elf_next_exporter(const ElfLink *elf, const Exporter *exporter);

// Whether a -T script has taken away what the default script gives: an entry point, KEEPs, symbols.
bool elf_lacks_default_script(const ElfLink *elf);

// The entry point's name; NO_NAME if the output has none.
Name elf_entry_point(ElfLink *elf);

// Notes that an option asks for the name. `want` is NULL for the entry point.
ElfEntry *elf_ask(ElfLink *elf, Name name, const GnuWant *want);

// Lets a script hold the symbol. `alias_of` may be NULL.
void elf_assign(ElfLink *elf, const char *symbol, const char *alias_of);

// script.c

// What GNU ld does on coming to an assignment. Gives the symbols that it then wants.
const Strings *elf_assign_in_place(ElfLink *elf, const GnuAssignment *assignment);

// Whether the symbol is mentioned, and no object defines it.
bool elf_needs_provide(ElfLink *elf, const char *symbol);

// Carries out the assignments once all inputs are read.
void elf_assign_all(ElfLink *elf);

// Adds the assertions that fail. Gives the symbols that must be defined for the scripts' sake.
Strings elf_check_script(ElfLink *elf, Faults *faults);

// The three algorithms. Each keeps objects and libraries, and resolves each name.
void elf_resolve_bfd(ElfLink *elf);
void elf_resolve_lld(ElfLink *elf);
void elf_resolve_mold(ElfLink *elf);

// libraries.c

// The library that a mention stands for: the first with its soname.
Unit *elf_library_of(ElfLink *elf, const ElfMention *mention);

void elf_need(Unit *library, const Input *input, Reason reason);

// Whether a library's undefined symbol is an error.
bool elf_checks_libraries(const ElfLink *elf);

// Finds what all libraries depend on, and which of them will be loaded.
void elf_load_libraries(ElfLink *elf);

// library_search.c

// The file that the loader would open for a DT_NEEDED entry of `library`; NULL if none is found.
const char *elf_find_dependency(ElfLink *elf, const Unit *library, const char *soname);

// bind.c

// Whether a library's definition is of another type than the output's, and so is passed over.
bool elf_is_namesake(const ElfLink *elf, const ElfEntry *entry, const Global *definition);

// By --exclude-libs.
bool elf_is_excluded(const ElfLink *elf, const Unit *unit);

// By its visibility, or by --exclude-libs.
bool elf_is_hidden(const ElfLink *elf, const ElfEntry *entry);

// By being hidden, or by a version script.
bool elf_is_made_local(const ElfLink *elf, Name name, const ElfEntry *entry);

// Whether it exports every symbol that is not hidden or made local.
bool elf_exports_everything(const ElfLink *elf);

bool elf_exports(ElfLink *elf, Name name);
Definer elf_bind(ElfLink *elf, const Unit *from, Name name);

#define ANY_VERSION ((Name)UINT32_MAX)

// The first loaded library that defines the name. NO_NAME asks for the default version.
Definer elf_library_definer(ElfLink *elf, Name name, Name version);

// sections.c

bool is_c_identifier(const char *name);
Placed elf_place(const ElfLink *elf, const Unit *unit, const Section *section);

// Whether the section is left out before collection starts, and if so why.
Fate elf_early_fate(ElfLink *elf, const Unit *unit, const Section *section);

bool elf_is_root(const ElfLink *elf, const Unit *unit, const Section *section);

// Whether a .ctors section becomes part of .init_array.
bool elf_merges_ctors(ElfLink *elf, const Unit *unit, const Section *section);

// NULL for IR, and for a definition that is in no section.
const Section *elf_section_of(Definer definer);

// Whether each of two definitions is in its own unit's copy of one group.
bool elf_are_copies(Definer first, Definer second);

// Whether its bytes are in the output, whatever becomes of them there.
bool elf_is_in_output(ElfLink *elf, const Unit *unit, uint32_t index);
bool elf_is_collected(ElfLink *elf, Definer definer);

Fate elf_fate(ElfLink *elf, const Unit *unit, uint32_t index);

// init_array.c

// True for a section that has none.
bool elf_initializers_run(ElfLink *elf, const Unit *unit, const Section *section);

typedef enum NeglectKind {
  NEGLECT_BY_LINKER,        // it leaves this kind of section where nothing runs it
  NEGLECT_OUTSIDE_BOUNDS,   // the script does
  NEGLECT_UNDEFINED_BOUNDS, // start-up walks between two weak symbols that stay null
  NEGLECT_NO_WALK
} NeglectKind;

typedef struct Neglect {
  NeglectKind kind;
  const char *start; // the bounds that it is about; each may be NULL
  const char *end;
} Neglect;

// Why they do not run.
Neglect elf_neglect(ElfLink *elf, const Unit *unit, const Section *section);

// explain.c

SectionLoss elf_explain_loss(ElfLink *elf, const Unit *unit, uint32_t index);

// tables.c

// X for __start_X and __stop_X; else NULL.
const char *section_bounded_by(const char *symbol);

const char *elf_table(ElfLink *elf, const Unit *unit, const Section *section);

// The section's placement; for an orphan, one that has only the bounds that scripts give it. NULL
// if it has neither, or lies among ordinary code or data.
const Placement *elf_bounded_placement(const ElfLink *elf, const Unit *unit,
                                       const Section *section);

// markers.c

// The name of the table, if the section lies between two markers; else NULL.
const char *elf_marked_table(ElfLink *elf, const Unit *unit, const Section *section);

// gc.c

bool elf_is_live(ElfLink *elf, const Unit *unit, uint32_t section);

// Whether what the program starts with, or its script keeps, leads to a use of the name. Sections
// count as a whole, with or without --gc-sections.
bool elf_is_reachable(ElfLink *elf, Name name);

// Keeps those of the libraries that live code refers to.
void elf_need_by_live_code(ElfLink *elf, const Units *libraries);

// ir_liveness.c

// Whether some reference to one of the names is still there after link-time optimisation.
bool elf_outlasts_lto(ElfLink *elf, const Name *names, size_t count);

// order.c and faults.c

void elf_startup_order(ElfLink *elf, StartupOrder *order);

// Whether the linker defines the name without being told to.
bool elf_is_linkers_own(const ElfLink *elf, const char *name);

void elf_faults(ElfLink *elf, Faults *faults);

#endif
