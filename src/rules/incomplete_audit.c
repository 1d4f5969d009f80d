// incomplete-audit: whatever could not be read or understood is said, never passed off as clean.
#include "rules/rules.h"

Finding finding_from_problem(Arena *arena, const Problem *problem) {
  return (Finding){.rule = RULE_INCOMPLETE_AUDIT,
                   .severity = SEVERITY_WARNING,
                   .file = problem->file,
                   .member = problem->member,
                   .message = str_format(arena, "not audited: %s", problem->message)};
}

static void report_problems(Audit *audit, const Problems *problems) {
  VEC_EACH (problem, &problems->list)
    VEC_PUSH(audit->arena, &audit->findings, finding_from_problem(audit->arena, problem));
}

void rule_incomplete_audit(Audit *audit) {
  report_problems(audit, &audit->link->command->problems);
  report_problems(audit, &audit->link->problems);
  report_problems(audit, loader_problems(audit->link->loader));
}
