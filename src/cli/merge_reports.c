// regaudit report: the saved reports of a whole build, as one.
#include "cli/merge_reports.h"

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "cli/saved_reports.h"

static int compare_reports(const void *left, const void *right) {
  const Report *a = left;
  const Report *b = right;
  int order = str_compare(a->output, b->output);
  if (!a->read_from || !b->read_from)
    return order;
  order = order ? order : ORDER_OF(strlen(a->read_from), strlen(b->read_from));
  return order ? order : strcmp(a->read_from, b->read_from);
}

static bool apply_baselines(Arena *arena, const Options *options, Document *document) {
  Baseline baseline = {.arena = arena};
  if (!pipeline_read_baselines(options, &baseline))
    return false;
  Strings accepted = {0};
  VEC_EACH (report, &document->reports) {
    baseline_apply(&baseline, report->output, &report->findings);
    if (options->write_baseline)
      VEC_PUSH(arena, &accepted, baseline_accept(arena, report->output, &report->findings));
    if (!report_reaches(report, SEVERITY_WARNING))
      report->fixed_command = (Strings){0};
  }
  document->stale = baseline_stale(&baseline);
  return !options->write_baseline ||
         pipeline_write_baseline(arena, options, strings_join(arena, &accepted, ""));
}

int reports_deliver(Arena *arena, const Options *options, Reports reports) {
  Document document = {.reports = reports, .merged = true};
  VEC_SORT(&document.reports, compare_reports);
  VEC_EACH (report, &document.reports)
    report_sort(report);
  if (!apply_baselines(arena, options, &document))
    return STATUS_TROUBLE;
  Draft draft = {0};
  document_write(arena, &document, options->format, output_style(options), draft_open(&draft));
  if (!output_write(options, draft_close(arena, &draft)))
    return STATUS_TROUBLE;
  VEC_EACH (report, &document.reports)
    if (output_fails(options, report))
      return STATUS_FINDINGS;
  return STATUS_CLEAN;
}

int run_report(Arena *arena, const Options *options) {
  Reports reports = {0};
  return saved_reports_read(arena, &options->operands, &reports)
             ? reports_deliver(arena, options, reports)
             : STATUS_TROUBLE;
}
