// A few fields are read without the loader, since the search passes over most files that it tries.
#include "object/sniff.h"

#include "base/bytes.h"
#include "base/str.h"

#include <fcntl.h>
#include <unistd.h>

enum {
  GLANCE_SIZE = 512,
  ELF_CLASS_AT = 4,
  ELF_ORDER_AT = 5,
  ELF_TYPE_AT = 16,
  ELF_MACHINE_AT = 18,
  ELF_RELOCATABLE = 1,
  ARCHIVE_MAGIC_SIZE = 8,
  MEMBER_HEADER_SIZE = 60,
  MEMBER_SIZE_AT = 48,
  MEMBERS_TRIED = 4 // the index and the table of long names come first
};

static ElfTarget elf_target(Bytes head) {
  if (!bytes_start_with(head, "\177ELF") || !bytes_has(head, ELF_MACHINE_AT, 2))
    return (ElfTarget){0};
  const ByteOrder order = head.data[ELF_ORDER_AT] == 1 ? ORDER_LITTLE : ORDER_BIG;
  return (ElfTarget){head.data[ELF_CLASS_AT], head.data[ELF_ORDER_AT],
                     load_u16(head.data + ELF_MACHINE_AT, order)};
}

static ElfTarget archive_target(int descriptor) {
  off_t offset = ARCHIVE_MAGIC_SIZE;
  for (unsigned i = 0; i < MEMBERS_TRIED; i++) {
    uint8_t head[MEMBER_HEADER_SIZE + ELF_MACHINE_AT + 3] = {0};
    if (pread(descriptor, head, sizeof head - 1, offset) != (ssize_t)sizeof head - 1)
      break;
    const ElfTarget target = elf_target((Bytes){head + MEMBER_HEADER_SIZE, ELF_MACHINE_AT + 2});
    const long long size = strtoll((const char *)head + MEMBER_SIZE_AT, NULL, 10);
    if (target.word_class || size < 0 || size > UINT32_MAX)
      return target;
    offset += MEMBER_HEADER_SIZE + size + size % 2;
  }
  return (ElfTarget){0};
}

static ElfTarget script_target(const char *head) {
  static const struct {
    const char *format;
    ElfTarget target;
  } formats[] = {{"elf64-x86-64", {2, 1, 62}},
                 {"elf32-x86-64", {1, 1, 62}},
                 {"elf32-i386", {1, 1, 3}},
                 {"elf64-littleaarch64", {2, 1, 183}},
                 {"elf32-littlearm", {1, 1, 40}}};
  const char *command = strstr(head, "OUTPUT_FORMAT");
  if (!command)
    return (ElfTarget){0};
  const char *format = command + strlen("OUTPUT_FORMAT");
  format += strspn(format, " (\"");
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (str_starts_with(format, formats[i].format))
      return formats[i].target;
  return (ElfTarget){0};
}

static bool looks_like_text(Bytes head) {
  for (size_t i = 0; i < head.size; i++)
    if (head.data[i] < ' ' && (head.data[i] < '\t' || head.data[i] > '\r'))
      return false;
  return !bytes_start_with(head, "!<") && !bytes_start_with(head, "\177");
}

Sniffed sniff_file(const char *path) {
  const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return (Sniffed){0};
  uint8_t buffer[GLANCE_SIZE + 1] = {0};
  const ssize_t size = pread(descriptor, buffer, GLANCE_SIZE, 0);
  const Bytes head = {buffer, size > 0 ? (size_t)size : 0};
  Sniffed sniffed = {.is_text = size >= 0 && looks_like_text(head)};
  if (sniffed.is_text)
    sniffed.target = script_target((const char *)buffer);
  else if (bytes_start_with(head, "!<arch>\n"))
    sniffed.target = archive_target(descriptor);
  else
    sniffed.target = elf_target(head);
  sniffed.is_archive = bytes_start_with(head, "!<");
  sniffed.is_object = bytes_start_with(head, "\177ELF") &&
                      (buffer[ELF_TYPE_AT] | buffer[ELF_TYPE_AT + 1]) == ELF_RELOCATABLE;
  close(descriptor);
  return sniffed;
}

bool elf_targets_agree(ElfTarget a, ElfTarget b) {
  return !a.word_class || !b.word_class ||
         (a.word_class == b.word_class && a.byte_order == b.byte_order && a.machine == b.machine);
}
