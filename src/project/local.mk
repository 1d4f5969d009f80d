libregaudit_a_SOURCES += src/project/bazel.c
libregaudit_a_SOURCES += src/project/makefiles.c
libregaudit_a_SOURCES += src/project/ninja.c
libregaudit_a_SOURCES += src/project/ninja_file.c src/project/ninja_file.h
libregaudit_a_SOURCES += src/project/project.c src/project/project.h src/project/reader.h
libregaudit_a_SOURCES += src/project/recipe.c src/project/recipe.h
