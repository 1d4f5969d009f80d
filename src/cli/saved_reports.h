// Reading what `link`, `scan` and `report` have saved.
#ifndef REGAUDIT_CLI_SAVED_REPORTS_H
#define REGAUDIT_CLI_SAVED_REPORTS_H

#include "report/report.h"

// A folder stands for its .json files. Complains and is false on failure.
bool saved_reports_read(Arena *arena, const Strings *operands, Reports *reports);

#endif
