// The variables of which several modules each keep their own copy, by the names in their symbol
// tables. A stripped library shows only what it exports.
#ifndef REGAUDIT_RULES_COPIES_H
#define REGAUDIT_RULES_COPIES_H

#include "audit/survey.h"

// Each has two or more namesakes, in as many modules.
typedef VEC(Targets) Copies;

Copies copies_find(Survey *survey);

// Two file-scope variables may share a name by chance; those of an inline function do not.
bool copies_are_one_variable(Target a, Target b);

// The library that holds `target`; NULL for the output itself.
const Unit *module_of(const Survey *survey, Target target);
const char *module_name(const Survey *survey, Target target);

// Why the loader leaves this copy alone; NULL if nothing about this one keeps it apart.
const char *copy_why_unmerged(const Survey *survey, Target definition);

#endif
