#!/bin/bash
# A target that CMake links as assembly is audited like any other, once, under both generators.
# A launcher alone also learns a renamed library's target.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs cmake ninja gcc
mv samples/plugins 'the source'
cd 'the source'
gcc -O2 -fPIC -Dmain=show -c main.c codec.c flac.c
ar rcs libcodecs.a main.o codec.o flac.o
echo 'int show(void); int main(void) { return show(); }' | gcc -O2 -S -xc - -o start.s
cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.24)
project(languages ASM)
find_package(regaudit REQUIRED)
add_executable(app start.s)
target_link_libraries(app "${CMAKE_SOURCE_DIR}/libcodecs.a")
regaudit_audit(app EXPECT flac "it's $5")
C
for generator in Ninja 'Unix Makefiles'; do
  builds 0 cmake -B "../$generator" -G "$generator" -Dregaudit_DIR="$scratch/integrations/cmake"
  ! cmake --build "../$generator" >"$log" 2>&1 || fail 'the audit passed'
  [ "$(grep -c 'error: "flac" is never registered' "$log")" = 1 ] || fail "$(cat "$log")"
  has "$log" "registers \"it's \$5\""
done

cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.24)
project(renamed C)
add_library(codecs STATIC flac.c codec.c)
set_target_properties(codecs PROPERTIES OUTPUT_NAME app RELEASE_POSTFIX r ARCHIVE_OUTPUT_DIRECTORY lib)
add_executable(app main.c)
target_link_libraries(app codecs)
C
for generator in 'Ninja Multi-Config' 'Unix Makefiles'; do
  builds 0 cmake -B "../plain $generator" -G "$generator" -DCMAKE_BUILD_TYPE=Release \
    '-DCMAKE_C_LINKER_LAUNCHER=regaudit;link;--'
  builds 0 cmake --build "../plain $generator" --config Release
  has "$log" 'set_property(TARGET app PROPERTY LINK_LIBRARY_OVERRIDE_codecs WHOLE_ARCHIVE)'
done
