// regaudit why: simulates a link without running it, and answers for one name.
#include "report/why.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "fix/build_system.h"
#include "fix/plan.h"

static int cannot_simulate(const Invocation *invocation) {
  VEC_EACH (problem, &invocation->problems.list)
    return complain("%s: %s", problem->file, problem->message);
  return complain("this %s command links nothing, so there is nothing to explain",
                  invocation->argv.items[0]);
}

static int answer(Arena *arena, const Options *options, const Invocation *invocation,
                  Audit *audit) {
  Explanation explanation = explain(audit, options->operands.items[0]);
  explanation.fixed_command = fix_plan(audit, invocation);
  build_system_explain(arena, audit->link, NULL, &audit->findings);
  explanation_take_findings(&explanation, audit);
  Draft draft;
  why_write(arena, &explanation, options->format, output_style(options), draft_open(&draft));
  if (!output_write(options, draft_close(arena, &draft)))
    return STATUS_TROUBLE;
  return explanation_is_favourable(&explanation) ? STATUS_CLEAN : STATUS_FINDINGS;
}

int run_why(Arena *arena, const Options *options) {
  if (!*options->operands.items[0])
    return complain("the name to explain is empty");
  const AuditOptions *audit_options = pipeline_read_options(arena, options);
  Invocation *invocation = audit_options ? pipeline_read_command(arena, options) : NULL;
  if (!invocation)
    return STATUS_TROUBLE;
  Audit *audit = pipeline_audit(arena, options, audit_options, invocation);
  const int status =
      audit ? answer(arena, options, invocation, audit) : cannot_simulate(invocation);
  pipeline_close(audit, invocation);
  return status;
}
