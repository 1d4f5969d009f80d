libregaudit_a_SOURCES += src/command/gnu/gnu.h
