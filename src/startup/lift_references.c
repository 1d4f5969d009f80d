// A stand-in for a decoder, on processors that have none here. A function's relocations still tell
// which addresses it takes and what it calls, in order. So each call is given the addresses taken
// since the last one, and a variable that the function touches is taken to receive all it holds.
#include "startup/lift.h"

enum {
  KEPT_ARGUMENTS = 16, // where the function's own arguments are saved
  PASSED_ARGUMENTS = 3,
  RESULT = 30,
  STACK = 31
};

const Abi abi_references = {.arguments = {0, 1, 2, 3, 4, 5, 6, 7, 8},
                            .register_count = MAX_ARGUMENTS,
                            .stack = STACK,
                            .result = RESULT,
                            .second_result = RESULT,
                            .preserved = 0xbfff0000};

static const Symbol *symbol_of(const Lifter *lifter, const Reference *reference) {
  return &object_contents(lifter->object)->symbols.items[reference->symbol];
}

static bool is_address(const Lifter *lifter, const Reference *reference) {
  return reference->symbol != NO_INDEX && reference->kind != REFERENCE_CALL &&
         reference->kind != REFERENCE_THREAD_LOCAL &&
         !str_equal(symbol_of(lifter, reference)->name, "_GLOBAL_OFFSET_TABLE_") &&
         !str_equal(symbol_of(lifter, reference)->name, ".TOC.");
}

static bool is_variable(const Lifter *lifter, const Reference *reference) {
  if (!is_address(lifter, reference))
    return false;
  const uint32_t section = symbol_of(lifter, reference)->place.section;
  return section == NO_INDEX ||
         object_contents(lifter->object)->sections.items[section].kind == SECTION_DATA;
}

static void emit_reference(Lifter *lifter, Register to, const Reference *reference) {
  emit_symbol_address(lifter, to, reference->symbol, reference->addend);
}

// An address often takes two relocations, for its high and its low bits.
static bool repeats_earlier(const Reference *first, const Reference *reference) {
  for (size_t back = 1; back <= MAX_ARGUMENTS && back <= (size_t)(reference - first); back++)
    if ((reference - back)->symbol == reference->symbol &&
        (reference - back)->addend == reference->addend)
      return true;
  return false;
}

static Register pass_addresses(Lifter *lifter, const Reference *first, const Reference *end,
                               Register next) {
  for (const Reference *reference = first; reference < end && next < MAX_ARGUMENTS; reference++)
    if (is_address(lifter, reference) && !repeats_earlier(first, reference))
      emit_reference(lifter, next++, reference);
  return next;
}

// `pool` holds what follows the last call: on some processors, the literals of all of them.
static void lift_call(Lifter *lifter, const Reference *first, const Reference *call,
                      const Reference *pool) {
  const Reference *end = lifter->references.items + lifter->references.count;
  Register next = pass_addresses(lifter, first, call, 0);
  if (next == 0)
    next = pass_addresses(lifter, pool, end, 0);
  for (Register i = 0; i < PASSED_ARGUMENTS && next < MAX_ARGUMENTS; i++)
    emit(lifter, OP_MOVE, next++, NO_REGISTER, KEPT_ARGUMENTS + i, 8);
  lifter->at = call->offset;
  emit_symbol_address(lifter, REGISTER_ADDRESS, call->symbol, 0);
  emit(lifter, OP_CALL, NO_REGISTER, REGISTER_ADDRESS, NO_REGISTER, 8);
}

static void store_arguments(Lifter *lifter, const Reference *variable) {
  emit_reference(lifter, RESULT, variable);
  emit_forget(lifter, REGISTER_LEFT);
  emit(lifter, OP_ADD, RESULT, RESULT, REGISTER_LEFT, 8);
  for (Register i = 0; i < (Register)PASSED_ARGUMENTS; i++)
    emit_store(lifter, RESULT, 8 * (int64_t)i, KEPT_ARGUMENTS + i, 8);
}

void lift_references(Lifter *lifter) {
  lifter->at = lifter->function.start.offset;
  for (Register i = 0; i < (Register)PASSED_ARGUMENTS; i++)
    emit(lifter, OP_MOVE, KEPT_ARGUMENTS + i, NO_REGISTER, i, 8);
  const Reference *first = lifter->references.items;
  const Reference *pool = first;
  VEC_EACH (reference, &lifter->references)
    if (reference->kind == REFERENCE_CALL)
      pool = reference + 1;
  VEC_EACH (reference, &lifter->references) {
    if (reference->kind == REFERENCE_CALL && reference->symbol != NO_INDEX) {
      lift_call(lifter, first, reference, pool);
      first = reference + 1;
    }
  }
  VEC_EACH (reference, &lifter->references)
    if (is_variable(lifter, reference))
      store_arguments(lifter, reference);
  emit(lifter, OP_RETURN, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
}
