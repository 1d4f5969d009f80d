// Ordering a report, and choosing its writer.
#include "report/report.h"

#include "base/text.h"
#include "report/writers.h"

static int compare_sources(SourceLine a, SourceLine b) {
  const int order = str_compare(a.path, b.path);
  return order ? order : ORDER_OF(a.line, b.line);
}

// Errors come first, since a reader starts at the top.
int finding_compare(const void *left, const void *right) {
  const Finding *a = left;
  const Finding *b = right;
  int order = ORDER_OF(b->severity, a->severity);
  order = order ? order : ORDER_OF(a->rule, b->rule);
  order = order ? order : str_compare(a->file, b->file);
  order = order ? order : str_compare(a->member, b->member);
  order = order ? order : strings_compare(&a->names, &b->names);
  order = order ? order : str_compare(a->registry, b->registry);
  order = order ? order : str_compare(a->message, b->message);
  order = order ? order : compare_sources(a->source, b->source);
  return order ? order : strings_compare(&a->details, &b->details);
}

static int compare_inputs(const void *left, const void *right) {
  const ListedInput *a = left;
  const ListedInput *b = right;
  int order = str_compare(a->file, b->file);
  order = order ? order : str_compare(a->member, b->member);
  return order ? order : ORDER_OF(b->kept, a->kept);
}

static int compare_registrations(const void *left, const void *right) {
  const ListedRegistration *a = left;
  const ListedRegistration *b = right;
  int order = str_compare(a->file, b->file);
  order = order ? order : str_compare(a->member, b->member);
  order = order ? order : strings_compare(&a->names, &b->names);
  order = order ? order : str_compare(a->registry, b->registry);
  order = order ? order : compare_sources(a->source, b->source);
  return order ? order : ORDER_OF(b->kept, a->kept);
}

void report_sort(Report *report) {
  VEC_SORT(&report->findings, finding_compare);
  VEC_SORT(&report->inputs, compare_inputs);
  VEC_SORT(&report->registrations, compare_registrations);
}

bool report_reaches(const Report *report, Severity severity) {
  VEC_EACH (finding, &report->findings)
    if (finding->severity >= severity && !finding->suppressed)
      return true;
  return false;
}

void tally_add(Tally *tally, const Finding *finding) {
  if (!finding->suppressed)
    tally->open[finding->severity]++;
  else if (finding->severity != SEVERITY_NOTE)
    tally->accepted++;
}

Tally report_tally(const Report *report) {
  Tally tally = {0};
  VEC_EACH (finding, &report->findings)
    tally_add(&tally, finding);
  return tally;
}

const char *tally_describe(Arena *arena, const Tally *tally) {
  Strings parts = {0};
  for (Severity severity = SEVERITY_ERROR; severity > SEVERITY_NOTE; severity--) {
    const size_t count = tally->open[severity];
    if (count)
      VEC_PUSH(arena, &parts,
               str_format(arena, "%zu %s%s", count, severity_id(severity), text_plural(count)));
  }
  return parts.count ? strings_join(arena, &parts, " and ") : "no errors or warnings";
}

void document_write(Arena *arena, const Document *document, ReportFormat format, Style style,
                    FILE *out) {
  switch (format) {
  case AS_TEXT:
    write_plain(arena, document, style, out);
    break;
  case AS_JSON:
    write_json(arena, document, out);
    break;
  case AS_SARIF:
    write_sarif(arena, document, style, out);
    break;
  case AS_HTML:
    write_html(arena, document, out);
    break;
  }
}
