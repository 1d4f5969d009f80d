// The name under which --output-dir keeps a link's report.
#ifndef REGAUDIT_CLI_SAVED_NAME_H
#define REGAUDIT_CLI_SAVED_NAME_H

#include "base/arena.h"

// Tells apart outputs that differ only in their folder. It depends on the way from `folder` to
// `output`, not on where the build tree lies, so it is the same in any sandbox.
const char *saved_name(Arena *arena, const char *folder, const char *output);

#endif
