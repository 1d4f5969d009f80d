// One link to audit, with all that the options name.
#ifndef REGAUDIT_CLI_LINK_JOB_H
#define REGAUDIT_CLI_LINK_JOB_H

#include "cli/pipeline.h"
#include "fix/owners.h"

enum {
  DEFAULT_TIMEOUT = 300 // seconds
};

// What the wrapper has read before anything runs.
typedef struct LinkJob {
  Arena *arena;
  const Options *options;
  const AuditOptions *audit_options;
  Invocation *invocation; // NULL for a program that is linked already
  Baseline baseline;
  Owners *owners;            // or NULL
  const char *likely_output; // from a plain -o, for when the command is not understood; or NULL
  const char *repair_folder; // set for the audit of a --repair: where it may copy members to
} LinkJob;

// Reads the files that the options name. Complains and is false on failure.
bool link_job_read(LinkJob *job);

// Saves the JSON report of `output` in --output-dir, if that is given. Complains likewise.
bool link_job_save(const LinkJob *job, const char *output, const char *json);

#endif
