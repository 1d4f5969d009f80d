// The paragraphs of a text report.
#ifndef REGAUDIT_REPORT_TEXT_GROUP_H
#define REGAUDIT_REPORT_TEXT_GROUP_H

#include "base/map.h"
#include "report/group.h"
#include "report/text.h"

typedef struct GroupWriter {
  Printer printer;
  const Document *document;
  Strings labels;   // of the reports
  Map shown_fixes;  // by hash
  size_t fix_count; // shown or not
} GroupWriter;

void text_write_group(GroupWriter *writer, const FindingGroup *group);

#endif
