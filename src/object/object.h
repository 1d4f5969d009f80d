// The format-neutral model of one binary: a relocatable object, a shared library or a program.
//
// It fills in three steps, each only when asked, because most members of a large link never need
// more than the first:
//   object_globals()     the symbols that take part in resolution
//   object_contents()    sections, every symbol, initializers
//   object_references()  the relocations of one section
// A step that meets damage records a problem with the loader and yields nothing. What a step does
// yield is validated: indexes are in range and strings are terminated, so callers trust it.
#ifndef REGAUDIT_OBJECT_OBJECT_H
#define REGAUDIT_OBJECT_OBJECT_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/name.h"
#include "base/str.h"

typedef struct Loader Loader;
typedef struct Object Object;
typedef struct Uses Uses;

typedef enum Format {
  FORMAT_ELF,
  FORMAT_MACHO,
  FORMAT_COFF
} Format;

typedef enum Machine {
  MACHINE_OTHER,
  MACHINE_X86,
  MACHINE_X86_64,
  MACHINE_AARCH64
} Machine;

typedef enum ObjectKind {
  OBJECT_RELOCATABLE,
  OBJECT_SHARED,
  OBJECT_PROGRAM,
  OBJECT_STUB // a shared library's exports without its code: a .tbd file, an import member
} ObjectKind;

// Compiler IR in place of, or beside, machine code.
typedef enum Lto {
  LTO_NONE,
  LTO_FAT,      // has machine code too, and reads like any object
  LTO_GCC_SLIM, // globals come from the IR; object_native() gives the rest
  LTO_BITCODE   // likewise
} Lto;

typedef enum Definition {
  SYMBOL_UNDEFINED,
  SYMBOL_DEFINED,
  SYMBOL_COMMON,
  SYMBOL_ABSOLUTE
} Definition;

typedef enum Binding {
  BINDING_LOCAL,
  BINDING_STRONG,
  BINDING_WEAK,
  BINDING_UNIQUE // one copy in the whole process (STB_GNU_UNIQUE)
} Binding;

typedef enum Visibility {
  VISIBILITY_DEFAULT,
  VISIBILITY_PROTECTED,
  VISIBILITY_HIDDEN
} Visibility;

typedef enum SymbolType {
  TYPE_NONE,
  TYPE_FUNCTION,
  TYPE_IFUNC,
  TYPE_DATA,
  TYPE_THREAD_LOCAL,
  TYPE_SECTION
} SymbolType;

#define NO_INDEX UINT32_MAX

// A non-local symbol, as resolution sees it. Of a linked image, only the dynamic symbols.
typedef struct Global {
  Name name;       // without its version
  Name version;    // NO_NAME if it has none
  uint32_t symbol; // in Contents.symbols; NO_INDEX in IR and stubs
  Definition definition : 2;
  Binding binding : 2;
  Visibility visibility : 2;
  SymbolType type : 3;
  bool version_hidden : 1; // f@V, which a plain reference cannot bind to, as opposed to f@@V
} Global;

typedef VEC(Global) Globals;

// A position in one object.
typedef struct Place {
  uint32_t section; // in Contents.sections, or NO_INDEX
  uint64_t offset;  // from the start of that section, in linked images too
} Place;

// Symbol indexes are dense. Where the format has no sizes, a symbol reaches to the next one.
// A linked image lists its dynamic symbols, then its full table if it is not stripped.
typedef struct Symbol {
  const char *name; // as the linker spells it, without a version; "" if it has none
  Place place;      // of an absolute symbol in ELF: no section, and its value
  uint64_t size;
  uint32_t global; // in object_globals(), or NO_INDEX
  Definition definition : 2;
  Binding binding : 2;
  Visibility visibility : 2;
  SymbolType type : 3;
} Symbol;

typedef enum SectionKind {
  SECTION_OTHER,    // not part of the running program: debug information, tables for the linker
  SECTION_CODE,     // instructions, PLT stubs included
  SECTION_CONSTANT, // read-only once relocated: literals, vtables, .data.rel.ro
  SECTION_DATA,     // writable, zero-filled or not
  SECTION_SLOTS,    // addresses that the dynamic loader fills: a GOT, an import table
  SECTION_UNWIND    // exception tables, whose references say nothing about what code does
} SectionKind;

// When a section's entries, or an initializer, run. In order of time.
typedef enum Stage {
  STAGE_NONE,
  STAGE_PREINIT,
  STAGE_LOAD,   // Objective-C +load methods
  STAGE_LEGACY, // .ctors
  STAGE_INIT    // .init_array, __mod_init_func, __init_offsets, .CRT$XC*
} Stage;

// A linked image without section headers has its segments here.
typedef struct Section {
  const char *name; // Mach-O: "SEGMENT,section"
  Bytes bytes;      // empty if zero-filled
  uint64_t size;
  uint64_t address;      // in a linked image
  uint64_t format_flags; // the format's own flags and type, for the model of its linkers
  uint32_t format_type;
  uint32_t group;  // in Contents.groups, or NO_INDEX
  uint32_t parent; // the section that it lives and dies with (SHF_LINK_ORDER), or NO_INDEX
  SectionKind kind : 3;
  Stage stage : 3;
  bool retained : 1; // marked to survive garbage collection
  bool thread_local : 1;
} Section;

// Sections of which the linker keeps one copy a signature (COMDAT).
typedef struct Group {
  const char *signature;
  VEC(uint32_t) sections;
} Group;

// With S the symbol's address, A the addend and P the field's own address. Readers of formats
// that keep the addend in the field, or measure from the field's end, convert to this. A field
// that is added to a base register (i386's GOTOFF) counts as low bits. On MACHINE_OTHER, S + A is
// always the address that the code means, whatever the kind.
typedef enum ReferenceKind {
  REFERENCE_OTHER,           // uses S in a way not listed here
  REFERENCE_ABSOLUTE,        // S + A
  REFERENCE_RELATIVE,        // S + A - P
  REFERENCE_CALL,            // S + A - P in a call or jump, perhaps through a stub
  REFERENCE_SLOT,            // (a slot that holds S) + A - P
  REFERENCE_PAGE,            // the page of S + A (adrp)
  REFERENCE_PAGE_OFFSET,     // the low bits of S + A
  REFERENCE_SLOT_PAGE,       // the page of a slot that holds S + A
  REFERENCE_SLOT_OFFSET,     // the low bits of that slot's address
  REFERENCE_THREAD_LOCAL,    // any form of access to thread-local S
  REFERENCE_RESOLVER_RESULT, // what calling S + A returns at load time (IRELATIVE)
  REFERENCE_COPY             // the program holds the live copy of a library's S here
} ReferenceKind;

// In a linked image these are the dynamic relocations; there `symbol` is NO_INDEX for a pointer
// into the image itself, and `addend` is then the address pointed at.
typedef struct Reference {
  uint64_t offset;
  int64_t addend;
  uint32_t symbol;
  ReferenceKind kind : 8;
  uint8_t size;  // of the field, where the type leaves that open (Mach-O)
  uint16_t type; // the format's own number, for the emulator, which must encode the field
} Reference;

typedef VEC(Reference) References;

enum {
  DEFAULT_PRIORITY = 65536
};

// A function that runs before main.
typedef struct Initializer {
  Place entry;       // its pointer in the table
  Place function;    // section NO_INDEX if another object defines it
  uint32_t symbol;   // NO_INDEX if it has no name
  uint32_t priority; // lower runs first
  Stage stage;
} Initializer;

// Objective-C methods that the runtime adds to a class at load time. No symbol refers to them.
typedef struct Category {
  Place entry; // its pointer in the table
  Place record;
  Place first_method; // section NO_INDEX if it has none
  const char *name;
  const char *class_name;
  uint32_t class_symbol; // NO_INDEX if it has none
  Strings selectors;     // without "load", which is an Initializer
} Category;

typedef struct Contents {
  VEC(Section) sections;
  VEC(Symbol) symbols;
  VEC(Group) groups;
  VEC(Initializer) initializers; // in table order
  VEC(Category) categories;
  const char *source_file;   // NULL if not recorded
  bool has_undotted_section; // in ELF: one of data whose name starts with no dot
} Contents;

// A symbol version that one of an image's libraries must define.
typedef struct VersionNeed {
  const char *soname;
  Name version;
} VersionNeed;

// What a linked image tells the dynamic loader.
typedef struct Dynamic {
  const char *soname; // NULL if it has none
  Strings needed;
  Strings reexported; // those of `needed` whose exports it offers as its own (Mach-O)
  Strings rpath;
  Strings runpath;
  bool symbolic; // its own definitions win over the program's
  // These two are known after object_globals().
  VEC(Name) versions; // those that it defines
  VEC(VersionNeed) version_needs;
} Dynamic;

typedef struct Extent {
  Place start;
  uint64_t size; // 0 if unknown
} Extent;

// What a format provides. Each function is called at most once an object or section, and what it
// allocates comes from loader_arena().
typedef struct ObjectReader {
  bool (*read_globals)(Object *object, Globals *globals, Error *error);
  bool (*read_contents)(Object *object, Contents *contents, Error *error);
  bool (*read_references)(Object *object, uint32_t section, References *references, Error *error);
  // Optional, and repeatable. Cheaper than read_contents: false only if there is no initializer
  // and no data section with a name of the author's choosing.
  bool (*may_register)(Object *object);
  // Optional, and repeatable. The function around `place` by the unwind tables of an image.
  bool (*find_function)(Object *object, Place place, Extent *function);
  // Optional, and repeatable. The references in part of a section, for images that have millions.
  bool (*read_references_in)(Object *object, Extent extent, References *references, Error *error);
  // Optional, and repeatable. Cheaper than read_references; false where only that will do.
  bool (*add_uses)(Object *object, uint32_t section, Uses *uses);
} ObjectReader;

typedef struct IndexEntry {
  Name name;       // as the index spells it, with any version
  uint32_t member; // in Archive.members
  uint16_t length; // of the name; UINT16_MAX for any that is longer
  bool has_version;
} IndexEntry;

// The entries of an archive's index for one member, whose names stand in a row from `text` on.
typedef struct IndexRun {
  const IndexEntry *entries;
  size_t count;
  const char *text;
} IndexRun;

// The thread-local variables of an ELF image, of which each thread has a copy.
typedef struct ThreadBlock {
  uint64_t address;
  uint64_t size;
  uint64_t alignment;
} ThreadBlock;

struct Object {
  Loader *loader;
  const char *file;
  const char *member; // NULL unless it is in an archive
  Bytes bytes;
  uint32_t id; // dense within its loader, for side tables
  Format format;
  ObjectKind kind;
  Lto lto;
  Machine machine;
  uint32_t format_machine; // the format's own number for it
  ByteOrder order;
  uint8_t pointer_size;
  bool underscored;         // C names carry a leading underscore
  bool damaged;             // a step failed
  bool refers_weakly;       // known after object_globals()
  bool has_weak_c_function; // likewise, and only in ELF: one that it defines
  bool knows_may_register;
  bool may_register;        // use object_may_register()
  uint64_t entry;           // the address at which an ELF image starts, or 0
  bool has_fixed_addresses; // an ELF program that is not position-independent
  uint64_t image_base;      // where a PE image has its headers, or 0
  uint64_t global_pointer;  // what gp holds in a RISC-V program, or 0. Known with the contents
  ThreadBlock thread_block;
  Dynamic dynamic;
  Strings directives;      // linker options that the object carries, word by word
  struct Archive *archive; // or NULL
  const IndexRun *listing; // or NULL. A reader may take names from it that it has checked
  const ObjectReader *reader;
  void *reader_state;
  struct ObjectCache *cache;
  const Globals *globals;   // use object_globals()
  const Contents *contents; // use object_contents()
};

const Globals *object_read_globals(Object *object) __attribute__((returns_nonnull));
const Contents *object_read_contents(Object *object) __attribute__((returns_nonnull));
bool object_read_may_register(Object *object);

static inline const Globals *object_globals(Object *object) {
  return object->globals ? object->globals : object_read_globals(object);
}

static inline const Contents *object_contents(Object *object) {
  return object->contents ? object->contents : object_read_contents(object);
}

// Sorted by offset.
const References *object_references(Object *object, uint32_t section);

// The references whose fields lie in `extent`: a view into object_references().
References object_references_in(Object *object, Extent extent);

// NULL if no field starts at `place`.
const Reference *object_reference_at(Object *object, Place place);

// False only if it has no initializer and nothing that could be a table entry.
static inline bool object_may_register(Object *object) {
  return object->knows_may_register ? object->may_register : object_read_may_register(object);
}

// The section and offset of an address in a linked image.
bool object_place_of(Object *object, uint64_t address, Place *place);

// The symbol that covers `place`, or starts there if it has no size; of aliases, a global one.
// Never a section symbol. NO_INDEX if there is none.
uint32_t object_symbol_at(Object *object, Place place);

// The defined symbols that start at `place`, without section symbols. Gives how many, up to `room`.
size_t object_symbols_starting(Object *object, Place place, uint32_t *symbols, size_t room);

// The defined symbols of a section, by offset, without section symbols.
typedef VEC(uint32_t) SymbolIndexes;
SymbolIndexes object_section_symbols(Object *object, uint32_t section);

// The function that contains `place`, from symbols or else from unwind tables.
bool object_function_at(Object *object, Place place, Extent *function);

// The object itself, unless it is IR only: then a native object compiled from it on first use,
// with the same file and member names. NULL, with a problem recorded, if that fails.
Object *object_native(Object *object);

#endif
