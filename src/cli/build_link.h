// Auditing one link of a whole build, in a child process that sends back the report as JSON.
#ifndef REGAUDIT_CLI_BUILD_LINK_H
#define REGAUDIT_CLI_BUILD_LINK_H

#include "cli/link_job.h"
#include "cli/workers.h"
#include "project/project.h"

typedef struct BuildAudit {
  LinkJob job;     // what every link starts from
  const char *top; // the folder from which outputs are named
  unsigned timeout;
  Map loaders; // those of this process, by folder and compiler
  Loader *latest;
  Reports reports;
} BuildAudit;

// The report of a link in the current folder, which invocation_resolve() has been asked about.
const char *build_audit_link(BuildAudit *build, Invocation *invocation, const Command *command);

// An input of such a link that does not exist, or NULL.
const char *build_missing_input(const ProjectLink *link, const Invocation *invocation);

// In the parent: adds the report that a child sent, or else one that says why there is none.
void build_take_result(BuildAudit *build, const char *output, TaskResult result);

// Adds a report with one incomplete-audit warning, and returns that.
Finding *build_add_problem(BuildAudit *build, const Problem *problem);

// The two forms of the command. Each returns the exit status.
int build_audit_folder(BuildAudit *build, const char *folder);
int build_audit_command(BuildAudit *build);

#endif
