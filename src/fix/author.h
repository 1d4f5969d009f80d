// For a library's author, who cannot edit the links of its consumers.
#ifndef REGAUDIT_FIX_AUTHOR_H
#define REGAUDIT_FIX_AUTHOR_H

#include "audit/finding.h"

// Makes a warning of each note of a scan that a consumer loses a member, and gives it what to put
// in the library's CMake export, .pc file or Bazel target.
void author_warn(Arena *arena, Loader *loader, Findings *findings);

#endif
