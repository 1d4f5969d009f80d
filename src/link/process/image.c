// A program or library that is linked already, as a link of one unit. Nothing is left for a linker
// to decide, so every answer is the loader's.
#include "base/text.h"
#include "command/gnu/gnu.h"
#include "link/elf/libraries.h"
#include "link/process/process.h"

typedef struct Image {
  Unit *unit;
  Map *unexported; // name -> Global, for the symbols that only the full table has
} Image;

static void simulate(Link *link) {
  const Input *input = &link->command->inputs.items[0];
  Image *image = link->state = ARENA_NEW(link->arena, Image);
  const Source *source = link_source(link, input->path, input, FORMAT_ELF);
  image->unit = link->units.items[source->first];
  image->unit->kind = UNIT_IMAGE;
  unit_keep(image->unit, input, (Reason){.kind = REASON_IMAGE});
  link->process = process_of_image(link, image->unit);
  link->model = NULL;
  link->model_is_exact = true;
}

// A hidden symbol is local once it is linked, so locals count too, after the others.
static Map *index_unexported(Link *link, Object *object) {
  Map *map = ARENA_NEW(link->arena, Map);
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->symbols.count; i++) {
    const Symbol *symbol = &contents->symbols.items[i];
    if (symbol->definition != SYMBOL_DEFINED || !symbol->name[0] || symbol->type == TYPE_SECTION)
      continue;
    void **slot = map_slot_str(link->arena, map, symbol->name);
    if (*slot && symbol->binding == BINDING_LOCAL)
      continue;
    Global *global = *slot = ARENA_NEW(link->arena, Global);
    *global =
        (Global){.name = names_intern_str(loader_names(link->loader), symbol->name),
                 .symbol = i,
                 .definition = SYMBOL_DEFINED,
                 .binding = symbol->binding == BINDING_LOCAL ? BINDING_STRONG : symbol->binding,
                 .visibility = VISIBILITY_HIDDEN,
                 .type = symbol->type};
  }
  return map;
}

// For code that is not loaded, which is bound as if it had been linked into the image.
static Definer bind(Link *link, const Unit *from, Name name) {
  (void)from;
  Image *image = link->state;
  const Definer definer = process_bind(link->process, image->unit, name);
  if (definer.unit)
    return definer;
  if (!image->unexported)
    image->unexported = index_unexported(link, image->unit->object);
  const Global *global =
      map_get_str(image->unexported, names_text(loader_names(link->loader), name));
  return global ? (Definer){image->unit, global} : definer;
}

static bool exports(Link *link, Name name) {
  const Image *image = link->state;
  return process_bind(link->process, image->unit, name).unit == image->unit;
}

static Fate fate(Link *link, const Unit *unit, Place place) {
  (void)link;
  (void)unit;
  (void)place;
  return FATE_KEPT;
}

// The linker gives bounds to a section whose name is an identifier. glibc has some of its own.
static const char *table(Link *link, const Unit *unit, uint32_t section) {
  (void)link;
  const Contents *contents = object_contents(unit->object);
  const char *name =
      section < contents->sections.count ? contents->sections.items[section].name : "";
  const bool is_table = unit->kind == UNIT_IMAGE && name[0] &&
                        !name[strspn(name, ASCII_ALPHANUMERICS "_")] &&
                        !str_starts_with(name, "__libc_");
  return is_table ? name : NULL;
}

static void startup_order(Link *link, StartupOrder *order) {
  const Image *image = link->state;
  VEC_EACH (initializer, &object_contents(image->unit->object)->initializers)
    if (initializer->stage == STAGE_PREINIT)
      VEC_PUSH(link->arena, order, (StartupStep){image->unit, initializer});
  libraries_add_initializers(link, &link->process->start.added, order);
}

static void faults(Link *link, Faults *found) {
  (void)link;
  (void)found;
}

static const LinkFamily image_family = {.simulate = simulate,
                                        .bind = bind,
                                        .exports = exports,
                                        .fate = fate,
                                        .table = table,
                                        .startup_order = startup_order,
                                        .faults = faults};

Link *link_of_image(Arena *arena, Loader *loader, const char *path, const char *sysroot) {
  GnuOptions *gnu = ARENA_NEW(arena, GnuOptions);
  gnu->sysroot = sysroot;
  const bool is_program = loader_open(loader, path)->object->kind == OBJECT_PROGRAM;
  Command *command = ARENA_NEW(arena, Command);
  *command = (Command){.linker = {.version = ""},
                       .output = path,
                       .output_kind = is_program ? OUTPUT_PROGRAM : OUTPUT_SHARED,
                       .problems = {.arena = arena},
                       .gnu = gnu};
  VEC_PUSH(arena, &command->inputs, (Input){.path = path, .origin = ORIGIN_USER});
  return link_create(arena, command, loader, &image_family);
}

const Unit *link_image(const Link *link) {
  return link->process ? link->process->image : NULL;
}
