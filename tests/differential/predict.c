// Prints, as JSON, what the simulation predicts for a linker's own arguments:
//
//   predict [--units] LINKER VERSION WORD...
//
//   units     each with file, member, kind, kept, loaded and copies
//   faults    why the real linker would stop; problems: what could not be understood
//   order     the names of the initializers, as they run
//   fates     for each local symbol of a linked object, what becomes of its section
//   tables    for those of them that are entries, the table
//   bindings  for each loaded unit, the unit that each of its global symbols reaches
//
// --units prints only the first three, and takes its words from standard input, one a line.
#include "base/file.h"
#include "link/elf/elf.h"
#include "link/elf/gc.h"

#include <jansson.h>
#include <stdio.h>

static bool read_linker(const char *name, const char *version, Linker *linker) {
  static const char *const names[] = {[LINKER_BFD] = "bfd",
                                      [LINKER_GOLD] = "gold",
                                      [LINKER_LLD] = "lld",
                                      [LINKER_MOLD] = "mold",
                                      [LINKER_LD64] = "ld64",
                                      [LINKER_LD64_LLD] = "ld64.lld",
                                      [LINKER_LLD_LINK] = "lld-link",
                                      [LINKER_MINGW_BFD] = "mingw-bfd",
                                      [LINKER_MINGW_LLD] = "mingw-lld"};
  char *rest = NULL;
  *linker = (Linker){.name = name, .version = version, .recognised = true};
  linker->major = (unsigned)strtoul(version, &rest, 10);
  linker->minor = *rest ? (unsigned)strtoul(rest + 1, NULL, 10) : 0;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    linker->kind = (LinkerKind)i;
    if (str_equal(name, names[i]))
      return true;
  }
  return false;
}

static json_t *units_of(const Link *link) {
  static const char *const kinds[] = {"object", "member", "lazy", "library", "dependency"};
  json_t *list = json_array();
  VEC_EACH (at, &link->units) {
    const Unit *unit = *at;
    json_array_append_new(list, json_pack("{ss ss? ss sb sb si}", "file", unit->file, "member",
                                          unit->member ? unit->member->name : NULL, "kind",
                                          kinds[unit->kind], "kept", unit->kept, "loaded",
                                          unit->loaded, "copies", (int)unit->copies));
  }
  return list;
}

static json_t *faults_of(Link *link) {
  static const char *const kinds[] = {"undefined", "duplicate", "refused"};
  json_t *list = json_array();
  const Faults *faults = link_faults(link);
  VEC_EACH (fault, faults)
    json_array_append_new(list, json_sprintf("%s %s", kinds[fault->kind], fault->subject));
  return list;
}

static json_t *problems_of(Link *link) {
  const Problems *all[] = {&link->command->problems, &link->problems,
                           loader_problems(link->loader)};
  json_t *list = json_array();
  for (size_t i = 0; i < COUNT_OF(all); i++)
    VEC_EACH (problem, &all[i]->list)
      json_array_append_new(list, json_sprintf("%s: %s", problem->file, problem->message));
  return list;
}

static json_t *order_of(Link *link) {
  json_t *list = json_array();
  const StartupOrder *order = link_startup_order(link);
  VEC_EACH (step, order) {
    const Contents *contents = object_contents(unit_native(step->unit));
    const uint32_t symbol = step->initializer->symbol;
    json_array_append_new(
        list, json_string(symbol == NO_INDEX ? "" : contents->symbols.items[symbol].name));
  }
  return list;
}

static void add_fates(Link *link, const Unit *unit, json_t *fates, json_t *tables) {
  static const char *const names[] = {"kept",      "dropped",   "other-copy",
                                      "collected", "discarded", "never-run"};
  const Contents *contents = object_contents(unit_native(unit));
  VEC_EACH (symbol, &contents->symbols) {
    if (symbol->binding != BINDING_LOCAL || symbol->type == TYPE_SECTION ||
        symbol->place.section == NO_INDEX)
      continue;
    const Fate fate = link_fate(link, unit, symbol->place);
    json_object_set_new(fates, symbol->name, json_string(names[fate]));
    const char *table = link_table(link, unit, symbol->place.section);
    if (table)
      json_object_set_new(tables, symbol->name, json_string(table));
  }
}

static json_t *bindings_of(Link *link, const Unit *unit) {
  json_t *bindings = json_object();
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals) {
    const Definer definer = link_bind(link, unit, global->name);
    json_object_set_new(bindings, names_text(loader_names(link->loader), global->name),
                        definer.unit ? json_string(unit_describe(link->arena, definer.unit))
                                     : json_null());
  }
  return bindings;
}

static void add_details(Link *link, json_t *result) {
  json_t *fates = json_object();
  json_t *tables = json_object();
  json_t *bindings = json_object();
  VEC_EACH (unit, &link->units) {
    if (!(*unit)->loaded)
      continue;
    json_object_set_new(bindings, unit_describe(link->arena, *unit), bindings_of(link, *unit));
    if (!unit_is_shared(*unit) && unit_native(*unit))
      add_fates(link, *unit, fates, tables);
  }
  json_object_set_new(result, "order", order_of(link));
  json_object_set_new(result, "fates", fates);
  json_object_set_new(result, "tables", tables);
  json_object_set_new(result, "bindings", bindings);
}

// The real linker judges only the quicker of the two ways to find what is live, so the other is
// held against that one. It has a simulation of its own, because marking would help the search.
static void compare_collectors(Link *link) {
  Link *marked = link_simulate(link->arena, link->command, link->loader);
  ElfLink *elf = link->state;
  VEC_EACH (unit, &elf->layout_order) {
    const size_t count = elf->has_ir ? 0 : object_contents(unit_object(*unit))->sections.count;
    for (uint32_t i = 0; i < count; i++) {
      const Liveness liveness = elf_find_root_of_section(elf, *unit, i);
      if (liveness != LIVENESS_UNKNOWN &&
          (liveness == LIVENESS_LIVE) !=
              elf_mark_until(marked->state, marked->units.items[(*unit)->index], i))
        problems_add(&link->problems, (*unit)->file, NULL, "the collectors differ on section %u",
                     i);
    }
  }
}

static void print_prediction(Arena *arena, const Linker *linker, const Words *words, bool brief) {
  const Command *command = command_parse(arena, linker, words);
  LoaderOptions options = {.architecture = command->architecture};
  if (getenv("PREDICT_COMPILER"))
    VEC_PUSH(arena, &options.compiler, getenv("PREDICT_COMPILER"));
  Loader *loader = loader_create(&options);
  Link *link = link_simulate(arena, command, loader);
  json_t *result = json_pack("{so so}", "units", units_of(link), "faults", faults_of(link));
  if (!brief)
    add_details(link, result);
  if (link->family == &elf_family && command->gc_sections)
    compare_collectors(link);
  json_object_set_new(result, "problems", problems_of(link));
  json_dumpf(result, stdout, 0);
  json_decref(result);
  loader_free(loader);
}

static Words read_words(Arena *arena, char **arguments, bool from_input) {
  Error error;
  const char *text = from_input ? file_read_text(arena, "-", &error) : NULL;
  const Strings lines = str_split(arena, text ? text : "", '\n');
  Words words = {0};
  for (; *arguments; arguments++)
    VEC_PUSH(arena, &words, (Word){*arguments, ORIGIN_USER});
  VEC_EACH (line, &lines)
    if ((*line)[0])
      VEC_PUSH(arena, &words, (Word){*line, ORIGIN_USER});
  return words;
}

int main(int argc, char **argv) {
  const bool brief = argc > 1 && str_equal(argv[1], "--units");
  Linker linker;
  if (argc < 3 + brief || !read_linker(argv[1 + brief], argv[2 + brief], &linker)) {
    fputs("usage: predict [--units] LINKER VERSION WORD...\n", stderr);
    return 2;
  }
  Arena *arena = arena_create();
  const Words words = read_words(arena, argv + 3 + brief, brief);
  print_prediction(arena, &linker, &words, brief);
  arena_free(arena);
  return 0;
}
