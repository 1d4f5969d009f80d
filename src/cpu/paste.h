// Pasted text as lines of words, and the readers that find a CPU in it. Private to this folder.
#ifndef REGAUDIT_CPU_PASTE_H
#define REGAUDIT_CPU_PASTE_H

#include "cpu/description.h"

// Words are in lower case, without quotes or brackets. A colon is a word of its own.
typedef struct PasteLine {
  Strings words;
  size_t number;
} PasteLine;

typedef struct Paste {
  Arena *arena;
  const CpuCatalog *catalog;
  Map list_words;       // what feature lists hold besides extensions
  VEC(PasteLine) lines; // none is empty
} Paste;

// One feature list, or one compiler's set of flags.
typedef struct PastedCpu {
  CpuDescription cpu;
  size_t line;
  bool complete;     // of flags: a compiler's own account of a CPU, not a few that someone chose
  const char *fault; // why it cannot be used, or NULL
} PastedCpu;

typedef VEC(PastedCpu) PastedCpus;

#define PASTE_ADVICE                                                                               \
  "paste the whole output of `lscpu`, `cat /proc/cpuinfo`, `sysctl machdep.cpu` (macOS) or "       \
  "`gcc -### -march=native -E - </dev/null`, run on the target machine"

Paste paste_split(Arena *arena, const CpuCatalog *catalog, const char *text);

// Whether `word` can stand in the feature list of Linux or macOS.
bool paste_is_list_word(const Paste *paste, const char *word);
Map paste_list_words(Arena *arena);

// Whether `word` is all of one flag that says something about the CPU.
bool paste_is_cpu_flag(const Paste *paste, const char *word);

PastedCpus paste_find_lists(const Paste *paste);
PastedCpus paste_find_flags(const Paste *paste);
CpuCaches paste_find_caches(const Paste *paste);

#endif
