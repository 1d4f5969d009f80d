// The commands, one file each. main.c has checked how many operands there are, and that `link`
// and `why` have a command. Each returns the exit status.
#ifndef REGAUDIT_CLI_COMMANDS_H
#define REGAUDIT_CLI_COMMANDS_H

#include "cli/options.h"

int run_build(Arena *arena, const Options *options);
int run_check(Arena *arena, const Options *given);
int run_diff(Arena *arena, const Options *options);
int run_keep(Arena *arena, const Options *options);
int run_link(Arena *arena, const Options *options);
int run_report(Arena *arena, const Options *options);
int run_why(Arena *arena, const Options *options);
int run_scan(Arena *arena, const Options *options);
int run_cpu_flags(Arena *arena, const Options *options);

#endif
