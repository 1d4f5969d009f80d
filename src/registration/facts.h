// The facts about one unit that the classifier asks for, from the graph of its functions and
// variables.
#ifndef REGAUDIT_REGISTRATION_FACTS_H
#define REGAUDIT_REGISTRATION_FACTS_H

#include "registration/classifier.h"
#include "registration/parts.h"

typedef struct UnitFacts UnitFacts;

UnitFacts *unit_facts_create(Arena *arena, const Trace *trace, const Surroundings *surroundings);

// `registration` is one of the trace's. What takes more than the unit to know is false.
bool unit_fact(UnitFacts *facts, const Registration *registration, UseFact fact);

// With those facts alone.
const Judgement *unit_facts_judge(UnitFacts *facts, const Registration *registration);

// Whether the handed-over code uses `variable`, as a bus uses its list of drivers.
bool unit_facts_serve(UnitFacts *facts, Target variable);

#endif
