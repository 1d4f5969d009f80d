// How a family of linkers spells its cures. Each function proposes attempts, best first, or none.
// What is the same for all linkers (removing, moving and repeating inputs) the planner does itself.
#ifndef REGAUDIT_FIX_DIALECT_H
#define REGAUDIT_FIX_DIALECT_H

#include "fix/attempt.h"

typedef struct Dialect {
  // The option that makes the linker look for a symbol, which is spelled as in the object.
  EditPieces (*want_symbol)(Arena *arena, const char *symbol);
  // The words that link all of an archive that the line does not name.
  EditPieces (*whole_archive)(const Proposals *proposals, const char *path);
  // Link all of the archive (or --start-lib range) that `unit` is in. See trial_mentions().
  void (*keep_archive)(Proposals *proposals, const Unit *unit);
  // Keep a shared library that is on the line.
  void (*keep_library)(Proposals *proposals, const Unit *unit);
  // Put a file on the line so that all of it is kept.
  void (*add_library)(Proposals *proposals, const char *path, bool is_archive);

  // The rest may be NULL.
  // Stop linking the archive of `unit` whole.
  void (*release_archive)(Proposals *proposals, const Unit *unit);
  // For REMEDY_KEEP_SECTION, REMEDY_READ_IR, REMEDY_SHARE_SYMBOL and REMEDY_MEND_FLAG.
  void (*keep_section)(Proposals *proposals, const Remedy *remedy);
  void (*read_ir)(Proposals *proposals, const Remedy *remedy);
  void (*share_symbol)(Proposals *proposals, const Remedy *remedy);
  void (*mend_flag)(Proposals *proposals, const Remedy *remedy);
  // For linkers that never look back: archives to search again, to stand right after `place`.
  EditPieces (*search_again)(Proposals *proposals, const Input *place, const Strings *paths);
} Dialect;

extern const Dialect darwin_dialect;
extern const Dialect gnu_dialect;
extern const Dialect mingw_dialect;
extern const Dialect msvc_dialect;

// Inputs that stop being linked whole together. Where they are all that a pair of flags encloses,
// the pair goes.
typedef struct Release {
  PairMap inputs;
  PairMap ranges; // from a --whole-archive to what is known of it
} Release;

// `inputs` are the mentions of one archive, or a row of objects, which become lazy.
void gnu_release_inputs(Proposals *proposals, Attempt *attempt, const InputList *inputs,
                        Release *release);

// The cures that the two dialects for Windows share.
void windows_keep_dll(Proposals *proposals, const Unit *unit);
void windows_keep_section(Proposals *proposals, const Remedy *remedy);

// NULL for a linker whose lines cannot be edited.
const Dialect *dialect_of(const Linker *linker);

#endif
