// GNU ld, gold, lld and mold.
#ifndef REGAUDIT_LINK_ELF_ELF_H
#define REGAUDIT_LINK_ELF_ELF_H

#include "link/family.h"

extern const LinkFamily elf_family;

#endif
