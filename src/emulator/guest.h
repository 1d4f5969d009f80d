// A guest is one emulated process. This is what code that stands in for a part of it, such as the
// model of the C library, may do there. Memory is read and written through its Cpu.
//
// A run can be rolled back, so all state belongs in guest memory, none in the host's.
#ifndef REGAUDIT_EMULATOR_GUEST_H
#define REGAUDIT_EMULATOR_GUEST_H

#include "code/target.h"
#include "emulator/processor.h"

// What all the code in one guest has in common.
typedef struct Platform {
  const Processor *processor;
  const Abi *abi;
  Format format;
  uint8_t pointer_size;
  bool underscored; // C names carry a leading underscore
} Platform;

Cpu *guest_cpu(Guest *guest);
const Platform *guest_platform(const Guest *guest);

// For host memory that is needed until the run ends, however it ends.
Arena *guest_scratch(Guest *guest);

// ---- The heap. Blocks are zeroed.

Address guest_allocate(Guest *guest, uint64_t size, uint64_t alignment);
void guest_free(Guest *guest, Address block);
uint64_t guest_block_size(const Guest *guest, Address block); // 0 if it is none

// Moves the contents to a new block, and frees the old one, which may be 0.
Address guest_reallocate(Guest *guest, Address block, uint64_t size);

// ---- Memory

// The runtime's own memory, such as errno: zero at first, at the same address each time, and never
// taken for a registry.
Address guest_private(Guest *guest, const char *name, uint64_t size);

// The readable bytes from `address` to the end of its page, or fewer; at least one. Valid until the
// next write or call. Like any load in a model, it ends the run if they are unknown.
Bytes guest_view(Guest *guest, Address address);

// memmove() and memset(). Unknown bytes are copied as unknown.
void guest_copy(Guest *guest, Address to, Address from, uint64_t size);
void guest_fill(Guest *guest, Address to, uint8_t byte, uint64_t size);

// These bytes now hold what cannot be known, such as a file's contents.
void guest_forget(Guest *guest, Address address, uint64_t size, const char *what);

// ---- Symbols

// What the name, without the format's underscore, stands for in the process; 0 if nothing.
Address guest_symbol(Guest *guest, const char *name);

// The code or data at an address; without an object if it is none.
Target guest_target(const Guest *guest, Address address);
Address guest_address(Guest *guest, Object *object, Place place);

// ---- Calls

// A call in progress.
typedef struct Frame {
  Address function;
  Address return_address;
  Address stack; // the stack pointer once it has returned
  uint64_t serial;
  struct Block *caller;                  // NULL if it is the host
  uint64_t registers[GENERAL_REGISTERS]; // those that a callee preserves, on entry
} Frame;

// Outermost first. A running model has the last.
size_t guest_depth(const Guest *guest);
const Frame *guest_frame(const Guest *guest, size_t index);

// Runs a guest function to its end, and gives its result. The model's own arguments are kept.
uint64_t guest_call(Guest *guest, Address function, const uint64_t *arguments, size_t count);

// Whether the result of the last guest_call() was unknown.
bool guest_call_was_unknown(const Guest *guest);

// The name by which the running model was called.
const char *guest_model_name(const Guest *guest);

// Leaves the running model, keeps the outermost `depth` frames, and goes on at `pc` with the
// registers as they are: for longjmp and exceptions. It may cross guest_call().
_Noreturn void guest_resume(Guest *guest, size_t depth, Address pc);

// Whether a register holds an unknown value, and the reverse.
bool guest_is_unknown(const Guest *guest, RegisterSet registers);
void guest_set_known(Guest *guest, RegisterSet registers);
void guest_set_unknown(Guest *guest, RegisterSet registers, const char *what);

// ---- What a run leaves on record

// Text that the program writes to its standard output or error, or to the system log.
void guest_print(Guest *guest, Bytes text);

// The program compared or hashed these bytes as a whole, as a registry does with a key.
void guest_note_key(Guest *guest, Bytes key);

// These bytes are being stored as a C string, so they are no number.
void guest_note_text(Guest *guest, Bytes text);

#define SET_VARIABLE_VALUE "1"

// The program asks for an environment variable that it has not set. Whether it is to find one.
bool guest_asks_environment(Guest *guest, const char *name);

// The case of this character is being changed, as a registry may do with a key.
void guest_note_folded(Guest *guest, int character);

// The program takes the C library's table of cases, and looks its characters up there unseen.
void guest_note_case_table(Guest *guest);

// The construction of a static variable, or the call of a `once` function, begins or ends.
void guest_note_once(Guest *guest, Address flag, bool begins);

// The model has made up an answer, as in "that no file can be opened".
void guest_note_assumption(Guest *guest, const char *what);

// A function to be run when the process ends. It is not run, and its argument is no entry.
void guest_note_exit_handler(Guest *guest, Address function, Address argument);

// The program ends here: "calls abort", "throws std::runtime_error, which nothing catches".
_Noreturn void guest_die(Guest *guest, const char *format, ...) PRINTF_LIKE(2, 3);

// The run cannot be followed further: "starts a process", "depends on the instruction rdrand".
_Noreturn void guest_give_up(Guest *guest, const char *format, ...) PRINTF_LIKE(2, 3);

// The same, since an unknown value is needed; the reason says where that value came from.
_Noreturn void guest_needs_unknown(Guest *guest);

// Counts a model's work against the run's budget of steps.
void guest_spend(Guest *guest, uint64_t steps);

#endif
