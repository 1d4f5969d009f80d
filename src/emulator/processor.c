// The instruction sets that can be emulated.
#include "emulator/processor.h"
#include "emulator/aarch64/processor.h"
#include "emulator/arm/processor.h"
#include "emulator/riscv/processor.h"
#include "emulator/x86/processor.h"
#include "object/elf/variants.h"

const Processor *processor_for(const Object *object) {
  if (object->order != ORDER_LITTLE || order_is_foreign(ORDER_LITTLE))
    return NULL;
  if (object->machine == MACHINE_X86_64 && object->pointer_size == 8)
    return &X86_64_PROCESSOR;
  if (object->machine == MACHINE_X86)
    return &I386_PROCESSOR;
  if (object->machine == MACHINE_AARCH64 && object->pointer_size == 8)
    return &AARCH64_PROCESSOR;
  if (elf_is_arm(object))
    return &ARM_PROCESSOR;
  if (elf_is_riscv(object))
    return object->pointer_size == 8 ? &RISCV64_PROCESSOR : &RISCV32_PROCESSOR;
  return NULL;
}
