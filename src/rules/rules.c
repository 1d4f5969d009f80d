// Runs the rules in turn.
#include "rules/rules.h"

#include "audit/survey.h"
#include "cpu/target.h"

static StartupOptions startup_options(const AuditOptions *options) {
  return (StartupOptions){.features = options->cpu ? &options->cpu->features : NULL,
                          .dumped = options->dumped};
}

Audit *audit_run(Arena *arena, Link *link, const AuditOptions *options) {
  Audit *audit = ARENA_NEW(arena, Audit);
  *audit = (Audit){.arena = arena,
                   .link = link,
                   .survey = survey_create(arena, link, startup_options(options), NULL)};
  audit_again(audit, options);
  return audit;
}

// The fix for these changes what names bind to, and so what an initializer does.
static bool has_binding_fault(const Audit *audit) {
  VEC_EACH (finding, &audit->findings)
    if (finding->rule == RULE_DUPLICATE_REGISTRATION || finding->rule == RULE_SPLIT_REGISTRY)
      return true;
  return false;
}

static Audit *audit_after(Arena *arena, Link *link, const Audit *first) {
  Audit *audit = ARENA_NEW(arena, Audit);
  const StartupOptions options = {.features = startup_options(first->options).features};
  *audit = (Audit){
      .arena = arena, .link = link, .survey = survey_create(arena, link, options, first->survey)};
  if (!has_binding_fault(first))
    survey_inherit(audit->survey, first->survey);
  return audit;
}

// Units that were tried one by one may seem to clash. Only running them together can tell.
Audit *audit_run_after(Arena *arena, Link *link, const Audit *first) {
  Audit *audit = audit_after(arena, link, first);
  const Survey *survey = audit->survey;
  if (survey->earlier && startup_inherit(survey->startup, survey->earlier_units)) {
    audit_again(audit, first->options);
    if (!has_binding_fault(audit))
      return audit;
    audit_rest(audit);
    audit = audit_after(arena, link, first);
  }
  audit_again(audit, first->options);
  return audit;
}

void audit_rest(Audit *audit) {
  startup_rest(audit->survey->startup);
}

void audit_again(Audit *audit, const AuditOptions *options) {
  audit->options = options;
  audit->unmet = (Strings){0};
  audit->findings = (Findings){0};
  rule_missing_registration(audit); // first: it tells the dropped-* rules what is expected
  rule_unloadable_module(audit);
  rule_dropped_unit(audit);
  rule_dropped_override(audit);
  rule_dropped_section(audit);
  rule_shadowed_handler(audit);
  rule_duplicate_registration(audit);
  rule_split_registry(audit);
  rule_init_order(audit);
  rule_unresolved(audit);
  rule_cpu_unsupported(audit);
  rule_ineffective_flag(audit);
  // Last, because files are read lazily: any rule may come upon damage.
  rule_incomplete_audit(audit);
}
