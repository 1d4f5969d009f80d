// Running one function of a program, and the record of what it did.
//
// The emulator is an interpreter: no guest instruction runs natively, and none reaches a file, a
// socket or a system call of the host. Start-up has no input, so there is one path, and it is
// simply followed. Take
//
//   static Registrar r("gzip", &make_gzip);
//
// The run of its initializer enters Registrar's constructor in another object, as the link binds
// it, and from there std::map's code; operator new and memcmp are models (libc/model.h). When it
// returns, a Run says which memory changed, who stored each pointer, and which texts were compared.
// What all that means is for registration/ to say.
//
// An unknown function or instruction yields an unknown value, which spreads through registers and
// memory. That is harmless until it decides something. At an undecided branch the run goes on with
// whatever bits are there, as that may still show a name, but it has a doubt and never counts as
// complete. An unknown address ends it.
//
// Deliberately absent: threads, signals, files, a second path at a branch, and code that changes.
#ifndef REGAUDIT_EMULATOR_RUN_H
#define REGAUDIT_EMULATOR_RUN_H

#include "emulator/space.h"

enum {
  MOST_CALL_DEPTH = 20000,
  STACK_SIZE = 8 << 20,
  MOST_GUEST_MEMORY = 1 << 30, // of heap, and of pages written
  MOST_LOGGED_WRITES = 1 << 22 // in one run; later ones only lack their source line
};

// One call on the way to something that was logged. Calls form a tree, whose root has the index 0.
typedef struct Call {
  uint32_t caller;
  uint32_t function;
  uint32_t return_address;
} Call;

// Where a run was. `time` is the number of writes that it had logged by then.
typedef struct Moment {
  uint32_t pc;
  uint32_t call;
  uint32_t time;
} Moment;

// A store of what may be a pointer, or any store to memory that is older than the run.
typedef struct Write {
  Address address; // of the word
  uint64_t value;  // of the whole word afterwards
  uint32_t pc;
  uint32_t call;
} Write;

// The first use in a run of one word of a variable.
typedef struct Access {
  uint32_t address;
  bool writes;
  Moment moment;
} Access;

// A text that was compared or hashed.
typedef struct Key {
  const char *text;
  uint32_t length;
  bool was_matched;
} Key;

// A key was hashed, or found equal to another.
typedef struct Lookup {
  const Key *key;
  Moment moment;
  bool matched;
} Lookup;

// The construction of a function's static variable, or a call of a `once` function.
typedef struct Once {
  Address flag;
  uint32_t start;
  uint32_t end; // UINT32_MAX if it never ended
} Once;

typedef struct ExitHandler {
  Address function;
  Address argument;
  uint32_t time;
} ExitHandler;

typedef enum Ending {
  ENDING_RETURNED,
  ENDING_DIED,
  ENDING_GAVE_UP,
  ENDING_DEMAND // it needs a variable of an object whose initializers have not run
} Ending;

typedef struct Run {
  Ending ending;
  const char *reason; // of a death or of giving up; completes "the initializer ..."
  Moment end;
  const char *doubt; // the first thing that could not be followed, or NULL
  Moment doubted_at;
  bool is_out_of_steps;
  Strings unset_variables; // the first that it looked for in the environment
  Object *demanded;
  Strings assumptions; // what the model made up, such as "that no file can be opened"
  VEC(char) output;
  uint64_t result;
  uint64_t second_result;
  bool is_result_known;
  uint64_t steps;
  uint32_t serial; // among the runs in its space
  VEC(Call) calls;
  VEC(Write) writes;
  VEC(Access) accesses;
  PairMap keys;     // (hash, length) -> Key
  PairMap texts;    // (hash, length) of each that a function for C strings has stored
  VEC(char) folded; // the characters that were given to tolower() and toupper()
  bool uses_case_table;
  VEC(Lookup) lookups;
  VEC(Once) onces;
  VEC(Address) freed; // heap blocks of earlier runs
  VEC(ExitHandler) exit_handlers;
  VEC(Address) entered; // each function that was called, once
} Run;

// A store that is made before the function is called, unless its size is 0.
typedef struct Preset {
  Address address;
  uint8_t size;
  uint64_t value;
} Preset;

typedef struct RunRequest {
  Address function;
  uint64_t arguments[3];
  bool is_main;             // the arguments are a command line of one word instead
  bool is_initializer;      // and so its own code will hardly run again
  const char *set_variable; // the one that getenv() finds, with SET_VARIABLE_VALUE; or NULL
  Preset preset;
  Address result_address; // for a convention that passes it apart from the arguments
  uint64_t most_steps;
  void *context;
  // Each may be NULL. Whether the run must end with ENDING_DEMAND before it uses this variable.
  bool (*must_wait)(void *context, Object *object, Place place);
  // A function that is nowhere at hand is being called; its arguments are still in place.
  void (*calls_missing)(void *context, const Run *run, Target function, Moment moment);
} RunRequest;

// A guest in which nothing has run. It lives in `arena`, and needs no freeing.
Guest *guest_create(Arena *arena, Space *space, const FeatureSet *features);
Space *guest_space(const Guest *guest);

// The Run lives in `arena`. Whatever its ending, what it wrote stays.
Run *guest_run(Guest *guest, Arena *arena, const RunRequest *request);

// Snapshots nest. Each is ended by one of the other two.
typedef struct Snapshot {
  size_t journal;
  size_t heap_blocks;
  Address heap_end;
} Snapshot;

Snapshot guest_snapshot(Guest *guest);
void guest_restore(Guest *guest, Snapshot snapshot);
void guest_commit(Guest *guest);

// Whether the last run executed the block that starts at `pc`, such as a return address.
bool guest_ran(const Guest *guest, Address pc);

// How many arguments the running call seems to have been given in registers.
unsigned guest_argument_count(Guest *guest);

// The key with this text, if the run compared or hashed it.
const Key *run_key(const Run *run, const char *text, size_t length);

bool run_has_copied(const Run *run, const char *text, size_t length);

#endif
