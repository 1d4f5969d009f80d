// missing-registration: nothing on the line provides an expected name. No flag can mend that, so
// the finding says where the name is to be had, or what was perhaps meant.
#include "rules/expectation.h"
#include "rules/rules.h"

#include <dirent.h>

enum {
  MOST_SPELLINGS = 3,
  MOST_PROVIDERS = 3
};

// A private table with factories in it is as good as a registry, where the user names an entry.
static bool provides(Audit *audit, const Registration *registration, const char *name) {
  return registration_matches(audit->arena, registration, name) &&
         (registration->payload.count || survey_counts(audit->survey, registration));
}

Sightings expectation_sightings(Audit *audit, const char *name) {
  Sightings found = {0};
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace = survey_trace(audit->survey, *unit);
    if (!trace)
      continue;
    VEC_EACH (registration, &trace->registrations)
      if (provides(audit, registration, name))
        VEC_PUSH(audit->arena, &found, (Sighting){*unit, registration});
  }
  return found;
}

static bool any_provides(Audit *audit, const Sightings *sightings, const char *name) {
  VEC_EACH (sighting, sightings)
    if (provides(audit, sighting->registration, name))
      return true;
  return false;
}

bool expectation_is_met(Audit *audit, const char *name) {
  const Sightings namesakes = survey_running_as(audit->survey, name);
  return any_provides(audit, &namesakes, name) ||
         any_provides(audit, survey_running(audit->survey), name);
}

// The folders that the user names: with -L or the like, or as the place of a library.
static Strings users_folders(const Audit *audit) {
  const Command *command = audit->link->command;
  Strings folders = {0};
  VEC_EACH (folder, &command->library_folders)
    VEC_EACH (word, &command->words)
      if (word->origin == ORIGIN_USER && str_ends_with(word->text, *folder))
        strings_add_once(audit->arena, &folders, *folder);
  VEC_EACH (input, &command->inputs)
    if (input->origin == ORIGIN_USER && !input->searched && !input->script &&
        !str_ends_with(input->path, ".o"))
      strings_add_once(audit->arena, &folders, path_folder(audit->arena, input->path));
  return folders;
}

static int compare_lengths(const void *left, const void *right) {
  const char *a = *(const char *const *)left;
  const char *b = *(const char *const *)right;
  return strlen(a) != strlen(b) ? ORDER_OF(strlen(a), strlen(b)) : strcmp(a, b);
}

// Shortest first, so that of libx.so, libx.so.2 and libx.so.2.1 the one to link with is seen first.
static Strings libraries_in(Arena *arena, const char *folder) {
  Strings paths = {0};
  DIR *listing = opendir(folder);
  for (const struct dirent *entry = listing ? readdir(listing) : NULL; entry;
       entry = readdir(listing)) {
    const char *name = entry->d_name;
    if (str_ends_with(name, ".a") || str_ends_with(name, ".so") || strstr(name, ".so.") ||
        str_ends_with(name, ".lo") || str_ends_with(name, ".dylib") || str_ends_with(name, ".lib"))
      VEC_PUSH(arena, &paths, path_join(arena, folder, str_copy(arena, name)));
  }
  if (listing)
    closedir(listing);
  VEC_SORT(&paths, compare_lengths);
  return paths;
}

// Only what shares a symbol with the program can register with it.
static bool touches_program(Audit *audit, Object *object) {
  VEC_EACH (global, object_globals(object)) {
    const Unit *definer = link_bind(audit->link, NULL, global->name).unit;
    if (definer && !unit_is_toolchain(definer))
      return true;
  }
  return false;
}

// A registration in a library that is not on the line.
typedef struct Provider {
  const char *path;
  const Registration *registration;
} Provider;

typedef struct Neighbours {
  VEC(Provider) providers;
  Map seen; // the Files
} Neighbours;

static void add_object(Audit *audit, Neighbours *neighbours, const char *path, Object *object) {
  if (!object || object->kind == OBJECT_STUB || object->lto >= LTO_GCC_SLIM ||
      !object_may_register(object) || !touches_program(audit, object))
    return;
  const Trace *trace = trace_object(audit->survey->walker, object);
  VEC_EACH (registration, &trace->registrations)
    if (!registration->is_private)
      VEC_PUSH(audit->arena, &neighbours->providers, (Provider){path, registration});
}

static bool first_sight(Audit *audit, Neighbours *neighbours, const File *file) {
  void **seen =
      map_slot(audit->arena, &neighbours->seen, (const void *)&file, sizeof(const File *));
  const bool first = *seen == NULL;
  *seen = neighbours;
  return first;
}

static void add_file(Audit *audit, Neighbours *neighbours, const char *path) {
  const File *file = loader_open(audit->link->loader, path);
  if (!first_sight(audit, neighbours, file))
    return;
  if (file->kind == FILE_OBJECT)
    add_object(audit, neighbours, path, file->object);
  else if (file->kind == FILE_ARCHIVE)
    VEC_EACH (member, &file->archive->members)
      add_object(audit, neighbours, path, member_object(member));
}

// Damage in a file that the link does not use is no concern of its audit.
static const Neighbours *neighbours_of(Audit *audit) {
  if (audit->neighbours)
    return audit->neighbours;
  Neighbours *neighbours = audit->neighbours = ARENA_NEW(audit->arena, Neighbours);
  Loader *loader = audit->link->loader;
  const size_t problems = loader_problems(loader)->list.count;
  VEC_EACH (unit, &audit->link->units)
    first_sight(audit, neighbours, loader_open(loader, (*unit)->file));
  const Strings folders = users_folders(audit);
  VEC_EACH (folder, &folders) {
    const Strings paths = libraries_in(audit->arena, *folder);
    VEC_EACH (path, &paths)
      add_file(audit, neighbours, *path);
  }
  loader_problems(loader)->list.count = problems;
  return neighbours;
}

static void add_providers(Audit *audit, const char *name, Finding *finding) {
  Strings paths = {0};
  VEC_EACH (provider, &neighbours_of(audit)->providers) {
    if (paths.count == MOST_PROVIDERS || strings_contain(&paths, provider->path) ||
        !registration_matches(audit->arena, provider->registration, name))
      continue;
    VEC_PUSH(audit->arena, &paths, provider->path);
    VEC_PUSH(audit->arena, &finding->details,
             str_format(audit->arena, "%s does, but is not on the line", provider->path));
    if (paths.count > 1)
      continue;
    finding->registry = registration_registry(audit->arena, provider->registration);
    finding->remedy = (Remedy){.kind = REMEDY_ADD_LIBRARY, .path = provider->path};
  }
}

static void add_spellings(Audit *audit, const char *name, Finding *finding) {
  Strings known = {0};
  VEC_EACH (unit, &audit->link->units) {
    const Trace *trace = survey_trace(audit->survey, *unit);
    for (size_t i = 0; trace && i < trace->registrations.count; i++)
      if (!trace->registrations.items[i].is_private)
        strings_append(audit->arena, &known, &trace->registrations.items[i].texts);
  }
  const Strings nearest = str_nearest(audit->arena, name, &known, MOST_SPELLINGS);
  if (nearest.count)
    VEC_PUSH(audit->arena, &finding->details,
             str_format(audit->arena, "nearest on this line: \"%s\"",
                        strings_join(audit->arena, &nearest, "\", \"")));
}

void expectation_report_missing(Audit *audit, const char *name) {
  Finding finding = {.rule = RULE_MISSING_REGISTRATION,
                     .severity = SEVERITY_ERROR,
                     .file = audit->link->command->output,
                     .message =
                         str_format(audit->arena, "nothing on this line registers \"%s\"", name)};
  VEC_PUSH(audit->arena, &finding.names, name);
  add_providers(audit, name, &finding);
  if (finding.remedy.kind == REMEDY_NONE) {
    add_spellings(audit, name, &finding);
    finding.advice =
        "no linker flag can help: check that the file that registers it is compiled into one of "
        "these inputs, and that a registrar template is instantiated for it";
  }
  VEC_PUSH(audit->arena, &audit->findings, finding);
}

// A name that a dropped unit has is left to the dropped-* rules, which make it an error.
void rule_missing_registration(Audit *audit) {
  VEC_EACH (name, &audit->options->expected) {
    if (expectation_is_met(audit, *name))
      continue;
    if (expectation_sightings(audit, *name).count)
      VEC_PUSH(audit->arena, &audit->unmet, *name);
    else
      expectation_report_missing(audit, *name);
  }
}
