// Numbered tasks, shared out among child processes. A worker takes one task after another and may
// keep what it has read between them. A task that crashes or hangs costs only its own answer.
#ifndef REGAUDIT_CLI_WORKERS_H
#define REGAUDIT_CLI_WORKERS_H

#include "base/str.h"

typedef struct Work {
  size_t count;
  unsigned jobs;    // 0 for one a processor
  unsigned timeout; // seconds a task
  // Runs in a worker. Setting `*retire` leaves the next task to a fresh one.
  const char *(*perform)(void *context, size_t task, bool *retire);
  void (*on_start)(void *context, size_t task); // runs in this process
  void *context;
} Work;

typedef struct TaskResult {
  const char *answer;  // NULL if there is none
  const char *failure; // and then why
} TaskResult;

// One result for each task.
TaskResult *workers_run(Arena *arena, const Work *work);

// Why a child that was limited by alarm(timeout) left no answer, from its wait status.
const char *worker_failure(Arena *arena, int status, unsigned timeout);

#endif
