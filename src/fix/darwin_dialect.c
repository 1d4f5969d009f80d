// The cures of ld64 and ld64.lld. A library is rewritten where it is first named: both linkers
// ignore a second mention of the same path, and link the members twice if it is spelled
// differently.
#include "fix/dialect.h"

#include "command/darwin/spellings.h"
#include "link/darwin/darwin.h"

static EditPieces want_symbol(Arena *arena, const char *symbol) {
  return OPTIONS(arena, "-u", symbol);
}

static EditPieces whole_archive(const Proposals *proposals, const char *path) {
  return OPTIONS(proposals->arena, "-force_load", path);
}

static const DarwinInput *naming_of(const Proposals *proposals, const Input *input) {
  return darwin_input(proposals->link->command, input);
}

static Attempt *propose_without(Proposals *proposals, const char *name, const char *summary) {
  Attempt *attempt = propose(proposals, FIX_OTHER, "%s", summary);
  attempt->impossible = !darwin_flag(proposals->link->command, name);
  VEC_EACH (flag, &proposals->link->command->darwin->flags)
    if (str_equal(flag->name, name))
      attempt_replace(proposals, attempt, flag->words, NO_PIECES);
  return attempt;
}

static bool is_editable(const Proposals *proposals, const Input *input) {
  return !input->script && proposals_can_edit(proposals, input->words);
}

// An autolinked library has no mention on the line.
static const Input *first_mention(Proposals *proposals, const Unit *unit) {
  const InputList mentions = trial_mentions(proposals->trial, unit);
  return mentions.count ? mentions.items[0] : unit->input;
}

// Puts `words` in place of the first mention, and removes the later ones that ask for the same. A
// mention that is not the user's own, as in a file list, stays: the new one in front of it wins.
static void rewrite_mentions(Proposals *proposals, Attempt *attempt, const Unit *unit,
                             EditPieces words) {
  const InputList mentions = trial_mentions(proposals->trial, unit);
  const Input *first = first_mention(proposals, unit);
  if (is_editable(proposals, first))
    attempt_replace(proposals, attempt, first->words, words);
  else
    attempt_insert(proposals, attempt, first->words, words);
  for (size_t i = 1; i < mentions.count; i++) {
    const Linkage linkage = naming_of(proposals, mentions.items[i])->linkage;
    if ((linkage == LINKAGE_FORCED || linkage == LINKAGE_NEEDED) &&
        is_editable(proposals, mentions.items[i]))
      attempt_replace(proposals, attempt, mentions.items[i]->words, NO_PIECES);
  }
}

static void keep_lazy_range(Proposals *proposals, const Unit *unit) {
  Attempt *attempt = propose(proposals, FIX_KEEP_ARCHIVE,
                             "take the --start-lib and --end-lib around %s away", unit->file);
  const DarwinFlag *start = NULL;
  const DarwinFlag *end = NULL;
  VEC_EACH (flag, &proposals->link->command->darwin->flags) {
    const bool is_before = flag->words.first < unit->input->words.first;
    if (is_before && str_equal(flag->name, "--start-lib"))
      start = flag;
    if (!is_before && !end && str_equal(flag->name, "--end-lib"))
      end = flag;
  }
  attempt->impossible = !start;
  if (start)
    attempt_replace(proposals, attempt, start->words, NO_PIECES);
  if (end)
    attempt_replace(proposals, attempt, end->words, NO_PIECES);
}

// -ObjC is the cure that Apple's users know, and it takes no more than the runtime needs.
static void keep_archive(Proposals *proposals, const Unit *unit) {
  Arena *arena = proposals->arena;
  if (!proposals->link->command->darwin->objc && darwin_is_objc_member(unit))
    propose_options(proposals, OPTIONS(arena, "-ObjC"),
                    "load every member that has an Objective-C class or category, with -ObjC");
  if (!unit->member) {
    keep_lazy_range(proposals, unit);
    return;
  }
  const char *path = first_mention(proposals, unit)->path;
  rewrite_mentions(proposals, propose(proposals, FIX_KEEP_ARCHIVE, "link %s whole", path), unit,
                   whole_archive(proposals, path));
}

// The option that keeps a dylib, found in the same way as before.
static EditPieces needed_words(Proposals *proposals, const Input *input) {
  Arena *arena = proposals->arena;
  const DarwinInput *named = naming_of(proposals, input);
  if (!named || !input->searched)
    return OPTIONS(arena, "-needed_library", input->path);
  const char *option = darwin_option_for(named->naming, LINKAGE_NEEDED);
  return named->naming == NAMING_LIBRARY
             ? OPTIONS(arena, str_format(arena, "%s%s", option, named->name))
             : OPTIONS(arena, option, named->name);
}

// A weak or re-exported library keeps its own mention, since the new one cannot say that too.
static void keep_library(Proposals *proposals, const Unit *unit) {
  const Input *first = first_mention(proposals, unit);
  const DarwinInput *named = naming_of(proposals, first);
  if (named && named->linkage != LINKAGE_PLAIN && named->linkage != LINKAGE_FORCED) {
    propose_without(proposals, "-dead_strip_dylibs", "take out -dead_strip_dylibs");
    return;
  }
  const EditPieces words = needed_words(proposals, first);
  Attempt *attempt =
      propose(proposals, FIX_KEEP_LIBRARY, "keep %s with %s", unit->file, words.items[0].text);
  rewrite_mentions(proposals, attempt, unit, words);
}

static void add_library(Proposals *proposals, const char *path, bool is_archive) {
  attempt_append(proposals, propose(proposals, FIX_ADD_LIBRARY, "add %s, and keep it", path),
                 OPTIONS(proposals->arena, is_archive ? "-force_load" : "-needed_library", path));
}

static void release_archive(Proposals *proposals, const Unit *unit) {
  if (proposals->link->command->darwin->all_load) {
    propose_without(proposals, "-all_load", "take out -all_load");
    return;
  }
  Attempt *attempt = propose(proposals, FIX_OTHER, "stop linking %s whole", unit->file);
  const InputList mentions = trial_mentions(proposals->trial, unit);
  VEC_EACH (mention, &mentions)
    if ((*mention)->whole_archive)
      attempt_replace(proposals, attempt, (*mention)->words,
                      pieces_of_input(proposals->arena, (*mention)->path));
}

static void keep_section(Proposals *proposals, const Remedy *remedy) {
  if (link_fate(proposals->link, remedy->unit, remedy->place) == FATE_COLLECTED)
    propose_without(proposals, "-dead_strip", "switch dead stripping off")->advice =
        "better: leave -dead_strip on, and mark the entries __attribute__((used))";
}

// The flag names a library of the other kind, or one that the line has named before.
static void mend_flag(Proposals *proposals, const Remedy *remedy) {
  if (unit_is_shared(remedy->unit))
    keep_library(proposals, remedy->unit);
  else
    keep_archive(proposals, remedy->unit);
}

const Dialect darwin_dialect = {.want_symbol = want_symbol,
                                .whole_archive = whole_archive,
                                .keep_archive = keep_archive,
                                .keep_library = keep_library,
                                .add_library = add_library,
                                .release_archive = release_archive,
                                .keep_section = keep_section,
                                .mend_flag = mend_flag};
