#!/bin/bash
# regaudit_audit(... LOAD ...) fails the build until the host exports what its module needs.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs cmake ninja make gcc

cp -R samples/plugins 'my src'
cd 'my src'
write_host >host.c
cat >original <<'C'
cmake_minimum_required(VERSION 3.24)
set(CMAKE_C_COMPILER_WORKS ON)
project(p C)
find_package(regaudit REQUIRED)
add_executable(host host.c codec.c)
regaudit_audit(host LOAD flac EXPECT flac LOAD_GLOBAL prebuilt.so)
add_library(flac MODULE flac.c)
add_dependencies(flac host)
C
gcc -shared -x c /dev/null -o prebuilt.so

for generator in 'Unix Makefiles' Ninja; do
  rm -rf out
  cp original CMakeLists.txt
  builds 0 cmake -G "$generator" -B out -Dregaudit_DIR="$scratch/integrations/cmake"
  for _ in first again; do
    ! cmake --build out --verbose >"$log" 2>&1 || fail 'the audit passed'
    has "$log" 'dlopen will fail, because codec_register is undefined [unloadable-module]'
  done
  grep -q -- '--load=.*libflac.so.*--load-global=.*my.* src/prebuilt.so' "$log" || fail 'the order is lost'
  printed "$log" 'target_link_options\(host' >>CMakeLists.txt
  prints '0 codecs' out/host out/libflac.so
  builds 0 cmake --build out
  prints 'flac: lossless' out/host out/libflac.so
  builds 0 cmake --build out
  lacks "$log" 'Auditing host'
  touch flac.c
  prints 'Auditing host' cmake --build out
done
