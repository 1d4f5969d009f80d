libregaudit_a_SOURCES += src/object/dwarf/dwarf.h
libregaudit_a_SOURCES += src/object/dwarf/forms.h
libregaudit_a_SOURCES += src/object/dwarf/lines.c
libregaudit_a_SOURCES += src/object/dwarf/lookup.c
libregaudit_a_SOURCES += src/object/dwarf/ranges.c
libregaudit_a_SOURCES += src/object/dwarf/sections.c
libregaudit_a_SOURCES += src/object/dwarf/units.c
libregaudit_a_SOURCES += src/object/dwarf/values.c
