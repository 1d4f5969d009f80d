// The archive and ELF readers against libbfd, on the toolchain's own libraries: every member, every
// symbol and every relocation.
#include "object/libbfd.h"

#include "workshop.h"

#include "base/map.h"

typedef struct Pair {
  Workshop *shop;
  Object *ours;
  const Contents *contents;
  bfd *theirs;
  asymbol **symbols; // without the empty first entry of an ELF table
  size_t compared;
} Pair;

static void compare_symbol(const Pair *pair, const Symbol *ours, const asymbol *theirs) {
  if (ours->type != TYPE_SECTION)
    assert_string_equal(ours->name,
                        str_copy_n(pair->shop->arena, theirs->name, strcspn(theirs->name, "@")));
  assert_int_equal(ours->definition == SYMBOL_UNDEFINED, bfd_is_und_section(theirs->section));
  assert_int_equal(ours->definition == SYMBOL_COMMON, bfd_is_com_section(theirs->section));
  // An assembler puts a group's signature in the group's own section, which the model leaves out.
  assert_int_equal(ours->definition == SYMBOL_ABSOLUTE,
                   bfd_is_abs_section(theirs->section) || theirs->section->flags & SEC_GROUP);
  assert_int_equal(ours->binding == BINDING_LOCAL, (theirs->flags & BSF_LOCAL) != 0);
  assert_int_equal(ours->binding == BINDING_WEAK, (theirs->flags & BSF_WEAK) != 0);
  assert_int_equal(ours->binding == BINDING_UNIQUE, (theirs->flags & BSF_GNU_UNIQUE) != 0);
  assert_int_equal(ours->type == TYPE_THREAD_LOCAL, (theirs->flags & BSF_THREAD_LOCAL) != 0);
  assert_int_equal(ours->global != NO_INDEX, ours->binding != BINDING_LOCAL);
  if (ours->definition != SYMBOL_DEFINED)
    return;
  assert_string_equal(pair->contents->sections.items[ours->place.section].name,
                      theirs->section->name);
  if (ours->type != TYPE_THREAD_LOCAL || pair->ours->kind == OBJECT_RELOCATABLE)
    assert_int_equal(ours->place.offset, theirs->value);
}

static void compare_symbols(Pair *pair, bool dynamic) {
  const long size = dynamic ? bfd_get_dynamic_symtab_upper_bound(pair->theirs)
                            : bfd_get_symtab_upper_bound(pair->theirs);
  pair->symbols = arena_alloc(pair->shop->arena, (size_t)size, 1);
  const long count = dynamic ? bfd_canonicalize_dynamic_symtab(pair->theirs, pair->symbols)
                             : bfd_canonicalize_symtab(pair->theirs, pair->symbols);
  assert_in_range(count,
                  dynamic || !pair->contents->symbols.count ? 0 : pair->contents->symbols.count - 1,
                  pair->contents->symbols.count);
  for (long i = 0; i < count; i++, pair->compared++)
    compare_symbol(pair, &pair->contents->symbols.items[i + 1], pair->symbols[i]);
}

static void compare_relocation(Pair *pair, Place place, const arelent *theirs) {
  const References found = object_references_in(pair->ours, (Extent){place, 1});
  assert_int_equal(found.count, 1);
  const Reference *ours = found.items;
  pair->compared++;
  assert_int_equal(ours->addend, theirs->addend);
  if (ours->symbol == NO_INDEX)
    assert_true(bfd_is_abs_section((*theirs->sym_ptr_ptr)->section));
  else
    assert_string_equal(pair->symbols[ours->symbol - 1]->name, (*theirs->sym_ptr_ptr)->name);
  if (ours->kind != REFERENCE_THREAD_LOCAL && ours->kind != REFERENCE_OTHER)
    assert_int_equal(ours->kind == REFERENCE_RELATIVE || ours->kind == REFERENCE_CALL ||
                         ours->kind == REFERENCE_SLOT,
                     theirs->howto->pc_relative);
}

static void compare_section(Pair *pair, uint32_t index, asection *theirs) {
  const Section *ours = &pair->contents->sections.items[index];
  assert_string_equal(ours->name, theirs->name);
  assert_int_equal(ours->size, theirs->size);
  assert_int_equal(ours->kind == SECTION_CODE, (theirs->flags & SEC_CODE) != 0);
  arelent **relocations =
      arena_alloc(pair->shop->arena, (size_t)bfd_get_reloc_upper_bound(pair->theirs, theirs), 1);
  const long count = bfd_canonicalize_reloc(pair->theirs, theirs, relocations, pair->symbols);
  assert_int_equal(object_references(pair->ours, index)->count, count);
  for (long i = 0; i < count; i++)
    compare_relocation(pair, (Place){index, relocations[i]->address}, relocations[i]);
}

static size_t compare_member(Workshop *shop, Member *member, bfd *theirs) {
  assert_string_equal(member->name, bfd_get_filename(theirs));
  assert_true(bfd_check_format(theirs, bfd_object));
  Pair pair = {shop, member_object(member), object_contents(member->object), theirs, NULL, 0};
  compare_symbols(&pair, false);
  Map by_position = {0};
  for (asection *section = theirs->sections; section; section = section->next)
    if (section->size && section->flags & SEC_LOAD)
      *map_slot(shop->arena, &by_position, &section->filepos, sizeof section->filepos) = section;
  for (uint32_t i = 0; i < pair.contents->sections.count; i++) {
    const Section *ours = &pair.contents->sections.items[i];
    if (ours->kind == SECTION_OTHER || !ours->bytes.size)
      continue;
    const file_ptr position = ours->bytes.data - pair.ours->bytes.data;
    asection *section = map_get(&by_position, &position, sizeof position);
    assert_non_null(section);
    compare_section(&pair, i, section);
  }
  return pair.compared;
}

static const char *library_path(Workshop *shop, const char *name) {
  return shell(shop, "printf %%s \"$(gcc -print-file-name=%s)\"", name);
}

static void compare_index(Archive *ours, bfd *theirs) {
  const ArchiveIndex *index = archive_index(ours);
  carsym *entry = NULL;
  symindex at = BFD_NO_MORE_SYMBOLS;
  VEC_EACH (each, index) {
    at = bfd_get_next_mapent(theirs, at, &entry);
    assert_string_equal(names_text(loader_names(ours->loader), each->name), entry->name);
    assert_int_equal(ours->members.items[each->member].offset, entry->file_offset);
  }
  assert_true(bfd_get_next_mapent(theirs, at, &entry) == BFD_NO_MORE_SYMBOLS);
}

static void compare_archive(Workshop *shop, const char *name) {
  const char *path = library_path(shop, name);
  Archive *ours = loader_open(shop->loader, path)->archive;
  bfd *theirs = bfd_openr(path, NULL);
  assert_true(ours && theirs && bfd_check_format(theirs, bfd_archive));
  compare_index(ours, theirs);
  size_t compared = 0;
  bfd *member = NULL;
  VEC_EACH (each, &ours->members) {
    member = bfd_openr_next_archived_file(theirs, member);
    assert_non_null(member_object(each));
    compared += compare_member(shop, each, member);
  }
  assert_null(bfd_openr_next_archived_file(theirs, member));
  assert_true(compared > 10000);
  bfd_close(theirs);
}

static void compare_library(Workshop *shop, const char *name) {
  const char *path = library_path(shop, name);
  Object *ours = open_object(shop, path);
  Pair pair = {shop, ours, object_contents(ours), bfd_openr(path, NULL), NULL, 0};
  assert_true(pair.theirs && bfd_check_format(pair.theirs, bfd_object));
  compare_symbols(&pair, true);
  arelent **relocations =
      arena_alloc(shop->arena, (size_t)bfd_get_dynamic_reloc_upper_bound(pair.theirs), 1);
  const long count = bfd_canonicalize_dynamic_reloc(pair.theirs, relocations, pair.symbols);
  for (long i = 0; i < count; i++) {
    Place place = {0};
    assert_true(object_place_of(ours, relocations[i]->address, &place));
    compare_relocation(&pair, place, relocations[i]);
  }
  assert_true(pair.compared > 1000);
  bfd_close(pair.theirs);
}

static void archives_read_as_libbfd_reads_them(void **state) {
  compare_archive(*state, "libc.a");
  compare_archive(*state, "libstdc++.a");
  assert_string_equal(problems_of(*state), "");
}

static void shared_libraries_read_as_libbfd_reads_them(void **state) {
  compare_library(*state, "libc.so.6");
  compare_library(*state, "libstdc++.so.6");
  assert_string_equal(problems_of(*state), "");
}

int main(void) {
  bfd_init();
  const struct CMUnitTest tests[] = {
      WORKSHOP_TEST(archives_read_as_libbfd_reads_them),
      WORKSHOP_TEST(shared_libraries_read_as_libbfd_reads_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
