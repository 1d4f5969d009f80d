// Exceptions and longjmp. A real unwinder works out from tables what each caller's registers were.
// The emulator has kept them at every call, so all it needs of the tables is where to land.
//
// An exception is known by the address of the thrown object, which a header precedes.
#include "emulator/libc/exception.h"

#include "emulator/libc/landing.h"
#include "emulator/libc/table.h"
#include "emulator/libc/type_info.h"
#include "emulator/libc/unwind_tables.h"
#include "object/describe.h"

// ---- Going back to a caller

// A Frame has no vector registers, so what the callers kept in them is lost.
static _Noreturn void return_to(Guest *guest, size_t depth, const Frame *callee, Address pc) {
  const Abi *abi = guest_abi(guest);
  for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
    if (abi->preserved & REGISTER_BIT(i))
      guest_cpu(guest)->registers[i] = callee->registers[i];
  guest_cpu(guest)->registers[abi->stack_pointer] = callee->stack;
  guest_set_known(guest, REGISTER_BIT(abi->results[0]) | REGISTER_BIT(abi->results[1]));
  if (abi->preserved >= FLAGS_BIT)
    guest_set_unknown(guest, abi->preserved & ~(FLAGS_BIT - 1),
                      "a vector register after a jump out of a function");
  guest_resume(guest, depth, pc);
}

enum {
  JUMP_DEPTH,
  JUMP_PC,
  JUMP_REGISTERS
};

static void run_setjmp(Guest *guest) {
  const Address buffer = argument(guest, 0);
  const size_t depth = guest_depth(guest) - 1;
  Frame frame = *guest_frame(guest, depth);
  frame.registers[guest_abi(guest)->stack_pointer] = frame.stack;
  const RegisterSet saved =
      guest_abi(guest)->preserved | REGISTER_BIT(guest_abi(guest)->stack_pointer);
  store_field(guest, buffer, JUMP_DEPTH, depth);
  store_field(guest, buffer, JUMP_PC, frame.return_address);
  for (unsigned i = 0, field = JUMP_REGISTERS; i < GENERAL_REGISTERS; i++)
    if (saved & REGISTER_BIT(i))
      store_field(guest, buffer, field++, frame.registers[i]);
  return_int(guest, 0);
}

static void run_longjmp(Guest *guest) {
  const Address buffer = argument(guest, 0);
  const uint64_t depth = load_field(guest, buffer, JUMP_DEPTH);
  if (!depth || depth >= guest_depth(guest))
    guest_give_up(guest, "jumps into a function that has returned");
  const RegisterSet saved =
      guest_abi(guest)->preserved | REGISTER_BIT(guest_abi(guest)->stack_pointer);
  Frame frame = {0};
  for (unsigned i = 0, field = JUMP_REGISTERS; i < GENERAL_REGISTERS; i++)
    if (saved & REGISTER_BIT(i))
      frame.registers[i] = load_field(guest, buffer, field++);
  frame.stack = frame.registers[guest_abi(guest)->stack_pointer];
  return_int(guest, int_argument(guest, 1) ? int_argument(guest, 1) : 1);
  return_to(guest, (size_t)depth, &frame, load_field(guest, buffer, JUMP_PC));
}

// ---- The thrown object

typedef enum HeaderField {
  HEADER_OWNERS,
  HEADER_TYPE,
  HEADER_DESTRUCTOR,
  HEADER_CAUGHT_AS // what the handler gets
} HeaderField;

enum {
  HEADER_SIZE = 128,
  MOST_NESTED = 255
};

static uint64_t header(Guest *guest, Address object, HeaderField field) {
  return load_field(guest, object - HEADER_SIZE, field);
}

static void set_header(Guest *guest, Address object, HeaderField field, uint64_t value) {
  store_field(guest, object - HEADER_SIZE, field, value);
}

Address exception_allocate(Guest *guest, uint64_t size) {
  return allocate(guest, HEADER_SIZE + size) + HEADER_SIZE;
}

static Address retain(Guest *guest, Address object) {
  if (object)
    set_header(guest, object, HEADER_OWNERS, header(guest, object, HEADER_OWNERS) + 1);
  return object;
}

static void release(Guest *guest, Address object) {
  if (!object)
    return;
  set_header(guest, object, HEADER_OWNERS, header(guest, object, HEADER_OWNERS) - 1);
  if (header(guest, object, HEADER_OWNERS))
    return;
  if (header(guest, object, HEADER_DESTRUCTOR))
    guest_call(guest, header(guest, object, HEADER_DESTRUCTOR), &object, 1);
  guest_free(guest, object - HEADER_SIZE);
}

// Two stacks, each a count and its items, own the exceptions that are under way.
#define IN_FLIGHT "exceptions in flight"
#define CAUGHT "caught exceptions"

static Address stack_named(Guest *guest, const char *name) {
  return guest_private(guest, name, field_address(guest, 0, 1 + MOST_NESTED));
}

static void push(Guest *guest, const char *name, Address object) {
  const Address stack = stack_named(guest, name);
  const uint64_t count = load_word(guest, stack) + 1;
  if (count > MOST_NESTED)
    guest_give_up(guest, "nests exceptions deeper than the limit of %d", MOST_NESTED);
  store_word(guest, stack, count);
  store_field(guest, stack, count, object);
}

// 0 if it is empty.
static Address top(Guest *guest, const char *name) {
  const Address stack = stack_named(guest, name);
  return load_field(guest, stack, load_word(guest, stack));
}

static Address pop(Guest *guest, const char *name) {
  const Address object = top(guest, name), stack = stack_named(guest, name);
  store_word(guest, stack, load_word(guest, stack) - (object != 0));
  return object;
}

// ---- Throwing

static _Noreturn void die_uncaught(Guest *guest, Address object) {
  Arena *arena = guest_scratch(guest);
  const Address type = header(guest, object, HEADER_TYPE);
  const char *mangled = type_name(guest, type);
  const char *symbol =
      demangle(arena, str_format(arena, "_ZTS%s", mangled + (*mangled == '*')), DETAIL_NAME);
  const char *name = str_after(symbol, "typeinfo name for ");
  const char *message = exception_message(guest, type, object);
  pop(guest, IN_FLIGHT);
  guest_die(guest, "throws %s%s, which nothing catches", name ? name : mangled,
            message ? str_format(arena, " (\"%s\")", message) : "");
}

static Landing landing_in_caller(Guest *guest, size_t callee, Address object) {
  return landing_find(guest, guest_frame(guest, callee)->return_address,
                      header(guest, object, HEADER_TYPE), object);
}

static _Noreturn void unwind(Guest *guest, Address object) {
  for (size_t callee = guest_depth(guest) - 1; callee > 0; callee--) {
    const Landing landing = landing_in_caller(guest, callee, object);
    if (landing.kind == LANDING_TERMINATE)
      break;
    if (landing.kind == LANDING_NONE)
      continue;
    Frame frame = *guest_frame(guest, callee);
    frame.stack += landing.pushed_arguments;
    set_header(guest, object, HEADER_CAUGHT_AS, landing.caught_as);
    return_pair(guest, object, (uint64_t)landing.selector);
    return_to(guest, callee, &frame, landing.pad);
  }
  die_uncaught(guest, object);
}

// No destructor runs unless there is a handler.
static _Noreturn void raise(Guest *guest, Address object) {
  if (!object)
    guest_die(guest, "calls std::terminate");
  push(guest, IN_FLIGHT, retain(guest, object));
  for (size_t callee = guest_depth(guest) - 1; callee > 0; callee--)
    if (landing_in_caller(guest, callee, object).kind >= LANDING_HANDLER)
      unwind(guest, object);
  die_uncaught(guest, object);
}

_Noreturn void exception_throw(Guest *guest, Address object, Address type, Address destructor) {
  set_header(guest, object, HEADER_TYPE, type);
  set_header(guest, object, HEADER_DESTRUCTOR, destructor);
  raise(guest, object);
}

static void run_allocate(Guest *guest) {
  return_word(guest, exception_allocate(guest, argument(guest, 0)));
}

static void run_free(Guest *guest) {
  guest_free(guest, argument(guest, 0) - HEADER_SIZE);
}

static void run_initialize(Guest *guest) {
  set_header(guest, argument(guest, 0), HEADER_TYPE, argument(guest, 1));
  set_header(guest, argument(guest, 0), HEADER_DESTRUCTOR, argument(guest, 2));
}

static void run_throw(Guest *guest) {
  exception_throw(guest, argument(guest, 0), argument(guest, 1), argument(guest, 2));
}

static void run_rethrow(Guest *guest) {
  raise(guest, top(guest, CAUGHT));
}

static void run_resume(Guest *guest) {
  unwind(guest, top(guest, IN_FLIGHT));
}

// Microsoft's handlers are functions that the runtime calls, with tables of another kind.
static void run_microsoft_throw(Guest *guest) {
  for (size_t callee = 1; callee < guest_depth(guest); callee++)
    if (unwind_has_try_block(guest, guest_frame(guest, callee)->return_address))
      guest_give_up(guest, "throws an exception of Microsoft's C++ ABI, which may be caught");
  const bool has_message = str_ends_with(running_name(guest), "PEBD@Z");
  guest_die(guest, "throws an exception%s, which nothing catches",
            has_message ? str_format(guest_scratch(guest), " (\"%s\")", text_argument(guest, 0))
                        : "");
}

static void run_foreign_throw(Guest *guest) {
  guest_give_up(guest, "unwinds the stack for another language than C++");
}

// ---- Catching

static void run_caught_as(Guest *guest) {
  return_word(guest, header(guest, argument(guest, 0), HEADER_CAUGHT_AS));
}

static void run_begin_catch(Guest *guest) {
  push(guest, CAUGHT, pop(guest, IN_FLIGHT));
  run_caught_as(guest);
}

static void run_end_catch(Guest *guest) {
  release(guest, pop(guest, CAUGHT));
}

static void run_terminate(Guest *guest) {
  const Address object = top(guest, top(guest, IN_FLIGHT) ? IN_FLIGHT : CAUGHT);
  if (object)
    die_uncaught(guest, object);
  guest_die(guest, "calls std::terminate");
}

static void run_uncaught(Guest *guest) {
  const uint64_t count = load_word(guest, stack_named(guest, IN_FLIGHT));
  return_word(guest, strstr(running_name(guest), "exceptions") ? count : count != 0);
}

static void run_current_type(Guest *guest) {
  const Address object = top(guest, CAUGHT);
  return_word(guest, object ? header(guest, object, HEADER_TYPE) : 0);
}

// ---- std::exception_ptr, which is the object's address

static void run_current_exception(Guest *guest) {
  store_word(guest, result_address(guest), retain(guest, top(guest, CAUGHT)));
  return_word(guest, result_address(guest));
}

static void run_rethrow_pointer(Guest *guest) {
  raise(guest, load_word(guest, argument(guest, 0)));
}

static void run_retain(Guest *guest) {
  retain(guest, load_word(guest, argument(guest, 0)));
}

static void run_release(Guest *guest) {
  release(guest, load_word(guest, argument(guest, 0)));
}

static void run_adopt(Guest *guest) {
  store_word(guest, argument(guest, 0), retain(guest, argument(guest, 1)));
  return_first_argument(guest);
}

static void run_copy(Guest *guest) {
  const bool assigns = strstr(running_name(guest), "aSE");
  const Address old = assigns ? load_word(guest, argument(guest, 0)) : 0;
  store_word(guest, argument(guest, 0), retain(guest, load_word(guest, argument(guest, 1))));
  release(guest, old);
  return_first_argument(guest);
}

#define GNU_POINTER "NSt15__exception_ptr13exception_ptr"

const Model exception_models[] = {
    FUNCTION("{,_,sig,__sig}setjmp __intrinsic_setjmp{,ex} _setjmpex", run_setjmp),
    FUNCTION("{,_,sig}longjmp __longjmp_chk", run_longjmp),
    ALWAYS("__cxa_allocate_exception", run_allocate),
    ALWAYS("__cxa_free_exception", run_free),
    ALWAYS("__cxa_init_primary_exception", run_initialize),
    ALWAYS("__cxa_throw", run_throw),
    ALWAYS("__cxa_rethrow", run_rethrow),
    ALWAYS("_Unwind_Resume __cxa_end_cleanup", run_resume),
    FUNCTION("_CxxThrowException ?_X{length_error,out_of_range,invalid_argument,runtime_error,"
             "overflow_error}@std@@YAXPEBD@Z ?_Xbad_{alloc,function_call}@std@@YAXXZ",
             run_microsoft_throw),
    FUNCTION("_Unwind_{RaiseException,ForcedUnwind} objc_exception_throw", run_foreign_throw),
    ALWAYS("__cxa_get_exception_ptr", run_caught_as),
    ALWAYS("__cxa_begin_catch", run_begin_catch),
    ALWAYS("__cxa_end_catch", run_end_catch),
    ALWAYS("_ZSt9terminatev __cxa_call_{terminate,unexpected}", run_terminate),
    FUNCTION("{,__std_}terminate ?terminate@@YAXXZ", run_terminate),
    ALWAYS("_ZSt{18uncaught_exception,19uncaught_exceptions}v __cxa_uncaught_exception{,s} "
           "?uncaught_exception{@std@@YA_N,s@std@@YAH}XZ",
           run_uncaught),
    ALWAYS("__cxa_current_exception_type", run_current_type),
    ALWAYS("_ZSt17current_exceptionv", run_current_exception),
    ALWAYS("_ZSt17rethrow_exception{" GNU_POINTER "E,St13exception_ptr}", run_rethrow_pointer),
    ALWAYS("_Z" GNU_POINTER "9_M_addrefEv", run_retain),
    ALWAYS("_Z" GNU_POINTER "{10_M_release,D1,D2}Ev _ZNSt13exception_ptrD{1,2}Ev", run_release),
    ALWAYS("_Z" GNU_POINTER "C{1,2}EPv", run_adopt),
    ALWAYS("_Z" GNU_POINTER "{C1,C2,aS}ERKS0_ _ZNSt13exception_ptr{C1,C2,aS}ERKS_", run_copy),
    IF_MISSING("_ZSt13set_terminatePFvvE _ZSt15set_new_handlerPFvvE _ZSt15get_new_handlerv",
               return_zero),
    FUNCTION("_Unwind_Backtrace", return_zero),
    END_OF_MODELS};
