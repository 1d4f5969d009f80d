// Apple's ld64 and ld64.lld.
#ifndef REGAUDIT_LINK_DARWIN_DARWIN_H
#define REGAUDIT_LINK_DARWIN_DARWIN_H

#include "link/family.h"

extern const LinkFamily darwin_family;

// Whether -ObjC would load this member: it defines a class, a category or Swift metadata.
bool darwin_is_objc_member(const Unit *unit);

#endif
