man_MANS = doc/man/regaudit.1 doc/man/regaudit-baseline.5

# The pages keep their folder, so that the README's links to them work.
dist_doc_DATA = README.md
manualdir = $(docdir)/doc

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(manualdir)'
	$(INSTALL_DATA) $(top_srcdir)/doc/*.md '$(DESTDIR)$(manualdir)'

uninstall-local:
	rm -f '$(DESTDIR)$(manualdir)'/*.md
