// What speaks against going from one line to another.
#ifndef REGAUDIT_FIX_JUDGE_H
#define REGAUDIT_FIX_JUDGE_H

#include "fix/trial.h"

typedef enum ObjectionKind {
  OBJECTION_UNDEFINED, // `unit` needs `symbol`
  OBJECTION_LOST,      // `unit`, of the earlier trial, is gone; `other` took its place, if known
  OBJECTION_ORDER,     // a registrar would run too early, or stand in the wrong place
  OBJECTION_OTHER
} ObjectionKind;

typedef struct Objection {
  ObjectionKind kind;
  const Unit *unit; // either may be NULL
  const Unit *other;
  Name symbol;
  const char *text; // goes on from "it would "
} Objection;

typedef VEC(Objection) Objections;

typedef enum Tolerance {
  LOSE_NOTHING,
  LOSE_SPARE_CODE // units may go if all their registrations and exports are still provided
} Tolerance;

// Cheap checks come first, and the first that objects ends the list. It is in `after`'s arena.
Objections judge(Trial *before, Trial *after, Tolerance tolerance);

#endif
