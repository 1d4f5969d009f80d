#!/bin/bash
# regaudit_keep() makes a library safe in its own build, and for the users of its export.
# shellcheck source=tests/lib/fixing.sh
source "$(dirname "$0")/../../lib/fixing.sh"
needs cmake ninja

for name in add mul; do unit $name "PLUGIN($name)"; done
unit ballast 'const char ballast[] = "unused member";'
cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.21)
project(kernels C)
find_package(regaudit REQUIRED)
add_library(k STATIC add.c mul.c ballast.c)
regaudit_keep(k EXPECT_FILE model.ops)
add_executable(app main.c registry.c)
target_link_libraries(app k)
regaudit_audit(app FAIL_ON error)
install(TARGETS k EXPORT k DESTINATION lib)
install(EXPORT k DESTINATION lib/cmake/k FILE k-config.cmake)
CMAKE

for generator in Ninja 'Unix Makefiles'; do
  rm -rf build app
  echo mul >model.ops
  run 0 cmake -B build -G "$generator" -Dregaudit_DIR="$top/integrations/cmake" -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD"
  run 0 cmake --build build
  prints mul
  echo div >model.ops
  for _ in 1 2; do ! cmake --build build >log 2>&1 || fail 'a missing name does not fail each build'; done
  has log 'no member registers div'
  printf '%s\n' add mul >model.ops
  run 0 cmake --build build
  prints 'add mul'
done

run 0 cmake --install build --prefix staged
mkdir user
mv staged user/prefix
cat >user/CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(k REQUIRED PATHS prefix)
add_executable(app ../main.c ../registry.c)
target_link_libraries(app k)
CMAKE
rm app
run 0 cmake -S user -B user/build -G Ninja -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD"
run 0 cmake --build user/build
prints 'add mul'
! grep -q 'unused member' app || fail 'the unused member is linked'
