// How the ELF linkers differ. Each is one of three extraction algorithms and a row of traits; every
// trait is held against the real linker by tests/differential.
#ifndef REGAUDIT_LINK_ELF_TRAITS_H
#define REGAUDIT_LINK_ELF_TRAITS_H

#include "command/linker.h"

typedef enum ResolverKind {
  RESOLVER_BFD, // see resolve_bfd.c
  RESOLVER_LLD, // see resolve_lld.c
  RESOLVER_MOLD // see resolve_mold.c
} ResolverKind;

// When a library under --as-needed is found to be needed.
typedef enum AsNeededRule {
  NEEDED_ON_ARRIVAL,   // if it defines what is wanted by then; otherwise it is forgotten
  NEEDED_ON_BINDING,   // as soon as a strong reference and its definition meet
  NEEDED_BY_LIVE_CODE, // if a strong reference that survives ends up bound to it
  NEEDED_BY_RANK       // as an archive member is
} AsNeededRule;

typedef enum Repeats {
  REPEATS_COUNT,
  REPEATS_OF_PATH_IGNORED,   // an archive or library whose path was seen before
  REPEATS_OF_LIBRARY_IGNORED // a -l that was seen before
} Repeats;

// What a common symbol pulls out of an archive.
typedef enum CommonPull {
  COMMON_PULLS_NOTHING,
  COMMON_PULLS_DATA,
  COMMON_PULLS_ANY
} CommonPull;

// What keeps a section whose name is a C identifier.
typedef enum NamedSections {
  NAMED_KEPT_BY_BOUNDS, // a live reference to its __start_ or __stop_ symbol
  NAMED_NOT_KEPT,
  NAMED_ALWAYS_KEPT
} NamedSections;

typedef enum Ctors {
  CTORS_MERGED, // into .init_array, file by file
  CTORS_LAST,   // into .init_array, after its own entries
  CTORS_APART   // left where only old start files would call them
} Ctors;

// Which libraries' undefined symbols are errors in a program.
typedef enum LibraryCheck {
  CHECK_LOADED,   // all that will be loaded
  CHECK_COMPLETE, // those on the line whose dependencies are on the line too
  CHECK_NONE
} LibraryCheck;

typedef struct ElfTraits {
  ResolverKind resolver_kind;
  AsNeededRule as_needed_rule;
  Repeats repeats;
  CommonPull common_pull;
  NamedSections named_sections;
  Ctors ctors;
  LibraryCheck library_check;
  const char *const *root_sections; // wildcards for the sections that are never collected

  // Archives
  bool needs_index;
  bool reads_members;           // and not the index
  bool whole_reaches_lazy;      // --whole-archive acts on --start-lib objects
  bool assigns_in_place;        // --defsym and scripts act where they stand, not from the start
  bool provides_on_demand;      // a PROVIDE that nothing needs pulls no member
  bool assignment_stops_pull;   // an assigned symbol pulls no member
  bool library_strengthens;     // a library's strong reference makes an earlier weak one strong
  bool hidden_passes_libraries; // a hidden reference looks past a library's definition
  bool real_pulls_only_if_used; // --wrap wants the original for __real_ only if that is mentioned
  bool objects_outrank_members; // even weak definitions against strong ones
  bool library_weak_pulls;      // a library's weak reference pulls a member
  bool library_versions_count;  // a library's reference to f@V is not one to f

  // Shared libraries
  bool weak_use_needs;       // a weak reference keeps a library
  bool static_end_is_global; // see GnuOptions.ends_static

  bool exports_without_libraries;    // options export even where there is no dynamic section
  bool export_all_needs_loader;      // but for --export-dynamic
  bool libraries_need_exports;       // it is an error if what a library wants is not exported
  bool checks_version_names;         // each name in a version script must be defined
  bool passes_protected;             // a library's protected definition does not cause an export
  bool exports_unique;               // a program exports its STB_GNU_UNIQUE symbols unasked
  bool version_script_exports;       // from a program too
  bool default_version_is_plain;     // a library's f@@V does not serve a reference to f@V
  bool passes_namesakes;             // a library's function does not cause a variable's export
  bool imports_protected;            // a library may serve a protected reference
  bool allows_hidden_undefined;      // wherever it allows any undefined symbol
  bool exclusion_hides_name;         // --exclude-libs acts even where the member's definition loses
  bool hides_while_reading;          // see resolve_bfd_visibility.c
  bool checks_all_libraries_or_none; // none, if a dependency of one is not on the line
  bool reads_dependencies;           // the symbols of libraries that are not on the line count too

  // Sections
  bool roots_come_from_script;     // a -T script takes away the default KEEPs
  bool aliased_are_roots;          // --defsym x=f keeps f, whether x is used or not
  bool mentioned_are_roots;        // what a library refers to or defines is kept, even if it is not
                                   // exported
  bool alias_keeps_nothing;        // not even when x is used
  bool exported_bounds_keep_first; // an exported __start_X keeps the first section X
  bool marks_while_reading;        // so a definition may stay though a later one takes its name
  bool undefines_collected;        // DEFINED() is false for a symbol whose section is removed
  bool ignores_dead_duplicates;
  bool partial_allows_duplicates; // -r
  bool ctors_need_init_array;     // they are merged only if some input has one
  bool first_match_keeps;         // a KEEP counts only in the placement that takes the section
  bool keeps_excluded_files;      // KEEP pays no heed to EXCLUDE_FILE
  bool array_types_are_roots;     // SHT_INIT_ARRAY and the like, under any name
  bool group_notes_are_roots;
  bool groups_live_together;
  bool obeys_link_order;
  bool obeys_start_stop_gc;

  // LTO
  bool reads_bitcode; // by itself, with no plugin; it then takes no plugin for GCC's IR either
  bool ir_comes_last; // compiled IR follows all native objects
} ElfTraits;

const ElfTraits *traits_of(const Linker *linker);

#endif
