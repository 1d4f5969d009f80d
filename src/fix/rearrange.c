// Attempts that only remove, replace or move inputs, and so are the same for every linker.
#include "fix/goal.h"

// Whether some words name this input and nothing else.
static bool stands_alone(const Input *input) {
  return input && !input->script && input->words.count;
}

// Removes the mentions from number `first` on.
static void remove_mentions(Proposals *proposals, Attempt *attempt, const Unit *unit,
                            size_t first) {
  const InputList mentions = trial_mentions(proposals->trial, unit);
  attempt->impossible |= mentions.count <= first;
  for (size_t i = first; i < mentions.count; i++) {
    attempt->impossible |= !stands_alone(mentions.items[i]);
    attempt_replace(proposals, attempt, mentions.items[i]->words, NO_PIECES);
  }
}

static void propose_removal(Proposals *proposals, const Unit *unit) {
  Attempt *attempt =
      propose(proposals, FIX_REMOVE_INPUT, "take %s off the line", short_name(unit->file));
  attempt->removed = str_copy(proposals->arena, unit->file);
  remove_mentions(proposals, attempt, unit, 0);
}

static void propose_shared_copy(Proposals *proposals, const Unit *copy, const Unit *library) {
  if (!stands_alone(copy->input))
    return;
  const Input *first = trial_mentions(proposals->trial, copy).items[0];
  const EditPieces word = pieces_of_input(
      proposals->arena, proposals_library_word(proposals, library->file, first->static_only));
  // Under -Bstatic a shared library is refused even by its path.
  const WordSpan place = first->static_only ? (WordSpan){0} : first->words;
  Attempt *swap = propose(proposals, FIX_OTHER, "link %s in place of %s", short_name(library->file),
                          short_name(copy->file));
  attempt_insert(proposals, swap, place, word);
  remove_mentions(proposals, swap, copy, 0);
  attempt_insert(proposals,
                 propose(proposals, FIX_OTHER, "put %s before %s", short_name(library->file),
                         short_name(copy->file)),
                 first->words, word);
}

static void propose_release(Goal *goal, const Unit *unit) {
  if (unit->member && unit->input->whole_archive && goal->dialect->release_archive)
    goal->dialect->release_archive(&goal->proposals, unit);
}

static bool comes_later(const Unit *unit, const Unit *other) {
  return unit->index > other->index;
}

// The static copy goes before a shared one, which other libraries may need too; of equals, the
// later one.
void propose_one_copy(Goal *goal) {
  Proposals *proposals = &goal->proposals;
  const Unit *spare = goal_remedy(goal)->unit;
  const Unit *kept = goal_remedy(goal)->other ? goal_remedy(goal)->other : spare;
  if (unit_is_shared(spare) == unit_is_shared(kept) ? comes_later(kept, spare)
                                                    : unit_is_shared(spare)) {
    const Unit *swapped = spare;
    spare = kept;
    kept = swapped;
  }
  if (unit_home(spare) == unit_home(kept)) {
    remove_mentions(proposals,
                    propose(proposals, FIX_OTHER, "name %s only once", short_name(spare->file)),
                    spare, 1);
    propose_release(goal, spare);
    return;
  }
  const bool replaceable = unit_is_shared(kept) && !kept->dlopened && !unit_is_shared(spare);
  if (!replaceable || kept->kind == UNIT_LIBRARY)
    propose_removal(proposals, spare);
  if (replaceable)
    propose_shared_copy(proposals, spare, kept);
  propose_removal(proposals, kept);
  propose_release(goal, spare);
  propose_release(goal, kept);
}

static void propose_move(Proposals *proposals, const Unit *unit, bool before, const Unit *place) {
  if (!stands_alone(unit->input) || !place->input || unit->input == place->input)
    return;
  Attempt *attempt = propose(proposals, FIX_OTHER, "move %s %s %s", short_name(unit->file),
                             before ? "before" : "after", short_name(place->file));
  const EditPieces words = attempt_take(proposals, attempt, unit->input->words);
  attempt_wrap(proposals, attempt, place->input->words, before ? words : NO_PIECES,
               before ? NO_PIECES : words);
}

static void propose_moving_targets(Goal *goal, const Unit *leader) {
  Proposals *proposals = &goal->proposals;
  Attempt *attempt = propose(
      proposals, FIX_OTHER, "move %s after %s",
      goal->targets.count == 1 ? goal_remedy(goal)->unit->file : "the registrars", leader->file);
  EditPieces words = {0};
  PairMap moved = {0};
  VEC_EACH (target, &goal->targets) {
    const Input *input = target->finding->remedy.unit->input;
    void **slot = pair_map_slot_pointer(proposals->arena, &moved, input);
    attempt->impossible |= !stands_alone(input) || input == leader->input;
    if (attempt->impossible || *slot)
      continue;
    *slot = goal;
    const EditPieces taken = attempt_take(proposals, attempt, input->words);
    VEC_EACH (piece, &taken)
      VEC_PUSH(proposals->arena, &words, *piece);
  }
  attempt_wrap(proposals, attempt, leader->input->words, NO_PIECES, words);
}

// An archive in front gives up nothing unless something has asked for it by then.
void propose_asking_first(Goal *goal, Proposals *proposals, const Unit *leader,
                          const Unit *earliest) {
  const char *symbol = leader->member ? unit_own_symbol(proposals->link, leader) : NULL;
  if (!symbol || !earliest->input)
    return;
  Arena *arena = proposals->arena;
  Attempt *attempt = propose(proposals, FIX_OTHER, "bring in %s before %s",
                             unit_describe(arena, leader), unit_describe(arena, earliest));
  EditPieces words = goal->dialect->want_symbol(arena, symbol);
  if (leader->input != earliest->input)
    words =
        pieces_join(arena, words,
                    pieces_of_input(arena, proposals_library_word(proposals, leader->file,
                                                                  earliest->input->static_only)));
  attempt_wrap(proposals, attempt, earliest->input->words, words, NO_PIECES);
}

// Shared libraries and GCC's LTO code start in the reverse of their order, so that is tried too.
void propose_order(Goal *goal) {
  const Unit *leader = goal_remedy(goal)->other;
  const Unit *earliest = goal_remedy(goal)->unit;
  const Unit *latest = earliest;
  if (!leader->input)
    return;
  VEC_EACH (target, &goal->targets) {
    const Unit *unit = target->finding->remedy.unit;
    earliest = comes_later(earliest, unit) ? unit : earliest;
    latest = comes_later(unit, latest) ? unit : latest;
  }
  if (comes_later(leader, earliest)) {
    propose_move(&goal->proposals, leader, true, earliest);
    propose_moving_targets(goal, leader);
  }
  propose_asking_first(goal, &goal->proposals, leader, earliest);
  if (comes_later(latest, leader))
    propose_move(&goal->proposals, leader, false, latest);
}

// An object or a library that the user named is there on purpose; a swept-in member may not be.
void propose_drop_unit(Goal *goal) {
  propose_release(goal, goal_remedy(goal)->unit);
}
