// What the program registers once main has started. That is not start-up, and depends on input, so
// it is only looked at to settle a question that start-up leaves open. The function is run on a
// snapshot of the started program, with no arguments and a small budget, and what it was seen to
// do until it ended or was given up counts.
#ifndef REGAUDIT_AUDIT_LATE_H
#define REGAUDIT_AUDIT_LATE_H

#include "audit/survey.h"
#include "code/use.h"

// NULL if the output has no main that can be run.
const Trace *survey_main_trace(Survey *survey);

// What main can reach.
const Use *survey_use(Survey *survey);

typedef struct LateRegistrar {
  const Unit *unit; // NULL if there is none
  Target function;
  bool is_called; // main was seen to register the name, or can reach the function
} LateRegistrar;

// A function that registers the name when it is called.
LateRegistrar survey_late_registrar(Survey *survey, const char *name);

// `table[name]` adds a bare name just by looking for it. One counts only where the same run also
// makes, in that registry and in that way, an entry that start-up has queued.
bool late_is_more_than_lookup(Survey *survey, const Trace *trace, const Registration *registration);

#endif
