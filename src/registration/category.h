// Objective-C categories as registrations. No code runs for one: the runtime finds it in a table
// and adds its methods to a class, so that class is its registry.
#ifndef REGAUDIT_REGISTRATION_CATEGORY_H
#define REGAUDIT_REGISTRATION_CATEGORY_H

#include "registration/registration.h"

void categories_register(Arena *arena, Scope *scope, Object *object, Registrations *registrations);

#endif
