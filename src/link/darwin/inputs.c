// Goes through the line, and then the libraries that objects ask for themselves (autolinking). What
// an option forces is taken at once; everything else is offered to the linker's own algorithm.
#include "link/darwin/state.h"

static const char CLASS_PREFIX[] = "_OBJC_CLASS_$_";

static void refuse(Darwin *darwin, const char *path, const char *why) {
  problems_add(&darwin->link->problems, path, NULL, "%s", why);
  VEC_PUSH(darwin->arena, &darwin->refusals, (Fault){.kind = FAULT_REFUSED, .subject = path});
}

static Unit *unit_at(const Darwin *darwin, const DarwinMention *mention, uint32_t index) {
  return darwin->link->units.items[mention->source->first + index];
}

static DarwinMention *add_mention(Darwin *darwin, const Input *input, Source *source,
                                  Linkage linkage) {
  DarwinMention *mention = ARENA_NEW(darwin->arena, DarwinMention);
  *mention = (DarwinMention){.input = input,
                             .source = source,
                             .linkage = linkage,
                             .position = (uint32_t)darwin->mentions.count,
                             .taken = ARENA_ARRAY(darwin->arena, bool, source->count)};
  VEC_PUSH(darwin->arena, &darwin->mentions, mention);
  return mention;
}

static bool accepts_archive(Darwin *darwin, const Archive *archive, const char *path) {
  if (archive->members.count == 0)
    return true;
  if (!darwin->linker->reads_any_archive &&
      (archive->thin || (archive->has_index && !archive->bsd))) {
    problems_add(&darwin->link->problems, path, NULL,
                 "ld64 ignores GNU and thin archives; make it with llvm-ar --format=darwin");
    return false;
  }
  if (!archive->has_index)
    refuse(darwin, path, "the archive has no index; run ranlib on it");
  return archive->has_index;
}

static bool accepts_library(Darwin *darwin, const Object *library, const char *path) {
  const Command *command = darwin->link->command;
  if (!macho_suits(library, command->architecture)) {
    problems_add(&darwin->link->problems, path, NULL,
                 "it is not built for %s, so the linker ignores it", command->architecture);
    return false;
  }
  return command->output_kind != OUTPUT_RELOCATABLE && !darwin->options->static_output;
}

static DarwinMention *open_input(Darwin *darwin, const Input *input, Linkage linkage) {
  *map_slot_str(darwin->arena, &darwin->paths, input->path) = darwin;
  Source *source = link_source(darwin->link, input->path, input, FORMAT_MACHO);
  if (!source)
    return NULL;
  const File *file = source->file;
  if (file->archive && !accepts_archive(darwin, file->archive, input->path))
    return NULL;
  if (file->object && file->object->kind != OBJECT_RELOCATABLE) {
    if (!accepts_library(darwin, file->object, input->path))
      return NULL;
    darwin_note_library(darwin, darwin->link->units.items[source->first]);
  }
  return add_mention(darwin, input, source, linkage);
}

static bool is_ignored_repeat(const Darwin *darwin, const DarwinInput *named) {
  return named->repeats &&
         (darwin->link->command->linker.kind == LINKER_LD64 ||
          loader_open(darwin->link->loader, named->repeats->path)->kind == FILE_ARCHIVE);
}

void darwin_open_line(Darwin *darwin) {
  const Command *command = darwin->link->command;
  VEC_EACH (input, &command->inputs) {
    const DarwinInput *named = darwin_input(command, input);
    if (!is_ignored_repeat(darwin, named))
      open_input(darwin, input, named->linkage);
  }
}

static bool names_class(const Darwin *darwin, Name name) {
  return str_starts_with(names_text(darwin->names, name), CLASS_PREFIX);
}

static bool has_runtime_metadata(const Unit *unit) {
  const Object *object = unit_object(unit);
  return object && (object->format == FORMAT_MACHO || object->lto == LTO_BITCODE) &&
         object->kind == OBJECT_RELOCATABLE && macho_has_runtime_metadata(object);
}

bool darwin_is_objc_member(const Unit *unit) {
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals)
    if (global->definition != SYMBOL_UNDEFINED &&
        str_starts_with(names_text(loader_names(unit_object(unit)->loader), global->name),
                        CLASS_PREFIX))
      return true;
  return has_runtime_metadata(unit);
}

// Classes are found through the index. A category has no symbol, so every member is opened for it.
static void take_objc_members(Darwin *darwin, DarwinMention *mention) {
  const ArchiveIndex *index = archive_index(mention->source->file->archive);
  VEC_EACH (entry, index)
    if (names_class(darwin, entry->name))
      darwin->linker->take(darwin, mention, unit_at(darwin, mention, entry->member),
                           (Reason){REASON_OPTION, NULL, entry->name});
  for (uint32_t i = 0; i < mention->source->count; i++)
    if (!mention->taken[i] && has_runtime_metadata(unit_at(darwin, mention, i)))
      darwin->linker->take(darwin, mention, unit_at(darwin, mention, i),
                           (Reason){REASON_OPTION, NULL, darwin_name(darwin, "-ObjC")});
}

static void read_archive(Darwin *darwin, DarwinMention *mention) {
  if (mention->input->whole_archive) {
    for (uint32_t i = 0; i < mention->source->count; i++)
      darwin->linker->take(darwin, mention, unit_at(darwin, mention, i),
                           (Reason){.kind = REASON_WHOLE_ARCHIVE});
    return;
  }
  if (darwin->options->objc && !mention->autolinked)
    take_objc_members(darwin, mention);
  const ArchiveIndex *index = archive_index(mention->source->file->archive);
  VEC_EACH (entry, index)
    darwin->linker->add_candidate(
        darwin, entry->name,
        (LibrarySymbol){mention, unit_at(darwin, mention, entry->member), NULL, NULL});
}

static void read_object(Darwin *darwin, DarwinMention *mention, Unit *unit) {
  if (!mention->input->lazy_range || darwin->options->all_load) {
    darwin->linker->take(darwin, mention, unit, (Reason){.kind = REASON_ON_THE_LINE});
    return;
  }
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals)
    if (global->definition != SYMBOL_UNDEFINED)
      darwin->linker->add_candidate(darwin, global->name,
                                    (LibrarySymbol){mention, unit, NULL, NULL});
  if (darwin->options->objc && darwin_is_objc_member(unit))
    darwin->linker->take(darwin, mention, unit,
                         (Reason){REASON_OPTION, NULL, darwin_name(darwin, "-ObjC")});
}

static void read_mention(Darwin *darwin, DarwinMention *mention) {
  if (mention->source->file->archive)
    read_archive(darwin, mention);
  else if (unit_is_shared(unit_at(darwin, mention, 0)))
    darwin_add_library(darwin, mention);
  else
    read_object(darwin, mention, unit_at(darwin, mention, 0));
}

void darwin_read_line(Darwin *darwin) {
  const size_t count = darwin->mentions.count;
  for (size_t i = 0; i < count; i++)
    read_mention(darwin, darwin->mentions.items[i]);
}

// A library that is not found is no error: the option is a hint.
static void read_autolink(Darwin *darwin, const DarwinInput *named) {
  const DarwinOptions *options = darwin->options;
  if (!darwin_may_search(darwin, named->name, darwin_search_cost(darwin->link->command, named)))
    return;
  const char *path = darwin_find(darwin->arena, darwin->link->command, named);
  if (!path || map_get_str(&darwin->paths, path))
    return;
  Input *input = ARENA_NEW(darwin->arena, Input);
  *input =
      (Input){.path = path,
              .whole_archive = (options->all_load && darwin->linker->loads_autolinks_whole) ||
                               (options->force_load_swift && str_starts_with(named->name, "swift")),
              .as_needed = named->linkage != LINKAGE_NEEDED,
              .searched = true};
  DarwinMention *mention = open_input(darwin, input, named->linkage);
  if (!mention)
    return;
  mention->autolinked = true;
  read_mention(darwin, mention);
}

// Reading one may take members that ask for more, so the list can grow meanwhile.
void darwin_read_autolinks(Darwin *darwin) {
  for (size_t i = 0; i < darwin->autolinks.count; i++) {
    const DarwinInput named = darwin->autolinks.items[i];
    const char *key = str_format(darwin->arena, "%d %s", named.naming, named.name);
    if (darwin_is_new(darwin, &darwin->searched, key, strlen(key)))
      read_autolink(darwin, &named);
  }
  darwin->autolinks.count = 0;
}
