// Why a linked section is lost, and what to change, in the words of the user's own script.
#include "link/elf/state.h"

static const char *where(Arena *arena, const Placement *placement) {
  return str_format(arena, "%s:%u", placement->script, placement_line(placement));
}

static SectionLoss explain_collected(Arena *arena, const Placement *placement, const char *name) {
  if (!placement || placement->general)
    return (SectionLoss){.advice =
                             str_format(arena, "write KEEP(*(%s)) in the linker script", name)};
  const char *text = placement_text(arena, placement);
  return (SectionLoss){.advice = str_format(arena, "write KEEP(%s) in place of %s at %s", text,
                                            text, where(arena, placement))};
}

static SectionLoss explain_discarded(Arena *arena, const Placement *placement, const char *name) {
  return (SectionLoss){
      .advice = str_format(arena, "take %s out of /DISCARD/: write KEEP(*(%s)) before %s at %s",
                           name, name, placement_text(arena, placement), where(arena, placement))};
}

static SectionLoss explain_neglect(Arena *arena, Neglect neglect, const Placement *placement,
                                   const char *name) {
  switch (neglect.kind) {
  case NEGLECT_UNDEFINED_BOUNDS:
    return (SectionLoss){
        str_format(arena, "start-up walks from %s to %s, which the linker script does not define",
                   neglect.start, neglect.end),
        str_format(arena, "write `%s = .;` before and `%s = .;` after the initializers%s%s",
                   neglect.start, neglect.end, placement ? " at " : " in the linker script",
                   placement ? where(arena, placement) : "")};
  case NEGLECT_OUTSIDE_BOUNDS:
    return (SectionLoss){
        str_format(arena,
                   "the linker script leaves section %s outside the array that start-up walks",
                   name),
        str_format(
            arena, "write KEEP(*(%s)) between the bounds of .init_array in the linker script",
            str_starts_with(name, ".init_array.") ? "SORT_BY_INIT_PRIORITY(.init_array.*)" : name)};
  case NEGLECT_NO_WALK:
    return (SectionLoss){
        "no code that the entry point reaches walks the array of initializers",
        str_format(arena,
                   "before main, call each function from %s on, as __libc_init_array() does in "
                   "newlib and picolibc; or link the C library's own start files",
                   neglect.start)};
  default:
    return (SectionLoss){0};
  }
}

SectionLoss elf_explain_loss(ElfLink *elf, const Unit *unit, uint32_t index) {
  const Section *section = &object_contents(unit_native(unit))->sections.items[index];
  const Placement *placement = elf_place(elf, unit, section).placement;
  switch (elf_fate(elf, unit, index)) {
  case FATE_COLLECTED:
    return explain_collected(elf->arena, placement, section->name);
  case FATE_DISCARDED:
    return explain_discarded(elf->arena, placement, section->name);
  case FATE_NEVER_RUN:
    return explain_neglect(elf->arena, elf_neglect(elf, unit, section), placement, section->name);
  default:
    return (SectionLoss){0};
  }
}
