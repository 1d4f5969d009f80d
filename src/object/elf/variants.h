// What an ELF file says about its variant of ARM or RISC-V: which code is Thumb, and how
// floating-point arguments are passed.
#ifndef REGAUDIT_OBJECT_ELF_VARIANTS_H
#define REGAUDIT_OBJECT_ELF_VARIANTS_H

#include "object/object.h"

// Little-endian ones only.
bool elf_is_arm(const Object *object);
bool elf_is_riscv(const Object *object);

// By the nearest function, mapping symbol or initializer that starts at or before `place`.
bool elf_is_thumb(Object *object, Place place);

// The size of the widest floating-point argument that is passed in a register of its own kind; 0 if
// all are passed as integers.
unsigned elf_float_argument_size(const Object *object);

#endif
