// An object can name a separate file of debug information, and either can name a third that holds
// what several share. libbfd opens whatever is named, and would wait for ever on a pipe.
#ifndef REGAUDIT_OBJECT_BFD_DEBUG_LINKS_H
#define REGAUDIT_OBJECT_BFD_DEBUG_LINKS_H

#include "object/object.h"

// Whether libbfd may be asked for the object's source lines.
bool debug_links_are_harmless(Object *object);

#endif
