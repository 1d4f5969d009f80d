libregaudit_a_SOURCES += src/command/darwin/darwin.h
libregaudit_a_SOURCES += src/command/darwin/parse.c
libregaudit_a_SOURCES += src/command/darwin/platform.c
libregaudit_a_SOURCES += src/command/darwin/reader.h
libregaudit_a_SOURCES += src/command/darwin/search.c
libregaudit_a_SOURCES += src/command/darwin/settings.c
libregaudit_a_SOURCES += src/command/darwin/spellings.c
libregaudit_a_SOURCES += src/command/darwin/spellings.h
