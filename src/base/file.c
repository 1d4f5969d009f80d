// Asking about, listing, mapping and reading files over POSIX descriptors.
#define _DEFAULT_SOURCE
#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  READ_CHUNK = 16 << 10
};

bool file_is_regular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_irregular(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool file_list_folder(Arena *arena, const char *folder, Strings *names, Error *error) {
  *names = (Strings){0};
  DIR *listing = opendir(folder);
  if (!listing)
    return error_from_system(error);
  errno = 0; // only this tells a failure from the end
  for (const struct dirent *entry; (entry = readdir(listing)); errno = 0)
    if (!str_equal(entry->d_name, ".") && !str_equal(entry->d_name, ".."))
      VEC_PUSH(arena, names, str_copy(arena, entry->d_name));
  const bool complete = errno == 0 || error_from_system(error);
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

// -1 if it cannot be opened, or is no regular file.
static int open_regular(const char *path, size_t *size, Error *error) {
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0) {
    error_from_system(error);
  } else if (!S_ISREG(status.st_mode)) {
    error_set(error, "it is %s", S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
  } else {
    *size = (size_t)status.st_size;
    return descriptor;
  }
  if (descriptor >= 0)
    close(descriptor);
  return -1;
}

bool file_map(const char *path, Bytes *bytes, Error *error) {
  size_t size = 0;
  const int descriptor = open_regular(path, &size, error);
  if (descriptor < 0)
    return false;
  const void *data = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "";
  const bool mapped = data != MAP_FAILED || error_from_system(error);
  close(descriptor);
  *bytes = mapped ? (Bytes){data, size} : (Bytes){0};
  return mapped;
}

bool file_copy_to_memory(Arena *arena, const char *path, Bytes *bytes, Error *error) {
  size_t size = 0;
  const int descriptor = open_regular(path, &size, error);
  if (descriptor < 0)
    return false;
  uint8_t *data = arena_alloc(arena, size, 1);
  size_t done = 0;
  ssize_t got = 1;
  while (done < size && (got = read(descriptor, data + done, size - done)) > 0)
    done += (size_t)got;
  const bool complete = got >= 0 || error_from_system(error);
  close(descriptor);
  *bytes = (Bytes){data, done};
  return complete;
}

void file_page_out(Bytes bytes) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  const size_t skipped = -(uintptr_t)bytes.data % page;
  if (bytes.size > skipped)
    madvise((void *)(bytes.data + skipped), (bytes.size - skipped) / page * page, MADV_DONTNEED);
}

void file_unmap(Bytes bytes) {
  if (bytes.size)
    munmap((void *)bytes.data, bytes.size);
}

static bool refuse_size(size_t limit, Error *error) {
  return error_set(error, "it is larger than the limit of %zu MiB", limit >> 20);
}

// 0 for a pipe or a device.
static uint64_t known_size(int descriptor) {
  struct stat status;
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

bool file_read_all(Arena *arena, int descriptor, size_t limit, Bytes *bytes, Error *error) {
  const uint64_t expected = known_size(descriptor);
  if (expected > limit)
    return refuse_size(limit, error);
  size_t capacity = (size_t)expected + READ_CHUNK;
  size_t size = 0;
  uint8_t *data = arena_alloc(arena, capacity, 1);
  for (;;) {
    if (size + 1 >= capacity)
      data = vec_grow(arena, data, size, &capacity, 1);
    const ssize_t got = read(descriptor, data + size, capacity - size - 1);
    if (got == 0)
      break;
    if (got < 0 && errno != EINTR)
      return error_from_system(error);
    size += got > 0 ? (size_t)got : 0;
    if (size > limit)
      return refuse_size(limit, error);
  }
  *bytes = (Bytes){data, size};
  return true;
}
