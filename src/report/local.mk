libregaudit_a_SOURCES += src/report/draft.c src/report/draft.h
libregaudit_a_SOURCES += src/report/group.c src/report/group.h
libregaudit_a_SOURCES += src/report/html.c src/report/html.h
libregaudit_a_SOURCES += src/report/html_findings.c
libregaudit_a_SOURCES += src/report/html_matrix.c
libregaudit_a_SOURCES += src/report/json.c src/report/json.h
libregaudit_a_SOURCES += src/report/json_read.c
libregaudit_a_SOURCES += src/report/json_write.c
libregaudit_a_SOURCES += src/report/merge.c src/report/merge.h
libregaudit_a_SOURCES += src/report/report.c src/report/report.h
libregaudit_a_SOURCES += src/report/sarif.c
libregaudit_a_SOURCES += src/report/text.c src/report/text.h
libregaudit_a_SOURCES += src/report/text_cpu.c
libregaudit_a_SOURCES += src/report/text_fix.c
libregaudit_a_SOURCES += src/report/text_group.c src/report/text_group.h
libregaudit_a_SOURCES += src/report/text_parts.c
libregaudit_a_SOURCES += src/report/text_scan.c
libregaudit_a_SOURCES += src/report/whole_totals.c src/report/whole_totals.h
libregaudit_a_SOURCES += src/report/why.c src/report/why.h
libregaudit_a_SOURCES += src/report/writers.h
libregaudit_a_SOURCES += src/report/baseline.c src/report/baseline.h
libregaudit_a_SOURCES += src/report/baseline_former.c
libregaudit_a_SOURCES += src/report/diff.c src/report/diff.h
libregaudit_a_SOURCES += src/report/baseline_write.c

# The HTML report is one file, so the program carries its style sheet and script.
report_assets = $(srcdir)/src/report/assets/report.css $(srcdir)/src/report/assets/report.js
nodist_libregaudit_a_SOURCES = report_assets.c
EXTRA_DIST += src/report/assets
CLEANFILES += report_assets.c

report_assets.c: $(report_assets)
	$(AM_V_GEN)for file in $(report_assets); do \
	  echo "const char html_report_$${file##*.}[] = {"; \
	  od -An -v -to1 $$file | sed "s/[0-7][0-7]*/'\\\\&',/g"; \
	  echo '0};'; \
	done >$@.new && mv $@.new $@

unit_tests += tests/unit/report_test
