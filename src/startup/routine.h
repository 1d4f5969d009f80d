// A function as blocks of ops, ready to be walked.
//
// Blocks are ordered so that each comes before all that it leads to, loops aside. Walking them in
// that order does both arms of a branch before the code after it, wherever the compiler put them.
// Blocks from which the function cannot return (throws, failed assertions) are left out.
#ifndef REGAUDIT_STARTUP_ROUTINE_H
#define REGAUDIT_STARTUP_ROUTINE_H

#include "startup/op.h"

typedef struct Block {
  const Op *ops;
  uint32_t op_count;
  uint32_t next;  // where it falls through or goes to; NO_INDEX for nowhere
  uint32_t taken; // where its branch leads
} Block;

typedef struct Routine {
  Object *object;
  Extent extent;
  const Abi *abi;
  VEC(Block) blocks; // the first is the entry; none if the function never returns
} Routine;

// The memory that building works in, which one build leaves to the next.
typedef struct Workbench {
  Arena *arena; // holds `ops`
  Ops ops;
  Arena *scratch; // the caller may empty it between builds
} Workbench;

// `function` is from routine_extent(), and not empty.
Routine *routine_build(Arena *arena, Workbench *bench, Object *object, Extent function);

// From `entry` to the end of its function, as far as that is known. Empty if it is not code.
Extent routine_extent(Object *object, Place entry);

#endif
