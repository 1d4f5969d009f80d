// Threads, of which only the first ever runs: so every lock is free and leaves no trace, and a wait
// for another thread cannot be followed.
#include "emulator/libc/table.h"

enum {
  KEY_LIMIT = 1024
};

// ---- Running something once. A flag is set only afterwards, so a run that ends midway leaves it.

static void run_guard_acquire(Guest *guest) {
  const bool is_first = !(cpu_load(guest_cpu(guest), argument(guest, 0), 1) & 1);
  if (is_first)
    guest_note_once(guest, argument(guest, 0), true);
  return_int(guest, is_first);
}

static void run_guard_abort(Guest *guest) {
  guest_note_once(guest, argument(guest, 0), false);
}

static void run_guard_release(Guest *guest) {
  cpu_store(guest_cpu(guest), argument(guest, 0), 1, 1);
  run_guard_abort(guest);
}

// Microsoft's guards count up from INT_MIN, and inline code compares them with the thread's epoch.
static void run_init_thread_header(Guest *guest) {
  if (load_int(guest, argument(guest, 0)))
    return;
  guest_note_once(guest, argument(guest, 0), true);
  store_int(guest, argument(guest, 0), -1);
}

static void run_init_thread_footer(Guest *guest) {
  store_int(guest, argument(guest, 0), INT32_MIN);
  run_guard_abort(guest);
}

static void run_init_thread_abort(Guest *guest) {
  store_int(guest, argument(guest, 0), 0);
  run_guard_abort(guest);
}

// The flag is the first argument.
static uint64_t call_once(Guest *guest, Address function, const uint64_t *arguments, size_t count) {
  const Address flag = argument(guest, 0);
  guest_note_once(guest, flag, true);
  const uint64_t result = guest_call(guest, function, arguments, count);
  guest_note_once(guest, flag, false);
  return result;
}

static void run_pthread_once(Guest *guest) {
  // Apple's starts with a signature.
  const Address flag = argument(guest, 0) + (guest_format(guest) == FORMAT_MACHO ? 8 : 0);
  if (!load_int(guest, flag)) {
    call_once(guest, argument(guest, 1), NULL, 0);
    store_int(guest, flag, 2);
  }
  return_int(guest, 0);
}

// std::call_once leaves its function in a thread-local variable, and gives pthread_once this one.
static void run_once_proxy(Guest *guest) {
  const Address emulated =
      load_field(guest, guest_symbol(guest, "__emutls_v._ZSt11__once_call"), 2);
  continue_in(guest,
              load_word(guest, emulated ? emulated : guest_symbol(guest, "_ZSt11__once_call")));
}

static void fill_emulated_pointer(const Variable *control) {
  variable_set(control, 0, control->word);
}

static void call_once_with(Guest *guest, Address function, uint64_t context) {
  const Address flag = argument(guest, 0);
  if (load_word(guest, flag) == unsigned_of_size(UINT64_MAX, word_size(guest)))
    return;
  call_once(guest, function, &context, 1);
  store_word(guest, flag, UINT64_MAX);
}

static void run_dispatch_once_f(Guest *guest) {
  call_once_with(guest, argument(guest, 2), argument(guest, 1));
}

// A block's function follows its class and two ints.
static void run_dispatch_once(Guest *guest) {
  const Address block = argument(guest, 1);
  call_once_with(guest, load_word(guest, block + word_size(guest) + 8), block);
}

enum {
  INIT_ONCE_DONE = 2,
  INIT_ONCE_FAILED = 4
};

static void run_init_once_execute(Guest *guest) {
  const uint64_t arguments[] = {argument(guest, 0), argument(guest, 2), argument(guest, 3)};
  const bool done =
      load_word(guest, arguments[0]) || (int32_t)call_once(guest, argument(guest, 1), arguments, 3);
  store_word(guest, arguments[0], done ? INIT_ONCE_DONE : 0);
  return_int(guest, done);
}

static void run_init_once_begin(Guest *guest) {
  const bool pending = !load_word(guest, argument(guest, 0));
  if (pending)
    guest_note_once(guest, argument(guest, 0), true);
  store_int(guest, argument(guest, 2), pending);
  return_int(guest, 1);
}

static void run_init_once_complete(Guest *guest) {
  if (!(int_argument(guest, 1) & INIT_ONCE_FAILED))
    store_word(guest, argument(guest, 0), INIT_ONCE_DONE);
  run_guard_abort(guest);
  return_int(guest, 1);
}

// ---- Keys. The first slot counts them.

static Address key_slot(Guest *guest, uint32_t key) {
  if (key >= KEY_LIMIT)
    guest_give_up(guest, "uses more than %d thread-specific keys", KEY_LIMIT);
  return guest_private(guest, "thread-specific values", (uint64_t)KEY_LIMIT * 8) +
         (uint64_t)key * 8;
}

static uint64_t new_key(Guest *guest) {
  const uint64_t key = load_word(guest, key_slot(guest, 0)) + 1;
  store_word(guest, key_slot(guest, 0), key);
  return key;
}

static void run_key_create(Guest *guest) {
  const unsigned size = guest_format(guest) == FORMAT_MACHO ? word_size(guest) : 4;
  cpu_store(guest_cpu(guest), argument(guest, 0), size, new_key(guest));
  return_int(guest, 0);
}

static void run_tls_alloc(Guest *guest) {
  return_word(guest, new_key(guest));
}

static void run_getspecific(Guest *guest) {
  const uint32_t key = (uint32_t)argument(guest, 0);
  return_word(guest, key && key < KEY_LIMIT ? load_word(guest, key_slot(guest, key)) : 0);
}

static bool set_specific(Guest *guest) {
  const uint32_t key = (uint32_t)argument(guest, 0);
  if (key)
    store_word(guest, key_slot(guest, key), argument(guest, 1));
  return key != 0;
}

static void run_setspecific(Guest *guest) {
  return_int(guest, set_specific(guest) ? 0 : ERROR_INVALID);
}

static void run_tls_set_value(Guest *guest) {
  return_int(guest, set_specific(guest));
}

// ---- Thread-local variables

// ARM's and RISC-V's linkers do not relax a program's calls. They fill in the pair themselves: with
// module 1, and an offset within the program's own variables.
static uint64_t start_of_module(Guest *guest, Address pair) {
  const Processor *processor = guest_platform(guest)->processor;
  const Object *image = processor->tls_below ? NULL : guest_target(guest, pair).object;
  if (!image || image->kind != OBJECT_PROGRAM || load_field(guest, pair, 0) != 1)
    return 0;
  const uint64_t alignment = image->thread_block.alignment;
  return round_up(processor->tls_gap, alignment ? alignment : 1) + processor->tls_bias;
}

static void run_tls_get_addr(Guest *guest) {
  return_word(guest, THREAD_POINTER + start_of_module(guest, argument(guest, 0)) +
                         load_field(guest, argument(guest, 0), 1));
}

// i386 has a variant that takes its argument in eax.
static void run_tls_get_addr_in_register(Guest *guest) {
  const Address pair = guest_cpu(guest)->registers[guest_abi(guest)->results[0]];
  return_word(guest, THREAD_POINTER + load_field(guest, pair, 1));
}

// The descriptor comes in the result register.
static void run_tls_descriptor(Guest *guest) {
  const Address descriptor = guest_cpu(guest)->registers[guest_abi(guest)->results[0]];
  const bool is_arm = word_size(guest) == 4 && guest_abi(guest)->link_register != NO_REGISTER;
  return_word(guest, load_field(guest, descriptor, !is_arm));
}

// Mach-O's descriptor ends in the variable's address in an object, and in an image in its offset
// among the image's thread-local sections. The first copy serves the one thread.
static void run_tlv_get_address(Guest *guest) {
  const Address descriptor = argument(guest, 0);
  Object *object = guest_target(guest, descriptor).object;
  Address first = 0;
  for (uint32_t i = 0; object && object->kind != OBJECT_RELOCATABLE && !first &&
                       i < object_contents(object)->sections.count;
       i++) {
    const Section *section = &object_contents(object)->sections.items[i];
    if (section->thread_local && !str_ends_with(section->name, "__thread_vars"))
      first = guest_address(guest, object, (Place){i, 0});
  }
  return_word(guest, first + load_field(guest, descriptor, 2));
}

static void run_thread_pointer(Guest *guest) {
  return_word(guest, THREAD_POINTER);
}

static void run_emutls_get_address(Guest *guest) {
  enum {
    SIZE,
    ALIGNMENT,
    STORAGE,
    TEMPLATE
  };
  const Address control = argument(guest, 0);
  if (!load_field(guest, control, STORAGE)) {
    const uint64_t size = load_field(guest, control, SIZE);
    const Address storage = guest_allocate(guest, size, 64);
    if (load_field(guest, control, TEMPLATE))
      guest_copy(guest, storage, load_field(guest, control, TEMPLATE), size);
    store_field(guest, control, STORAGE, storage);
  }
  return_word(guest, load_field(guest, control, STORAGE));
}

// ---- Other threads

static void run_pthread_create(Guest *guest) {
  guest_note_assumption(guest, "that other threads do not run");
  store_word(guest, argument(guest, 0), allocate(guest, 1));
  return_int(guest, 0);
}

static void run_start_thread(Guest *guest) {
  run_pthread_create(guest);
  store_word(guest, argument(guest, 1), 0); // the unique_ptr to what it runs
}

static void run_wait(Guest *guest) {
  guest_give_up(guest, "waits for another thread");
}

static void run_pthread_equal(Guest *guest) {
  return_int(guest, argument(guest, 0) == argument(guest, 1));
}

static void run_sem_init(Guest *guest) {
  store_int(guest, argument(guest, 0), int_argument(guest, 2));
  return_int(guest, 0);
}

static void run_sem_post(Guest *guest) {
  store_int(guest, argument(guest, 0), (load_int(guest, argument(guest, 0)) & INT16_MAX) + 1);
  return_int(guest, 0);
}

static void run_sem_wait(Guest *guest) {
  const int32_t count = load_int(guest, argument(guest, 0));
  if (count <= 0)
    run_wait(guest);
  store_int(guest, argument(guest, 0), count - 1);
  return_int(guest, 0);
}

static void run_get_stack_size(Guest *guest) {
  store_word(guest, argument(guest, 1), 8 << 20);
  return_int(guest, 0);
}

static void fill_true(const Variable *variable) {
  variable->bytes[0] = 1;
}

static void fill_epoch(const Variable *variable) {
  memcpy(variable->bytes, &(int32_t){INT32_MIN}, sizeof(int32_t));
}

// On x86 the block starts with its own address. Windows keeps there, among much else, a pointer to
// a list of each module's variables; all modules have the index 0, and count from the block.
void model_thread_block(const Platform *platform, uint8_t *bytes) {
  enum {
    WINDOWS_SELF = 6,
    WINDOWS_MODULES = 11
  };
  Variable block = {.address = THREAD_POINTER, .word = platform->pointer_size};
  block.bytes = bytes;
  if (platform->format == FORMAT_COFF) {
    variable_point(&block, WINDOWS_SELF, 0);
    variable_point(&block, WINDOWS_MODULES, (size_t)WINDOWS_SELF * block.word);
  } else if (platform->processor->tls_below) {
    variable_point(&block, 0, 0);
    variable_point(&block, 2, 0);
  }
}

const Model thread_models[] = {
    ALWAYS("__cxa_guard_acquire", run_guard_acquire),
    ALWAYS("__cxa_guard_release", run_guard_release),
    ALWAYS("__cxa_guard_abort", run_guard_abort),
    ALWAYS("_Init_thread_header", run_init_thread_header),
    ALWAYS("_Init_thread_footer", run_init_thread_footer),
    ALWAYS("_Init_thread_abort", run_init_thread_abort),
    FUNCTION("{,__}pthread_once call_once", run_pthread_once),
    FUNCTION("dispatch_once", run_dispatch_once),
    FUNCTION("dispatch_once_f _ZNSt3__111__call_onceERV{m,y}PvPFvS2_E", run_dispatch_once_f),
    FUNCTION("InitOnceExecuteOnce", run_init_once_execute),
    FUNCTION("InitOnceBeginInitialize __std_init_once_begin_initialize{,_clr}",
             run_init_once_begin),
    FUNCTION("InitOnceComplete __std_init_once_complete{,_clr}", run_init_once_complete),
    FUNCTION("pthread_{mutex,spin}_{init,destroy,lock,trylock,unlock} "
             "pthread_mutex_{timed,clock}lock pthread_rwlock_{init,destroy,unlock} "
             "pthread_rwlock_{,try,timed,clock}{rd,wr}lock "
             "pthread_cond_{init,destroy,signal,broadcast} pthread_barrier_{init,destroy} "
             "pthread_{,mutex,cond,rwlock}attr_{init,destroy} "
             "pthread_{,mutex,cond,rwlock}attr_set* pthread_{detach,key_delete,setname_np} "
             "pthread_set{cancelstate,canceltype,affinity_np,schedparam} pthread_atfork "
             "__register_atfork __pthread_{,un}register_cancel _pthread_cleanup_{push,pop} "
             "sched_yield sem_destroy mtx_{init,destroy,lock,trylock,unlock} "
             "cnd_{init,destroy,signal,broadcast} _Mtx_{init_in_situ,destroy_in_situ} "
             "_Mtx_{lock,trylock,unlock} _Cnd_{init_in_situ,destroy_in_situ,signal,broadcast} "
             "_Smtx_{lock,unlock}_{shared,exclusive} os_unfair_lock_{lock,unlock} "
             "OSSpinLock{Lock,Unlock} {Initialize,Enter,Leave,Delete}CriticalSection "
             "Initialize{SRWLock,ConditionVariable} {Acquire,Release}SRWLock{Shared,Exclusive} "
             "Wake{,All}ConditionVariable",
             return_zero),
    FUNCTION("os_unfair_lock_trylock TryEnterCriticalSection TryAcquireSRWLock{Shared,Exclusive} "
             "InitializeCriticalSection{Ex,AndSpinCount} {Tls,Fls}Free pthread_main_np",
             return_one),
    IF_MISSING(
        "_ZNSt3__1{5,15recursive_,11timed_,21recursive_timed_}mutex{C1Ev,C2Ev,D1Ev,D2Ev,4lockEv,"
        "6unlockEv} "
        "_ZNSt3__1{19__shared_mutex_base,18shared_timed_mutex}{C1Ev,C2Ev,4lockEv,6unlockEv,11lock_"
        "sharedEv,13unlock_sharedEv} "
        "_ZNSt{,3__1}18condition_variable{C1Ev,C2Ev,D1Ev,D2Ev,10notify_oneEv,10notify_allEv}",
        return_first_argument),
    IF_MISSING("_ZNSt3__1{5,15recursive_}mutex8try_lockEv", return_one),
    MISSING_VARIABLE("__emutls_v._ZSt{11__once_call,15__once_callable}", 32, fill_emulated_pointer),
    IF_MISSING("__once_proxy", run_once_proxy),
    THREAD_VARIABLE("_ZSt11__once_call _ZSt15__once_callable", MODEL_IF_MISSING, 8, NULL),
    FUNCTION("{,__}pthread_key_create tss_create", run_key_create),
    FUNCTION("{Tls,Fls}Alloc", run_tls_alloc),
    FUNCTION("pthread_getspecific tss_get {Tls,Fls}GetValue", run_getspecific),
    FUNCTION("pthread_setspecific tss_set", run_setspecific),
    FUNCTION("{Tls,Fls}SetValue", run_tls_set_value),
    ALWAYS("__tls_get_addr", run_tls_get_addr),
    ALWAYS("___tls_get_addr", run_tls_get_addr_in_register),
    ALWAYS(TLS_DESCRIPTOR_MODEL, run_tls_descriptor),
    ALWAYS("_tlv_bootstrap", run_tlv_get_address),
    ALWAYS("__emutls_get_address", run_emutls_get_address),
    FUNCTION("pthread_self thrd_current __aeabi_read_tp", run_thread_pointer),
    FUNCTION("pthread_create thrd_create", run_pthread_create),
    FUNCTION("pthread_{join,barrier_wait} pthread_cond_{,timed,clock}wait thrd_join "
             "cnd_{,timed}wait _Cnd_{,timed}wait _Thrd_join SleepConditionVariable{CS,SRW}",
             run_wait),
    IF_MISSING("_ZNSt6thread15_M_start_threadESt10unique_ptr*", run_start_thread),
    IF_MISSING("_ZNSt{,3__1}6thread4joinEv _ZNSt{,3__1}18condition_variable4wait*", run_wait),
    FUNCTION("pthread_equal", run_pthread_equal),
    FUNCTION("pthread_attr_getstacksize", run_get_stack_size),
    FUNCTION("sem_init", run_sem_init),
    FUNCTION("sem_post", run_sem_post),
    FUNCTION("sem_{,timed}wait", run_sem_wait),
    VARIABLE("__libc_single_threaded", 1, fill_true),
    VARIABLE("_tls_index", 4, NULL),
    THREAD_VARIABLE("_Init_thread_epoch", MODEL_ALWAYS, 4, fill_epoch),
    END_OF_MODELS};
