// The one interface behind which each instruction set sits: how to decode an instruction into a
// handler, how to apply a relocation, and how functions are called.
//
// The emulator decodes a straight run of instructions once, and from then on calls their handlers
// in a row. It owns the blocks, the call stack, the budgets and the tracking of unknown values.
#ifndef REGAUDIT_EMULATOR_PROCESSOR_H
#define REGAUDIT_EMULATOR_PROCESSOR_H

#include "emulator/cpu.h"
#include "emulator/fixup.h"

typedef void Handler(Cpu *cpu, const Instruction *instruction);

// Anything but FLOW_NEXT ends a block. Only such an instruction may set Cpu.pc.
typedef enum Flow {
  FLOW_NEXT,
  FLOW_JUMP,   // direct or not, conditional or not; also a trap
  FLOW_BRANCH, // may be said of a jump that is direct and conditional
  FLOW_CALL,   // leaves the address after it as the return address, unless its condition fails
  FLOW_RETURN
} Flow;

enum {
  OPERAND_COUNT = 14
};

struct Instruction {
  Handler *handler;
  Address pc;
  uint8_t length;
  uint8_t flow; // a Flow
  // The rest is between a decoder and its handlers.
  uint8_t operands[OPERAND_COUNT];
  int64_t immediate;
  int64_t displacement;
};

#define REGISTER_BIT(number) ((RegisterSet)1 << (number))
#define FLAGS_BIT REGISTER_BIT(GENERAL_REGISTERS)
#define VECTOR_BIT(number) REGISTER_BIT(GENERAL_REGISTERS + 1 + ((number) < 30 ? (number) : 30))

// If anything in `reads`, or any byte loaded, is unknown, then so is all that the instruction
// writes or stores, and a branch is undecided; else all that it writes is known. So `xor eax, eax`
// reads nothing, a write to part of a register does not read the rest, and a register that is only
// stepped (the stack pointer, a base with write-back) is in `addresses` alone.
typedef struct Dataflow {
  RegisterSet reads;
  RegisterSet writes;
  RegisterSet addresses; // those that decide where it loads or stores
} Dataflow;

typedef struct Decoder {
  Bytes code; // from `pc` to the end of its page and somewhat beyond, or to the end of the section
  Address pc;
  uint32_t context;   // carried from one instruction of a block to the next, such as ARM's IT state
  Dataflow *dataflow; // NULL unless it is wanted, which is rare. Zeroed
} Decoder;

typedef enum VaList {
  VA_LIST_POINTER, // to the arguments, in a row
  VA_LIST_X86_64,
  VA_LIST_AARCH64
} VaList;

enum {
  NO_REGISTER = UINT8_MAX
};

// A calling convention. Registers are indexes into Cpu.registers.
typedef struct Abi {
  uint8_t arguments[8];
  uint8_t argument_count;
  uint8_t results[2];
  uint8_t stack_pointer;
  uint8_t link_register;        // NO_REGISTER if a call pushes the return address
  uint8_t indirect_result;      // holds the address for a large result; NO_REGISTER: first argument
  uint8_t global_pointer;       // holds __global_pointer$, or NO_REGISTER
  uint8_t thread_register;      // holds the thread pointer, or NO_REGISTER
  uint8_t home_space;           // bytes that a caller leaves below the stack arguments
  uint8_t float_argument_count; // in vectors[0] and up; 0 if they travel as integers
  uint8_t first_float;          // the number of the first such vector
  bool packs_singles;           // two to a vector
  bool doubles_as_integers;     // though singles have registers
  bool positional;              // the Nth argument takes the Nth register of its class
  bool variadic_floats_as_integers;
  bool variadics_on_stack;
  bool packs_stack; // an argument there is aligned only to a word
  VaList va_list;
  uint8_t long_size;
  uint8_t wchar_size;
  uint8_t long_double_size;
  RegisterSet preserved; // by a callee
  // Optional. Sets a result that travels neither in a vector nor as an integer.
  void (*return_real)(Cpu *cpu, uint64_t bits, unsigned size);
  // Optional. How many bytes of arguments this function takes off the stack; -1 if that is unknown.
  int (*popped_bytes)(const char *name);
} Abi;

typedef struct Processor {
  const char *name;
  size_t cpu_size;        // of its own struct that starts with a Cpu. It starts out zeroed
  uint8_t register_count; // of general ones
  // Where a program's own thread-local block starts: this far above the thread pointer, rounded up
  // to its alignment, or so that it ends at the thread pointer.
  uint8_t tls_gap;
  bool tls_below;
  uint16_t tls_bias; // what a linker subtracts from an offset that is meant for __tls_get_addr
  // Fills in all but `pc`, from a zeroed Instruction. False if the bytes are no instruction. One
  // that is valid but not interpreted gets a handler that calls cpu_unknown_result() if it can.
  // A block does not end while Decoder.context is other than 0, unless by its Flow.
  bool (*decode)(Decoder *decoder, Instruction *instruction);
  // Patches the field. False for a type that it does not know. Of a linked image it sees only the
  // thread-local relocations.
  bool (*relocate)(Fixup *fixup);
  const Abi *(*abi)(const Object *object);
  // Optional. May give an instruction of the block a handler that also does the work of the next.
  void (*fuse)(Instruction *instructions, size_t count);
  // Optional. If the block only jumps through a pointer, as a PLT entry does: that pointer's
  // address.
  Address (*jump_slot)(const Instruction *instructions, size_t count);
  // Optional. What to add to a function's address to call it: 1 for Thumb code.
  unsigned (*mode_bit)(Object *object, Place function);
} Processor;

// NULL if there is no emulator for its machine.
const Processor *processor_for(const Object *object);

#endif
