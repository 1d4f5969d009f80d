// Objects that hold a compiler's IR in place of machine code. Their globals come from the IR's own
// symbol table. For everything else, the compiler turns them into ordinary objects.
#ifndef REGAUDIT_OBJECT_LTO_LTO_H
#define REGAUDIT_OBJECT_LTO_LTO_H

#include "object/reader.h"

// What helps to choose a compiler. The reader_state of every IR object starts with one.
typedef struct IrOrigin {
  unsigned version;   // the producer's major version; 0 if unknown
  const char *triple; // of bitcode; NULL if unknown
} IrOrigin;

extern const FileFormat bitcode_format;

// GCC keeps its IR in the sections of an ordinary object file.
typedef struct IrSection {
  const char *name;
  Bytes bytes;
} IrSection;

typedef VEC(IrSection) IrSections;

#define GCC_IR_PREFIX ".gnu.lto_"
#define GCC_SLIM_MARKER "__gnu_lto_slim"

// For the reader of a format that has found the marker symbol: from here on, the object is read
// from `sections`, which are those whose names start with the prefix.
void gcc_ir_adopt(Object *object, const IrSections *sections);

// Interns a global's name, which must outlive the loader. Only ELF spells versions with "@".
void ir_name_global(const Object *object, const char *name, Global *global);

// Sets the format, machine, byte order and pointer size from an LLVM target triple.
void object_set_target(Object *object, const char *triple);

#endif
