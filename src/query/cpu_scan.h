// Whether prebuilt files get through start-up on a CPU, and the oldest CPU on which they would.
#ifndef REGAUDIT_QUERY_CPU_SCAN_H
#define REGAUDIT_QUERY_CPU_SCAN_H

#include "audit/finding.h"

typedef enum CpuOutlook {
  OUTLOOK_LOADS, // nothing in its start-up is certain to fault
  OUTLOOK_DIES,
  OUTLOOK_UNKNOWN // it, or a library that it needs, could not be checked
} CpuOutlook;

// The answer for one library, program, object or archive.
typedef struct CpuLoad {
  const char *file;
  const char *cpu;
  CpuOutlook outlook;
  const char *level;  // the x86-64 level that its start-up needs; NULL for other code
  const char *oldest; // the oldest -march name that has all of `needs`, or NULL
  Strings needs;      // the extensions that start-up cannot do without
  Strings lacking;    // those of them that the CPU does not have
} CpuLoad;

typedef VEC(CpuLoad) CpuLoads;

typedef struct CpuScan CpuScan;
struct CpuTarget;

CpuScan *cpu_scan_create(Arena *arena, Loader *loader, const struct CpuTarget *cpu);

// Adds the answer for a readable file, and the findings behind it. An archive is judged as if it
// were linked whole.
void cpu_scan_file(CpuScan *scan, const File *file, CpuLoads *loads, Findings *findings);

#endif
