EXTRA_DIST += tests/limits
