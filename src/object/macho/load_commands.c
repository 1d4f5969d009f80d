// A Mach-O file is a header and then a list of load commands, each a type, a size and a record.
// They locate everything else: segments and their sections, symbols, fixups, needed libraries.
#include "object/macho/file.h"

enum {
  HEADER_SIZE = 32,
  SEGMENT_SIZE = 72,
  SECTION_HEADER_SIZE = 80
};

// A command with this bit cannot be skipped: the dynamic loader refuses an image if it does not
// know one.
#define LC_REQ_DYLD 0x80000000U

typedef bool CommandReader(MachoFile *file, Bytes command, Error *error);

// A table given as a 32-bit offset and, right after it, a 32-bit count.
static bool read_table(const MachoFile *file, const uint8_t *field, uint64_t entry_size,
                       const char *what, Bytes *table, Error *error) {
  const uint64_t size = le32(field + 4) * entry_size;
  return size == 0 || bytes_slice(file->object->bytes, le32(field), size, table) ||
         error_set(error, "the %s runs past the end of the file", what);
}

static bool read_segment(MachoFile *file, Bytes command, Error *error) {
  Segment segment = {.address = le64(command.data + 24)};
  const uint64_t offset = le64(command.data + 40);
  const uint64_t size = le64(command.data + 48);
  if (size > 0 && !bytes_slice(file->object->bytes, offset, size, &segment.bytes))
    return error_set(error, "segment %zu runs past the end of the file", file->segments.count);
  if (offset == 0 && size > 0)
    file->base = segment.address;
  VEC_PUSH(file->arena, &file->segments, segment);

  const uint64_t count = le32(command.data + 64);
  if (!bytes_has(command, SEGMENT_SIZE, count * SECTION_HEADER_SIZE))
    return error_set(error, "a segment has more sections than its load command holds");
  for (uint64_t i = 0; i < count; i++)
    if (!macho_add_section(file, command.data + SEGMENT_SIZE + i * SECTION_HEADER_SIZE, error))
      return false;
  return true;
}

static bool read_symbol_table(MachoFile *file, Bytes command, Error *error) {
  if (!read_table(file, command.data + 8, NLIST_SIZE, "symbol table", &file->symbols, error) ||
      !read_table(file, command.data + 16, 1, "string table", &file->strings, error))
    return false;
  // With the table cut after its last NUL, every name that starts inside it also ends there.
  while (file->strings.size > 0 && file->strings.data[file->strings.size - 1] != 0)
    file->strings.size--;
  return true;
}

static bool read_dyld_info(MachoFile *file, Bytes command, Error *error) {
  Bytes *const streams[] = {&file->rebases, &file->binds, &file->weak_binds, &file->lazy_binds,
                            &file->exports};
  for (size_t i = 0; i < COUNT_OF(streams); i++)
    if (!read_table(file, command.data + 8 + 8 * i, 1, "loader information", streams[i], error))
      return false;
  return true;
}

static bool read_chained_fixups(MachoFile *file, Bytes command, Error *error) {
  return read_table(file, command.data + 8, 1, "table of fixups", &file->chained_fixups, error);
}

static bool read_exports(MachoFile *file, Bytes command, Error *error) {
  return read_table(file, command.data + 8, 1, "export trie", &file->exports, error);
}

static bool read_function_starts(MachoFile *file, Bytes command, Error *error) {
  return read_table(file, command.data + 8, 1, "table of functions", &file->function_starts, error);
}

static bool read_routine(MachoFile *file, Bytes command, Error *error) {
  (void)error;
  file->routine = le64(command.data + 8);
  return true;
}

static bool read_path(Bytes command, const char **path, Error *error) {
  *path = bytes_string(command, le32(command.data + 8));
  return *path || error_set(error, "a path runs past the end of its load command");
}

static bool push_path(MachoFile *file, Bytes command, Strings *list, Error *error) {
  const char *path = NULL;
  if (!read_path(command, &path, error))
    return false;
  VEC_PUSH(file->arena, list, path);
  return true;
}

static bool read_install_name(MachoFile *file, Bytes command, Error *error) {
  return read_path(command, &file->object->dynamic.soname, error);
}

static bool read_needed(MachoFile *file, Bytes command, Error *error) {
  return push_path(file, command, &file->object->dynamic.needed, error);
}

static bool read_reexported(MachoFile *file, Bytes command, Error *error) {
  return read_needed(file, command, error) &&
         push_path(file, command, &file->object->dynamic.reexported, error);
}

static bool read_rpath(MachoFile *file, Bytes command, Error *error) {
  return push_path(file, command, &file->object->dynamic.rpath, error);
}

static bool read_linker_option(MachoFile *file, Bytes command, Error *error) {
  uint64_t at = 12;
  for (uint32_t left = le32(command.data + 8); left > 0; left--) {
    const char *word = bytes_string(command, at);
    if (!word)
      return error_set(error, "an autolink option runs past the end of its load command");
    VEC_PUSH(file->arena, &file->object->directives, word);
    at += strlen(word) + 1;
  }
  return true;
}

typedef struct CommandType {
  uint32_t type;
  uint32_t least_size;
  CommandReader *read; // NULL if it is known and of no interest
} CommandType;

static const CommandType COMMAND_TYPES[] = {
    {0x19, SEGMENT_SIZE, read_segment},            // LC_SEGMENT_64
    {0x02, 24, read_symbol_table},                 // LC_SYMTAB
    {0x2d, 12, read_linker_option},                // LC_LINKER_OPTION
    {0x0c, 24, read_needed},                       // LC_LOAD_DYLIB
    {0x0d, 24, read_install_name},                 // LC_ID_DYLIB
    {0x18 | LC_REQ_DYLD, 24, read_needed},         // LC_LOAD_WEAK_DYLIB
    {0x1a, 16, read_routine},                      // LC_ROUTINES_64
    {0x1c | LC_REQ_DYLD, 12, read_rpath},          // LC_RPATH
    {0x1f | LC_REQ_DYLD, 24, read_reexported},     // LC_REEXPORT_DYLIB
    {0x20, 24, read_needed},                       // LC_LAZY_LOAD_DYLIB
    {0x22, 48, read_dyld_info},                    // LC_DYLD_INFO
    {0x22 | LC_REQ_DYLD, 48, read_dyld_info},      // LC_DYLD_INFO_ONLY
    {0x23 | LC_REQ_DYLD, 24, read_needed},         // LC_LOAD_UPWARD_DYLIB
    {0x26, 16, read_function_starts},              // LC_FUNCTION_STARTS
    {0x28 | LC_REQ_DYLD, 8, NULL},                 // LC_MAIN
    {0x33 | LC_REQ_DYLD, 16, read_exports},        // LC_DYLD_EXPORTS_TRIE
    {0x34 | LC_REQ_DYLD, 16, read_chained_fixups}, // LC_DYLD_CHAINED_FIXUPS
};

static bool read_command(MachoFile *file, Bytes command, Error *error) {
  const uint32_t type = le32(command.data);
  for (size_t i = 0; i < COUNT_OF(COMMAND_TYPES); i++) {
    const CommandType *known = &COMMAND_TYPES[i];
    if (known->type != type)
      continue;
    if (command.size < known->least_size)
      return error_set(error, "load command 0x%x is too short", type);
    return !known->read || known->read(file, command, error);
  }
  return !(type & LC_REQ_DYLD) ||
         error_set(error, "unknown load command 0x%x, which is marked as required", type);
}

bool macho_read_load_commands(MachoFile *file, Error *error) {
  const Bytes bytes = file->object->bytes;
  Bytes commands;
  if (!bytes_slice(bytes, HEADER_SIZE, le32(bytes.data + 20), &commands))
    return error_set(error, "the load commands run past the end of the file");
  uint64_t at = 0;
  for (uint32_t i = 0; i < le32(bytes.data + 16); i++) {
    Bytes command;
    if (!bytes_has(commands, at, 8) ||
        !bytes_slice(commands, at, le32(commands.data + at + 4), &command) || command.size < 8)
      return error_set(error, "load command %u has an impossible size", i);
    if (!read_command(file, command, error))
      return false;
    at += command.size;
  }
  return true;
}
