libregaudit_a_SOURCES += src/emulator/cpu.h src/emulator/fixup.h src/emulator/guest.h
libregaudit_a_SOURCES += src/emulator/processor.c src/emulator/processor.h
