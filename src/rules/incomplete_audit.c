// incomplete-audit: whatever could not be read or understood is said, never passed off as clean.
#include "rules/rules.h"

Finding finding_from_problem(Arena *arena, const Problem *problem) {
  return (Finding){.rule = RULE_INCOMPLETE_AUDIT,
                   .severity = SEVERITY_WARNING,
                   .file = problem->file,
                   .member = problem->member,
                   .message = str_format(arena, "not audited: %s", problem->message)};
}

void findings_add_problems(Arena *arena, Findings *findings, const Problems *problems) {
  VEC_EACH (problem, &problems->list)
    VEC_PUSH(arena, findings, finding_from_problem(arena, problem));
  VEC_EACH (note, &problems->notes) {
    VEC_PUSH(arena, findings, finding_from_problem(arena, note));
    VEC_LAST(findings).severity = SEVERITY_NOTE;
  }
}

void rule_incomplete_audit(Audit *audit) {
  findings_add_problems(audit->arena, &audit->findings, &audit->link->command->problems);
  findings_add_problems(audit->arena, &audit->findings, &audit->link->problems);
  findings_add_problems(audit->arena, &audit->findings, loader_problems(audit->link->loader));
}
