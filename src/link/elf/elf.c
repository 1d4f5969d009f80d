// The steps of an ELF link, in order, and the family's answers to link.h.
#include "link/elf/elf.h"

#include "command/gnu/model.h"
#include "link/elf/state.h"

static void extract(ElfLink *elf) {
  VEC_EACH (assignment, &elf->options->assignments) {
    if (assignment->provided && elf->traits->resolver_kind != RESOLVER_BFD)
      continue;
    const Name name = elf_intern(elf, "", assignment->symbol);
    elf_entry(elf, name)->assigned = true;
    VEC_PUSH(elf->arena, &elf->option_names, name);
  }
  if (elf->traits->resolver_kind == RESOLVER_BFD)
    elf_resolve_bfd(elf);
  else if (elf->traits->resolver_kind == RESOLVER_LLD)
    elf_resolve_lld(elf);
  else
    elf_resolve_mold(elf);
  elf_assign_all(elf);
}

typedef VEC(Name) NameList;

// The names for which objects use the library, in a way that makes it needed.
static NameList names_in_use(ElfLink *elf, const Unit *library) {
  NameList names = {0};
  const Globals *globals = unit_globals(library);
  VEC_EACH (global, globals) {
    const Keys keys = is_definition(global) ? elf_library_keys(elf, global) : (Keys){0};
    for (size_t i = 0; i < keys.count; i++) {
      const ElfEntry *entry = elf_entry(elf, keys.items[i]);
      if (entry->resolution == RESOLVED_SHARED && entry->unit == library->index && entry->used &&
          (entry->wanted || elf->traits->weak_use_needs))
        VEC_PUSH(elf->arena, &names, keys.items[i]);
    }
  }
  return names;
}

// What the driver adds is the toolchain's own, and not worth compiling anything for.
static bool is_used_only_by_dead_ir(ElfLink *elf, const Unit *library, const NameList *names) {
  return elf->has_ir && library->input->origin == ORIGIN_USER && names->count > 0 &&
         !elf_outlasts_lto(elf, names->items, names->count);
}

static void need_used_libraries(ElfLink *elf) {
  const bool collects =
      elf->link->command->gc_sections && elf->traits->as_needed_rule == NEEDED_BY_LIVE_CODE;
  Units in_doubt = {0};
  VEC_EACH (at, &elf->needed) {
    Unit *library = *at;
    if (library->kept && !(elf->has_ir && library->reason.kind == REASON_REFERENCE))
      continue;
    const NameList names = names_in_use(elf, library);
    if (is_used_only_by_dead_ir(elf, library, &names)) {
      library->kept = library->loaded = false;
      library->copies = 0;
      library->reason = (Reason){0};
    } else if (names.count > 0 && collects) {
      VEC_PUSH(elf->arena, &in_doubt, library);
    } else if (names.count > 0) {
      elf_need(library, NULL, elf_reason(elf, names.items[0]));
    }
  }
  if (in_doubt.count > 0)
    elf_need_by_live_code(elf, &in_doubt);
}

// mold succeeds, but the output cannot load its libraries.
static void check_static_end(ElfLink *elf) {
  const Command *command = elf->link->command;
  if (elf->traits->static_end_is_global && elf->options->ends_static && elf->search_order.count > 0)
    problems_add(&elf->link->problems, command->output, NULL,
                 "it needs %s, but mold links it as static, because no -Bdynamic follows "
                 "the last -Bstatic (--pop-state does not count)",
                 elf_soname(elf->search_order.items[0]));
}

static void simulate(Link *link) {
  const Linker *linker = &link->command->linker;
  ElfLink *elf = ARENA_NEW(link->arena, ElfLink);
  *elf = (ElfLink){.link = link,
                   .arena = link->arena,
                   .names = loader_names(link->loader),
                   .traits = traits_of(linker),
                   .options = link->command->gnu,
                   .entries = {.arena = link->arena, .record_size = sizeof(ElfEntry)},
                   .wanters = {.arena = link->arena, .record_size = sizeof(uint32_t)},
                   .latest_exporters = {.arena = link->arena, .record_size = sizeof(uint32_t)}};
  link->state = elf;
  link->model = gnu_model_name(linker);
  link->model_is_exact = gnu_model_is_exact(linker);
  elf_open_inputs(elf);
  extract(elf);
  if (elf->traits->resolver_kind != RESOLVER_BFD)
    need_used_libraries(elf);
  elf_load_libraries(elf);
  check_static_end(elf);
}

const Units *elf_search_order(const Link *link) {
  return link->family == &elf_family ? &((const ElfLink *)link->state)->search_order : NULL;
}

static Definer bind(Link *link, const Unit *from, Name name) {
  return elf_bind(link->state, from, name);
}

static bool exports(Link *link, Name name) {
  return elf_exports(link->state, name);
}

static Fate fate(Link *link, const Unit *unit, Place place) {
  return elf_fate(link->state, unit, place.section);
}

// A library's sections are no part of the output's tables.
static const char *table(Link *link, const Unit *unit, uint32_t section) {
  Object *object = unit_is_shared(unit) ? NULL : unit_native(unit);
  if (!object || section >= object_contents(object)->sections.count)
    return NULL;
  return elf_table(link->state, unit, &object_contents(object)->sections.items[section]);
}

// Without a script, a table's name is a C identifier.
static bool may_hold_table(Link *link, const Unit *unit) {
  Object *object = unit_native(unit);
  return object && (link->command->gnu->layout || object_contents(object)->has_undotted_section);
}

static SectionLoss explain_loss(Link *link, const Unit *unit, uint32_t section) {
  return elf_explain_loss(link->state, unit, section);
}

static void startup_order(Link *link, StartupOrder *order) {
  elf_startup_order(link->state, order);
}

static void faults(Link *link, Faults *found) {
  elf_faults(link->state, found);
}

const LinkFamily elf_family = {.simulate = simulate,
                               .bind = bind,
                               .exports = exports,
                               .fate = fate,
                               .table = table,
                               .may_hold_table = may_hold_table,
                               .explain_loss = explain_loss,
                               .startup_order = startup_order,
                               .faults = faults};
