// From a command line to an audit: the steps that the commands share.
#ifndef REGAUDIT_CLI_PIPELINE_H
#define REGAUDIT_CLI_PIPELINE_H

#include "audit/audit.h"
#include "cli/options.h"
#include "command/invocation.h"
#include "report/baseline.h"

// Reads the files that --expect-file and --cpu name. NULL, after complaining, if one is bad.
const AuditOptions *pipeline_read_options(Arena *arena, const Options *options);

// Reads Options.command. NULL, after complaining, if it is a bad @file.
Invocation *pipeline_read_command(Arena *arena, const Options *options);

// Asks the driver, simulates the link and applies the rules; fix_plan() comes next. NULL if there
// is nothing to simulate: the command is no link (Invocation.may_link), or see its problems.
Audit *pipeline_audit(Arena *arena, const Options *options, const AuditOptions *audit_options,
                      Invocation *invocation);

// The first two steps of that, for a caller that has something to do between them.
const Command *pipeline_resolve(const Options *options, Invocation *invocation);
Link *pipeline_simulate(Arena *arena, const Options *options, const Invocation *invocation,
                        const Command *command);

// A new loader for the files of a command that is resolved.
Loader *pipeline_loader(const Options *options, const Invocation *invocation);

// Frees the loader and the driver's scratch files. `audit` may be NULL.
void pipeline_close(Audit *audit, Invocation *invocation);

// --baseline and --write-baseline. Each complains and is false on failure.
bool pipeline_read_baselines(const Options *options, Baseline *baseline);
bool pipeline_write_baseline(Arena *arena, const Options *options, const char *lines);

#endif
