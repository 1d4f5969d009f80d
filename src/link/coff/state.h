// What the parts of the COFF simulation share.
//
// An import library is an archive, and its members are extracted like any other. But they are not
// units: all those for one DLL stand behind a single UNIT_LIBRARY, whose file is the import library
// and whose object is the DLL itself if it can be found.
#ifndef REGAUDIT_LINK_COFF_STATE_H
#define REGAUDIT_LINK_COFF_STATE_H

#include "command/msvc/msvc.h"
#include "link/coff/coff.h"
#include "link/marker.h"
#include "link/name_table.h"
#include "object/coff/coff.h"

typedef struct CoffTraits {
  const char *model;
  bool
      searches_in_place; // searches an archive where it stands; else any archive serves at any time
  bool mingw;            // runs .ctors, imports data by itself, and takes a DLL as an input
  bool collects_all;     // garbage collection is not limited to COMDATs
  bool defers_defaults;  // /DEFAULTLIB waits until the line's inputs are settled
} CoffTraits;

typedef struct Dll {
  const char *name;
  Unit *unit;
  bool pinned;  // a member that no collector removes is in use
  Reason cause; // why the first member was extracted
} Dll;

// A file on the line, as a row of things to take: an archive's members, or one object or DLL.
typedef struct InputFile {
  const File *file;
  const Input *input; // the mention being read
  Unit **units;       // NULL for an import member
  bool *taken;
  uint32_t count;
  VEC(Dll *) dlls;
  Map index; // Name -> IndexEntry; only where members must be traced to one of several DLLs
} InputFile;

// An object, member or DLL to load, and why it is wanted.
typedef struct LoadRequest {
  InputFile *input_file;
  uint32_t position;
  Reason reason;
} LoadRequest;

typedef enum SymbolState {
  STATE_UNSEEN,
  STATE_LAZY, // only an archive's index names it
  STATE_WEAK, // only weak externals do
  STATE_UNDEFINED,
  STATE_COMMON,
  STATE_DEFINED
} SymbolState;

typedef struct CoffEntry {
  SymbolState state;
  Definer definer;       // of an import: its library, and the global of the member
  CoffExternal external; // of the definer
  Definer weak;          // the first weak external, whose default serves if nothing else does
  Name fallback;         // or this symbol does
  Name default_name;     // of `weak`
  Name wrapper;          // --wrap: what references reach instead
  LoadRequest lazy;      // the member that would define it
  Reason wanted;         // the first strong reference
  uint32_t visit;        // the archive search that `places` belongs to
  uint32_t places;
  bool requested; // its member is on its way
  bool required;  // something needs it to end up defined
  bool demanded;  // an option does
  bool exported;
} CoffEntry;

typedef struct Task {
  LoadRequest request; // a member to load, or else
  const Input *input;  // a file to read
} Task;

typedef struct CoffLink {
  Link *link;
  Arena *arena;
  Names *names;
  CoffTraits traits;
  const Object *model_object; // the first of a known machine
  Budget budget;              // for the files and libraries that only the simulation comes upon
  MsvcOptions options;        // a MinGW line is put in these terms, and directives add to them
  Strings assigned;           // by --defsym
  bool exports_all;
  bool exports_none; // but those that are named
  bool underscored;
  NameTable entries;
  VEC(Name) undefined; // in order of first reference; some are defined by now
  VEC(Name) roots;
  Units loaded; // objects and members, in the order of loading
  Map dlls;     // lower-case name -> Dll
  VEC(Dll *) dll_list;
  VEC(InputFile *) input_files;
  Faults faults;
  // For lld.
  VEC(Task) tasks;
  size_t next_task;
  Map *decorated;     // plain name -> symbol; made when first needed
  Map libraries_seen; // by lower-case name
  Map whole_files;    // by File
  // For GNU ld.
  struct ArchiveSearch *search;
  uint32_t visits;
  // Worked out when asked.
  Marker *marker;
  Map *tables;
  NameTable *dropped_definers; // the first dropped unit that defines each name
  Map definitions;             // unit index -> Map of Name -> Global
  Map folders;                 // path -> Map of lower-case name -> name
} CoffLink;

static inline CoffEntry *coff_entry(CoffLink *coff, Name name) {
  return name_table_at(&coff->entries, name);
}

static inline bool entry_is_defined(const CoffEntry *entry) {
  return entry->state >= STATE_COMMON;
}

// options.c
void coff_read_options(CoffLink *coff);

// A C name as the linker spells it.
const char *coff_decorate(const CoffLink *coff, const char *name);

// Makes references to f reach __wrap_f, and those to __real_f reach f.
void coff_start_wrapping(CoffLink *coff);

// The C runtime's entry point for this kind of output; NULL if it has none.
const char *coff_default_entry(CoffLink *coff);

// inputs.c. NULL, with a problem recorded, if the file cannot be read.
InputFile *coff_open_input(CoffLink *coff, const Input *input, bool *first_mention);
Object *input_file_object(const InputFile *input_file, uint32_t position);

// The DLL behind an import member, or NULL.
Dll *input_file_dll(CoffLink *coff, InputFile *input_file, uint32_t position);

// symbols.c
// The text need not outlive the link.
Name coff_intern(CoffLink *coff, const char *symbol);

// Whether a weak external's default can still serve. GNU ld forgets it at a strong reference.
bool coff_keeps_default(const CoffLink *coff, const CoffEntry *entry);

void coff_refer(CoffLink *coff, Name name, Reason reason);

// An option asks for the symbol, which also keeps it from the collector.
void coff_want(CoffLink *coff, const char *symbol, bool required, const Unit *asker);

// Enters the symbols of what is requested, and returns it; NULL if it cannot be read.
Object *coff_load(CoffLink *coff, const LoadRequest *request);

// Lets DLLs that are on the line themselves define what is still undefined.
void coff_import_directly(CoffLink *coff);

// The name with `__imp_` put before it or taken off it; NO_NAME if no file has that name.
Name coff_import_twin(CoffLink *coff, Name name);

// What a reference from an object reaches, through defaults, aliases and imports.
Definer coff_definer(CoffLink *coff, Name name);

// resolve_lld.c and resolve_bfd.c
void coff_resolve_lld(CoffLink *coff);
void coff_resolve_bfd(CoffLink *coff);
void coff_queue_member(CoffLink *coff, CoffEntry *entry);
void coff_notice_undefined(CoffLink *coff, const CoffEntry *entry);

// dlls.c
const char *coff_folded(Arena *arena, const char *name);
Dll *coff_add_dll(CoffLink *coff, const char *name, Unit *unit);
void coff_settle_dlls(CoffLink *coff);

// NULL unless the unit defines `name`.
const Global *coff_definition_in(CoffLink *coff, const Unit *unit, Name name);

// NULL unless the DLL is at hand and exports `name`.
const Global *coff_export_of(CoffLink *coff, const Unit *library, Name name);

// gc.c
const Marker *coff_live_sections(CoffLink *coff);
Fate coff_fate(Link *link, const Unit *unit, Place place);

// tables.c
const char *coff_table(Link *link, const Unit *unit, uint32_t index);

// order.c
void coff_startup_order(Link *link, StartupOrder *order);

// faults.c
void coff_faults(Link *link, Faults *faults);

#endif
