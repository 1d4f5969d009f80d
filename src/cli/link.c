// regaudit link: runs the user's command untouched, and then delivers the audit's verdict.
#include "base/file.h"
#include "base/name.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/build_probe.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/repair.h"
#include "cli/supervisor.h"
#include "cli/verdict.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *find_likely_output(const Strings *argv) {
  for (size_t i = argv->count - 1; i > 1; i--)
    if (str_equal(argv->items[i - 1], "-o"))
      return argv->items[i];
  return NULL;
}

// An -o on the wrong side of the "--" must not cost the user a program or an object.
static bool check_destination(const LinkJob *job) {
  const char *report = job->options->output;
  if (!report || str_equal(report, "-") || str_starts_with(report, "/dev/"))
    return true;
  if (!strings_contain(&job->invocation->argv, report))
    return output_may_replace(report);
  complain("the report would overwrite %s, which the command names; choose another --output",
           report);
  return false;
}

// As a failing linker does, so that the next build fails too. A device, a pipe or a symbolic link
// (such as /dev/stdout) is not the linker's to remove.
static bool remove_output(const char *path) {
  struct stat status;
  if (!path || lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  if (unlink(path) == 0)
    return true;
  complain("cannot remove %s: %s", path, strerror(errno));
  return false;
}

// A build must not stop, nor its output vanish, without a word on its console.
static void explain_failing(const LinkJob *job, const char *tally, const char *removed) {
  const Options *options = job->options;
  const bool filed = options->output && !str_equal(options->output, "-");
  if (!filed && !(removed && output_may_remark(options)))
    return;
  const char *place = filed ? str_format(job->arena, ", reported in %s", options->output) : "";
  const char *removal = removed ? str_format(job->arena, "; removed %s", removed) : "";
  fprintf(stderr, "regaudit: %s\n",
          text_safe(job->arena, str_format(job->arena, "%s%s%s", tally, place, removal)));
}

// `removable` is the output, if the link is known to have written it.
static int deliver(const LinkJob *job, const Verdict *verdict, const char *output,
                   const char *removable) {
  const char *const *parts = verdict->parts;
  const bool failing = *parts[PART_FAILING] != '\0';
  const bool removed = failing && remove_output(removable);
  bool written = link_job_save(job, output, parts[PART_SAVED]);
  if (job->options->write_baseline)
    written &= pipeline_write_baseline(job->arena, job->options, parts[PART_ACCEPTED]);
  written &= output_write(job->options, bytes_of_text(parts[PART_SHOWN]));
  if (!written)
    return STATUS_TROUBLE;
  if (failing)
    explain_failing(job, parts[PART_FAILING], removed ? removable : NULL);
  return failing ? STATUS_FINDINGS : STATUS_CLEAN;
}

// An earlier report must not outlive its link and pass for this one's.
static void deliver_failure(const LinkJob *job, const Verdict *verdict, const char *output) {
  (void)link_job_save(job, output, verdict->parts[PART_SAVED_IF_FAILED]);
  (void)output_write(job->options, bytes_of_text(verdict->parts[PART_SHOWN_IF_FAILED]));
}

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

// Changes whenever the file is written or replaced.
static uint64_t file_stamp(const char *path) {
  struct stat status;
  if (!path || stat(path, &status) != 0)
    return 0;
  return hash_combine(hash_combine(status.st_ino, (uint64_t)status.st_ctim.tv_sec),
                      (uint64_t)status.st_ctim.tv_nsec);
}

static int conclude(LinkJob *job, const CommandResult *outcome, uint64_t stamp_before) {
  Verdict verdict = verdict_receive(outcome->answer);
  const char *known = verdict.parts[PART_OUTPUT];
  if (outcome->interrupted || outcome->signal_number || (!known && !outcome->audit_failure))
    return pass_on(outcome);
  if (!verdict.parts[PART_COUNT - 1])
    verdict_give_up(job,
                    outcome->audit_failure ? outcome->audit_failure : "the audit gave no answer",
                    &verdict);
  const bool guessed = !known || !*known;
  const char *output = guessed ? job->likely_output : known;
  if (outcome->status != 0) {
    deliver_failure(job, &verdict, output);
    return outcome->status;
  }
  const bool untouched = job->options->dry_run || (guessed && file_stamp(output) == stamp_before);
  return deliver(job, &verdict, output, untouched ? NULL : output);
}

// Silence would pass for a clean audit. The note is for a person, not for a log.
static int audit_nothing(Arena *arena, const Options *options, const char *program) {
  if (strchr(program, ' ') && !process_find_program(arena, program))
    return refuse_command(program, ENOENT);
  if ((options->verbose || isatty(STDERR_FILENO)) && output_may_remark(options))
    fprintf(stderr, "regaudit: note: this %s command is not a link, so nothing is audited\n",
            text_safe(arena, program));
  return STATUS_CLEAN;
}

// Some probes take any word on standard error for a "no", so not even -v adds one.
static bool is_probe(const LinkJob *job) {
  const char *author = job->options->dry_run ? NULL : build_probe_author(job->invocation, getpid());
  if (author && isatty(STDERR_FILENO) && output_may_remark(job->options))
    fprintf(stderr,
            "regaudit: note: this link is taken for a probe of %s, and is not audited; "
            "--dry-run audits it\n",
            author);
  return author != NULL;
}

// Under CC='regaudit link --expect A -- cc', compiles must pass. But `make` would pass unchecked.
static void insist_on_link(const Options *options, Invocation *invocation) {
  if (invocation->may_link || !(options->expected.count || options->expect_files.count) ||
      (!options->dry_run && invocation_is_compilers(invocation)))
    return;
  invocation->may_link = true;
  problems_add(&invocation->problems, invocation->argv.items[0], NULL,
               "this command is not a link, so the expected names are not checked");
}

int run_link(Arena *arena, const Options *options) {
  LinkJob job = {.arena = arena, .options = options, .baseline = {.arena = arena}};
  job.invocation = pipeline_read_command(arena, options);
  if (!job.invocation)
    return STATUS_TROUBLE;
  const Strings *argv = &job.invocation->argv;
  insist_on_link(options, job.invocation);
  if (!job.invocation->may_link)
    return options->dry_run ? audit_nothing(arena, options, argv->items[0])
                            : become_command(arena, argv);
  if (is_probe(&job))
    return become_command(arena, argv);
  job.likely_output = find_likely_output(argv);
  if (!check_destination(&job) || !link_job_read(&job))
    return STATUS_TROUBLE;
  const uint64_t stamp_before = file_stamp(job.likely_output);
  const Supervision supervision = {.argv = options->dry_run ? NULL : argv,
                                   .audit = verdict_send,
                                   .context = &job,
                                   .timeout = options->timeout ? options->timeout : DEFAULT_TIMEOUT,
                                   .verbose = options->verbose || options->dump_run};
  CommandResult outcome;
  if (!options->repair || !repair_supervise(&job, &supervision, &outcome))
    outcome = supervise(arena, &supervision);
  return conclude(&job, &outcome, stamp_before);
}
