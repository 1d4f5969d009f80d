// All goals are tried in one simulation. If it draws objections, each is traced to the goal that
// brought in the unit concerned, and only those goals are repaired or move on to their next
// attempt. So a hundred archives cost a few simulations. Only when an objection cannot be traced is
// the set of goals halved.
#include "fix/planner.h"
#include "fix/repair.h"

enum {
  LONGEST_CHAIN = 1000,
  // A narrow form is shown if it is this many times smaller, and saves this many bytes.
  SMALLER_FACTOR = 4,
  SMALLER_BYTES = 16 << 10
};

// One simulation of some goals together.
typedef struct Batch {
  Planner *planner;
  Goals goals;
  Trial *before;
  Trial *trial;
  PairMap goal_of_home;
  PairMap wanted;     // unit identity: its GoalFinding
  PairMap objections; // Goal: its Objections
} Batch;

// Where a new unit comes from.
typedef struct Cause {
  Goal *goal;       // NULL if unknown
  const Unit *root; // the unit that the goal's own edit brought in
} Cause;

static bool same_pieces(const EditPieces *a, const EditPieces *b) {
  for (size_t i = 0; i < a->count && i < b->count; i++)
    if (!str_equal(a->items[i].text, b->items[i].text))
      return false;
  return a->count == b->count;
}

static bool is_lone_wrap(const Edit *edit, const PairMap *crowded) {
  const uint32_t last = edit->words.first + edit->words.count - 1;
  return edit->words.count && edit->before.count && edit->after.count && !edit->remove &&
         !pair_map_get(crowded, edit->words.first, 0) && !pair_map_get(crowded, last, 0);
}

// Neighbours that get the same pair of flags share one.
static Edits merge_wraps(Arena *arena, const Edits *edits) {
  PairMap touched = {0};
  PairMap crowded = {0};
  VEC_EACH (edit, edits)
    for (uint32_t word = edit->words.first; word < edit->words.first + edit->words.count; word++) {
      PairMap *map = pair_map_get(&touched, word, 0) ? &crowded : &touched;
      *pair_map_slot(arena, map, word, 0) = arena;
    }
  Edits merged = {0};
  VEC_EACH (edit, edits) {
    Edit *last = merged.count ? &VEC_LAST(&merged) : NULL;
    if (last && is_lone_wrap(last, &crowded) && is_lone_wrap(edit, &crowded) &&
        last->words.first + last->words.count == edit->words.first &&
        same_pieces(&last->before, &edit->before) && same_pieces(&last->after, &edit->after))
      last->words.count += edit->words.count;
    else
      VEC_PUSH(arena, &merged, *edit);
  }
  return merged;
}

// Repairs come first, the latest of them foremost, so that they end up outermost.
Edits goals_edits(Arena *arena, const Goals *goals) {
  Edits edits = {0};
  VEC_EACH (goal, goals)
    for (size_t i = (*goal)->repairs.edits.count; i-- > 0;)
      VEC_PUSH(arena, &edits, (*goal)->repairs.edits.items[i]);
  VEC_EACH (goal, goals)
    VEC_EACH (edit, &(*goal)->attempt->edits)
      VEC_PUSH(arena, &edits, *edit);
  return merge_wraps(arena, &edits);
}

static void own(Batch *batch, const void *home, Goal *goal) {
  *pair_map_slot_pointer(batch->trial->arena, &batch->goal_of_home, home) = goal;
}

static void own_lazy_range(Batch *batch, const Unit *unit, Goal *goal) {
  const Units *units = &goal->proposals.link->units;
  for (int step = -1; step <= 1; step += 2)
    for (size_t i = unit->index; i < units->count && units->items[i]->kind == UNIT_LAZY_OBJECT &&
                                 units->items[i]->input->lazy_range == unit->input->lazy_range;
         i += (size_t)step)
      own(batch, unit_home(units->items[i]), goal);
}

static void index_goal(Batch *batch, Goal *goal) {
  const Remedy *remedy = goal_remedy(goal);
  if (remedy->kind == REMEDY_ADD_LIBRARY) {
    const File *file = loader_open(batch->trial->link->loader, remedy->path);
    own(batch, file->archive ? (const void *)file->archive : file->object, goal);
  }
  if (remedy->kind != REMEDY_KEEP_UNIT)
    return;
  own(batch, unit_home(remedy->unit), goal);
  own_lazy_range(batch, remedy->unit, goal);
  VEC_EACH (target, &goal->targets)
    *pair_map_slot_pointer(batch->trial->arena, &batch->wanted,
                           unit_identity(target->finding->remedy.unit)) = target;
}

// `others` are edited in as well, but are not under test.
static Batch run_batch(Planner *planner, Trial *before, const Goals *others, Goals goals) {
  Arena *scratch = arena_create();
  Goals all = {0};
  VEC_EACH (goal, others)
    VEC_PUSH(scratch, &all, *goal);
  VEC_EACH (goal, &goals)
    VEC_PUSH(scratch, &all, *goal);
  const Edits edits = goals_edits(scratch, &all);
  Batch batch = {.planner = planner, .goals = goals, .before = before};
  batch.trial = trial_run(planner->first, planner->invocation, &edits);
  arena_free(scratch);
  VEC_EACH (goal, &goals)
    index_goal(&batch, *goal);
  return batch;
}

static Cause cause_of(Batch *batch, const Unit *unit) {
  Cause cause = {.goal = batch->goals.count == 1 ? batch->goals.items[0] : NULL};
  for (size_t steps = 0; unit && steps < LONGEST_CHAIN && !trial_loads(batch->before, unit);
       steps++, unit = unit->reason.unit) {
    const Unit *original = excerpt_original(batch->trial->excerpts, unit);
    Goal *goal = pair_map_get_pointer(&batch->goal_of_home, unit_home(original));
    if (goal)
      cause = (Cause){goal, original};
  }
  return cause;
}

static GoalFinding *target_of(const Batch *batch, Cause cause) {
  return cause.root ? pair_map_get_pointer(&batch->wanted, unit_identity(cause.root)) : NULL;
}

// Of two that clash, one that nobody asked for gives way, or else the later.
static Cause blame(Batch *batch, const Objection *objection) {
  const Cause a = cause_of(batch, objection->unit);
  const Cause b = cause_of(batch, objection->other);
  if (!a.root || !b.root)
    return b.root ? b : a;
  if (!target_of(batch, a) != !target_of(batch, b))
    return target_of(batch, a) ? b : a;
  return a.root->index > b.root->index ? a : b;
}

static void charge(Batch *batch, Goal *goal, Objection objection) {
  Arena *arena = batch->trial->arena;
  void **slot = pair_map_slot_pointer(arena, &batch->objections, goal);
  if (!*slot)
    *slot = ARENA_NEW(arena, Objections);
  VEC_PUSH(arena, (Objections *)*slot, objection);
}

// A name that is now lost for another cause is left to the next round.
static bool is_mended(Trial *trial, const GoalFinding *target) {
  const Remedy *remedy = &target->finding->remedy;
  const Finding *rest = trial_still_loses(trial, target->finding);
  const bool is_partial =
      rest && remedy->kind == REMEDY_KEEP_SECTION && rest->remedy.kind == remedy->kind;
  return !trial_has_finding(trial, target->key) && !is_partial &&
         (remedy->kind != REMEDY_KEEP_UNIT || trial_loads(trial, remedy->unit));
}

static void charge_unmended(Batch *batch, Goal *goal) {
  VEC_EACH (target, &goal->targets) {
    const bool mended = is_mended(batch->trial, target);
    target->ever_mended |= mended;
    const Unit *unit = target->finding->remedy.unit;
    if (!mended && !target->abandoned)
      charge(batch, goal,
             (Objection){.kind = OBJECTION_OTHER,
                         .unit = unit ? trial_unit(batch->trial, unit) : NULL});
  }
}

// Under a narrow attempt, only the members that are objected to are given up.
static bool abandon_culprits(Batch *batch, Goal *goal, const Objections *objections) {
  bool any = false;
  VEC_EACH (objection, objections) {
    const Cause cause = blame(batch, objection);
    GoalFinding *target = cause.goal == goal ? target_of(batch, cause) : NULL;
    if (!target || target->abandoned)
      continue;
    any = target->abandoned = true;
    target->objection = str_copy(batch->planner->arena, objection->text);
  }
  return any;
}

// If all that an archive adds is wanted, a symbol that it leaves undefined would be undefined under
// the narrow attempt too, and no simulation need be spent on that.
static bool is_narrow_in_effect(const Batch *batch, const Goal *goal,
                                const Objections *objections) {
  const Unit *unit = goal_remedy(goal)->unit;
  if (goal->attempt->kind != FIX_KEEP_ARCHIVE || !unit || !unit->member ||
      goal->repairs.edits.count)
    return false;
  VEC_EACH (objection, objections)
    if (objection->kind != OBJECTION_UNDEFINED)
      return false;
  const Archive *archive = unit->member->archive;
  Unit *const *members = &goal->proposals.link->units
                              .items[unit->index - (size_t)(unit->member - archive->members.items)];
  for (size_t i = 0; i < archive->members.count; i++)
    if (!members[i]->loaded && !pair_map_get_pointer(&batch->wanted, unit_identity(members[i])))
      return false;
  return true;
}

static bool move_excerpt(Goal *goal, const Objection *objection) {
  if (!goal->proposals.trial->excerpts || objection->kind != OBJECTION_ORDER ||
      goal->placement == PLACE_LAST)
    return false;
  goal->placement++;
  return true;
}

static void answer(Batch *batch, Goal *goal, const Objections *objections, PairMap *claimed) {
  if (repair(goal, batch->trial, objections, claimed))
    return;
  const Objection *first = &objections->items[0];
  goal->failed_on_order |= first->kind == OBJECTION_ORDER;
  if (!goal->objection && first->text)
    goal->objection =
        str_format(batch->planner->arena, "to %s would %s", goal->attempt->summary, first->text);
  if (goal->is_narrow && goal->next > goal->proposals.attempts.count &&
      (move_excerpt(goal, first) || abandon_culprits(batch, goal, objections)))
    goal->next--;
  else if (is_narrow_in_effect(batch, goal, objections))
    abandon_culprits(batch, goal, objections);
  goal_advance(goal);
}

static void add_growth(Growth *growth, const Unit *unit) {
  if (unit_is_shared(unit)) {
    growth->libraries++;
    return;
  }
  growth->members++;
  growth->bytes += unit->member ? unit->member->size : unit->object->bytes.size;
}

static void measure(Batch *batch, bool smaller) {
  VEC_EACH (unit, &batch->trial->link->units) {
    Goal *goal =
        (*unit)->loaded && !trial_loads(batch->before, *unit) ? cause_of(batch, *unit).goal : NULL;
    if (goal)
      add_growth(smaller ? &goal->smaller_growth : &goal->growth, *unit);
  }
}

// A finding that no goal of this batch aimed at may be mended all the same.
static void credit_side_effects(Batch *batch) {
  Planner *planner = batch->planner;
  VEC_EACH (finding, &trial_audit(batch->before)->findings) {
    const FindingKey key = trial_key(batch->before, finding);
    if (!finding_is_loud(finding) || trial_has_finding(batch->trial, key))
      continue;
    void **slot = pair_map_slot(planner->arena, &planner->goal_of_finding, key, 0);
    if (*slot && ((Goal *)*slot)->is_accepted)
      continue;
    const Unit *unit = finding->remedy.unit ? trial_unit(batch->trial, finding->remedy.unit) : NULL;
    Goal *goal = cause_of(batch, unit).goal;
    *slot = goal ? goal : batch->goals.items[0];
  }
}

static void accept(Batch *batch) {
  Planner *planner = batch->planner;
  VEC_EACH (goal, &batch->goals) {
    (*goal)->is_accepted = true;
    VEC_PUSH(planner->arena, &planner->accepted, *goal);
  }
  measure(batch, false);
  credit_side_effects(batch);
  planner->best = batch->trial;
  VEC_PUSH(planner->arena, &planner->trials, batch->trial);
}

// Returns false if there are objections, and none can be traced.
static bool trace_objections(Batch *batch, Tolerance tolerance) {
  const Objections objections = judge(batch->before, batch->trial, tolerance);
  VEC_EACH (objection, &objections) {
    Goal *goal = blame(batch, objection).goal;
    if (goal)
      charge(batch, goal, *objection);
  }
  if (objections.count)
    return batch->objections.entries != NULL;
  VEC_EACH (goal, &batch->goals)
    charge_unmended(batch, *goal);
  return true;
}

static Goals still_open(Planner *planner, Goals goals) {
  size_t count = 0;
  VEC_EACH (goal, &goals) {
    bool open = false;
    VEC_EACH (target, &(*goal)->targets)
      open |= !target->abandoned && trial_has_finding(planner->best, target->key);
    if (open && (*goal)->attempt)
      goals.items[count++] = *goal;
  }
  goals.count = count;
  return goals;
}

// NOLINTNEXTLINE(misc-no-recursion): each call has half as many goals
void search_settle(Planner *planner, Goals goals, Tolerance tolerance) {
  while ((goals = still_open(planner, goals)).count && planner->trials_left) {
    planner->trials_left--;
    Batch batch = run_batch(planner, planner->best, &planner->accepted, goals);
    const bool traced = trace_objections(&batch, tolerance);
    if (traced && !batch.objections.entries) {
      accept(&batch);
      return;
    }
    PairMap claimed = {0};
    VEC_EACH (goal, &goals) {
      const Objections *objections = pair_map_get_pointer(&batch.objections, *goal);
      if (objections)
        answer(&batch, *goal, objections, &claimed);
    }
    trial_free(batch.trial);
    if (!traced) {
      const size_t half = goals.count / 2;
      search_settle(planner, (Goals){goals.items, half, 0}, tolerance);
      search_settle(planner, (Goals){goals.items + half, goals.count - half, 0}, tolerance);
      return;
    }
  }
}

static bool is_much_smaller(uint64_t bytes, const Growth *than) {
  return bytes * SMALLER_FACTOR <= than->bytes && bytes + SMALLER_BYTES <= than->bytes;
}

static Attempt *promising_narrow_form(Goal *goal) {
  if (goal->attempt->kind != FIX_KEEP_ARCHIVE)
    return NULL;
  Growth wanted = {0};
  VEC_EACH (target, &goal->targets)
    add_growth(&wanted, target->finding->remedy.unit);
  return is_much_smaller(wanted.bytes, &goal->growth) ? goal_narrow_attempt(goal, false) : NULL;
}

static void swap_forms(const Goals *goals) {
  VEC_EACH (goal, goals) {
    Attempt *attempt = (*goal)->attempt;
    (*goal)->attempt = (*goal)->smaller;
    (*goal)->smaller = attempt;
  }
}

static bool mends_as_much(Batch *batch) {
  if (judge(batch->before, batch->trial, LOSE_SPARE_CODE).count)
    return false;
  VEC_EACH (finding, &trial_audit(batch->trial)->findings)
    if (finding_is_loud(finding) &&
        !trial_has_finding(batch->planner->best, trial_key(batch->trial, finding)))
      return false;
  return true;
}

void search_smaller_forms(Planner *planner) {
  Goals narrowed = {0};
  Goals others = {0};
  VEC_EACH (goal, &planner->accepted) {
    (*goal)->smaller = promising_narrow_form(*goal);
    VEC_PUSH(planner->arena, (*goal)->smaller ? &narrowed : &others, *goal);
  }
  if (narrowed.count == 0)
    return;
  swap_forms(&narrowed);
  Batch batch = run_batch(planner, planner->first, &others, narrowed);
  swap_forms(&narrowed);
  const bool works = mends_as_much(&batch);
  measure(&batch, true);
  trial_free(batch.trial);
  VEC_EACH (goal, &narrowed)
    if (!works || !is_much_smaller((*goal)->smaller_growth.bytes, &(*goal)->growth))
      (*goal)->smaller = NULL;
}
