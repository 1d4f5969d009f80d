// What becomes of a section of a linked object, short of following references.
#include "command/gnu/patterns.h"
#include "link/elf/state.h"

#include <string.h>

enum {
  ELF_TYPE_NOTE = 7,
  ELF_TYPE_INIT_ARRAY = 14,
  ELF_TYPE_FINI_ARRAY = 15,
  ELF_TYPE_PREINIT_ARRAY = 16
};

bool is_c_identifier(const char *name) {
  static const char allowed[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
  return name[0] > '9' && name[strspn(name, allowed)] == '\0';
}

static InputSection input_section(const Unit *unit, const Section *section) {
  return (InputSection){unit->file, unit->member ? unit->member->name : NULL, section->name};
}

Placed elf_place(const ElfLink *elf, const Unit *unit, const Section *section) {
  return layout_place(elf->options->layout, input_section(unit, section));
}

static const char *signature_of(const Unit *unit, const Section *section) {
  return object_contents(unit_native(unit))->groups.items[section->group].signature;
}

static const Unit *owner_by_search(ElfLink *elf, const char *signature) {
  if (!elf->group_owners) {
    elf->group_owners = ARENA_NEW(elf->arena, Map);
    VEC_EACH (unit, &elf->layout_order) {
      if (is_ir(unit_object(*unit)))
        continue;
      const Contents *contents = object_contents(unit_object(*unit));
      VEC_EACH (group, &contents->groups) {
        void **owner = map_slot_str(elf->arena, elf->group_owners, group->signature);
        *owner = *owner ? *owner : *unit;
      }
    }
  }
  return map_get_str(elf->group_owners, signature);
}

const Section *elf_section_of(Definer definer) {
  Object *object = unit_object(definer.unit);
  if (is_ir(object))
    return NULL;
  const Contents *contents = object_contents(object);
  if (definer.global->symbol >= contents->symbols.count)
    return NULL;
  const uint32_t section = contents->symbols.items[definer.global->symbol].place.section;
  return section == NO_INDEX ? NULL : &contents->sections.items[section];
}

bool elf_are_copies(Definer first, Definer second) {
  const Section *one = elf_section_of(first);
  const Section *other = one && one->group != NO_INDEX ? elf_section_of(second) : NULL;
  return other && other->group != NO_INDEX &&
         str_equal(signature_of(first.unit, one), signature_of(second.unit, other));
}

// The first copy of a group is kept. Its signature is nearly always a weak symbol inside it, whose
// definition is then that copy; only otherwise must the groups of all objects be read.
static const Unit *group_owner(ElfLink *elf, const char *signature) {
  const ElfEntry *entry = elf_find(elf, "", signature);
  if (entry && entry->resolution == RESOLVED_WEAK) {
    const Definer definer = {elf_unit(elf, entry->unit), entry->global};
    const Section *section = elf_section_of(definer);
    if (is_ir(unit_object(definer.unit)) ||
        (section && section->group != NO_INDEX &&
         str_equal(signature_of(definer.unit, section), signature)))
      return definer.unit;
  }
  return owner_by_search(elf, signature);
}

Fate elf_early_fate(ElfLink *elf, const Unit *unit, const Section *section) {
  const Unit *owner =
      section->group == NO_INDEX ? NULL : group_owner(elf, signature_of(unit, section));
  if (owner && owner != unit)
    return FATE_OTHER_COPY;
  const Placement *placement = elf_place(elf, unit, section).placement;
  return placement && placement->discard ? FATE_DISCARDED : FATE_KEPT;
}

static bool has_root_name(const ElfLink *elf, const char *name) {
  if (elf_lacks_default_script(elf))
    return false;
  for (const char *const *root = elf->traits->root_sections; *root; root++)
    if ((*root)[1] == name[1] && wildcard_matches(*root, name))
      return true;
  return false;
}

static bool has_root_type(const ElfLink *elf, const Section *section) {
  if (section->format_type == ELF_TYPE_NOTE)
    return section->group == NO_INDEX || elf->traits->group_notes_are_roots;
  return section->format_type >= ELF_TYPE_INIT_ARRAY &&
         section->format_type <= ELF_TYPE_PREINIT_ARRAY &&
         (elf->traits->array_types_are_roots ||
          elf->link->command->output_kind == OUTPUT_RELOCATABLE);
}

static bool script_keeps(const ElfLink *elf, const Unit *unit, const Section *section) {
  if (!elf->traits->first_match_keeps)
    return layout_keeps(elf->options->layout, input_section(unit, section),
                        !elf->traits->keeps_excluded_files);
  const Placement *placement = elf_place(elf, unit, section).placement;
  return placement && placement->keep;
}

bool elf_is_root(const ElfLink *elf, const Unit *unit, const Section *section) {
  if (section->retained || has_root_type(elf, section) || script_keeps(elf, unit, section))
    return true;
  if (section->name[0] == '.')
    return has_root_name(elf, section->name);
  return elf->traits->named_sections == NAMED_ALWAYS_KEPT && is_c_identifier(section->name);
}

static bool unit_has_init_array(const Unit *unit) {
  Object *object = unit_object(unit);
  if (is_ir(object) || !object_may_register(object))
    return false;
  const Contents *contents = object_contents(object);
  VEC_EACH (section, &contents->sections)
    if (section->format_type == ELF_TYPE_INIT_ARRAY ||
        section->format_type == ELF_TYPE_FINI_ARRAY ||
        section->format_type == ELF_TYPE_PREINIT_ARRAY)
      return true;
  return false;
}

static bool has_init_array(ElfLink *elf) {
  for (size_t i = 0; !elf->has_init_array && i < elf->layout_order.count; i++)
    if (unit_has_init_array(elf->layout_order.items[i]))
      elf->has_init_array = SETTING_ON;
  if (!elf->has_init_array)
    elf->has_init_array = SETTING_OFF;
  return elf->has_init_array == SETTING_ON;
}

bool elf_merges_ctors(ElfLink *elf, const Unit *unit, const Section *section) {
  const Placement *placement = elf_place(elf, unit, section).placement;
  const Layout *layout = elf->options->layout;
  if (placement)
    return str_equal(placement->output, ".init_array");
  return elf->traits->ctors != CTORS_APART && !elf->options->ctors_kept_apart &&
         !(layout && layout->replaces_default) &&
         (!elf->traits->ctors_need_init_array || has_init_array(elf));
}

// NULL for a library's section, and for one that cannot be read.
static const Section *linked_section(const Unit *unit, uint32_t index) {
  Object *object = unit_is_shared(unit) ? NULL : unit_native(unit);
  return object && index < object_contents(object)->sections.count
             ? &object_contents(object)->sections.items[index]
             : NULL;
}

static Fate fate_in_link(ElfLink *elf, const Unit *unit, uint32_t index) {
  if (unit->ignored_ir)
    return FATE_UNIT_DROPPED;
  const Section *section = linked_section(unit, index);
  const Fate early = section ? elf_early_fate(elf, unit, section) : FATE_KEPT;
  if (!section || early != FATE_KEPT)
    return early;
  return elf->link->command->gc_sections && section->kind != SECTION_OTHER &&
                 !elf_is_root(elf, unit, section) && !elf_is_live(elf, unit, index)
             ? FATE_COLLECTED
             : FATE_KEPT;
}

bool elf_is_in_output(ElfLink *elf, const Unit *unit, uint32_t index) {
  return fate_in_link(elf, unit, index) == FATE_KEPT;
}

bool elf_is_collected(ElfLink *elf, Definer definer) {
  const Section *section = elf_section_of(definer);
  const Section *first = object_contents(unit_object(definer.unit))->sections.items;
  return section && !elf_is_in_output(elf, definer.unit, (uint32_t)(section - first));
}

Fate elf_fate(ElfLink *elf, const Unit *unit, uint32_t index) {
  const Fate fate = fate_in_link(elf, unit, index);
  const Section *section = fate == FATE_KEPT ? linked_section(unit, index) : NULL;
  return section && !elf_initializers_run(elf, unit, section) ? FATE_NEVER_RUN : fate;
}
