// From an audit to the reports of its link.
#include "cli/verdict.h"

#include "audit/cross_check.h"
#include "base/file.h"
#include "cli/output.h"
#include "cli/repair.h"
#include "cli/supervisor.h"
#include "fix/build_system.h"
#include "fix/plan.h"
#include "report/writers.h"
#include "rules/ineffective_flag.h"
#include "rules/rules.h"

static const char *render(const LinkJob *job, Report *report, ReportFormat format) {
  return (const char *)output_render(job->arena, report, format, output_style(job->options)).data;
}

static const char *render_saved(const LinkJob *job, Report *report) {
  return job->options->output_dir ? render(job, report, AS_JSON) : "";
}

static void render_verdict(const LinkJob *job, Report *report, Findings explanation,
                           Verdict *verdict) {
  Report failed = {.output = report->output,
                   .linker = report->linker,
                   .link_failed = true,
                   .findings = explanation};
  const char **parts = verdict->parts;
  parts[PART_SHOWN] = render(job, report, job->options->format);
  parts[PART_SAVED] = render_saved(job, report);
  parts[PART_SHOWN_IF_FAILED] = render(job, &failed, job->options->format);
  parts[PART_SAVED_IF_FAILED] = render_saved(job, &failed);
  const Tally tally = report_tally(report);
  parts[PART_FAILING] =
      output_fails(job->options, report) ? tally_describe(job->arena, &tally) : "";
}

static Report empty_report(const LinkJob *job, const char *output) {
  const Options *options = job->options;
  return (Report){.output = output && *output ? output : job->likely_output,
                  .lists_inputs = options->list_inputs,
                  .lists_registrations = options->list_registrations || options->output_dir ||
                                         options->format == AS_HTML};
}

static const char *apply_baselines(LinkJob *job, const char *output, Findings *findings) {
  baseline_apply(&job->baseline, output, findings);
  return job->options->write_baseline ? baseline_accept(job->arena, output, findings) : "";
}

// A crash is no property of the link, so --write-baseline does not accept it.
void verdict_give_up(LinkJob *job, const char *cause, Verdict *verdict) {
  Report report = empty_report(job, verdict->parts[PART_OUTPUT]);
  const Problem problem = {report.output ? report.output : job->invocation->argv.items[0], NULL,
                           cause};
  VEC_PUSH(job->arena, &report.findings, finding_from_problem(job->arena, &problem));
  baseline_apply(&job->baseline, report.output, &report.findings);
  verdict->parts[PART_ACCEPTED] = "";
  render_verdict(job, &report, (Findings){0}, verdict);
}

static void judge_unresolved(LinkJob *job, Verdict *verdict) {
  Report report = empty_report(job, NULL);
  Problems *problems = &job->invocation->problems;
  // A note alone would let the names pass as if they had been found.
  if (!problems->list.count && problems->notes.count &&
      (job->options->expected.count || job->options->expect_files.count))
    problems_add(problems, problems->notes.items[0].file, NULL,
                 "%s, so the expected names are not checked", problems->notes.items[0].message);
  findings_add_problems(job->arena, &report.findings, problems);
  verdict->parts[PART_ACCEPTED] = apply_baselines(job, report.output, &report.findings);
  render_verdict(job, &report, (Findings){0}, verdict);
}

static ListedInputs list_inputs(Arena *arena, const Link *link) {
  ListedInputs inputs = {0};
  VEC_EACH (each, &link->units) {
    const Unit *unit = *each;
    const bool is_resident = link_image(link) || (unit->dlopened && !unit->input);
    if (unit->kind != UNIT_DEPENDENCY || unit->kept || is_resident)
      VEC_PUSH(arena, &inputs,
               (ListedInput){unit->file, unit->member ? unit->member->name : NULL,
                             is_resident ? unit->loaded : unit->kept});
  }
  return inputs;
}

// It costs a further simulation, which is spared where no one would see the notes.
static void add_needless_keeps(LinkJob *job, Audit *audit, Report *report) {
  const Options *options = job->options;
  if (options->format == AS_TEXT && !options->verbose && !options->output_dir &&
      options->verb == VERB_LINK)
    return;
  Findings notes = {0};
  report->linked_whole = needless_keeps_find(audit, job->invocation, job->owners, &notes);
  baseline_apply(&job->baseline, report->output, &notes);
  VEC_EACH (note, &notes)
    VEC_PUSH(job->arena, &report->findings, *note);
}

Report verdict_report(LinkJob *job, Audit *audit, const char **accepted) {
  const Link *link = audit->link;
  const Linker *linker = &link->command->linker;
  Report report = empty_report(job, link->command->output);
  report.linker = (ReportLinker){linker->name, linker->version, link->model, link->model_is_exact};
  *accepted = apply_baselines(job, report.output, &audit->findings);
  if (job->invocation) {
    report.fixed_command = fix_plan(audit, job->invocation);
    VEC_SORT(&audit->findings, finding_compare);
    build_system_explain(job->arena, link, job->owners, &audit->findings);
  }
  if (report.lists_inputs)
    report.inputs = list_inputs(job->arena, link);
  if (report.lists_registrations)
    report.registrations = audit_registrations(audit);
  report.findings = audit->findings;
  VEC_MOVE(job->arena, &report.findings);
  if (job->invocation)
    add_needless_keeps(job, audit, &report);
  return report;
}

// The report is about the link that is made, whose line is not the user's to edit.
static Report report_repair(LinkJob *job, Audit *audit, const Mending *mending, Verdict *verdict) {
  LinkJob linked = *job;
  linked.invocation = NULL;
  Report report = verdict_report(&linked, mending->audit, &verdict->parts[PART_ACCEPTED]);
  repair_describe(job, mending, &report, verdict);
  add_needless_keeps(job, audit, &report);
  return report;
}

static const char *find_cause_for_doubt(Arena *arena, Link *link, int notices) {
  if (!cross_check_applies(link))
    return NULL;
  const bool is_run = notices != NO_NOTICES;
  const char *failure = cross_check_failure(link);
  if (failure)
    return str_format(
        arena, "%s: %s",
        is_run ? "the link succeeds, but its simulation fails" : "this link would fail", failure);
  const Prediction *prediction = is_run ? cross_check_predict(link) : NULL;
  const char *unmodelled = link->command->unmodelled_option;
  if (unmodelled && !(is_run && cross_check_sees_initializers(prediction)))
    return str_format(arena, "%s is not modelled, and no output shows what it changes", unmodelled);
  const char *difference =
      is_run && supervised_command_succeeds(notices) ? cross_check_output(prediction) : NULL;
  return difference ? str_format(arena, "the output is not as simulated: %s", difference) : NULL;
}

void verdict_add_doubt(LinkJob *job, Link *link, int notices, Report *report,
                       const char **accepted) {
  const char *cause = find_cause_for_doubt(job->arena, link, notices);
  if (!cause)
    return;
  Findings doubt = {0};
  VEC_PUSH(job->arena, &doubt,
           finding_from_problem(job->arena, &(Problem){report->output, NULL, cause}));
  *accepted =
      str_format(job->arena, "%s%s", *accepted, apply_baselines(job, report->output, &doubt));
  VEC_PUSH(job->arena, &report->findings, doubt.items[0]);
}

static void judge(LinkJob *job, Audit *audit, int notices, Verdict *verdict) {
  Mending *mending = repair_plan(job, audit);
  Report report = mending ? report_repair(job, audit, mending, verdict)
                          : verdict_report(job, audit, &verdict->parts[PART_ACCEPTED]);
  const Findings explanation =
      job->options->dry_run ? (Findings){0} : ineffective_flag_explain_failure(audit);
  const bool runs_meanwhile = !job->options->dry_run && !job->repair_folder;
  verdict_add_doubt(job, (mending ? mending->audit : audit)->link,
                    runs_meanwhile ? notices : NO_NOTICES, &report, &verdict->parts[PART_ACCEPTED]);
  render_verdict(job, &report, explanation, verdict);
  if (mending)
    mending_free(mending);
}

// A part ends with its NUL. If the wrapper is gone, no one is left to tell.
static void send_part(int channel, const char *text) {
  Error error;
  (void)file_write_all(channel, (Bytes){(const uint8_t *)text, strlen(text) + 1}, &error);
}

void verdict_send(void *context, int channel, int notices) {
  LinkJob *job = context;
  const Command *command = pipeline_resolve(job->options, job->invocation);
  if (!job->invocation->may_link)
    return;
  send_part(channel, command && command->output ? command->output : "");
  Verdict verdict = {.parts = {[PART_REPAIR] = "", [PART_COMMAND] = ""}};
  if (command) {
    Link *link = pipeline_simulate(job->arena, job->options, job->invocation, command);
    judge(job, audit_run(job->arena, link, job->audit_options), notices, &verdict);
  } else {
    judge_unresolved(job, &verdict);
  }
  for (Part part = PART_OUTPUT + 1; part < PART_COUNT; part++)
    send_part(channel, verdict.parts[part]);
  invocation_close(job->invocation);
}

Verdict verdict_receive(Bytes answer) {
  Verdict verdict = {0};
  size_t offset = 0;
  for (Part part = PART_OUTPUT; part < PART_COUNT && bytes_string(answer, offset); part++) {
    verdict.parts[part] = bytes_string(answer, offset);
    offset += strlen(verdict.parts[part]) + 1;
  }
  return verdict;
}
