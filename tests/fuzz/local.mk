# tests/e2e/cli/mutations.sh is the short, repeatable run. `make fuzz` is the long one, with libFuzzer.
fuzz_sources = tests/fuzz/audit.c tests/fuzz/binary.c tests/fuzz/target.c tests/fuzz/target.h \
  tests/fuzz/emulator.c tests/fuzz/text.c

noinst_PROGRAMS += tests/fuzz/mutate
tests_fuzz_mutate_SOURCES = tests/fuzz/mutate.c $(fuzz_sources)
tests_fuzz_mutate_LDADD = libregaudit.a

EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/libfuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_LDADD = libregaudit.a
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer

EXTRA_DIST += tests/fuzz/make-seeds tests/fuzz/run

# `make fuzz FUZZ_SECONDS=60 FUZZ_TARGETS='elf script'`
FUZZ_SECONDS = 600

fuzz:
	$(top_srcdir)/tests/fuzz/run fuzzing $(FUZZ_SECONDS) $(FUZZ_TARGETS)

.PHONY: fuzz
