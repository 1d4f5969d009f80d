// needless-keep over a whole build. A library's alwayslink can go only if no program needs it.
#ifndef REGAUDIT_REPORT_WHOLE_TOTALS_H
#define REGAUDIT_REPORT_WHOLE_TOTALS_H

#include "report/report.h"

typedef struct WholeTotal {
  const char *library;
  size_t links;    // that link it whole
  size_t needless; // of those
  uint64_t bytes;  // in all of the latter
} WholeTotal;

typedef VEC(WholeTotal) WholeTotals;

// The libraries that some link keeps whole for nothing, the costliest first.
WholeTotals whole_totals(Arena *arena, const Document *document);

// One sentence, which names the library.
const char *whole_total_describe(Arena *arena, const WholeTotal *total);

#endif
