// Which reader of debug information answers. libbfd 2.40 does not for most objects, because it
// applies no relocations of other machines or in CREL form, gives the wrong file for part of DWARF
// 5's line tables, and does not find clang's variables.
#include "object/bfd_lines.h"
#include "object/dwarf/dwarf.h"

SourceLine object_code_line(Object *object, Place place) {
  if (place.section >= object_contents(object)->sections.count)
    return (SourceLine){0};
  return dwarf_is_present(object) ? dwarf_code_line(object, place)
                                  : libbfd_code_line(object, place);
}

SourceLine object_symbol_line(Object *object, uint32_t symbol) {
  const Contents *contents = object_contents(object);
  const Symbol *wanted = symbol < contents->symbols.count ? &contents->symbols.items[symbol] : NULL;
  if (!wanted || wanted->place.section == NO_INDEX)
    return (SourceLine){0};
  const SourceLine declared = dwarf_is_present(object)
                                  ? dwarf_declaration_line(object, wanted->place)
                                  : libbfd_symbol_line(object, wanted);
  return declared.path || wanted->type != TYPE_FUNCTION ? declared
                                                        : object_code_line(object, wanted->place);
}
