// From remedies to attempts, and the order in which a goal goes through them.
#include "fix/goal.h"

#include "fix/host_exports.h"
#include "link/family.h"

static uint64_t hash_pointer(const void *pointer) {
  const uintptr_t number = (uintptr_t)pointer;
  return hash_bytes(&number, sizeof number);
}

static uint64_t hash_home(const Unit *unit) {
  if (unit && unit->kind == UNIT_LAZY_OBJECT)
    return unit->input->lazy_range;
  return unit ? hash_pointer(unit_home(unit)) : 0;
}

static uint64_t hash_subject(Link *link, const Remedy *remedy) {
  switch (remedy->kind) {
  case REMEDY_KEEP_SECTION:
    return link_fate(link, remedy->unit, remedy->place);
  case REMEDY_ADD_LIBRARY:
    return hash_bytes(remedy->path, strlen(remedy->path));
  case REMEDY_ORDER:
    return hash_pointer(unit_identity(remedy->other));
  case REMEDY_MEND_FLAG:
    return remedy->words.first;
  case REMEDY_ONE_COPY:
  case REMEDY_SHARE_SYMBOL:
    return hash_combine(hash_home(remedy->unit) + hash_home(remedy->other), remedy->symbol);
  case REMEDY_KEEP_UNIT:
  case REMEDY_DROP_UNIT:
    return hash_home(remedy->unit);
  default:
    return 0;
  }
}

uint64_t goal_group_of(Link *link, const Remedy *remedy) {
  return hash_combine(hash_pointer(NULL) + remedy->kind, hash_subject(link, remedy));
}

// The first library on the line that would load `wanted`.
static const Unit *library_that_loads(Arena *arena, const Link *link, const Unit *wanted) {
  bool *seen = ARENA_ARRAY(arena, bool, link->units.count);
  VEC_EACH (library, &link->units) {
    Units queue = {0};
    if ((*library)->kind == UNIT_LIBRARY)
      VEC_PUSH(arena, &queue, *library);
    for (size_t i = 0; i < queue.count; i++) {
      const Unit *unit = queue.items[i];
      if (unit == wanted)
        return *library;
      VEC_EACH (dependency, &unit->dependencies)
        if (!seen[(*dependency)->index]) {
          seen[(*dependency)->index] = true;
          VEC_PUSH(arena, &queue, *dependency);
        }
    }
  }
  return NULL;
}

static bool is_lazy(const Unit *unit) {
  return unit->kind == UNIT_MEMBER || unit->kind == UNIT_LAZY_OBJECT;
}

static void propose_keep_unit(Goal *goal, const Unit *unit) {
  Proposals *proposals = &goal->proposals;
  if (unit->kind == UNIT_DEPENDENCY)
    unit = library_that_loads(proposals->trial->arena, proposals->link, unit);
  // A repair can ask for any member, so it never needs the whole archive.
  if (unit && unit->member && proposals->trial->excerpts)
    return;
  if (unit && is_lazy(unit))
    goal->dialect->keep_archive(proposals, unit);
  else if (unit && unit->kind == UNIT_LIBRARY)
    goal->dialect->keep_library(proposals, unit);
}

// An archive that cannot be linked whole is added plainly; the next round asks for its member.
static void propose_add_library(Goal *goal, const char *path) {
  Proposals *proposals = &goal->proposals;
  const bool is_archive = loader_open(proposals->link->loader, path)->kind == FILE_ARCHIVE;
  if (!is_archive || !proposals->trial->excerpts)
    goal->dialect->add_library(proposals, path, is_archive);
  if (is_archive)
    attempt_append(
        proposals, propose(proposals, FIX_OTHER, "add %s", short_name(path)),
        pieces_of_input(proposals->arena, proposals_library_word(proposals, path, false)));
}

static void ask_dialect(Goal *goal, void (*propose_for)(Proposals *, const Remedy *)) {
  if (propose_for)
    propose_for(&goal->proposals, goal_remedy(goal));
}

void goal_propose(Goal *goal) {
  const Remedy *remedy = goal_remedy(goal);
  switch (remedy->kind) {
  case REMEDY_KEEP_UNIT:
    propose_keep_unit(goal, remedy->unit);
    break;
  case REMEDY_KEEP_SECTION:
    ask_dialect(goal, goal->dialect->keep_section);
    break;
  case REMEDY_READ_IR:
    ask_dialect(goal, goal->dialect->read_ir);
    break;
  case REMEDY_ADD_LIBRARY:
    propose_add_library(goal, remedy->path);
    break;
  case REMEDY_SERVE_MODULE:
    propose_serving_modules(goal);
    break;
  case REMEDY_SHARE_SYMBOL:
    propose_exporting_copy(goal);
    ask_dialect(goal, goal->dialect->share_symbol);
    propose_one_copy(goal);
    break;
  case REMEDY_ONE_COPY:
    propose_one_copy(goal);
    break;
  case REMEDY_ORDER:
    propose_order(goal);
    break;
  case REMEDY_DROP_UNIT:
    propose_drop_unit(goal);
    break;
  case REMEDY_MEND_FLAG:
    ask_dialect(goal, goal->dialect->mend_flag);
    break;
  case REMEDY_NONE:
    break;
  }
}

static Attempt *next_proposal(Goal *goal) {
  while (goal->next < goal->proposals.attempts.count) {
    Attempt *attempt = goal->proposals.attempts.items[goal->next++];
    if (!attempt->impossible && (!attempt->for_order || goal->failed_on_order))
      return attempt;
  }
  return NULL;
}

// If some findings yield to no attempt, the others are still worth mending.
static bool abandon_hopeless_targets(Goal *goal) {
  size_t hopeless = 0;
  size_t hopeful = 0;
  VEC_EACH (target, &goal->targets) {
    hopeless += !target->abandoned && !target->ever_mended;
    hopeful += !target->abandoned && target->ever_mended;
  }
  VEC_EACH (target, &goal->targets)
    target->abandoned |= hopeful && !target->ever_mended;
  return hopeless && hopeful;
}

void goal_advance(Goal *goal) {
  const Remedy *remedy = goal_remedy(goal);
  const bool has_members = remedy->kind == REMEDY_KEEP_UNIT && is_lazy(remedy->unit);
  const bool wants_narrow = has_members && goal->narrow_first;
  goal->repairs = (Attempt){0};
  goal->repair_count = 0;
  goal->narrow_first = false;
  goal->attempt = wants_narrow ? goal_narrow_attempt(goal, false) : NULL;
  goal->is_narrow = goal->attempt != NULL;
  if (!goal->attempt)
    goal->attempt = next_proposal(goal);
  if (!goal->attempt && has_members && goal->next++ == goal->proposals.attempts.count) {
    goal->attempt = goal_narrow_attempt(goal, true);
    goal->is_narrow = true;
  }
  if (!goal->attempt && !has_members && abandon_hopeless_targets(goal)) {
    goal->next = 0;
    goal->attempt = next_proposal(goal);
  }
}
