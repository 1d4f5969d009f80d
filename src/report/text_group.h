// Findings that a text report explains together.
#ifndef REGAUDIT_REPORT_TEXT_GROUP_H
#define REGAUDIT_REPORT_TEXT_GROUP_H

#include "base/map.h"
#include "report/merge.h"
#include "report/text.h"

// One finding, or several with one rule, severity and cause, in the same links.
typedef struct TextGroup {
  const char *key;
  MergedFindings findings;
} TextGroup;

typedef VEC(TextGroup *) TextGroups;

// Splits findings by a key, in the order of first appearance. A NULL key gives a group of one.
TextGroups text_split(Arena *arena, const MergedFindings *findings,
                      const char *(*key_of)(Arena *arena, const MergedFinding *merged));

typedef struct GroupWriter {
  Printer printer;
  const Document *document;
  Strings labels;   // of the reports
  Map shown_fixes;  // by hash
  size_t fix_count; // shown or not
} GroupWriter;

void text_write_group(GroupWriter *writer, const TextGroup *group);

#endif
