// Emitting ops, and telling a jump within a function from a tail call.
#include "startup/lift.h"

#include "code/runtime.h"
#include "code/stub.h"
#include "object/describe.h"
#include "object/sorted.h"

Lifter lifter_for(Arena *arena, Object *object, Extent function) {
  Lifter lifter = {.arena = arena, .object = object, .function = function};
  lifter.section = &object_contents(object)->sections.items[function.start.section];
  if (object->kind == OBJECT_RELOCATABLE)
    lifter.references = object_references_in(object, function);
  return lifter;
}

// Instructions mostly come in order, so the search starts where the last one ended.
const Reference *lift_reference(Lifter *lifter, size_t offset) {
  const Reference *all = lifter->references.items;
  const size_t count = lifter->references.count;
  const uint64_t wanted = lifter->at + offset;
  size_t at = lifter->next_reference;
  if ((at > 0 && all[at - 1].offset >= wanted) || (at < count && all[at].offset < wanted))
    at = sorted_count_below(all, count, sizeof(Reference), wanted);
  const bool found = at < count && all[at].offset == wanted;
  lifter->next_reference = at + found;
  return found && all[at].symbol != NO_INDEX ? &all[at] : NULL;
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
