// The walk's verdicts in words, for a link and for a scan alike.
#ifndef REGAUDIT_RULES_CPU_FINDING_H
#define REGAUDIT_RULES_CPU_FINDING_H

#include "audit/finding.h"
#include "code/cpu_roots.h"
#include "code/cpu_walk.h"
#include "cpu/target.h"

// The worst that one object's start-up does.
typedef struct CpuTrouble {
  Finding finding;
  Object *owner;
  Target faulting; // the function that holds the instruction
} CpuTrouble;

typedef VEC(CpuTrouble) CpuTroubles;

// Walks the roots. Gives at most one error or note for each of their owners.
CpuTroubles cpu_troubles(Arena *arena, CpuWalker *walker, const CpuRoots *roots,
                         const CpuTarget *cpu);

// The incomplete-audit warning for code that is not x86.
Finding cpu_finding_other_machine(const Object *object);

// The incomplete-audit warning for a walk that gave up.
Finding cpu_finding_gave_up(const char *file);

// The error for 64-bit code on a 32-bit CPU.
Finding cpu_finding_no_long_mode(Arena *arena, const Object *object, const CpuTarget *cpu);

// Demangled; a function without a name is given by its address.
const char *cpu_function_name(Arena *arena, Target function);

// "vaddps (AVX)".
const char *cpu_instruction_name(Arena *arena, const CpuWitness *witness);

#endif
