// What one --whole-archive on a GNU line reaches.
#ifndef REGAUDIT_RULES_WHOLE_RANGE_H
#define REGAUDIT_RULES_WHOLE_RANGE_H

#include "command/gnu/gnu.h"
#include "link/link.h"

typedef struct WholeRange {
  const GnuFlag *open;
  const GnuFlag *close; // --no-whole-archive or --pop-state; NULL if it never ends
  const GnuFlag *push;  // a --push-state that serves this flag alone, or NULL
  const Input *leaked; // the first of the toolchain's archives that an unended one reaches, or NULL
  // What it holds before that.
  size_t archives;
  size_t objects;
  size_t unknown; // files that could not be found or read
  const Input *first_library;
  const Input *first_lazy_object;
} WholeRange;

// `index` is that of a GNU_WHOLE_ARCHIVE in GnuOptions.flags.
WholeRange whole_range_at(const Link *link, size_t index);

// A member of the user's that defines a symbol for lack of which the link fails, or NULL.
const Unit *missed_member(Link *link);

#endif
