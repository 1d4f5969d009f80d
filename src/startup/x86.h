// An x86-64 instruction, decoded as far as lifting needs.
//
// Zydis knows every instruction, but takes ten times as long as lifting and walking one. Nearly all
// start-up code consists of a few dozen plain forms, so those are decoded from a table.
#ifndef REGAUDIT_STARTUP_X86_H
#define REGAUDIT_STARTUP_X86_H

#include "startup/op.h"

enum {
  RAX,
  RCX,
  RDX,
  RBX,
  RSP,
  RBP,
  RSI,
  RDI,
  R8,
  R9
};

enum {
  X86_LANES = 4, // a vector register is this many 64-bit Registers
  X86_FOLLOWED_VECTORS = 16,
  X86_MOST_OPERANDS = 10
};

typedef enum X86Meaning {
  X86_OTHER, // all that matters is what it overwrites
  X86_TRAP,
  X86_MOVE,
  X86_ZERO_EXTEND,
  X86_SIGN_EXTEND,
  X86_EXTEND_EAX,
  X86_LOAD_ADDRESS,
  X86_PUSH,
  X86_POP,
  X86_LEAVE,
  X86_EXCHANGE,
  X86_COMPARE_EXCHANGE,
  X86_COMPARE,
  X86_TEST,
  X86_ADD, // in the order of OP_ADD and what follows it
  X86_SUBTRACT,
  X86_MULTIPLY,
  X86_AND,
  X86_OR,
  X86_XOR,
  X86_SHIFT_LEFT,
  X86_SHIFT_RIGHT,
  X86_SHIFT_SIGNED,
  X86_CALL,
  X86_JUMP,
  X86_BRANCH,
  X86_RETURN,
  X86_SELECT, // setcc, cmovcc
  X86_COPY,   // movs
  X86_REPEATED_COPY,
  X86_FILL, // rep stos
  X86_MOVE_VECTOR,
  X86_MOVE_LANE,      // movq, movsd
  X86_MOVE_HALF_LANE, // movd, movss
  X86_PAIR_LANES,     // punpcklqdq, movhps
  X86_INSERT_LANE,
  X86_INSERT_TWO_LANES,
  X86_BROADCAST,
  X86_CLEAR_VECTOR // the exclusive or of a register with itself
} X86Meaning;

typedef enum X86OperandKind {
  X86_REGISTER,
  X86_MEMORY,
  X86_IMMEDIATE
} X86OperandKind;

typedef struct X86Operand {
  uint8_t kind;
  Register name; // NO_REGISTER for one that is not followed
  bool is_high_byte;
  bool is_written; // only known for X86_OTHER
  uint16_t size;   // in bytes
} X86Operand;

typedef enum X86Addressing {
  X86_FROM_REGISTERS,
  X86_FROM_END, // of the instruction
  X86_FROM_THREAD
} X86Addressing;

// Where a number stands in the instruction, which is where a relocation would change it.
typedef struct X86Field {
  int64_t value; // sign-extended
  uint8_t at;
  uint8_t size; // 0 if the instruction has none
} X86Field;

typedef struct X86Instruction {
  X86Meaning meaning;
  uint8_t length;
  uint8_t opcode;
  uint8_t count;        // of visible operands, without an AVX-512 mask
  uint8_t hidden_count; // of those that follow them; only known for X86_OTHER, as is `sets_flags`
  bool sets_flags;
  // Of the first memory operand. A register that is absent is NO_REGISTER; one that is not followed
  // is at least FIRST_VECTOR.
  X86Addressing addressing;
  Register base;
  Register index;
  uint8_t scale;
  X86Field displacement;
  X86Field immediate;
  X86Operand operands[X86_MOST_OPERANDS];
} X86Instruction;

// Both decode the start of `code`. The first gives false for all but the common forms, and the
// second only for what is no instruction.
bool x86_decode_common(Bytes code, X86Instruction *instruction);
bool x86_decode_any(Bytes code, X86Instruction *instruction);

#endif
