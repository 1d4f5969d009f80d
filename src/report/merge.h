// What many links share is said once: the same finding in several reports becomes one.
#ifndef REGAUDIT_REPORT_MERGE_H
#define REGAUDIT_REPORT_MERGE_H

#include "report/report.h"

typedef struct FindingOccurrence {
  uint32_t report; // in Document.reports
  const Finding *finding;
  uint64_t fix_hash; // equal for fixes that read the same; 0 without one
} FindingOccurrence;

typedef struct MergedFinding {
  const Finding *finding;             // the first occurrence speaks for all
  VEC(FindingOccurrence) occurrences; // at most one a report, in the order of the reports
} MergedFinding;

typedef VEC(MergedFinding *) MergedFindings;

// In the order of report_sort().
MergedFindings merge_findings(Arena *arena, const Document *document);

// A name for each report: its output, with its own file added where two outputs are spelled alike.
Strings merge_labels(Arena *arena, const Document *document);

// What a reader should know beside the findings: an inexact linker model, a failed link, a stale
// baseline entry.
Strings merge_remarks(Arena *arena, const Document *document, const Strings *labels);

// The labels of the reports that have the finding.
Strings merged_places(Arena *arena, const MergedFinding *merged, const Strings *labels);

// Identifies a registration or finding across links, which reach one library by different paths.
const char *merge_key(Arena *arena, const char *file, const char *member, const Strings *names,
                      const char *registry);

#endif
