// All that an object's initializers and table entries register.
#ifndef REGAUDIT_STARTUP_TRACE_H
#define REGAUDIT_STARTUP_TRACE_H

#include "startup/callee.h"
#include "startup/registration.h"

// The first use that an initializer makes of eight bytes of a variable.
typedef struct Access {
  Target target;
  bool writes;
  bool whole;      // of the variable as a whole
  bool guarded;    // a write that constructs an inline variable, which whoever comes first does
  bool constructs; // a write that is known to be a constructor's, and need not be the first use
} Access;

typedef VEC(Access) Accesses;

typedef struct Trace {
  Object *object;
  Registrations registrations;
  Accesses *accesses; // by initializer
  Targets entered;    // the functions that start-up runs, or arranges to run at exit
  bool incomplete;    // an initializer was too long to follow
} Trace;

// Walks every initializer of a native object.
Trace *trace_object(Walker *walker, Object *object);

// Adds the entries of a section that the program walks as the table `name`.
void trace_table(Walker *walker, Trace *trace, uint32_t section, const char *name);

// Whether a section holds what a compiler's instrumentation says about each function.
bool section_is_instrumentation(const Section *section);

// Whether a private registration fills a real registry: one that other objects can add to.
bool trace_is_open_registry(Walker *walker, const Registration *registration);

#endif
