// What code from Microsoft's compiler and headers calls, beyond the standard's own functions. The
// containers and strings are all in those headers.
#include "emulator/libc/table.h"
#include "emulator/libc/text.h"
#include "object/describe.h"

// ---- Run-time types. A type_info's data are a pointer for its readable name, and its decorated
// one.

static Bytes decorated_name(Guest *guest, Address data) {
  return view_text(guest, field_address(guest, data, 1), NO_LIMIT);
}

static void run_type_compare(Guest *guest) {
  return_int(guest, compare_keys(guest, decorated_name(guest, argument(guest, 0)),
                                 decorated_name(guest, argument(guest, 1))));
}

static void run_type_hash(Guest *guest) {
  const Bytes name = decorated_name(guest, argument(guest, 0));
  guest_note_key(guest, name);
  return_word(guest, hash_bytes(name.data, name.size));
}

// ".?AVInner@Outer@@" is "class Outer::Inner". The demangler is shown it as the scope of a
// variable.
static void run_type_name(Guest *guest) {
  Arena *arena = guest_scratch(guest);
  const char *decorated = read_text(guest, field_address(guest, argument(guest, 0), 1));
  const char *in_class = str_after(decorated, ".?AV"), *in_struct = str_after(decorated, ".?AU");
  const char *scope = in_class ? in_class : in_struct;
  const char *name =
      scope ? demangle(arena, str_format(arena, "?x@%s3HA", scope), DETAIL_NAME) : "";
  if (!str_ends_with(name, "::x"))
    give_up_as_missing(guest);
  return_word(guest,
              constant_text(guest, str_format(arena, "%s %.*s", in_class ? "class" : "struct",
                                              (int)(strlen(name) - strlen("::x")), name)));
}

// The message and whether it is owned, as a pair.
static void run_exception_copy(Guest *guest) {
  const Address message = load_word(guest, argument(guest, 0));
  store_word(guest, argument(guest, 1),
             message ? allocate_text(guest, view_text(guest, message, NO_LIMIT)) : 0);
}

// ---- Algorithms that the headers hand to vectorized code. The name ends in the element's size.

static unsigned element_size(const Guest *guest) {
  const char *name = running_name(guest);
  return (unsigned)(name[strlen(name) - 1] - '0');
}

static void run_find(Guest *guest) {
  const unsigned size = element_size(guest);
  const uint64_t wanted = unsigned_of_size(argument(guest, 2), size);
  Address at = argument(guest, 0);
  for (; at != argument(guest, 1) && cpu_load(guest_cpu(guest), at, size) != wanted; at += size)
    guest_spend(guest, 1);
  return_word(guest, at);
}

static void run_reverse(Guest *guest) {
  Cpu *cpu = guest_cpu(guest);
  const unsigned size = element_size(guest);
  for (Address low = argument(guest, 0), end = argument(guest, 1); low + size < end;
       low += size, end -= size) {
    const uint64_t first = cpu_load(cpu, low, size);
    cpu_store(cpu, low, size, cpu_load(cpu, end - size, size));
    cpu_store(cpu, end - size, size, first);
    guest_spend(guest, 1);
  }
}

// ---- Control Flow Guard, whose pointers lead to functions that check nothing until it is enabled

static void fill_guard_pointer(const Variable *pointer) {
  const bool dispatches = strstr(pointer->name, "dispatch");
  variable_set(pointer, 0,
               variable_symbol(pointer, dispatches ? "_guard_dispatch_icall_nop"
                                                   : "_guard_check_icall_nop"));
}

static void run_guard_dispatch(Guest *guest) {
  const unsigned target = guest_abi(guest)->results[0];
  if (guest_is_unknown(guest, REGISTER_BIT(target)))
    guest_needs_unknown(guest);
  continue_in(guest, guest_cpu(guest)->registers[target]);
}

// ---- The start-up of a linked program

static void run_setting_address(Guest *guest) {
  return_word(guest, guest_private(guest, running_name(guest), word_size(guest)));
}

const Model microsoft_models[] = {
    FUNCTION("__p__{fmode,commode,acmdln,wcmdln} __p___{argc,argv,wargv,initenv,winitenv}",
             run_setting_address),
    VARIABLE("_{fmode,commode} __{,w}initenv", 8, NULL),
    FUNCTION("_{,_}set_app_type __{,w}getmainargs _configure_{narrow,wide}_argv __setusermatherr "
             "_initialize_{narrow,wide}_environment _initialize_onexit_table _set_{fmode,new_mode} "
             "_configthreadlocale _{,un}lock SetUnhandledExceptionFilter InitializeSListHead",
             return_zero),
    FUNCTION("__std_type_info_compare", run_type_compare),
    FUNCTION("__std_type_info_hash", run_type_hash),
    FUNCTION("__std_type_info_name", run_type_name),
    FUNCTION("__std_exception_copy", run_exception_copy),
    FUNCTION("__std_exception_destroy _guard_check_icall_nop", do_nothing),
    FUNCTION("__std_find_trivial_{1,2,4,8}", run_find),
    FUNCTION("__std_reverse_trivially_swappable_{1,2,4,8}", run_reverse),
    VARIABLE("__guard_{check,dispatch}_icall_fptr", 8, fill_guard_pointer),
    FUNCTION("_guard_dispatch_icall_nop", run_guard_dispatch),
    VARIABLE("__isa_{available,enabled} __favor _Avx2WmemEnabled{,WeakValue}", 8, NULL),
    END_OF_MODELS};
