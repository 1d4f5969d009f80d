// What the parts of the Darwin simulation share.
//
// The two linkers agree that an archive serves references from anywhere on the line, and that the
// first library with a definition wins. They differ in when they look: ld64 reads every object and
// then searches in rounds (resolve_ld64.c), while lld resolves each symbol as it meets it
// (resolve_lld.c).
#ifndef REGAUDIT_LINK_DARWIN_STATE_H
#define REGAUDIT_LINK_DARWIN_STATE_H

#include "command/darwin/darwin.h"
#include "link/darwin/darwin.h"
#include "link/name_table.h"
#include "object/macho/macho.h"

// One opening of a file. A file named in two spellings is opened twice, and can be linked twice.
typedef struct DarwinMention {
  const Input *input;
  Source *source;
  Linkage linkage;
  uint32_t position; // on the line, which autolinked libraries extend
  bool autolinked;
  bool *taken;    // for each unit of an archive or object
  uint32_t users; // of a dylib: how many referenced symbols it provides
} DarwinMention;

// A lazy symbol of an archive or an export of a dylib: a candidate for defining a name.
typedef struct LibrarySymbol {
  DarwinMention *mention; // for a re-exported symbol, the library that passes it on
  Unit *unit;             // the member, or the dylib that has the definition
  const Global *global;   // NULL for a member
  struct LibrarySymbol *next;
} LibrarySymbol;

typedef struct DarwinEntry {
  Definer definer;           // in the output
  LibrarySymbol *chosen;     // what the linker has settled on, short of a definer
  LibrarySymbol *candidates; // ld64: every one, in the order of the search
  LibrarySymbol *last_candidate;
  const Unit *referrer; // the first; NULL for an option
  uint32_t position;    // of the definer's mention
  bool referenced;
  bool visible; // some copy of the definition is not hidden
} DarwinEntry;

// An object that is part of the output.
typedef struct Taken {
  Unit *unit;
  const DarwinMention *mention;
} Taken;

typedef struct Duplicate {
  Name name;
  Definer first;
  Definer second;
  bool extracted; // the second came from a search
} Duplicate;

typedef VEC(Name) NameList;
typedef struct Darwin Darwin;

typedef struct DarwinLinker {
  const char *model;
  unsigned major; // of the version that was measured
  void (*resolve)(Darwin *darwin);
  // Reads an object that is taken whatever is referenced.
  void (*take)(Darwin *darwin, DarwinMention *mention, Unit *unit, Reason reason);
  void (*add_candidate)(Darwin *darwin, Name name, LibrarySymbol candidate);
  bool reads_any_archive;      // GNU and thin ones too
  bool prefers_visible_copy;   // of weak definitions; else the first wins
  bool loads_autolinks_whole;  // -all_load reaches autolinked archives
  bool strips_only_split_code; // an object without .subsections_via_symbols is kept whole
  bool forgives_dead_duplicates;
  bool merges_weak_marks; // a weak definition is "used" if any copy is
} DarwinLinker;

struct Darwin {
  Link *link;
  Arena *arena;
  Names *names;
  const DarwinOptions *options;
  const DarwinLinker *linker;
  Budget budget;     // for the libraries that only the simulation comes upon
  void *resolver;    // the linker's own
  bool is_searching; // ld64 has read the line
  NameTable entries;
  NameList referenced; // in order of first reference
  VEC(DarwinMention *) mentions;
  VEC(Taken) taken; // in the order in which their initializers run
  VEC(Duplicate) duplicates;
  Faults refusals;
  DarwinInputs autolinks; // not opened yet
  Map paths;              // that have been opened, as spelled
  Map by_install_name;    // -> Unit
  Map searched;           // autolinks that have been looked for

  // Worked out when first needed.
  struct Runtime *runtime;
  struct Collector *collector;
  Map *tables;
};

extern const DarwinLinker darwin_ld64;
extern const DarwinLinker darwin_lld;

static inline DarwinEntry *darwin_entry(Darwin *darwin, Name name) {
  return name_table_at(&darwin->entries, name);
}

static inline Name darwin_name(Darwin *darwin, const char *text) {
  return names_intern_str(darwin->names, str_copy(loader_arena(darwin->link->loader), text));
}

// Adds a key to a set, and tells whether it was missing.
static inline bool darwin_is_new(Darwin *darwin, Map *set, const void *key, size_t size) {
  void **slot = map_slot(darwin->arena, set, key, size);
  const bool is_new = !*slot;
  *slot = darwin;
  return is_new;
}

// inputs.c. Opening makes the units; reading takes what is forced and makes candidates of the rest.
void darwin_open_line(Darwin *darwin);
void darwin_read_line(Darwin *darwin);
void darwin_read_autolinks(Darwin *darwin);

// symbols.c
// Keeps the unit and enters its definitions. False if this mention has given it already.
bool darwin_take(Darwin *darwin, DarwinMention *mention, Unit *unit, Reason reason);
// Whether this is the first reference.
bool darwin_refer(Darwin *darwin, Name name, const Unit *referrer);
Reason darwin_reason_for(Darwin *darwin, Name name);
bool darwin_uses(const Unit *unit, const Global *reference);
bool darwin_linker_defines(const Darwin *darwin, const char *name);
bool darwin_may_export(Darwin *darwin, Name name);

// libraries.c
bool darwin_may_search(Darwin *darwin, const char *culprit, size_t paths); // else, says why not
void darwin_note_library(Darwin *darwin, Unit *library);
void darwin_add_library(Darwin *darwin, DarwinMention *mention);
void darwin_settle_libraries(Darwin *darwin);
Unit *darwin_library_named(const Darwin *darwin, const char *install_name);

// runtime.c
Definer darwin_bind(Link *link, const Unit *from, Name name);
bool darwin_exports(Link *link, Name name);
void darwin_startup_order(Link *link, StartupOrder *order);

// gc.c. Both start the collector, so they are for links with -dead_strip.
bool darwin_is_live(Darwin *darwin, const Unit *unit, Place place);
bool darwin_name_is_live(Darwin *darwin, Name name);

// tables.c
const char *darwin_table(Link *link, const Unit *unit, uint32_t section);

// faults.c
void darwin_faults(Link *link, Faults *faults);

#endif
