// A CPU as someone described it: the output of lscpu, /proc/cpuinfo, sysctl or a compiler, with
// whatever a terminal, a mail program and the writer added.
#ifndef REGAUDIT_CPU_DESCRIPTION_H
#define REGAUDIT_CPU_DESCRIPTION_H

#include "cpu/model.h"

// As gcc's parameters count them; 0 where unknown.
typedef struct CpuCaches {
  unsigned l1_kib;
  unsigned line_bytes;
  unsigned l2_kib;
} CpuCaches;

typedef struct CpuDescription {
  FeatureSet features;
  FeatureSet unknown;   // what this kind of description does not show
  FeatureSet mentioned; // what its compiler has flags for
  bool long_mode;
  Vendor vendor;
  const CpuModel *march; // as a compiler's flags name it, or NULL
  const CpuModel *tune;  // likewise
  CpuCaches caches;
  Strings notes; // what its reader should know, one sentence each
} CpuDescription;

// An error says what to paste instead, and does not name the file.
bool cpu_description_parse(Arena *arena, const CpuCatalog *catalog, const char *text,
                           CpuDescription *description, Error *error);

// The same from a file, or from standard input for "-". An error names the file.
bool cpu_description_read(Arena *arena, const CpuCatalog *catalog, const char *path,
                          CpuDescription *description, Error *error);

// The processor that this runs on.
bool cpu_description_of_host(CpuDescription *description, Error *error);

#endif
