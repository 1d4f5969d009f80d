libregaudit_a_SOURCES += src/report/json.c src/report/json.h
libregaudit_a_SOURCES += src/report/json_write.c
libregaudit_a_SOURCES += src/report/report.c src/report/report.h
libregaudit_a_SOURCES += src/report/writers.h
