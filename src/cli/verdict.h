// All that the wrapper may have to say or save about a link, ready to be written. The audit's
// process prepares it for both outcomes of the link, and sends it through a pipe.
#ifndef REGAUDIT_CLI_VERDICT_H
#define REGAUDIT_CLI_VERDICT_H

#include "cli/link_job.h"

typedef enum Part {
  PART_OUTPUT,          // the link's output file; sent early, in case the audit dies
  PART_SHOWN,           // the report in --format
  PART_SAVED,           // the report for --output-dir
  PART_SHOWN_IF_FAILED, // these two again, for a link that failed
  PART_SAVED_IF_FAILED,
  PART_REPAIR,   // the line that says what --repair did, or empty
  PART_COMMAND,  // what it is to run
  PART_ACCEPTED, // lines for --write-baseline
  PART_FAILING,  // "2 warnings" if the findings reach --fail-on, else empty
  PART_COUNT
} Part;

// Each part is text.
typedef struct Verdict {
  const char *parts[PART_COUNT];
} Verdict;

// Applies the baselines and plans the fixes. `accepted` gets the lines for --write-baseline.
Report verdict_report(LinkJob *job, Audit *audit, const char **accepted);

enum {
  NO_NOTICES = -1 // the link is not running
};

// Adds an incomplete-audit if the simulation fails, or if the real link contradicts it. For that it
// waits on the supervisor's `notices`, so it comes last.
void verdict_add_doubt(LinkJob *job, Link *link, int notices, Report *report,
                       const char **accepted);

// The audit's side: `context` is the LinkJob. It sends nothing if the command is no link.
void verdict_send(void *context, int channel, int notices);

// The parts that arrived whole; the rest are NULL.
Verdict verdict_receive(Bytes answer);

// Fills in a verdict with one incomplete-audit warning.
void verdict_give_up(LinkJob *job, const char *cause, Verdict *verdict);

#endif
