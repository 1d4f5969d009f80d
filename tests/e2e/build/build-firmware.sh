#!/bin/bash
# The Cortex-M sample from its losses to a running image, and the fix in the words of ESP-IDF and
# Zephyr. Small CMake projects stand in for those two, with the same folders and target names.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs arm-none-eabi-gcc qemu-system-arm cmake ninja

cd samples/firmware
builds 0 make AUDIT='regaudit link --' run
has "$log" 'libdrivers.a: warning: "spi" is never registered'
has "$log" 'write KEEP(*(SORT(.drivers.*))) in place of *(SORT(.drivers.*)) at flash.ld:17'
lacks "$log" 'is up'
sed -i '17s/\*.*/KEEP(&)/' flash.ld
sed -i '/AUDIT/s/libdrivers.a/-Wl,--whole-archive & -Wl,--no-whole-archive/' Makefile
builds 0 make AUDIT='regaudit link --fail-on warning --' run
has "$log" 'spi is up'
has "$log" 'uart is up'

cd ../plugins
configure() { builds 0 cmake -G Ninja -B "$1" '-DCMAKE_C_LINKER_LAUNCHER=regaudit;link;--'; }
mkdir component zephyr
echo 'add_library(__idf_codecs STATIC ../flac.c)
set_target_properties(__idf_codecs PROPERTIES OUTPUT_NAME codecs)' >component/CMakeLists.txt
cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.20)
project(idf C)
add_subdirectory(component esp-idf/codecs)
add_executable(app.elf main.c codec.c)
target_link_libraries(app.elf __idf_codecs)
C
configure idf
builds 0 cmake --build idf
has "$log" 'of the component codecs'
has "$log" "idf_component_set_property(\${COMPONENT_NAME} WHOLE_ARCHIVE TRUE)"

echo 'add_executable(zephyr_final ../codec.c)
target_link_libraries(zephyr_final -Wl,--whole-archive app -Wl,--no-whole-archive)' >zephyr/CMakeLists.txt
cat >CMakeLists.txt <<'C'
cmake_minimum_required(VERSION 3.20)
project(zephyr C)
add_library(app STATIC main.c)
add_subdirectory(zephyr)
add_library(codecs STATIC flac.c)
target_link_libraries(app PRIVATE codecs)
C
configure west
builds 0 cmake --build west
has "$log" 'zephyr_append_cmake_library(codecs)'
printed "$log" 'target_sources\(' >>CMakeLists.txt
builds 0 cmake --build west
lacks "$log" warning
prints 'flac: lossless' west/zephyr/zephyr_final
