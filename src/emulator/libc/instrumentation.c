// The runtimes of sanitizers, coverage, profiling and hardening. None of them changes what a
// correct program does, so their calls do nothing and all memory counts as valid.
#include "emulator/libc/table.h"

enum {
  MSAN_TLS_SIZE = 800,
  UNSAFE_STACK_SIZE = 1 << 20
};

static void fill_shadow_address(const Variable *variable) {
  const uint64_t address = variable->word == 8 ? (uint64_t)1 << 36 : 0x20000000;
  memcpy(variable->bytes, &address, variable->word);
}

static void fill_unsafe_stack(const Variable *variable) {
  variable_point(variable, 0, UNSAFE_STACK_SIZE);
}

// These two return unless they find an error, though their names say "abort".
static void run_ubsan_handler(Guest *guest) {
  const char *check = str_after(running_name(guest), "__ubsan_handle_");
  const bool only_checks = str_starts_with(check, "dynamic_type_cache_miss") ||
                           str_starts_with(check, "function_type_mismatch_v1");
  if ((str_ends_with(check, "_abort") && !only_checks) ||
      str_starts_with(check, "builtin_unreachable") || str_starts_with(check, "missing_return"))
    guest_die(guest, "fails UBSan's check %s", check);
  do_nothing(guest);
}

static void run_load_cookie(Guest *guest) {
  return_word(guest, load_word(guest, argument(guest, 0)));
}

static void run_unaligned_access(Guest *guest) {
  const char *name = running_name(guest);
  const unsigned size = str_ends_with(name, "16") ? 2 : str_ends_with(name, "32") ? 4 : 8;
  CallArguments value = arguments_from(guest, 1);
  if (strstr(name, "store"))
    cpu_store(guest_cpu(guest), argument(guest, 0), size, next_integer(&value, size));
  else
    return_int64(guest, cpu_load(guest_cpu(guest), argument(guest, 0), size));
}

// A tag never matches shadow memory that is all zero. The check has saved x0 and x1 in a frame.
static void run_tag_mismatch(Guest *guest) {
  enum {
    FRAME_SIZE = 256
  };
  uint64_t *registers = guest_cpu(guest)->registers;
  const Address frame = registers[guest_abi(guest)->stack_pointer];
  for (unsigned i = 0; i < 2; i++)
    registers[guest_abi(guest)->arguments[i]] = load_field(guest, frame, i);
  registers[guest_abi(guest)->stack_pointer] += FRAME_SIZE;
  do_nothing(guest);
}

// On ARM, the caller has pushed its own link register, which it wants back.
static void run_gnu_mcount(Guest *guest) {
  const Abi *abi = guest_abi(guest);
  if (abi->link_register == NO_REGISTER)
    return;
  uint64_t *registers = guest_cpu(guest)->registers;
  const Address next = registers[abi->link_register];
  registers[abi->link_register] = load_word(guest, registers[abi->stack_pointer]);
  registers[abi->stack_pointer] += word_size(guest);
  guest_resume(guest, guest_depth(guest) - 1, next);
}

static _Noreturn void jump_through(Guest *guest, unsigned number) {
  if (guest_is_unknown(guest, REGISTER_BIT(number)))
    guest_needs_unknown(guest);
  continue_in(guest, guest_cpu(guest)->registers[number]);
}

// The name ends in that of an x86 register.
static void run_retpoline(Guest *guest) {
  static const char *const endings[] = {"ax", "cx", "dx",  "bx",  "sp",  "bp",  "si",  "di",
                                        "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"};
  for (unsigned i = 0; i < COUNT_OF(endings); i++)
    if (str_ends_with(running_name(guest), endings[i]))
      jump_through(guest, i);
  give_up_as_missing(guest);
}

// Most of them are thread-local, and the others do not mind.
#define RUNTIME_VARIABLE(names, bytes, filler) THREAD_VARIABLE(names, MODEL_ALWAYS, bytes, filler)

const Model instrumentation_models[] = {
    RUNTIME_VARIABLE("__asan_option_detect_stack_use_after_return __gcov_time_profiler_counter "
                     "__gcov_indirect_call{,_callee,_counters} __llvm_profile_runtime "
                     "__sancov_lowest_stack __msan_{track_origins,keep_going}",
                     16, NULL),
    RUNTIME_VARIABLE("__{a,hwa}san_shadow_memory_dynamic_address __hwasan_tls", 8,
                     fill_shadow_address),
    RUNTIME_VARIABLE("__msan_{param,retval,va_arg}{,_origin}_tls __msan_origin_tls "
                     "__msan_va_arg_overflow_size_tls",
                     MSAN_TLS_SIZE, NULL),
    RUNTIME_VARIABLE("__ubsan_vptr_type_cache", 1024, NULL),
    RUNTIME_VARIABLE("__safestack_unsafe_stack_ptr", UNSAFE_STACK_SIZE, fill_unsafe_stack),
    ALWAYS("__asan_stack_malloc_* __asan_{address,region}_is_poisoned __asan_get_* "
           "__asan_addr_is_in_fake_stack __hwasan_generate_tag __msan_chain_origin __lsan_* "
           "__sanitizer_verify_* RunningOnValgrind",
           return_zero),
    ALWAYS("__asan_load_cxx_array_cookie", run_load_cookie),
    ALWAYS("__sanitizer_unaligned_{load,store}{16,32,64}", run_unaligned_access),
    ALWAYS("__hwasan_tag_mismatch{,_v2}", run_tag_mismatch),
    ALWAYS("__hwasan_tag_pointer", return_first_argument),
    ALWAYS("__ubsan_handle_*", run_ubsan_handler),
    ALWAYS("__{a,hwa,m,t}san_* __sanitizer_* __gcov_* llvm_gcov_init llvm_gcda_* __llvm_gcov_* "
           "__llvm_profile_{register,instrument}_* __llvm_profile_{init,initialize_file} "
           "__cyg_profile_func_{enter,enter_bare,exit} __cfi_slowpath{,_diag} "
           "__{,de}register_frame{,_info}",
           do_nothing),
    FUNCTION("{,_,__}mcount __fentry__ __monstartup _mcleanup __chkstk{,_darwin} ___chkstk_ms "
             "_RTC_* __CheckForDebuggerJustMyCode __main",
             do_nothing),
    FUNCTION("__gnu_mcount_nc", run_gnu_mcount),
    IF_MISSING("__rust_probestack __x86_return_thunk", do_nothing),
    IF_MISSING("__x86_indirect_thunk_* __llvm_{,external_}retpoline_*", run_retpoline),
    END_OF_MODELS};
