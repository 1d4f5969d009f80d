#!/bin/bash
# A build script's archive loses its constructor; the printed instruction keeps it.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs cargo gcc
mkdir -p crate/src
cd crate
gcc -O2 -fPIC -c ../samples/plugins/{codec,flac}.c
ar rcs libcodecs.a codec.o flac.o
printf '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
echo 'extern "C" { fn codec_list(); } fn main() { unsafe { codec_list() } }' >src/main.rs
build_script() { echo "fn main() { println!(\"cargo:rustc-link-search=$PWD\"); $1 }" >build.rs; }
mkdir .cargo
cat >.cargo/config.toml <<T
[target.$(rustc -vV | sed -n 's/^host: //p')]
linker = "regaudit-cc"

[env]
REGAUDIT_OPTIONS = "--fail-on warning"
T

build_script 'println!("cargo:rustc-link-lib=static=codecs");'
builds 101 cargo build --offline
has "$log" 'println!("cargo:rustc-link-lib=static:+whole-archive=codecs");'
build_script "$(printed "$log" 'println!')"
builds 0 cargo build --offline
prints 'flac: lossless' target/debug/app
