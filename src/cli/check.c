// regaudit check: audits a program that is linked already, as the loader will put it together.
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/program.h"
#include "cli/verdict.h"
#include "rules/rules.h"

int run_check(Arena *arena, const Options *options) {
  LinkJob job = {.arena = arena, .options = options, .baseline = {.arena = arena}};
  Link *link = link_job_read(&job)
                   ? program_open(arena, options, program_locate(arena, options->operands.items[0]))
                   : NULL;
  if (!link)
    return STATUS_TROUBLE;
  const char *accepted = NULL;
  Report report = verdict_report(&job, audit_run(arena, link, job.audit_options), &accepted);
  bool written = !options->write_baseline || pipeline_write_baseline(arena, options, accepted);
  if (options->output_dir)
    written &= link_job_save(&job, report.output,
                             (const char *)output_render(arena, &report, AS_JSON, (Style){0}).data);
  const int status = output_report(arena, options, &report);
  loader_free(link->loader);
  return written ? status : STATUS_TROUBLE;
}
