// regaudit build: the links of a whole build, in one report.
#include "cli/build_link.h"
#include "cli/commands.h"
#include "cli/output.h"

int run_build(Arena *arena, const Options *options) {
  if (options->command.count && options->operands.count)
    return complain("name a build folder or a command, not both");
  BuildAudit build = {.job = {.arena = arena, .options = options, .baseline = {.arena = arena}},
                      .timeout = options->timeout ? options->timeout : DEFAULT_TIMEOUT};
  if (!link_job_read(&build.job) || (options->output && !output_may_replace(options->output)))
    return STATUS_TROUBLE;
  return options->command.count
             ? build_audit_command(&build)
             : build_audit_folder(&build,
                                  options->operands.count ? options->operands.items[0] : NULL);
}
