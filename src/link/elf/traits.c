#include "link/elf/traits.h"

#include "command/gnu/model.h"

#include <stddef.h>

// The KEEPs of its default script.
static const char *const bfd_roots[] = {".init",
                                        ".fini",
                                        ".preinit_array",
                                        ".init_array",
                                        ".init_array.*",
                                        ".fini_array",
                                        ".fini_array.*",
                                        ".ctors",
                                        ".ctors.*",
                                        ".dtors",
                                        ".dtors.*",
                                        ".jcr",
                                        NULL};

static const char *const gold_roots[] = {".init*",
                                         ".fini*",
                                         ".preinit_array*",
                                         ".ctors*",
                                         ".dtors*",
                                         ".jcr*",
                                         ".note*",
                                         ".gcc_except_table*",
                                         ".text*personality*",
                                         ".data*personality*",
                                         ".sdata*personality*",
                                         ".rodata*nptl_version*",
                                         NULL};

static const char *const lld_roots[] = {".init", ".fini", ".init_array*", ".ctors*", ".dtors*",
                                        ".jcr",  NULL};

static const char *const mold_roots[] = {".init*", ".fini*", ".ctors*", ".dtors*", NULL};

static const ElfTraits bfd = {
    .resolver_kind = RESOLVER_BFD,
    .as_needed_rule = NEEDED_ON_ARRIVAL,
    .common_pull = COMMON_PULLS_DATA,
    .named_sections = NAMED_KEPT_BY_BOUNDS,
    .ctors = CTORS_MERGED,
    .library_check = CHECK_LOADED,
    .root_sections = bfd_roots,
    .needs_index = true,
    .assigns_in_place = true,
    .library_strengthens = true,
    .hidden_passes_libraries = true,
    .library_versions_count = true,
    .reads_dependencies = true,
    .hides_while_reading = true,
    .passes_namesakes = true,
    .mentioned_are_roots = true,
    .exported_bounds_keep_first = true,
    .roots_come_from_script = true,
    .groups_live_together = true,
    .obeys_link_order = true,
    .obeys_start_stop_gc = true,
};

static const ElfTraits gold = {
    .resolver_kind = RESOLVER_BFD,
    .as_needed_rule = NEEDED_ON_BINDING,
    .named_sections = NAMED_KEPT_BY_BOUNDS,
    .ctors = CTORS_LAST,
    .library_check = CHECK_COMPLETE,
    .root_sections = gold_roots,
    .needs_index = true,
    .whole_reaches_lazy = true,
    .first_match_keeps = true,
    .marks_while_reading = true,
    .exports_unique = true,
    .exports_without_libraries = true,
    .aliased_are_roots = true,
    .assignment_stops_pull = true,
    .library_versions_count = true,
    .array_types_are_roots = true,
    .group_notes_are_roots = true,
};

#define LLD_TRAITS                                                                                 \
  .resolver_kind = RESOLVER_LLD, .as_needed_rule = NEEDED_BY_LIVE_CODE,                            \
  .named_sections = NAMED_NOT_KEPT, .ctors = CTORS_APART, .library_check = CHECK_COMPLETE,         \
  .root_sections = lld_roots, .hidden_passes_libraries = true, .library_versions_count = true,     \
  .exports_without_libraries = true, .array_types_are_roots = true, .groups_live_together = true,  \
  .obeys_link_order = true, .obeys_start_stop_gc = true, .reads_bitcode = true,                    \
  .keeps_excluded_files = true, .aliased_are_roots = true, .ir_comes_last = true

static const ElfTraits lld14 = {LLD_TRAITS, .common_pull = COMMON_PULLS_ANY,
                                .passes_protected = true};

#define LLD19_TRAITS                                                                               \
  LLD_TRAITS, .reads_members = true, .libraries_need_exports = true, .checks_version_names = true, \
              .real_pulls_only_if_used = true, .provides_on_demand = true,                         \
              .undefines_collected = true

static const ElfTraits lld19 = {LLD19_TRAITS};
static const ElfTraits lld22 = {LLD19_TRAITS, .export_all_needs_loader = true};

#define MOLD_TRAITS                                                                                \
  .resolver_kind = RESOLVER_MOLD, .version_script_exports = true, .exclusion_hides_name = true,    \
  .exports_without_libraries = true, .as_needed_rule = NEEDED_BY_RANK,                             \
  .common_pull = COMMON_PULLS_ANY, .named_sections = NAMED_ALWAYS_KEPT,                            \
  .root_sections = mold_roots, .reads_members = true, .assignment_stops_pull = true,               \
  .array_types_are_roots = true, .group_notes_are_roots = true, .partial_allows_duplicates = true, \
  .ir_comes_last = true

static const ElfTraits mold1 = {
    MOLD_TRAITS,
    .repeats = REPEATS_OF_PATH_IGNORED,
    .ctors = CTORS_APART,
    .objects_outrank_members = true,
    .library_weak_pulls = true,
    .default_version_is_plain = true,
    .ignores_dead_duplicates = true,
    .alias_keeps_nothing = true,
    .library_check = CHECK_NONE,
};

static const ElfTraits mold2 = {
    MOLD_TRAITS,
    .repeats = REPEATS_OF_LIBRARY_IGNORED,
    .ctors = CTORS_MERGED,
    .hidden_passes_libraries = true,
    .weak_use_needs = true,
    .static_end_is_global = true,
    .checks_all_libraries_or_none = true,
    .allows_hidden_undefined = true,
    .imports_protected = true,
    .ctors_need_init_array = true,
    .aliased_are_roots = true,
    .library_check = CHECK_COMPLETE,
};

const ElfTraits *traits_of(const Linker *linker) {
  switch (gnu_model(linker)) {
  case MODEL_GOLD:
    return &gold;
  case MODEL_LLD14:
    return &lld14;
  case MODEL_LLD19:
    return gnu_is_like_lld22(linker) ? &lld22 : &lld19;
  case MODEL_MOLD1:
    return &mold1;
  case MODEL_MOLD2:
    return &mold2;
  default:
    return &bfd;
  }
}
