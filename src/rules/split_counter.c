// split-registry, for a counter in a header. Type identifiers are often handed out like this:
//
//   inline int next_id() { static int next; return next++; }
//   template <class T> inline const int id_of = next_id();
//
// Under hidden visibility each module has a counter of its own, so two types get one number, and
// one type two. That matters only if both copies are in use.
#include "rules/split_counter.h"

#include "audit/late.h"
#include "rules/rules.h"

static bool counts_in(Survey *survey, const Trace *trace, Calling calling, Target variable) {
  for (size_t i = 0; trace && i < trace->executions.count; i++) {
    const Execution *execution = &trace->executions.items[i];
    if (targets_contain(&execution->stepped, variable))
      return startup_keeps_count(survey->startup, (Job){trace->object, execution->initializer},
                                 calling, variable);
  }
  return false;
}

static bool was_seen_to_count(Survey *survey, Target variable) {
  VEC_EACH (unit, &survey->link->units)
    if (counts_in(survey, survey_running_trace(survey, *unit), CALLED_AT_START_UP, variable))
      return true;
  return counts_in(survey, survey_main_trace(survey), CALLED_AS_MAIN, variable);
}

// A linked library no longer shows which of its variables were inline.
static bool may_be_from_header(const Targets *copies) {
  VEC_EACH (copy, copies)
    if (copy->object->kind == OBJECT_RELOCATABLE &&
        !symbol_is_vague(copy->object, target_symbol(*copy)))
      return false;
  return copies_are_one_variable(copies->items[0], copies->items[1]);
}

static void report(Audit *audit, Target counter, Target other, bool are_both_live) {
  Arena *arena = audit->arena;
  Survey *survey = audit->survey;
  Finding *finding =
      audit_add(audit, RULE_SPLIT_REGISTRY, are_both_live ? SEVERITY_WARNING : SEVERITY_NOTE,
                scope_unit_of(survey->scope, counter.object));
  finding->registry = symbol_readable(arena, counter.name);
  VEC_PUSH(arena, &finding->names, finding->registry);
  finding->message =
      str_format(arena, "the counter %s has one copy in %s and another in %s, %s",
                 finding->registry, module_name(survey, counter), module_name(survey, other),
                 are_both_live ? "so they hand out the same numbers" : "which is not in use");
  const Target both[] = {counter, other};
  for (size_t i = 0; i < COUNT_OF(both); i++)
    if (copy_why_unmerged(survey, both[i]))
      VEC_PUSH(arena, &finding->details, copy_why_unmerged(survey, both[i]));
  finding->advice = "define the counter in one shared library only, or give the function that "
                    "holds it default visibility";
}

static void check_copies(Audit *audit, const Targets *copies) {
  const Target *counter = NULL;
  VEC_EACH (copy, copies)
    if (!counter && was_seen_to_count(audit->survey, *copy))
      counter = copy;
  if (!counter)
    return;
  VEC_EACH (other, copies)
    if (other != counter &&
        (was_seen_to_count(audit->survey, *other) || use_has(survey_use(audit->survey), *other))) {
      report(audit, *counter, *other, true);
      return;
    }
  report(audit, *counter, copies->items[counter == copies->items], false);
}

void split_counters_report(Audit *audit, const Copies *all) {
  VEC_EACH (copies, all)
    if (target_size(copies->items[0]) >= sizeof(uint16_t) &&
        target_size(copies->items[0]) <= sizeof(uint64_t) && may_be_from_header(copies))
      check_copies(audit, copies);
}
