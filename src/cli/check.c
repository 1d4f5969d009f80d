// regaudit check: audits a program that is linked already, as the loader will put it together.
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/program_link.h"
#include "cli/verdict.h"
#include "rules/rules.h"

static int audit(LinkJob *job, Link *link) {
  Arena *arena = job->arena;
  const Options *options = job->options;
  const char *accepted = NULL;
  Audit *result = audit_run(arena, link, job->audit_options);
  Report report = verdict_report(job, result, &accepted);
  audit_rest(result);
  bool written = !options->write_baseline || pipeline_write_baseline(arena, options, accepted);
  if (options->output_dir)
    written &= link_job_save(job, report.output,
                             (const char *)output_render(arena, &report, AS_JSON, (Style){0}).data);
  const int status = output_report(arena, options, &report);
  return written ? status : STATUS_TROUBLE;
}

static int audit_link(LinkJob *job, const ProgramLink *found) {
  job->invocation = found->invocation;
  job->owners = job->owners ? job->owners : found->project->owners;
  Link *link =
      pipeline_simulate(job->arena, job->options, job->invocation, job->invocation->command);
  const int status = modules_fit(job->options, link) ? audit(job, link) : STATUS_TROUBLE;
  loader_free(link->loader);
  invocation_close(job->invocation);
  return status;
}

// `obstacle` is why its link is not audited, or NULL if that was not asked for.
static int audit_image(LinkJob *job, const char *program, const char *obstacle) {
  Link *link = program_open(job->arena, job->options, program);
  if (!link)
    return STATUS_TROUBLE;
  if (obstacle && output_may_remark(job->options))
    fprintf(stderr, "regaudit: note: %s is audited without its link, as %s\n",
            text_safe(job->arena, program), text_safe(job->arena, obstacle));
  const int status = audit(job, link);
  loader_free(link->loader);
  return status;
}

int run_check(Arena *arena, const Options *given) {
  Options options = *given;
  LinkJob job = {.arena = arena, .options = &options, .baseline = {.arena = arena}};
  if (!link_job_read(&job))
    return STATUS_TROUBLE;
  const char *program = program_locate(arena, options.operands.items[0]);
  const ProgramLink found =
      options.from_build ? program_link_find(arena, &options, program) : (ProgramLink){0};
  return found.invocation ? audit_link(&job, &found) : audit_image(&job, program, found.obstacle);
}
