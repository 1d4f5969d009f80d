// Listing and opening the neighbours once, and asking each about a name.
#include "audit/neighbours.h"

#include "audit/nearby.h"
#include "audit/survey.h"
#include "audit/symbol_name.h"

typedef struct Neighbour {
  const char *path;
  Object *object;  // the library, or one member of it
  bool is_at_home; // a member of an archive around a linked program
  bool is_traced;
  const Trace *trace;
} Neighbour;

typedef struct Neighbours {
  VEC(Neighbour) list;
  Map seen; // the Files
} Neighbours;

// Only what shares a symbol with the program can register with it. But a stripped program has lost
// the symbols that it shared with its archives.
static bool touches_program(Audit *audit, const Neighbour *neighbour) {
  if (neighbour->is_at_home)
    return true;
  VEC_EACH (global, object_globals(neighbour->object)) {
    const Unit *definer = link_bind(audit->link, NULL, global->name).unit;
    if (definer && !unit_is_toolchain(definer))
      return true;
  }
  return false;
}

static bool first_sight(Audit *audit, Neighbours *neighbours, const File *file) {
  return map_add(audit->arena, &neighbours->seen, (const void *)&file, sizeof(const File *));
}

static void add_file(Audit *audit, Neighbours *neighbours, const char *path, bool is_home) {
  const File *file = loader_open(audit->link->loader, path);
  if (!first_sight(audit, neighbours, file))
    return;
  if (file->kind == FILE_OBJECT)
    VEC_PUSH(audit->arena, &neighbours->list, (Neighbour){.path = path, .object = file->object});
  else if (file->kind == FILE_ARCHIVE)
    VEC_EACH (member, &file->archive->members)
      if (member_object(member))
        VEC_PUSH(audit->arena, &neighbours->list,
                 (Neighbour){.path = path, .object = member_object(member), .is_at_home = is_home});
}

static Neighbours *neighbours_of(Audit *audit) {
  if (audit->neighbours)
    return audit->neighbours;
  audit->neighbours = ARENA_NEW(audit->arena, Neighbours);
  const char *last = NULL;
  VEC_EACH (unit, &audit->link->units) {
    if ((*unit)->file != last)
      first_sight(audit, audit->neighbours, loader_open(audit->link->loader, (*unit)->file));
    last = (*unit)->file;
  }
  const NearbyFolders folders = nearby_folders(audit->arena, audit->link);
  VEC_EACH (folder, &folders) {
    const Strings paths = nearby_libraries(audit->arena, folder->path);
    VEC_EACH (path, &paths)
      add_file(audit, audit->neighbours, *path, folder->is_home);
  }
  return audit->neighbours;
}

static const Trace *trace_of(Audit *audit, Neighbour *neighbour) {
  Object *object = neighbour->object;
  if (!neighbour->is_traced && object->kind != OBJECT_STUB && object_may_register(object) &&
      touches_program(audit, neighbour) && object_native(object))
    neighbour->trace = startup_trace_stranger(audit->survey->startup, object_native(object));
  neighbour->is_traced = true;
  return neighbour->trace;
}

static Strings registered_by(Audit *audit, Neighbour *neighbour, const NameSet *names) {
  Strings found = {0};
  const Trace *trace = trace_of(audit, neighbour);
  for (size_t i = 0; trace && i < trace->registrations.count; i++) {
    const Registration *registration = &trace->registrations.items[i];
    if (registration->is_private)
      continue;
    const Strings matches = name_set_matches(audit->arena, names, registration);
    strings_append(audit->arena, &found, &matches);
  }
  return found;
}

static Strings defined_by(Audit *audit, Neighbour *neighbour, const NameSet *names) {
  Strings found = {0};
  VEC_EACH (name, &names->names)
    if (object_find_definition(audit->arena, neighbour->object, *name))
      VEC_PUSH(audit->arena, &found, *name);
  return found;
}

static void add_path(Arena *arena, Map *paths_by_name, const char *name, const char *path) {
  void **slot = map_slot_str(arena, paths_by_name, name);
  Strings *paths = *slot ? *slot : ARENA_NEW(arena, Strings);
  *slot = paths;
  if (!paths->count || VEC_LAST(paths) != path)
    VEC_PUSH(arena, paths, path);
}

// A linked program may have other members of the same archive.
static const char *path_to_show(const Audit *audit, const Neighbour *neighbour) {
  const char *member = neighbour->object->member;
  return member && link_image(audit->link)
             ? str_format(audit->arena, "%s(%s)", neighbour->path, member)
             : neighbour->path;
}

typedef Strings (*Question)(Audit *audit, Neighbour *neighbour, const NameSet *names);

// Damage in a file that the link does not use is no concern of its audit.
static Map search(Audit *audit, Question ask, const NameSet *names) {
  Problems *problems = loader_problems(audit->link->loader);
  const size_t known = problems->list.count;
  Map paths_by_name = {0};
  Neighbours *neighbours = neighbours_of(audit);
  VEC_EACH (neighbour, &neighbours->list) {
    const Strings found = ask(audit, neighbour, names);
    VEC_EACH (name, &found)
      add_path(audit->arena, &paths_by_name, *name, path_to_show(audit, neighbour));
  }
  problems->list.count = known;
  return paths_by_name;
}

Map neighbours_registering(Audit *audit, const NameSet *names) {
  return search(audit, registered_by, names);
}

NearbyRegistrations neighbours_registrations(Audit *audit) {
  (void)neighbours_registering(audit, &(NameSet){0}); // which traces each
  NearbyRegistrations all = {0};
  VEC_EACH (neighbour, &audit->neighbours->list)
    if (neighbour->trace)
      VEC_EACH (registration, &neighbour->trace->registrations)
        VEC_PUSH(audit->arena, &all, (NearbyRegistration){neighbour->path, registration});
  return all;
}

Strings neighbours_defining(Audit *audit, const char *name) {
  NameSet names = {0};
  name_set_add(audit->arena, &names, name);
  const Map paths_by_name = search(audit, defined_by, &names);
  const Strings *paths = map_get_str(&paths_by_name, name);
  return paths ? *paths : (Strings){0};
}
