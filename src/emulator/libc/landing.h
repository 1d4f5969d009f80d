// What a function does when an exception comes out of one of its calls.
#ifndef REGAUDIT_EMULATOR_LIBC_LANDING_H
#define REGAUDIT_EMULATOR_LIBC_LANDING_H

#include "emulator/guest.h"

typedef enum LandingKind {
  LANDING_NONE,
  LANDING_CLEANUP, // it runs destructors, and the exception goes on
  LANDING_HANDLER,
  LANDING_TERMINATE // the call must not throw
} LandingKind;

typedef struct Landing {
  LandingKind kind;
  Address pad;
  int64_t selector; // tells the pad which handler to run
  Address caught_as;
  uint64_t pushed_arguments;
} Landing;

Landing landing_find(Guest *guest, Address return_address, Address type, Address object);

#endif
