libregaudit_a_SOURCES += src/fix/build_system.h src/fix/owners.h
