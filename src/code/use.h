// What the program can reach once it has started: the functions and variables that main leads to,
// through the output and through the shared libraries that it calls.
#ifndef REGAUDIT_CODE_USE_H
#define REGAUDIT_CODE_USE_H

#include "code/target.h"

typedef struct Use Use;

// Not at hand if the output is no program, or main cannot be told.
Target use_main(Arena *arena, Link *link, Scope *scope);

Use *use_find(Arena *arena, Link *link, Scope *scope);

bool use_has(const Use *use, Target target);

// False if the program was too large to follow everywhere.
bool use_is_whole(const Use *use);

#endif
