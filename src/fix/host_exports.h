// Cures for modules that lie on the line of their host. A linker exports from a program only what
// the libraries on its line refer to, and it never sees the modules. Only ELF links have modules,
// so these are in the words of GNU ld.
#ifndef REGAUDIT_FIX_HOST_EXPORTS_H
#define REGAUDIT_FIX_HOST_EXPORTS_H

#include "fix/goal.h"

// For REMEDY_SERVE_MODULE: links and exports what the modules lack.
void propose_serving_modules(Goal *goal);

// For REMEDY_SHARE_SYMBOL between the program and a module: exports the program's copy, so that
// the module uses that in place of its own.
void propose_exporting_copy(Goal *goal);

#endif
