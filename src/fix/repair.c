// Three things commonly go wrong when more is kept. What is now linked needs a library that the
// linker has already passed or dropped. Or it defines a symbol that used to bring in another
// member. Or it brings in a member of another archive, which then starts after it, and too late.
#include "fix/repair.h"

#include "link/family.h"

typedef struct Repair {
  Goal *goal;
  Proposals proposals;
  PairMap *claimed;
  const Input *last_referrer;
  VEC(const Unit *) needed;
} Repair;

static void mention(Repair *r, const char *summary) {
  Attempt *repairs = &r->goal->repairs;
  repairs->summary = repairs->summary
                         ? str_format(r->proposals.arena, "%s, and %s", repairs->summary, summary)
                         : summary;
}

// Takes over the first of the proposals that is possible.
static bool adopt(Repair *r) {
  enum {
    MOST_MENTIONED = 4
  };
  const Attempts attempts = r->proposals.attempts;
  r->proposals.attempts = (Attempts){0};
  VEC_EACH (attempt, &attempts) {
    if ((*attempt)->impossible || (*attempt)->for_order)
      continue;
    if (r->goal->repairs.edits.count < MOST_MENTIONED)
      mention(r, (*attempt)->summary);
    VEC_EACH (edit, &(*attempt)->edits)
      VEC_PUSH(r->proposals.arena, &r->goal->repairs.edits, *edit);
    return true;
  }
  return false;
}

static bool claim(Repair *r, const void *identity) {
  void **slot = pair_map_slot_pointer(r->proposals.trial->arena, r->claimed, identity);
  const bool first = !*slot;
  *slot = r->goal;
  return first;
}

static bool keep_again(Repair *r, const Unit *lost) {
  Proposals *proposals = &r->proposals;
  const Unit *unit = trial_unit(proposals->trial, lost);
  if (!unit || !unit->input)
    return false;
  // What only another lost unit needed comes back with that one.
  const bool follows =
      lost->reason.unit && pair_map_get_pointer(r->claimed, unit_identity(lost->reason.unit));
  if (!claim(r, unit_identity(unit)) || follows)
    return true;
  if (!unit_is_shared(unit) && can_ask_for(proposals, unit))
    attempt_ask_for(
        r->goal, proposals,
        propose(proposals, FIX_OTHER, "ask for %s", unit_describe(proposals->arena, unit)),
        &(UnitList){&unit, 1, 0});
  else if (unit_is_shared(unit))
    r->goal->dialect->keep_library(proposals, unit);
  else if (claim(r, unit_home(unit)))
    r->goal->dialect->keep_archive(proposals, unit);
  else
    return true;
  return adopt(r);
}

// A member that the line had anyway is where the user wants it; then the goal's own edit must move.
static bool is_brought_in_late(const Goal *goal, const Objection *objection) {
  const Remedy *remedy = goal_remedy(goal);
  const Unit *leader = objection->other;
  return objection->kind == OBJECTION_ORDER && remedy->kind == REMEDY_KEEP_UNIT && leader &&
         leader->member && unit_home(leader) != unit_home(remedy->unit) &&
         !trial_loads(goal->proposals.trial, leader);
}

static bool start_earlier(Repair *r, const Unit *leader) {
  const Unit *follower = trial_unit(r->proposals.trial, goal_remedy(r->goal)->unit);
  if (!claim(r, unit_identity(leader)))
    return true;
  if (follower)
    propose_asking_first(r->goal, &r->proposals, leader, follower);
  return adopt(r);
}

static bool need(Repair *r, Name symbol) {
  const Unit *definer = link_dropped_definer(r->proposals.link, symbol).unit;
  if (definer && definer->input && claim(r, unit_identity(definer)))
    VEC_PUSH(r->proposals.trial->arena, &r->needed, definer);
  return definer && definer->input;
}

// Follows references ahead of the simulation, so that a chain of archives costs one more trial.
static void need_all_they_need(Repair *r) {
  for (size_t i = 0; i < r->needed.count; i++)
    VEC_EACH (global, unit_globals(r->needed.items[i]))
      if (global->definition == SYMBOL_UNDEFINED && global->binding != BINDING_WEAK &&
          !link_bind(r->proposals.link, NULL, global->name).unit)
        need(r, global->name);
}

static bool repeat_archives(Repair *r, const Strings *paths) {
  Proposals *proposals = &r->proposals;
  if (!r->goal->dialect->search_again || !r->last_referrer)
    return false;
  Attempt *attempt =
      paths->count == 1
          ? propose(proposals, FIX_OTHER, "name %s again after it", short_name(paths->items[0]))
          : propose(proposals, FIX_OTHER, "name %zu earlier archives again after it", paths->count);
  attempt_follow(proposals, attempt, r->last_referrer->words,
                 r->goal->dialect->search_again(proposals, r->last_referrer, paths));
  return adopt(r);
}

// An archive after the last referrer is searched anyway, and so is a library there, unless only
// another library needs it.
static bool supply_needed(Repair *r, size_t directly_needed) {
  Arena *arena = r->proposals.trial->arena;
  Strings paths = {0};
  PairMap listed = {0};
  for (size_t i = 0; i < r->needed.count; i++) {
    const Unit *unit = r->needed.items[i];
    const InputList mentions = trial_mentions(r->proposals.trial, unit);
    const bool passed = r->last_referrer && VEC_LAST(&mentions) <= r->last_referrer;
    void **slot = pair_map_slot_pointer(arena, &listed, unit_home(unit));
    if (*slot || (!passed && i >= directly_needed))
      continue;
    *slot = r;
    if (!unit_is_shared(unit)) {
      VEC_PUSH(arena, &paths, unit->file);
      continue;
    }
    r->goal->dialect->keep_library(&r->proposals, unit);
    if (!adopt(r))
      return false;
  }
  return paths.count == 0 || repeat_archives(r, &paths);
}

// A dependency stands where the library that loads it does.
static const Input *place_of(const Unit *unit) {
  for (size_t steps = 0; unit && !unit->input && steps < 64; steps++)
    unit = unit->reason.unit;
  return unit ? unit->input : NULL;
}

static bool meet(Repair *r, const Objection *objection) {
  if (objection->kind == OBJECTION_ORDER)
    return start_earlier(r, objection->other);
  return objection->kind == OBJECTION_LOST ? keep_again(r, objection->unit)
                                           : need(r, objection->symbol);
}

bool repair(Goal *goal, Trial *trial, const Objections *objections, PairMap *claimed) {
  enum {
    MOST_REPAIRS = 6
  };
  Repair r = {.goal = goal, .claimed = claimed};
  r.proposals =
      (Proposals){goal->proposals.arena, goal->proposals.invocation, trial, trial->link, {0}};
  if (goal->repair_count++ >= MOST_REPAIRS)
    return false;
  VEC_EACH (objection, objections)
    if (objection->kind != OBJECTION_UNDEFINED && objection->kind != OBJECTION_LOST &&
        !is_brought_in_late(goal, objection))
      return false;
  VEC_EACH (objection, objections) {
    if (!meet(&r, objection))
      return false;
    const Input *place = objection->kind == OBJECTION_UNDEFINED ? place_of(objection->unit) : NULL;
    if (place && (!r.last_referrer || place > r.last_referrer))
      r.last_referrer = place;
  }
  const size_t directly_needed = r.needed.count;
  need_all_they_need(&r);
  return supply_needed(&r, directly_needed);
}
