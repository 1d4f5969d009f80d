// The text report, in the manner of a compiler: the place, the severity, one sentence, the rule.
#include "base/text.h"
#include "report/text_group.h"
#include "report/whole_totals.h"
#include "report/writers.h"
#include "rules/descriptor.h"

enum {
  MOST_GROUPS = 10, // of one rule and severity
  LONGEST_COMMAND = 1500
};

static const char *kind_of(Arena *arena, const MergedFinding *merged) {
  return str_format(arena, "%d %d", merged->finding->severity, merged->finding->rule);
}

static void write_kind(GroupWriter *writer, const FindingGroup *kind) {
  const Printer *printer = &writer->printer;
  const FindingGroups groups = merged_split(printer->arena, &kind->findings, merged_cause);
  const size_t shown = text_fitting(printer, groups.count, MOST_GROUPS);
  size_t left = kind->findings.count;
  for (size_t i = 0; i < shown; i++) {
    text_write_group(writer, groups.items[i]);
    left -= groups.items[i]->findings.count;
  }
  const Finding *first = kind->findings.items[0]->finding;
  if (left)
    text_line(printer, "... and %zu more %ss of this kind (-v lists all) [%s]", left,
              severity_id(first->severity), rule_id(first->rule));
  writer->fix_count += left;
}

static void write_note(const Printer *printer, const char *place, const char *text) {
  fprintf(printer->out, "%s %s %s\n",
          text_tinted(printer, TINT_STRONG, str_format(printer->arena, "%s:", place)),
          text_tinted(printer, TINT_NOTE, "note:"), text_safe(printer->arena, text));
}

static void write_remarks(const GroupWriter *writer) {
  const Strings remarks = merge_remarks(writer->printer.arena, writer->document, &writer->labels);
  VEC_EACH (remark, &remarks)
    write_note(&writer->printer, "regaudit", *remark);
}

// After a single fix, that fix is the thing to paste.
static void write_fixed_command(const GroupWriter *writer, const Report *report) {
  const Printer *printer = &writer->printer;
  if (!report->fixed_command.count || (writer->fix_count < 2 && !printer->style.verbose))
    return;
  const char *command = shell_join(printer->arena, &report->fixed_command);
  if (strlen(command) > LONGEST_COMMAND && !printer->style.verbose)
    text_line(printer,
              "The command with every fix has %zu words: -v prints it, and --format json "
              "has it as fixed_command.",
              report->fixed_command.count);
  else
    fprintf(printer->out, "%s\n  %s\n",
            text_tinted(printer, TINT_STRONG, "The command with every fix:"),
            text_tinted(printer, TINT_PASTE, command));
}

static void write_whole_totals(const GroupWriter *writer) {
  const Printer *printer = &writer->printer;
  const WholeTotals totals = whole_totals(printer->arena, writer->document);
  const size_t shown = text_fitting(printer, totals.count, MOST_GROUPS);
  for (size_t i = 0; i < shown; i++)
    write_note(printer, "regaudit",
               str_format(printer->arena, "%s [%s]",
                          whole_total_describe(printer->arena, &totals.items[i]),
                          rule_id(RULE_NEEDLESS_KEEP)));
  if (shown < totals.count)
    text_line(printer, "... and %zu more such libraries (-v lists all)", totals.count - shown);
}

static void write_build_summary(const GroupWriter *writer, const MergedFindings *all) {
  const Printer *printer = &writer->printer;
  const Reports *reports = &writer->document->reports;
  size_t troubled = 0;
  VEC_EACH (report, reports)
    troubled += report_reaches(report, SEVERITY_WARNING);
  Tally tally = {0};
  VEC_EACH (merged, all)
    tally_add(&tally, (*merged)->finding);
  text_line(
      printer, "%zu report%s: %s%s%s", reports->count, text_plural(reports->count),
      tally_describe(printer->arena, &tally),
      troubled && reports->count > 1 ? str_format(printer->arena, " in %zu of them", troubled) : "",
      tally.accepted ? str_format(printer->arena, "; %zu accepted by a baseline", tally.accepted)
                     : "");
}

static void write_accepted(const GroupWriter *writer, const Report *report) {
  const size_t accepted = report_tally(report).accepted;
  if (accepted && writer->printer.style.verbose)
    write_note(&writer->printer, writer->labels.items[0],
               str_format(writer->printer.arena, "a baseline accepts %zu finding%s", accepted,
                          text_plural(accepted)));
}

// A healthy link is silent, but the list of a scan would pass for complete.
static bool is_always_shown(const Document *document, const Finding *finding) {
  return finding_is_loud(finding) || (finding->rule == RULE_INCOMPLETE_AUDIT && !document->merged &&
                                      document->reports.items[0].kind == REPORT_SCAN);
}

void write_plain(Arena *arena, const Document *document, Style style, FILE *out) {
  GroupWriter writer = {.printer = {arena, out, style},
                        .document = document,
                        .labels = merge_labels(arena, document)};
  VEC_EACH (report, &document->reports) {
    // With --cpu the question is whether the files load, and -v asks for the rest.
    if (report->kind == REPORT_SCAN && (!report->cpu_loads.count || style.verbose))
      text_write_registrations(&writer.printer, report);
    text_write_cpu_loads(&writer.printer, &report->cpu_loads);
  }
  const MergedFindings all = merge_findings(arena, document);
  MergedFindings shown = {0};
  VEC_EACH (merged, &all)
    if (!(*merged)->finding->suppressed &&
        (style.verbose || is_always_shown(document, (*merged)->finding)))
      VEC_PUSH(arena, &shown, *merged);
  if (shown.count || style.verbose || document->merged)
    write_remarks(&writer);
  const FindingGroups kinds = merged_split(arena, &shown, kind_of);
  VEC_EACH (kind, &kinds)
    write_kind(&writer, *kind);
  if (document->merged) {
    write_whole_totals(&writer);
    write_build_summary(&writer, &all);
  } else {
    write_accepted(&writer, &document->reports.items[0]);
    write_fixed_command(&writer, &document->reports.items[0]);
  }
}
