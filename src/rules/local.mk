libregaudit_a_SOURCES += src/rules/audit.c src/rules/audit.h
libregaudit_a_SOURCES += src/rules/baseline.c src/rules/baseline.h
libregaudit_a_SOURCES += src/rules/baseline_write.c
libregaudit_a_SOURCES += src/rules/finding.c src/rules/finding.h
libregaudit_a_SOURCES += src/rules/incomplete_audit.c
libregaudit_a_SOURCES += src/rules/rules.h
libregaudit_a_SOURCES += src/rules/cpu_finding.c src/rules/cpu_finding.h
libregaudit_a_SOURCES += src/rules/cpu_unsupported.c
