// The classic encoding of fixups: programs for a small machine that has a current segment, offset,
// symbol and addend. The high half of each byte is an opcode and the low half an operand.
#include "object/leb128.h"
#include "object/macho/fixups.h"

enum {
  OPCODE_MASK = 0xf0,
  OPERAND_MASK = 0x0f
};

enum {
  REBASE_DONE = 0x00,
  REBASE_SET_TYPE = 0x10,
  REBASE_SET_SEGMENT_AND_OFFSET = 0x20,
  REBASE_ADVANCE = 0x30,
  REBASE_ADVANCE_POINTERS = 0x40,
  REBASE_DO_FEW = 0x50,
  REBASE_DO_MANY = 0x60,
  REBASE_DO_AND_ADVANCE = 0x70,
  REBASE_DO_MANY_SKIPPING = 0x80
};

enum {
  BIND_DONE = 0x00,
  BIND_SET_SMALL_LIBRARY = 0x10,
  BIND_SET_LIBRARY = 0x20,
  BIND_SET_SPECIAL_LIBRARY = 0x30,
  BIND_SET_SYMBOL = 0x40,
  BIND_SET_TYPE = 0x50,
  BIND_SET_ADDEND = 0x60,
  BIND_SET_SEGMENT_AND_OFFSET = 0x70,
  BIND_ADVANCE = 0x80,
  BIND_DO = 0x90,
  BIND_DO_AND_ADVANCE = 0xa0,
  BIND_DO_AND_ADVANCE_POINTERS = 0xb0,
  BIND_DO_MANY_SKIPPING = 0xc0
};

typedef struct Interpreter {
  Fixups *fixups;
  Cursor cursor;
  uint64_t segment;
  uint64_t offset;
  uint64_t addend;
  uint32_t symbol; // NO_INDEX while rebasing
} Interpreter;

// Each returns false for an opcode that it does not know.
typedef bool Step(Interpreter *state, unsigned opcode, unsigned operand);

static bool emit_one(Interpreter *state) {
  const MachoFile *file = state->fixups->file;
  if (state->segment >= file->segments.count)
    return false;
  const Segment *segment = &file->segments.items[state->segment];
  if (!bytes_has(segment->bytes, state->offset, POINTER_SIZE))
    return false;
  const uint64_t addend =
      state->symbol == NO_INDEX ? le64(segment->bytes.data + state->offset) : state->addend;
  return fixups_add(state->fixups, segment->address + state->offset, state->symbol, addend);
}

static bool emit(Interpreter *state, uint64_t count, uint64_t skip) {
  for (; count > 0 && !state->cursor.overrun; count--) {
    state->cursor.overrun = !emit_one(state);
    state->offset += POINTER_SIZE + skip;
  }
  return true;
}

static bool emit_many_skipping(Interpreter *state) {
  const uint64_t count = cursor_uleb(&state->cursor);
  return emit(state, count, cursor_uleb(&state->cursor));
}

static bool move_to(Interpreter *state, uint64_t segment, uint64_t offset) {
  state->segment = segment;
  state->offset = offset;
  return true;
}

static bool rebase_step(Interpreter *state, unsigned opcode, unsigned operand) {
  switch (opcode) {
  case REBASE_DONE:
  case REBASE_SET_TYPE:
    return true;
  case REBASE_SET_SEGMENT_AND_OFFSET:
    return move_to(state, operand, cursor_uleb(&state->cursor));
  case REBASE_ADVANCE:
    return move_to(state, state->segment, state->offset + cursor_uleb(&state->cursor));
  case REBASE_ADVANCE_POINTERS:
    return move_to(state, state->segment, state->offset + (uint64_t)operand * POINTER_SIZE);
  case REBASE_DO_FEW:
    return emit(state, operand, 0);
  case REBASE_DO_MANY:
    return emit(state, cursor_uleb(&state->cursor), 0);
  case REBASE_DO_AND_ADVANCE:
    return emit(state, 1, cursor_uleb(&state->cursor));
  case REBASE_DO_MANY_SKIPPING:
    return emit_many_skipping(state);
  default:
    return false;
  }
}

// The library of an import is in the symbol table too, and is taken from there. Lazy binds end each
// entry with BIND_DONE, so that does not stop the stream.
static bool bind_step(Interpreter *state, unsigned opcode, unsigned operand) {
  switch (opcode) {
  case BIND_DONE:
  case BIND_SET_SMALL_LIBRARY:
  case BIND_SET_SPECIAL_LIBRARY:
  case BIND_SET_TYPE:
    return true;
  case BIND_SET_LIBRARY:
    cursor_uleb(&state->cursor);
    return true;
  case BIND_SET_SYMBOL:
    state->symbol = macho_image_symbol(state->fixups->file, cursor_string(&state->cursor));
    state->cursor.overrun |= state->symbol == NO_INDEX;
    return true;
  case BIND_SET_ADDEND:
    state->addend = cursor_leb(&state->cursor, true);
    return true;
  case BIND_SET_SEGMENT_AND_OFFSET:
    return move_to(state, operand, cursor_uleb(&state->cursor));
  case BIND_ADVANCE:
    return move_to(state, state->segment, state->offset + cursor_uleb(&state->cursor));
  case BIND_DO:
    return emit(state, 1, 0);
  case BIND_DO_AND_ADVANCE:
    return emit(state, 1, cursor_uleb(&state->cursor));
  case BIND_DO_AND_ADVANCE_POINTERS:
    return emit(state, 1, (uint64_t)operand * POINTER_SIZE);
  case BIND_DO_MANY_SKIPPING:
    return emit_many_skipping(state);
  default:
    return false;
  }
}

static bool interpret(Fixups *fixups, Bytes stream, Step *step, const char *what, Error *error) {
  Interpreter state = {.fixups = fixups, .cursor = {.bytes = stream}, .symbol = NO_INDEX};
  while (!state.cursor.overrun && state.cursor.at < stream.size) {
    const unsigned byte = cursor_byte(&state.cursor);
    if (!step(&state, byte & OPCODE_MASK, byte & OPERAND_MASK))
      return error_set(error, "unknown %s opcode 0x%02x", what, byte);
  }
  return !state.cursor.overrun ||
         error_set(error, "the %s opcodes are cut short or point outside their segment", what);
}

// In the loader's order: a lazy pointer is first rebased to a helper and later bound.
bool fixups_read_opcodes(Fixups *fixups, Error *error) {
  const MachoFile *file = fixups->file;
  return interpret(fixups, file->rebases, rebase_step, "rebase", error) &&
         interpret(fixups, file->binds, bind_step, "bind", error) &&
         interpret(fixups, file->lazy_binds, bind_step, "lazy bind", error) &&
         interpret(fixups, file->weak_binds, bind_step, "weak bind", error);
}
