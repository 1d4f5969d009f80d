// A run from its start to its end, and the one way out of it.
#include "emulator/state.h"

#include <limits.h>

enum {
  MOST_OUTPUT = 1 << 20,
  LONGEST_KEY = 1024,
  MOST_ASSUMPTIONS = 32,
  MOST_FOLDED = 4096,
  MOST_UNSET_VARIABLES = 16,
  STREAM_SET_UP_STEPS = 1 << 24
};

Guest *guest_create(Arena *arena, Space *space, const FeatureSet *features) {
  const bool is_wide = space->platform.pointer_size == 8;
  Guest *guest = ARENA_NEW(arena, Guest);
  guest->arena = arena;
  guest->space = space;
  // Clear of where boards have memory, such as RISC-V's RAM at 0x80000000.
  guest->heap.start = guest->heap.end = is_wide ? UINT64_C(0x550000000000) : 0xa8000000;
  guest->stack_top = is_wide ? UINT64_C(0x7ffc00000000) : 0xf7000000;
  // A processor's own state may hold a long double.
  uint8_t *room = arena_alloc(arena, 1, space->platform.processor->cpu_size + sizeof(max_align_t));
  guest->cpu = (Cpu *)(room + -(uintptr_t)room % _Alignof(max_align_t));
  *guest->cpu = (Cpu){.features = features,
                      .guest = guest,
                      .readable = ARENA_ARRAY(arena, TlbEntry, TLB_SIZE),
                      .writable = ARENA_ARRAY(arena, TlbEntry, TLB_SIZE)};
  return guest;
}

static void reset_cpu(Guest *guest) {
  Cpu *cpu = guest->cpu;
  const Platform *platform = &guest->space->platform;
  const Cpu fixed = {.features = cpu->features,
                     .guest = guest,
                     .readable = cpu->readable,
                     .writable = cpu->writable,
                     .thread_pointer = THREAD_POINTER};
  memset(cpu, 0, platform->processor->cpu_size);
  *cpu = fixed;
  cpu->registers[platform->abi->stack_pointer] = guest->stack_top;
  if (platform->abi->thread_register != NO_REGISTER)
    cpu->registers[platform->abi->thread_register] = THREAD_POINTER;
  if (platform->abi->global_pointer != NO_REGISTER)
    cpu->registers[platform->abi->global_pointer] = guest->space->global_pointer;
  if (platform->abi->indirect_result != NO_REGISTER)
    cpu->registers[platform->abi->indirect_result] = guest->request->result_address;
}

static void begin(Guest *guest, Arena *arena, const RunRequest *request) {
  guest->run = ARENA_NEW(arena, Run);
  guest->run->serial = guest->stamp = ++guest->space->runs;
  guest->run_arena = arena;
  guest->request = request;
  guest->steps_left = (int64_t)request->most_steps;
  guest->unknown = guest->stays_unknown = 0;
  guest->is_tainted = guest->in_model = false;
  guest->unknown_source = "an unknown value";
  guest->block = guest->calling_block = guest->last_jump = NULL; // they may have been transient
  guest->frames.count = guest->frame_calls.count = 0;
  guest->activation = NULL;
  guest->activations = 0;
  guest->required = 0;
  memory_begin_run(guest);
  heap_begin_run(guest);
  block_begin_run(guest);
  reset_cpu(guest);
}

static void make_command_line(Guest *guest, uint64_t arguments[3]) {
  const uint8_t word = guest->space->platform.pointer_size;
  const Address argv = guest_private(guest, "the command line", 3 * (uint64_t)word);
  const Address name = argv + 2 * (Address)word;
  cpu_store(guest->cpu, argv, word, name);
  cpu_store(guest->cpu, name, 1, 'a');
  arguments[0] = 1;
  arguments[1] = argv;
  arguments[2] = argv + word;
}

static uint64_t call_requested(Guest *guest) {
  RunRequest request = *guest->request;
  if (request.preset.size)
    cpu_store(guest->cpu, request.preset.address, request.preset.size, request.preset.value);
  if (request.is_main)
    make_command_line(guest, request.arguments);
  return guest_call(guest, request.function, request.arguments, COUNT_OF(request.arguments));
}

static Run *run_once(Guest *guest, Arena *arena, const RunRequest *request) {
  begin(guest, arena, request);
  if (!setjmp(guest->stop)) {
    guest->run->result = call_requested(guest);
    guest->run->is_result_known = !guest->called_is_unknown;
  }
  guest->run->steps = guest->request->most_steps - (uint64_t)guest->steps_left;
  return guest->run;
}

// The flag that says that the standard streams are set up is in guest memory, so that it is rolled
// back with them. It is set by a run of its own, which the set-up's own accesses then pass.
static Address streams_flag(Space *space) {
  return space_variable(space, REGION_PRIVATE, "the standard streams", STUB_SIZE, NULL);
}

void guest_require_streams(Guest *guest) {
  const Address flag = streams_flag(guest->space);
  if (guest->is_setting_up_streams)
    cpu_store(guest->cpu, flag, 1, 1);
  if (guest_peek_word(guest, EPOCH_NOW, flag) || guest->has_tried_streams)
    return;
  guest->required = space_real_code(guest->space, guest->space->streams_set_up);
  if (guest->required)
    guest_demand(guest, NULL);
}

// Nearly every C++ file constructs an ios_base::Init, and nearly none prints during start-up. So
// the model of that constructor does nothing, and the real one is run when a stream is first used.
Run *guest_run(Guest *guest, Arena *arena, const RunRequest *request) {
  const Snapshot snapshot = guest_snapshot(guest);
  guest->has_tried_streams = false;
  Run *run = run_once(guest, arena, request);
  if (!guest->required) {
    guest_commit(guest);
    return run;
  }
  guest_restore(guest, snapshot);
  const RunRequest set_up = {.function = guest->required,
                             .arguments = {streams_flag(guest->space) + STUB_SIZE / 2},
                             .most_steps = STREAM_SET_UP_STEPS};
  guest->is_setting_up_streams = guest->has_tried_streams = true;
  const Run *first = run_once(guest, arena, &set_up);
  guest->is_setting_up_streams = false;
  run = run_once(guest, arena, request);
  if (first->ending != ENDING_RETURNED && !run->doubt)
    run->doubt = "uses a standard stream, whose set-up could not be followed";
  return run;
}

static _Noreturn void stop(Guest *guest, Ending ending, const char *reason) {
  Run *run = guest->run;
  run->ending = ending;
  run->reason = reason;
  run->end = guest_moment(guest);
  if (ending == ENDING_GAVE_UP)
    guest_doubt(guest, reason);
  longjmp(guest->stop, 1);
}

void guest_doubt(Guest *guest, const char *reason) {
  if (guest->run->doubt)
    return;
  guest->run->doubt = reason;
  guest->run->doubted_at = guest_moment(guest);
}

// After a doubt, the path that led here may not be the program's.
_Noreturn void guest_die(Guest *guest, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *reason = str_vformat(guest->run_arena, format, arguments);
  va_end(arguments);
  stop(guest, guest->run->doubt ? ENDING_GAVE_UP : ENDING_DIED, reason);
}

_Noreturn void guest_give_up(Guest *guest, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *reason = str_vformat(guest->run_arena, format, arguments);
  va_end(arguments);
  stop(guest, ENDING_GAVE_UP, reason);
}

_Noreturn void guest_needs_unknown(Guest *guest) {
  guest_give_up(guest, "depends on %s", guest->unknown_source);
}

_Noreturn void guest_demand(Guest *guest, Object *object) {
  guest->run->demanded = object;
  stop(guest, ENDING_DEMAND, NULL);
}

_Noreturn void cpu_unsupported(Cpu *cpu, const char *what) {
  guest_give_up(cpu->guest, "uses %s, which is not emulated", what);
}

_Noreturn void cpu_trap(Cpu *cpu, const char *what) {
  if (cpu->guest->is_tainted)
    guest_needs_unknown(cpu->guest);
  guest_die(cpu->guest, "runs into %s", what);
}

void guest_spend(Guest *guest, uint64_t steps) {
  guest->steps_left = steps > INT64_MAX / 2 ? -1 : guest->steps_left - (int64_t)steps;
  if (guest->steps_left >= 0)
    return;
  guest->run->is_out_of_steps = true;
  guest_give_up(guest, "runs longer than the limit of %u million instructions",
                (unsigned)(guest->request->most_steps / 1000000));
}

void guest_print(Guest *guest, Bytes text) {
  for (size_t i = 0; i < text.size && guest->run->output.count < MOST_OUTPUT; i++)
    VEC_PUSH(guest->run_arena, &guest->run->output, (char)text.data[i]);
}

const Key *run_key(const Run *run, const char *text, size_t length) {
  return pair_map_get(&run->keys, hash_bytes(text, length), length);
}

// One call of a model that notes one key has hashed it; one that notes it twice has found it equal.
void guest_note_key(Guest *guest, Bytes key) {
  Run *run = guest->run;
  if (key.size == 0 || key.size > LONGEST_KEY || run->lookups.count >= MOST_LOGGED_WRITES)
    return;
  void **slot =
      pair_map_slot(guest->run_arena, &run->keys, hash_bytes(key.data, key.size), key.size);
  Key *record = *slot;
  if (!record) {
    record = *slot = ARENA_NEW(guest->run_arena, Key);
    *record = (Key){str_copy_n(guest->run_arena, (const char *)key.data, key.size),
                    (uint32_t)key.size, false};
  }
  const Key *other = guest->last_key;
  guest->last_key = other ? NULL : record;
  if (!other)
    VEC_PUSH(guest->run_arena, &run->lookups, (Lookup){record, guest_moment(guest), false});
  else if (other == record)
    VEC_LAST(&run->lookups).matched = record->was_matched = true;
  else
    run->lookups.count--;
}

void guest_note_text(Guest *guest, Bytes text) {
  if (text.size && text.size <= LONGEST_KEY)
    pair_map_add(guest->run_arena, &guest->run->texts, hash_bytes(text.data, text.size), text.size);
}

bool guest_asks_environment(Guest *guest, const char *name) {
  const char *set = guest->request->set_variable;
  Strings *unset = &guest->run->unset_variables;
  guest_note_assumption(guest, set ? str_format(guest->run_arena, "that only %s is set", set)
                                   : "that the environment is empty");
  if (unset->count < MOST_UNSET_VARIABLES)
    strings_add_once(guest->run_arena, unset, str_copy(guest->run_arena, name));
  return str_equal(set, name);
}

void guest_note_folded(Guest *guest, int character) {
  if (guest->run->folded.count < MOST_FOLDED && character > 0 && character <= CHAR_MAX)
    VEC_PUSH(guest->run_arena, &guest->run->folded, (char)character);
}

void guest_note_case_table(Guest *guest) {
  guest->run->uses_case_table = true;
}

bool run_has_copied(const Run *run, const char *text, size_t length) {
  return pair_map_get(&run->texts, hash_bytes(text, length), length) != NULL;
}

void guest_note_once(Guest *guest, Address flag, bool begins) {
  Run *run = guest->run;
  const uint32_t time = (uint32_t)run->writes.count;
  if (begins) {
    VEC_PUSH(guest->run_arena, &run->onces, (Once){flag, time, UINT32_MAX});
    return;
  }
  for (size_t i = run->onces.count; i > 0; i--)
    if (run->onces.items[i - 1].flag == flag) {
      run->onces.items[i - 1].end = time;
      return;
    }
}

void guest_note_exit_handler(Guest *guest, Address function, Address argument) {
  const ExitHandler handler = {function, argument, (uint32_t)guest->run->writes.count};
  VEC_PUSH(guest->run_arena, &guest->run->exit_handlers, handler);
}

void guest_note_assumption(Guest *guest, const char *what) {
  if (guest->run->assumptions.count < MOST_ASSUMPTIONS &&
      !strings_contain(&guest->run->assumptions, what))
    VEC_PUSH(guest->run_arena, &guest->run->assumptions, str_copy(guest->run_arena, what));
}

Cpu *guest_cpu(Guest *guest) {
  return guest->cpu;
}

Space *guest_space(const Guest *guest) {
  return guest->space;
}

const Platform *guest_platform(const Guest *guest) {
  return &guest->space->platform;
}

Arena *guest_scratch(Guest *guest) {
  return guest->run_arena;
}

Address guest_symbol(Guest *guest, const char *name) {
  return space_bind_name(guest->space, name);
}

Target guest_target(const Guest *guest, Address address) {
  return space_target(guest->space, address);
}

Address guest_address(Guest *guest, Object *object, Place place) {
  return space_address(guest->space, object, place);
}
