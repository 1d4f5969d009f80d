#!/bin/bash
# Renamed, indirect, imported and cyclic libraries each get a CMake line that works.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs cmake ninja gcc
mkdir -p 'the source'/sub
cp samples/plugins/{*.c,*.h} 'the source'
cd 'the source'
gcc -O2 -c flac.c
ar rcs libvendor.a flac.o
cp libvendor.a libbare.a
echo 'int unused;' >unused.c
cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.24)
project(traps C)
find_package(regaudit REQUIRED)
regaudit_audit_all(EXCLUDE excluded)
add_library(codec STATIC codec.c)
add_subdirectory(sub)

function(program name)
  add_executable(${name} main.c)
  target_link_libraries(${name} PRIVATE ${ARGN} codec)
endfunction()

add_library(middle INTERFACE)
target_link_libraries(middle INTERFACE plugins::renamed)
program(indirect middle)
program(excluded middle)

add_library(Vendor::flac STATIC IMPORTED)
set_target_properties(Vendor::flac PROPERTIES IMPORTED_LOCATION "${CMAKE_SOURCE_DIR}/libvendor.a")
program(imported Vendor::flac)
add_library(Twin::flac STATIC IMPORTED)
set_target_properties(Twin::flac PROPERTIES IMPORTED_LOCATION "${CMAKE_SOURCE_DIR}/libvendor.a")
program(twin Twin::flac)
program(past_target "${CMAKE_SOURCE_DIR}/libvendor.a")
program(by_path "${CMAKE_SOURCE_DIR}/libbare.a")

add_library(ping STATIC flac.c)
add_library(pong STATIC unused.c)
target_link_libraries(ping PUBLIC pong)
target_link_libraries(pong PUBLIC ping)
program(cyclic ping)
C
cat >sub/CMakeLists.txt <<'C'
add_library(renamed STATIC ../flac.c)
add_library(plugins::renamed ALIAS renamed)
set_target_properties(renamed PROPERTIES OUTPUT_NAME other DEBUG_POSTFIX d)
C

builds 0 cmake -B ../out -G 'Ninja Multi-Config' -Dregaudit_DIR="$scratch/integrations/cmake"
builds 1 cmake --build ../out --config Release -- -k 0
has "$log" 'set_property(TARGET indirect PROPERTY LINK_LIBRARY_OVERRIDE_renamed WHOLE_ARCHIVE)'
has "$log" LINK_LIBRARY_OVERRIDE_Vendor::flac
lacks "$log" 'TARGET excluded'
printed "$log" 'set_property\(|target_link_options\(' >>CMakeLists.txt
for configuration in Release Debug; do
  builds 0 cmake --build ../out --config $configuration
  for program in indirect imported twin past_target by_path cyclic; do
    prints 'flac: lossless' "../out/$configuration/$program"
  done
done
