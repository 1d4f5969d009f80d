// A report: what an audit or a scan found, in words alone. It stands without its link, so it can
// be saved, read back, merged with others and written in any format.
#ifndef REGAUDIT_REPORT_REPORT_H
#define REGAUDIT_REPORT_REPORT_H

#include "audit/finding.h"
#include "fix/needless.h"
#include "query/cpu_scan.h"

#include <stdio.h>

typedef enum ReportKind {
  REPORT_LINK,
  REPORT_SCAN
} ReportKind;

typedef struct ReportLinker {
  const char *name; // NULL if the audit did not get that far
  const char *version;
  const char *model; // the measured linker that the simulation follows
  bool exact;
} ReportLinker;

typedef struct ListedInput {
  const char *file;
  const char *member; // or NULL
  bool kept;
} ListedInput;

typedef VEC(ListedInput) ListedInputs;

// What --repair did. The rest of the report is about the link that it made.
typedef struct ReportRepair {
  const char *summary; // NULL if it did nothing
  Strings names;
  Strings command;
} ReportRepair;

// A scan fills in `kind`, `findings` and `registrations`, and sets `lists_registrations`.
typedef struct Report {
  ReportKind kind;
  const char *output;
  ReportLinker linker;
  bool link_failed; // then only findings that explain the failure are given
  Findings findings;
  Strings fixed_command; // empty if there is none
  ReportRepair repair;
  WholeLibraries linked_whole;
  bool lists_inputs;
  ListedInputs inputs;
  bool lists_registrations;
  ListedRegistrations registrations;
  CpuLoads cpu_loads;    // of a scan with --cpu
  const char *read_from; // the file that it was saved in, or NULL
} Report;

typedef VEC(Report) Reports;

// --output-dir saves a report as "STEM-HASH.json".
enum {
  SAVED_HASH_DIGITS = 12
};

// What is written in one go: the report of one command, or those of a whole build.
typedef struct Document {
  Reports reports;
  bool merged;
  Strings stale; // baseline entries that matched nothing, each as "FILE:LINE: ENTRY"
} Document;

typedef enum ReportFormat {
  AS_TEXT,
  AS_JSON,
  AS_SARIF,
  AS_HTML
} ReportFormat;

// For the text format.
typedef struct Style {
  bool color;
  bool verbose; // shows notes, and cuts no list
} Style;

// Puts every list in a fixed order, so that the same link always gives the same bytes.
void report_sort(Report *report);

// Whether a finding that no baseline accepts has this severity or a higher one.
bool report_reaches(const Report *report, Severity severity);

typedef struct Tally {
  size_t open[SEVERITY_ERROR + 1]; // by severity
  size_t accepted;                 // errors and warnings that a baseline accepts
} Tally;

void tally_add(Tally *tally, const Finding *finding);
Tally report_tally(const Report *report);

// "1 error and 2 warnings", or "no errors or warnings".
const char *tally_describe(Arena *arena, const Tally *tally);

// The reports must be sorted. `out` is checked for errors by the caller.
void document_write(Arena *arena, const Document *document, ReportFormat format, Style style,
                    FILE *out);

#endif
