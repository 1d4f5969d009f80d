libregaudit_a_SOURCES += src/emulator/cpu.h src/emulator/fixup.h src/emulator/guest.h
libregaudit_a_SOURCES += src/emulator/processor.c src/emulator/processor.h
libregaudit_a_SOURCES += src/emulator/bind.c src/emulator/load.c
libregaudit_a_SOURCES += src/emulator/block.c src/emulator/call.c src/emulator/dispatch.c
libregaudit_a_SOURCES += src/emulator/heap.c src/emulator/memory.c src/emulator/page.c
libregaudit_a_SOURCES += src/emulator/inspect.c src/emulator/inspect.h
libregaudit_a_SOURCES += src/emulator/run.c src/emulator/run.h src/emulator/state.h
libregaudit_a_SOURCES += src/emulator/space.c src/emulator/space.h
