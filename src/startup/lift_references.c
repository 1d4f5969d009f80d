// A stand-in for a decoder, on processors that have none here. A function's relocations still tell
// which addresses it takes and what it calls, in order. So each call is given the addresses taken
// since the last one, and a variable that the function touches is taken to receive all it holds.
#include "startup/lift.h"

#include "code/atom.h"
#include "object/describe.h"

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

// Without PIC, 32-bit x86 gives a call an ordinary relative relocation.
static bool is_call(const Lifter *lifter, const Reference *reference) {
  const Bytes code = lifter->section->bytes;
  const bool follows_opcode = lifter->object->machine == MACHINE_X86 &&
                              bytes_has(code, reference->offset - 1, 1) &&
                              (code.data[reference->offset - 1] & 0xfe) == 0xe8;
  return reference->symbol != NO_INDEX &&
         (reference->kind == REFERENCE_CALL ||
          (reference->kind == REFERENCE_RELATIVE && follows_opcode));
}

static bool is_address(const Lifter *lifter, const Reference *reference) {
  return reference->symbol != NO_INDEX && !is_call(lifter, reference) &&
         reference->kind != REFERENCE_THREAD_LOCAL &&
         !str_equal(symbol_of(lifter, reference)->name, "_GLOBAL_OFFSET_TABLE_") &&
         !str_equal(symbol_of(lifter, reference)->name, ".TOC.");
}

// PowerPC loads an address from the object's table of contents.
static const Reference *through_table(const Lifter *lifter, const Reference *reference) {
  Place entry = symbol_of(lifter, reference)->place;
  if (entry.section == NO_INDEX ||
      !str_equal(object_contents(lifter->object)->sections.items[entry.section].name, ".toc"))
    return reference;
  entry.offset += (uint64_t)reference->addend;
  const Reference *held = object_reference_at(lifter->object, entry);
  return held && held->symbol != NO_INDEX ? held : reference;
}

static bool is_variable(const Lifter *lifter, const Reference *reference) {
  if (!is_address(lifter, reference))
    return false;
  const uint32_t section = symbol_of(lifter, through_table(lifter, reference))->place.section;
  return section == NO_INDEX ||
         object_contents(lifter->object)->sections.items[section].kind == SECTION_DATA;
}

static void emit_reference(Lifter *lifter, Register to, const Reference *reference) {
  reference = through_table(lifter, reference);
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

// A call within one section has no relocation. Unoptimised C++ makes such calls to the parts of its
// initializer, which compilers name in a fixed way.
static void call_parts(Lifter *lifter) {
  static const char *const parts[] = {"__cxx_global_var_init", "_Z41__static_initialization",
                                      "_ZL41__static_initialization", NULL};
  Object *object = lifter->object;
  const char *name = target_at(object, lifter->function.start).name;
  if (!name || !str_starts_with(name, "_GLOBAL__"))
    return;
  const SymbolIndexes neighbours = object_section_symbols(object, lifter->function.start.section);
  VEC_EACH (index, &neighbours) {
    if (str_starts_with_any(
            object_plain_name(object, object_contents(object)->symbols.items[*index].name),
            parts)) {
      emit_symbol_address(lifter, REGISTER_ADDRESS, *index, 0);
      emit(lifter, OP_CALL, NO_REGISTER, REGISTER_ADDRESS, NO_REGISTER, 8);
    }
  }
}

void lift_references(Lifter *lifter) {
  lifter->at = lifter->function.start.offset;
  for (Register i = 0; i < (Register)PASSED_ARGUMENTS; i++)
    emit(lifter, OP_MOVE, KEPT_ARGUMENTS + i, NO_REGISTER, i, 8);
  call_parts(lifter);
  const Reference *first = lifter->references.items;
  const Reference *pool = first;
  VEC_EACH (reference, &lifter->references)
    if (is_call(lifter, reference))
      pool = reference + 1;
  VEC_EACH (reference, &lifter->references) {
    if (is_call(lifter, reference)) {
      lift_call(lifter, first, reference, pool);
      first = reference + 1;
    }
  }
  VEC_EACH (reference, &lifter->references)
    if (is_variable(lifter, reference))
      store_arguments(lifter, reference);
  emit(lifter, OP_RETURN, NO_REGISTER, NO_REGISTER, NO_REGISTER, 8);
}

// RISC-V relocates the low bits of an address against a label in the function.
void lift_addresses(Lifter *lifter) {
  VEC_EACH (reference, &lifter->references)
    if (is_address(lifter, reference) && !repeats_earlier(lifter->references.items, reference) &&
        (symbol_of(lifter, reference)->type == TYPE_SECTION ||
         !extent_has(lifter->function, symbol_of(lifter, reference)->place)))
      emit_reference(lifter, RESULT, reference);
}
