// The instruction sets that can be emulated.
#include "emulator/processor.h"

const Processor *processor_for(const Object *object) {
  if (object->order != ORDER_LITTLE || order_is_foreign(ORDER_LITTLE))
    return NULL;
  return NULL;
}
