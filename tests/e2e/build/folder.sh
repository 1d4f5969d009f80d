#!/bin/bash
# `regaudit build DIR` names the sample's loss under each generator, and writes nothing into DIR.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs cmake ninja meson gn make gcc

# A C library in a subfolder, under another name than its target's, in a path with a blank.
mkdir -p 'my src/lib' 'my src/tool'
cp samples/plugins/{codec.c,codec.h,flac.c} 'my src/lib'
cp samples/plugins/{main.c,codec.h} 'my src/tool'
cd 'my src'
cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.24)
set(CMAKE_C_COMPILER_WORKS ON)
project(p C)
add_subdirectory(lib)
add_subdirectory(tool)
C
cat >lib/CMakeLists.txt <<'C'
add_library(codecs STATIC codec.c flac.c)
set_target_properties(codecs PROPERTIES OUTPUT_NAME renamed)
C
cat >tool/CMakeLists.txt <<'C'
foreach(name app second)
  add_executable(${name} main.c)
  target_link_libraries(${name} codecs)
endforeach()
add_custom_command(TARGET app POST_BUILD COMMAND touch "${CMAKE_BINARY_DIR}/post-build")
C

contents() { find "$1" -printf '%p %T@ %s\n' | sort; }

for generator in Ninja 'Unix Makefiles'; do
  rm -rf out
  builds 0 cmake -G "$generator" -B out -DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON
  run 0 regaudit build out
  has stdout 'not audited: 2 links whose inputs are not built yet [incomplete-audit]'
  has stdout '1 warning'
  builds 0 cmake --build out
  before=$(contents out)
  run 1 regaudit build --fail-on warning out
  has stdout '"flac"'
  has stdout 'set_property(TARGET app PROPERTY LINK_LIBRARY_OVERRIDE_codecs WHOLE_ARCHIVE)'
  has stdout '2 reports: 1 warning in 2 of them'
  [ "$(contents out)" = "$before" ] || fail "the audit wrote into the $generator build"
done

# One job gives the same report; so does a build that was moved, and a baseline accepts it.
mv stdout expected
run 0 regaudit build -j1 out
cmp stdout expected
mv out build
touch WORKSPACE # which Bazel has never built
run 0 regaudit build --write-baseline accepted
run 0 regaudit build --fail-on warning --baseline accepted --format json
json_is stdout '[.reports[] | [.output, .findings[].suppressed]]' '[["tool/app",true],["tool/second",true]]'
rm WORKSPACE
run 2 regaudit build .
has stderr 'name ./build'
run 2 regaudit build build/tool
has stderr 'is only a part of a build folder'
builds 1 cmake -G Ninja -B unfinished -DCMAKE_C_COMPILER=/absent
run 2 regaudit build unfinished
has stderr 'configure it to the end'

cat >meson.build <<'M'
project('p', 'c')
codec_library = static_library('codecs', 'lib/codec.c', 'lib/flac.c')
executable('app', 'tool/main.c', link_with: codec_library)
M
builds 0 meson setup meson
builds 0 ninja -C meson
run 0 regaudit build meson
has stdout '"flac"'
has stdout 'link_whole: codec_library,'

# GN keeps a link's inputs in a response file, which Ninja deletes.
echo 'buildconfig = "//config.gn"' >.gn
echo 'set_default_toolchain("//:gcc")' >config.gn
echo 'static_library("codecs") { sources = ["codec.c", "flac.c"] }' >lib/BUILD.gn
cat >BUILD.gn <<'G'
toolchain("gcc") {
  tool("cc") {
    command = "gcc -c {{source}} -o {{output}}"
    outputs = ["{{source_out_dir}}/{{target_output_name}}.{{source_name_part}}.o"]
  }
  tool("alink") {
    command = "rm -f {{output}} && ar rcs {{output}} {{inputs}}"
    outputs = ["{{target_out_dir}}/lib{{target_output_name}}.a"]
  }
  tool("link") {
    rspfile = "{{target_output_name}}.rsp"
    rspfile_content = "{{inputs}}"
    command = "gcc {{ldflags}} -o {{output}} -Wl,--start-group @\"$rspfile\" -Wl,--end-group 2>&1"
    outputs = ["{{root_out_dir}}/{{target_output_name}}"]
  }
  tool("stamp") { command = "touch {{output}}" }
}
executable("app") {
  sources = ["tool/main.c"]
  deps = ["//lib:codecs"]
}
G
builds 0 gn gen gn
builds 0 ninja -C gn
run 0 regaudit build gn
has stdout '"flac"'
has stdout '# in //lib/BUILD.gn, in place of static_library("codecs")'
has stdout 'source_set("codecs")'
sed -i 's/static_library/source_set/' lib/BUILD.gn
builds 0 ninja -C gn
prints 'flac: lossless' gn/app
run 0 regaudit build --fail-on warning gn
has stdout '1 report: no errors or warnings'
