#!/bin/bash
# The CMake samples: the audit fails, the printed line is added, and the factories are there.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs cmake ninja g++
package=-Dregaudit_DIR=$scratch/integrations/cmake

# mend SAMPLE PROOF CMAKE-OPTION...
mend() {
  local sample=$1 proof=$2
  shift 2
  rm -rf source out
  cp -R "samples/$sample" source
  builds 0 cmake -S source -B out "$@"
  ! cmake --build out >"$log" 2>&1 || fail "the audit passed"
  printed "$log" 'set_property\(|target_link_options\(' | tee edit >>source/CMakeLists.txt
  builds 0 cmake --build out
  prints "$proof" out/app
}

mend kernels 'Mul(6, 7)' -G Ninja "$package"
has edit 'set_property(TARGET app PROPERTY LINK_LIBRARY_OVERRIDE_kernels WHOLE_ARCHIVE)'

# An expected name that nothing registers is an error.
echo 'regaudit_audit(TARGET app EXPECT "Mat Mul" FAIL_ON error)' >>source/CMakeLists.txt
builds 1 cmake --build out
has "$log" '"Mat Mul"'
has "$log" missing-registration

# A project that does not mention regaudit: with only the launcher, and with every target covered.
mend plugins 'flac: lossless' -G 'Unix Makefiles' '-DCMAKE_C_LINKER_LAUNCHER=regaudit;link;--fail-on;warning;--'
has edit 'target_link_options(app PRIVATE "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:flac>,--pop-state")'
mend plugins 'flac: lossless' -G Ninja -DREGAUDIT_REPORT_DIR="$scratch/reports" \
  -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES="$scratch/integrations/cmake/audit-all.cmake"
builds 0 regaudit report --format json reports/*.json
json_is "$log" '.reports | length' 3
