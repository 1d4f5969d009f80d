// COFF and PE: the objects, import members, DLLs and programs of Windows.
//
// The neutral model hides what is peculiar to the format. A use of `__imp_f` or `.refptr.f` is a
// slot reference to `f`; a weak external is a weak definition or reference; a COMDAT that may be
// repeated is a group of weak definitions. Section.format_flags holds the characteristics, and
// Section.format_type a CoffSelection. What a linker's model needs beyond that is declared here.
#ifndef REGAUDIT_OBJECT_COFF_COFF_H
#define REGAUDIT_OBJECT_COFF_COFF_H

#include "object/object.h"

#define COFF_IMPORT_PREFIX "__imp_"

// Which copy of a COMDAT section is kept, by the format's own numbers.
typedef enum CoffSelection {
  COFF_SELECT_NONE, // no COMDAT
  COFF_SELECT_ONLY, // a second copy is an error
  COFF_SELECT_ANY,
  COFF_SELECT_SAME_SIZE,
  COFF_SELECT_EXACT,
  COFF_SELECT_ASSOCIATIVE, // follows Section.parent
  COFF_SELECT_LARGEST
} CoffSelection;

// A global as a COFF linker sees it.
typedef struct CoffExternal {
  Name name;         // with any `__imp_`
  Name default_name; // of a weak external
  Name fallback;     // the same, if another file has to define it
  uint32_t section;  // NO_INDEX if it has none, or is in IR
  uint32_t section_size;
  CoffSelection selection;
  bool weak; // a weak external: any other definition wins, and it pulls no member
} CoffExternal;

// Its row in the loader's table.
extern const struct FileFormat coff_format;

// For an entry of object_globals(), which may be those of IR.
CoffExternal coff_external(Object *object, const Global *global);

// Whether compilers and linkers give a section name, whatever its `$` suffix, a meaning of their
// own.
bool coff_section_is_standard(const char *name);

// Whether the machine mixes ARM64 and x64 code, which brings symbol rules of its own.
bool coff_is_hybrid(const Object *object);

#endif
