// needless-keep: a library is linked whole, and what that adds neither registers nor is exported.
// What it adds shows only in a link without the flag, so fix/needless.c raises the note. This says
// whether a unit would be missed there.
#ifndef REGAUDIT_RULES_NEEDLESS_KEEP_H
#define REGAUDIT_RULES_NEEDLESS_KEEP_H

#include "audit/audit.h"

// Whether a unit of the audit does anything without being called: it registers, starts or ends
// something, holds what is found by its section, or is exported.
bool unit_acts_unasked(Audit *audit, const Unit *unit);

#endif
