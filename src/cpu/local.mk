libregaudit_a_SOURCES += src/cpu/description.c src/cpu/description.h
libregaudit_a_SOURCES += src/cpu/feature.c src/cpu/feature.h src/cpu/features.def
libregaudit_a_SOURCES += src/cpu/flags.c src/cpu/flags.h
libregaudit_a_SOURCES += src/cpu/host.c
libregaudit_a_SOURCES += src/cpu/model.c src/cpu/model.h src/cpu/models.def
libregaudit_a_SOURCES += src/cpu/paste.c src/cpu/paste.h
libregaudit_a_SOURCES += src/cpu/paste_caches.c
libregaudit_a_SOURCES += src/cpu/paste_flags.c
libregaudit_a_SOURCES += src/cpu/paste_lists.c
libregaudit_a_SOURCES += src/cpu/paste_words.c
libregaudit_a_SOURCES += src/cpu/probe.c src/cpu/probe.h
libregaudit_a_SOURCES += src/cpu/target.c src/cpu/target.h
unit_tests += tests/unit/cpu_decode_test
unit_tests += tests/unit/cpu_model_test
EXTRA_DIST += tests/cpu

# Needs qemu-user, DPDK, TensorFlow and the compilers named here.
CPU_TEST_COMPILERS = gcc clang clang-19
check-cpu: all tests/unit/cpu_model_test
	CPU_TEST_COMPILERS='$(CPU_TEST_COMPILERS)' tests/unit/cpu_model_test
	REGAUDIT=$(abs_builddir)/regaudit $(top_srcdir)/tests/cpu/check-libraries

.PHONY: check-cpu
