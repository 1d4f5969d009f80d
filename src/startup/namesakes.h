// Some registries hold several entries under one name on purpose, as an event has its listeners.
// The standard container that such a registry is built on gives it away.
#ifndef REGAUDIT_STARTUP_NAMESAKES_H
#define REGAUDIT_STARTUP_NAMESAKES_H

#include "startup/callee.h"
#include "startup/registration.h"

// Whether two registrations of one name in one registry hand over different code, to a registry
// that is made to keep both. Then neither repeats the other, nor can it stand in for it.
bool namesakes_coexist(Walker *walker, const Registration *a, const Registration *b);

#endif
