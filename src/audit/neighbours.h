// The libraries that lie in the folders of a link but are not on its line. When a name is missing,
// it is often in one of them.
#ifndef REGAUDIT_AUDIT_NEIGHBOURS_H
#define REGAUDIT_AUDIT_NEIGHBOURS_H

#include "audit/audit.h"

// The paths of those that register `name`, and of those that define it as a symbol.
Strings neighbours_registering(Audit *audit, const char *name);
Strings neighbours_defining(Audit *audit, const char *name);

#endif
