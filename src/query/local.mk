libregaudit_a_SOURCES += src/query/explanation.c src/query/explanation.h
libregaudit_a_SOURCES += src/query/inventory.c src/query/inventory.h
libregaudit_a_SOURCES += src/query/cpu_scan.c src/query/cpu_scan.h
