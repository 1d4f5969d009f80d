// A linked image calls another one through a stub: a few instructions that jump to the address in
// a slot, which the dynamic loader fills. The slot's relocation names the real callee.
#ifndef REGAUDIT_CODE_STUB_H
#define REGAUDIT_CODE_STUB_H

#include "object/object.h"

// The relocation of the slot that the stub at `place` jumps through; NULL if it is no stub.
const Reference *stub_slot(Object *object, Place place);

#endif
