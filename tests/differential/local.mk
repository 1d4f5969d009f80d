# The simulation against the real linkers. tests/e2e/link/differential-*.sh make short runs.
noinst_PROGRAMS = tests/differential/predict
tests_differential_predict_SOURCES = tests/differential/predict.c
tests_differential_predict_LDADD = libregaudit.a
noinst_PROGRAMS += tests/differential/bindings
tests_differential_bindings_SOURCES = tests/differential/bindings.c
tests_differential_bindings_LDADD = libregaudit.a
noinst_PROGRAMS += tests/differential/emulate
tests_differential_emulate_SOURCES = tests/differential/emulate.c
tests_differential_emulate_LDADD = libregaudit.a
noinst_PROGRAMS += tests/differential/mentions
tests_differential_mentions_SOURCES = tests/differential/mentions.c
tests_differential_mentions_LDADD = libregaudit.a
EXTRA_DIST += tests/differential

# `make check-differential LINKS=500 DIFFERENTIAL_FLAGS='--linker gold'`
LINKS = 2000
with_tools = bash -c '. $(top_srcdir)/tests/lib/tools.sh && exec "$$@"' --

check-differential: tests/differential/predict$(EXEEXT)
	$(with_tools) $(top_srcdir)/tests/differential/run --predict $< --rows --count $(LINKS) \
	  $(DIFFERENTIAL_FLAGS)

# `make check-modules PROCESSES=100 MODULE_FLAGS='--first 1000'`
PROCESSES = 500

check-modules: tests/differential/bindings$(EXEEXT)
	$(top_srcdir)/tests/differential/modules --bindings $< --count $(PROCESSES) $(MODULE_FLAGS)

# RESPONSE_FILES names further links, each as a file of arguments for g++.
check-real-links: tests/differential/predict$(EXEEXT)
	$(with_tools) $(top_srcdir)/tests/differential/real-links --predict $< $(RESPONSE_FILES)

# `make check-instructions SEEDS=10 INSTRUCTION_FLAGS='--processor aarch64'`
SEEDS = 50

check-instructions: tests/differential/emulate$(EXEEXT)
	$(top_srcdir)/tests/differential/instructions --emulate $< --count $(SEEDS) --rounds 16 \
	  $(INSTRUCTION_FLAGS)

# `make check-registrars REGISTRAR_SEEDS=1-100 REGISTRAR_TARGETS=arm REGISTRAR_FLAGS=-j2`
REGISTRAR_SEEDS = 1-500
REGISTRAR_TARGETS = x86-64 aarch64 arm riscv64

check-registrars: all
	status=0; for target in $(REGISTRAR_TARGETS); do \
	  $(top_srcdir)/tests/differential/registrars --regaudit ./regaudit --target $$target \
	    $(REGISTRAR_SEEDS) $(REGISTRAR_FLAGS) || status=1; \
	done; exit $$status

.PHONY: check-modules
.PHONY: check-instructions check-differential check-real-links check-registrars
