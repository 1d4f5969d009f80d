EXTRA_DIST += tests/unit/unit.h
EXTRA_DIST += tests/lint tests/run tests/lib tests/tools tests/cases tests/e2e tests/compat
EXTRA_DIST += tests/libraries tests/limits tests/shapes

# `make check TEST_FLAGS=baseline` passes words to tests/run; END_TO_END=no leaves only the units.
run_tests = $(top_srcdir)/tests/run --regaudit $(abs_builddir)/regaudit
compare_scan = $(with_tools) $(top_srcdir)/tests/tools/compare-scan --regaudit ./regaudit

check-local:
	$(AM_V_at)test "$(END_TO_END)" = no || $(run_tests) $(TEST_FLAGS)

check-tensorflow: all
	$(run_tests) tensorflow
	$(compare_scan) tensorflow

check-spellings: all
	REGAUDIT=$(abs_builddir)/regaudit $(top_srcdir)/tests/tools/spellings

check-libraries: all
	$(run_tests) $(top_srcdir)/tests/libraries
	$(compare_scan) ns3 torch

lint: all
	BUILD=$(abs_builddir) $(top_srcdir)/tests/lint

.PHONY: check-libraries check-spellings check-tensorflow lint

installcheck-local: bundle
	REGAUDIT='$(DESTDIR)$(bindir)/regaudit' $(top_srcdir)/tests/tools/check-install \
	  '$(DESTDIR)$(pkgdatadir)' '$(BUNDLE)'

include tests/differential/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
