// Tracing each object of a file. With no program to say which sections are tables, one is taken for
// a table if something among the files names its bounds, or if its entries hold code.
#include "query/inventory.h"

#include "audit/survey.h"
#include "base/text.h"
#include "link/elf/library_finder.h"
#include "link/name_table.h"
#include "object/macho/macho.h"

#include <fnmatch.h>

typedef VEC(Object *) Objects;

struct Inventory {
  Arena *arena;
  Loader *loader;
  const Strings *globs;
  Scope *scope;
  LibraryFinder finder;
  Map added;        // object ids
  Map sought;       // sonames
  NameTable wanted; // the archive in which a member last referred to the name
  const File *file; // being listed
};

Inventory *inventory_create(Arena *arena, Loader *loader, const Strings *globs) {
  Inventory *inventory = ARENA_NEW(arena, Inventory);
  *inventory = (Inventory){.arena = arena,
                           .loader = loader,
                           .globs = globs,
                           .scope = scope_for_files(arena, loader, RUNTIME_OPAQUE),
                           .finder = {.arena = arena, .loader = loader, .sysroot = ""},
                           .wanted = {.arena = arena, .record_size = sizeof(const File *)}};
  return inventory;
}

static Objects objects_of(Arena *arena, const File *file) {
  Objects objects = {0};
  if (file->kind == FILE_OBJECT)
    VEC_PUSH(arena, &objects, file->object);
  else
    VEC_EACH (member, &file->archive->members)
      if (member_object(member))
        VEC_PUSH(arena, &objects, member_object(member));
  return objects;
}

static void add_object(Inventory *inventory, Object *object) {
  void **slot = map_slot(inventory->arena, &inventory->added, &object->id, sizeof object->id);
  if (!*slot)
    scope_add_object(inventory->scope, object);
  *slot = object;
}

void inventory_add(Inventory *inventory, const File *file) {
  const Objects objects = objects_of(inventory->arena, file);
  VEC_EACH (object, &objects)
    add_object(inventory, *object);
}

// The registry is usually in a library that this one needs. One that is not found leaves its
// functions unknown, and registrations with them are then told by their arguments alone.
static void add_dependencies(Inventory *inventory, Object *image) {
  Objects needers = {0};
  if (image->format == FORMAT_ELF && image->dynamic.needed.count)
    VEC_PUSH(inventory->arena, &needers, image);
  for (size_t i = 0; i < needers.count; i++) {
    const Object *needer = needers.items[i];
    VEC_EACH (soname, &needer->dynamic.needed) {
      if (runtime_is_library(*soname) ||
          !map_add_str(inventory->arena, &inventory->sought, *soname))
        continue;
      const char *path = library_finder_find(&inventory->finder, image, needer, *soname);
      if (!path)
        continue;
      VEC_PUSH(inventory->arena, &needers, loader_open(inventory->loader, path)->object);
      add_object(inventory, VEC_LAST(&needers));
    }
  }
}

static void note_wanted(Inventory *inventory, const Objects *objects) {
  VEC_EACH (object, objects)
    VEC_EACH (global, object_globals(*object))
      if (global->definition == SYMBOL_UNDEFINED && global->binding != BINDING_WEAK)
        *(const File **)name_table_at(&inventory->wanted, global->name) = inventory->file;
}

static bool is_wanted(void *context, Name name) {
  const Inventory *inventory = context;
  const File *const *file = name_table_find(&inventory->wanted, name);
  return file && *file == inventory->file;
}

static bool is_identifier(const char *name) {
  return name[0] != '\0' && name[strspn(name, ASCII_ALPHANUMERICS "_")] == '\0';
}

static bool could_be_table(const Object *object, const Section *section) {
  return object->format == FORMAT_MACHO ? macho_section_could_be_table(section)
                                        : is_identifier(section->name);
}

// The symbol by which a program finds the start of the section.
static const char *start_symbol(Arena *arena, const Section *section) {
  const char *comma = strchr(section->name, ',');
  return comma ? str_format(arena, "section$start$%.*s$%s", (int)(comma - section->name),
                            section->name, comma + 1)
               : str_format(arena, "__start_%s", section->name);
}

static void trace_tables(const Inventory *inventory, Walker *walker, Trace *trace) {
  const Contents *contents = object_contents(trace->object);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if ((section->kind != SECTION_DATA && section->kind != SECTION_CONSTANT) ||
        !could_be_table(trace->object, section) || section->parent != NO_INDEX ||
        section_is_instrumentation(section))
      continue;
    const bool is_walked = names_find(loader_names(inventory->loader),
                                      start_symbol(walker->arena, section)) != NO_NAME;
    const size_t first = trace->registrations.count;
    trace_table(walker, trace, i, section->name);
    size_t count = first;
    for (size_t entry = first; entry < trace->registrations.count; entry++)
      if (is_walked || trace->registrations.items[entry].payload.count)
        trace->registrations.items[count++] = trace->registrations.items[entry];
    trace->registrations.count = count;
  }
}

static bool is_selected(const Inventory *inventory, Arena *arena,
                        const Registration *registration) {
  if (!inventory->globs->count)
    return true;
  const Strings names = registration_names(arena, registration);
  const char *title = strings_join(arena, &registration->texts, ".");
  VEC_EACH (glob, inventory->globs) {
    if (registration_matches(arena, registration, *glob) ||
        (*title && fnmatch(*glob, title, 0) == 0))
      return true;
    VEC_EACH (name, &names)
      if (fnmatch(*glob, *name, 0) == 0)
        return true;
  }
  return false;
}

// Another member may bring it in, so it is certain to be lost only if none refers to it.
static bool is_lost_by_consumer(Inventory *inventory, Purpose *purpose,
                                const Registration *registration) {
  if (purpose_judge(purpose, registration) != STANDING_FACTORY)
    return false;
  VEC_EACH (global, object_globals(registration->object))
    if (global->definition == SYMBOL_DEFINED && global->binding == BINDING_STRONG &&
        is_wanted(inventory, global->name))
      return false;
  return true;
}

static void add_note(Arena *arena, const ListedRegistration *lost, Findings *findings) {
  if (!findings->count || VEC_LAST(findings).rule != RULE_DROPPED_MEMBER ||
      VEC_LAST(findings).member != lost->member)
    VEC_PUSH(
        arena, findings,
        (Finding){
            .rule = RULE_DROPPED_MEMBER,
            .severity = SEVERITY_NOTE,
            .file = lost->file,
            .member = lost->member,
            .registry = lost->registry,
            .source = lost->source,
            .message =
                "a consumer loses this member unless it refers to it or links the archive whole"});
  strings_append(arena, &VEC_LAST(findings).names, &lost->names);
}

// What a walk finds is in the walker's arena, which does not outlive the file.
static ListedRegistration copy_of(Arena *arena, ListedRegistration listed) {
  Strings names = {0};
  VEC_EACH (name, &listed.names)
    VEC_PUSH(arena, &names, str_copy(arena, *name));
  listed.names = names;
  listed.registry = str_copy(arena, listed.registry);
  return listed;
}

static void list_object(Inventory *inventory, Walker *walker, Object *object,
                        ListedRegistrations *listed, Findings *findings) {
  Trace *trace = trace_object(walker, object);
  trace_tables(inventory, walker, trace);
  if (trace->incomplete)
    problems_add(loader_problems(inventory->loader), object->file, object->member,
                 "an initializer is too long to follow to its end");
  Purpose *purpose = NULL;
  VEC_EACH (registration, &trace->registrations) {
    if (!is_selected(inventory, walker->arena, registration) ||
        (registration->is_private && !trace_is_open_registry(walker, registration)))
      continue;
    if (object->member && !purpose)
      purpose = purpose_create(walker->arena, trace,
                               &(Surroundings){.is_wanted = is_wanted, .context = inventory});
    const bool lost = purpose && is_lost_by_consumer(inventory, purpose, registration);
    VEC_PUSH(inventory->arena, listed,
             copy_of(inventory->arena, registration_listed(walker->arena, registration, !lost)));
    if (lost)
      add_note(inventory->arena, &VEC_LAST(listed), findings);
  }
}

void inventory_list(Inventory *inventory, const File *file, ListedRegistrations *listed,
                    Findings *findings) {
  if (runtime_is_library(file->path))
    return;
  Arena *scratch = arena_create();
  Walker *walker = walker_create(scratch, inventory->scope);
  const Objects objects = objects_of(scratch, file);
  Objects candidates = {0};
  VEC_EACH (object, &objects)
    if ((*object)->kind != OBJECT_STUB && object_may_register(*object))
      VEC_PUSH(scratch, &candidates, *object);
  inventory->file = file;
  if (candidates.count && file->kind == FILE_ARCHIVE)
    note_wanted(inventory, &objects);
  loader_prepare_native(inventory->loader, candidates.items, candidates.count);
  VEC_EACH (object, &candidates) {
    add_dependencies(inventory, *object);
    if (object_native(*object))
      list_object(inventory, walker, object_native(*object), listed, findings);
  }
  walker_rest(walker);
  arena_free(scratch);
}
