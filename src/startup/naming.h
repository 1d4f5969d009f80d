// Picking the registered names out of all the text that a registry is handed, which also holds
// descriptions, source paths and default values.
#ifndef REGAUDIT_STARTUP_NAMING_H
#define REGAUDIT_STARTUP_NAMING_H

#include "startup/cargo.h"
#include "startup/registration.h"

// Appends the registrations that `cargo` amounts to, each a copy of `common` with its names,
// payload and key: one for each element of an array of entries, or else one.
void registrations_from_cargo(Arena *arena, const Cargo *cargo, const Registration *common,
                              Registrations *registrations);

#endif
