libregaudit_a_SOURCES += src/audit/audit.c src/audit/audit.h
libregaudit_a_SOURCES += src/audit/finding.c src/audit/finding.h
libregaudit_a_SOURCES += src/audit/survey.c src/audit/survey.h
libregaudit_a_SOURCES += src/audit/survey_inherit.c
libregaudit_a_SOURCES += src/audit/provenance.c src/audit/provenance.h
libregaudit_a_SOURCES += src/audit/symbol_name.c src/audit/symbol_name.h
libregaudit_a_SOURCES += src/audit/neighbours.c src/audit/neighbours.h
libregaudit_a_SOURCES += src/audit/name_set.c src/audit/name_set.h
