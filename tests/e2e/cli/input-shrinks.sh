#!/bin/bash
# An input that is cut short after it has been mapped is named, and never crashes a command.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels

# Large, so that it is mapped and not copied.
echo 'const char filler[1 << 20] = {1};' | gcc -c -x c - -o filler.o
ar rcs whole.a filler.o add.o

cat >shrink.c <<'EOF'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
void *mmap(void *at, size_t size, int mode, int flags, int descriptor, off_t offset) {
  void *(*real)(void *, size_t, int, int, int, off_t) = dlsym(RTLD_NEXT, "mmap");
  void *mapped = real(at, size, mode, flags, descriptor, offset);
  struct stat opened, victim;
  if (descriptor >= 0 && !fstat(descriptor, &opened) && !stat("victim.a", &victim) &&
      opened.st_ino == victim.st_ino && !strcmp(program_invocation_short_name, "regaudit"))
    truncate("victim.a", 0);
  return mapped;
}
EOF
gcc -shared -fPIC shrink.c -o shrink.so

shrinking() {
  cp whole.a victim.a
  run "$1" env LD_PRELOAD="$PWD/shrink.so" ASAN_OPTIONS=verify_asan_link_order=0 regaudit "${@:2}"
  has stderr '/victim.a shrank'
}

shrinking 2 scan victim.a
shrinking 2 why Add -- gcc main.o victim.a
shrinking 0 link --dry-run -- gcc main.o victim.a
has stderr '[incomplete-audit]'
