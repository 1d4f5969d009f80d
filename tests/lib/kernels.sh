# shellcheck shell=bash
# A small link that loses registrations, for tests of the wrapper and its reports. It is C, which
# compiles quickly.

# kernel FILE NAME: compiles FILE.o, which registers NAME (the inside of a C string).
kernel() {
  cat >"$1.c" <<EOF
void register_kernel(const char *name);
__attribute__((constructor)) static void start(void) { register_kernel("$2"); }
EOF
  gcc -g -O1 -c "$1.c" -o "$1.o"
}

# Makes main.o, whose program prints each registered name, and libkernels.a with Add and Mul.
make_kernels() {
  cat >main.c <<'EOF'
#include <stdio.h>
static const char *names[64];
static int count;
void register_kernel(const char *name) { names[count++] = name; }
int main(void) {
  for (int i = 0; i < count; i++)
    puts(names[i]);
}
EOF
  gcc -c main.c
  kernel add Add
  kernel mul Mul
  ar rcs libkernels.a add.o mul.o
}

# shellcheck disable=SC2034
losing=(gcc main.o -L. -lkernels -o app)
# shellcheck disable=SC2034
healthy=(gcc main.o add.o mul.o -o app)

# fake_driver NAME ASKED LINKING: a gcc that first runs the shell text ASKED when the audit asks it
# for its plan, and LINKING when it is run to link.
fake_driver() {
  mkdir -p "$1"
  cat >"$1/gcc" <<EOF
#!/bin/bash
case " \$* " in
  *" -### "*) $2 ;;
  *" main.o "*) $3 ;;
esac
exec $(command -v gcc) "\$@"
EOF
  chmod +x "$1/gcc"
}

# await CONDITION...: waits up to 20 seconds for a command to succeed.
await() {
  for _ in $(seq 400); do
    "$@" && return
    sleep 0.05
  done
  fail "never true: $*"
}

has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
