// ESP-IDF and Zephyr are CMake projects that assemble the link line themselves, and have their own
// words for keeping a library whole.
#ifndef REGAUDIT_FIX_BUILD_CMAKE_FIRMWARE_H
#define REGAUDIT_FIX_BUILD_CMAKE_FIRMWARE_H

#include "fix/build/edit.h"

// False, with no line added, unless the build is one of those and has words for this archive.
bool cmake_firmware_keep_archive(BuildEdit *edit);

#endif
