// init-order: an initializer uses a variable whose constructor runs later. The program then dies
// before main, or the constructor wipes what was put there, or the initializer goes on with zeroes.
//
// Watching start-up gives the suspects (registration/early_use.h). Unless the wiping was seen, each
// is confirmed by running its initializer alone twice: after that constructor, and without it.
#include "audit/survey.h"
#include "code/atom.h"
#include "rules/finding_names.h"
#include "rules/rules.h"

enum {
  MOST_REHEARSALS = 200
};

typedef struct Search {
  Audit *audit;
  Survey *survey;
  PairMap reported; // Initializer
  size_t rehearsals;
  FindingNames listed; // of the last finding
} Search;

static const char *variable_name(Arena *arena, Target variable) {
  return variable.name ? symbol_readable(arena, variable.name) : "a variable";
}

static Finding *finding_for(Search *search, const Unit *user, const Unit *constructor) {
  Audit *audit = search->audit;
  Finding *finding = audit->findings.count ? &VEC_LAST(&audit->findings) : NULL;
  if (finding && finding->rule == RULE_INIT_ORDER && finding->remedy.unit == user &&
      finding->remedy.other == constructor)
    return finding;
  search->listed = (FindingNames){0};
  finding = audit_add(audit, RULE_INIT_ORDER, SEVERITY_WARNING, user);
  finding->remedy = (Remedy){.kind = REMEDY_ORDER, .unit = user, .other = constructor};
  return finding;
}

static void add_registrations(Search *search, const EarlyUse *use, const Trace *trace,
                              Finding *finding) {
  Arena *arena = search->audit->arena;
  VEC_EACH (registration, &trace->registrations) {
    if (registration->initializer != use->user.initializer || registration->is_private ||
        registration->is_built_in || registration->is_setup)
      continue;
    if (!finding->registry) {
      finding->registry = registration_registry(arena, registration);
      finding->source = registration_source(registration);
    }
    const Strings names = registration_names(arena, registration);
    finding_names_add(arena, &search->listed, registration, &names);
  }
}

static const char *consequence(Arena *arena, const EarlyUse *use, const Execution *execution) {
  if (execution->outcome != OUTCOME_DIES)
    return use->is_wiped
               ? "the constructor then wipes what was put there"
               : "it goes on with what the variable holds before that, and ends differently";
  const char *how = str_format(arena, "the program dies during start-up: the initializer %s",
                               execution_describe(arena, execution));
  return execution->message ? str_format(arena, "%s, and prints: %s", how, execution->message)
                            : how;
}

// `intended` shows what the initializer does when all goes well.
static void report(Search *search, const EarlyUse *use, const Execution *execution,
                   const Trace *intended) {
  Arena *arena = search->audit->arena;
  const Unit *user = scope_unit_of(search->survey->scope, use->user.object);
  const Unit *constructor = scope_unit_of(search->survey->scope, use->constructor.object);
  const char *builder = constructor == user ? "the same file" : unit_describe(arena, constructor);
  const char *variable = variable_name(arena, use->variable);
  Finding *finding = finding_for(search, user, constructor);
  add_registrations(search, use, intended, finding);
  if (finding->registry) {
    finding_names_fill(arena, &search->listed, finding,
                       str_format(arena, "registered before %s constructs %s", builder, variable));
    finding->cause = str_format(arena, "%s constructs %s only afterwards", builder, variable);
  } else {
    finding->message =
        str_format(arena, "an initializer uses %s before %s constructs it", variable, builder);
    strings_add_once(arena, &finding->names, variable);
    strings_append(arena, &finding->names, &use->wiped_names);
  }
  finding->advice = str_format(
      arena, "build the %s on first use, as a static variable inside its accessor function",
      finding->registry ? "registry" : "variable");
  if (!finding->details.count)
    VEC_PUSH(arena, &finding->details, consequence(arena, use, execution));
  survey_explain_death(search->survey, execution);
}

// The constructor may do much else, such as take the next serial numbers. So a plain number counts
// only if the initializer also ends differently when nothing but that number is missing.
static bool value_matters(Search *search, const EarlyUse *use, const Execution *good) {
  const uint64_t size = target_size(use->variable);
  if (size == 0 || size > sizeof(uint64_t) || (size & (size - 1)))
    return true;
  const Execution *cleared = trace_execution(
      startup_rehearse_cleared(search->survey->startup, use->user, use->constructor, use->variable),
      use->user.initializer);
  return !cleared || cleared->outcome != good->outcome || cleared->digest != good->digest;
}

// The run after the constructor, if it ends well and the other ends differently.
static const Trace *confirm(Search *search, const EarlyUse *use) {
  Startup *startup = search->survey->startup;
  const Trace *after = startup_rehearse(startup, use->user, use->constructor, (Job){0});
  const Execution *good = trace_execution(after, use->user.initializer);
  if (!good || good->outcome >= OUTCOME_DIES)
    return NULL;
  const Execution *bad = trace_execution(
      startup_rehearse(startup, use->user, (Job){0}, use->constructor), use->user.initializer);
  return bad && (bad->outcome == OUTCOME_DIES ||
                 (bad->outcome != OUTCOME_UNRESOLVED && bad->digest != good->digest &&
                  value_matters(search, use, good)))
             ? after
             : NULL;
}

static void check(Search *search, const EarlyUse *use) {
  const Unit *user = scope_unit_of(search->survey->scope, use->user.object);
  const Trace *trace = user ? survey_trace(search->survey, user) : NULL;
  const Execution *execution = trace ? trace_execution(trace, use->user.initializer) : NULL;
  if (!execution || pair_map_get_pointer(&search->reported, use->user.initializer))
    return;
  const bool was_seen = use->is_wiped && execution->outcome != OUTCOME_DIES;
  const Trace *intended = was_seen                                  ? trace
                          : ++search->rehearsals <= MOST_REHEARSALS ? confirm(search, use)
                                                                    : NULL;
  if (!intended)
    return;
  pair_map_add(search->audit->arena, &search->reported, (uintptr_t)use->user.initializer, 0);
  report(search, use, execution, intended);
}

void rule_init_order(Audit *audit) {
  Search search = {.audit = audit, .survey = audit->survey};
  const EarlyUses uses = *startup_early_uses(audit->survey->startup);
  VEC_EACH (use, &uses)
    check(&search, use);
}
