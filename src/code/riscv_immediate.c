// The layouts, from the formats of instructions in the RISC-V manual.
#include "code/riscv_encoding.h"

enum {
  MOST_RUNS = 8
};

// clang-format off
static const BitRun LAYOUTS[][MOST_RUNS + 1] = {
    [LAYOUT_I] = {{20, 12, 0}},
    [LAYOUT_S] = {{25, 7, 5}, {7, 5, 0}},
    [LAYOUT_B] = {{31, 1, 12}, {7, 1, 11}, {25, 6, 5}, {8, 4, 1}},
    [LAYOUT_U] = {{12, 20, 12}},
    [LAYOUT_J] = {{31, 1, 20}, {12, 8, 12}, {20, 1, 11}, {21, 10, 1}},
    [LAYOUT_C_SMALL] = {{12, 1, 5}, {2, 5, 0}},
    [LAYOUT_C_BRANCH] = {{12, 1, 8}, {5, 2, 6}, {2, 1, 5}, {10, 2, 3}, {3, 2, 1}},
    [LAYOUT_C_JUMP] = {{12, 1, 11}, {8, 1, 10}, {9, 2, 8}, {6, 1, 7}, {7, 1, 6}, {2, 1, 5},
                       {11, 1, 4}, {3, 3, 1}},
    [LAYOUT_C_STACK_STEP] = {{12, 1, 9}, {3, 2, 7}, {5, 1, 6}, {2, 1, 5}, {6, 1, 4}},
    [LAYOUT_C_STACK_ADDRESS] = {{7, 4, 6}, {11, 2, 4}, {5, 1, 3}, {6, 1, 2}},
    [LAYOUT_C_WORD] = {{5, 1, 6}, {10, 3, 3}, {6, 1, 2}},
    [LAYOUT_C_DOUBLE] = {{5, 2, 6}, {10, 3, 3}},
    [LAYOUT_C_STACK_LOAD_WORD] = {{2, 2, 6}, {12, 1, 5}, {4, 3, 2}},
    [LAYOUT_C_STACK_LOAD_DOUBLE] = {{2, 3, 6}, {12, 1, 5}, {5, 2, 3}},
    [LAYOUT_C_STACK_STORE_WORD] = {{7, 2, 6}, {9, 4, 2}},
    [LAYOUT_C_STACK_STORE_DOUBLE] = {{7, 3, 6}, {10, 3, 3}},
};
// clang-format on

int64_t immediate_in(uint32_t word, ImmediateLayout layout) {
  return gathered(word, LAYOUTS[layout], layout < LAYOUT_C_STACK_ADDRESS);
}

uint32_t with_immediate(uint32_t word, ImmediateLayout layout, int64_t value) {
  return scattered(word, LAYOUTS[layout], value);
}
