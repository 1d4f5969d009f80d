// Adding inputs, each with the modes that are in force where it stands.
#include "command/gnu/script.h"

static const char *current_script(const GnuReader *reader) {
  return reader->open_scripts.count ? VEC_LAST(&reader->open_scripts) : NULL;
}

void reader_refuse(GnuReader *reader, const char *subject) {
  VEC_PUSH(reader->arena, &reader->options->refused, subject);
}

void reader_want(GnuReader *reader, WantKind kind, const char *symbol) {
  VEC_PUSH(reader->arena, &reader->options->wants,
           (GnuWant){kind, symbol, (uint32_t)reader->command->inputs.count, reader->group,
                     .is_among_inputs = reader->open_scripts.count > 0});
}

// A group inside another adds nothing that the outer one does not give.
void reader_start_group(GnuReader *reader) {
  if (reader->group_depth++ == 0)
    reader->group = ++reader->last_number;
}

void reader_end_group(GnuReader *reader) {
  if (reader->group_depth > 0 && --reader->group_depth == 0)
    reader->group = 0;
}

static void add_path(GnuReader *reader, const char *path, bool searched) {
  if (reader->raw_data) {
    VEC_PUSH(reader->arena, &reader->options->data_files, path);
    return;
  }
  if (reader->model == MODEL_MINGW &&
      (str_ends_with(path, ".def") || str_ends_with(path, ".DEF"))) {
    VEC_PUSH(reader->arena, &reader->options->definition_files, path);
    return;
  }
  const Sniffed *sniffed = reader_sniff(reader, path);
  if (sniffed->is_text) {
    script_read_file(&(Script){.reader = reader}, path, script_command);
    return;
  }
  Command *command = reader->command;
  const bool whole = sniffed->is_object || (sniffed->is_archive && reader->mode.whole_archive);
  if (!command->earlier && !budget_mention(&command->budget, reader->arena, path, whole))
    return;
  VEC_PUSH(reader->arena, &command->inputs,
           (Input){.path = path,
                   .words = reader->words,
                   .script = current_script(reader),
                   .library = reader->library,
                   .origin = command->words.items[reader->words.first].origin,
                   .group = reader->group,
                   .lazy_range = reader->lazy_range,
                   .whole_archive = reader->mode.whole_archive,
                   .as_needed = reader->mode.as_needed,
                   .static_only = reader->mode.static_only,
                   .searched = searched});
}

static void report_missing(GnuReader *reader, const char *name) {
  const char *script = current_script(reader);
  if (reader_is_past_limit(reader))
    return;
  if (script)
    problems_add(&reader->command->problems, name, NULL, "cannot find this input of %s", script);
  else
    problems_add(&reader->command->problems, name, NULL, "cannot find it in any library folder");
  reader_refuse(reader, name);
}

void reader_add_file(GnuReader *reader, const char *name) {
  const char *script = current_script(reader);
  if (!script && map_get_str(&reader->opened_early, name)) {
    *map_slot_str(reader->arena, &reader->opened_early, name) = NULL;
    return;
  }
  map_add_str(reader->arena, &reader->opened, name);
  const char *path = script ? search_script_input(reader, name, script) : name;
  if (path)
    add_path(reader, path, false);
  else
    report_missing(reader, name);
}

// GNU ld opens a file as soon as SECTIONS names it, even one that comes later on the line.
void reader_add_placed_file(GnuReader *reader, const char *name) {
  if (!map_add_str(reader->arena, &reader->opened, name))
    return;
  const WordSpan *on_the_line = map_get_str(&reader->line_files, name);
  if (!on_the_line) {
    reader_add_file(reader, name);
  } else if (reader_sniff(reader, name)->is_object) {
    const WordSpan script_words = reader->words;
    const Strings scripts = reader->open_scripts;
    reader->words = *on_the_line;
    reader->open_scripts = (Strings){0};
    add_path(reader, name, false);
    reader->words = script_words;
    reader->open_scripts = scripts;
    *map_slot_str(reader->arena, &reader->opened_early, name) = reader;
  }
}

void reader_add_library(GnuReader *reader, const char *name) {
  const char *path = search_library(reader, name);
  if (path)
    add_path(reader, path, true);
  else
    report_missing(reader, str_format(reader->arena, "-l%s", name));
}
