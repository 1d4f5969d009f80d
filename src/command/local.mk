libregaudit_a_SOURCES += src/command/command.h src/command/linker.h
libregaudit_a_SOURCES += src/command/command.c
