# One non-recursive build. Each folder lists its own sources and unit tests in a local.mk.

# Asking for POSIX hides the rest, which macOS, NetBSD and FreeBSD each show again in their own way.
AM_CPPFLAGS = -I$(top_srcdir)/src -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE -D_NETBSD_SOURCE -D__BSD_VISIBLE=1
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS) $(LTO_CFLAGS)
AM_LDFLAGS = $(NO_LTO_LDFLAGS)
ARFLAGS = cr
LDADD = libregaudit.a -lcmocka

noinst_LIBRARIES = libregaudit.a
libregaudit_a_SOURCES =
unit_tests =
EXTRA_DIST = bootstrap doc samples .clang-format .clang-tidy .shellcheckrc
CLEANFILES =
EXTRA_PROGRAMS =

include src/base/local.mk
include src/cpu/local.mk
include src/command/local.mk
include src/command/gnu/local.mk
include src/command/darwin/local.mk
include src/command/msvc/local.mk
include src/object/local.mk
include src/object/macho/local.mk
include src/link/local.mk
include src/link/darwin/local.mk
include src/link/coff/local.mk
include src/code/local.mk
include src/emulator/local.mk
include src/emulator/libc/local.mk
include src/emulator/x86/local.mk
include src/emulator/risc/local.mk
include src/emulator/aarch64/local.mk
include src/emulator/arm/local.mk
include src/emulator/riscv/local.mk
include src/registration/local.mk
include src/audit/local.mk
include src/rules/local.mk
include src/fix/local.mk
include src/project/local.mk
include src/query/local.mk
include src/report/local.mk
include src/cli/local.mk
include doc/local.mk
include integrations/local.mk
include tests/local.mk

if UNIT_TESTS
check_PROGRAMS = $(unit_tests)
TESTS = $(unit_tests)
endif

# A folder in EXTRA_DIST is taken with whatever was built in it.
dist-hook:
	cd $(distdir) && rm -f $(noinst_PROGRAMS) $(EXTRA_PROGRAMS)
	find $(distdir) \( -name .deps -o -name .dirstamp -o -name '*.o' -o -name __pycache__ \) \
	  -prune -exec rm -rf {} +
