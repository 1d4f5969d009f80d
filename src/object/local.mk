libregaudit_a_SOURCES += src/object/describe.h src/object/loader.h src/object/object.h
libregaudit_a_SOURCES += src/object/reader.h
