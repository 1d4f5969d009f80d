// Emitting ops, and telling a jump within a function from a tail call.
#include "startup/lift.h"

#include "object/describe.h"
#include "startup/runtime.h"
#include "startup/stub.h"

Lifter lifter_for(Arena *arena, Object *object, Extent function) {
  Lifter lifter = {.arena = arena, .object = object, .function = function};
  lifter.section = &object_contents(object)->sections.items[function.start.section];
  if (object->kind == OBJECT_RELOCATABLE)
    lifter.references = object_references_in(object, function);
  return lifter;
}

const Reference *lift_reference(const Lifter *lifter, size_t offset) {
  const uint64_t wanted = lifter->at + offset;
  size_t low = 0;
  for (size_t high = lifter->references.count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (lifter->references.items[middle].offset < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == lifter->references.count)
    return NULL;
  const Reference *found = &lifter->references.items[low];
  return found->offset == wanted && found->symbol != NO_INDEX ? found : NULL;
}

Op *emit(Lifter *lifter, OpCode code, Register to, Register a, Register b, unsigned size) {
  const Op op = {.code = code,
                 .to = to,
                 .a = a,
                 .b = b,
                 .size = (uint8_t)(size >= 1 && size < 8 ? size : 8),
                 .symbol = NO_INDEX,
                 .at = (uint32_t)lifter->at};
  VEC_PUSH(lifter->arena, &lifter->ops, op);
  return &VEC_LAST(&lifter->ops);
}

void emit_with_constant(Lifter *lifter, OpCode code, Register to, Register a, int64_t constant,
                        unsigned size) {
  emit(lifter, code, to, a, NO_REGISTER, size)->constant = constant;
}

void emit_forget(Lifter *lifter, Register to) {
  emit(lifter, OP_FORGET, to, NO_REGISTER, NO_REGISTER, 8);
}

void emit_store(Lifter *lifter, Register address, int64_t offset, Register value, unsigned size) {
  emit(lifter, OP_STORE, NO_REGISTER, address, value, size)->constant = offset;
}

void emit_unknown_flags(Lifter *lifter) {
  emit(lifter, OP_COMPARE, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
}

void emit_symbol_address(Lifter *lifter, Register to, uint32_t symbol, int64_t addend) {
  Op *op = emit(lifter, OP_ADDRESS, to, NO_REGISTER, NO_REGISTER, 8);
  op->symbol = symbol;
  op->constant = addend;
}

void emit_section_address(Lifter *lifter, Register to, int64_t offset) {
  const uint64_t base = lifter->object->kind == OBJECT_RELOCATABLE ? 0 : lifter->section->address;
  emit_symbol_address(lifter, to, NO_INDEX, (int64_t)(base + (uint64_t)offset));
}

static void emit_destination(Lifter *lifter, OpCode code, Destination destination) {
  if (destination.symbol == NO_INDEX)
    emit_section_address(lifter, REGISTER_ADDRESS, destination.offset);
  else
    emit_symbol_address(lifter, REGISTER_ADDRESS, destination.symbol, destination.offset);
  emit(lifter, code, NO_REGISTER, REGISTER_ADDRESS, NO_REGISTER, 8);
}

static bool never_returns(const Lifter *lifter, Destination destination) {
  Object *object = lifter->object;
  Place place = {0};
  if (object->kind != OBJECT_RELOCATABLE &&
      object_place_of(object, lifter->section->address + (uint64_t)destination.offset, &place)) {
    const Reference *slot = stub_slot(object, place);
    destination.symbol = slot ? slot->symbol : NO_INDEX;
  }
  if (destination.symbol == NO_INDEX)
    return false;
  const char *name = object_contents(object)->symbols.items[destination.symbol].name;
  return runtime_never_returns(object_plain_name(object, name));
}

void emit_call(Lifter *lifter, Destination destination) {
  if (never_returns(lifter, destination))
    emit(lifter, OP_STOP, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
  else
    emit_destination(lifter, OP_CALL, destination);
}

static bool is_inside(const Lifter *lifter, Destination destination) {
  return destination.symbol == NO_INDEX &&
         (uint64_t)destination.offset - lifter->function.start.offset < lifter->function.size;
}

void emit_jump(Lifter *lifter, Destination destination) {
  if (is_inside(lifter, destination))
    emit_with_constant(lifter, OP_GOTO, NO_REGISTER, NO_REGISTER, destination.offset, 8);
  else if (never_returns(lifter, destination))
    emit(lifter, OP_STOP, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
  else
    emit_destination(lifter, OP_JUMP, destination);
}

void emit_branch(Lifter *lifter, Condition condition, Destination destination, size_t length) {
  const bool inside = is_inside(lifter, destination);
  Op *branch = emit(lifter, OP_BRANCH, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
  branch->condition = (condition ^ !inside) & 15;
  branch->constant = inside ? destination.offset : (int64_t)(lifter->at + length);
  if (!inside)
    emit_jump(lifter, destination);
}
