// Options have one dash and take their arguments as separate words; only -l and its variants, -L,
// -F, -O and lld's own "--name=value" join theirs.
#include "command/darwin/spellings.h"

#include <string.h>

typedef struct InputOption {
  const char *name;
  Naming naming;
  Linkage linkage;
} InputOption;

// -l is last, because others start with it.
static const InputOption INPUT_OPTIONS[] = {
    {"-force_load", NAMING_PATH, LINKAGE_FORCED},
    {"-needed_library", NAMING_PATH, LINKAGE_NEEDED},
    {"-weak_library", NAMING_PATH, LINKAGE_WEAK},
    {"-reexport_library", NAMING_PATH, LINKAGE_REEXPORTED},
    {"-upward_library", NAMING_PATH, LINKAGE_UPWARD},
    {"-load_hidden", NAMING_PATH, LINKAGE_HIDDEN},
    {"-bundle_loader", NAMING_PATH, LINKAGE_LOADER},
    {"-lazy_library", NAMING_PATH, LINKAGE_PLAIN},
    {"-framework", NAMING_FRAMEWORK, LINKAGE_PLAIN},
    {"-needed_framework", NAMING_FRAMEWORK, LINKAGE_NEEDED},
    {"-weak_framework", NAMING_FRAMEWORK, LINKAGE_WEAK},
    {"-reexport_framework", NAMING_FRAMEWORK, LINKAGE_REEXPORTED},
    {"-upward_framework", NAMING_FRAMEWORK, LINKAGE_UPWARD},
    {"-hidden_framework", NAMING_FRAMEWORK, LINKAGE_HIDDEN},
    {"-lazy_framework", NAMING_FRAMEWORK, LINKAGE_PLAIN},
    {"-needed-l", NAMING_LIBRARY, LINKAGE_NEEDED},
    {"-weak-l", NAMING_LIBRARY, LINKAGE_WEAK},
    {"-reexport-l", NAMING_LIBRARY, LINKAGE_REEXPORTED},
    {"-upward-l", NAMING_LIBRARY, LINKAGE_UPWARD},
    {"-hidden-l", NAMING_LIBRARY, LINKAGE_HIDDEN},
    {"-lazy-l", NAMING_LIBRARY, LINKAGE_PLAIN},
    {"-l", NAMING_LIBRARY, LINKAGE_PLAIN},
};

// Each name is followed by a space.
static const char NO_ARGUMENT[] =
    " --call-graph-profile-sort --check-category-conflicts --color-diagnostics "
    "--cs-profile-generate --dead-strip-duplicates --deduplicate-strings --end-lib "
    "--keep-icf-stabs --lto-debug-pass-manager --no-call-graph-profile-sort "
    "--no-color-diagnostics --no-deduplicate-strings --no-pgo-warn-mismatch "
    "--no-warn-duplicate-rpath --no-warn-dylib-install-name "
    "--no-warn-thin-archive-missing-members --pgo-warn-mismatch --print-dylib-search "
    "--start-lib --strict-auto-link --time-trace --version --warn-duplicate-rpath "
    "--warn-dylib-install-name --warn-thin-archive-missing-members -M -ObjC -S -Si -Sn -Sp -X "
    "-Z -add_mergeable_debug_hook -add_source_version -add_split_seg_info -adhoc_codesign "
    "-all_load -allow_dead_duplicates -allow_heap_execute "
    "-allow_simulator_linking_to_macosx_dylibs -allow_stack_execute -allow_sub_type_mismatches "
    "-application_extension -arch_errors_fatal -arch_multiple -b -bind_at_load -bitcode_bundle "
    "-bitcode_hide_symbols -bitcode_verify -bundle -classic_linker -const_selrefs -d "
    "-data_const -data_in_code_info -dead_strip -dead_strip_dylibs -debug_snapshot "
    "-debug_variant -deduplicate -demangle -dependent_dr_info -dylib -dylinker -dynamic "
    "-encryptable -execute -export_dynamic -fatal_warnings -fixup_chains -fixup_chains_section "
    "-fixup_chains_section_vm -fixup_chains_steal_pointers -flat_namespace -flto-codegen-only "
    "-force_cpusubtype_ALL -force_flat_namespace -force_load_swift_libs -function_starts "
    "-fvmlib -headerpad_max_install_names -ignore_auto_link -ignore_optimization_hints "
    "-init_offsets -interposable -keep_dwarf_unwind -keep_private_externs -keep_relocs -kernel "
    "-kext -kexts_use_stubs -ld64 -ld_classic -ld_new -ld_prime -lto_softload_runtime_symbols "
    "-m -make_mergeable -mark_dead_strippable_dylib -merge_zero_fill_sections -multi_module "
    "-new_linker -no_adhoc_codesign -no_application_extension -no_arch_warnings -no_auth_data "
    "-no_branch_islands -no_compact_linkedit -no_compact_unwind -no_const_selrefs "
    "-no_data_const -no_data_in_code_info -no_dead_strip_inits_and_terms -no_deduplicate "
    "-no_demangle -no_dependent_dr_info -no_dtrace_dof -no_dwarf_unwind -no_dynamic_access "
    "-no_eh_labels -no_encryption -no_exported_symbols -no_fixup_chains -no_function_starts "
    "-no_huge -no_implicit_dylibs -no_inits -no_keep_dwarf_unwind -no_kext_objects "
    "-no_lto_softload_runtime_symbols -no_merged_libraries_hook -no_new_main "
    "-no_objc_category_merging -no_objc_relative_method_lists -no_order_data -no_order_inits "
    "-no_pie -no_shared_cache_eligible -no_source_version -no_uuid -no_warn_duplicate_libraries "
    "-no_warn_eh_frame_too_large -no_warn_inits -no_warn_unused_dylibs -no_weak_exports "
    "-no_weak_imports -no_zero_fill_sections -noall_load -nofixprebinding -nomultidefs "
    "-noprebind -noprebind_all_twolevel_modules -noseglinkedit -not_for_dyld_shared_cache "
    "-objc_category_merging -objc_gc -objc_gc_compaction -objc_gc_only "
    "-objc_relative_method_lists -objc_stubs_fast -objc_stubs_small -order_file_statistics "
    "-page_align_data_atoms -pause -pie -prebind -prebind_all_twolevel_modules "
    "-prebind_allow_overlap -preload -print_statistics -private_bundle -r -random_uuid "
    "-read_only_stubs -rebase_section -remove_swift_reflection_metadata_sections -reproducible "
    "-root_safe -run_init_lazily -s -save-temps -search_dylibs_first "
    "-search_in_sparse_frameworks -search_paths_first -sectorder_detail -seglinkedit "
    "-setuid_safe -simulator_support -single_module -slow_stubs -static -t -text_exec "
    "-threaded_starts_section -trace_symbol_layout -twolevel_namespace "
    "-twolevel_namespace_hints -v -verbose_deduplicate -verbose_optimization_hints "
    "-version_details -version_load_command -w -warn_commons -warn_compact_unwind "
    "-warn_duplicate_libraries -warn_stabs -warn_unused_dylibs -warn_weak_exports -whatsloaded "
    "-why_load -whyload -x ";

// Of Xcode 15 and later, and of lld 20 and later.
static const char LATER_NO_ARGUMENT[] =
    " -no_warn_reduced_section_align -sdk_imports_each_object -trace_implicit_libraries "
    "-verbose_branch_islands -no-deduplicate-symbol-strings --disable_verify "
    "--compression-sort-startup-functions --no-compression-sort-startup-functions "
    "--no-bp-compression-sort-startup-functions --separate-cstring-literal-sections "
    "--no-separate-cstring-literal-sections --tail-merge-strings --no-tail-merge-strings "
    "--verbose-bp-section-orderer ";

static const char ONE_ARGUMENT[] =
    " --ignore-auto-link-option --reproduce -A -F -L -O -U -Y -add_ast_path -add_linker_option "
    "-alias_list -allowable_client -arch -bitcode_process_mode -bitcode_symbol_map "
    "-bridgeos_version_min -cache_path_lto -client_name -commons -compatibility_version "
    "-current_version -dependency_info -dirty_data_list -dot -driverkit_version_min -dtrace "
    "-dyld_env -dylib_compatibility_version -dylib_current_version -dylib_file "
    "-dylib_install_name -dylinker_install_name -e -executable_path -exported_symbol "
    "-exported_symbols_list -exported_symbols_order -filelist -final_output "
    "-force_symbol_not_weak -force_symbol_weak -force_symbols_coalesce_list "
    "-force_symbols_not_weak_list -force_symbols_weak_list -headerpad -image_base -image_suffix "
    "-init -install_name -interposable_list -ios_simulator_version_min -ios_version_min "
    "-iosmac_version_min -iphoneos_version_min -kext_objects_dir -lto_library "
    "-maccatalyst_version_min -macos_version_min -macosx_version_min -map "
    "-max_default_common_align -max_relative_cache_size_lto -mcpu -mllvm -multiply_defined "
    "-multiply_defined_unused -non_global_symbols_no_strip_list -non_global_symbols_strip_list "
    "-o -objc_abi_version -objc_class_ro_signing_mismatch -object_path_lto -order_file "
    "-oso_prefix -pagezero_size -prune_after_lto -prune_interval_lto -read_only_relocs "
    "-reexported_symbols_list -rpath -sdk_version -sect_diff_relocs -seg1addr -seg_addr_table "
    "-seg_addr_table_filename -segalign -segment_order -segs_read_only_addr "
    "-segs_read_write_addr -snapshot_dir -source_version -stack_addr -stack_size -sub_library "
    "-sub_umbrella -syslibroot -target -trace_file -tvos_simulator_version_min "
    "-tvos_version_min -u -uikitformac_version_min -umbrella -unaligned_pointers -undefined "
    "-unexported_symbol -unexported_symbols_list -watchos_simulator_version_min "
    "-watchos_version_min -weak_reference_mismatches -why_live "
    // Of Xcode 15 and later.
    "-deployment_target_mismatches -sdk_imports -trace_implicit_library "
    "-trace_symbol_layout_file ";

static const char TWO_ARGUMENTS[] =
    " -add_empty_section -alias -move_to_ro_segment -move_to_rw_segment -rename_segment "
    "-section_order -sectobjectsymbols -seg_page_size -segaddr ";

static const char THREE_ARGUMENTS[] =
    " -platform_version -sectalign -sectcreate -sectorder -segcreate -segprot ";

static const char *const BY_ARGUMENTS[] = {NO_ARGUMENT, ONE_ARGUMENT, TWO_ARGUMENTS,
                                           THREE_ARGUMENTS, "-rename_section "};

static const char *const JOINED[] = {"-L",
                                     "-F",
                                     "-O",
                                     "--ignore-auto-link-option=",
                                     "--color-diagnostics=",
                                     "--codegen-data-generate-path=",
                                     "--cs-profile-path=",
                                     "--load-pass-plugin=",
                                     "--read-workers=",
                                     "--slop_scale=",
                                     "--error-limit=",
                                     "--icf=",
                                     "--lto-",
                                     "--print-symbol-order=",
                                     "--reproduce=",
                                     "--thinlto-",
                                     "--threads=",
                                     "--time-trace",
                                     "--bp-",
                                     "--irpgo-",
                                     "--compression-sort="};

static bool is_listed(const char *word, const char *names) {
  const size_t length = strlen(word);
  for (const char *at = strstr(names, word); at; at = strstr(at + 1, word))
    if ((at == names || at[-1] == ' ') && at[length] == ' ')
      return !strchr(word, ' ');
  return false;
}

static Spelling input_spelling(const char *word) {
  for (size_t i = 0; i < COUNT_OF(INPUT_OPTIONS); i++) {
    const InputOption *option = &INPUT_OPTIONS[i];
    const char *rest = str_after(word, option->name);
    if (rest && (!*rest || option->naming == NAMING_LIBRARY))
      return (Spelling){option->name, *rest ? rest : NULL, *rest ? 0 : 1,
                        true,         option->naming,      option->linkage};
  }
  return (Spelling){0};
}

Spelling darwin_spelling(const char *word) {
  if (is_listed(word, LATER_NO_ARGUMENT))
    return (Spelling){.name = word};
  for (unsigned count = 0; count < COUNT_OF(BY_ARGUMENTS); count++)
    if (is_listed(word, BY_ARGUMENTS[count]))
      return (Spelling){.name = word, .arguments = count};
  for (size_t i = 0; i < COUNT_OF(JOINED); i++)
    if (str_starts_with(word, JOINED[i]))
      return (Spelling){.name = JOINED[i], .joined = str_after(word, JOINED[i])};
  return input_spelling(word);
}

const char *darwin_option_for(Naming naming, Linkage linkage) {
  for (size_t i = 0; i < COUNT_OF(INPUT_OPTIONS); i++)
    if (INPUT_OPTIONS[i].naming == naming && INPUT_OPTIONS[i].linkage == linkage &&
        !str_starts_with(INPUT_OPTIONS[i].name, "-lazy"))
      return INPUT_OPTIONS[i].name;
  return NULL;
}
