#!/bin/bash
# `regaudit why NAME PROGRAM` uses the program's link if a build folder has it, and says if not.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs cmake ninja make gcc

cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.24)
set(CMAKE_C_COMPILER_WORKS ON)
project(p C)
add_library(codecs STATIC samples/plugins/codec.c samples/plugins/flac.c)
add_subdirectory(tool)
C
mkdir tool
cat >tool/CMakeLists.txt <<'C'
add_executable(app ../samples/plugins/main.c)
target_link_libraries(app codecs)
C
gcc -shared -fPIC samples/plugins/flac.c -o flac.so

for generator in 'Unix Makefiles' Ninja; do
  rm -rf out
  builds 0 cmake -G "$generator" -B out
  builds 0 cmake --build out
  run 1 regaudit why flac out/tool/app
  has stdout 'libcodecs.a(flac.c.o)'
  has stdout 'set_property(TARGET app PROPERTY LINK_LIBRARY_OVERRIDE_codecs WHOLE_ARCHIVE)'
  has stdout 'note: answered from the link of out/tool/app'
  lacks stdout 'is older than'
done

# Paths are the user's, though the link runs elsewhere.
run 1 regaudit why flac --load flac.so --format json -o answer out/tool/app
json_is answer '[.basis.kind, .basis.folder]' "[\"build\",\"$(realpath out)\"]"
json_is answer 'any(.places[]; .file == "../flac.so")' true

touch -d '1 minute ago' out/tool/app
run 1 regaudit why flac out/tool/app
has stdout 'out/tool/app is older than'

# from_program PROGRAM ARCHIVE CAUSE
from_program() {
  run 1 regaudit why flac "$1"
  has stdout "$2(flac.c.o) registers it, but is not in the program"
  has stdout "link $2 between -Wl,--whole-archive and"
  has stdout "note: answered from $1 with what it loads, and the libraries in"
  has stdout "$3"
}
cp out/tool/app out/copy
from_program out/copy out/libcodecs.a 'does not link it'
rm out/tool/CMakeFiles/app.dir/__/samples/plugins/main.c.o
mv out/libcodecs.a out/tool
from_program out/tool/app out/tool/libcodecs.a 'main.c.o is gone'

mkdir -p prefix/{bin,lib/codecs}
strip out/copy -o prefix/bin/app
cp out/tool/libcodecs.a prefix/lib/codecs
from_program prefix/bin/app prefix/lib/codecs/libcodecs.a 'it is in no Ninja, CMake or Bazel build'
run 2 regaudit why flac --linker lld prefix/bin/app
has stderr '--linker takes the link of prefix/bin/app'
rm -r prefix/lib
run 1 regaudit why flac prefix/bin/app
has stdout 'no other library is nearby'

gcc -O2 -s samples/plugins/{main,codec,flac}.c -o prefix/bin/whole
PATH=$PWD/prefix/bin:$PATH run 0 regaudit why flac --format json whole
json_is stdout '[.status, .basis.kind]' '["kept","program"]'

# refuses MESSAGE WORD...
refuses() {
  run 2 regaudit why "${@:2}"
  has stderr "$1"
}
refuses 'cannot audit ./absent' flac ./absent
refuses 'it is not linked yet' flac out/tool/libcodecs.a
refuses 'cannot load absent.so' flac --load absent.so out/copy
refuses 'PROGRAM or the link command is missing' flac
refuses 'a message goes in quotes' no such codec out/copy
refuses "'out/copy' is one operand too many" flac out/copy -- gcc main.o
