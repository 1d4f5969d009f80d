// The command is seized before it starts, and the kernel attaches all that it forks. A traced
// process stops at each event and each signal, and must be told to go on.
#include "cli/tracer.h"

#ifdef __linux__
#include "base/file.h"
#include "base/path.h"

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  STATUS_SIGNALLED = 128,
  DYNAMIC_NAMES_REACH = 1 << 20 // how far into a program its dynamic string table is sought
};

typedef struct Held {
  pid_t child;
  pid_t process;
} Held;

typedef struct Tracer {
  Arena *arena;
  Arena *scratch;
  const Tracing *tracing;
  VEC(Held) held;
} Tracer;

static const int interruptions[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static volatile sig_atomic_t command_id;

// What the terminal sends has reached the command too.
static void pass_signal(int signal_number, siginfo_t *from, void *context) {
  (void)context;
  if (from->si_code <= 0 && command_id > 0)
    kill(command_id, signal_number);
}

static void request(unsigned what, pid_t id, long data) {
  (void)ptrace(what, id, NULL, data);
}

// LeakSanitizer traces its own process at exit, and fails if another tracer is there.
static bool traces_itself(const char *program) {
  Bytes bytes;
  Error ignored;
  if (!file_map(program, &bytes, &ignored))
    return false;
  const Bytes start = {bytes.data,
                       bytes.size < DYNAMIC_NAMES_REACH ? bytes.size : DYNAMIC_NAMES_REACH};
  const bool found = bytes_contain(start, "__asan_init") || bytes_contain(start, "__lsan_init");
  file_unmap(bytes);
  return found;
}

static void note_start(Tracer *tracer, pid_t id) {
  arena_reset(tracer->scratch);
  const char *program =
      path_real(tracer->scratch, str_format(tracer->scratch, "/proc/%ld/exe", (long)id));
  const pid_t child = tracer->tracing->on_start(tracer->tracing->context, id, program);
  if (child)
    VEC_PUSH(tracer->arena, &tracer->held, (Held){child, id});
  else
    request(traces_itself(program) ? PTRACE_DETACH : PTRACE_CONT, id, 0);
}

static void note_stop(Tracer *tracer, pid_t id, int status) {
  const int event = status >> 16;
  const int signal_number = WSTOPSIG(status);
  if (event == PTRACE_EVENT_EXEC)
    note_start(tracer, id);
  else if (event == PTRACE_EVENT_STOP && signal_number != SIGTRAP)
    request(PTRACE_LISTEN, id, 0); // job control: it stays stopped until SIGCONT
  else
    request(PTRACE_CONT, id, event ? 0 : signal_number);
}

static void note_end(Tracer *tracer, pid_t id, int status) {
  tracer->tracing->on_end(tracer->tracing->context, id, status);
  for (size_t i = 0; i < tracer->held.count; i++)
    if (tracer->held.items[i].child == id) {
      request(PTRACE_CONT, tracer->held.items[i].process, 0);
      tracer->held.items[i] = tracer->held.items[--tracer->held.count];
    }
}

// What outlives the command, such as a build server, is let go when this process ends.
static int follow(Tracer *tracer, pid_t command) {
  int result = 0;
  for (bool runs = true; runs || tracer->held.count;) {
    int status = 0;
    const pid_t id = waitpid(-1, &status, __WALL);
    if (id < 0 && errno != EINTR)
      break;
    if (id > 0 && WIFSTOPPED(status))
      note_stop(tracer, id, status);
    else if (id > 0)
      note_end(tracer, id, status);
    if (id == command && !WIFSTOPPED(status)) {
      result = status;
      runs = false;
      command_id = 0;
    }
  }
  return result;
}

// The child waits for a byte, which comes once it is traced. -1 on failure.
static pid_t start_traced(Arena *arena, const Strings *argv, Error *error) {
  int gate[2] = {-1, -1};
  char go = 0;
  const pid_t id = pipe(gate) == 0 ? fork() : -1;
  if (id == 0) {
    close(gate[1]);
    const bool is_traced = read(gate[0], &go, 1) == 1;
    close(gate[0]);
    _exit(is_traced ? become_command(arena, argv) : 1);
  }
  const long events =
      PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC;
  const bool started =
      id > 0 && ptrace(PTRACE_SEIZE, id, NULL, events) == 0 && write(gate[1], &go, 1) == 1;
  if (!started)
    error_format(error, "ptrace: %s", strerror(errno));
  close(gate[0]);
  close(gate[1]);
  return started ? id : -1;
}

bool trace_command(Arena *arena, const Tracing *tracing, CommandResult *outcome, Error *error) {
  const pid_t command = start_traced(arena, tracing->argv, error);
  if (command < 0)
    return false;
  command_id = command;
  (void)signal(SIGCHLD, SIG_DFL);
  struct sigaction inherited[COUNT_OF(interruptions)];
  const struct sigaction passing = {.sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO};
  for (size_t i = 0; i < COUNT_OF(interruptions); i++)
    sigaction(interruptions[i], &passing, &inherited[i]);
  Tracer tracer = {.arena = arena, .scratch = arena_create(), .tracing = tracing};
  const int status = follow(&tracer, command);
  arena_free(tracer.scratch);
  for (size_t i = 0; i < COUNT_OF(interruptions); i++)
    sigaction(interruptions[i], &inherited[i], NULL);
  const int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  *outcome = (CommandResult){.status = signal_number ? STATUS_SIGNALLED + signal_number
                                                     : WEXITSTATUS(status),
                             .signal_number = signal_number};
  return true;
}
#else
bool trace_command(Arena *arena, const Tracing *tracing, CommandResult *outcome, Error *error) {
  (void)arena;
  (void)tracing;
  (void)outcome;
  return error_set(error, "that takes Linux");
}
#endif
