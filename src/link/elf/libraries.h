// What the model of a running process takes from the ELF linkers.
#ifndef REGAUDIT_LINK_ELF_LIBRARIES_H
#define REGAUDIT_LINK_ELF_LIBRARIES_H

#include "link/link.h"

// The name by which the output, or another library, asks the loader for it.
const char *elf_soname(const Unit *library);

// The libraries that a simulated program starts with, in the order in which the loader searches
// them. NULL unless the link is simulated for an ELF linker.
const Units *elf_search_order(const Link *link);

// The libraries of a scope, each after those that it needs.
Units libraries_in_startup_order(const Link *link, const Units *scope);

void libraries_add_initializers(const Link *link, const Units *libraries, StartupOrder *order);

#endif
