libregaudit_a_SOURCES += src/object/archive.c src/object/archive.h
libregaudit_a_SOURCES += src/object/archive_index.c
libregaudit_a_SOURCES += src/object/archive_write.c src/object/archive_write.h
libregaudit_a_SOURCES += src/object/summary.c src/object/summary.h
libregaudit_a_SOURCES += src/object/buffer.c src/object/buffer.h
libregaudit_a_SOURCES += src/object/cache.h
libregaudit_a_SOURCES += src/object/demangle.c
libregaudit_a_SOURCES += src/object/describe.h
libregaudit_a_SOURCES += src/object/open.c
libregaudit_a_SOURCES += src/object/leb128.h
libregaudit_a_SOURCES += src/object/libbfd.c src/object/libbfd.h
libregaudit_a_SOURCES += src/object/loader.c src/object/loader.h src/object/loader_state.h
libregaudit_a_SOURCES += src/object/object.c src/object/object.h
libregaudit_a_SOURCES += src/object/places.c
libregaudit_a_SOURCES += src/object/reader.h
libregaudit_a_SOURCES += src/object/references.c
libregaudit_a_SOURCES += src/object/sniff.c src/object/sniff.h
libregaudit_a_SOURCES += src/object/sorted.c src/object/sorted.h
libregaudit_a_SOURCES += src/object/source_path.c src/object/source_path.h
libregaudit_a_SOURCES += src/object/unpack.c src/object/unpack.h
libregaudit_a_SOURCES += src/object/occurrences.c src/object/occurrences.h
libregaudit_a_SOURCES += src/object/referrers.c src/object/referrers.h
libregaudit_a_SOURCES += src/object/anchor.c src/object/anchor.h
libregaudit_a_SOURCES += src/object/uses.c src/object/uses.h

include src/object/coff/local.mk
include src/object/dwarf/local.mk
include src/object/elf/local.mk
include src/object/lto/local.mk

unit_tests += tests/unit/archive_test
unit_tests += tests/unit/describe_test
unit_tests += tests/unit/elf_test
unit_tests += tests/unit/elf_damage_test
unit_tests += tests/unit/elf_reference_test
unit_tests += tests/unit/lto_test
EXTRA_DIST += tests/unit/workshop.h
unit_tests += tests/unit/places_test
libregaudit_a_SOURCES += src/object/store.c src/object/store.h
