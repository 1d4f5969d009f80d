#include "object/libbfd.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef OLD_LIBIBERTY
// configure sends libbfd's calls of objalloc_free here, and says why.
void __real_objalloc_free(void *pool);
void __wrap_objalloc_free(void *pool);

void __wrap_objalloc_free(void *pool) {
  if (pool)
    __real_objalloc_free(pool);
}
#endif

static void *open_stream(bfd *file, void *info) {
  (void)file;
  return info;
}

static file_ptr read_stream(bfd *file, void *info, void *buffer, file_ptr size, file_ptr offset) {
  (void)file;
  const Bytes bytes = *(const Bytes *)info;
  if (size <= 0 || offset < 0 || (uint64_t)offset >= bytes.size)
    return 0;
  const size_t room = bytes.size - (size_t)offset;
  const size_t count = (uint64_t)size < room ? (size_t)size : room;
  memcpy(buffer, bytes.data + offset, count);
  return (file_ptr)count;
}

static int stat_stream(bfd *file, void *info, struct stat *status) {
  (void)file;
  *status = (struct stat){.st_size = (off_t)((const Bytes *)info)->size};
  return 0;
}

// Where libbfd's failure matters, the caller finds out why and says so in its own words.
static void ignore_complaint(const char *format, va_list arguments) {
  (void)format;
  (void)arguments;
}

bfd *libbfd_open(const char *name, const char *target, Bytes *bytes) {
  bfd_init();
  bfd_set_error_handler(ignore_complaint);
  return bfd_openr_iovec(name, target, open_stream, bytes, read_stream, NULL, stat_stream);
}

// While it checks a format, libbfd sets the handler aside and prints the file's own text unescaped.
bool libbfd_is_object(bfd *file) {
  const int saved = dup(STDERR_FILENO);
  const int null = saved >= 0 ? open("/dev/null", O_WRONLY) : -1;
  if (null >= 0) {
    dup2(null, STDERR_FILENO);
    close(null);
  }
  const bool is_object = bfd_check_format(file, bfd_object);
  if (saved >= 0) {
    fflush(stderr);
    dup2(saved, STDERR_FILENO);
    close(saved);
  }
  return is_object;
}
