// A walk runs one function on made-up values, to see what it hands over and to whom.
//
// It follows both arms of a branch that it cannot decide, on one shared memory. It steps into the
// functions of the same object; any other is replaced by its Effect, which a walk of its own (a
// probe) has summed up once. A handover is the moment at which cargo reaches shared state.
//
// This header joins the files that make up the walk; trace.h and effect.h are its results.
#ifndef REGAUDIT_STARTUP_WALK_H
#define REGAUDIT_STARTUP_WALK_H

#include "startup/cargo.h"
#include "startup/trace.h"

// Run-once initializers nest, as when one singleton asks for another.
typedef struct InnerGuard {
  Value guard;
  unsigned depth;
  const struct InnerGuard *outer;
} InnerGuard;

// One path through a function.
typedef struct Thread {
  Value registers[REGISTER_COUNT + 1]; // NO_REGISTER is always unknown
  Value compared[2];                   // the flags
  uint8_t compared_size;
  bool decided;       // its last branch went one way for sure
  uint32_t fresh;     // a bit for each general register that was set since the last call
  uint32_t call_time; // the memory's clock at that call
  // Between these times it waited, so what was stored then came from another arm.
  uint32_t paused;
  uint32_t resumed;
  uint32_t block;
  uint32_t blind_until;           // before this block it decides no branch, so as to leave a loop
  Value guard;                    // of the outermost run-once initializer that it is in; or unknown
  const InnerGuard *inner_guards; // of the others
  Value tested_guard;             // the one that its next branch depends on
  struct Thread *next;
} Thread;

typedef struct Frame {
  Callee *callee;
  const struct Frame *caller;
  uint32_t at; // the offset of the instruction under way
  unsigned depth;
  bool given_text; // a name came in through its arguments
} Frame;

typedef struct Arguments {
  Value values[MAX_ARGUMENTS];
  ArgumentSet present;
  ArgumentSet gathered;
  Cargo cargo[MAX_ARGUMENTS];
} Arguments;

typedef struct Handover {
  VEC(Value) roots; // the variables, or the argument, that receive it
  Cargo cargo;
  Value late;        // gathered when the walk ends, since it may still be filled in
  bool late_text;    // `late` is where characters are being stored
  bool is_store;     // as opposed to a call
  bool continues;    // it goes into the entry that an earlier handover returned
  bool is_private;   // the variable is the object's own
  bool is_certain;   // the cargo was seen to be kept
  unsigned distance; // how many calls away, not counting those stepped into, the variable is known
  Target receiver;   // the function to name as the registry, if there is one
  Target site;
  Value guard;
  Targets objects; // the registrar's own variables that take part
} Handover;

typedef VEC(Handover) Handovers;

typedef struct Walk {
  Walker *walker;
  Arena *arena; // emptied when the walk ends
  Memory memory;
  Object *home;
  unsigned level; // 0 for an initializer; more for probes
  Frame *frame;
  Thread *spare_threads;
  int64_t stack_low;
  uint64_t steps;
  uint64_t progress_steps; // the count when it last handed over a name
  uint64_t ground_steps;   // and when, tiring, it last came to a new place in the initializer
  PairMap ground;
  uint32_t horizon;
  uint32_t contested; // a waiting arm still expects what was stored up to this time
  bool awaits_result; // the next unknown stored in a variable is the last handover's result
  bool incomplete;    // it gave up on something that might have mattered
  Handovers handovers;
  Handovers private_handovers;
  Targets chosen;  // the home's variables that a callee, not the initializer, picked to fill
  Targets entered; // the functions that it stepped into, and those that it arranged to run at exit
  Value changed;   // the first variable that it changes, outside any guard
  Accesses accesses;
  PairMap accessed;
  PairMap handed;
  PairMap applied; // the effects whose reads are among `accesses`
  ArgumentSet read_arguments;
  ArgumentSet called_arguments;
  uint32_t written_cells[MAX_ARGUMENTS];
} Walk;

// execute.c
void walk_start(Walk *walk, Walker *walker, Callee *callee, unsigned level, Thread *thread);
// Runs the function on `thread`, which comes back as the merge of all its returns.
void walk_run(Walk *walk, Callee *callee, Thread *thread, bool given_text);
void walk_enter_guard(Walk *walk, Thread *thread, Value guard);
bool walk_is_tiring(const Walk *walk);
// Whether it is in an initializer, or in one of the parts that compilers split an initializer into.
bool walk_is_in_body(const Walk *walk);
void walk_note_ground(Walk *walk);

// evaluate.c
typedef enum Verdict {
  VERDICT_NO,
  VERDICT_YES,
  VERDICT_OPEN
} Verdict;
// None of the ops may end a block.
void walk_evaluate(Walk *walk, Thread *thread, const Op *op, const Op *end);
Verdict walk_decide(const Walk *walk, const Thread *thread, Condition condition);
Value walk_merge(const Walk *walk, Value a, Value b);

// call.c
void walk_call(Walk *walk, Thread *thread, Value function);
const Cargo *walk_argument_cargo(Walk *walk, Arguments *arguments, unsigned index);
Cargo walk_cargo_of(Walk *walk, Arguments *arguments, ArgumentSet set);
// `cargo` goes into the object that `address` points at, in a way that is not followed.
void walk_pour(Walk *walk, const Thread *thread, Value address, const Cargo *cargo);

// apply.c
Value walk_apply(Walk *walk, Thread *thread, Callee *callee, Arguments *arguments,
                 const struct Effect *effect);

// model.c
Value walk_model(Walk *walk, Thread *thread, RuntimeRole role, Arguments *arguments);

// handover.c
bool walk_is_shared(const Walk *walk, const Thread *thread, Value root);
Handover *walk_hand_over(Walk *walk, const Thread *thread, Value root, const Cargo *cargo);
void walk_hand_over_privately(Walk *walk, const Thread *thread, Value root, const Cargo *cargo);
Value walk_load(Walk *walk, Thread *thread, Value address, unsigned size);
void walk_store(Walk *walk, const Thread *thread, Value address, Value value, unsigned size);
void walk_note_access(Walk *walk, const Thread *thread, Value address, Access access);
void walk_note_chosen(Walk *walk, Value address);
Cargo walk_gather(Walk *walk, Value value);
void walk_finish(Walk *walk);

// inlined.c: after an initializer has been run.
void walk_guess_inlined_registry(Walk *walk, const Thread *thread, const Callee *initializer);

// join.c: the registrations that these handovers amount to, in the walk's arena.
Registrations walk_join(Walk *walk, const Handovers *handovers, const Initializer *initializer);

#endif
