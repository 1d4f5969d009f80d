libregaudit_a_SOURCES += src/command/msvc/definitions.c
libregaudit_a_SOURCES += src/command/msvc/msvc.c
libregaudit_a_SOURCES += src/command/msvc/msvc.h
libregaudit_a_SOURCES += src/command/msvc/search.c
libregaudit_a_SOURCES += src/command/msvc/search.h
libregaudit_a_SOURCES += src/command/msvc/words.c
libregaudit_a_SOURCES += src/command/msvc/words.h
