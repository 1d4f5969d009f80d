libregaudit_a_SOURCES += src/emulator/aarch64/processor.c src/emulator/aarch64/processor.h
libregaudit_a_SOURCES += src/emulator/aarch64/control.c src/emulator/aarch64/decode.h
libregaudit_a_SOURCES += src/emulator/aarch64/float.c src/emulator/aarch64/integer.c
libregaudit_a_SOURCES += src/emulator/aarch64/memory.c src/emulator/aarch64/relocate.c
libregaudit_a_SOURCES += src/emulator/aarch64/structures.c src/emulator/aarch64/vector.c
