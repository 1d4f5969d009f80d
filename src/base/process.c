// Spawning with posix_spawn, which does not copy the page tables of a large audit.
#include "base/process.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
  LARGEST_OUTPUT = 256 << 20
};

static char *const *terminated(Arena *arena, const Strings *list) {
  Strings copy = {0};
  strings_append(arena, &copy, list);
  VEC_PUSH(arena, &copy, NULL);
  return (char *const *)copy.items;
}

static char *const *environment_in_c_locale(Arena *arena) {
  Strings variables = {0};
  for (char **variable = environ; *variable; variable++)
    if (!str_starts_with(*variable, "LC_ALL="))
      VEC_PUSH(arena, &variables, *variable);
  VEC_PUSH(arena, &variables, "LC_ALL=C");
  return terminated(arena, &variables);
}

// Standard error goes to the descriptor `messages`, or with the output if that is negative.
static bool start(Arena *arena, const Strings *argv, int messages, Process *process, Error *error) {
  int ends[2];
  if (pipe(ends) != 0)
    return error_set(error, "cannot run %s: %s", argv->items[0], strerror(errno));
  fcntl(ends[0], F_SETFD, FD_CLOEXEC);
  fcntl(ends[1], F_SETFD, FD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages < 0 ? ends[1] : messages, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  const int failure = posix_spawnp(&process->id, argv->items[0], &actions, NULL,
                                   terminated(arena, argv), environment_in_c_locale(arena));
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure) {
    close(ends[0]);
    return error_set(error, "cannot run %s: %s", argv->items[0], strerror(failure));
  }
  process->output = ends[0];
  return true;
}

bool process_start(Arena *arena, const Strings *argv, Process *process, Error *error) {
  return start(arena, argv, -1, process, error);
}

bool process_finish(Arena *arena, Process *process, ProcessResult *result, Error *error) {
  Bytes output = {0};
  const bool complete = file_read_all(arena, process->output, LARGEST_OUTPUT, &output, error);
  close(process->output);
  int status = 0;
  while (waitpid(process->id, &status, 0) < 0)
    if (errno != EINTR)
      return error_set(error, "cannot wait for a child process: %s", strerror(errno));
  result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  result->output = complete ? (const char *)output.data : "";
  return complete;
}

bool process_run(Arena *arena, const Strings *argv, ProcessResult *result, Error *error) {
  Process process = {0};
  return process_start(arena, argv, &process, error) &&
         process_finish(arena, &process, result, error);
}

bool process_run_in(Arena *arena, const char *folder, const Strings *argv, ProcessResult *result,
                    const char **messages, Error *error) {
  const char *home = path_real(arena, ".");
  FILE *log = tmpfile();
  Process process = {0};
  Bytes text = {0};
  bool good = (log && chdir(folder) == 0) || error_from_system(error);
  good = good && start(arena, argv, fileno(log), &process, error) &&
         process_finish(arena, &process, result, error) && lseek(fileno(log), 0, SEEK_SET) == 0 &&
         file_read_all(arena, fileno(log), LARGEST_OUTPUT, &text, error);
  *messages = good ? (const char *)text.data : "";
  if (log)
    (void)fclose(log);
  return (chdir(home) == 0 || error_from_system(error)) && good;
}

const char *process_complaint(Arena *arena, const char *output) {
  const Strings lines = str_split(arena, output, '\n');
  VEC_EACH (line, &lines)
    if (strstr(*line, "error"))
      return *line;
  return lines.items[0][0] ? lines.items[0] : "it printed nothing";
}

size_t process_job_count(unsigned jobs) {
  const long count = jobs ? (long)jobs : sysconf(_SC_NPROCESSORS_ONLN);
  return count > 1 ? (size_t)count : 1;
}

const char *process_find_program(Arena *arena, const char *name) {
  if (strchr(name, '/'))
    return access(name, X_OK) == 0 ? name : NULL;
  const char *search = getenv("PATH");
  const Strings folders = str_split(arena, search ? search : "/usr/bin:/bin", ':');
  VEC_EACH (folder, &folders) {
    const char *path = path_join(arena, **folder ? *folder : ".", name);
    if (access(path, X_OK) == 0 && file_is_regular(path))
      return path;
  }
  return NULL;
}
