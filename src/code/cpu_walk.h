// Whether a function can finish on a CPU. Both arms of every branch are walked, and direct calls
// are followed. A path ends at an instruction that the CPU lacks; it escapes by returning, by
// stopping the program, or by going where the walk cannot follow. If some path ends and none
// escapes, the crash is certain. No guard has to be recognised: it is a branch that escapes.
#ifndef REGAUDIT_CODE_CPU_WALK_H
#define REGAUDIT_CODE_CPU_WALK_H

#include "code/cpu_decode.h"

typedef struct CpuVerdict CpuVerdict;

// An instruction of a function, or the callee that leads to one. Zeroed if there is none.
typedef struct CpuWitness {
  const CpuVerdict *callee;
  Target at;
  const char *mnemonic;
  FeatureSet lacking;
} CpuWitness;

struct CpuVerdict {
  Target function;
  CpuWitness fault;    // on a path that ends, if there is one; else in a callee that may return
  CpuWitness miscount; // an lzcnt that this CPU would run as bsr
  bool ends;           // some path faults
  bool returns;        // some path goes back to the caller, or might
  bool stops;          // some path exits, throws or loops for ever, perhaps on purpose
  bool asks_cpu;       // it, or a callee, looks at what the CPU has
  bool checks_cpu;     // it, or a callee, looks and may then stop: what follows it is guarded
  bool finished;
};

typedef struct CpuWalker CpuWalker;

// A walker remembers each function's verdict.
CpuWalker *cpu_walker_create(Arena *arena, Scope *scope, const CpuDecoder *decoder,
                             FeatureSet features);

const CpuVerdict *cpu_walk(CpuWalker *walker, Target function);

// Whether the walker gave up somewhere, so that a verdict of "returns" may be wrong.
bool cpu_walker_gave_up(const CpuWalker *walker);

bool cpu_verdict_is_certain(const CpuVerdict *verdict);
bool cpu_witness_exists(const CpuWitness *witness);

// Whether the code is the C or C++ library's shared object, of which the target machine has its
// own.
bool cpu_is_system_library(const Object *object);

#endif
