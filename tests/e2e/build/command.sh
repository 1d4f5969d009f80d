#!/bin/bash
# `regaudit build -- COMMAND` sees each link, however it is started, and leaves the build alone.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs make gcc g++ clang

cd samples/kernels
run 0 regaudit build -- make -j2 CXX="$(command -v g++)" CXXFLAGS=-O1
has stdout '-L. -lkernels -o app'
has stdout '"Mul"'
has stdout 'Makefile:5 becomes'
has stdout '1 report: 2 warnings'
run 0 regaudit build -- make -s
is_empty stdout
has stderr 'the command ran no link, so nothing is audited. It may be up to date'

cd ../plugins
gcc -O2 -c ./*.c
ar rcs libk.a codec.o flac.o

# Inputs that vanish after the link, other drivers, a linker alone, a link made twice, one that fails.
cat >script <<'S'
mkdir gone && cd gone && cp ../main.o ../libk.a . && echo main.o libk.a >words
clang @words -o ../by-clang
cd .. && rm -r gone
ld -shared main.o libk.a -o by-ld.so
gcc main.o libk.a -o twice
gcc main.o codec.o flac.o -o twice
gcc main.o -o broken 2>/dev/null
read -r line && echo "out $line" && echo err >&2
exit 7
S
run 7 regaudit build --format json -o report -- sh script <<<in
[ "$(cat stdout stderr)" = $'out in\nerr' ] || fail "the streams changed: $(cat stdout stderr)"
json_is report '[.reports[] | [.output, .link_failed == true, .findings[].names[]]]' \
  '[["broken",true],["by-clang",false,"flac"],["by-ld.so",false,"flac"],["twice",false]]'
run 1 regaudit build --fail-on warning -- gcc main.o libk.a -o app
[ -x app ] || fail 'the output was removed'

# The environment is the caller's, so nothing of regaudit can be configured into a build.
[ "$(regaudit build -- env 2>/dev/null | grep -v ^_=)" = "$(env | grep -v ^_=)" ] ||
  fail 'the environment changed'

printf '#!/bin/sh\ngcc main.o libk.a -o try && ./try\nexit 0\n' >configure
chmod +x configure
run 0 regaudit build --fail-on warning -- ./configure
has stderr "only ran a build system's probes"
run 0 regaudit build -- gcc -c flac.c
has stderr 'It compiled, but made no program'

# LeakSanitizer cannot work under a tracer, so its programs are let go.
echo 'int main(void) { return 0; }' >leakless.c
run 0 regaudit build -- sh -c 'gcc -fsanitize=address leakless.c -o leakless && ./leakless'
is_empty stderr

run 127 regaudit build -- no-such-build
has stderr 'cannot run no-such-build'
# shellcheck disable=SC2016
run 143 regaudit build -- sh -c 'kill -TERM $PPID; exec sleep 20'
