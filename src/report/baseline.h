// A baseline lists the findings that a project has accepted, one a line:
//
//   RULE LIBRARY MEMBER NAME
//
// No field holds a folder, an address or a version, so one file serves many links and machines.
// From version 2 on, a line "[GLOB]" starts a section, whose entries count only for outputs with a
// matching file name.
#ifndef REGAUDIT_REPORT_BASELINE_H
#define REGAUDIT_REPORT_BASELINE_H

#include "audit/finding.h"
#include "base/map.h"

enum {
  BASELINE_VERSION = 2, // the newest that is read; a file without sections is written as 1
  BASELINE_FIELDS = 4
};

// Its first line, followed by the version.
#define BASELINE_HEADER "# regaudit baseline version "

// Each field as safe text (see text_safe), and "" where a finding has none.
typedef struct BaselineKey {
  const char *fields[BASELINE_FIELDS];
} BaselineKey;

typedef struct BaselineSection {
  const char *glob; // NULL for the entries above the first section
  const char *text; // the line, trimmed
  Strings comments; // the comment lines directly above it
  VEC(struct BaselineEntry *) entries;
  VEC(struct BaselineEntry *) globs;
  Map exact;
} BaselineSection;

typedef VEC(BaselineSection *) BaselineSections;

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
  VEC(BaselineEntry *) entries; // of all sections, in the order of their lines
  BaselineSection common;
  BaselineSections sections;
  Map section_of_glob;
  Strings preamble; // comments and blank lines before the first entry's own comments
  Strings closing;  // comments after the last entry
} Baseline;

// These two add to `baseline`. The error is a whole message, with the path and the line.
bool baseline_parse(Baseline *baseline, const char *path, const char *text, Error *error);
bool baseline_read(Baseline *baseline, const char *path, Error *error);

// One key for each of the finding's names, or one without a name.
size_t baseline_key_count(const Finding *finding);
BaselineKey baseline_key(Arena *arena, const Finding *finding, size_t index);

// The section of that glob, which is added if it is new.
BaselineSection *baseline_section(Baseline *baseline, const char *glob, const char *text);
void baseline_add_entry(Baseline *baseline, BaselineSection *section, BaselineEntry *entry);

// The sections that count for an output, the common one first. `output` may be NULL.
BaselineSections baseline_sections_for(Baseline *baseline, const char *output);

// Marks the entries that match as used.
bool baseline_matches(Arena *arena, const BaselineSections *sections, const BaselineKey *key);

// Suppresses each finding whose names are all accepted. `output` is the link's, or NULL.
void baseline_apply(Baseline *baseline, const char *output, Findings *findings);

// Its last step: suppresses the findings that are accepted under the names of an earlier release.
void baseline_apply_former_names(Baseline *baseline, const BaselineSections *sections,
                                 Findings *findings);

// A file as a baseline names it: without its folder, or a version after ".so".
const char *baseline_file_name(Arena *arena, const char *path);

// The entries that have matched nothing, each as "FILE:LINE: ENTRY".
Strings baseline_stale(const Baseline *baseline);

// Suppresses every error and warning, and returns the lines that say so, in a section for `output`.
const char *baseline_accept(Arena *arena, const char *output, Findings *findings);

typedef enum BaselineScope {
  BASELINE_AS_THE_FILE, // for all outputs, unless the file has sections
  BASELINE_PER_OUTPUT
} BaselineScope;

// Adds those of `lines` that the file does not yet cover, and keeps its comments. Any number of
// processes may do this at once. The error is a whole message.
bool baseline_add_to_file(Arena *arena, const char *path, const char *lines, BaselineScope scope,
                          size_t *added, Error *error);

// A field's pattern as the one text that it matches, if it has no glob.
const char *baseline_literal(Arena *arena, const char *pattern);

#endif
