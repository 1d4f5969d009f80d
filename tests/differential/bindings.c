// Prints, as JSON, the process that the loader is predicted to build:
//
//   bindings [--load FILE | --load-global FILE]... PROGRAM
//   bindings [--load FILE | --load-global FILE]... -- LINK COMMAND
//
//   failures  the modules that dlopen refuses
//   order     the files whose initializers run, as they do
//   bindings  for each loaded file, the file that each of its global symbols reaches
//   copies    for a linked program, the file from which it would copy each of them
#include "cli/output.h"
#include "cli/pipeline.h"
#include "cli/program.h"

#include <jansson.h>

static json_t *bindings_of(Link *link, const Unit *unit, bool of_copies) {
  json_t *bindings = json_object();
  VEC_EACH (global, unit_globals(unit)) {
    const Definer definer =
        of_copies ? link_bind_copy(link, global->name) : link_bind(link, unit, global->name);
    json_object_set_new(bindings, names_text(loader_names(link->loader), global->name),
                        definer.unit ? json_string(definer.unit->file) : json_null());
  }
  return bindings;
}

static void print_process(Link *link) {
  json_t *failures = json_array();
  json_t *order = json_array();
  json_t *bindings = json_object();
  VEC_EACH (failure, link_load_failures(link))
    json_array_append_new(failures, json_string(failure->path));
  VEC_EACH (step, link_startup_order(link))
    json_array_append_new(order, json_string(step->unit->file));
  VEC_EACH (unit, &link->units)
    if ((*unit)->loaded)
      json_object_set_new(bindings, (*unit)->file, bindings_of(link, *unit, false));
  json_t *result = json_pack(
      "{so so so so}", "failures", failures, "order", order, "bindings", bindings, "copies",
      link_image(link) ? bindings_of(link, link_image(link), true) : json_null());
  json_dumpf(result, stdout, 0);
  json_decref(result);
}

static Link *open_link(Arena *arena, const Options *options) {
  if (options->operands.count)
    return program_open(arena, options, options->operands.items[0]);
  Invocation *invocation = options->command.count ? pipeline_read_command(arena, options) : NULL;
  const Command *command = invocation ? pipeline_resolve(options, invocation) : NULL;
  return command ? pipeline_simulate(arena, options, invocation, command) : NULL;
}

int main(int argc, char **argv) {
  Arena *arena = arena_create();
  const Strings words = {(const char **)argv + 1, (size_t)argc - 1, 0};
  Options options;
  Error error;
  Link *link = options_parse(arena, VERB_WHY, NULL, &words, &options, &error)
                   ? open_link(arena, &options)
                   : NULL;
  if (link) {
    print_process(link);
    loader_free(link->loader);
  }
  arena_free(arena);
  return link ? STATUS_CLEAN : complain("name a linked program, or a link command after --");
}
