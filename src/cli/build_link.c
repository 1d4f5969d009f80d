// Links that run in one folder share a loader, and so read their common archives once. Those of
// different folders cannot, since a file goes by the path under which it was first opened.
#include "cli/build_link.h"

#include "base/path.h"
#include "cli/output.h"
#include "cli/verdict.h"
#include "report/json.h"
#include "rules/rules.h"

#include <unistd.h>

static Loader *loader_for(BuildAudit *build, const Invocation *invocation) {
  Arena *arena = build->job.arena;
  const char *architecture = invocation->command->architecture;
  const char *key =
      str_format(arena, "%s\n%s\n%s", path_real(arena, "."), architecture ? architecture : "",
                 strings_join(arena, &invocation->compiler, "\n"));
  void **slot = map_slot_str(arena, &build->loaders, key);
  if (!*slot)
    *slot = pipeline_loader(build->job.options, invocation);
  return build->latest = *slot;
}

const char *build_audit_link(BuildAudit *build, Invocation *invocation, const Command *command) {
  LinkJob job = build->job;
  Options options = *job.options;
  options.write_baseline = NULL; // that is for the parent
  job.options = &options;
  job.invocation = invocation;
  Report report = {0};
  if (command) {
    const char *accepted = NULL;
    Link *link = link_simulate(job.arena, command, loader_for(build, invocation));
    Audit *audit = audit_run(job.arena, link, job.audit_options);
    report = verdict_report(&job, audit, &accepted);
    audit_rest(audit);
    verdict_add_doubt(&job, link, NO_NOTICES, &report, &accepted);
  } else {
    findings_add_problems(job.arena, &report.findings, &invocation->problems);
  }
  if (report.output)
    report.output = path_relative(job.arena, build->top, report.output);
  const Bytes json = output_render(job.arena, &report, AS_JSON, (Style){0});
  invocation_close(invocation);
  return (const char *)json.data;
}

// A library that is not found counts only if the link has never been made.
const char *build_missing_input(const ProjectLink *link, const Invocation *invocation) {
  const Command *command = invocation->command;
  if (command)
    VEC_EACH (input, &command->inputs)
      if (access(input->path, F_OK) != 0)
        return input->path;
  const Problems *problems = command ? &command->problems : &invocation->problems;
  VEC_EACH (problem, &problems->list)
    if (access(link->output, F_OK) != 0 && access(problem->file, F_OK) != 0 &&
        !str_equal(problem->file, link->argv.items[0]) && !str_starts_with(problem->file, "--"))
      return problem->file;
  return NULL;
}

Finding *build_add_problem(BuildAudit *build, const Problem *problem) {
  Arena *arena = build->job.arena;
  VEC_PUSH(arena, &build->reports, (Report){.output = problem->file});
  Findings *findings = &VEC_LAST(&build->reports).findings;
  VEC_PUSH(arena, findings, finding_from_problem(arena, problem));
  return findings->items;
}

void build_take_result(BuildAudit *build, const char *output, TaskResult result) {
  Arena *arena = build->job.arena;
  Error error;
  if (!result.answer)
    build_add_problem(build, &(Problem){output, NULL, result.failure});
  else if (!json_read_reports(arena, result.answer, &build->reports, &error))
    build_add_problem(build, &(Problem){output, NULL, str_copy(arena, error.message)});
  else if (!VEC_LAST(&build->reports).output)
    VEC_LAST(&build->reports).output = output;
}
