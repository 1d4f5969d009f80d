// The answer of `regaudit why`, as text or JSON.
#ifndef REGAUDIT_REPORT_WHY_H
#define REGAUDIT_REPORT_WHY_H

#include "report/report.h"
#include "rules/explanation.h"

void why_write(Arena *arena, const Explanation *explanation, ReportFormat format, Style style,
               FILE *out);

#endif
