// regaudit why: answers for one name, from a link that is simulated and not run. That is the one
// on the command line, or else the program's own. Without either, the program itself must tell.
#include "report/why.h"
#include "audit/nearby.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "cli/program.h"
#include "cli/program_link.h"
#include "fix/build_system.h"
#include "fix/plan.h"
#include "query/message.h"
#include "rules/rules.h"

enum {
  MOST_FOLDERS = 4
};

typedef struct Question {
  Arena *arena;
  Options options; // its paths hold in the folder of the link
  const AuditOptions *audit_options;
  Invocation *invocation; // NULL if the program itself is read
  Owners *owners;
  Basis basis;
} Question;

static int answer(const Question *question, Link *link) {
  Arena *arena = question->arena;
  const Options *options = &question->options;
  Audit *audit = audit_run(arena, link, question->audit_options);
  Explanation explanation = explain(audit, options->operands.items[0]);
  explanation.basis = question->basis;
  if (question->invocation) {
    explanation.fixed_command = fix_plan(audit, question->invocation);
    build_system_explain(arena, link, question->owners, &audit->findings);
  }
  explanation_take_findings(&explanation, audit);
  audit_rest(audit);
  Draft draft;
  why_write(arena, &explanation, options->format, output_style(options), draft_open(&draft));
  if (!output_write(options, draft_close(arena, &draft)))
    return STATUS_TROUBLE;
  return explanation_is_favourable(&explanation) ? STATUS_CLEAN : STATUS_FINDINGS;
}

static int cannot_simulate(const Invocation *invocation) {
  VEC_EACH (problem, &invocation->problems.list)
    return complain("%s: %s", problem->file, problem->message);
  VEC_EACH (note, &invocation->problems.notes)
    return complain("%s: %s", note->file, note->message);
  return complain("this %s command links nothing, so there is nothing to explain",
                  invocation->argv.items[0]);
}

// `command` is what resolving the invocation gave.
static int answer_from_link(const Question *question, const Command *command) {
  int status = STATUS_TROUBLE;
  if (command) {
    Link *link =
        pipeline_simulate(question->arena, &question->options, question->invocation, command);
    if (modules_fit(&question->options, link))
      status = answer(question, link);
    loader_free(link->loader);
  } else {
    status = cannot_simulate(question->invocation);
  }
  invocation_close(question->invocation);
  return status;
}

static int answer_from_command(Question *question) {
  question->invocation = pipeline_read_command(question->arena, &question->options);
  return question->invocation ? answer_from_link(question, pipeline_resolve(&question->options,
                                                                            question->invocation))
                              : STATUS_TROUBLE;
}

static int answer_from_build(Question *question, const char *program, const ProgramLink *found) {
  Arena *arena = question->arena;
  question->invocation = found->invocation;
  question->owners = found->project->owners;
  question->basis = (Basis){.kind = BASIS_BUILD, .folder = found->folder};
  VEC_PUSH(arena, &question->basis.remarks,
           str_format(arena, "answered from the link of %s, which %s runs in %s", program,
                      found->project->build_system, found->folder));
  if (found->newer_input)
    VEC_PUSH(arena, &question->basis.remarks,
             str_format(arena, "%s is older than %s, so this holds only once it is built again",
                        program, found->newer_input));
  return answer_from_link(question, found->invocation->command);
}

static const char *describe_surroundings(Arena *arena, const Link *link) {
  const NearbyFolders folders = nearby_folders(arena, link);
  Strings shown = {0};
  size_t count = 0;
  VEC_EACH (folder, &folders)
    if (nearby_libraries(arena, folder->path).count && count++ < MOST_FOLDERS)
      VEC_PUSH(arena, &shown, str_format(arena, "%s/", folder->path));
  if (!count)
    return "; no other library is nearby";
  const size_t more = count - shown.count;
  return str_format(arena, ", and the libraries in %s%s", strings_join(arena, &shown, ", "),
                    more ? str_format(arena, " and %zu more folder%s", more, text_plural(more))
                         : "");
}

static int answer_from_image(Question *question, const char *program, const char *obstacle) {
  Arena *arena = question->arena;
  Link *link = program_open(arena, &question->options, program);
  if (!link)
    return STATUS_TROUBLE;
  question->basis.kind = BASIS_PROGRAM;
  VEC_PUSH(arena, &question->basis.remarks,
           str_format(arena, "answered from %s with what it loads%s", program,
                      describe_surroundings(arena, link)));
  VEC_PUSH(arena, &question->basis.remarks,
           str_format(arena, "its link is not known, as %s; give that after -- for a checked fix",
                      obstacle));
  const int status = question->options.linker
                         ? complain("--linker takes the link of %s, but %s", program, obstacle)
                         : answer(question, link);
  loader_free(link->loader);
  return status;
}

static int answer_for_program(Question *question, const char *name) {
  Arena *arena = question->arena;
  const char *program = program_locate(arena, name);
  const ProgramLink found = program_link_find(arena, &question->options, program);
  if (!found.invocation)
    return answer_from_image(question, program, found.obstacle);
  return answer_from_build(question, program, &found);
}

int run_why(Arena *arena, const Options *options) {
  if (!*options->operands.items[0])
    return complain("the name to explain is empty");
  if (strlen(options->operands.items[0]) > LONGEST_MESSAGE)
    return complain("the message is longer than the limit of %d bytes; give its first line",
                    LONGEST_MESSAGE);
  Question question = {
      .arena = arena, .options = *options, .audit_options = pipeline_read_options(arena, options)};
  if (!question.audit_options || !modules_exist(options))
    return STATUS_TROUBLE;
  return options->command.count ? answer_from_command(&question)
                                : answer_for_program(&question, options->operands.items[1]);
}
