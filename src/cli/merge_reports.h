// The end that `report` and `build` have in common.
#ifndef REGAUDIT_CLI_MERGE_REPORTS_H
#define REGAUDIT_CLI_MERGE_REPORTS_H

#include "cli/options.h"

// Applies the baselines, writes the reports as one, and returns the exit status.
int reports_deliver(Arena *arena, const Options *options, Reports reports);

#endif
