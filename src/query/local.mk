libregaudit_a_SOURCES += src/query/explanation.c src/query/explanation.h
libregaudit_a_SOURCES += src/query/inventory.c src/query/inventory.h
libregaudit_a_SOURCES += src/query/consumer.c src/query/consumer.h
libregaudit_a_SOURCES += src/query/diff.c src/query/diff.h
libregaudit_a_SOURCES += src/query/registrars.c src/query/registrars.h
libregaudit_a_SOURCES += src/query/stand_in.c src/query/stand_in.h
libregaudit_a_SOURCES += src/query/cpu_scan.c src/query/cpu_scan.h
