// Calls: the stack of frames that shadows the guest's own, functions that have no code here, and
// calls from the host into the guest.
#include "code/runtime.h"
#include "emulator/chain.h"

enum {
  RED_ZONE = 256,
  MOST_ACTIVATIONS = 200,
  MODEL_STEPS = 8
};

static const Abi *abi_of(const Guest *guest) {
  return guest->space->platform.abi;
}

// What the stack pointer will be once the function that has just been entered has returned.
static Address stack_after_return(const Guest *guest) {
  const Abi *abi = abi_of(guest);
  return guest->cpu->registers[abi->stack_pointer] +
         (abi->link_register == NO_REGISTER ? guest_word(guest) : 0);
}

static void note_entered(Guest *guest, Block *callee) {
  if (callee->called_in == guest->stamp)
    return;
  callee->called_in = guest->stamp;
  callee->is_thunk = callee->count <= LONGEST_THUNK && callee->flow != FLOW_BRANCH;
  VEC_PUSH(guest->run_arena, &guest->run->entered, callee->pc);
}

void call_push(Guest *guest, Block *caller, Block *callee) {
  if (guest->frames.count >= guest->frames.capacity) {
    if (guest->frames.count >= MOST_CALL_DEPTH)
      guest_give_up(guest, "nests calls deeper than the limit of %d", MOST_CALL_DEPTH);
    guest->frames.items = vec_grow(guest->arena, guest->frames.items, guest->frames.count,
                                   &guest->frames.capacity, sizeof(Frame));
  }
  if (guest->space->platform.processor->register_count <= GENERAL_REGISTERS / 2)
    chain_push_frame(guest, caller, callee, stack_after_return(guest),
                     REGISTER_BIT(GENERAL_REGISTERS / 2) - 1);
  else
    chain_push_frame(guest, caller, callee, stack_after_return(guest),
                     REGISTER_BIT(GENERAL_REGISTERS) - 1);
  note_entered(guest, callee);
}

void call_retarget(Guest *guest, Block *callee) {
  VEC_LAST(&guest->frames).function = callee->pc;
  note_entered(guest, callee);
}

// A retpoline returns to where nobody called from, and a hand-written context switch past several.
void call_pop(Guest *guest) {
  const Address stack = guest->cpu->registers[abi_of(guest)->stack_pointer];
  const size_t floor = guest->activation->depth + 1;
  size_t depth = guest->frames.count;
  if (depth > floor && guest->frames.items[depth - 1].stack <= stack)
    depth--;
  while (depth > floor && guest->frames.items[depth - 1].stack < stack &&
         guest->frames.items[depth].return_address != guest->cpu->pc)
    depth--;
  chain_keep_frames(guest, depth);
}

static uint32_t current_call(Guest *guest) {
  Run *run = guest->run;
  while (guest->frame_calls.count < guest->frames.count) {
    const Frame *frame = &guest->frames.items[guest->frame_calls.count];
    const uint32_t caller = guest->frame_calls.count ? VEC_LAST(&guest->frame_calls) : 0;
    VEC_PUSH(guest->arena, &guest->frame_calls, (uint32_t)run->calls.count);
    VEC_PUSH(guest->run_arena, &run->calls,
             (Call){caller, (uint32_t)frame->function, (uint32_t)frame->return_address});
  }
  return guest->frame_calls.count ? VEC_LAST(&guest->frame_calls) : 0;
}

Moment guest_moment(Guest *guest) {
  const Cpu *cpu = guest->cpu;
  return (Moment){(uint32_t)(cpu->instruction ? cpu->instruction->pc : cpu->pc),
                  current_call(guest), (uint32_t)guest->run->writes.count};
}

static RegisterSet result_registers(const Abi *abi) {
  return REGISTER_BIT(abi->results[0]) | REGISTER_BIT(abi->results[1]) |
         VECTOR_BIT(abi->first_float);
}

static void return_from_stand_in(Guest *guest, const char *name) {
  const Abi *abi = abi_of(guest);
  Cpu *cpu = guest->cpu;
  const int popped = abi->popped_bytes && name ? abi->popped_bytes(name) : 0;
  if (popped < 0)
    guest_give_up(guest, "calls %s, which is not at hand and moves the stack", name);
  if (abi->link_register == NO_REGISTER) {
    cpu->pc = cpu_load(cpu, cpu->registers[abi->stack_pointer], (unsigned)guest_word(guest));
    cpu->registers[abi->stack_pointer] += guest_word(guest) + (unsigned)popped;
  } else {
    cpu->pc = cpu->registers[abi->link_register];
  }
  call_pop(guest);
}

static void run_model(Guest *guest, const Stub *stub) {
  guest_spend(guest, MODEL_STEPS);
  guest->in_model = true;
  guest->result_is_unknown = false;
  guest->last_key = NULL;
  guest->model_name = stub->name;
  stub->model->run(guest);
  guest->in_model = false;
  if (!guest->result_is_unknown)
    guest->unknown &= ~result_registers(abi_of(guest));
}

// Whatever the function might have done with its arguments is for the caller of the run to judge.
static void call_missing(Guest *guest, const Block *block) {
  const Target function = space_target(guest->space, block->pc);
  const char *name = function.name ? function.name : "a function";
  const RunRequest *request = guest->request;
  const Abi *abi = abi_of(guest);
  guest_spend(guest, MODEL_STEPS);
  if (request->calls_missing)
    request->calls_missing(request->context, guest->run, function, guest_moment(guest));
  guest->last_jump = NULL;
  if (function.name && runtime_never_returns(function.name))
    guest_give_up(guest, "calls %s, which does not return", function.name);
  guest_note_assumption(
      guest,
      str_format(guest->run_arena, "that %s, which is not at hand, changes no memory", name));
  for (size_t i = 0; i < abi->argument_count; i++)
    guest->cpu->registers[abi->arguments[i]] = 0;
  guest->cpu->registers[abi->results[0]] = guest->cpu->registers[abi->results[1]] = 0;
  guest_set_unknown(guest, result_registers(abi),
                    str_format(guest->run_arena, "the result of %s, which is not at hand", name));
}

void call_stand_in(Guest *guest, const Block *block) {
  guest->cpu->instruction = NULL;
  guest->cpu->pc = block->pc;
  if (block->kind == BLOCK_RESOLVER) {
    guest_spend(guest, MODEL_STEPS);
    guest->cpu->pc = guest_call(guest, block->stub->resolver, (const uint64_t[2]){0}, 2);
    return;
  }
  if (block->kind == BLOCK_MODEL)
    run_model(guest, block->stub);
  else
    call_missing(guest, block);
  return_from_stand_in(guest, block->stub->name);
}

// Those that the calling block sets count, and those that its own function was given and passes on.
unsigned guest_argument_count(Guest *guest) {
  const Abi *abi = abi_of(guest);
  RegisterSet set = 0;
  Block *entry = block_known(guest, VEC_LAST(&guest->frames).function);
  Block *blocks[] = {guest->calling_block, guest->last_jump, guest->block, entry};
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    for (size_t k = 0; blocks[i] && k < blocks[i]->count; k++)
      set |= block_dataflow(guest, blocks[i])[k].writes;
  unsigned count = abi->argument_count;
  while (count && !(set & REGISTER_BIT(abi->arguments[count - 1])))
    count--;
  return count;
}

static void set_up_call(Guest *guest, const uint64_t *arguments, size_t count) {
  const Abi *abi = abi_of(guest);
  Cpu *cpu = guest->cpu;
  const unsigned word = (unsigned)guest_word(guest);
  const size_t in_registers = count < abi->argument_count ? count : abi->argument_count;
  Address stack = cpu->registers[abi->stack_pointer] - RED_ZONE - (count - in_registers) * word;
  stack &= ~(Address)15;
  for (size_t i = 0; i < in_registers; i++) {
    cpu->registers[abi->arguments[i]] = arguments[i];
    guest->unknown &= ~REGISTER_BIT(abi->arguments[i]);
  }
  for (size_t i = in_registers; i < count; i++)
    cpu_store(cpu, stack + (i - in_registers) * word, word, arguments[i]);
  stack -= abi->home_space;
  if (abi->link_register == NO_REGISTER)
    cpu_store(cpu, stack -= word, word, RETURN_ADDRESS);
  else
    cpu->registers[abi->link_register] = RETURN_ADDRESS;
  cpu->registers[abi->stack_pointer] = stack;
}

// Kept apart from guest_call(), so that longjmp() can spoil none of its variables.
static void activate(Guest *guest, Activation *activation) {
  guest->activation = activation;
  const unsigned level = ++guest->activations;
  setjmp(activation->resume);
  guest->activations = level;
  guest->in_model = false;
  dispatch(guest);
  guest->activations = level - 1;
  guest->activation = activation->outer;
}

uint64_t guest_call(Guest *guest, Address function, const uint64_t *arguments, size_t count) {
  if (guest->activations >= MOST_ACTIVATIONS)
    guest_give_up(guest, "nests callbacks deeper than the limit of %d", MOST_ACTIVATIONS);
  Cpu *cpu = guest->cpu;
  uint64_t saved[GENERAL_REGISTERS];
  memcpy(saved, cpu->registers, sizeof saved);
  const Address pc = cpu->pc;
  const RegisterSet unknown = guest->unknown;
  const bool in_model = guest->in_model;
  const char *model_name = guest->model_name;
  Activation activation = {.depth = guest->frames.count, .outer = guest->activation};
  set_up_call(guest, arguments, count);
  cpu->pc = function;
  call_push(guest, NULL, block_at(guest, function));
  activate(guest, &activation);
  const uint8_t result_register = abi_of(guest)->results[0];
  const uint64_t result = cpu->registers[result_register];
  guest->run->second_result = cpu->registers[abi_of(guest)->results[1]];
  guest->called_is_unknown = guest_is_unknown(guest, REGISTER_BIT(result_register));
  chain_keep_frames(guest, activation.depth);
  memcpy(cpu->registers, saved, sizeof saved);
  cpu->pc = pc;
  cpu->instruction = NULL;
  guest->unknown = unknown;
  guest->in_model = in_model;
  guest->model_name = model_name;
  guest->result_is_unknown = false;
  return result;
}

bool guest_call_was_unknown(const Guest *guest) {
  return guest->called_is_unknown;
}

const char *guest_model_name(const Guest *guest) {
  return guest->model_name;
}

_Noreturn void guest_resume(Guest *guest, size_t depth, Address pc) {
  while (guest->activation->outer && guest->activation->depth >= depth)
    guest->activation = guest->activation->outer;
  chain_keep_frames(guest, depth ? depth : 1);
  guest->cpu->pc = pc;
  longjmp(guest->activation->resume, 1);
}

size_t guest_depth(const Guest *guest) {
  return guest->frames.count;
}

const Frame *guest_frame(const Guest *guest, size_t index) {
  return &guest->frames.items[index];
}

bool guest_is_unknown(const Guest *guest, RegisterSet registers) {
  return (guest->unknown & registers) != 0;
}

void guest_set_known(Guest *guest, RegisterSet registers) {
  guest->unknown &= ~registers;
}

void guest_set_unknown(Guest *guest, RegisterSet registers, const char *what) {
  guest->unknown |= registers;
  guest->result_is_unknown = true;
  if (what)
    guest->unknown_source = str_copy(guest->run_arena, what);
}
