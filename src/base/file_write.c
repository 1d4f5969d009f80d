// Writing so that a failure is an error and leaves the file as it was.
#include "base/file.h"
#include "base/path.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_until_done(int descriptor, Bytes contents, Error *error) {
  for (size_t done = 0; done < contents.size;) {
    const ssize_t wrote = write(descriptor, contents.data + done, contents.size - done);
    if (wrote < 0 && errno == EAGAIN) // some build tools hand down a pipe that does not block
      poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    else if (wrote < 0 && errno != EINTR)
      return error_from_system(error);
    done += wrote > 0 ? (size_t)wrote : 0;
  }
  return true;
}

bool file_write_all(int descriptor, Bytes contents, Error *error) {
  const struct sigaction ignore = {.sa_handler = SIG_IGN};
  struct sigaction on_closed_pipe;
  struct sigaction on_size_limit;
  sigaction(SIGPIPE, &ignore, &on_closed_pipe);
  sigaction(SIGXFSZ, &ignore, &on_size_limit);
  const bool written = write_until_done(descriptor, contents, error);
  sigaction(SIGPIPE, &on_closed_pipe, NULL);
  sigaction(SIGXFSZ, &on_size_limit, NULL);
  return written;
}

static bool write_and_close(int descriptor, Bytes contents, Error *error) {
  if (descriptor < 0)
    return error_from_system(error);
  const bool written = file_write_all(descriptor, contents, error);
  return (close(descriptor) == 0 || !written || error_from_system(error)) && written;
}

// Signals that ask a process to end wait until the draft is renamed or removed.
static sigset_t hold_interruptions(void) {
  sigset_t held;
  sigset_t before;
  sigemptyset(&held);
  sigaddset(&held, SIGHUP);
  sigaddset(&held, SIGINT);
  sigaddset(&held, SIGQUIT);
  sigaddset(&held, SIGTERM);
  sigprocmask(SIG_BLOCK, &held, &before);
  return before;
}

static bool replace_file(const char *path, mode_t mode, Bytes contents, Error *error) {
  Arena *arena = arena_create();
  const sigset_t before = hold_interruptions();
  char *draft = str_format(arena, "%s/.regaudit-XXXXXX", path_folder(arena, path));
  const int descriptor = mkstemp(draft);
  const bool written =
      write_and_close(descriptor, contents, error) &&
      ((chmod(draft, mode) == 0 && rename(draft, path) == 0) || error_from_system(error));
  if (!written && descriptor >= 0)
    unlink(draft);
  sigprocmask(SIG_SETMASK, &before, NULL);
  arena_free(arena);
  return written;
}

static mode_t default_mode(void) {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

bool file_write(const char *path, Bytes contents, Error *error) {
  struct stat status;
  if (stat(path, &status) != 0)
    return replace_file(path, default_mode(), contents, error);
  // /dev/stdout may lead to a regular file that a shell holds open; replacing it would lose output.
  if (!S_ISREG(status.st_mode) || str_starts_with(path, "/dev/std") ||
      str_starts_with(path, "/dev/fd/"))
    return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), contents, error);
  char *target = realpath(path, NULL); // write through a symbolic link, not over it
  const bool written = replace_file(target ? target : path, status.st_mode & 0777, contents, error);
  free(target);
  return written;
}

static bool make_folder(const char *path, Error *error) {
  if (mkdir(path, 0777) == 0)
    return true;
  const int cause = errno == EEXIST ? ENOTDIR : errno;
  return file_is_folder(path) || error_set(error, "%s", strerror(cause));
}

bool file_make_folders(const char *path, Error *error) {
  Arena *arena = arena_create();
  char *prefix = str_format(arena, "%s/", path);
  bool made = true;
  for (char *slash = strchr(prefix + 1, '/'); slash && made; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    made = make_folder(prefix, error);
    *slash = '/';
  }
  arena_free(arena);
  return made;
}
