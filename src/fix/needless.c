// All whole libraries are released in one trial. Each that this shows to be needed is put back, and
// the rest are tried again, until a trial loses nothing that anyone would miss.
#include "fix/needless.h"

#include "audit/survey.h"
#include "base/text.h"
#include "fix/dialect.h"
#include "fix/judge.h"
#include "link/name_table.h"
#include "rules/needless_keep.h"

enum {
  MOST_TRIALS = 8,
  LONGEST_CHAIN = 1000
};

typedef struct Whole {
  UnitList units;
  const BuildTarget *owner; // if it has alwayslink; or NULL
  Attempt *release;
  bool is_needed;
  size_t members; // that go with it
  uint64_t bytes;
} Whole;

typedef struct Search {
  Arena *arena;
  Audit *audit;
  Proposals proposals;
  const Dialect *dialect;
  VEC(Whole *) wholes;
  Whole **whole_of; // by unit
} Search;

static const BuildTarget *alwayslink_owner(Owners *owners, const Unit *unit) {
  const BuildTarget *owner = owners ? owners_find(owners, unit->file) : NULL;
  return owner && owner->alwayslink == ALWAYSLINK_ON ? owner : NULL;
}

// Bazel passes the objects of a target with alwayslink bare, and others between --start-lib and
// --end-lib, where the linker has those.
static void find_wholes(Search *search, Owners *owners) {
  const Link *link = search->audit->link;
  const bool has_lazy_objects = link->command->gnu && link->command->linker.kind != LINKER_BFD;
  PairMap known = {0};
  VEC_EACH (each, &link->units) {
    const Unit *unit = *each;
    const bool is_member = unit->member && unit->kept && unit->input->whole_archive;
    if ((!is_member && (unit->kind != UNIT_OBJECT || !has_lazy_objects)) ||
        unit->input->origin != ORIGIN_USER || unit_is_toolchain(unit))
      continue;
    const void *key = is_member ? unit_home(unit) : alwayslink_owner(owners, unit);
    if (!key)
      continue;
    void **slot = pair_map_slot_pointer(search->arena, &known, key);
    if (!*slot) {
      *slot = ARENA_NEW(search->arena, Whole);
      ((Whole *)*slot)->owner = alwayslink_owner(owners, unit);
      VEC_PUSH(search->arena, &search->wholes, *slot);
    }
    search->whole_of[unit->index] = *slot;
    VEC_PUSH(search->arena, &search->whole_of[unit->index]->units, unit);
  }
}

static InputList mentions_of(Search *search, const Whole *whole) {
  if (whole->units.items[0]->member)
    return trial_mentions(search->proposals.trial, whole->units.items[0]);
  InputList mentions = {0};
  VEC_EACH (unit, &whole->units)
    VEC_PUSH(search->arena, &mentions, (*unit)->input);
  return mentions;
}

static Attempt *propose_release(Search *search, const Whole *whole, Release *release) {
  Proposals *proposals = &search->proposals;
  const Unit *first = whole->units.items[0];
  if (!proposals->link->command->gnu) {
    search->dialect->release_archive(proposals, first);
    return VEC_LAST(&proposals->attempts);
  }
  Attempt *attempt = propose(proposals, FIX_OTHER, "stop linking %s whole",
                             whole->owner ? whole->owner->name : short_name(first->file));
  const InputList mentions = mentions_of(search, whole);
  gnu_release_inputs(proposals, attempt, &mentions, release);
  return attempt;
}

static Edits release_the_rest(Search *search) {
  Release release = {0};
  VEC_EACH (whole, &search->wholes) {
    const InputList mentions = (*whole)->is_needed ? (InputList){0} : mentions_of(search, *whole);
    VEC_EACH (mention, &mentions)
      pair_map_add(search->arena, &release.inputs, (uintptr_t)*mention, 0);
  }
  Edits edits = {0};
  VEC_EACH (each, &search->wholes) {
    Whole *whole = *each;
    whole->members = 0;
    whole->bytes = 0;
    if (whole->is_needed)
      continue;
    whole->release = propose_release(search, whole, &release);
    VEC_EACH (edit, &whole->release->edits)
      VEC_PUSH(search->arena, &edits, *edit);
  }
  return edits;
}

// The released library that a unit of any trial is in, or that brought it in; or NULL.
static Whole *whole_behind(const Search *search, const Unit *unit) {
  unit = unit ? trial_unit(search->proposals.trial, unit) : NULL;
  for (size_t steps = 0; unit && steps < LONGEST_CHAIN; steps++, unit = unit->reason.unit)
    if (search->whole_of[unit->index])
      return search->whole_of[unit->index]->is_needed ? NULL : search->whole_of[unit->index];
  return NULL;
}

// For each name, whether the trial's units mention it, and whether as a definition.
typedef struct Use {
  bool is_mentioned;
  bool is_defined;
} Use;

static NameTable find_uses(Trial *trial) {
  NameTable uses = {.arena = trial->arena, .record_size = sizeof(Use)};
  VEC_EACH (unit, &trial->link->units) {
    if (!(*unit)->loaded)
      continue;
    VEC_EACH (global, unit_globals(*unit)) {
      Use *use = name_table_at(&uses, global->name);
      use->is_mentioned = true;
      use->is_defined |= global->definition != SYMBOL_UNDEFINED;
    }
  }
  return uses;
}

// The link would go on without a word if this overrides a default, such as the C library's malloc,
// or answers a weak reference.
static bool serves_the_rest(const Unit *unit, NameTable *uses) {
  VEC_EACH (global, unit_globals(unit)) {
    const Use *use = name_table_find(uses, global->name);
    if (global->definition != SYMBOL_UNDEFINED && use && use->is_mentioned &&
        (global->binding == BINDING_STRONG || !use->is_defined))
      return true;
  }
  return false;
}

typedef VEC(Whole *) Culprits; // NULL where the trouble cannot be traced

static Culprits weigh_losses(Search *search, Trial *trial) {
  Culprits culprits = {0};
  NameTable uses = find_uses(trial);
  PairMap blamed = {0};
  VEC_EACH (each, &search->audit->link->units) {
    const Unit *unit = *each;
    if (!unit->loaded || trial_loads(trial, unit))
      continue;
    Whole *whole = whole_behind(search, unit);
    if (pair_map_get_pointer(&blamed, whole))
      continue;
    if ((!unit_is_toolchain(unit) && serves_the_rest(unit, &uses)) ||
        unit_acts_unasked(search->audit, unit)) {
      pair_map_add(trial->arena, &blamed, (uintptr_t)whole, 0);
      VEC_PUSH(trial->arena, &culprits, whole);
    } else if (whole && !unit_is_shared(unit)) {
      whole->members++;
      whole->bytes += unit->member ? unit->member->size : unit->object->bytes.size;
    }
  }
  return culprits;
}

static Culprits find_culprits(Search *search, Trial *trial) {
  Culprits culprits = weigh_losses(search, trial);
  VEC_EACH (whole, &search->wholes)
    if (!(*whole)->is_needed && ((*whole)->release->impossible || !(*whole)->release->edits.count))
      VEC_PUSH(trial->arena, &culprits, *whole);
  const Objections objections =
      culprits.count ? (Objections){0} : judge(search->proposals.trial, trial, LOSE_SPARE_CODE);
  VEC_EACH (objection, &objections) {
    Whole *whole = whole_behind(search, objection->other);
    VEC_PUSH(trial->arena, &culprits, whole ? whole : whole_behind(search, objection->unit));
  }
  return culprits;
}

// Whether those that are not marked as needed have passed a trial together.
static bool settle(Search *search) {
  bool progress = true;
  for (int round = 0; round < MOST_TRIALS && progress; round++) {
    const Edits edits = release_the_rest(search);
    if (edits.count == 0)
      return false;
    Trial *trial = trial_run(search->proposals.trial, search->proposals.invocation, &edits);
    const Culprits culprits = find_culprits(search, trial);
    progress = false;
    VEC_EACH (culprit, &culprits)
      if (*culprit)
        progress = (*culprit)->is_needed = true;
    trial_free(trial);
    if (culprits.count == 0)
      return true;
  }
  return false;
}

// Registrars that something happens to refer to today still depend on the flag.
static bool guards_registrars(Search *search, const Whole *whole) {
  VEC_EACH (unit, &whole->units) {
    const Trace *trace = survey_trace(search->audit->survey, *unit);
    if (trace && trace->registrations.count)
      return true;
  }
  return false;
}

static Fix *make_fix(Search *search, const Whole *whole) {
  Arena *arena = search->arena;
  const Rewrite rewrite =
      edits_rewrite(arena, search->proposals.invocation, &whole->release->edits);
  Fix *fix = ARENA_NEW(arena, Fix);
  *fix = (Fix){.summary = whole->release->summary,
               .replace = rewrite.replace,
               .with = rewrite.with,
               .effect = "checked: no undefined symbol, and no registration or export is lost"};
  if (whole->owner)
    fix->build_edit = str_format(arena,
                                 "# if 'regaudit report' shows that no other program needs it\n"
                                 "buildozer 'remove alwayslink' %s",
                                 shell_quote(arena, whole->owner->name));
  return fix;
}

static Finding make_note(Search *search, const Whole *whole) {
  Arena *arena = search->arena;
  const char *cost =
      whole->members
          ? str_format(arena, "adds %zu member%s (%s), and nothing there registers or is exported",
                       whole->members, text_plural(whole->members), text_size(arena, whole->bytes))
          : "adds nothing (0 bytes), as it is all referenced and none of it registers";
  return (Finding){.rule = RULE_NEEDLESS_KEEP,
                   .severity = SEVERITY_NOTE,
                   .file = whole->units.items[0]->file,
                   .message = str_format(arena, "linking it whole %s", cost),
                   .owner = whole->owner ? whole->owner->name : NULL,
                   .fix = make_fix(search, whole)};
}

WholeLibraries needless_keeps_find(Audit *audit, const Invocation *invocation, Owners *owners,
                                   Findings *notes) {
  Arena *arena = audit->arena;
  Link *link = audit->link;
  Search search = {.arena = arena,
                   .audit = audit,
                   .dialect = dialect_of(&invocation->linker),
                   .whole_of = ARENA_ARRAY(arena, Whole *, link->units.count)};
  WholeLibraries libraries = {0};
  // A partial link cannot know what the final one will refer to.
  if (search.dialect && link->command->output_kind != OUTPUT_RELOCATABLE &&
      !link->problems.past_limit)
    find_wholes(&search, owners);
  if (search.wholes.count == 0)
    return libraries;
  search.proposals = (Proposals){
      .arena = arena, .invocation = invocation, .trial = trial_of_audit(audit), .link = link};
  const bool is_settled = !link->problems.list.count && settle(&search);
  VEC_EACH (each, &search.wholes) {
    const Whole *whole = *each;
    const bool needless =
        is_settled && !whole->is_needed && (whole->members || !guards_registrars(&search, whole));
    VEC_PUSH(arena, &libraries,
             (WholeLibrary){whole->owner ? whole->owner->name : whole->units.items[0]->file,
                            needless, needless ? whole->bytes : 0});
    if (needless)
      VEC_PUSH(arena, notes, make_note(&search, whole));
  }
  return libraries;
}
