// archive.c describes the layout. The index comes first and holds the offsets of the members, so it
// is written with blanks that are filled in as each member is placed.
#include "object/archive_write.h"

#include "base/path.h"
#include "object/buffer.h"

enum {
  HEADER_SIZE = 60,
  LONGEST_SHORT_NAME = 15,
  BSD_ALIGNMENT = 8 // ld64 reads a member's tables in place
};

typedef struct Writer {
  Buffer file;
  bool bsd;
  size_t next_blank; // where the index wants the next symbol's member
} Writer;

Strings archive_symbols_of(Arena *arena, Object *object) {
  const Names *names = loader_names(object->loader);
  Strings symbols = {0};
  VEC_EACH (global, object_globals(object)) {
    const char *name = names_text(names, global->name);
    if (global->version)
      name = str_format(arena, "%s%s%s", name, global->version_hidden ? "@" : "@@",
                        names_text(names, global->version));
    if (global->definition != SYMBOL_UNDEFINED)
      VEC_PUSH(arena, &symbols, name);
  }
  return symbols;
}

NewMember archive_copy_member(Arena *arena, Member *member) {
  Object *object = member_object(member);
  // A thin archive's names are paths.
  return (NewMember){.name = member->path ? path_base(member->name) : member->name,
                     .bytes = member->bytes,
                     .symbols = object ? archive_symbols_of(arena, object) : (Strings){0}};
}

static void add_header(Writer *writer, const char *name, size_t size) {
  const char *header =
      str_format(writer->file.arena, "%-16s%-12d%-6d%-6d%-8d%-10zu`\n", name, 0, 0, 0, 644, size);
  buffer_add_bytes(&writer->file, bytes_of_text(header));
}

// Each of these two returns the offset of the body.
static size_t add_gnu_member(Writer *writer, const char *field, Bytes body) {
  add_header(writer, field, body.size);
  const size_t offset = buffer_add_bytes(&writer->file, body);
  buffer_align(&writer->file, 2, '\n');
  return offset;
}

static size_t round_up(size_t size) {
  return (size + BSD_ALIGNMENT - 1) / BSD_ALIGNMENT * BSD_ALIGNMENT;
}

static size_t add_bsd_member(Writer *writer, const char *name, Bytes body) {
  const size_t room = round_up(HEADER_SIZE + strlen(name) + 1) - HEADER_SIZE;
  add_header(writer, str_format(writer->file.arena, "#1/%zu", room), room + round_up(body.size));
  buffer_add_string(&writer->file, name);
  buffer_align(&writer->file, BSD_ALIGNMENT, 0);
  const size_t offset = buffer_add_bytes(&writer->file, body);
  buffer_align(&writer->file, BSD_ALIGNMENT, '\n');
  return offset;
}

static void add_gnu_index(Writer *writer, const Strings *symbols) {
  Buffer index = {.arena = writer->file.arena, .order = ORDER_BIG};
  buffer_add_number(&index, 4, symbols->count);
  const size_t blanks = buffer_add_zeros(&index, 4 * symbols->count);
  VEC_EACH (symbol, symbols)
    buffer_add_string(&index, *symbol);
  buffer_align(&index, 2, 0);
  writer->next_blank = add_gnu_member(writer, "/", buffer_bytes(&index)) + blanks;
}

// The size of the entries; for each, its name's offset and a blank; then the size of the names.
static void add_bsd_index(Writer *writer, const Strings *symbols) {
  Buffer index = {.arena = writer->file.arena};
  Buffer names = {.arena = writer->file.arena};
  buffer_add_number(&index, 4, 8 * symbols->count);
  VEC_EACH (symbol, symbols) {
    buffer_add_number(&index, 4, buffer_add_string(&names, *symbol));
    buffer_add_zeros(&index, 4);
  }
  buffer_add_number(&index, 4, buffer_align(&names, BSD_ALIGNMENT, 0));
  buffer_add_bytes(&index, buffer_bytes(&names));
  writer->next_blank = add_bsd_member(writer, "__.SYMDEF", buffer_bytes(&index)) + 8;
}

// Writes the table of long names, and returns what each member's header has for a name.
static Strings add_gnu_names(Writer *writer, const NewMembers *members) {
  Arena *arena = writer->file.arena;
  Buffer table = {.arena = arena};
  Strings fields = {0};
  VEC_EACH (member, members) {
    const char *field = str_format(arena, "%s/", member->name);
    if (!*member->name || strlen(member->name) > LONGEST_SHORT_NAME || strchr(member->name, '/'))
      field = str_format(arena, "/%zu",
                         buffer_add_bytes(&table, bytes_of_text(str_format(arena, "%s\n", field))));
    VEC_PUSH(arena, &fields, field);
  }
  if (table.bytes.count)
    add_gnu_member(writer, "//", buffer_bytes(&table));
  return fields;
}

static void fill_blanks(Writer *writer, const NewMember *member) {
  for (size_t i = 0; i < member->symbols.count; i++) {
    buffer_store(&writer->file, writer->next_blank, 4, writer->file.bytes.count);
    writer->next_blank += writer->bsd ? 8 : 4;
  }
}

bool archive_write(Arena *arena, const NewMembers *members, Format format, Bytes *archive,
                   Error *error) {
  Writer writer = {.file = {.arena = arena}, .bsd = format == FORMAT_MACHO};
  writer.file.order = writer.bsd ? ORDER_LITTLE : ORDER_BIG;
  Strings symbols = {0};
  uint64_t size = 0;
  VEC_EACH (member, members) {
    strings_append(arena, &symbols, &member->symbols);
    size += HEADER_SIZE + member->bytes.size;
  }
  // The other half of what a 32-bit index can reach is left to the index itself.
  if (size > UINT32_MAX / 2)
    return error_set(error, "its members pass the limit of 2 GiB");
  buffer_add_bytes(&writer.file, bytes_of_text("!<arch>\n"));
  (writer.bsd ? add_bsd_index : add_gnu_index)(&writer, &symbols);
  const Strings fields = writer.bsd ? (Strings){0} : add_gnu_names(&writer, members);
  for (size_t i = 0; i < members->count; i++) {
    const NewMember *member = &members->items[i];
    fill_blanks(&writer, member);
    if (i < fields.count)
      add_gnu_member(&writer, fields.items[i], member->bytes);
    else
      add_bsd_member(&writer, member->name, member->bytes);
  }
  *archive = buffer_bytes(&writer.file);
  return true;
}
