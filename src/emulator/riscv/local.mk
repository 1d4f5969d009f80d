libregaudit_a_SOURCES += src/emulator/riscv/control.c
libregaudit_a_SOURCES += src/emulator/riscv/decode.h src/emulator/riscv/float.c
libregaudit_a_SOURCES += src/emulator/riscv/integer.c src/emulator/riscv/memory.c
libregaudit_a_SOURCES += src/emulator/riscv/processor.c src/emulator/riscv/processor.h
libregaudit_a_SOURCES += src/emulator/riscv/relocate.c
