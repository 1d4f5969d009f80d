#!/bin/bash
# A probe of a library with registrars gets its "yes" and leaves no report. A real link is audited.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
# shellcheck source=tests/lib/kernels.sh
source "$top/tests/lib/kernels.sh"
needs autoconf cmake meson ninja make go
make_kernels
echo 'const char *names[8]; int count; void register_kernel(const char *name) { names[count++] = name; }' >registry.c
gcc -c registry.c
ar rcs libk.a add.o registry.o
echo 'void register_kernel(const char *); int main(void) { register_kernel(0); }' >try.c
export CC=regaudit-cc LDFLAGS=-L$PWD REGAUDIT_OPTIONS="--fail-on warning --expect Add --output-dir $PWD/audits"

printf '%s\n' 'AC_INIT([p], [1])' AC_PROG_CC 'AC_CHECK_LIB([k], [register_kernel])' >configure.ac
autoconf -o renamed
prints '-lk... yes' sh renamed

cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.16)
project(p C)
include(CheckLibraryExists)
check_library_exists(k register_kernel "" HAVE_K)
C
prints 'register_kernel in k - found' cmake -G Ninja -B cmake-out

mkdir -p prefix/lib/cmake/Foo
echo 'add_library(Foo::Foo INTERFACE IMPORTED)' >prefix/lib/cmake/Foo/FooConfig.cmake
cat >meson.build <<'M'
project('p', 'c')
message('found', meson.get_compiler('c').has_function('register_kernel', args: '-lk'))
dependency('Foo', method: 'cmake', modules: 'Foo::Foo')
M
prints 'found true' meson setup meson-out -Dcmake_prefix_path="$PWD/prefix"

# Go tries each flag that it would pass, and leaves it out if the try fails.
mkdir go
printf 'module p\ngo 1.20\n' >go/go.mod
printf 'package main\n// #cgo LDFLAGS: %s\nimport "C"\nfunc main() {}\n' "$PWD/add.o $PWD/registry.o" >go/main.go
host_link() {
  CC=gcc CGO_ENABLED=1 GOCACHE=$REGAUDIT_TOOLS/go-cache GOFLAGS=-buildvcs=false \
    REGAUDIT_OPTIONS="--fail-on warning --expect Add --output-dir $PWD/go/audits" \
    go build -C go -o "by-$1" -ldflags="-v -extld=$1" 2>&1 | grep '^host link' |
    grep -o '"-[^"=]*' # without values: the build ID is a hash of -extld too
}
host_link gcc >plain-flags
host_link regaudit-cc >audited-flags
has plain-flags -no-pie
cmp plain-flags audited-flags
[ "$(find go/audits -type f | wc -l)" = 1 ] || fail "Go's probes left reports: $(ls go/audits)"

cat >configure <<'S'
#!/bin/sh
try() (env $CC try.c $LDFLAGS -lk -o try)
if [ "$1" = build ]; then make -B try LDLIBS=-lk; else try; fi
S
chmod +x configure
builds 0 ./configure
builds 0 bash -e configure
builds 0 regaudit-cc try.c -L. -lk -o /dev/null
builds 0 regaudit-cc -x c - -L. -lk -o answer <try.c
is_empty "$log"
[ ! -e audits ] || fail "probes left reports: $(ls audits)"

builds 2 ./configure build
has "$log" '"Add"'
cp try.c conftest.c
builds 1 regaudit-cc conftest.c -L. -lk -o conftest
builds 1 sh -c './configure && regaudit-cc try.c -L. -lk -o try; exit'
builds 1 regaudit link --dry-run -- gcc try.c -L. -lk -o /dev/null
