// Tracing each object of a file. With no program to say which sections are tables, one is taken for
// a table if something among the files names its bounds, or if its entries hold code.
#include "query/inventory.h"

#include "audit/survey.h"
#include "base/path.h"
#include "base/text.h"
#include "code/runtime.h"
#include "link/elf/library_finder.h"
#include "link/name_table.h"
#include "object/anchor.h"
#include "object/macho/macho.h"
#include "registration/category.h"
#include "registration/relocations.h"
#include "registration/script_table.h"

#include <fnmatch.h>

struct Inventory {
  Arena *arena;
  Loader *loader;
  const Strings *globs;
  const char *dumped;
  Scope *scope;
  Images images;
  LibraryFinder finder;
  Map libraries;    // among the files, by their names
  Map added;        // object ids
  NameTable wanted; // the archive in which a member last referred to the name
  const File *file; // being listed
};

// The registry is usually in a library that this one needs. One that is not found leaves its
// functions unknown, and registrations with them are then told by their arguments alone.
static Objects closure_of(void *context, Arena *arena, Object *image) {
  Inventory *inventory = context;
  Objects objects = {0};
  Map sought = {0};
  VEC_PUSH(arena, &objects, image);
  for (size_t i = 0; i < objects.count; i++) {
    const Object *needer = objects.items[i];
    VEC_EACH (soname, &needer->dynamic.needed) {
      if (!map_add_str(arena, &sought, *soname))
        continue;
      const char *path = image->format == FORMAT_ELF
                             ? library_finder_find(&inventory->finder, image, needer, *soname)
                             : NULL;
      Object *found = path ? loader_open(inventory->loader, path)->object
                           : map_get_str(&inventory->libraries, path_base(*soname));
      if (found && found != image)
        VEC_PUSH(arena, &objects, found);
    }
  }
  return objects;
}

Inventory *inventory_create(Arena *arena, Loader *loader, const Strings *globs,
                            const char *dumped) {
  Inventory *inventory = ARENA_NEW(arena, Inventory);
  *inventory = (Inventory){
      .arena = arena,
      .loader = loader,
      .globs = globs,
      .dumped = dumped,
      .scope = scope_for_files(arena, loader, RUNTIME_OPEN),
      .images = {.arena = arena, .dumped = dumped, .context = inventory, .closure = closure_of},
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
  if (file->kind == FILE_OBJECT && file->object->kind == OBJECT_SHARED)
    *map_slot_str(inventory->arena, &inventory->libraries,
                  path_base(file->object->dynamic.soname ? file->object->dynamic.soname
                                                         : file->path)) = file->object;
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
  return object->format == FORMAT_MACHO
             ? macho_section_could_be_table(section)
             : is_identifier(section->name) && !runtime_is_name(section->name);
}

// The symbol by which a program finds the start of the section.
static const char *start_symbol(Arena *arena, const Section *section) {
  const char *comma = strchr(section->name, ',');
  return comma ? str_format(arena, "section$start$%.*s$%s", (int)(comma - section->name),
                            section->name, comma + 1)
               : str_format(arena, "__start_%s", section->name);
}

static void trace_tables(Inventory *inventory, Arena *arena, Trace *trace) {
  const Contents *contents = object_contents(trace->object);
  for (uint32_t i = 0; i < contents->sections.count; i++) {
    const Section *section = &contents->sections.items[i];
    if ((section->kind != SECTION_DATA && section->kind != SECTION_CONSTANT) ||
        !could_be_table(trace->object, section) || section->parent != NO_INDEX ||
        section_is_instrumentation(section))
      continue;
    const bool is_walked =
        names_find(loader_names(inventory->loader), start_symbol(arena, section)) != NO_NAME;
    const size_t first = trace->registrations.count;
    trace_table(arena, inventory->scope, trace, i, section->name);
    if (!is_walked)
      trace_drop_codeless(trace, first);
  }
  if (trace->object->kind == OBJECT_RELOCATABLE)
    script_tables_of_object(arena, inventory->scope, trace, (Demand){is_wanted, inventory});
  else
    script_tables_of_image(arena, inventory->scope, trace);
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
static bool is_lost_by_consumer(Inventory *inventory, UnitFacts *facts,
                                const Registration *registration) {
  if (unit_facts_judge(facts, registration)->standing != STANDING_FACTORY)
    return false;
  // On ELF, `regaudit keep` has seen to it that a plain link brings in such a member.
  if (registration->object->format == FORMAT_ELF && object_has_anchor(registration->object))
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

// A trace does not outlive its file.
static ListedRegistration copy_of(Arena *arena, ListedRegistration listed) {
  Strings names = {0};
  VEC_EACH (name, &listed.names)
    VEC_PUSH(arena, &names, str_copy(arena, *name));
  listed.names = names;
  listed.registry = str_copy(arena, listed.registry);
  return listed;
}

// The objects of one file, each tried in a process in which nothing else has started.
typedef struct Listing {
  Inventory *inventory;
  Arena *arena;
  Runner *runner;
  ListedRegistrations *listed;
  Findings *findings;
  const Trace *unresolved; // the first
  size_t unresolved_count;
  bool has_unemulated;
} Listing;

static Job prerequisite(void *context, Object *object, Place variable) {
  return image_prerequisite(&((Inventory *)context)->images, object, variable);
}

// NULL if there is no emulator for it.
static Trace *run_member(Listing *listing, Object *object) {
  Inventory *inventory = listing->inventory;
  if (!listing->runner) {
    Space *space = space_create(listing->arena, inventory->scope, NULL, object);
    if (!space)
      return NULL;
    listing->runner = runner_create(listing->arena, space,
                                    &(RunnerOptions){.dumped = inventory->dumped,
                                                     .context = inventory,
                                                     .prerequisite = prerequisite});
  }
  if (!runner_accepts(listing->runner, object))
    return NULL;
  runner_try(listing->runner, (Job){object, NULL});
  return runner_trace(listing->runner, object);
}

static Trace *trace_of(Listing *listing, Object *object) {
  Inventory *inventory = listing->inventory;
  Trace *run = object->kind == OBJECT_RELOCATABLE ? run_member(listing, object)
               : object_contents(object)->initializers.count
                   ? image_trace(&inventory->images, object)
                   : NULL;
  Trace *trace = run ? vec_copy(listing->arena, run, 1, sizeof *run)
                     : relocations_read_object(listing->arena, inventory->scope, object);
  VEC_MOVE(listing->arena, &trace->registrations);
  categories_register(listing->arena, inventory->scope, object, &trace->registrations);
  const size_t first = trace->registrations.count;
  trace_tables(inventory, listing->arena, trace);
  if (listing->runner)
    runner_probe(listing->runner, trace, first);
  listing->has_unemulated |= trace->is_unemulated;
  if (trace_first_unresolved(trace) && listing->unresolved_count++ == 0)
    listing->unresolved = trace;
  return trace;
}

static void list_trace(Listing *listing, const Trace *trace) {
  Inventory *inventory = listing->inventory;
  UnitFacts *facts = NULL;
  VEC_EACH (registration, &trace->registrations) {
    if (!registration_is_listed(registration) ||
        !is_selected(inventory, listing->arena, registration))
      continue;
    if (trace->object->member && !facts)
      facts = unit_facts_create(
          listing->arena, trace,
          &(Surroundings){.is_wanted = is_wanted, .context = inventory, .scope = inventory->scope});
    const bool lost = facts && !registration->is_private && !registration->is_built_in &&
                      is_lost_by_consumer(inventory, facts, registration);
    VEC_PUSH(inventory->arena, listing->listed,
             copy_of(inventory->arena, registration_listed(listing->arena, registration, !lost)));
    if (lost)
      add_note(inventory->arena, &VEC_LAST(listing->listed), listing->findings);
  }
}

static void note_gaps(const Listing *listing, const File *file) {
  Arena *arena = listing->inventory->arena;
  Finding note = {.rule = RULE_INCOMPLETE_AUDIT,
                  .severity = SEVERITY_NOTE,
                  .file = file->path,
                  .message = UNEMULATED_NOTE};
  if (listing->has_unemulated)
    VEC_PUSH(arena, listing->findings, note);
  if (!listing->unresolved)
    return;
  note.member = listing->unresolved->object->member;
  note.message =
      str_format(arena, "could not tell all that this registers: an initializer %s",
                 execution_describe(listing->arena, trace_first_unresolved(listing->unresolved)));
  if (listing->unresolved_count > 1)
    VEC_PUSH(
        arena, &note.details,
        str_format(arena, "the same goes for %zu more members", listing->unresolved_count - 1));
  VEC_PUSH(arena, listing->findings, note);
}

// All are run before any is listed: a member's own container is a registry once another adds to it.
void inventory_list(Inventory *inventory, const File *file, ListedRegistrations *listed,
                    Findings *findings) {
  if (runtime_is_library(file->path))
    return;
  Listing listing = {
      .inventory = inventory, .arena = arena_create(), .listed = listed, .findings = findings};
  const Objects objects = objects_of(listing.arena, file);
  Objects candidates = {0};
  VEC_EACH (object, &objects)
    if ((*object)->kind != OBJECT_STUB && object_may_register(*object))
      VEC_PUSH(listing.arena, &candidates, *object);
  inventory->file = file;
  if (candidates.count && file->kind == FILE_ARCHIVE)
    note_wanted(inventory, &objects);
  loader_prepare_native(inventory->loader, candidates.items, candidates.count);
  VEC(const Trace *) traces = {0};
  VEC_EACH (object, &candidates)
    if (object_native(*object))
      VEC_PUSH(listing.arena, &traces, trace_of(&listing, object_native(*object)));
  VEC_EACH (trace, &traces)
    list_trace(&listing, *trace);
  note_gaps(&listing, file);
  if (listing.runner)
    runner_free(listing.runner);
  arena_free(listing.arena);
}
