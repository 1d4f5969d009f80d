libregaudit_a_SOURCES += src/object/lto/native.c
