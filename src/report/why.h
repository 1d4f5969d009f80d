// The answer of `regaudit why`, as text or JSON.
#ifndef REGAUDIT_REPORT_WHY_H
#define REGAUDIT_REPORT_WHY_H

#include "query/explanation.h"
#include "report/report.h"

void why_write(Arena *arena, const Explanation *explanation, ReportFormat format, Style style,
               FILE *out);

#endif
