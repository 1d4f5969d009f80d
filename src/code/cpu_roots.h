// The functions that a program runs without being asked: where the CPU check starts.
#ifndef REGAUDIT_CODE_CPU_ROOTS_H
#define REGAUDIT_CODE_CPU_ROOTS_H

#include "code/cpu_decode.h"

typedef enum CpuRootKind {
  CPU_ROOT_RESOLVER, // of an ifunc
  CPU_ROOT_INITIALIZER,
  CPU_ROOT_MAIN
} CpuRootKind;

typedef struct CpuRoot {
  CpuRootKind kind;
  Object *owner; // whose presence makes it run
  Target function;
} CpuRoot;

typedef VEC(CpuRoot) CpuRoots;

CpuRoots cpu_roots_of_link(Arena *arena, Scope *scope, Link *link);

// Adds those of one native object, library or program.
void cpu_roots_of_object(Arena *arena, Scope *scope, const CpuDecoder *decoder, Object *object,
                         CpuRoots *roots);

// By its symbol, or in a stripped x86 program by the entry code. Not at hand if neither tells.
Target object_main(Scope *scope, const CpuDecoder *decoder, Object *object);

#endif
