// Binary files. Whatever a reader accepts must keep the promises of object/object.h, on which every
// later stage relies without checking.
#include "target.h"

#include "object/describe.h"
#include "object/loader.h"

enum {
  MOST_QUESTIONS = 200 // about lines and names, for each object
};

static void check_place(const Contents *contents, Place place) {
  REQUIRE(place.section == NO_INDEX || place.section < contents->sections.count);
}

static void check_references(Object *object, const Contents *contents, uint32_t section) {
  const uint64_t size = contents->sections.items[section].size;
  for (uint64_t offset = 0; offset < size && offset < 64; offset += 8)
    object_reference_at(object, (Place){section, offset});
  const References *references = object_references(object, section);
  VEC_EACH (reference, references) {
    REQUIRE(reference == references->items || reference[-1].offset <= reference->offset);
    REQUIRE(reference->symbol < contents->symbols.count ||
            (reference->symbol == NO_INDEX && object->kind != OBJECT_RELOCATABLE));
    REQUIRE(object_reference_at(object, (Place){section, reference->offset}));
  }
}

static void check_sections(Object *object, const Contents *contents) {
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    REQUIRE(strlen(section->name) < SIZE_MAX);
    REQUIRE(section->bytes.size <= section->size);
    REQUIRE(section->group == NO_INDEX || section->group < contents->groups.count);
    check_place(contents, (Place){section->parent, 0});
    check_references(object, contents, i);
    Place place;
    if (object_place_of(object, section->address, &place))
      check_place(contents, place);
  }
  VEC_EACH (group, &contents->groups) {
    REQUIRE(strlen(group->signature) < SIZE_MAX);
    VEC_EACH (section, &group->sections)
      REQUIRE(*section < contents->sections.count);
  }
}

static void ask_about(Arena *arena, Object *object, uint32_t index) {
  const Contents *contents = object_contents(object);
  const Symbol *symbol = &contents->symbols.items[index];
  demangle(arena, object_plain_name(object, symbol->name), DETAIL_SIGNATURE);
  object_symbol_line(object, index);
  object_code_line(object, symbol->place);
  const uint32_t covering = object_symbol_at(object, symbol->place);
  REQUIRE(covering == NO_INDEX || covering < contents->symbols.count);
  Extent function;
  if (object_function_at(object, symbol->place, &function))
    REQUIRE(function.start.section == symbol->place.section);
}

static void check_symbols(Arena *arena, Object *object, const Contents *contents) {
  const Globals *globals = object_globals(object);
  VEC_EACH (global, globals) {
    REQUIRE(global->name != NO_NAME && global->name < names_limit(loader_names(object->loader)));
    REQUIRE(global->symbol == NO_INDEX || global->symbol < contents->symbols.count);
  }
  for (uint32_t i = 0; i < contents->symbols.count; i++) {
    const Symbol *symbol = &contents->symbols.items[i];
    REQUIRE(symbol->name && (symbol->global == NO_INDEX || symbol->global < globals->count));
    check_place(contents, symbol->place);
    if (i < MOST_QUESTIONS)
      ask_about(arena, object, i);
  }
}

static void check_object(Arena *arena, Object *object) {
  if (!object)
    return;
  object_may_register(object);
  const Contents *contents = object_contents(object);
  check_sections(object, contents);
  check_symbols(arena, object, contents);
  VEC_EACH (initializer, &contents->initializers) {
    REQUIRE(initializer->entry.section < contents->sections.count);
    REQUIRE(initializer->symbol == NO_INDEX || initializer->symbol < contents->symbols.count);
    check_place(contents, initializer->function);
    Extent function;
    object_function_at(object, initializer->function, &function);
  }
  REQUIRE(!object->damaged || loader_problems(object->loader)->list.count);
}

void fuzz_binary(Arena *arena, Bytes input) {
  Loader *loader = loader_create(NULL);
  const File *file = loader_open_bytes(loader, "input", input);
  REQUIRE(file->object || file->archive || file->failure);
  check_object(arena, file->object);
  if (file->archive) {
    const ArchiveIndex *index = archive_index(file->archive);
    VEC_EACH (entry, index)
      REQUIRE(entry->member < file->archive->members.count);
    VEC_EACH (member, &file->archive->members)
      check_object(arena, member_object(member));
  }
  loader_free(loader);
}

void fuzz_symbol(Arena *arena, Bytes input) {
  const char *name = str_copy_n(arena, (const char *)input.data, input.size);
  REQUIRE(strlen(demangle(arena, name, DETAIL_NAME)) < SIZE_MAX);
  REQUIRE(strlen(demangle(arena, name, DETAIL_SIGNATURE)) < SIZE_MAX);
}
