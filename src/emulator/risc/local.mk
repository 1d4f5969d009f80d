# What AArch64, ARM and RISC-V share.
libregaudit_a_SOURCES += src/emulator/risc/nzcv.h
libregaudit_a_SOURCES += src/emulator/risc/decoding.c src/emulator/risc/decoding.h
libregaudit_a_SOURCES += src/emulator/risc/floats.c src/emulator/risc/floats.h
libregaudit_a_SOURCES += src/emulator/risc/lanes.c src/emulator/risc/lanes.h
libregaudit_a_SOURCES += src/emulator/risc/neon.c src/emulator/risc/neon.h
libregaudit_a_SOURCES += src/emulator/risc/relocation.c src/emulator/risc/relocation.h
