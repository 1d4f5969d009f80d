// What `diff` found, in each of its formats.
#ifndef REGAUDIT_REPORT_DIFF_H
#define REGAUDIT_REPORT_DIFF_H

#include "query/diff.h"
#include "report/report.h"

// In the order of the choices of --format.
typedef enum DiffFormat {
  DIFF_AS_TEXT,
  DIFF_AS_JSON,
  DIFF_AS_MARKDOWN
} DiffFormat;

// `gaps` are the incomplete-audit findings of both sides.
void diff_write(Arena *arena, const Diff *diff, const Findings *gaps, DiffFormat format,
                Style style, FILE *out);

#endif
