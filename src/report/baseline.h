// A baseline lists the findings that a project has accepted, one a line:
//
//   RULE LIBRARY MEMBER NAME
//
// No field holds a folder, an address or a version, so one file serves many links and machines.
#ifndef REGAUDIT_REPORT_BASELINE_H
#define REGAUDIT_REPORT_BASELINE_H

#include "audit/finding.h"
#include "base/map.h"

enum {
  BASELINE_VERSION = 1,
  BASELINE_FIELDS = 4
};

// Its first line, followed by the version.
#define BASELINE_HEADER "# regaudit baseline version "

// Each field as safe text (see text_safe), and "" where a finding has none.
typedef struct BaselineKey {
  const char *fields[BASELINE_FIELDS];
} BaselineKey;

typedef struct BaselineEntry {
  BaselineKey key; // patterns for fnmatch() if `has_globs`
  bool has_globs;
  bool used;
  const char *path;
  size_t line;
  const char *text;           // the line, trimmed
  Strings comments;           // the comment lines directly above it
  struct BaselineEntry *twin; // a repeat of an entry without globs
} BaselineEntry;

// With an arena and otherwise zeroed, it is empty and ready.
typedef struct Baseline {
  Arena *arena;
  VEC(BaselineEntry *) entries;
  VEC(BaselineEntry *) globs;
  Map exact;
  Strings preamble; // comments and blank lines before the first entry's own comments
  Strings closing;  // comments after the last entry
} Baseline;

// These two add to `baseline`. The error is a whole message, with the path and the line.
bool baseline_parse(Baseline *baseline, const char *path, const char *text, Error *error);
bool baseline_read(Baseline *baseline, const char *path, Error *error);

// One key for each of the finding's names, or one without a name.
size_t baseline_key_count(const Finding *finding);
BaselineKey baseline_key(Arena *arena, const Finding *finding, size_t index);

// Marks the entries that match as used.
bool baseline_matches(Baseline *baseline, const BaselineKey *key);

// Suppresses each finding whose names are all accepted.
void baseline_apply(Baseline *baseline, Findings *findings);

// The entries that have matched nothing, each as "FILE:LINE: ENTRY".
Strings baseline_stale(const Baseline *baseline);

// Suppresses every error and warning, and returns the lines that say so.
const char *baseline_accept(Arena *arena, Findings *findings);

// Adds those of `lines` that the file does not yet cover, and keeps its comments. Any number of
// processes may do this at once. The error is a whole message.
bool baseline_add_to_file(Arena *arena, const char *path, const char *lines, size_t *added,
                          Error *error);

#endif
