// Edits are made to the linker's words, where their meaning is plain, and then carried back to the
// user's line: into a -Wl, list, out of a response file, or whatever else the place calls for.
#ifndef REGAUDIT_COMMAND_EDIT_H
#define REGAUDIT_COMMAND_EDIT_H

#include "command/invocation.h"

// A word for the linker.
typedef struct EditPiece {
  const char *text;
  bool plain; // a file or -lNAME, which a driver takes as it is; anything else travels in -Wl,
  const Word *moved; // the one of Invocation.words that it is, in a new place; or NULL
} EditPiece;

typedef VEC(EditPiece) EditPieces;

// Edits of one span nest: the first one's `before` and `after` are outermost.
typedef struct Edit {
  WordSpan words; // the user's own words; an empty span stands for the end of the user's inputs
  EditPieces before;
  EditPieces after;
  bool remove;          // take `words` themselves out
  const Linker *linker; // link with this one instead, or NULL
} Edit;

typedef VEC(Edit) Edits;

#define NEW_WORD UINT32_MAX

typedef struct EditedCommand {
  const Command *command;
  // For each of its words, as indexes in Invocation.words:
  VEC(uint32_t) old_index; // the word itself, or NEW_WORD
  VEC(uint32_t) anchor;    // the word at or beside which it stands, or NEW_WORD if it was appended
} EditedCommand;

// Consecutive words of the user's line (or of one of its response files), and what they become.
typedef struct Rewrite {
  Strings replace; // empty to append
  Strings with;
} Rewrite;

// Whether the user wrote all of these words, so that an Edit may name them.
bool edit_is_possible(const Invocation *invocation, WordSpan words);

// The same for an Edit that only removes, which also serves for `-u f` given to a driver.
bool edit_can_remove(const Invocation *invocation, WordSpan words);

// The same for words to be taken out and put elsewhere, as EditPiece.moved.
bool edit_can_move(const Invocation *invocation, WordSpan words);

// What the linker would get after the edits. The driver is not asked again.
EditedCommand edits_apply(Arena *arena, const Invocation *invocation, const Edits *edits);

// The user's whole line after the edits. A response file that one falls in is written out in full.
Strings edits_line(Arena *arena, const Invocation *invocation, const Edits *edits);

// Only the stretch of the line that changes.
Rewrite edits_rewrite(Arena *arena, const Invocation *invocation, const Edits *edits);

#endif
