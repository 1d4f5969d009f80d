// Which of CMake's targets a file of the link belongs to.
#ifndef REGAUDIT_FIX_BUILD_CMAKE_TARGETS_H
#define REGAUDIT_FIX_BUILD_CMAKE_TARGETS_H

#include "fix/build/edit.h"

// The folder above `folder`, or itself, that holds CMakeCache.txt. NULL if there is none.
const char *cmake_top_folder(Arena *arena, const char *folder);

// Without an owners file: learns the targets and their files from what CMake has generated.
void cmake_read_generated(Build *build);

// Several imported targets may stand for one file. It goes to the one that the product links.
void cmake_prefer_linked(Build *build);

// False if the product is known to reach the file in some other way than through that target.
bool cmake_links_target(const Build *build, const BuildTarget *target);

#endif
