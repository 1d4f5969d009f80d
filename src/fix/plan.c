// Planning goes in rounds, because a fix can uncover findings: a bus that is brought in makes its
// drivers matter. Each round groups the findings of the best line so far into goals.
#include "fix/plan.h"

#include "fix/planner.h"

enum {
  MOST_ROUNDS = 32,
  // The number of simulations is bounded by the units that they may visit together.
  UNIT_BUDGET = 1000000,
  FEWEST_TRIALS = 16,
  MOST_TRIALS = 400
};

// Cures that take something out are tried apart from those that must lose nothing.
static Tolerance losses_of(const Remedy *remedy) {
  const bool adds = remedy->kind == REMEDY_KEEP_UNIT || remedy->kind == REMEDY_ADD_LIBRARY;
  return adds ? LOSE_NOTHING : LOSE_SPARE_CODE;
}

typedef struct Accepted {
  PairMap findings; // those that a baseline accepts
  PairMap homes;    // and the archives that they are in
} Accepted;

static Accepted find_accepted(Planner *planner) {
  Accepted accepted = {0};
  VEC_EACH (finding, &planner->first->audit->findings) {
    if (!finding->suppressed)
      continue;
    const FindingKey key = trial_key(planner->first, finding);
    *pair_map_slot(planner->arena, &accepted.findings, key, 0) = finding;
    if (finding->remedy.kind == REMEDY_KEEP_UNIT)
      *pair_map_slot_pointer(planner->arena, &accepted.homes, unit_home(finding->remedy.unit)) =
          finding;
  }
  return accepted;
}

static Goal *new_goal(Planner *planner, const Accepted *accepted, const Remedy *remedy) {
  Goal *goal = ARENA_NEW(planner->arena, Goal);
  goal->dialect = planner->dialect;
  goal->proposals = (Proposals){.arena = planner->arena,
                                .invocation = planner->invocation,
                                .trial = planner->best,
                                .link = planner->best->link};
  goal->narrow_first =
      remedy->unit &&
      (planner->mend ? remedy->unit->kind == UNIT_LAZY_OBJECT
                     : pair_map_get_pointer(&accepted->homes, unit_home(remedy->unit)) != NULL);
  return goal;
}

static Goals find_goals(Planner *planner, const Accepted *accepted, Tolerance tolerance) {
  Goals goals = {0};
  PairMap groups = {0};
  VEC_EACH (finding, &trial_audit(planner->best)->findings) {
    const Remedy *remedy = &finding->remedy;
    if (!finding_is_loud(finding) || remedy->kind == REMEDY_NONE || losses_of(remedy) != tolerance)
      continue;
    const FindingKey key = trial_key(planner->best, finding);
    if (pair_map_get(&accepted->findings, key, 0) ||
        pair_map_get(&planner->goal_of_finding, key, 0))
      continue;
    const uint64_t group = goal_group_of(planner->best->link, remedy);
    void **slot = pair_map_slot(planner->arena, &groups, group, 0);
    if (!*slot) {
      *slot = new_goal(planner, accepted, remedy);
      VEC_PUSH(planner->arena, &goals, *slot);
    }
    Goal *goal = *slot;
    VEC_PUSH(planner->arena, &goal->targets, (GoalFinding){.finding = finding, .key = key});
    *pair_map_slot(planner->arena, &planner->goal_of_finding, key, 0) = goal;
  }
  return goals;
}

static size_t place_of(const Goal *goal) {
  const Remedy *remedy = goal_remedy(goal);
  return remedy->unit ? remedy->unit->index : remedy->words.first;
}

// Findings lie in one array, so their addresses break ties the same way on every run.
static int compare_goals(const void *left, const void *right) {
  const Goal *a = *(const Goal *const *)left;
  const Goal *b = *(const Goal *const *)right;
  const int order = ORDER_OF(place_of(a), place_of(b));
  return order ? order : ORDER_OF(goal_remedy(a), goal_remedy(b));
}

static bool run_round(Planner *planner, const Accepted *accepted, Tolerance tolerance) {
  if (planner->mend)
    planner->mend->suppress(planner->mend->context, trial_audit(planner->best));
  Goals goals = find_goals(planner, accepted, tolerance);
  VEC_SORT(&goals, compare_goals);
  VEC_EACH (goal, &goals) {
    goal_propose(*goal);
    goal_advance(*goal);
  }
  search_settle(planner, goals, tolerance);
  return goals.count > 0;
}

static bool has_work(const Audit *audit) {
  VEC_EACH (finding, &audit->findings)
    if (finding_is_loud(finding) && finding->remedy.kind != REMEDY_NONE)
      return true;
  return false;
}

static size_t trial_budget(const Link *link) {
  const size_t trials = UNIT_BUDGET / (link->units.count + 1);
  if (trials < FEWEST_TRIALS)
    return FEWEST_TRIALS;
  return trials < MOST_TRIALS ? trials : MOST_TRIALS;
}

// NULL if there is nothing to try.
static Planner *run_planner(Audit *audit, const Invocation *invocation, const MendOptions *mend) {
  Planner *planner = ARENA_NEW(audit->arena, Planner);
  *planner = (Planner){.arena = audit->arena,
                       .invocation = invocation,
                       .dialect = dialect_of(&invocation->linker),
                       .mend = mend,
                       .trials_left = trial_budget(audit->link)};
  // Each trial would run into the same limit, and take as long.
  if (!planner->dialect || !has_work(audit) || audit->link->problems.past_limit)
    return NULL;
  planner->first = planner->best = trial_of_audit(audit);
  if (mend) {
    planner->first->excerpts = ARENA_NEW(audit->arena, Excerpts);
    *planner->first->excerpts = (Excerpts){.arena = audit->arena, .folder = mend->folder};
  }
  const Accepted accepted = find_accepted(planner);
  for (int round = 0; round < MOST_ROUNDS; round++)
    if (!run_round(planner, &accepted, LOSE_SPARE_CODE) &&
        !run_round(planner, &accepted, LOSE_NOTHING))
      break;
  return planner;
}

static void free_trials(Planner *planner) {
  VEC_EACH (trial, &planner->trials)
    trial_free(*trial);
}

static Strings edited_line(const Planner *planner) {
  const Edits edits = goals_edits(planner->arena, &planner->accepted);
  return edits.count ? edits_line(planner->arena, planner->invocation, &edits) : (Strings){0};
}

Strings fix_plan(Audit *audit, const Invocation *invocation) {
  Planner *planner = run_planner(audit, invocation, NULL);
  if (!planner)
    return (Strings){0};
  search_smaller_forms(planner);
  present_fixes(planner);
  free_trials(planner);
  return edited_line(planner);
}

Mending *fix_mend(Audit *audit, const Invocation *invocation, const MendOptions *options) {
  Planner *planner = run_planner(audit, invocation, options);
  if (!planner || planner->accepted.count == 0)
    return NULL;
  Mending *mending = ARENA_NEW(audit->arena, Mending);
  *mending = (Mending){
      .command = edited_line(planner), .audit = trial_audit(planner->best), .planner = planner};
  present_repair(planner, mending);
  return mending;
}

void mending_free(Mending *mending) {
  free_trials(mending->planner);
}

bool mending_copies(const Mending *mending, const Unit *unit) {
  return pair_map_get_pointer(&mending->planner->best->copies, unit_identity(unit)) != NULL;
}
