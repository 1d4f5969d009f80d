libregaudit_a_SOURCES += src/cpu/feature.h src/cpu/features.def src/cpu/target.h
