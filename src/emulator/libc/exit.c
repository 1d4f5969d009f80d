// The ways in which a program ends, and what it asks to have run then.
#include "emulator/libc/table.h"

static void note_exit_handler(Guest *guest, unsigned function, unsigned object) {
  guest_note_exit_handler(guest, argument(guest, function),
                          argument_is_known(guest, object) ? argument(guest, object) : 0);
  return_int(guest, 0);
}

static void run_cxa_atexit(Guest *guest) {
  note_exit_handler(guest, 0, 1);
}

static void run_aeabi_atexit(Guest *guest) {
  note_exit_handler(guest, 1, 0);
}

static void run_onexit(Guest *guest) {
  guest_note_exit_handler(guest, argument(guest, 0), 0);
  return_first_argument(guest);
}

static void run_atexit(Guest *guest) {
  guest_note_exit_handler(guest, argument(guest, 0), 0);
  return_int(guest, 0);
}

static void run_abort(Guest *guest) {
  guest_die(guest, "calls abort");
}

static void run_exit(Guest *guest) {
  guest_die(guest, "exits with status %d", int_argument(guest, 0));
}

static void run_pure_virtual(Guest *guest) {
  guest_die(guest, "calls a pure virtual function");
}

static void run_check_failure(Guest *guest) {
  guest_die(guest, "fails a check of the C library");
}

static void fail_assertion(Guest *guest, unsigned expression) {
  guest_die(guest, "fails the assertion `%s`", text_argument(guest, expression));
}

static void run_assert_fail(Guest *guest) {
  fail_assertion(guest, 0);
}

static void run_assert_fail_last(Guest *guest) {
  fail_assertion(guest, 3);
}

const Model exit_models[] = {
    ALWAYS("__cxa_atexit __cxa_thread_atexit{,_impl} _tlv_atexit", run_cxa_atexit),
    ALWAYS("__aeabi_atexit", run_aeabi_atexit),
    FUNCTION("on_exit", run_cxa_atexit),
    ALWAYS("atexit {,__cxa_}at_quick_exit _crt_atexit __tlregdtor", run_atexit),
    FUNCTION("_onexit", run_onexit),
    FUNCTION("abort", run_abort),
    FUNCTION("{,_,quick_}exit _Exit ExitProcess", run_exit),
    FUNCTION("__cxa_{pure,deleted}_virtual _purecall", run_pure_virtual),
    FUNCTION("__stack_chk_fail{,_local} __{chk,fortify}_fail _invalid_parameter_noinfo_noreturn "
             "_invoke_watson",
             run_check_failure),
    FUNCTION("__assert{,_fail} _assert", run_assert_fail),
    FUNCTION("__assert_{rtn,func} __assert2 _ZSt21__glibcxx_assert_failPKciS0_S0_",
             run_assert_fail_last),
    FUNCTION("_wassert", run_check_failure),
    VARIABLE("__stack_chk_guard __security_cookie", 8, NULL),
    FUNCTION("__security_check_cookie __cxa_finalize", do_nothing),
    FUNCTION("_ZNSt8ios_base4Init{C,D}{1,2}Ev _ZNSt3__18ios_base4Init{C,D}{1,2}Ev", do_nothing),
    END_OF_MODELS};
