// Source lines through libbfd, for what the project's own DWARF reader does not cover: COFF and PE
// files, and stripped ELF images whose debug information is installed in a separate file.
#ifndef REGAUDIT_OBJECT_BFD_LINES_H
#define REGAUDIT_OBJECT_BFD_LINES_H

#include "object/describe.h"

SourceLine libbfd_code_line(Object *object, Place place);
SourceLine libbfd_symbol_line(Object *object, const Symbol *symbol);

#endif
