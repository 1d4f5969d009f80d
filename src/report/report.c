// Ordering a report, and choosing its writer.
#include "report/report.h"

#include "report/writers.h"

static int compare_names(const Strings *a, const Strings *b) {
  for (size_t i = 0; i < a->count && i < b->count; i++) {
    const int order = strcmp(a->items[i], b->items[i]);
    if (order)
      return order;
  }
  return ORDER_OF(a->count, b->count);
}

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
  order = order ? order : compare_names(&a->names, &b->names);
  order = order ? order : str_compare(a->registry, b->registry);
  order = order ? order : str_compare(a->message, b->message);
  order = order ? order : compare_sources(a->source, b->source);
  return order ? order : compare_names(&a->details, &b->details);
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
  order = order ? order : compare_names(&a->names, &b->names);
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

void document_write(Arena *arena, const Document *document, ReportFormat format, Style style,
                    FILE *out) {
  (void)format;
  (void)style;
  write_json(arena, document, out);
}
