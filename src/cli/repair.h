// link --repair. The audit has to end before the link can start, and tells it what to run.
#ifndef REGAUDIT_CLI_REPAIR_H
#define REGAUDIT_CLI_REPAIR_H

#include "cli/supervisor.h"
#include "cli/verdict.h"
#include "fix/plan.h"

// The wrapper's side, in place of supervise(). False if the mended command failed: the caller then
// links as asked.
bool repair_supervise(LinkJob *job, const Supervision *supervision, CommandResult *outcome);

// The audit's side. NULL unless the job is a repair, and an edit is safe.
Mending *repair_plan(LinkJob *job, Audit *audit);

// Completes the report of Mending.audit, and the verdict's parts about the repair.
void repair_describe(const LinkJob *job, const Mending *mending, Report *report, Verdict *verdict);

#endif
