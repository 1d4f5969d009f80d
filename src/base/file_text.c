// Text files as people save them and hand them over: in any encoding, and through pipes.
#include "base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LARGEST_TEXT_FILE = 256 << 20,
  LARGEST_FROM_DEVICE = 16 << 20, // a terminal gives less, and /dev/zero never ends
  SECONDS_FOR_WRITER = 3,
  SNIFFED_BYTES = 512
};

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

// A named pipe that no writer has opened yet reads as empty, but has not been hung up.
static bool has_news(int descriptor, int seconds) {
  return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, seconds * 1000) != 0;
}

// A writer may take as long as it likes, once it has opened the pipe.
static bool read_patiently(Arena *arena, int descriptor, Bytes *bytes, Error *error) {
  struct stat status;
  if (fstat(descriptor, &status) != 0 || fcntl(descriptor, F_SETFL, 0) != 0)
    return error_from_system(error);
  const bool is_pipe = S_ISFIFO(status.st_mode);
  if (is_pipe)
    has_news(descriptor, SECONDS_FOR_WRITER);
  const size_t limit = S_ISCHR(status.st_mode) ? LARGEST_FROM_DEVICE : LARGEST_TEXT_FILE;
  if (!file_read_all(arena, descriptor, limit, bytes, error))
    return false;
  return bytes->size || !is_pipe || has_news(descriptor, 0) ||
         error_set(error, "it is a pipe, and nothing opened it for writing within %d seconds",
                   SECONDS_FOR_WRITER);
}

static bool read_path(Arena *arena, const char *path, Bytes *bytes, Error *error) {
  if (str_equal(path, "-"))
    return file_read_all(arena, STDIN_FILENO, LARGEST_TEXT_FILE, bytes, error);
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return error_from_system(error);
  const bool complete = read_patiently(arena, descriptor, bytes, error);
  close(descriptor);
  return complete;
}

const char *file_read_text(Arena *arena, const char *path, Error *error) {
  Bytes bytes = {0};
  return read_path(arena, path, &bytes, error) ? text_decode(arena, bytes, error) : NULL;
}

bool file_is_binary(const char *path) {
  const int descriptor = file_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0)
    return false;
  uint8_t start[SNIFFED_BYTES];
  const ssize_t got = read(descriptor, start, sizeof start);
  close(descriptor);
  const Bytes bytes = {start, got > 0 ? (size_t)got : 0};
  Arena *arena = arena_create();
  Error ignored;
  const bool binary = bytes_start_with(bytes, "!<arch>\n") ||
                      bytes_start_with(bytes, "!<thin>\n") || !text_decode(arena, bytes, &ignored);
  arena_free(arena);
  return binary;
}
