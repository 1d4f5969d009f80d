// Signals are blocked and waited for, so there are no handlers and no races. The command stays in
// this process group, as it would be without the wrapper. The audit gets a group and a temporary
// folder of its own, so that it and its helpers can be swept away at any moment.
#include "cli/supervisor.h"

#include "base/file.h"
#include "base/scratch.h"
#include "cli/output.h"
#include "cli/process_tree.h"
#include "cli/shrunk_input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
  STATUS_CANNOT_RUN = 126,
  STATUS_NOT_FOUND = 127,
  STATUS_SIGNALLED = 128,
  TICKS_A_SECOND = 20,
  SECONDS_AFTER_FAILURE = 10 // a failed link should be reported promptly
};

static const int interruptions[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

typedef struct Supervisor {
  Arena *arena;
  const Supervision *supervision;
  sigset_t watched;
  sigset_t inherited_mask;
  struct sigaction inherited_on_child;
  pid_t audit; // -1 if it could not be started
  int channel;
  int notices[2];      // a pipe to the audit, which gets one byte if the command succeeds
  const char *scratch; // or NULL
  VEC(uint8_t) answer;
  CommandResult outcome;
} Supervisor;

int refuse_command(const char *program, int cause) {
  const bool is_whole_line = cause == ENOENT && strstr(program, " -");
  complain("cannot run %s: %s%s", program, strerror(cause),
           is_whole_line ? "; give the command as separate words, without quotes around it" : "");
  return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

int become_command(Arena *arena, const Strings *argv) {
  Strings terminated = {0};
  strings_append(arena, &terminated, argv);
  VEC_PUSH(arena, &terminated, NULL);
  execvp(argv->items[0], (char *const *)terminated.items);
  return refuse_command(argv->items[0], errno);
}

static void do_nothing(int signal_number) {
  (void)signal_number;
}

// A signal that the caller ignores, as under nohup, stays ignored. SIGCHLD must not be: the
// children's statuses would be thrown away.
static void watch_signals(Supervisor *supervisor) {
  sigemptyset(&supervisor->watched);
  sigaddset(&supervisor->watched, SIGCHLD);
  for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
    struct sigaction action;
    if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&supervisor->watched, interruptions[i]);
  }
  sigprocmask(SIG_BLOCK, &supervisor->watched, &supervisor->inherited_mask);
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = do_nothing},
            &supervisor->inherited_on_child);
}

static void restore_signals(const Supervisor *supervisor) {
  sigaction(SIGCHLD, &supervisor->inherited_on_child, NULL);
  sigprocmask(SIG_SETMASK, &supervisor->inherited_mask, NULL);
}

// SIGKILL cannot be passed on by hand.
static void die_with_parent(void) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

static void forbid_core_dump(void) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static pid_t start_command(Supervisor *supervisor) {
  const pid_t id = fork();
  if (id == 0) {
    die_with_parent();
    restore_signals(supervisor);
    _exit(become_command(supervisor->arena, supervisor->supervision->argv));
  }
  if (id < 0)
    supervisor->outcome.status = refuse_command(supervisor->supervision->argv->items[0], errno);
  return id;
}

static void leave_streams(bool keep_stderr) {
  const int null = open("/dev/null", O_RDWR);
  for (int stream = 0; stream <= (keep_stderr ? STDOUT_FILENO : STDERR_FILENO); stream++)
    if (null < 0 || dup2(null, stream) < 0)
      close(stream);
}

static _Noreturn void be_audit(const Supervisor *supervisor, int write_end) {
  setpgid(0, 0);
  die_with_parent();
  forbid_core_dump();
  (void)signal(SIGCHLD, SIG_DFL);
  (void)signal(SIGTTOU, SIG_IGN);
  sigprocmask(SIG_SETMASK, &supervisor->inherited_mask, NULL);
  const int channel = fcntl(write_end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int notices = fcntl(supervisor->notices[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(write_end);
  close(supervisor->channel);
  close(supervisor->notices[0]);
  close(supervisor->notices[1]);
  leave_streams(supervisor->supervision->verbose);
  shrunk_input_tells(channel);
  if (supervisor->scratch)
    setenv("TMPDIR", supervisor->scratch, 1);
  supervisor->supervision->audit(supervisor->supervision->context, channel, notices);
  _exit(0);
}

static void start_audit(Supervisor *supervisor) {
  Error ignored; // most audits need no folder, and one that does will say so
  supervisor->scratch = scratch_make_folder(supervisor->arena, &ignored);
  int ends[2] = {-1, -1};
  const bool piped = pipe(ends) == 0;
  supervisor->channel = ends[0];
  supervisor->audit = piped && pipe(supervisor->notices) == 0 ? fork() : -1;
  if (supervisor->audit == 0)
    be_audit(supervisor, ends[1]);
  if (supervisor->audit < 0)
    supervisor->outcome.audit_failure =
        str_format(supervisor->arena, "the audit could not be started: %s", strerror(errno));
  else
    setpgid(supervisor->audit, supervisor->audit);
  if (piped)
    close(ends[1]);
}

static void note_signal(CommandResult *outcome, int signal_number) {
  outcome->signal_number = signal_number;
  outcome->status = STATUS_SIGNALLED + signal_number;
}

static void await_command(Supervisor *supervisor, pid_t command) {
  CommandResult *outcome = &supervisor->outcome;
  ProcessIds descendants = {0};
  int status = 0;
  int received = 0;
  while (waitpid(command, &status, WNOHANG) == 0) {
    if (sigwait(&supervisor->watched, &received) != 0 || received == SIGCHLD)
      continue;
    outcome->interrupted = true;
    note_signal(outcome, received);
    process_tree_signal(supervisor->arena, command, received, &descendants);
  }
  process_tree_finish(&descendants);
  if (WIFSIGNALED(status))
    note_signal(outcome, WTERMSIG(status));
  else if (WEXITSTATUS(status) != 0) {
    outcome->status = WEXITSTATUS(status);
    outcome->signal_number = 0;
  }
}

static void notify_audit(const Supervisor *supervisor, bool succeeded) {
  Error ignored;
  if (succeeded)
    (void)file_write_all(supervisor->notices[1], bytes_of_text("+"), &ignored);
  close(supervisor->notices[0]);
  close(supervisor->notices[1]);
}

bool supervised_command_succeeds(int notices) {
  char byte = 0;
  ssize_t got = 0;
  while ((got = read(notices, &byte, 1)) < 0 && errno == EINTR)
    continue;
  return got == 1;
}

static bool is_interrupted(Supervisor *supervisor) {
  sigset_t pending;
  sigpending(&pending);
  for (size_t i = 0; i < COUNT_OF(interruptions) && !supervisor->outcome.interrupted; i++)
    if (sigismember(&pending, interruptions[i]) &&
        sigismember(&supervisor->watched, interruptions[i])) {
      supervisor->outcome.interrupted = true;
      note_signal(&supervisor->outcome, interruptions[i]);
    }
  return supervisor->outcome.interrupted;
}

// False at the end of the answer.
static bool read_answer(Supervisor *supervisor) {
  __typeof__(supervisor->answer) *answer = &supervisor->answer;
  if (answer->count == answer->capacity)
    answer->items = vec_grow(supervisor->arena, answer->items, answer->count, &answer->capacity, 1);
  const ssize_t got =
      read(supervisor->channel, answer->items + answer->count, answer->capacity - answer->count);
  answer->count += got > 0 ? (size_t)got : 0;
  return got > 0;
}

static bool audit_has_ended(const Supervisor *supervisor) {
  siginfo_t ended = {0};
  return waitid(P_PID, (id_t)supervisor->audit, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         ended.si_pid != 0;
}

// Time is counted in idle ticks, not by the clock, so that a suspended build does not time out.
static void await_answer(Supervisor *supervisor) {
  const CommandResult *outcome = &supervisor->outcome;
  unsigned seconds = supervisor->supervision->timeout;
  if (outcome->status && seconds > SECONDS_AFTER_FAILURE)
    seconds = SECONDS_AFTER_FAILURE;
  bool ended = false;
  for (unsigned ticks = 0; ticks < seconds * TICKS_A_SECOND;) {
    if (is_interrupted(supervisor))
      return;
    struct pollfd channel = {.fd = supervisor->channel, .events = POLLIN};
    const bool ready = poll(&channel, 1, 1000 / TICKS_A_SECOND) > 0;
    if (ready ? !read_answer(supervisor) : ended)
      return;
    ended = !ready && audit_has_ended(supervisor); // a helper of its may still hold the pipe
    ticks += !ready;
  }
  supervisor->outcome.audit_failure = str_format(
      supervisor->arena, "the audit did not finish within %u s; --timeout allows more", seconds);
}

// The path is what follows the last NUL, as every whole part of an answer ends with one.
static const char *describe_shrinking(Arena *arena, Bytes answer) {
  size_t start = answer.size;
  while (start && answer.data[start - 1])
    start--;
  const char *path = start < answer.size
                         ? str_copy_n(arena, (const char *)answer.data + start, answer.size - start)
                         : "an input";
  return str_format(arena, "%s " SHRUNK_INPUT_CAUSE, path);
}

static const char *describe_end(Arena *arena, int status, Bytes answer) {
  if (WIFEXITED(status))
    return WEXITSTATUS(status) == 0
               ? NULL
               : str_format(arena, "the audit stopped with status %d; -v shows why",
                            WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGBUS)
    return describe_shrinking(arena, answer);
  return str_format(arena, "the audit's process died (%s)", strsignal(WTERMSIG(status)));
}

// The channel closes only as the audit exits, when a signal no longer changes its status.
static void end_audit(Supervisor *supervisor) {
  int status = 0;
  kill(-supervisor->audit, SIGKILL);
  waitpid(supervisor->audit, &status, 0);
  CommandResult *outcome = &supervisor->outcome;
  outcome->answer = (Bytes){supervisor->answer.items, supervisor->answer.count};
  if (!outcome->audit_failure)
    outcome->audit_failure = describe_end(supervisor->arena, status, outcome->answer);
}

CommandResult supervise(Arena *arena, const Supervision *supervision) {
  Supervisor supervisor = {.arena = arena, .supervision = supervision, .channel = -1};
  watch_signals(&supervisor);
  const pid_t command = supervision->argv ? start_command(&supervisor) : -1;
  if (supervision->audit)
    start_audit(&supervisor);
  if (command > 0)
    await_command(&supervisor, command);
  if (supervisor.audit > 0)
    notify_audit(&supervisor, command > 0 && supervisor.outcome.status == 0);
  if (supervisor.audit > 0 && !supervisor.outcome.signal_number)
    await_answer(&supervisor);
  if (supervisor.audit > 0)
    end_audit(&supervisor);
  if (supervisor.channel >= 0)
    close(supervisor.channel);
  if (supervisor.scratch)
    scratch_remove_folder(supervisor.scratch);
  restore_signals(&supervisor);
  return supervisor.outcome;
}

int pass_on(const CommandResult *outcome) {
  if (outcome->signal_number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, outcome->signal_number);
    forbid_core_dump();
    (void)signal(outcome->signal_number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(outcome->signal_number);
  }
  return outcome->status;
}
