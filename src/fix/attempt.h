// An attempt is one way in which a line might be mended. Whoever proposes attempts need not be sure
// of them: each is simulated, and the first that proves safe is taken.
#ifndef REGAUDIT_FIX_ATTEMPT_H
#define REGAUDIT_FIX_ATTEMPT_H

#include "fix/trial.h"

typedef struct Attempt {
  const char *summary;
  const char *advice; // a better cure that lies outside the line, or NULL
  FixKind kind;
  Strings options;     // for Fix.options
  const char *removed; // for Fix.removed
  Edits edits;
  bool impossible;       // it edits words that the user did not write, and is passed over
  bool for_order;        // worth trying only if an earlier one failed for the order of start-up
  bool stops_collection; // a KEEP for each finding's own section would be better
} Attempt;

typedef VEC(Attempt *) Attempts;

// Attempts in the making, best first. Word spans are those of `link`, which may be a line that
// earlier fixes have edited; the functions below carry them back to the user's own words.
typedef struct Proposals {
  Arena *arena;
  const Invocation *invocation;
  Trial *trial;
  Link *link;
  Attempts attempts;
} Proposals;

// Starts an attempt with this summary: a lower-case order such as "link libx.a whole".
Attempt *propose(Proposals *proposals, FixKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

// Whether an attempt may put words beside these.
bool proposals_can_edit(const Proposals *proposals, WordSpan words);

#define NO_PIECES ((EditPieces){0})

// Words of options: OPTIONS(arena, "-u", symbol).
#define OPTIONS(arena, ...) pieces_of_options((arena), (const char *const[]){__VA_ARGS__, NULL})
EditPieces pieces_of_options(Arena *arena, const char *const *words);

// A file, or -lNAME.
EditPieces pieces_of_input(Arena *arena, const char *word);
EditPieces pieces_join(Arena *arena, EditPieces first, EditPieces second);

void attempt_wrap(Proposals *proposals, Attempt *attempt, WordSpan words, EditPieces before,
                  EditPieces after);

// With NO_PIECES it removes the words.
void attempt_replace(Proposals *proposals, Attempt *attempt, WordSpan words, EditPieces with);

// Takes the words out, and returns them to be put elsewhere.
EditPieces attempt_take(Proposals *proposals, Attempt *attempt, WordSpan words);

// After the user's last input.
void attempt_append(Proposals *proposals, Attempt *attempt, EditPieces pieces);

// Before these words if the user wrote them, or else after the user's last input.
void attempt_insert(Proposals *proposals, Attempt *attempt, WordSpan words, EditPieces pieces);

// After these words and all that fixes have put around them.
void attempt_follow(Proposals *proposals, Attempt *attempt, WordSpan words, EditPieces pieces);

// Proposes to append options that work anywhere on the line.
Attempt *propose_options(Proposals *proposals, EditPieces options, const char *summary);

// Proposes -fuse-ld=NAME, if that linker is installed and is not the one in use.
void propose_linker(Proposals *proposals, const char *name, const char *advice);

// A file as a summary names it: without a folder that only the linker's search would spell out.
const char *short_name(const char *path);

// "-lNAME" or "-l:FILE" if that finds the file at `path` in the line's folders, or else the path.
const char *proposals_library_word(const Proposals *proposals, const char *path, bool static_only);

#endif
