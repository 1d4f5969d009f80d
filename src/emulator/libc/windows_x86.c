// Helpers that x86 code for Windows calls with conventions of their own.
#include "emulator/libc/table.h"
#include "emulator/space.h"

enum {
  ACCUMULATOR,
  COUNTER,
  HIGH_HALF
};

// On i386 the probe also makes the room, of eax bytes. Its name may end in an alignment.
static void run_make_room(Guest *guest) {
  Cpu *cpu = guest_cpu(guest);
  if (guest_is_unknown(guest, REGISTER_BIT(ACCUMULATOR)))
    guest_needs_unknown(guest);
  uint64_t *stack = &cpu->registers[guest_abi(guest)->stack_pointer];
  const Address next = load_word(guest, *stack);
  const uint64_t alignment = str_ends_with(running_name(guest), "_16")  ? 16
                             : str_ends_with(running_name(guest), "_8") ? 8
                                                                        : 1;
  *stack = (uint32_t)(*stack + word_size(guest) - cpu->registers[ACCUMULATOR]) & -alignment;
  guest_resume(guest, guest_depth(guest) - 1, next);
}

// _aullrem and its kin: two 64-bit operands, which they take off the stack.
static void run_long_arithmetic(Guest *guest) {
  const char *name = running_name(guest);
  const bool is_signed = !str_starts_with(name, "_au");
  CallArguments arguments = arguments_from(guest, 0);
  const uint64_t a = next_integer(&arguments, 8);
  const uint64_t b = next_integer(&arguments, 8);
  if (str_ends_with(name, "mul")) {
    return_int64(guest, a * b);
    return;
  }
  if (!b)
    guest_die(guest, "runs into a division by zero");
  const uint64_t quotient = !is_signed        ? a / b
                            : b == UINT64_MAX ? -a
                                              : (uint64_t)((int64_t)a / (int64_t)b);
  return_int64(guest, str_ends_with(name, "div") ? quotient : a - quotient * b);
}

// Of edx and eax, by cl.
static void run_long_shift(Guest *guest) {
  const uint64_t *registers = guest_cpu(guest)->registers;
  if (guest_is_unknown(guest, REGISTER_BIT(HIGH_HALF + 1) - 1))
    guest_needs_unknown(guest);
  const uint64_t value = registers[HIGH_HALF] << 32 | registers[ACCUMULATOR];
  const unsigned count = registers[COUNTER] % 64;
  return_int64(guest, str_ends_with(running_name(guest), "shl") ? value << count
                      : str_starts_with(running_name(guest), "_au")
                          ? value >> count
                          : (uint64_t)((int64_t)value >> count));
}

// Control Flow Guard, as in a process that has it turned off: a check only returns, and a dispatch
// jumps to rax. Retpolines have models that do just that.
static void fill_guard_pointer(const Variable *variable) {
  const char *thunk =
      strstr(variable->name, "dispatch") ? "__x86_indirect_thunk_rax" : "__x86_return_thunk";
  const Model *model = model_find(&variable->space->platform, thunk);
  variable_set(variable, 0, space_model_address(variable->space, model, thunk));
}

const Model windows_x86_models[] = {
    FUNCTION("_chkstk _alloca _alloca_probe{,_8,_16}", run_make_room),
    IF_MISSING("_a{,u}ll{div,rem} _allmul", run_long_arithmetic),
    IF_MISSING("_allshl _a{,u}llshr", run_long_shift),
    FUNCTION("__chkstk_ms", do_nothing),
    VARIABLE("__guard_{check,dispatch}_icall_fptr", 8, fill_guard_pointer),
    END_OF_MODELS};
