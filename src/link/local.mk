libregaudit_a_SOURCES += src/link/link.h
libregaudit_a_SOURCES += src/link/family.h
libregaudit_a_SOURCES += src/link/cache.h src/link/simulate.c src/link/unit.c
libregaudit_a_SOURCES += src/link/marker.c
libregaudit_a_SOURCES += src/link/marker.h
libregaudit_a_SOURCES += src/link/name_table.c
libregaudit_a_SOURCES += src/link/name_table.h
include src/link/elf/local.mk
include src/link/process/local.mk
libregaudit_a_SOURCES += src/link/toolchain.c src/link/toolchain.h
