// Names, symbols and relocations of x86 and x86-64 files, as libbfd reads them. Its list of symbols
// is in the order of the file, so each entry can be paired with the records that it hides.
#include "object/libbfd.h"

#include "object/coff/format.h"

typedef struct Session {
  Bytes bytes;
  bfd *file;
  asymbol **symbols;
} Session;

static const char *target_of(const CoffHeader *header) {
  const bool big = header->symbol_size == COFF_BIG_SYMBOL_SIZE;
  if (header->machine == COFF_MACHINE_AMD64)
    return header->image ? "pei-x86-64" : big ? "pe-bigobj-x86-64" : "pe-x86-64";
  if (header->machine == COFF_MACHINE_I386)
    return header->image ? "pei-i386" : big ? "pe-bigobj-i386" : "pe-i386";
  return NULL;
}

static void close_session(Session *session) {
  if (session->file)
    bfd_close(session->file);
  free(session->symbols);
}

static bool open_session(Session *session, const CoffHeader *header, const CoffTables *tables) {
  const char *target = target_of(header);
  *session = (Session){.bytes = header->file};
  session->file = target ? libbfd_open("", target, &session->bytes) : NULL;
  if (!session->file || !libbfd_is_object(session->file) ||
      bfd_count_sections(session->file) != header->section_count)
    return false;
  session->symbols = calloc((size_t)header->record_count + 1, sizeof(asymbol *));
  return session->symbols &&
         bfd_canonicalize_symtab(session->file, session->symbols) == (long)tables->symbols.count &&
         bfd_count_sections(session->file) == header->section_count;
}

// libbfd forgives a section that does not exist.
static bool read_symbol(Arena *arena, const CoffHeader *header, const asymbol *known,
                        CoffSymbol *symbol) {
  const asection *section = known->section;
  if (!known->name)
    return false;
  symbol->name = str_copy(arena, known->name);
  symbol->value = (uint32_t)known->value;
  if (bfd_is_und_section(section) || bfd_is_com_section(section))
    symbol->section = COFF_UNDEFINED;
  else if (bfd_is_abs_section(section))
    symbol->section = known->flags & BSF_DEBUGGING ? COFF_DEBUG : COFF_ABSOLUTE;
  else
    symbol->section = (int32_t)section->index + 1;
  return symbol->section != COFF_UNDEFINED ||
         coff_u16(symbol->auxiliary.data - header->symbol_size + 12) == 0;
}

bool coff_bfd_read_names(Arena *arena, const CoffHeader *header, CoffTables *tables) {
  Session session;
  bool read = open_session(&session, header, tables);
  for (asection *section = read ? session.file->sections : NULL; section; section = section->next)
    tables->section_names[section->index] = str_copy(arena, section->name);
  for (size_t i = 0; read && i < tables->symbols.count; i++)
    read = read_symbol(arena, header, session.symbols[i], &tables->symbols.items[i]);
  close_session(&session);
  return read;
}

// The addend that libbfd works out is one for its own relocator, and is of no use here.
static bool convert(Arena *arena, const Session *session, const CoffTables *tables,
                    const arelent *known, CoffRelocations *relocations) {
  const uintptr_t symbol =
      ((uintptr_t)known->sym_ptr_ptr - (uintptr_t)session->symbols) / sizeof(asymbol *);
  if (!known->howto || symbol >= tables->symbols.count)
    return false;
  VEC_PUSH(arena, relocations,
           (CoffRelocation){.offset = (uint32_t)known->address,
                            .symbol = (uint32_t)symbol,
                            .type = (uint16_t)known->howto->type});
  return true;
}

// libbfd takes such a relocation for one against the first symbol.
static bool names_auxiliary_record(const CoffHeader *header, const CoffTables *tables,
                                   Bytes records) {
  for (size_t at = 0; at < records.size; at += COFF_RELOCATION_SIZE) {
    const uint32_t record = coff_u32(records.data + at + 4);
    if (record < header->record_count && tables->symbol_of_record[record] == NO_INDEX)
      return true;
  }
  return false;
}

static bool read_section(Arena *arena, const Session *session, const CoffHeader *header,
                         CoffTables *tables, asection *section) {
  const Bytes records = coff_section(header, section->index).relocations;
  const size_t count = records.size / COFF_RELOCATION_SIZE;
  if (count != section->reloc_count || names_auxiliary_record(header, tables, records))
    return false;
  arelent **known = calloc(count + 1, sizeof(arelent *));
  bool read = known && bfd_canonicalize_reloc(session->file, section, known, session->symbols) ==
                           (long)count;
  for (size_t i = 0; read && i < count; i++)
    read = convert(arena, session, tables, known[i], &tables->relocations[section->index]);
  free(known);
  return read;
}

bool coff_bfd_read_relocations(Arena *arena, const CoffHeader *header, CoffTables *tables) {
  Session session;
  bool read = open_session(&session, header, tables);
  tables->relocations = ARENA_ARRAY(arena, CoffRelocations, header->section_count);
  for (asection *at = read ? session.file->sections : NULL; at && read; at = at->next)
    if (!(coff_section(header, at->index).flags & COFF_DISCARDABLE))
      read = read_section(arena, &session, header, tables, at);
  close_session(&session);
  return read;
}
