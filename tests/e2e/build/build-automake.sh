#!/bin/bash
# Automake with libtool: the printed lines survive its reordering, for archives and shared libraries.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs autoreconf libtoolize make
cd samples/plugins
rm Makefile
cat >configure.ac <<'A'
AC_INIT([plugins], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CC
LT_INIT
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
A
cat >Makefile.am <<'A'
lib_LTLIBRARIES = libcodec.la libflac.la
libcodec_la_SOURCES = codec.c
libflac_la_SOURCES = flac.c
libflac_la_LIBADD = libcodec.la
noinst_LTLIBRARIES = libbuiltin.la
libbuiltin_la_SOURCES = flac.c

bin_PROGRAMS = with-archive with-shared with-three
with_three_SOURCES = main.c
with_three_LDADD = libflac.la $(abs_srcdir)/libopus.a $(abs_srcdir)/libwav.a libcodec.la
with_archive_SOURCES = main.c
with_archive_LDADD = libbuiltin.la libcodec.la
with_shared_SOURCES = main.c
with_shared_LDADD = libflac.la libcodec.la
with_shared_LDFLAGS = -Wl,--as-needed
A
for name in opus wav; do
  sed "s/flac/$name/g" flac.c | gcc -O2 -fPIC -c -xc - -o $name.o
  ar rcs lib$name.a $name.o
done
builds 0 autoreconf --install
export REGAUDIT_OPTIONS='--fail-on warning'
mkdir out
cd out
builds 0 ../configure CC=regaudit-cc
builds 2 make -k
printed "$log" 'with_[a-z]*_LDFLAGS ' >edit
has edit 'with_archive_LDFLAGS = $(AM_LDFLAGS) -Wl,--push-state,--whole-archive,$(top_builddir)/.libs/libbuiltin.a,--pop-state'
has edit 'with_shared_LDFLAGS += '
has edit '$(top_srcdir)/libopus.a'
lacks edit "$scratch"
cat edit >>../Makefile.am
builds 0 make
prints 'flac: lossless' ./with-archive
prints 'flac: lossless' ./with-shared
for name in flac opus wav; do
  prints "$name: lossless" ./with-three
done
