// Each worker has a socket. It is sent a task's number, and sends back one byte that says whether
// it retires, then its answer with a NUL.
#include "cli/workers.h"

#include "base/file.h"
#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Worker {
  pid_t id; // 0 while there is none
  size_t task;
  VEC(char) message;
} Worker;

typedef struct Pool {
  Arena *arena;
  const Work *work;
  TaskResult *results;
  Worker *workers;
  struct pollfd *sockets; // by worker; -1 for none
  size_t size;
  size_t next_task;
  size_t busy;
} Pool;

const char *worker_failure(Arena *arena, int status, unsigned timeout) {
  if (WIFEXITED(status))
    return str_format(arena, "the audit stopped with status %d", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM)
    return str_format(arena, "the audit did not finish within %u s; --timeout allows more",
                      timeout);
  return str_format(arena, "the audit's process died (%s)", strsignal(WTERMSIG(status)));
}

static _Noreturn void be_worker(const Pool *pool, int channel) {
  for (size_t i = 0; i < pool->size; i++)
    if (pool->sockets[i].fd >= 0)
      close(pool->sockets[i].fd);
  (void)signal(SIGALRM, SIG_DFL);
  bool retire = false;
  Error ignored;
  for (size_t task = 0; !retire && recv(channel, &task, sizeof task, MSG_WAITALL) == sizeof task;) {
    alarm(pool->work->timeout);
    const char *answer = pool->work->perform(pool->work->context, task, &retire);
    alarm(0);
    (void)file_write_all(channel, bytes_of_text(retire ? "R" : "S"), &ignored);
    (void)file_write_all(channel, (Bytes){(const uint8_t *)answer, strlen(answer) + 1}, &ignored);
  }
  _exit(0);
}

static bool hire(Pool *pool, size_t slot) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
    return false;
  fcntl(ends[1], F_SETFD, FD_CLOEXEC);
  pool->sockets[slot] = (struct pollfd){.fd = ends[0], .events = POLLIN};
  const pid_t id = fork();
  if (id == 0)
    be_worker(pool, ends[1]);
  close(ends[1]);
  if (id < 0) {
    close(ends[0]);
    pool->sockets[slot].fd = -1;
  }
  pool->workers[slot].id = id > 0 ? id : 0;
  return id > 0;
}

// Returns the wait status.
static int dismiss(Pool *pool, size_t slot) {
  int status = 0;
  close(pool->sockets[slot].fd);
  pool->sockets[slot].fd = -1;
  waitpid(pool->workers[slot].id, &status, 0);
  pool->workers[slot].id = 0;
  return status;
}

static void assign(Pool *pool, size_t slot) {
  Worker *worker = &pool->workers[slot];
  Error ignored; // a worker that is gone shows as the end of its socket
  while (pool->next_task < pool->work->count) {
    const size_t task = pool->next_task++;
    if (worker->id || hire(pool, slot)) {
      *worker = (Worker){.id = worker->id, .task = task};
      pool->work->on_start(pool->work->context, task);
      (void)file_write_all(pool->sockets[slot].fd, (Bytes){(const uint8_t *)&task, sizeof task},
                           &ignored);
      pool->busy++;
      return;
    }
    pool->results[task].failure =
        str_format(pool->arena, "the audit could not be started: %s", strerror(errno));
  }
  if (worker->id)
    dismiss(pool, slot);
}

static void listen_to(Pool *pool, size_t slot) {
  Worker *worker = &pool->workers[slot];
  char buffer[1 << 14];
  const ssize_t got = read(pool->sockets[slot].fd, buffer, sizeof buffer);
  for (ssize_t i = 0; i < got; i++)
    VEC_PUSH(pool->arena, &worker->message, buffer[i]);
  if (got > 0 && buffer[got - 1] != '\0')
    return;
  TaskResult *result = &pool->results[worker->task];
  if (got <= 0)
    result->failure = worker_failure(pool->arena, dismiss(pool, slot), pool->work->timeout);
  else
    result->answer = worker->message.items + 1;
  if (got > 0 && worker->message.items[0] == 'R')
    dismiss(pool, slot);
  pool->busy--;
  assign(pool, slot);
}

TaskResult *workers_run(Arena *arena, const Work *work) {
  const size_t jobs = process_job_count(work->jobs);
  Pool pool = {.arena = arena,
               .work = work,
               .results = ARENA_ARRAY(arena, TaskResult, work->count),
               .size = jobs < work->count ? jobs : work->count};
  pool.workers = ARENA_ARRAY(arena, Worker, pool.size);
  pool.sockets = ARENA_ARRAY(arena, struct pollfd, pool.size);
  (void)signal(SIGCHLD, SIG_DFL);
  for (size_t slot = 0; slot < pool.size; slot++)
    pool.sockets[slot].fd = -1;
  for (size_t slot = 0; slot < pool.size; slot++)
    assign(&pool, slot);
  while (pool.busy)
    if (poll(pool.sockets, pool.size, -1) > 0)
      for (size_t slot = 0; slot < pool.size; slot++)
        if (pool.sockets[slot].fd >= 0 && pool.sockets[slot].revents)
          listen_to(&pool, slot);
  return pool.results;
}
