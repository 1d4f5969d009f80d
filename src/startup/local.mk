libregaudit_a_SOURCES += src/startup/runtime.c src/startup/runtime.h
libregaudit_a_SOURCES += src/startup/stub.c src/startup/stub.h
libregaudit_a_SOURCES += src/startup/target.c src/startup/target.h
libregaudit_a_SOURCES += src/startup/cpu_copies.c src/startup/cpu_copies.h
libregaudit_a_SOURCES += src/startup/cpu_decode.c src/startup/cpu_decode.h
libregaudit_a_SOURCES += src/startup/cpu_roots.c src/startup/cpu_roots.h
libregaudit_a_SOURCES += src/startup/cpu_walk.c src/startup/cpu_walk.h
