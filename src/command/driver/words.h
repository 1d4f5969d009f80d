// Pairs the linker's words with the items of the user's line that they came from.
#ifndef REGAUDIT_COMMAND_DRIVER_WORDS_H
#define REGAUDIT_COMMAND_DRIVER_WORDS_H

#include "command/driver/line.h"

// Each sets Invocation.words, Item.words and the last fields of the Line. The linker must be known:
// its own response files are expanded, and so are folders that stand for the objects in them.
void words_from_driver(Invocation *invocation, const Strings *answer);
void words_from_line(Invocation *invocation);

#endif
