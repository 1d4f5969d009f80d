// The planner's result in words: a Fix for each accepted goal, and advice where there is none.
#include "base/text.h"
#include "fix/planner.h"
#include "link/family.h"

enum {
  MOST_NAMED = 3 // edits, in one summary
};

static const char *describe_growth(Arena *arena, const Growth *growth) {
  Strings parts = {0};
  if (growth->members)
    VEC_PUSH(arena, &parts,
             str_format(arena, "adds %zu member%s (%s)", growth->members,
                        text_plural(growth->members), text_size(arena, growth->bytes)));
  if (growth->libraries)
    VEC_PUSH(arena, &parts,
             str_format(arena, "loads %zu more shared librar%s", growth->libraries,
                        growth->libraries == 1 ? "y" : "ies"));
  return strings_join(arena, &parts, " and ");
}

static const char *describe_effect(Planner *planner, const Goal *goal, bool has_narrow) {
  Arena *arena = planner->arena;
  Strings parts = {0};
  const char *growth = describe_growth(arena, &goal->growth);
  if (growth[0] && has_narrow)
    growth = str_format(arena, "%s, where the narrow form %s", growth,
                        describe_growth(arena, &goal->smaller_growth));
  if (growth[0])
    VEC_PUSH(arena, &parts, growth);
  size_t abandoned = 0;
  VEC_EACH (target, &goal->targets)
    abandoned += target->abandoned && trial_has_finding(planner->best, target->key);
  if (abandoned)
    VEC_PUSH(arena, &parts,
             str_format(arena, "mends only %zu of %zu findings", goal->targets.count - abandoned,
                        goal->targets.count));
  if (goal->is_narrow && goal->objection)
    VEC_PUSH(arena, &parts, goal->objection);
  VEC_PUSH(arena, &parts,
           link_faults(planner->best->link)->count ? "checked: no new duplicate or undefined symbol"
                                                   : "checked: no duplicate or undefined symbol");
  return strings_join(arena, &parts, "; ");
}

static Rewrite rewrite_of(Planner *planner, Goal *goal) {
  const Edits edits = goals_edits(planner->arena, &(Goals){&goal, 1, 0});
  return edits_rewrite(planner->arena, planner->invocation, &edits);
}

// The narrow form can be shown only if it replaces the same words.
static void add_narrow_form(Planner *planner, const Goal *goal, Fix *fix) {
  Goal narrowed = *goal;
  narrowed.attempt = goal->smaller;
  const Rewrite rewrite = rewrite_of(planner, &narrowed);
  if (!str_equal(strings_join(planner->arena, &rewrite.replace, "\n"),
                 strings_join(planner->arena, &fix->replace, "\n")))
    return;
  fix->narrow = rewrite.with;
  fix->options = goal->smaller->options;
}

static const char *summary_of(Arena *arena, const Goal *goal) {
  return goal->repairs.summary
             ? str_format(arena, "%s, and %s", goal->attempt->summary, goal->repairs.summary)
             : goal->attempt->summary;
}

static Fix *make_fix(Planner *planner, Goal *goal) {
  const Rewrite rewrite = rewrite_of(planner, goal);
  Fix *fix = ARENA_NEW(planner->arena, Fix);
  *fix = (Fix){.summary = summary_of(planner->arena, goal),
               .replace = rewrite.replace,
               .with = rewrite.with,
               .kind = goal->attempt->kind,
               .options = goal->attempt->options,
               .removed = goal->attempt->removed};
  if (goal->smaller)
    add_narrow_form(planner, goal, fix);
  fix->effect = describe_effect(planner, goal, fix->narrow.count > 0);
  return fix;
}

static bool is_plain_keep(const Planner *planner, const Goal *goal) {
  return goal->attempt->kind == FIX_KEEP_ARCHIVE && goal->attempt->edits.count == 1 &&
         goal->repairs.edits.count == 0 && goal->proposals.trial == planner->first;
}

static bool continues_run(const Planner *planner, const Goal *last, const Goal *next) {
  if (!is_plain_keep(planner, last) || !is_plain_keep(planner, next))
    return false;
  const WordSpan words = last->attempt->edits.items[0].words;
  return words.count && words.first + words.count == next->attempt->edits.items[0].words.first;
}

static Growth growth_of(const Goals *goals) {
  Growth sum = {0};
  VEC_EACH (goal, goals) {
    sum.members += (*goal)->growth.members;
    sum.libraries += (*goal)->growth.libraries;
    sum.bytes += (*goal)->growth.bytes;
  }
  return sum;
}

static void share_fix(Planner *planner, Goals run) {
  Arena *arena = planner->arena;
  const Goal whole = {.growth = growth_of(&run)};
  const Edits edits = goals_edits(arena, &run);
  const Rewrite rewrite = edits_rewrite(arena, planner->invocation, &edits);
  Fix *fix = ARENA_NEW(arena, Fix);
  *fix = (Fix){.summary = str_format(arena, "link these %zu archives whole", run.count),
               .replace = rewrite.replace,
               .with = rewrite.with,
               .effect = describe_effect(planner, &whole, false),
               .kind = FIX_KEEP_ARCHIVE};
  VEC_EACH (goal, &run)
    (*goal)->fix = fix;
}

// A long row of archives reads better as one edit than as one for each.
static void share_fixes_of_runs(Planner *planner) {
  enum {
    SHORTEST_RUN = 4
  };
  Goal **goals = planner->accepted.items;
  for (size_t first = 0, end = 1; first < planner->accepted.count; first = end++) {
    while (end < planner->accepted.count && continues_run(planner, goals[end - 1], goals[end]))
      end++;
    if (end - first >= SHORTEST_RUN)
      share_fix(planner, (Goals){goals + first, end - first, 0});
  }
}

// Goals that only came up once others were mended have no finding to be shown with.
static void add_follow_ups(Planner *planner) {
  Arena *arena = planner->arena;
  Strings summaries = {0};
  size_t count = 0;
  Fix *last = NULL;
  VEC_EACH (goal, &planner->accepted) {
    if ((*goal)->fix)
      last = (*goal)->fix;
    else if (count++ < MOST_NAMED)
      VEC_PUSH(arena, &summaries, summary_of(arena, *goal));
  }
  if (!last || count == 0)
    return;
  if (count > MOST_NAMED)
    VEC_PUSH(arena, &summaries, str_format(arena, "make %zu more edits", count - MOST_NAMED));
  last->summary =
      str_format(arena, "%s; then %s", last->summary, strings_join(arena, &summaries, ", and "));
  if (count + 1 < planner->accepted.count) {
    last->summary = str_format(arena, "%s, as the fixed command does", last->summary);
    return;
  }
  const Edits edits = goals_edits(arena, &planner->accepted);
  const Rewrite rewrite = edits_rewrite(arena, planner->invocation, &edits);
  last->replace = rewrite.replace;
  last->with = rewrite.with;
  last->narrow = (Strings){0};
}

static const char *advise_on_member(Arena *arena, const Unit *unit, const char *objection) {
  const char *name = unit->member ? unit->member->name : unit->file;
  if (objection)
    return str_format(arena, "%s alone would %s; mend that in its source first", name, objection);
  return str_format(arena,
                    "name %s itself on the line, or give it a strong symbol and refer to that "
                    "from the program; 'regaudit link --repair' needs neither",
                    name);
}

static const char *advise_on_section(Arena *arena, Link *link, const Remedy *remedy) {
  const char *name =
      object_contents(unit_native(remedy->unit))->sections.items[remedy->place.section].name;
  const char *advice = link_explain_loss(link, remedy->unit, remedy->place.section).advice;
  if (advice)
    return advice;
  if (link_fate(link, remedy->unit, remedy->place) == FATE_NEVER_RUN)
    return str_format(arena, "compile %s so that its constructors go into .init_array, not %s",
                      unit_describe(arena, remedy->unit), name);
  return str_format(arena, "mark the entries of %s to be retained", name);
}

static const char *advise(Arena *arena, Link *link, const Remedy *remedy,
                          const GoalFinding *target) {
  const char *unit = remedy->unit ? unit_describe(arena, remedy->unit) : "it";
  switch (remedy->kind) {
  case REMEDY_KEEP_UNIT:
    return !remedy->unit || unit_is_shared(remedy->unit)
               ? str_format(arena, "call a function of %s from the program, or load it with dlopen",
                            unit)
               : advise_on_member(arena, remedy->unit, target ? target->objection : NULL);
  case REMEDY_KEEP_SECTION:
    return advise_on_section(arena, link, remedy);
  case REMEDY_READ_IR:
    return str_format(arena, "compile %s without -flto, or with -ffat-lto-objects", unit);
  case REMEDY_ADD_LIBRARY:
    return str_format(arena, "build the registrar of %s into one of this program's own libraries",
                      remedy->path);
  case REMEDY_ONE_COPY:
    return "register each name in one place only, and link that code into one module only";
  case REMEDY_SHARE_SYMBOL:
    return "define the registry in one source file of one library, and give it default visibility";
  case REMEDY_ORDER:
    return "make the registry a static variable inside a function that returns it, so that it is "
           "constructed on first use";
  case REMEDY_DROP_UNIT:
    return str_format(arena, "rebuild %s, or take it out of the link", unit);
  default:
    return "take the flag out where the build adds it";
  }
}

// The rule that raised a finding knows its source better, so its own advice stays.
static void add_advice(Planner *planner, Link *link, Finding *finding, const Goal *goal,
                       const GoalFinding *target) {
  Arena *arena = planner->arena;
  const char *advice =
      finding->advice ? finding->advice : advise(arena, link, &finding->remedy, target);
  if (goal && goal->attempt && !goal->is_accepted && planner->trials_left == 0)
    advice = str_format(arena, "the search for a safe edit reached its limit; %s", advice);
  else if (goal && goal->objection && !(target && target->objection))
    advice = str_format(arena, "%s; instead, %s", goal->objection, advice);
  finding->advice = advice;
}

static const char *advice_beside_fix(const Planner *planner, const Attempt *attempt,
                                     const Finding *finding) {
  if (!attempt->stops_collection || finding->remedy.kind != REMEDY_KEEP_SECTION)
    return attempt->advice ? attempt->advice : finding->advice;
  return str_format(planner->arena, "better: leave --gc-sections on, and %s",
                    advise_on_section(planner->arena, planner->first->link, &finding->remedy));
}

static const GoalFinding *find_target(Planner *planner, PairMap *targets, const Goal *goal,
                                      FindingKey key) {
  if (goal && !pair_map_get(targets, key, 0))
    VEC_EACH (target, &goal->targets)
      *pair_map_slot(planner->arena, targets, target->key, 0) = target;
  return pair_map_get(targets, key, 0);
}

void present_fixes(Planner *planner) {
  PairMap targets = {0};
  share_fixes_of_runs(planner);
  VEC_EACH (finding, &planner->first->audit->findings) {
    if (!finding_is_loud(finding))
      continue;
    const FindingKey key = trial_key(planner->first, finding);
    Goal *goal = pair_map_get(&planner->goal_of_finding, key, 0);
    const Finding *rest =
        goal && goal->is_accepted ? trial_still_loses(planner->best, finding) : NULL;
    if (rest && !trial_has_finding(planner->best, key)) {
      finding->advice =
          str_format(planner->arena, "to %s is not enough; also %s", goal->attempt->summary,
                     advise(planner->arena, planner->best->link, &rest->remedy, NULL));
    } else if (goal && goal->is_accepted && !trial_has_finding(planner->best, key)) {
      goal->fix = goal->fix ? goal->fix : make_fix(planner, goal);
      finding->fix = goal->fix;
      finding->advice = advice_beside_fix(planner, goal->attempt, finding);
    } else if (finding->remedy.kind != REMEDY_NONE) {
      add_advice(planner, planner->first->link, finding, goal,
                 find_target(planner, &targets, goal, key));
    }
  }
  add_follow_ups(planner);
}

static const char *describe_repair(Planner *planner) {
  Arena *arena = planner->arena;
  const Goals *goals = &planner->accepted;
  Strings parts = {0};
  for (size_t i = 0; i < goals->count && i < MOST_NAMED; i++)
    VEC_PUSH(arena, &parts, summary_of(arena, goals->items[i]));
  if (goals->count > MOST_NAMED)
    VEC_PUSH(arena, &parts,
             str_format(arena, "%zu more edit%s", goals->count - MOST_NAMED,
                        text_plural(goals->count - MOST_NAMED)));
  const Growth growth = growth_of(goals);
  if (growth.members || growth.libraries)
    VEC_PUSH(arena, &parts, describe_growth(arena, &growth));
  return strings_join(arena, &parts, "; ");
}

// A name that is still reported, for whatever cause, is not mended.
static Strings mended_names(Planner *planner, const Findings *left) {
  Map seen = {0};
  VEC_EACH (finding, left)
    for (size_t i = 0; finding_is_loud(finding) && i < finding_entries(finding)->count; i++)
      map_add_str(planner->arena, &seen, finding_entries(finding)->items[i]);
  Strings names = {0};
  VEC_EACH (goal, &planner->accepted)
    VEC_EACH (target, &(*goal)->targets)
      VEC_EACH (name, finding_entries(target->finding))
        if (map_add_str(planner->arena, &seen, *name))
          VEC_PUSH(planner->arena, &names, *name);
  strings_sort_unique(&names);
  return names;
}

void present_repair(Planner *planner, Mending *mending) {
  mending->summary = describe_repair(planner);
  mending->names = mended_names(planner, &mending->audit->findings);
  PairMap targets = {0};
  VEC_EACH (finding, &mending->audit->findings) {
    const FindingKey key = trial_key(planner->best, finding);
    const Goal *goal = pair_map_get(&planner->goal_of_finding, key, 0);
    if (finding_is_loud(finding) && finding->remedy.kind != REMEDY_NONE)
      add_advice(planner, planner->best->link, finding, goal,
                 find_target(planner, &targets, goal, key));
  }
}
