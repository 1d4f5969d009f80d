#!/bin/bash
# The Meson samples: the audit fails, the printed argument is added, and the factories are there.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs meson ninja g++
export CC=regaudit-cc CXX='regaudit link -- g++' REGAUDIT_OPTIONS='--fail-on warning'

# mend FOLDER PROOF
mend() {
  cd "$1"
  builds 0 meson setup out
  builds 1 ninja -C out
  printed "$log" 'link_whole: |link_args: ' >edit
  sed -i "/^executable('app'/r edit" meson.build
  builds 0 ninja -C out
  prints "$2" out/app
  cd "$scratch"
}

mend samples/kernels 'Mul(6, 7)'
has samples/kernels/edit 'link_whole: kernel_library,'
mend samples/plugins 'flac: lossless'

# An archive that Meson did not build.
mkdir vendor
cp samples/plugins/{*.c,*.h} vendor
(cd vendor && gcc -O2 -c flac.c && ar rcs libflac.a flac.o)
cat >vendor/meson.build <<'M'
project('vendor', 'c')
flac = meson.get_compiler('c').find_library('flac', dirs: meson.current_source_dir())
executable('app', 'main.c', 'codec.c',
  dependencies: flac,
)
M
mend vendor 'flac: lossless'
