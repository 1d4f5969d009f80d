// Running one initializer and putting what it did into its object's trace. For this folder alone.
#ifndef REGAUDIT_REGISTRATION_READING_H
#define REGAUDIT_REGISTRATION_READING_H

#include "registration/entry.h"
#include "registration/runner.h"

enum {
  PRESET_COUNT = 0x5b00 // for Reading.counter: a number that nothing else is likely to hold
};

// What the readings of one process share.
typedef struct Reader {
  Arena *lasting;
  Arena *scratch; // of one initializer
  Space *space;
  Guest *guest;
  Registries registries;
  PairMap constants;
  const RunnerOptions *options;
} Reader;

// A call to absent code that was given a name and nothing else. The next calls may complete it.
typedef struct OpenChain {
  Registration *registration;
  uint64_t subject; // its first argument
  bool is_listed;
} OpenChain;

typedef struct Reading {
  Runner *runner;
  Reader *reader;
  Trace *trace;
  const Initializer *initializer;
  Calling calling;
  bool is_trial;
  const char *set_variable; // see RunRequest
  Strings unset_variables;  // see Run; of a trial only
  Target watched;           // see runner_repeat()
  Address counter;          // see runner_keeps_count()
  Entries offers;           // to code that is not at hand
  OpenChain chain;
} Reading;

// False, with nothing added to the trace, if `must_wait` ended the run. It is given the Reading.
bool reading_run(Reading *reading,
                 bool (*must_wait)(void *context, Object *object, Place variable));

Walk reader_walk(Reader *reader, const Run *run, Object *home, const Initializer *initializer);

// ---- absent.c

// For RunRequest.calls_missing.
void reading_note_absent_call(void *context, const Run *run, Target function, Moment moment);

// ---- effects.c

// Adds to the trace what the run did besides registering: the functions that it entered, and the
// variables that it constructed or changed. Gives a registration if it only set up another's.
Registration *effects_record(Walk *walk, const Entries *entries, Trace *trace,
                             Execution *execution);

// Whether another variable now holds a number that came from the preset counter.
bool effects_keep_count(const Walk *walk, Address counter);

void effects_note_used(Walk *walk, Trace *trace);

// ---- digest.c

uint64_t digest_of_run(Walk *walk);

// ---- probe.c

// An entry without a name may have a method that returns one, or be a function that registers when
// it is called later. Its code is run on a snapshot to find out. That ends the last run's epoch.
void probe_entries(Reader *reader, Entries *entries);
void probe_table_entries(Reader *reader, Trace *trace, size_t first);

// ---- unread.c

// The variables of the registries that hold the text where it was not read as one.
Targets registries_with_unread(Reader *reader, const char *text);

// ---- dump.c

bool dump_is_wanted(const Reading *reading, Target function);
void dump_run(const Walk *walk);
void dump_result(Arena *arena, const Entries *entries, const Execution *execution);

#endif
