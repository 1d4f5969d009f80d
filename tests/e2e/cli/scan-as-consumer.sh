#!/bin/bash
# A library's author can gate on what consumers would lose, and the advice works as printed.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs cmake pkg-config

unit add 'PLUGIN(add)'
ar rcs libk.a registry.o add.o
run 0 regaudit scan --fail-on warning libk.a
run 1 regaudit scan --as-consumer --fail-on warning libk.a
has stdout '[dropped-member]'
has stdout 'alwayslink = True'
mv stdout advice

printf '%s\n' "libdir=$PWD" 'Name: k' 'Description: k' 'Version: 1' "$(grep -o 'Libs: .*' advice)" >k.pc
read -ra flags < <(pkg-config --libs ./k.pc)
gcc main.o "${flags[@]}" -o app
prints add

cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.21)
project(k C)
add_library(k STATIC registry.c add.c)
$(grep -o 'target_link_options.*' advice)
add_executable(app main.c)
target_link_libraries(app k)
CMAKE
run 0 cmake -B build -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD"
rm app
run 0 cmake --build build
prints add

echo 'dropped-member libk.a add.o add' >accepted
run 0 regaudit scan --as-consumer --fail-on warning --baseline accepted libk.a

# Stand-ins pass the gate.
ar rcs libbare.a add.o
mkdir dist
run 0 regaudit keep libk.a -o dist/libk.a
run 0 regaudit keep libbare.a -o dist/libbare.a
run 0 regaudit scan --as-consumer --fail-on warning dist
run 0 regaudit scan --as-consumer --fail-on warning dist/libbare.a
