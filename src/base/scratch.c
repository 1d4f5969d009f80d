// A second process removes the folder as soon as a pipe from this one closes.
#include "base/scratch.h"

#include "base/file.h"
#include "base/str.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

const char *scratch_make_folder(Arena *arena, Error *error) {
  const char *parent = getenv("TMPDIR");
  parent = parent && file_is_folder(parent) ? parent : "/tmp";
  const char *folder = mkdtemp(str_format(arena, "%s/regaudit-XXXXXX", parent));
  if (!folder)
    error_set(error, "cannot make a folder in %s: %s", parent, strerror(errno));
  return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
  (void)status, (void)type, (void)walk;
  (void)remove(path);
  return 0;
}

// A compiler that outlives the audit may write one more file while the folder is emptied.
void scratch_remove_folder(const char *folder) {
  if (rmdir(folder) == 0)
    return;
  for (int attempt = 0; attempt < 20; attempt++) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (!file_is_folder(folder))
      return;
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
  }
}

// In a process group of its own, it is spared the signal that stops a build.
static _Noreturn void run_janitor(const char *folder, const int ends[2]) {
  setpgid(0, 0);
  for (int descriptor = 0; descriptor < 256; descriptor++)
    if (descriptor != ends[0])
      close(descriptor);
  close(ends[1]);
  char byte = 0;
  while (read(ends[0], &byte, 1) < 0 && errno == EINTR)
    continue;
  scratch_remove_folder(folder);
  _exit(0);
}

Scratch *scratch_open(Arena *arena, Error *error) {
  const char *folder = scratch_make_folder(arena, error);
  if (!folder)
    return NULL;
  int ends[2] = {-1, -1};
  const pid_t janitor = pipe(ends) == 0 ? fork() : -1;
  if (janitor == 0)
    run_janitor(folder, ends);
  if (janitor < 0) {
    error_set(error, "cannot start the process that removes %s: %s", folder, strerror(errno));
    rmdir(folder);
    return NULL;
  }
  close(ends[0]);
  fcntl(ends[1], F_SETFD, FD_CLOEXEC);
  Scratch *scratch = ARENA_NEW(arena, Scratch);
  *scratch = (Scratch){.folder = folder, .janitor = janitor, .lifeline = ends[1]};
  return scratch;
}

void scratch_close(Scratch *scratch) {
  if (!scratch)
    return;
  close(scratch->lifeline);
  while (waitpid(scratch->janitor, NULL, 0) < 0 && errno == EINTR)
    continue;
}
