// GNU ld and gold go over an archive's index, or a group's archives, again and again until nothing
// more is loaded. Done literally, that takes quadratic time. This queue holds only the positions at
// which something may happen, and hands them out in the order in which those rounds reach them.
#ifndef REGAUDIT_LINK_ELF_ROUNDS_H
#define REGAUDIT_LINK_ELF_ROUNDS_H

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

// A zeroed one is empty, and is between rounds.
typedef struct Rounds {
  VEC(uint64_t) heap; // the round in the high half, the position in the low
  uint32_t round;
  uint32_t next; // the first position that this round has not passed
  bool running;
} Rounds;

// For this round if that has not passed the position yet, else for the next.
void rounds_add(Arena *arena, Rounds *rounds, uint32_t position);

// Starts a round. False if nothing is waiting.
bool rounds_start(Rounds *rounds);

// False at the end of the round.
bool rounds_take(Rounds *rounds, uint32_t *position);

#endif
