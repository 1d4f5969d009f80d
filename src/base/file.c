// Whole-file input and output over POSIX descriptors.
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LARGEST_TEXT_FILE = 256 << 20,
  READ_CHUNK = 16 << 10
};

static bool system_error(Error *error) {
  return error_set(error, "%s", strerror(errno));
}

bool file_is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_list_folder(Arena *arena, const char *folder, Strings *names, Error *error) {
  *names = (Strings){0};
  DIR *listing = opendir(folder);
  if (!listing)
    return system_error(error);
  errno = 0; // only this tells a failure from the end
  for (const struct dirent *entry; (entry = readdir(listing)); errno = 0)
    if (!str_equal(entry->d_name, ".") && !str_equal(entry->d_name, ".."))
      VEC_PUSH(arena, names, str_copy(arena, entry->d_name));
  const bool complete = errno == 0 || system_error(error);
  closedir(listing);
  if (!complete)
    names->count = 0;
  strings_sort_unique(names);
  return complete;
}

Strings file_names_in(Arena *arena, const char *folder) {
  Strings names;
  Error ignored;
  file_list_folder(arena, folder, &names, &ignored);
  return names;
}

static bool map_descriptor(int descriptor, Bytes *bytes, Error *error) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return system_error(error);
  if (!S_ISREG(status.st_mode))
    return error_set(error, "it is %s",
                     S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
  *bytes = (Bytes){(const uint8_t *)"", (size_t)status.st_size};
  if (bytes->size == 0)
    return true;
  const void *data = mmap(NULL, bytes->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (data == MAP_FAILED)
    return system_error(error);
  bytes->data = data;
  return true;
}

bool file_map(const char *path, Bytes *bytes, Error *error) {
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return system_error(error);
  const bool mapped = map_descriptor(descriptor, bytes, error);
  close(descriptor);
  return mapped;
}

void file_unmap(Bytes bytes) {
  if (bytes.size)
    munmap((void *)bytes.data, bytes.size);
}

bool file_read_all(Arena *arena, int descriptor, size_t limit, Bytes *bytes, Error *error) {
  size_t capacity = READ_CHUNK;
  size_t size = 0;
  uint8_t *data = arena_alloc(arena, capacity, 1);
  for (;;) {
    if (size + 1 >= capacity)
      data = vec_grow(arena, data, size, &capacity, 1);
    const ssize_t got = read(descriptor, data + size, capacity - size - 1);
    if (got == 0)
      break;
    if (got < 0 && errno != EINTR)
      return system_error(error);
    size += got > 0 ? (size_t)got : 0;
    if (size > limit)
      return error_set(error, "it is larger than the limit of %zu MiB", limit >> 20);
  }
  *bytes = (Bytes){data, size};
  return true;
}

static uint8_t *put_utf8(uint8_t *out, uint32_t point) {
  static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
  const int trail = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  *out++ = (uint8_t)(leads[trail] | point >> (6 * trail));
  for (int i = trail - 1; i >= 0; i--)
    *out++ = (uint8_t)(0x80 | (point >> (6 * i) & 0x3f));
  return out;
}

static Bytes from_utf16(Arena *arena, Bytes bytes, ByteOrder order) {
  uint8_t *start = arena_alloc(arena, bytes.size, 2);
  uint8_t *out = start;
  for (size_t i = 0; i + 2 <= bytes.size; i += 2) {
    uint32_t point = load_u16(bytes.data + i, order);
    const uint32_t next = i + 4 <= bytes.size ? load_u16(bytes.data + i + 2, order) : 0;
    if ((point & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
      point = 0x10000 + ((point & 0x3ff) << 10 | (next & 0x3ff));
      i += 2;
    }
    out = put_utf8(out, point);
  }
  return (Bytes){start, (size_t)(out - start)};
}

// Without a mark, UTF-16 shows by the zero byte in its first character.
static Bytes as_utf8(Arena *arena, Bytes bytes) {
  if (bytes.size < 2 || bytes.size % 2 != 0)
    return bytes;
  if (bytes_start_with(bytes, "\xff\xfe") || (bytes.data[0] != 0 && bytes.data[1] == 0))
    return from_utf16(arena, bytes, ORDER_LITTLE);
  if (bytes_start_with(bytes, "\xfe\xff") || (bytes.data[0] == 0 && bytes.data[1] != 0))
    return from_utf16(arena, bytes, ORDER_BIG);
  return bytes;
}

const char *text_decode(Arena *arena, Bytes bytes, Error *error) {
  bytes = as_utf8(arena, bytes);
  char *text = arena_alloc(arena, bytes.size + 1, 1);
  char *out = text;
  for (size_t i = bytes_start_with(bytes, "\xef\xbb\xbf") ? 3 : 0; i < bytes.size; i++) {
    const char c = (char)bytes.data[i];
    if (c == '\0') {
      error_set(error, "it is not a text file");
      return NULL;
    }
    if (c != '\r')
      *out++ = c;
    else if (i + 1 == bytes.size || bytes.data[i + 1] != '\n')
      *out++ = '\n';
  }
  return text;
}

const char *file_read_text(Arena *arena, const char *path, Error *error) {
  const int descriptor =
      str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    system_error(error);
    return NULL;
  }
  Bytes bytes = {0};
  const bool complete = file_read_all(arena, descriptor, LARGEST_TEXT_FILE, &bytes, error);
  close(descriptor);
  return complete ? text_decode(arena, bytes, error) : NULL;
}

static bool write_until_done(int descriptor, Bytes contents, Error *error) {
  for (size_t done = 0; done < contents.size;) {
    const ssize_t wrote = write(descriptor, contents.data + done, contents.size - done);
    if (wrote < 0 && errno == EAGAIN) // some build tools hand down a pipe that does not block
      poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    else if (wrote < 0 && errno != EINTR)
      return system_error(error);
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
    return system_error(error);
  const bool written = file_write_all(descriptor, contents, error);
  return (close(descriptor) == 0 || !written || system_error(error)) && written;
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
  char *draft = str_format(arena, "%s.XXXXXX", path);
  const int descriptor = mkstemp(draft);
  const bool written =
      write_and_close(descriptor, contents, error) &&
      ((chmod(draft, mode) == 0 && rename(draft, path) == 0) || system_error(error));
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

bool file_make_folders(const char *path, Error *error) {
  Arena *arena = arena_create();
  char *prefix = str_format(arena, "%s/", path);
  bool made = true;
  for (char *slash = strchr(prefix + 1, '/'); slash && made; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    made = mkdir(prefix, 0777) == 0 || file_is_folder(prefix) || system_error(error);
    *slash = '/';
  }
  arena_free(arena);
  return made;
}
