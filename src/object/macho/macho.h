// Mach-O, the binary format of Apple's systems, with its two companions: universal files, which
// hold one binary for each architecture, and .tbd stubs, which list a library's exports as text.
//
// Besides the readers, this has the few facts that Apple's linkers act on and that the neutral
// model has no place for.
#ifndef REGAUDIT_OBJECT_MACHO_MACHO_H
#define REGAUDIT_OBJECT_MACHO_MACHO_H

#include "object/object.h"

extern const struct FileFormat macho_format;
extern const struct FileFormat universal_format;
extern const struct FileFormat tbd_format;

// Whether an object's code suits a link for `architecture`. True if either is not known.
bool macho_suits(const Object *object, const char *architecture);

// Whether it has what -ObjC looks for besides classes: categories or Swift metadata.
bool macho_has_runtime_metadata(const Object *object);

// Whether the linker may cut its sections at every symbol (.subsections_via_symbols).
bool macho_splits_at_symbols(const Object *object);

// Whether a dylib is left out when unused, even without -dead_strip_dylibs.
bool macho_is_strippable_library(const Object *object);

// The install name of the library in which an image looks for an import. NULL if it looks in all.
const char *macho_import_library(Object *object, const Global *import);

// Whether any relocation of a relocatable object names the symbol.
bool macho_symbol_is_used(Object *object, uint32_t symbol);

// Whether the symbol is marked to survive -dead_strip.
bool macho_symbol_is_retained(const Object *object, uint32_t symbol);

// Whether the symbol is a second entry into what precedes it, so that no cut is made there.
bool macho_symbol_is_interior(const Object *object, uint32_t symbol);

// Whether a section holds data under a name of its author's choosing.
bool macho_section_could_be_table(const Section *section);

// Whether a section's contents live only while something that they refer to does.
bool macho_section_follows_targets(const Section *section);

// Where a section lies in the file's own layout, which an object's DWARF refers to.
uint64_t macho_section_address(const Object *object, uint32_t section);

#endif
