// The narrow way to keep members: each is asked for by a symbol of its own. A repair also has a way
// for those that have none, which a person could not paste: see excerpt.h.
#include "code/runtime.h"
#include "code/target.h"
#include "fix/goal.h"

enum {
  MOST_NAMED = 3
};

// Such as __x86.get_pc_thunk.ax and __llvm_profile_filename, which are strong but in a group, or a
// local that ThinLTO has promoted to f.llvm.123.
static bool is_the_compilers(Object *object, const Global *global, const char *name) {
  if (strchr(name, '.') || str_starts_with(name, "__llvm_"))
    return true;
  if (object->format != FORMAT_ELF || global->symbol == NO_INDEX)
    return false;
  const Contents *contents = object_contents(object);
  return object->damaged || symbol_is_vague(object, &contents->symbols.items[global->symbol]);
}

// A weak symbol, or an instance of the standard library's templates, is there by the compiler's
// choice. With other flags it is gone, or another object has it too, and the -u silently does
// nothing. A word that starts with @ would be read as a response file.
static bool is_dependable(Object *object, const Global *global, const char *name) {
  const char *plain = object_plain_name(object, name);
  return global->definition == SYMBOL_DEFINED && global->binding == BINDING_STRONG &&
         !global->version_hidden && name[0] != '@' && !runtime_is_name(plain) &&
         !is_the_compilers(object, global, plain);
}

static bool leads_to(Link *link, Name name, const Unit *unit) {
  const Unit *definer = link_bind(link, NULL, name).unit;
  return (definer ? definer : link_dropped_definer(link, name).unit) == unit;
}

const char *unit_own_symbol(Link *link, const Unit *unit) {
  const char *best = NULL;
  VEC_EACH (global, unit_globals(unit)) {
    const char *name = names_text(loader_names(link->loader), global->name);
    if ((!best || strlen(name) < strlen(best)) && is_dependable(unit_object(unit), global, name) &&
        leads_to(link, global->name, unit))
      best = name;
  }
  return best;
}

static void link_excerpt(Goal *goal, Proposals *proposals, Attempt *attempt,
                         const UnitList *members) {
  const char *path = excerpt_write(proposals->trial->excerpts, proposals->link, members);
  attempt->impossible |= !path;
  if (!path)
    return;
  const Unit *unit = members->items[0];
  const Input *first = trial_mentions(proposals->trial, unit).items[0];
  EditPieces pieces = goal->dialect->whole_archive(proposals, path);
  if (goal->placement == PLACE_BEFORE) {
    attempt_insert(proposals, attempt, first->words, pieces);
    return;
  }
  const char *archive = unit->file;
  if (goal->dialect->search_again)
    pieces = pieces_join(proposals->arena, pieces,
                         goal->dialect->search_again(proposals, first, &(Strings){&archive, 1, 0}));
  attempt_follow(proposals, attempt, goal->placement == PLACE_LAST ? (WordSpan){0} : first->words,
                 pieces);
}

void attempt_ask_for(Goal *goal, Proposals *proposals, Attempt *attempt, const UnitList *units) {
  Arena *arena = proposals->arena;
  EditPieces options = {0};
  UnitList copied = {0};
  VEC_EACH (each, units) {
    const Unit *unit = *each;
    // A -u leaves a member where its archive stands.
    const char *symbol =
        goal->placement == PLACE_LAST ? NULL : unit_own_symbol(proposals->link, unit);
    const EditPieces option = symbol ? goal->dialect->want_symbol(arena, symbol) : NO_PIECES;
    VEC_EACH (piece, &option) {
      VEC_PUSH(arena, &options, *piece);
      VEC_PUSH(arena, &attempt->options, piece->text);
    }
    if (!symbol && unit->member)
      VEC_PUSH(arena, &copied, unit);
    else if (!symbol)
      attempt_append(proposals, attempt, attempt_take(proposals, attempt, unit->input->words));
  }
  if (options.count)
    attempt_insert(proposals, attempt, units->items[0]->input->words, options);
  if (copied.count)
    link_excerpt(goal, proposals, attempt, &copied);
}

bool can_ask_for(const Proposals *proposals, const Unit *unit) {
  return unit_own_symbol(proposals->link, unit) ||
         (proposals->trial->excerpts && unit_object(unit) &&
          (unit->member || proposals_can_edit(proposals, unit->input->words)));
}

static const char *describe_request(const Proposals *proposals, const UnitList *units) {
  Arena *arena = proposals->arena;
  const Unit *first = units->items[0];
  const char *home = first->member ? str_format(arena, " of %s", short_name(first->file)) : "";
  if (!proposals->trial->excerpts)
    return units->count == 1
               ? str_format(arena, "ask for %s by one of its symbols", unit_describe(arena, first))
               : str_format(arena, "ask for %zu members%s by their symbols", units->count, home);
  if (units->count > MOST_NAMED)
    return str_format(arena, "link %zu members%s", units->count, home);
  Strings names = {0};
  VEC_EACH (unit, units)
    VEC_PUSH(arena, &names, (*unit)->member ? (*unit)->member->name : (*unit)->file);
  return str_format(arena, "link %s%s", strings_join(arena, &names, ", "), home);
}

Attempt *goal_narrow_attempt(Goal *goal, bool partly) {
  Proposals scratch = goal->proposals;
  scratch.attempts = (Attempts){0};
  UnitList units = {0};
  PairMap asked = {0};
  VEC_EACH (target, &goal->targets) {
    const Unit *unit = target->finding->remedy.unit;
    const bool possible = !target->abandoned && can_ask_for(&scratch, unit);
    if (!possible && !partly)
      return NULL;
    target->abandoned = !possible;
    if (possible && pair_map_add(scratch.arena, &asked, (uintptr_t)unit, 0))
      VEC_PUSH(scratch.arena, &units, unit);
  }
  if (units.count == 0)
    return NULL;
  Attempt *attempt = propose(&scratch, FIX_ADD_OPTIONS, "%s", describe_request(&scratch, &units));
  attempt_ask_for(goal, &scratch, attempt, &units);
  return attempt->impossible ? NULL : attempt;
}
