// The libraries that lie in the folders of a link, or around a linked program, but are no part of
// it. When a name is missing, it is often in one of them.
#ifndef REGAUDIT_AUDIT_NEIGHBOURS_H
#define REGAUDIT_AUDIT_NEIGHBOURS_H

#include "audit/audit.h"
#include "audit/name_set.h"

// Maps each of the names that some library registers to the Strings of those libraries' paths.
// For a linked program, an archive's path is followed by the member, as in "libk.a(add.o)".
Map neighbours_registering(Audit *audit, const NameSet *names);

typedef struct NearbyRegistration {
  const char *path;
  const Registration *registration;
} NearbyRegistration;

typedef VEC(NearbyRegistration) NearbyRegistrations;

// All that they register.
NearbyRegistrations neighbours_registrations(Audit *audit);

// The paths of those that define `name` as a symbol.
Strings neighbours_defining(Audit *audit, const char *name);

#endif
