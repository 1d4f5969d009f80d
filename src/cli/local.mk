bin_PROGRAMS = regaudit
regaudit_SOURCES = src/cli/main.c
regaudit_LDADD = libregaudit.a
regaudit_LDFLAGS = $(LTO_CFLAGS)

# The program tells by its name that it was started as a launcher.
launchers = regaudit-cc regaudit-c++
noinst_SCRIPTS = $(launchers)
CLEANFILES += $(launchers)

$(launchers): regaudit$(EXEEXT)
	$(AM_V_at)ln -sf regaudit$(EXEEXT) $@

install-exec-hook:
	cd '$(DESTDIR)$(bindir)' && for name in $(launchers); do ln -sf regaudit$(EXEEXT) $$name; done

uninstall-hook:
	for name in $(launchers); do rm -f '$(DESTDIR)$(bindir)'/$$name; done

libregaudit_a_SOURCES += src/cli/build.c src/cli/build_command.c src/cli/build_folder.c
libregaudit_a_SOURCES += src/cli/build_link.c src/cli/build_link.h
libregaudit_a_SOURCES += src/cli/build_probe.c src/cli/build_probe.h
libregaudit_a_SOURCES += src/cli/check.c
libregaudit_a_SOURCES += src/cli/commands.h
libregaudit_a_SOURCES += src/cli/cpu_flags.c
libregaudit_a_SOURCES += src/cli/launcher.c src/cli/launcher.h
libregaudit_a_SOURCES += src/cli/link.c
libregaudit_a_SOURCES += src/cli/link_job.c src/cli/link_job.h
libregaudit_a_SOURCES += src/cli/merge_reports.c src/cli/merge_reports.h
libregaudit_a_SOURCES += src/cli/options.c src/cli/options.h
libregaudit_a_SOURCES += src/cli/output.c src/cli/output.h
libregaudit_a_SOURCES += src/cli/pipeline.c src/cli/pipeline.h
libregaudit_a_SOURCES += src/cli/process_tree.c src/cli/process_tree.h
libregaudit_a_SOURCES += src/cli/program.c src/cli/program.h
libregaudit_a_SOURCES += src/cli/program_link.c src/cli/program_link.h
libregaudit_a_SOURCES += src/cli/progress.c src/cli/progress.h
libregaudit_a_SOURCES += src/cli/repair.c src/cli/repair.h
libregaudit_a_SOURCES += src/cli/saved_name.c src/cli/saved_name.h
libregaudit_a_SOURCES += src/cli/scan.c
libregaudit_a_SOURCES += src/cli/shim.c src/cli/shim.h
libregaudit_a_SOURCES += src/cli/shrunk_input.c src/cli/shrunk_input.h
libregaudit_a_SOURCES += src/cli/supervisor.c src/cli/supervisor.h
libregaudit_a_SOURCES += src/cli/tracer.c src/cli/tracer.h
libregaudit_a_SOURCES += src/cli/verdict.c src/cli/verdict.h
libregaudit_a_SOURCES += src/cli/binaries.c src/cli/binaries.h
libregaudit_a_SOURCES += src/cli/diff.c
libregaudit_a_SOURCES += src/cli/keep.c
libregaudit_a_SOURCES += src/cli/saved_reports.c src/cli/saved_reports.h
libregaudit_a_SOURCES += src/cli/why.c
libregaudit_a_SOURCES += src/cli/workers.c src/cli/workers.h

unit_tests += tests/unit/baseline_test
unit_tests += tests/unit/options_test
unit_tests += tests/unit/text_test
