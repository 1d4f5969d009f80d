// The linkers for Windows: lld-link, and GNU ld or lld for MinGW.
#ifndef REGAUDIT_LINK_COFF_COFF_H
#define REGAUDIT_LINK_COFF_COFF_H

#include "link/family.h"

extern const LinkFamily coff_family;

// A symbol whose use makes the output import the DLL of `library`; NULL if it offers none.
const char *coff_library_anchor(Link *link, const Unit *library);

#endif
