// Finding a function of a stripped library among the objects of the output, by its bytes.
#ifndef REGAUDIT_RULES_CODE_TWIN_H
#define REGAUDIT_RULES_CODE_TWIN_H

#include "audit/survey.h"

typedef struct CodeTwins {
  Survey *survey;
  bool is_indexed;
  Map by_size; // the exported functions of the linked objects
} CodeTwins;

// The functions that the linked image's `function` could have been linked from.
Targets code_twins_of(CodeTwins *twins, Target function);

// What is to `twin` as `variable` is to `function`: the variable that it comes to by the same
// calls.
Target code_twin_variable(CodeTwins *twins, Target function, Target twin, Target variable);

#endif
