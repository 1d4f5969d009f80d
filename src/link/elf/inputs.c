// From the command's inputs to mentions, and what a linker makes of each kind of file.
#include "base/file.h"
#include "base/path.h"
#include "link/elf/state.h"

#include <string.h>

static void refuse(ElfLink *elf, const char *subject, const Unit *unit) {
  VEC_PUSH(elf->arena, &elf->refusals, (Fault){FAULT_REFUSED, subject, unit, NULL});
}

Source *elf_open(ElfLink *elf, const char *path, const Input *input) {
  Source *source = link_source(elf->link, path, input, FORMAT_ELF);
  while (elf->states.count < elf->link->units.count)
    VEC_PUSH(elf->arena, &elf->states, (UnitState){0});
  if (!source)
    refuse(elf, path, NULL);
  return source;
}

static bool has_plugin(const ElfLink *elf, Lto lto) {
  VEC_EACH (plugin, &elf->options->plugins)
    if ((strstr(path_base(*plugin), "LLVM") != NULL) == (lto == LTO_BITCODE))
      return true;
  return false;
}

static bool can_read(const ElfLink *elf, const Object *object) {
  if (!is_ir(object))
    return true;
  return elf->traits->reads_bitcode ? object->lto == LTO_BITCODE : has_plugin(elf, object->lto);
}

// To a linker without GCC's plugin, a slim object is a valid object with nothing in it.
static bool seems_empty(const ElfLink *elf, const Object *object) {
  return object->lto == LTO_GCC_SLIM && !can_read(elf, object);
}

const Globals *elf_globals(const ElfLink *elf, const Unit *unit) {
  static const Globals none = {0};
  Object *object = unit_object(unit);
  return !object || seems_empty(elf, object) ? &none : object_globals(object);
}

static const char *misfit(const ElfLink *elf, const Object *object) {
  const Object *model = elf->model_object;
  if (object->lto == LTO_BITCODE)
    return NULL;
  if (object->format != FORMAT_ELF)
    return "it is no ELF file";
  if (object->kind == OBJECT_PROGRAM)
    return "it is a program, which cannot be linked";
  if (model && (object->format_machine != model->format_machine ||
                object->pointer_size != model->pointer_size || object->order != model->order))
    return str_format(elf->arena, "it is built for another machine than %s", model->file);
  return NULL;
}

static bool check_fit(ElfLink *elf, const Unit *unit, const Object *object) {
  const char *cause = misfit(elf, object);
  if (cause) {
    problems_add(&elf->link->problems, unit->file, object->member, "%s", cause);
    refuse(elf, unit_describe(elf->arena, unit), unit);
  } else if (!elf->model_object && object->lto != LTO_BITCODE) {
    elf->model_object = object;
  }
  return !cause;
}

const Globals *elf_take(ElfLink *elf, Unit *unit, const Input *input, Reason reason) {
  static const Globals none = {0};
  const Object *object = unit_object(unit);
  if (!object || !check_fit(elf, unit, object))
    return &none;
  unit_keep(unit, input, reason);
  unit->ignored_ir = seems_empty(elf, object);
  elf->has_ir |= is_ir(object) && !unit->ignored_ir;
  if (!unit->ignored_ir && !can_read(elf, object))
    refuse(elf, unit_describe(elf->arena, unit), unit);
  VEC_PUSH(elf->arena, &elf->layout_order, unit);
  return elf_globals(elf, unit);
}

bool mention_is_library(const ElfMention *mention) {
  const File *file = mention->source->file;
  return file->kind == FILE_OBJECT && file->object->kind != OBJECT_RELOCATABLE;
}

bool mention_is_lazy(const ElfLink *elf, const ElfMention *mention) {
  const Input *input = mention->input;
  if (mention->source->file->kind == FILE_ARCHIVE)
    return !input->whole_archive;
  return input->lazy_range && !mention_is_library(mention) &&
         !(input->whole_archive && elf->traits->whole_reaches_lazy);
}

Reason mention_reason(const ElfMention *mention) {
  const bool whole = mention->source->file->kind == FILE_ARCHIVE || mention->input->lazy_range;
  return (Reason){.kind = whole ? REASON_WHOLE_ARCHIVE : REASON_ON_THE_LINE};
}

// `seen` maps what identifies a mention to the first input that had it.
static bool is_ignored_repeat(ElfLink *elf, Map *seen, const ElfMention *mention) {
  const Input *input = mention->input;
  const bool by_path = elf->traits->repeats == REPEATS_OF_PATH_IGNORED &&
                       (mention->source->file->kind == FILE_ARCHIVE || mention_is_library(mention));
  const bool by_library = elf->traits->repeats == REPEATS_OF_LIBRARY_IGNORED && input->library;
  if (!by_path && !by_library)
    return false;
  const Input **first =
      (const Input **)map_slot_str(elf->arena, seen, by_path ? input->path : input->library);
  if (!*first)
    *first = input;
  return by_path ? *first != input : (*first)->words.first != input->words.first;
}

static bool is_accepted(ElfLink *elf, const ElfMention *mention) {
  const File *file = mention->source->file;
  const Input *input = mention->input;
  if (file->kind == FILE_ARCHIVE) {
    if (elf->traits->needs_index && !file->archive->has_index && file->archive->members.count > 0 &&
        !input->whole_archive)
      refuse(elf, input->path, NULL);
    return true;
  }
  const Unit *unit = elf_unit(elf, mention->source->first);
  if (mention_is_library(mention) &&
      (input->static_only || elf->link->command->output_kind == OUTPUT_RELOCATABLE) &&
      elf->traits->resolver_kind != RESOLVER_MOLD)
    refuse(elf, input->path, unit);
  return check_fit(elf, unit, file->object);
}

void elf_open_inputs(ElfLink *elf) {
  const Command *command = elf->link->command;
  Map seen = {0};
  for (uint32_t i = 0; i < command->inputs.count; i++) {
    const Input *input = &command->inputs.items[i];
    const ElfMention mention = {input, elf_open(elf, input->path, input), i};
    if (mention.source && !is_ignored_repeat(elf, &seen, &mention) && is_accepted(elf, &mention))
      VEC_PUSH(elf->arena, &elf->mentions, mention);
  }
}

static const char *find_dependent_library(const ElfLink *elf, const char *name, bool static_only) {
  static const char *const patterns[][2] = {{"lib", ".so"}, {"lib", ".a"}, {"", ""}};
  name += strlen(str_starts_with(name, "-l:") ? "-l:" : "-l");
  VEC_EACH (folder, &elf->link->command->library_folders) {
    for (size_t i = static_only ? 1 : 0; i < COUNT_OF(patterns); i++) {
      const char *path =
          str_format(elf->arena, "%s/%s%s%s", *folder, patterns[i][0], name, patterns[i][1]);
      if (file_is_regular(path))
        return path;
    }
  }
  return file_is_regular(name) ? name : NULL;
}

bool elf_open_dependent_library(ElfLink *elf, const Unit *unit, const char *name,
                                ElfMention *mention) {
  void **seen = map_slot_str(elf->arena, &elf->dependent_libraries, name);
  if (*seen)
    return false;
  *seen = elf;
  if (!budget_search(&elf->finder.budget, unit->file,
                     3 * elf->link->command->library_folders.count)) {
    budget_report(&elf->finder.budget, &elf->link->problems);
    return false;
  }
  const char *path = find_dependent_library(elf, name, unit->input->static_only);
  if (!path) {
    problems_add(&elf->link->problems, unit->file, unit->member ? unit->member->name : NULL,
                 "cannot find %s, which it asks for", name);
    refuse(elf, name, unit);
    return false;
  }
  // A script, such as libm.so, belongs to the toolchain, whose libraries register nothing.
  if (loader_open(elf->link->loader, path)->foreign)
    return false;
  Input *input = ARENA_NEW(elf->arena, Input);
  *input = (Input){.path = path, .as_needed = unit->input->as_needed, .searched = true};
  *mention = (ElfMention){.input = input, .source = elf_open(elf, path, input)};
  return mention->source && is_accepted(elf, mention);
}
