libregaudit_a_SOURCES += src/link/process/image.c
libregaudit_a_SOURCES += src/link/process/load.c
libregaudit_a_SOURCES += src/link/process/lookup.c
libregaudit_a_SOURCES += src/link/process/process.h
