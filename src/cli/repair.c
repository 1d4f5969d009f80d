// The mended command travels from the audit's process as one text: "3:g++6:main.o".
#include "cli/repair.h"

#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cli/output.h"
#include "fix/build_system.h"
#include "report/text.h"

#include <unistd.h>

enum {
  MOST_NAMES = 4
};

static const char *pack_words(Arena *arena, const Strings *words) {
  Strings packed = {0};
  VEC_EACH (word, words)
    VEC_PUSH(arena, &packed, str_format(arena, "%zu:%s", strlen(*word), *word));
  return strings_join(arena, &packed, "");
}

static Strings unpack_words(Arena *arena, const char *packed) {
  Strings words = {0};
  for (char *colon = NULL; *packed; packed = colon + 1 + strlen(VEC_LAST(&words))) {
    const size_t length = strtoul(packed, &colon, 10);
    VEC_PUSH(arena, &words, str_copy_n(arena, colon + 1, length));
  }
  return words;
}

// A sandbox may have no cache. The copies then go with the link.
static const char *choose_folder(Arena *arena, Scratch **scratch) {
  Error error;
  const char *folder = path_in_cache(arena, "excerpts");
  if (folder && file_make_folders(folder, &error) && access(folder, W_OK) == 0)
    return folder;
  *scratch = scratch_open(arena, &error);
  return *scratch ? (*scratch)->folder : NULL;
}

static void remark(const LinkJob *job, const char *text) {
  if (output_may_remark(job->options))
    fprintf(stderr, "regaudit: %s\n", text_safe(job->arena, text));
}

static bool link_after(LinkJob *job, const Supervision *supervision, CommandResult *outcome) {
  const Verdict verdict = verdict_receive(outcome->answer);
  const bool is_mended = verdict.parts[PART_COUNT - 1] && *verdict.parts[PART_REPAIR];
  if (supervision->argv) {
    const Strings command =
        is_mended ? unpack_words(job->arena, verdict.parts[PART_COMMAND]) : *supervision->argv;
    const CommandResult audit = *outcome;
    *outcome = supervise(job->arena, &(Supervision){.argv = &command});
    outcome->answer = audit.answer;
    outcome->audit_failure = audit.audit_failure;
  }
  if (!is_mended || outcome->signal_number || outcome->interrupted)
    return true;
  remark(job, outcome->status ? "the repaired link failed, so the command now runs as it was given"
                              : verdict.parts[PART_REPAIR]);
  return outcome->status == 0;
}

bool repair_supervise(LinkJob *job, const Supervision *supervision, CommandResult *outcome) {
  Scratch *scratch = NULL;
  job->repair_folder = choose_folder(job->arena, &scratch);
  Supervision audit_alone = *supervision;
  audit_alone.argv = NULL;
  *outcome = supervise(job->arena, &audit_alone);
  job->repair_folder = NULL;
  const bool is_done = outcome->interrupted || link_after(job, supervision, outcome);
  scratch_close(scratch);
  return is_done;
}

static void suppress(void *context, Audit *audit) {
  LinkJob *job = context;
  baseline_apply(&job->baseline, audit->link->command->output, &audit->findings);
}

Mending *repair_plan(LinkJob *job, Audit *audit) {
  if (!job->repair_folder)
    return NULL;
  suppress(job, audit);
  return fix_mend(audit, job->invocation, &(MendOptions){job->repair_folder, suppress, job});
}

// A member that is linked through a copy is listed once, as kept.
static void unlist_originals(Arena *arena, const Mending *mending, Report *report) {
  Map copied = {0};
  VEC_EACH (unit, &mending->audit->link->units)
    if (mending_copies(mending, *unit))
      map_add_str(arena, &copied, text_unit(arena, (*unit)->file, (*unit)->member->name));
  size_t count = 0;
  VEC_EACH (input, &report->inputs)
    if (input->kept || !map_get_str(&copied, text_unit(arena, input->file, input->member)))
      report->inputs.items[count++] = *input;
  report->inputs.count = count;
  count = 0;
  VEC_EACH (listed, &report->registrations)
    if (listed->kept || !map_get_str(&copied, text_unit(arena, listed->file, listed->member)))
      report->registrations.items[count++] = *listed;
  report->registrations.count = count;
}

void repair_describe(const LinkJob *job, const Mending *mending, Report *report, Verdict *verdict) {
  Arena *arena = job->arena;
  build_system_explain(arena, mending->audit->link, job->owners, &report->findings);
  unlist_originals(arena, mending, report);
  report->repair = (ReportRepair){mending->summary, mending->names, mending->command};
  const Printer printer = {.arena = arena, .style = output_style(job->options)};
  const char *names =
      mending->names.count
          ? str_format(arena, " (%s)", text_list(&printer, &mending->names, MOST_NAMES))
          : "";
  verdict->parts[PART_REPAIR] =
      str_format(arena, "%s %s%s: %s", job->options->dry_run ? "would repair" : "repaired",
                 report->output ? report->output : "the link", names, mending->summary);
  verdict->parts[PART_COMMAND] = pack_words(arena, &mending->command);
}
