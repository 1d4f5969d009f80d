// The CPU that a program must run on, as --cpu names it.
#ifndef REGAUDIT_CPU_TARGET_H
#define REGAUDIT_CPU_TARGET_H

#include "base/error.h"
#include "cpu/feature.h"

typedef struct CpuTarget {
  const char *name; // for messages: "core2", "this machine", "the CPU in server.txt"
  FeatureSet features;
  bool long_mode; // runs 64-bit code
} CpuTarget;

// `argument` is a -march name, "native", or "@FILE" with a pasted description. On NULL, the error
// is a whole message that names the argument.
const CpuTarget *cpu_target_parse(Arena *arena, const char *argument, Error *error);

#endif
