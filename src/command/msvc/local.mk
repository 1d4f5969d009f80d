libregaudit_a_SOURCES += src/command/msvc/definitions.c
libregaudit_a_SOURCES += src/command/msvc/foreign.c
libregaudit_a_SOURCES += src/command/msvc/foreign.h
libregaudit_a_SOURCES += src/command/msvc/msvc.c
libregaudit_a_SOURCES += src/command/msvc/msvc.h
libregaudit_a_SOURCES += src/command/msvc/search.c
libregaudit_a_SOURCES += src/command/msvc/search.h
unit_tests += tests/unit/msvc_test
