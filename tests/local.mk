EXTRA_DIST += tests/unit/unit.h
EXTRA_DIST += tests/lint tests/run tests/lib tests/tools tests/cases tests/e2e tests/compat
EXTRA_DIST += tests/libraries tests/limits tests/shapes tests/tensorflow

# `make check TEST_FLAGS=baseline` passes words to tests/run; END_TO_END=no leaves only the units.
run_tests = $(top_srcdir)/tests/run --regaudit $(abs_builddir)/regaudit

check-local:
	$(AM_V_at)test "$(END_TO_END)" = no || $(run_tests) $(TEST_FLAGS)

check-tensorflow: all
	$(run_tests) tensorflow
	bash -c '. "$$0/lib/tools.sh" && "$$0/tensorflow/check-ops" ./regaudit "$$TF_PREFIX"' $(top_srcdir)/tests

check-spellings: all
	REGAUDIT=$(abs_builddir)/regaudit $(top_srcdir)/tests/tools/spellings

check-libraries: all
	$(run_tests) $(top_srcdir)/tests/libraries

lint: config.h
	BUILD=$(abs_builddir) $(top_srcdir)/tests/lint

.PHONY: check-libraries check-spellings check-tensorflow lint

installcheck-local: bundle
	REGAUDIT='$(DESTDIR)$(bindir)/regaudit' $(top_srcdir)/tests/tools/check-install \
	  '$(DESTDIR)$(pkgdatadir)' '$(BUNDLE)'

include tests/differential/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
