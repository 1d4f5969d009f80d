// regaudit report: the saved reports of a whole build, as one.
#include "cli/merge_reports.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "report/json.h"

static bool add_folder(Arena *arena, const char *path, Strings *paths) {
  Strings names;
  Error error;
  if (!file_list_folder(arena, path, &names, &error)) {
    complain("cannot read %s: %s", path, error.message);
    return false;
  }
  const size_t before = paths->count;
  VEC_EACH (name, &names)
    if (str_ends_with(*name, ".json"))
      VEC_PUSH(arena, paths, path_join(arena, path, *name));
  if (paths->count == before)
    complain("%s holds no .json report", path);
  return paths->count > before;
}

static bool read_reports(Arena *arena, const char *path, Reports *reports) {
  Arena *scratch = arena_create();
  const size_t before = reports->count;
  Error error;
  const char *text = file_read_text(scratch, path, &error);
  const bool read = text && json_read_reports(arena, text, reports, &error);
  arena_free(scratch);
  if (!read)
    complain("cannot read %s: %s", path, error.message);
  for (size_t i = before; i < reports->count; i++)
    reports->items[i].read_from =
        reports->count - before == 1 ? path : str_format(arena, "%s #%zu", path, i - before + 1);
  return read;
}

static int compare_reports(const void *left, const void *right) {
  const Report *a = left;
  const Report *b = right;
  int order = str_compare(a->output, b->output);
  if (!a->read_from || !b->read_from)
    return order;
  order = order ? order : ORDER_OF(strlen(a->read_from), strlen(b->read_from));
  return order ? order : strcmp(a->read_from, b->read_from);
}

static bool read_operands(Arena *arena, const Strings *operands, Reports *reports) {
  Strings paths = {0};
  VEC_EACH (operand, operands) {
    if (!file_is_folder(*operand))
      VEC_PUSH(arena, &paths, *operand);
    else if (!add_folder(arena, *operand, &paths))
      return false;
  }
  strings_sort_unique(&paths);
  VEC_EACH (path, &paths)
    if (!read_reports(arena, *path, reports))
      return false;
  return true;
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
  return read_operands(arena, &options->operands, &reports)
             ? reports_deliver(arena, options, reports)
             : STATUS_TROUBLE;
}
