// Objective-C categories as registrations. No code runs for one: the runtime finds it in a table
// and adds its methods to a class, so that class is its registry.
#ifndef REGAUDIT_STARTUP_CATEGORY_H
#define REGAUDIT_STARTUP_CATEGORY_H

#include "startup/registration.h"

void categories_register(Arena *arena, Scope *scope, Object *object, Registrations *registrations);

#endif
