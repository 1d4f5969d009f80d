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

// Asks the driver. NULL if there is nothing to simulate: the command is no link
// (Invocation.may_link), or see its problems.
const Command *pipeline_resolve(const Options *options, Invocation *invocation);

// The link with its modules, in a loader of its own.
Link *pipeline_simulate(Arena *arena, const Options *options, const Invocation *invocation,
                        const Command *command);

// A new loader for the files of a command that is resolved.
Loader *pipeline_loader(const Options *options, const Invocation *invocation);

// --baseline and --write-baseline. Each complains and is false on failure.
bool pipeline_read_baselines(const Options *options, Baseline *baseline);
bool pipeline_write_baseline(Arena *arena, const Options *options, const char *lines);

#endif
