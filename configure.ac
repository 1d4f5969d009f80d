AC_PREREQ([2.69])
AC_INIT([regaudit], [0.1.0])
AC_CONFIG_SRCDIR([src/base/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE

dnl Warnings are probed, since gcc and clang know different ones. So is the option that lets the
dnl emulator's handlers jump to each other below -O2 too.
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings in src/ as errors])])
saved_CFLAGS=$CFLAGS
for flag in -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
  -Wmissing-prototypes -Wold-style-definition -Wwrite-strings -Wformat=2 -Wundef -Wvla \
  -foptimize-sibling-calls; do
  CFLAGS="$saved_CFLAGS -Werror $flag"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[extern int probe;]])], [WARNING_CFLAGS="$WARNING_CFLAGS $flag"])
done
CFLAGS=$saved_CFLAGS
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

dnl Link-time optimization saves a twentieth of an audit's time. With fat objects, the programs of
dnl the tests can be linked without it, and quickly. It is of no use where CFLAGS do not optimize.
AC_ARG_ENABLE([lto], [AS_HELP_STRING([--disable-lto], [build without link-time optimization])])
AS_CASE([$enable_lto:$CFLAGS], [no:*], [], [*-O[[23]]*], [
  CFLAGS="$saved_CFLAGS -Werror -flto=auto -ffat-lto-objects"
  AC_LINK_IFELSE([AC_LANG_PROGRAM], [LTO_CFLAGS="-flto=auto -ffat-lto-objects" NO_LTO_LDFLAGS=-fno-lto])
  CFLAGS=$saved_CFLAGS])
AC_SUBST([LTO_CFLAGS])
AC_SUBST([NO_LTO_LDFLAGS])

dnl NEED_HEADER(HEADER, PACKAGE), NEED_LIBRARY(LIBRARY, FUNCTION, PACKAGE)
AC_DEFUN([NEED_HEADER], [AC_CHECK_HEADER([$1], [],
  [AC_MSG_ERROR([$1 is missing: install $2 (Debian's name for the package)])])])
AC_DEFUN([NEED_LIBRARY], [AC_SEARCH_LIBS([$2], [$1], [],
  [AC_MSG_ERROR([lib$1 is missing: install $3 (Debian's name for the package)])])])

NEED_LIBRARY([m], [fma], [libc6-dev])
NEED_HEADER([uthash.h], [uthash-dev])
NEED_HEADER([jansson.h], [libjansson-dev])
NEED_LIBRARY([jansson], [json_loadb], [libjansson-dev])
NEED_HEADER([yaml.h], [libyaml-dev])
NEED_LIBRARY([yaml], [yaml_parser_parse], [libyaml-dev])
NEED_HEADER([Zydis/Zydis.h], [libzydis-dev])
NEED_LIBRARY([Zydis], [ZydisDecoderDecodeInstruction], [libzydis-dev])
NEED_HEADER([zlib.h], [zlib1g-dev])
NEED_LIBRARY([z], [uncompress], [zlib1g-dev])
NEED_HEADER([zstd.h], [libzstd-dev])
NEED_LIBRARY([zstd], [ZSTD_decompress], [libzstd-dev])
NEED_HEADER([bfd.h], [binutils-dev])
AC_CHECK_HEADERS([libiberty/demangle.h demangle.h], [have_demangle=yes; break])
AS_IF([test "x$have_demangle" != xyes],
  [AC_MSG_ERROR([demangle.h is missing: install libiberty-dev (Debian's name for the package)])])
NEED_LIBRARY([iberty], [cplus_demangle_v3], [libiberty-dev])

dnl libbfd has no stable ABI, so the archive is preferred. It has no .pc file, and what it needs
dnl depends on its age: each set is tried in turn.
AC_MSG_CHECKING([how to link libbfd])
saved_LIBS=$LIBS
bfd_libs=no
for candidate in "-l:libbfd.a -l:libsframe.a -liberty -lz -lzstd" \
  "-l:libbfd.a -l:libsframe.a -liberty -lz" "-l:libbfd.a -liberty -lz -ldl" \
  "-lbfd" "-lbfd -lsframe -liberty -lz -lzstd" "-lbfd -liberty -lz"; do
  LIBS="$candidate $saved_LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <bfd.h>]], [[return !bfd_openr("", 0);]])],
    [bfd_libs=$candidate; break])
done
AC_MSG_RESULT([$bfd_libs])
AS_IF([test "x$bfd_libs" = xno],
  [AC_MSG_ERROR([libbfd does not link: install binutils-dev, zlib1g-dev and libzstd-dev (Debian's names)])])

dnl A recent libbfd hands objalloc_free a null pointer when it closes a file, which only a libiberty
dnl of its own age accepts. conda-forge ships the one without the other.
AC_MSG_CHECKING([whether libiberty is too old for libbfd])
AC_RUN_IFELSE([AC_LANG_SOURCE([[#include <bfd.h>
int main(int count, char **words) {
  bfd_init();
  bfd *file = bfd_openr(words[0], 0);
  return !file || !bfd_check_format(file, bfd_object) || !bfd_close(file);
}]])], [old_libiberty=no], [old_libiberty=yes], [old_libiberty=no])
AC_MSG_RESULT([$old_libiberty])
AS_IF([test "x$old_libiberty" = xyes], [LIBS="-Wl,--wrap=objalloc_free $LIBS"
  AC_DEFINE([OLD_LIBIBERTY], [1], [Define if objalloc_free needs a guard against a null pointer.])])

AC_ARG_ENABLE([unit-tests], [AS_HELP_STRING([--disable-unit-tests], [build without cmocka])])
AS_IF([test "x$enable_unit_tests" != xno], [AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [:],
  [AC_MSG_ERROR([cmocka is missing: install libcmocka-dev (Debian's name for the package), or pass --disable-unit-tests])])])
AM_CONDITIONAL([UNIT_TESTS], [test "x$enable_unit_tests" != xno])

AC_CONFIG_FILES([Makefile integrations/cmake/regaudit-config-version.cmake])
AC_OUTPUT
