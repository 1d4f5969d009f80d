// Symbols are exported one by one while they are few, and otherwise all at once.
#include "fix/host_exports.h"

#include "code/runtime.h"

enum {
  MOST_NAMED_SYMBOLS = 8
};

typedef struct Exports {
  Proposals *proposals;
  Strings symbols;
  EditPieces wants; // options that bring in the members with some of them
  Units libraries;
  PairMap seen;
} Exports;

static void push_all(Arena *arena, EditPieces *pieces, EditPieces more) {
  VEC_EACH (piece, &more)
    VEC_PUSH(arena, pieces, *piece);
}

static const char *add_symbol(Exports *exports, Name name) {
  const char *symbol = names_text(loader_names(exports->proposals->link->loader), name);
  if (pair_map_add(exports->proposals->arena, &exports->seen, name, 1))
    VEC_PUSH(exports->proposals->arena, &exports->symbols, symbol);
  return symbol;
}

static void propose_with(Exports *exports, EditPieces options, const char *summary) {
  Arena *arena = exports->proposals->arena;
  propose_options(exports->proposals, pieces_join(arena, exports->wants, options), summary);
}

static void propose_exports(Exports *exports) {
  Arena *arena = exports->proposals->arena;
  const char *keep = exports->wants.count ? "link and " : "";
  const size_t count = exports->symbols.count;
  if (!count)
    return;
  EditPieces options = {0};
  VEC_EACH (symbol, &exports->symbols)
    push_all(arena, &options,
             OPTIONS(arena, str_format(arena, "--export-dynamic-symbol=%s", *symbol)));
  if (count <= MOST_NAMED_SYMBOLS)
    propose_with(exports, options,
                 str_format(arena, "%sexport %s", keep,
                            count == 1 ? demangle(arena, exports->symbols.items[0], DETAIL_NAME)
                                       : str_format(arena, "%zu symbols for the modules", count)));
  propose_with(exports, OPTIONS(arena, "--export-dynamic"),
               exports->wants.count ? "link what the modules need, and export the program's symbols"
                                    : "export the program's symbols, as -rdynamic does");
}

static void add_need(Goal *goal, Exports *exports, Name name) {
  Arena *arena = goal->proposals.arena;
  Link *link = goal->proposals.link;
  const Unit *dropped =
      link_bind(link, NULL, name).unit ? NULL : link_dropped_definer(link, name).unit;
  const bool is_new = dropped && pair_map_add(arena, &exports->seen, dropped->index, 0);
  if (dropped && unit_is_shared(dropped)) {
    if (is_new)
      VEC_PUSH(arena, &exports->libraries, link->units.items[dropped->index]);
    return;
  }
  const char *symbol = add_symbol(exports, name);
  if (is_new)
    push_all(arena, &exports->wants, goal->dialect->want_symbol(arena, symbol));
}

// Adds the edits that keep a shared library to each attempt so far.
static void also_keep(Goal *goal, const Unit *library) {
  Proposals keeping = goal->proposals;
  keeping.attempts = (Attempts){0};
  goal->dialect->keep_library(&keeping, library);
  const Attempt *keep = VEC_LAST(&keeping.attempts);
  VEC_EACH (each, &goal->proposals.attempts) {
    Attempt *attempt = *each;
    attempt->kind = FIX_OTHER;
    attempt->impossible |= keep->impossible;
    attempt->summary = str_format(keeping.arena, "%s, and %s", attempt->summary, keep->summary);
    VEC_EACH (edit, &keep->edits)
      VEC_PUSH(keeping.arena, &attempt->edits, *edit);
  }
  if (!goal->proposals.attempts.count) {
    // Not FIX_KEEP_LIBRARY, which is about the finding's own unit.
    VEC_PUSH(keeping.arena, &goal->proposals.attempts, VEC_LAST(&keeping.attempts));
    VEC_LAST(&keeping.attempts)->kind = FIX_OTHER;
  }
}

void propose_serving_modules(Goal *goal) {
  Exports exports = {.proposals = &goal->proposals};
  VEC_EACH (failure, link_load_failures(goal->proposals.link))
    VEC_EACH (target, &goal->targets)
      if (target->finding->remedy.unit == failure->module)
        VEC_EACH (undefined, &failure->symbols)
          add_need(goal, &exports, undefined->global->name);
  propose_exports(&exports);
  VEC_EACH (library, &exports.libraries)
    also_keep(goal, *library);
}

// A registry is often a static variable behind a few functions, so all are exported that the
// module has in common with the object that holds it.
void propose_exporting_copy(Goal *goal) {
  const Remedy *remedy = goal_remedy(goal);
  if (!remedy->unit || !remedy->other)
    return;
  const Unit *module = remedy->unit->dlopened ? remedy->unit : remedy->other;
  const Unit *holder = remedy->unit->dlopened ? remedy->other : remedy->unit;
  if (!module->dlopened || unit_is_shared(holder))
    return;
  Exports exports = {.proposals = &goal->proposals};
  VEC_EACH (global, unit_globals(module))
    if (global->definition != SYMBOL_UNDEFINED &&
        !runtime_is_name(names_text(loader_names(goal->proposals.link->loader), global->name)) &&
        link_bind(goal->proposals.link, NULL, global->name).unit == holder)
      add_symbol(&exports, global->name);
  if (exports.symbols.count)
    propose_exports(&exports);
  else
    propose_with(&exports, OPTIONS(goal->proposals.arena, "--export-dynamic"),
                 "export the program's symbols, as -rdynamic does");
}
