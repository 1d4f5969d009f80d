// The world around the program: no environment, no files, no other libraries, one processor, and
// fixed random numbers. An answer that a real system might not give is noted as an assumption, so
// that a death which follows from it is not blamed on the link.
#include "emulator/libc/table.h"

#define PROGRAM_NAME "program"

enum {
  PROCESS_ID = 1000, // and the user's, and the thread's
  PROCESSORS = 1,
  MEMORY_PAGES = 1 << 19
};

// ---- The environment

static Address environment(Guest *guest) {
  return guest_symbol(guest, "environ");
}

// The pointer to the name's entry, or else the null pointer that ends the list.
static Address find_variable(Guest *guest, const char *name, size_t length) {
  Address slot = load_word(guest, environment(guest));
  if (!slot)
    slot = guest_private(guest, "no environment", 8);
  for (; load_word(guest, slot); slot += word_size(guest)) {
    guest_spend(guest, 1);
    const Bytes entry = view_text(guest, load_word(guest, slot), length + 1);
    if (entry.size > length && entry.data[length] == '=' && memcmp(entry.data, name, length) == 0)
      break;
  }
  return slot;
}

static void run_getenv(Guest *guest) {
  const char *name = text_argument(guest, 0);
  const Address entry = load_word(guest, find_variable(guest, name, strlen(name)));
  Address value = entry ? entry + strlen(name) + 1 : 0;
  if (!entry && guest_asks_environment(guest, name)) {
    value = guest_private(guest, "an environment variable", 8);
    cpu_write(guest_cpu(guest), value, SET_VARIABLE_VALUE, sizeof SET_VARIABLE_VALUE);
  }
  return_word(guest, value);
}

static void put_variable(Guest *guest, Address entry, bool replaces) {
  const char *text = read_text(guest, entry);
  const Address slot = find_variable(guest, text, strcspn(text, "="));
  const Address old = load_word(guest, environment(guest));
  if (!load_word(guest, slot)) {
    const uint64_t size = old ? slot - old : 0;
    const Address list = allocate(guest, field_address(guest, size, 2));
    guest_copy(guest, list, old, size);
    store_word(guest, list + size, entry);
    store_word(guest, environment(guest), list);
  } else if (replaces) {
    store_word(guest, slot, entry);
  }
  return_int(guest, 0);
}

static void run_putenv(Guest *guest) {
  put_variable(guest, argument(guest, 0), true);
}

static void run_setenv(Guest *guest) {
  const char *entry =
      str_format(guest_scratch(guest), "%s=%s", text_argument(guest, 0), text_argument(guest, 1));
  put_variable(guest, allocate_text(guest, bytes_of_text(entry)), int_argument(guest, 2));
}

static void run_unsetenv(Guest *guest) {
  const char *name = text_argument(guest, 0);
  for (Address slot = find_variable(guest, name, strlen(name)); load_word(guest, slot);
       slot += word_size(guest))
    store_word(guest, slot, load_field(guest, slot, 1));
  return_int(guest, 0);
}

static void run_no_environment(Guest *guest) {
  guest_note_assumption(guest, "that the environment is empty");
  return_word(guest, 0);
}

static void run_get_environ(Guest *guest) {
  return_word(guest, environment(guest));
}

static void fill_environ(const Variable *variable) {
  variable_point(variable, 0, 8);
}

static void fill_program_name(const Variable *variable) {
  variable_point(variable, 0, 8);
  memcpy(variable->bytes + 8, PROGRAM_NAME, sizeof PROGRAM_NAME);
}

static void run_getprogname(Guest *guest) {
  return_word(guest, constant_text(guest, PROGRAM_NAME));
}

// ---- Files, and libraries

static void run_no_file(Guest *guest) {
  guest_note_assumption(guest, "that no file can be opened");
  set_errno(guest, ERROR_NO_FILE);
  return_int64(guest, UINT64_MAX);
}

static void run_no_file_pointer(Guest *guest) {
  run_no_file(guest);
  return_word(guest, 0);
}

static void run_refused(Guest *guest) {
  guest_note_assumption(guest, "that the system refuses what the program asks of it");
  return_failure(guest, ERROR_NOT_PERMITTED);
}

static void run_getcwd(Guest *guest) {
  guest_note_assumption(guest, "that no file can be opened");
  const Address buffer = argument(guest, 0) ? argument(guest, 0) : allocate(guest, GUEST_PAGE);
  write_text(guest, buffer, bytes_of_text("/"));
  return_word(guest, buffer);
}

static void run_getpwuid_r(Guest *guest) {
  store_word(guest, argument(guest, 4), 0);
  run_no_file_pointer(guest);
}

static Address library_error(Guest *guest) {
  return guest_private(guest, "dlerror", 4);
}

static void run_no_library(Guest *guest) {
  guest_note_assumption(guest, "that no library can be loaded");
  store_int(guest, library_error(guest), 1);
  return_word(guest, 0);
}

static void run_dlopen(Guest *guest) {
  if (argument(guest, 0))
    run_no_library(guest);
  else
    return_word(guest, library_error(guest)); // any handle will do for the program itself
}

static void run_dlsym(Guest *guest) {
  const bool wants_next = signed_of_size(argument(guest, 0), word_size(guest)) == -1;
  const Address address = guest_symbol(guest, text_argument(guest, 1));
  const Target caller =
      guest_target(guest, guest_frame(guest, guest_depth(guest) - 1)->return_address);
  if (!address)
    run_no_library(guest);
  else if (wants_next && guest_target(guest, address).object == caller.object)
    return_unknown(guest, "the next definition of a name that the program defines");
  else
    return_word(guest, address);
}

static void run_dlerror(Guest *guest) {
  const bool failed = load_int(guest, library_error(guest));
  store_int(guest, library_error(guest), 0);
  return_word(guest, failed ? constant_text(guest, "not found") : 0);
}

// Whichever image is named, it is taken to be the one that is being linked.
static void run_getsectiondata(Guest *guest) {
  Arena *arena = guest_scratch(guest);
  const char *name = str_format(arena, "%s$%s", text_argument(guest, 1), text_argument(guest, 2));
  const Address start = guest_symbol(guest, str_format(arena, "section$start$%s", name));
  if (!start)
    give_up_as_missing(guest);
  store_word(guest, argument(guest, 3),
             guest_symbol(guest, str_format(arena, "section$end$%s", name)) - start);
  return_word(guest, start);
}

static void run_start_process(Guest *guest) {
  guest_give_up(guest, "starts a process");
}

// ---- The machine

static void run_getpid(Guest *guest) {
  return_int(guest, PROCESS_ID);
}

static void run_getpagesize(Guest *guest) {
  return_int(guest, GUEST_PAGE);
}

static void run_sysconf(Guest *guest) {
  static const struct {
    int32_t on_linux, on_apple, value;
  } answers[] = {{2, 3, 100},             // _SC_CLK_TCK
                 {4, 5, 1024},            // _SC_OPEN_MAX
                 {30, 29, GUEST_PAGE},    // _SC_PAGESIZE
                 {70, 71, 1024},          // _SC_GETPW_R_SIZE_MAX
                 {75, 93, 16384},         // _SC_THREAD_STACK_MIN
                 {83, 57, PROCESSORS},    // _SC_NPROCESSORS_CONF
                 {84, 58, PROCESSORS},    // _SC_NPROCESSORS_ONLN
                 {85, 200, MEMORY_PAGES}, // _SC_PHYS_PAGES
                 {86, -1, MEMORY_PAGES},  // _SC_AVPHYS_PAGES
                 {188, -1, 32 << 10},     // _SC_LEVEL1_DCACHE_SIZE
                 {190, -1, 64},           // _SC_LEVEL1_DCACHE_LINESIZE
                 {191, -1, 1 << 20},      // _SC_LEVEL2_CACHE_SIZE
                 {194, -1, 8 << 20}};     // _SC_LEVEL3_CACHE_SIZE
  const bool is_apple = guest_format(guest) == FORMAT_MACHO;
  for (size_t i = 0; i < COUNT_OF(answers); i++)
    if (int_argument(guest, 0) == (is_apple ? answers[i].on_apple : answers[i].on_linux)) {
      return_int(guest, answers[i].value);
      return;
    }
  run_refused(guest);
}

static void run_getauxval(Guest *guest) {
  enum {
    AUX_PAGE_SIZE = 6,
    AUX_CAPABILITIES = 16,
    AUX_RANDOM = 25,
    AUX_MORE_CAPABILITIES = 26
  };
  const uint64_t type = argument(guest, 0);
  if (type == AUX_CAPABILITIES || type == AUX_MORE_CAPABILITIES)
    guest_note_assumption(guest, "that the processor has no optional feature");
  return_word(guest, type == AUX_PAGE_SIZE ? GUEST_PAGE
                     : type == AUX_RANDOM  ? constant_text(guest, "sixteen bytes...")
                                           : 0);
}

static void run_uname(Guest *guest) {
  const bool is_apple = guest_format(guest) == FORMAT_MACHO;
  const char *const fields[] = {is_apple ? "Darwin" : "Linux", "localhost", "6.1.0", "1",
                                guest_platform(guest)->processor->name};
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    write_text(guest, argument(guest, 0) + i * (is_apple ? 256 : 65), bytes_of_text(fields[i]));
  return_int(guest, 0);
}

static void run_gethostname(Guest *guest) {
  write_text(guest, argument(guest, 0), bytes_of_text(argument(guest, 1) > 9 ? "localhost" : ""));
  return_int(guest, 0);
}

static void run_getrlimit(Guest *guest) {
  enum {
    LIMIT_OF_STACK = 3
  };
  const unsigned size = str_ends_with(running_name(guest), "64") ? 8 : word_size(guest);
  const uint64_t limit = int_argument(guest, 0) == LIMIT_OF_STACK ? 8 << 20 : 1 << 16;
  cpu_store(guest_cpu(guest), argument(guest, 1), size, limit);
  cpu_store(guest_cpu(guest), argument(guest, 1) + size, size, limit);
  return_int(guest, 0);
}

static void run_getaffinity(Guest *guest) {
  guest_fill(guest, argument(guest, 2), 0, argument(guest, 1));
  cpu_store(guest_cpu(guest), argument(guest, 2), 1, (1 << PROCESSORS) - 1);
  return_int(guest, 0);
}

// ---- Random numbers. The system's are the same at every call, so that they do not depend on the
// order of initializers; a loop that needs them to differ runs out of steps.

static uint64_t scramble(uint64_t value) {
  value = (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
  value = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15);
  return value ^ value >> 32;
}

static void fill_randomly(Guest *guest, Address to, uint64_t size) {
  guest_spend(guest, size);
  for (uint64_t i = 0; i < size; i++)
    cpu_store(guest_cpu(guest), to + i, 1, scramble(i));
}

static void run_getrandom(Guest *guest) {
  fill_randomly(guest, argument(guest, 0), argument(guest, 1));
  return_word(guest, argument(guest, 1));
}

static void run_getentropy(Guest *guest) {
  fill_randomly(guest, argument(guest, 0), argument(guest, 1));
  return_int(guest, 0);
}

static void run_rand(Guest *guest) {
  const Address state = guest_private(guest, "rand", 4);
  const uint32_t count = (uint32_t)load_int(guest, state);
  store_int(guest, state, (int32_t)(count + 1));
  const uint32_t highest = guest_format(guest) == FORMAT_COFF ? INT16_MAX : INT32_MAX;
  return_word(guest, scramble(count) & highest);
}

static void run_srand(Guest *guest) {
  store_int(guest, guest_private(guest, "rand", 4), int_argument(guest, 0));
}

static void run_uniform(Guest *guest) {
  const uint32_t bound = (uint32_t)argument(guest, 0);
  return_word(guest, bound ? scramble(0) % bound : 0);
}

// ---- System calls and signals

static void run_syscall(Guest *guest) {
  enum {
    GETTID,
    FUTEX,
    GETRANDOM,
    MMAP // an allocator that replaces mmap() calls the system's this way
  };
  static const int32_t x86_64[] = {186, 202, 318, 9}, old[] = {224, 240, 384, 192},
                       new[] = {178, 98, 278, 222};
  const int32_t *numbers = guest_abi(guest)->va_list == VA_LIST_X86_64 ? x86_64
                           : word_size(guest) == 4                     ? old
                                                                       : new;
  const int32_t number = int_argument(guest, 0);
  if (number == numbers[GETTID]) {
    run_getpid(guest);
  } else if (number == numbers[FUTEX]) {
    const int32_t operation = int_argument(guest, 2) & 0x7f;
    if (operation == 0 || operation == 9)
      guest_give_up(guest, "waits for another thread");
    return_int(guest, 0);
  } else if (number == numbers[GETRANDOM]) {
    fill_randomly(guest, argument(guest, 1), argument(guest, 2));
    return_word(guest, argument(guest, 2));
  } else if (number == numbers[MMAP]) {
    map_memory(guest, 1);
  } else {
    run_refused(guest);
  }
}

static uint64_t signal_set_size(const Guest *guest) {
  return guest_format(guest) == FORMAT_MACHO ? 4 : 8;
}

// A handler is not kept, so the one before is always the default.
static void run_sigaction(Guest *guest) {
  const uint64_t size = guest_format(guest) == FORMAT_MACHO ? 16 : field_address(guest, 128, 3);
  if (argument(guest, 2))
    guest_fill(guest, argument(guest, 2), 0, size);
  return_int(guest, 0);
}

static void run_sigprocmask(Guest *guest) {
  store_if_wanted(guest, argument(guest, 2), (unsigned)signal_set_size(guest), 0);
  return_int(guest, 0);
}

static void run_raise(Guest *guest) {
  const int32_t number = int_argument(guest, !str_equal(running_name(guest), "raise"));
  if (number == 6)
    guest_die(guest, "calls abort");
  if (number)
    guest_give_up(guest, "sends signal %d", number);
  return_int(guest, 0);
}

static void run_windows_error(Guest *guest) {
  return_int(guest, load_int(guest, guest_private(guest, "last error", 4)));
}

static void run_set_windows_error(Guest *guest) {
  store_int(guest, guest_private(guest, "last error", 4), int_argument(guest, 0));
}

#define RANDOM_DEVICE "_ZN{,K}St{,3__1}13random_device"

const Model system_models[] = {
    FUNCTION("{,secure_,__secure_}getenv", run_getenv),
    FUNCTION("{,_}putenv", run_putenv),
    FUNCTION("setenv", run_setenv),
    FUNCTION("unsetenv", run_unsetenv),
    FUNCTION("_wgetenv GetEnvironmentVariable{A,W}", run_no_environment),
    FUNCTION("_NSGetEnviron __p__environ", run_get_environ),
    VARIABLE("{,_,__}environ", 16, fill_environ),
    VARIABLE("program_invocation{,_short}_name __progname{,_full}", 16, fill_program_name),
    FUNCTION("getprogname", run_getprogname),
    FUNCTION("{open,openat,creat,mkstemp,mkostemp,scandir,statfs,statvfs,fstatfs,truncate}{,64} "
             "__open{,at}{,64}_2 {,l,f}stat{,64} fstatat{,64} __{,l,f}xstat{,64} __fxstatat{,64} "
             "statx {,e,euid}access faccessat readlink{,at} __readlink_chk mkdir{,at} rmdir chdir "
             "unlink{,at} remove rename chmod shm_open fcntl{,64} ioctl _{open,access,stat64} "
             "_NSGetExecutablePath sysctl{,byname} CreateFile{A,W}",
             run_no_file),
    FUNCTION("{fopen,freopen,tmpfile}{,64} fdopen {,fd}opendir realpath __realpath_chk mkdtemp "
             "canonicalize_file_name setmntent getpw{uid,nam} getlogin _wfopen _fsopen",
             run_no_file_pointer),
    FUNCTION("socket{,pair} pipe{,2} dup{,2,3} eventfd epoll_create{,1} timerfd_create prctl "
             "inotify_init{,1} memfd_create sysinfo getrusage getifaddrs tcgetattr iconv_open "
             "io{pl,perm} {shm,sem,msg}get "
             "get{addr,name}info ptrace personality",
             run_refused),
    FUNCTION("getcwd __getcwd_chk", run_getcwd),
    FUNCTION("getpw{uid,nam}_r", run_getpwuid_r),
    FUNCTION("dlopen", run_dlopen),
    FUNCTION("dl{,v}sym", run_dlsym),
    FUNCTION("dlerror", run_dlerror),
    FUNCTION("dlmopen dladdr{,1} dl_iterate_phdr LoadLibrary{,Ex}{A,W} GetModuleHandle{A,W} "
             "GetProcAddress",
             run_no_library),
    FUNCTION("{,v}fork system popen exec{l,lp,le,v,vp,ve} posix_spawn{,p} daemon",
             run_start_process),
    FUNCTION("get{,p}pid gettid get{,e}{u,g}id _getpid GetCurrent{Process,Thread}Id", run_getpid),
    FUNCTION("{,__}getpagesize", run_getpagesize),
    FUNCTION("{,__}sysconf", run_sysconf),
    FUNCTION("get_nprocs{,_conf} __sched_cpucount _ZNSt{,3__1}6thread20hardware_concurrencyEv",
             return_one),
    FUNCTION("{,__}getauxval", run_getauxval),
    FUNCTION("uname", run_uname),
    FUNCTION("gethostname", run_gethostname),
    FUNCTION("getrlimit{,64}", run_getrlimit),
    FUNCTION("sched_getaffinity pthread_getaffinity_np", run_getaffinity),
    FUNCTION("getrandom", run_getrandom),
    FUNCTION("getentropy arc4random_buf", run_getentropy),
    FUNCTION("rand random lrand48 arc4random " RANDOM_DEVICE "{9_M_getvalEv,clEv}", run_rand),
    FUNCTION("s{rand,random,rand48}", run_srand),
    FUNCTION("arc4random_uniform", run_uniform),
    FUNCTION("_ZNSt13random_device7_M_{init,fini}* _ZNSt3__113random_device{C,D}*", do_nothing),
    FUNCTION("syscall", run_syscall),
    FUNCTION("{,__}sigaction", run_sigaction),
    FUNCTION("sigprocmask pthread_sigmask", run_sigprocmask),
    FUNCTION("raise kill pthread_kill", run_raise),
    FUNCTION("{,bsd_,__sysv_}signal sig{empty,fill,add,del}set sigismember sigaltstack alarm umask "
             "setrlimit{,64} sched_{getcpu,setaffinity} dlclose issetugid backtrace{,_symbols} "
             "backtrace_symbols_fd IsDebuggerPresent OutputDebugString{A,W}",
             return_zero),
    FUNCTION("GetLastError", run_windows_error),
    FUNCTION("SetLastError", run_set_windows_error),
    FUNCTION("getsectiondata", run_getsectiondata),
    VARIABLE("__libc_enable_secure", 4, NULL),
    END_OF_MODELS};
