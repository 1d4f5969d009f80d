// Checks flags against a real compiler and its assembler. An empty file proves nothing about the
// assembler, so it is given one instruction of each extension.
#ifndef REGAUDIT_CPU_PROBE_H
#define REGAUDIT_CPU_PROBE_H

#include "cpu/flags.h"

typedef struct ProbeResult {
  CpuFlags flags;   // the best that work
  Strings warnings; // what had to be given up, and why
} ProbeResult;

// `compiler` may have options or a launcher, separated by spaces. Fails if it compiles nothing.
bool cpu_probe(Arena *arena, const CpuCatalog *catalog, const CpuDescription *cpu,
               const char *compiler, bool tune, ProbeResult *result, Error *error);

#endif
