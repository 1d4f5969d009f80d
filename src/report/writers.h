// The writer of each format, and what they share.
#ifndef REGAUDIT_REPORT_WRITERS_H
#define REGAUDIT_REPORT_WRITERS_H

#include "report/report.h"

void write_plain(Arena *arena, const Document *document, Style style, FILE *out);
void write_json(Arena *arena, const Document *document, FILE *out);
void write_sarif(Arena *arena, const Document *document, Style style, FILE *out);
void write_html(Arena *arena, const Document *document, FILE *out);

// The order of report_sort(), for qsort().
int finding_compare(const void *left, const void *right);

#endif
