#!/bin/bash
# A simulation that the real link contradicts, or that fails, is never passed as clean.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
make_kernels
echo 'int helper(void) { return 0; }' >helper.c
echo 'int helper(void); int user(void) { return helper(); }' >user.c
echo '__attribute__((constructor)) static void other(void) {}' >other.c
gcc -c helper.c user.c other.c
gcc -shared helper.o -o libextra.so
ar rcs libhelper.a helper.o
real=$(command -v gcc) objects=("${healthy[@]:1}")

# doubts TEXT WORD...: the audit of that command says so, as a warning that a baseline can accept.
doubts() {
  run 1 regaudit link --fail-on warning "${@:2}"
  has stderr "$1"
  has stderr '[incomplete-audit]'
  run 0 regaudit link --write-baseline accepted "${@:2}"
  run 0 regaudit link --fail-on warning --baseline accepted "${@:2}"
  rm accepted
}

# Each of these compilers links something else than it says.
fake_driver adds-library : "exec $real \"\$@\" -Wl,--no-as-needed ./libextra.so"
doubts 'it needs ./libextra.so' -- adds-library/gcc "${objects[@]}"
fake_driver plain : "exec $real ${healthy[*]:1}"
doubts 'it does not need ./libextra.so' -- plain/gcc "${objects[@]}" -Wl,--no-as-needed ./libextra.so
doubts 'it has 3 initializers, and the simulated one has 4' -- plain/gcc "${objects[@]}" other.o
doubts 'it has 3 initializers, and the simulated one has 2' -- plain/gcc main.o add.o -o app
fake_driver swaps : "exec $real main.o add.o other.o -o app"
doubts 'it has the initializer other' -- swaps/gcc "${objects[@]}"
doubts 'its simulation fails: helper, which user.o needs' -- plain/gcc "${objects[@]}" libhelper.a user.o

doubts 'would fail: helper, which user.o needs' --dry-run -- "${healthy[@]}" libhelper.a user.o
doubts 'is defined in main.o and again in main.o' --dry-run -- "${healthy[@]}" main.o
run 1 regaudit link -- "${healthy[@]}" libhelper.a user.o
lacks stderr regaudit
lacks stderr incomplete-audit

# The last build's output is not this link's, and a stripped one shows less.
run 0 regaudit link --fail-on warning --dry-run -- gcc main.o add.o -o app
run 0 regaudit link --fail-on warning -- "${healthy[@]}" -s -static
run 0 regaudit link --fail-on warning -- gcc main.o add.o -o /dev/null

printf 'all:\n\ttouch made\n' >Makefile
doubts 'not a link, so the expected names are not checked' --expect Add -- make
[ -e made ] || fail 'make did not run'
doubts 'not a link' --expect Add --dry-run -- gcc -c main.c
ln -s "$real" mystery
for compiler in gcc ./mystery; do
  run 0 regaudit link --fail-on warning --expect Add -- $compiler -c main.c
  run 0 regaudit link --fail-on warning --expect Add -- $compiler --version
  is_empty stderr
done
