// A unit's line table: a list of files, and then a program for a small machine, each of whose rows
// says which line the code from an address on belongs to.
#include "object/dwarf/dwarf.h"

enum {
  OP_EXTENDED,
  OP_COPY,
  OP_ADVANCE_ADDRESS,
  OP_ADVANCE_LINE,
  OP_SET_FILE,
  OP_ADD_CONSTANT = 8,
  OP_ADD_FIXED,
  EXTENDED_END_SEQUENCE = 1,
  EXTENDED_SET_ADDRESS = 2,
  CONTENT_PATH = 1,
  CONTENT_FOLDER = 2
};

typedef struct Program {
  DwarfUnit *unit;
  DwarfReader reader;
  uint8_t instruction_size;
  int8_t line_base;
  uint8_t line_range;
  uint8_t first_special;
  const uint8_t *operand_counts;
  Range row;      // the machine's registers
  Range previous; // line 0 between sequences
} Program;

// The entry for the compiler's own folder is left NULL, as the older versions have none.
static void add_file(DwarfUnit *unit, const Strings *folders, uint64_t folder, const char *name) {
  const SourceFile file = {folder && folder < folders->count ? folders->items[folder] : NULL, name,
                           NULL};
  dwarf_spend(unit->dwarf, 4);
  VEC_PUSH(unit->dwarf->arena, &unit->files, file);
}

static void read_old_files(DwarfReader *reader, DwarfUnit *unit) {
  Strings folders = {0};
  VEC_PUSH(unit->dwarf->arena, &folders, NULL);
  for (const char *name; reader_goes_on(reader) && *(name = read_string(reader));)
    VEC_PUSH(unit->dwarf->arena, &folders, name);
  add_file(unit, &folders, 0, NULL);
  for (const char *name; reader_goes_on(reader) && *(name = read_string(reader));) {
    add_file(unit, &folders, cursor_uleb(&reader->cursor), name);
    cursor_uleb(&reader->cursor); // its time
    cursor_uleb(&reader->cursor); // its size
  }
}

// One folder or file, whose fields `layout` lists as pairs of a meaning and a form.
static const char *read_path(DwarfReader *reader, Cursor layout, unsigned fields,
                             uint64_t *folder) {
  const char *path = NULL;
  for (unsigned i = 0; i < fields && reader_goes_on(reader); i++) {
    const uint64_t content = cursor_uleb(&layout);
    const Value value = read_value(reader, cursor_uleb(&layout));
    if (content == CONTENT_PATH)
      path = value_string(reader->unit, value);
    else if (content == CONTENT_FOLDER)
      *folder = value.number;
  }
  return path;
}

static void read_new_list(DwarfReader *reader, DwarfUnit *unit, Strings *folders, bool of_files) {
  const unsigned fields = cursor_byte(&reader->cursor);
  const Cursor layout = reader->cursor;
  for (unsigned i = 0; i < 2 * fields; i++)
    cursor_uleb(&reader->cursor);
  uint64_t count = cursor_uleb(&reader->cursor);
  count = count < reader->cursor.bytes.size - reader->cursor.at ? count : 0;
  for (; count && reader_goes_on(reader); count--) {
    uint64_t folder = 0;
    const char *path = read_path(reader, layout, fields, &folder);
    if (of_files)
      add_file(unit, folders, folder, path);
    else
      VEC_PUSH(unit->dwarf->arena, folders, path);
  }
}

static bool read_header(Program *program, DwarfUnit *encoding) {
  DwarfReader *reader = &program->reader;
  encoding->offset_size = read_length(reader);
  const uint64_t version = read_plain(reader, 2);
  reader_skip(reader, version >= 5 ? 2 : 0);
  const uint64_t size = read_relocated(reader, encoding->offset_size);
  DwarfReader header = *reader;
  reader_skip(reader, size);
  program->instruction_size = cursor_byte(&header.cursor);
  reader_skip(&header, version >= 4 ? 2 : 1);
  program->line_base = (int8_t)cursor_byte(&header.cursor);
  program->line_range = cursor_byte(&header.cursor);
  program->first_special = cursor_byte(&header.cursor);
  program->operand_counts = header.cursor.bytes.data + header.cursor.at;
  reader_skip(&header, (uint64_t)program->first_special - 1);
  if (header.cursor.overrun || version < 2 || version > 5 || program->line_range == 0)
    return false;
  Strings folders = {0};
  if (version < 5) {
    read_old_files(&header, program->unit);
  } else {
    read_new_list(&header, program->unit, &folders, false);
    read_new_list(&header, program->unit, &folders, true);
  }
  return true;
}

// A row ends the one before it. Line 0 marks code that belongs to no line, which is given to the
// line before.
static void emit_row(Program *program, bool ends_sequence) {
  Range *previous = &program->previous;
  const bool same = program->row.line == 0 || previous->offset == program->row.offset;
  if (same && !ends_sequence)
    return;
  previous->end = program->row.start;
  if (previous->line)
    ranges_add(program->unit->dwarf, &program->unit->lines, *previous);
  *previous = ends_sequence ? (Range){0} : program->row;
  if (ends_sequence)
    program->row = (Range){.file = 1, .line = 1};
}

static void run_extended(Program *program) {
  DwarfReader *reader = &program->reader;
  const uint64_t size = cursor_uleb(&reader->cursor);
  DwarfReader operation = *reader;
  reader_skip(reader, size);
  const uint8_t code = cursor_byte(&operation.cursor);
  if (code == EXTENDED_END_SEQUENCE)
    emit_row(program, true);
  else if (code == EXTENDED_SET_ADDRESS && size - 1 <= 8)
    program->row.start = read_relocated(&operation, (unsigned)size - 1);
}

static void advance_by_special(Program *program, unsigned code) {
  program->row.start +=
      (uint64_t)((code - program->first_special) / program->line_range) * program->instruction_size;
}

static void run_standard(Program *program, uint8_t code) {
  Cursor *cursor = &program->reader.cursor;
  switch (code) {
  case OP_COPY:
    emit_row(program, false);
    break;
  case OP_ADVANCE_ADDRESS:
    program->row.start += read_relocated_uleb(&program->reader) * program->instruction_size;
    break;
  case OP_ADVANCE_LINE:
    program->row.line += (uint32_t)cursor_sleb(cursor);
    break;
  case OP_SET_FILE:
    program->row.file = (uint32_t)cursor_uleb(cursor);
    break;
  case OP_ADD_CONSTANT:
    advance_by_special(program, UINT8_MAX);
    break;
  case OP_ADD_FIXED:
    program->row.start += read_relocated(&program->reader, 2);
    break;
  default:
    for (unsigned i = 0; i < program->operand_counts[code - 1]; i++)
      cursor_uleb(cursor);
  }
}

static void run(Program *program) {
  while (reader_goes_on(&program->reader)) {
    const uint8_t code = cursor_byte(&program->reader.cursor);
    if (code == OP_EXTENDED) {
      run_extended(program);
    } else if (code < program->first_special) {
      run_standard(program, code);
    } else {
      advance_by_special(program, code);
      program->row.line +=
          (uint32_t)(program->line_base + (code - program->first_special) % program->line_range);
      emit_row(program, false);
    }
  }
}

void unit_read_lines(DwarfUnit *unit) {
  if (unit->lines_read || !unit->has_line_table || !unit->dwarf->sections[DEBUG_LINE].bytes.size)
    return;
  unit->lines_read = true;
  DwarfUnit encoding = *unit; // the assembler may write the table with offsets of another size
  Program program = {.unit = unit,
                     .reader = reader_at(&encoding, DEBUG_LINE, unit->line_table),
                     .row = {.file = 1, .line = 1}};
  if (read_header(&program, &encoding))
    run(&program);
  ranges_sort(&unit->lines);
}
