// Machine code, lifted to a few operations that are the same for every processor. They keep only
// what matters for following names and addresses; any other instruction just forgets its result.
#ifndef REGAUDIT_STARTUP_OP_H
#define REGAUDIT_STARTUP_OP_H

#include "code/target.h"

// Every register holds 64 bits, so a vector register is several in a row.
typedef uint8_t Register;

enum {
  FIRST_VECTOR = 32,
  REGISTER_ADDRESS = 96, // temporaries within one instruction
  REGISTER_LEFT,
  REGISTER_RIGHT,
  REGISTER_SPARE,
  REGISTER_COUNT,
  NO_REGISTER = REGISTER_COUNT // as an operand: the op's constant
};

typedef enum OpCode {
  OP_FORGET,  // to = unknown
  OP_MOVE,    // to = b
  OP_EXTEND,  // to = b, sign-extended from `size`
  OP_ADDRESS, // to = symbol + constant; without a symbol, the constant is a location in the object
  OP_LOAD,    // to = [a + constant]
  OP_STORE,   // [a + constant] = b
  OP_COPY,    // copies the count of bytes in `to` from [b] to [a]
  OP_FILL,    // sets that many at [a] to b
  OP_ADD,     // to = a + b, and so on
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_SHIFT_LEFT,
  OP_SHIFT_RIGHT,
  OP_SHIFT_SIGNED,
  OP_COMPARE, // flags from a - b; unknown flags if a is NO_REGISTER
  OP_SELECT,  // to = condition ? a : b
  OP_CALL,    // the function at a
  // The rest end a block.
  OP_BRANCH, // to the section offset in `constant`, on a condition
  OP_GOTO,
  OP_JUMP, // a tail call to the function at a
  OP_RETURN,
  OP_STOP
} OpCode;

// In pairs: flipping the lowest bit negates.
typedef enum Condition {
  IF_EQUAL,
  IF_UNEQUAL,
  IF_BELOW,
  IF_NOT_BELOW,
  IF_ABOVE,
  IF_NOT_ABOVE,
  IF_LESS,
  IF_NOT_LESS,
  IF_GREATER,
  IF_NOT_GREATER,
  IF_NEGATIVE,
  IF_NOT_NEGATIVE,
  IF_UNKNOWN,
  IF_NOT_UNKNOWN
} Condition;

typedef struct Op {
  OpCode code : 8;
  Condition condition : 8;
  Register to;
  Register a;
  Register b;
  uint8_t size; // in bytes
  uint32_t symbol;
  uint32_t at; // the instruction's offset in its section
  int64_t constant;
} Op;

typedef VEC(Op) Ops;

enum {
  MAX_ARGUMENTS = 9
};

// A calling convention.
typedef struct Abi {
  Register arguments[MAX_ARGUMENTS];
  uint8_t register_count;
  uint8_t stack_gap; // bytes from the stack pointer at a call to the first argument on the stack
  uint8_t return_address_size; // what a call pushes
  bool last_is_result;         // the last register only ever points at room for a result
  Register stack;
  Register result;
  Register second_result;
  uint32_t preserved; // a bit for each general register that a call leaves alone
} Abi;

#endif
