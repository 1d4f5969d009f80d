// The cures of GNU ld, gold, lld and mold. A library is always rewritten where it is first named:
// a second mention is ignored by mold, and makes the others link members twice.
#include "fix/dialect.h"

#include "command/gnu/gnu.h"
#include "link/family.h"
#include "rules/whole_range.h"

static EditPieces want_symbol(Arena *arena, const char *symbol) {
  return OPTIONS(arena, "-u", symbol);
}

// lld's MinGW driver has no --push-state.
static bool has_push_state(const Proposals *proposals) {
  return proposals->link->command->linker.kind != LINKER_MINGW_LLD;
}

static EditPieces opening(const Proposals *proposals, const char *flag) {
  return has_push_state(proposals) ? OPTIONS(proposals->arena, "--push-state", flag)
                                   : OPTIONS(proposals->arena, flag);
}

static EditPieces closing(const Proposals *proposals, const char *flag) {
  if (has_push_state(proposals))
    return OPTIONS(proposals->arena, "--pop-state");
  const char *positive = str_after(flag, "--no-");
  return OPTIONS(proposals->arena, positive ? str_format(proposals->arena, "--%s", positive)
                                            : str_format(proposals->arena, "--no-%s", flag + 2));
}

static EditPieces enclosed(const Proposals *proposals, const char *flag, EditPieces inputs) {
  return pieces_join(proposals->arena,
                     pieces_join(proposals->arena, opening(proposals, flag), inputs),
                     closing(proposals, flag));
}

static EditPieces whole_archive(const Proposals *proposals, const char *path) {
  return enclosed(proposals, "--whole-archive", pieces_of_input(proposals->arena, path));
}

static EditPieces library_word(const Proposals *proposals, const char *path, bool static_only) {
  return pieces_of_input(proposals->arena, proposals_library_word(proposals, path, static_only));
}

// Flags around a script would reach all that it names, and lose against its AS_NEEDED. There, and
// where the driver names the library, it gets a mention of its own in front.
static void put_under(Proposals *proposals, Attempt *attempt, const Input *input,
                      const char *flag) {
  if (!input->script && proposals_can_edit(proposals, input->words))
    attempt_wrap(proposals, attempt, input->words, opening(proposals, flag),
                 closing(proposals, flag));
  else
    attempt_insert(proposals, attempt, input->words,
                   enclosed(proposals, flag, pieces_of_input(proposals->arena, input->path)));
}

static void remove_flag(Proposals *proposals, Attempt *attempt, const GnuFlag *flag) {
  if (flag)
    attempt_replace(proposals, attempt, flag->words, NO_PIECES);
}

// The index of the first flag that stands after `word`.
static size_t first_flag_after(const GnuOptions *gnu, uint32_t word) {
  size_t low = 0;
  for (size_t high = gnu->flags.count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (gnu->flags.items[middle].words.first > word)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static void keep_lazy_range(Proposals *proposals, const Unit *unit) {
  const GnuOptions *gnu = proposals->link->command->gnu;
  Attempt *attempt =
      propose(proposals, FIX_KEEP_ARCHIVE, "take the --start-lib and --end-lib around %s away",
              short_name(unit->file));
  const size_t after = first_flag_after(gnu, unit->input->words.first);
  size_t start = after;
  while (start > 0 && gnu->flags.items[start - 1].kind != GNU_START_LIB)
    start--;
  size_t end = after;
  while (end < gnu->flags.count && gnu->flags.items[end].kind != GNU_END_LIB)
    end++;
  remove_flag(proposals, attempt, start > 0 ? &gnu->flags.items[start - 1] : NULL);
  remove_flag(proposals, attempt, end < gnu->flags.count ? &gnu->flags.items[end] : NULL);
}

// Where a later mention already asks for the right thing, those before it are in the way.
static void propose_dropping_earlier_mentions(Proposals *proposals, const Unit *unit,
                                              FixKind kind) {
  const InputList mentions = trial_mentions(proposals->trial, unit);
  size_t good = 0;
  while (good < mentions.count &&
         (unit->member ? !mentions.items[good]->whole_archive : mentions.items[good]->as_needed))
    good++;
  if (good == 0 || good == mentions.count)
    return;
  Attempt *attempt =
      propose(proposals, kind, "take out the earlier mention of %s", short_name(unit->file));
  for (size_t i = 0; i < good; i++) {
    attempt->impossible |= mentions.items[i]->script != NULL;
    attempt_replace(proposals, attempt, mentions.items[i]->words, NO_PIECES);
  }
}

static void keep_archive(Proposals *proposals, const Unit *unit) {
  if (!unit->member) {
    keep_lazy_range(proposals, unit);
    return;
  }
  const Input *first = trial_mentions(proposals->trial, unit).items[0];
  propose_dropping_earlier_mentions(proposals, unit, FIX_KEEP_ARCHIVE);
  put_under(proposals,
            propose(proposals, FIX_KEEP_ARCHIVE, "link %s whole", short_name(unit->file)), first,
            "--whole-archive");
  // Its registrars then run after all else, and so after their registry's constructor.
  Attempt *last = propose(proposals, FIX_OTHER, "link %s whole, and last", short_name(unit->file));
  last->for_order = true;
  last->impossible = first->script != NULL;
  attempt_append(
      proposals, last,
      enclosed(proposals, "--whole-archive", attempt_take(proposals, last, first->words)));
}

static void keep_library(Proposals *proposals, const Unit *unit) {
  propose_dropping_earlier_mentions(proposals, unit, FIX_KEEP_LIBRARY);
  put_under(
      proposals,
      propose(proposals, FIX_KEEP_LIBRARY, "keep %s with --no-as-needed", short_name(unit->file)),
      trial_mentions(proposals->trial, unit).items[0], "--no-as-needed");
}

static void add_library(Proposals *proposals, const char *path, bool is_archive) {
  attempt_append(proposals,
                 propose(proposals, FIX_ADD_LIBRARY, "add %s, and keep it", short_name(path)),
                 enclosed(proposals, is_archive ? "--whole-archive" : "--no-as-needed",
                          library_word(proposals, path, false)));
}

// If that leaves a pair around nothing, the next round tidies it.
static void release_archive(Proposals *proposals, const Unit *unit) {
  Attempt *attempt = propose(proposals, FIX_OTHER, "stop linking %s whole", short_name(unit->file));
  const InputList mentions = trial_mentions(proposals->trial, unit);
  VEC_EACH (mention, &mentions)
    if ((*mention)->whole_archive)
      attempt_wrap(proposals, attempt, (*mention)->words, opening(proposals, "--no-whole-archive"),
                   closing(proposals, "--no-whole-archive"));
}

static const GnuFlag *last_flag(const Proposals *proposals, GnuFlagKind kind) {
  const GnuFlag *found = NULL;
  VEC_EACH (flag, &proposals->link->command->gnu->flags)
    found = flag->kind == kind ? flag : found;
  return found;
}

// In place of the opposite flag if the user wrote one, or else at the end.
static Attempt *propose_opposite(Proposals *proposals, GnuFlagKind kind, EditPieces options,
                                 const char *summary) {
  Attempt *attempt = propose_options(proposals, options, summary);
  const GnuFlag *flag = last_flag(proposals, kind);
  if (flag && proposals_can_edit(proposals, flag->words)) {
    attempt->edits.count = 0;
    attempt_replace(proposals, attempt, flag->words, options);
  }
  return attempt;
}

static void keep_section(Proposals *proposals, const Remedy *remedy) {
  Arena *arena = proposals->arena;
  const Command *command = proposals->link->command;
  const Fate fate = link_fate(proposals->link, remedy->unit, remedy->place);
  const char *name =
      object_contents(unit_native(remedy->unit))->sections.items[remedy->place.section].name;
  if (fate == FATE_NEVER_RUN &&
      !link_explain_loss(proposals->link, remedy->unit, remedy->place.section).reason) {
    const char *advice = "better: compile it so that its constructors go into .init_array";
    propose_linker(proposals, "bfd", advice);
    propose_linker(proposals, "gold", advice);
  }
  if (fate != FATE_COLLECTED)
    return;
  if (!strchr(name, '.') &&
      (command->linker.kind == LINKER_LLD || command->gnu->start_stop_gc == SETTING_ON))
    propose_opposite(proposals, GNU_START_STOP_GC, OPTIONS(arena, "-z", "nostart-stop-gc"),
                     "let __start_ and __stop_ symbols keep their sections");
  Attempt *attempt =
      propose_opposite(proposals, GNU_GC_SECTIONS, OPTIONS(arena, "--no-gc-sections"),
                       "switch section garbage collection off");
  attempt->stops_collection = true;
}

static void read_ir(Proposals *proposals, const Remedy *remedy) {
  if (unit_object(remedy->unit)->lto == LTO_BITCODE) {
    propose_linker(proposals, "lld", NULL);
    return;
  }
  propose_linker(proposals, "bfd", NULL);
  propose_linker(proposals, "gold", NULL);
}

static void propose_without(Proposals *proposals, GnuFlagKind kind) {
  const GnuFlag *flag = last_flag(proposals, kind);
  if (flag)
    remove_flag(proposals,
                propose(proposals, FIX_OTHER, "take out %s",
                        proposals->link->command->words.items[flag->words.first].text),
                flag);
}

// A static variable that is shared without its guard would be constructed once for each module.
static void share_symbol(Proposals *proposals, const Remedy *remedy) {
  Arena *arena = proposals->arena;
  const Names *names = loader_names(proposals->link->loader);
  const char *symbol = names_text(names, remedy->symbol);
  const char *guard = str_starts_with(symbol, "_Z") ? str_format(arena, "_ZGV%s", symbol + 2) : "";
  EditPieces options = OPTIONS(arena, str_format(arena, "--export-dynamic-symbol=%s", symbol));
  if (guard[0] && names_find(names, guard))
    options = pieces_join(arena, options,
                          OPTIONS(arena, str_format(arena, "--export-dynamic-symbol=%s", guard)));
  if (remedy->symbol)
    propose_options(proposals, options,
                    str_format(arena, "export %s", demangle(arena, symbol, DETAIL_NAME)));
  propose_without(proposals, GNU_SYMBOLIC);
  propose_without(proposals, GNU_EXCLUDE_LIBS);
}

static void remove_range(Proposals *proposals, Attempt *attempt, const WholeRange *range) {
  remove_flag(proposals, attempt, range->open);
  // The --pop-state stays if it ends other flags too.
  if (range->push || (range->close && range->close->kind == GNU_NO_WHOLE_ARCHIVE)) {
    remove_flag(proposals, attempt, range->push);
    remove_flag(proposals, attempt, range->close);
  }
}

// The --whole-archive that reaches `input`, if it can go; else NULL.
static const WholeRange *spare_range(Proposals *proposals, const Input *input, Release *release) {
  const Command *command = proposals->link->command;
  size_t index = first_flag_after(command->gnu, input->words.first);
  while (index > 0 && command->gnu->flags.items[index - 1].kind != GNU_WHOLE_ARCHIVE)
    index--;
  if (index == 0)
    return NULL;
  void **slot = pair_map_slot(proposals->arena, &release->ranges, index, 0);
  if (!*slot) {
    WholeRange *range = *slot = ARENA_NEW(proposals->arena, WholeRange);
    *range = whole_range_at(proposals->link, index - 1);
    for (size_t i = range->open->next_input; range->close && i < range->close->next_input; i++) {
      const Input *inside = &command->inputs.items[i];
      if (inside->whole_archive && !pair_map_get_pointer(&release->inputs, inside) &&
          loader_open(proposals->link->loader, inside->path)->kind == FILE_ARCHIVE)
        range->close = NULL;
    }
  }
  const WholeRange *range = *slot;
  return range->close && input < command->inputs.items + range->close->next_input ? range : NULL;
}

void gnu_release_inputs(Proposals *proposals, Attempt *attempt, const InputList *inputs,
                        Release *release) {
  const bool are_objects =
      loader_open(proposals->link->loader, inputs->items[0]->path)->kind == FILE_OBJECT;
  VEC_EACH (each, inputs) {
    const Input *input = *each;
    const WholeRange *range = input->whole_archive ? spare_range(proposals, input, release) : NULL;
    attempt->impossible |= input->script != NULL;
    if (range)
      remove_range(proposals, attempt, range);
    else if (input->whole_archive && !are_objects)
      put_under(proposals, attempt, input, "--no-whole-archive");
  }
  if (!are_objects)
    return;
  const Input *last = VEC_LAST(inputs);
  attempt->impossible |= last != inputs->items[0] + inputs->count - 1;
  attempt_wrap(proposals, attempt, inputs->items[0]->words,
               OPTIONS(proposals->arena, "--start-lib"), NO_PIECES);
  attempt_wrap(proposals, attempt, last->words, NO_PIECES, OPTIONS(proposals->arena, "--end-lib"));
}

// If the link lacks a symbol that an archive on the line has, the flag was meant for that archive.
static void propose_moving_range(Proposals *proposals, const WholeRange *range) {
  const Unit *member = missed_member(proposals->link);
  if (!member)
    return;
  Attempt *attempt =
      propose(proposals, FIX_OTHER, "move --whole-archive to %s", short_name(member->file));
  remove_range(proposals, attempt, range);
  put_under(proposals, attempt, member->input, "--whole-archive");
}

static void mend_range(Proposals *proposals, const WholeRange *range) {
  if (range->leaked && range->archives) {
    attempt_insert(proposals,
                   propose(proposals, FIX_OTHER, "end --whole-archive after your own libraries"),
                   range->leaked->words, OPTIONS(proposals->arena, "--no-whole-archive"));
    return;
  }
  propose_moving_range(proposals, range);
  remove_range(proposals,
               propose(proposals, FIX_REMOVE_FLAG, "take out the --whole-archive that %s",
                       range->leaked ? "never ends" : "does nothing"),
               range);
}

// The flag is a --whole-archive, or with a unit, a -u that was meant to keep that library.
static void mend_flag(Proposals *proposals, const Remedy *remedy) {
  if (remedy->unit) {
    dialect_of(&proposals->link->command->linker)->keep_library(proposals, remedy->unit);
    return;
  }
  const size_t index = first_flag_after(proposals->link->command->gnu, remedy->words.first) - 1;
  const WholeRange range = whole_range_at(proposals->link, index);
  mend_range(proposals, &range);
}

static EditPieces search_again(Proposals *proposals, const Input *place, const Strings *paths) {
  Arena *arena = proposals->arena;
  EditPieces pieces = {0};
  VEC_EACH (path, paths)
    VEC_PUSH(arena, &pieces, library_word(proposals, *path, place->static_only).items[0]);
  // Groups do not nest, and need not.
  if (paths->count > 1 && !place->group)
    pieces = pieces_join(arena, pieces_join(arena, OPTIONS(arena, "--start-group"), pieces),
                         OPTIONS(arena, "--end-group"));
  return pieces;
}

const Dialect gnu_dialect = {.want_symbol = want_symbol,
                             .whole_archive = whole_archive,
                             .keep_archive = keep_archive,
                             .keep_library = keep_library,
                             .add_library = add_library,
                             .release_archive = release_archive,
                             .keep_section = keep_section,
                             .read_ir = read_ir,
                             .share_symbol = share_symbol,
                             .mend_flag = mend_flag,
                             .search_again = search_again};

const Dialect mingw_dialect = {.want_symbol = want_symbol,
                               .whole_archive = whole_archive,
                               .keep_archive = keep_archive,
                               .keep_library = windows_keep_dll,
                               .add_library = add_library,
                               .release_archive = release_archive,
                               .keep_section = windows_keep_section,
                               .read_ir = read_ir,
                               .mend_flag = mend_flag,
                               .search_again = search_again};
