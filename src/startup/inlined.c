// Without a decoder, the stores of an inlined registry cannot be seen. What is left of one is an
// initializer that mentions a variable shared with other objects, beside a name and code of its
// own.
#include "startup/lift.h"
#include "startup/walk.h"

void walk_guess_inlined_registry(Walk *walk, const Thread *thread, const Callee *initializer) {
  const Routine *routine = initializer->routine;
  if (routine->abi != &abi_references || walk->handovers.count)
    return;
  Memory *memory = &walk->memory;
  Lifter lifter = lifter_for(walk->arena, routine->object, routine->extent);
  lift_addresses(&lifter);
  Arguments taken = {0};
  unsigned count = 0;
  Value registry = {0};
  VEC_EACH (op, &lifter.ops) {
    const Value address = memory_symbol_address(memory, routine->object, op->symbol, op->constant);
    const bool is_shared = walk_is_shared(walk, thread, memory_root(memory, address));
    if (is_shared && registry.region == UNKNOWN_VALUE && memory_is(memory, address, REGION_STATIC))
      registry = address;
    else if (!is_shared && count < MAX_ARGUMENTS)
      taken.values[count++] = address;
  }
  taken.present = (ArgumentSet)((1U << count) - 1);
  Cargo cargo = walk_cargo_of(walk, &taken, taken.present);
  if (registry.region == UNKNOWN_VALUE || !cargo.has_text || !cargo.has_code)
    return;
  cargo.partial = true;
  Handover *handover = walk_hand_over(walk, thread, registry, &cargo);
  handover->is_certain = false;
  handover->site = initializer->target;
}
