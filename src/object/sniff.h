// A glance at the start of a file: enough to tell a script from a binary, and to pass over a
// library for another machine, as the library search of GNU ld, gold and mold does.
#ifndef REGAUDIT_OBJECT_SNIFF_H
#define REGAUDIT_OBJECT_SNIFF_H

#include <stdbool.h>
#include <stdint.h>

// The fields of an ELF header that must agree within a link. All zero if unknown.
typedef struct ElfTarget {
  uint8_t word_class;
  uint8_t byte_order;
  uint16_t machine;
} ElfTarget;

typedef struct Sniffed {
  bool is_text;
  bool is_archive;
  bool is_object;   // a relocatable ELF one
  ElfTarget target; // of an archive: its first member's; of a script: its OUTPUT_FORMAT's
} Sniffed;

Sniffed sniff_file(const char *path);

// False only if both are known and differ.
bool elf_targets_agree(ElfTarget a, ElfTarget b);

#endif
