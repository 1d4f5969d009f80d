// The command line and REGAUDIT_OPTIONS, for every command.
#ifndef REGAUDIT_CLI_OPTIONS_H
#define REGAUDIT_CLI_OPTIONS_H

#include "report/diff.h"
#include "report/report.h"

// The exit statuses that are regaudit's own.
enum {
  STATUS_CLEAN = 0,
  STATUS_FINDINGS = 1,
  STATUS_TROUBLE = 2 // bad usage, or one of regaudit's own files cannot be read or written
};

// Bits, so that an option can name the commands that it is for.
typedef enum Verb {
  VERB_BUILD = 256,
  VERB_CHECK = 128,
  VERB_DIFF = 64,
  VERB_KEEP = 32,
  VERB_LINK = 1,
  VERB_WHY = 2,
  VERB_SCAN = 4,
  VERB_REPORT = 8,
  VERB_CPU_FLAGS = 16
} Verb;

typedef enum FailOn {
  FAIL_ON_ERROR,
  FAIL_ON_WARNING,
  FAIL_ON_NEVER
} FailOn;

typedef enum ColorChoice {
  COLOR_AUTO,
  COLOR_ALWAYS,
  COLOR_NEVER
} ColorChoice;

// A string is NULL, and a number 0, where the option was not given. No file has been read yet.
typedef struct Options {
  Verb verb;
  Strings operands; // the NAME of `why`, the paths of `scan` and `report`, the FILE of `cpu-flags`
  Strings command;  // what follows "--", for `link` and `why`
  ReportFormat format;
  DiffFormat diff_format;
  const char *output;
  const char *output_dir;
  FailOn fail_on;
  bool dry_run;
  bool repair;
  Strings expected;
  Strings expect_files;
  Strings baselines;
  const char *write_baseline;
  bool per_output;
  const char *linker; // "bfd", "gold", "lld" or "mold"
  const char *cpu;
  Modules modules;
  const char *sysroot;
  bool from_build;
  const char *owners;
  Strings bazel_options;
  bool list_inputs;
  bool list_registrations;
  Strings name_globs;
  bool as_consumer;
  const char *anchor;
  const char *dump_run;
  const char *flags_for; // "gcc", "clang", "bazel" or "cmake"
  const char *probe;
  bool tune;
  unsigned jobs;
  unsigned timeout; // seconds
  bool verbose;
  ColorChoice color;
  bool help;
  bool version;
} Options;

// `defaults` is the value of REGAUDIT_OPTIONS, or NULL. `words` follow the command's name. How
// many operands there are is not checked here.
bool options_parse(Arena *arena, Verb verb, const char *defaults, const Strings *words,
                   Options *options, Error *error);

// The part of --help that lists a command's options.
void options_describe(Verb verb, FILE *out);

// "; did you mean 'x'?", or "" if no candidate is near.
const char *spelling_hint(Arena *arena, const char *word, const Strings *candidates);

#endif
