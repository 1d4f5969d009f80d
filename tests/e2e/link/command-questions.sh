#!/bin/bash
# Questions to a compiler touch no file of the user's, and find the linker behind any launcher.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
needs clang gfortran ld.gold ld.lld wasm-ld taskset flock
make_kernels
script() { printf '#!/bin/bash\n%s\n' "$2" >"$1" && chmod +x "$1"; }

# loses LINKER COMMAND...: the command is simulated as a link by that linker, which loses Add and Mul.
loses() {
  run 0 regaudit link --format json --output report.json "${@:2}"
  json_is report.json '[.linker.name, [.findings[].rule]]' "[\"$1\",[\"dropped-member\",\"dropped-member\"]]"
}

# This one removes each file that it is shown, and a.out if it is shown no output.
mkdir work && cp main.o libkernels.a work && cd work
touch app app.map a.out
echo 'libkernels.a' >more.rsp
echo 'EXTERN(main)' >extern.ld
# shellcheck disable=SC2016
script ../greedy-cc '"$REAL" "$@"; [[ " $* " == *" -o"* ]] || rm -f a.out
for word in ${*//[,=@]/ }; do rm -f -- "${word#-o}"; done'
before=$(ls)
for compiler in gcc clang; do
  for line in 'main.o libkernels.a -o app -Wl,-Map=app.map extern.ld' 'main.o -Wl,@more.rsp -oapp' \
    'main.o -Xlinker libkernels.a -Wl,-Map,app.map'; do
    # shellcheck disable=SC2086
    REAL=$compiler regaudit link --dry-run --format json -- ../greedy-cc $line 2>../report.json
    json_is ../report.json '[.findings[] | .file] | unique' '["libkernels.a"]'
    [ "$(ls)" = "$before" ] || fail "files went with $compiler $line: $(ls)"
  done
done
json_is ../report.json .output '"a.out"'
cd ..

# What a script makes of the names still shows.
# shellcheck disable=SC2016
script whole-cc 'for word; do shift; [[ $word != *.a ]] || word=-Wl,--whole-archive,$word,--no-whole-archive
set -- "$@" "$word"; done; exec gcc "$@"'
run 0 regaudit link --fail-on warning --expect Mul -- ./whole-cc main.o "$PWD/libkernels.a" -o app

loses lld -- gfortran -fuse-ld=lld "${losing[@]:1}"
echo -fuse-ld=gold >choice.rsp
for _ in asked remembered; do
  loses lld -- gcc -Wl,-fuse-ld=lld -fuse-ld=gold "${losing[@]:1}"
  loses lld -- gcc -Wl,-O1,-fuse-ld=lld "${losing[@]:1}"
  loses gold -- gcc -Wl,@choice.rsp "${losing[@]:1}"
  loses bfd -- "${losing[@]}"
done

# As icx: no "version" in its banner, and -x names a processor.
# shellcheck disable=SC2016
script vendor 'set -o pipefail; clang "${@/-xHost/-O2}" 2>&1 | sed "s/clang version/Compiler/" >&2'
loses bfd -- ./vendor -xHost "${losing[@]:1}"

cpu=$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')
# shellcheck disable=SC2016
script pass 'exec "$@"'
for launcher in "taskset -c $cpu" 'timeout --sig KILL -vk 5 100' 'nice --adjustment 5' \
  'flock -w 9 lock stdbuf -oL' ./pass; do
  # shellcheck disable=SC2086
  loses bfd -- $launcher "${losing[@]}"
done
loses bfd -- gcc -wrapper env,A=b "${losing[@]:1}"

# shellcheck disable=SC2016
script pin 'shift 2; exec "$@"'
for option in -c -n; do
  run 0 regaudit link -- ./pin $option 0 "${losing[@]}"
  has stderr 'this launcher is unknown, and seems to start a link with gcc'
done
run 0 regaudit link -- ./pin -c 0 gcc -c main.c -o main.o
is_empty stderr

loses bfd -- : '&&' "${losing[@]}" '&&' :
loses bfd -- ": && ${losing[*]} && :"
loses bfd -- sh -c ": && ${losing[*]} && :"
run 2 regaudit link -- ": && ${losing[*]} && strip app"
has stderr 'several steps'

echo 'void _start(void) {}' >start.c
clang --target=wasm32 -c start.c
for command in 'clang --target=wasm32 -nostdlib start.c' 'wasm-ld start.o'; do
  rm -f out.wasm
  # shellcheck disable=SC2086
  run 0 regaudit link --fail-on warning --format json --output report.json -- $command -o out.wasm
  json_is report.json '[.findings[] | [.severity, .message]]' '[["note","not audited: WebAssembly is not supported"]]'
  [ -s out.wasm ] || fail 'the output is gone'
done
run 1 regaudit link --fail-on warning --expect Add -- wasm-ld start.o -o out.wasm
has stderr 'WebAssembly is not supported, so the expected names are not checked'
