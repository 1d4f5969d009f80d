// The parts of the HTML report. The page is complete without its script, which only filters and
// copies. Whatever comes from an input passes through html_text().
#ifndef REGAUDIT_REPORT_HTML_H
#define REGAUDIT_REPORT_HTML_H

#include "report/merge.h"

typedef struct HtmlPage {
  Arena *arena;
  FILE *out;
  const Document *document;
  Strings labels; // of the reports
  MergedFindings findings;
} HtmlPage;

// Safe between tags and inside a quoted attribute. "" for NULL.
const char *html_text(const HtmlPage *page, const char *text);

// A box of text, which may have several lines, with a button that copies it.
void html_write_copyable(const HtmlPage *page, const char *caption, const char *text);

void html_write_findings(const HtmlPage *page);
void html_write_matrix(const HtmlPage *page);

// The files of assets/, which local.mk turns into arrays.
extern const char html_report_css[];
extern const char html_report_js[];

#endif
