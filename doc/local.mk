man_MANS = doc/man/regaudit.1 doc/man/regaudit-baseline.5

# The pages keep their folders, so that the links between them work.
dist_doc_DATA = README.md
manual_folders = doc/guide doc/reference doc/internals

install-data-local:
	for folder in $(manual_folders); do \
	  $(MKDIR_P) '$(DESTDIR)$(docdir)'/$$folder && \
	  $(INSTALL_DATA) $(top_srcdir)/$$folder/*.md '$(DESTDIR)$(docdir)'/$$folder || exit; \
	done

uninstall-local:
	for folder in $(manual_folders); do rm -f '$(DESTDIR)$(docdir)'/$$folder/*.md; done
