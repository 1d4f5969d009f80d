libregaudit_a_SOURCES += src/link/link.h
