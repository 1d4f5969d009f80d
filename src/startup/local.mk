libregaudit_a_SOURCES += src/startup/runtime.c src/startup/runtime.h
libregaudit_a_SOURCES += src/startup/stub.c src/startup/stub.h
libregaudit_a_SOURCES += src/startup/target.c src/startup/target.h
