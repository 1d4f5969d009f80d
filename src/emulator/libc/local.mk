libregaudit_a_SOURCES += src/emulator/libc/model.h
