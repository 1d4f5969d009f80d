# `make bench BENCH_FLAGS='--runs 3 large sparse'`. doc/reference/speed.md describes the rows.
EXTRA_DIST += tests/bench
BENCH_FOLDER = bench

bench: regaudit$(EXEEXT)
	$(with_tools) $(top_srcdir)/tests/bench/run --regaudit $< --folder $(BENCH_FOLDER) $(BENCH_FLAGS)

.PHONY: bench
