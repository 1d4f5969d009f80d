// Which members of some archives a consumer should get though it never names them, and which
// members hold the registries that they fill.
#ifndef REGAUDIT_QUERY_REGISTRARS_H
#define REGAUDIT_QUERY_REGISTRARS_H

#include "link/link.h"

// A member that is wanted, or holds the registry of one that is, or both.
typedef struct Role {
  const Unit *unit;
  Strings names; // of the registrations that it is wanted for
  bool is_wanted;
  bool is_client; // of another member
  bool is_unheld; // a registry that it fills is in no member that a consumer must refer to
  VEC(struct Role *) clients; // the wanted members that fill its registries
} Role;

typedef VEC(Role *) Roles;

// With neither, all that is there to be registered.
typedef struct Selection {
  Strings globs;
  Strings names;
} Selection;

typedef struct Registrars {
  Roles roles;       // in the order of the archives
  Strings unmatched; // of the selection
  Strings unasked;   // names that come with the selected ones, from the same members
} Registrars;

// `link` is a consumer's that refers to nothing.
Registrars registrars_find(Link *link, const Selection *selection);

#endif
