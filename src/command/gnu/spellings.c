// Every option of every linker, by the linkers that accept it. Knowing them all is what keeps an
// option's argument from being taken for an input. tests/e2e/link/gnu-options.sh holds the lists
// against each linker's --help.
#include "command/gnu/spellings.h"

const OptionNames long_options[] = {
    {MODELS_ELF,
     "Bdynamic Bno-symbolic Bshareable Bstatic Bsymbolic Bsymbolic-functions EL Map= Tbss= "
     "Tdata= Ttext= allow-multiple-definition allow-shlib-undefined as-needed auxiliary= "
     "build-id? compress-debug-sections= defsym= dependency-file= disable-new-dtags discard-all "
     "discard-locals dn dy dynamic-linker= dynamic-list= eh-frame-hdr emit-relocs "
     "enable-new-dtags end-group entry= error-unresolved-symbols exclude-libs= export-dynamic "
     "export-dynamic-symbol= fatal-warnings filter= fini= format= gc-sections hash-style= help "
     "init= library-path= no-add-needed no-allow-shlib-undefined no-as-needed "
     "no-copy-dt-needed-entries no-demangle no-eh-frame-hdr no-export-dynamic no-fatal-warnings "
     "no-gc-sections no-keep-memory no-omagic no-pie no-print-gc-sections no-relax no-undefined "
     "no-undefined-version no-whole-archive noinhibit-exec nostdlib oformat= omagic output= "
     "pic-executable pie plugin-opt= plugin= pop-state print-gc-sections print-map push-state "
     "relax retain-symbols-file= rpath-link= rpath= script= section-start= shared soname= "
     "sort-section= start-group static stats strip-all strip-debug sysroot= trace trace-symbol= "
     "undefined-version undefined= unresolved-symbols= version version-script= warn-common "
     "warn-execstack warn-shared-textrel warn-unresolved-symbols whole-archive wrap="},
    {MODEL_BFD | MODEL_GOLD | MODELS_LLD | MODEL_MOLD2, "EB library= nmagic"},
    {MODEL_BFD | MODEL_GOLD | MODEL_LLD14 | MODELS_MOLD, "dc dp"},
    {MODEL_BFD | MODELS_LLD | MODELS_MOLD,
     "export-dynamic-symbol-list= no-dynamic-linker relocatable warn-once"},
    {MODEL_GOLD | MODELS_LLD | MODELS_MOLD,
     "apply-dynamic-relocs end-lib fix-cortex-a53-843419 gdb-index no-apply-dynamic-relocs "
     "no-gdb-index no-print-icf-sections no-rosegment no-warn-common print-icf-sections "
     "rosegment secure-plt start-lib verbose"},
    {MODEL_BFD | MODEL_GOLD | MODELS_LLD,
     "Qy Ttext-segment= check-sections cref discard-none just-symbols= no-check-sections "
     "no-warn-mismatch orphan-handling="},
    {MODEL_BFD | MODEL_GOLD | MODELS_MOLD,
     "no-warn-execstack spare-dynamic-tags= warn-constructors"},
    {MODEL_GOLD | MODELS_LLD | MODEL_MOLD2, "long-plt mmap-output-file no-mmap-output-file"},
    {MODELS_LLD | MODELS_MOLD,
     "chroot= color-diagnostics demangle disable-verify execute-only "
     "ignore-data-address-equality image-base= lto-O0 lto-O1 lto-O2 lto-O3 "
     "lto-cs-profile-generate lto-debug-pass-manager lto-emit-asm no-call-graph-profile-sort "
     "opt-remarks-filename= opt-remarks-format= opt-remarks-hotness-threshold= "
     "opt-remarks-passes= sort-common thinlto-cache-policy= thinlto-emit-imports-files"},
    {MODEL_BFD | MODEL_GOLD | MODEL_LLD14, "no-define-common"},
    {MODEL_BFD | MODEL_GOLD | MODEL_LLD19, "package-metadata?"},
    {MODEL_BFD | MODEL_GOLD | MODEL_MOLD2, "dynamic-list-data fuse-ld="},
    {MODEL_BFD | MODELS_LLD, "call_shared error-handling-script= non_shared"},
    {MODEL_BFD | MODELS_MOLD, "default-symver max-cache-size= require-defined= warn-textrel"},
    {MODEL_GOLD | MODELS_LLD,
     "fix-cortex-a8 gnu-unique keep-unique= merge-exidx-entries no-allow-multiple-definition "
     "no-ctors-in-init-array no-gnu-unique no-merge-exidx-entries no-power10-stubs "
     "no-toc-optimize pic-veneer power10-stubs? split-stack-adjust-size= target1-abs target1-rel "
     "target2= toc-optimize"},
    {MODEL_GOLD | MODEL_LLD19 | MODEL_MOLD2, "be8"},
    {MODEL_GOLD | MODELS_MOLD,
     "fix-cortex-a53-835769 icf= no-pic-executable no-threads thread-count="},
    {MODELS_LLD | MODEL_MOLD2, "Bsymbolic-non-weak-functions mllvm= no-nmagic undefined-glob="},
    {MODEL_LLD14 | MODELS_MOLD, "no-lto-legacy-pass-manager save-temps"},
    {MODEL_BFD | MODEL_GOLD,
     "Bgroup Trodata-segment= add-needed assert= copy-dt-needed-entries demangle? "
     "dynamic-list-cpp-new dynamic-list-cpp-typeinfo ld-generated-unwind-info "
     "no-ld-generated-unwind-info no-warn-search-mismatch print-output-format sort-common? "
     "warn-multiple-gp"},
    {MODEL_BFD | MODEL_LLD19,
     "default-script= enable-non-contiguous-regions force-group-allocation no-warnings "
     "out-implib= print-memory-usage"},
    {MODEL_BFD | MODEL_MOLD2, "audit= depaudit="},
    {MODEL_GOLD | MODEL_LLD14, "define-common detect-odr-violations"},
    {MODELS_LLD,
     "call-graph-ordering-file= dependent-libraries error-limit= fortran-common "
     "ignore-function-address-equality lto-aa-pipeline? lto-basic-block-sections? "
     "lto-cs-profile-file? lto-newpm-passes? lto-obj-path? lto-partitions? lto-pgo-warn-mismatch "
     "lto-sample-profile? lto-unique-basic-block-section-names lto-whole-program-visibility "
     "no-color-diagnostics no-dependent-libraries no-execute-only no-fortran-common "
     "no-lto-pgo-warn-mismatch no-lto-unique-basic-block-section-names "
     "no-lto-whole-program-visibility no-optimize-bb-jumps no-pcrel-optimize "
     "no-use-android-relr-tags no-warn-backrefs no-warn-ifunc-textrel no-warn-symbol-ordering "
     "opt-remarks-with-hotness optimize-bb-jumps pack-dyn-relocs= pcrel-optimize "
     "print-archive-stats? print-symbol-order= reproduce= rsp-quoting= shuffle-sections= "
     "symbol-ordering-file= thinlto-cache-dir? thinlto-index-only? thinlto-jobs? "
     "thinlto-object-suffix-replace? thinlto-prefix-replace? thinlto-single-module? threads= "
     "time-trace-granularity= unique use-android-relr-tags vs-diagnostics warn-backrefs "
     "warn-backrefs-exclude= warn-ifunc-textrel warn-symbol-ordering why-extract?"},
    {MODEL_LLD19 | MODEL_MOLD2, "Bsymbolic-non-weak"},
    {MODELS_MOLD,
     "directory= fork lto-cs-profile-file= lto-obj-path= lto-partitions= "
     "lto-pseudo-probe-for-profiling= lto-sample-profile= no-build-id no-fork no-icf "
     "no-legacy-pass-manager no-quick-exit package-metadata= perf physical-image-base= "
     "print-dependencies quick-exit relocatable-merge-sections repro reverse-sections "
     "section-align= section-order= shuffle-sections? start-stop thinlto-cache-dir= "
     "thinlto-index-only= thinlto-jobs= thinlto-object-suffix-replace= thinlto-prefix-replace= "
     "threads? unique="},
    {MODEL_BFD,
     "Tldata-segment= Ur accept-unknown-input-arch architecture= ctf-share-types= ctf-variables "
     "dT= default-imported-symver disable-multiple-abs-defs embedded-relocs "
     "enable-non-contiguous-regions-warnings flto-partition= flto? force-exe-suffix "
     "gc-keep-exported gpsize= hash-size= ignore-unresolved-symbol= map-whole-files? mri-script= "
     "no-accept-unknown-input-arch no-ctf-variables no-map-whole-files? no-print-map-discarded "
     "no-strip-discarded no-warn-rwx-segments noinhibit_exec print-map-discarded print-sysroot "
     "qmagic reduce-memory-overheads split-by-file? split-by-reloc? strip-discarded target-help "
     "task-link= traditional-format unique? verbose? version-exports-section= warn-alternate-em "
     "warn-rwx-segments warn-section-align"},
    {MODEL_GOLD,
     "build-id-chunk-size-for-treehash= build-id-min-file-size-for-treehash= ctors-in-init-array "
     "debug= emit-stub-syms fix-arm1176 fix-v4bx fix-v4bx-interworking "
     "hash-bucket-empty-fraction= icf-iterations= incremental incremental-base= "
     "incremental-changed incremental-full incremental-patch= incremental-startup-unchanged "
     "incremental-unchanged incremental-unknown incremental-update keep-files-mapped "
     "map-whole-files no-cref no-detect-odr-violations no-emit-stub-syms no-enum-size-warning "
     "no-fix-arm1176 no-fix-cortex-a53-835769 no-fix-cortex-a53-843419 no-fix-cortex-a8 "
     "no-incremental no-keep-files-mapped no-long-plt no-map-whole-files no-pipeline-knowledge "
     "no-plt-localentry no-plt-static-chain no-plt-thread-safe no-posix-fallocate "
     "no-stub-group-multi no-text-reorder no-tls-get-addr-optimize no-tls-optimize no-toc-sort "
     "no-warn-constructors no-warn-drop-version no-warn-shared-textrel no-wchar-size-warning "
     "optimize= plt-align? plt-localentry plt-static-chain plt-thread-safe posix-fallocate "
     "preread-archive-symbols print-symbol-counts= rosegment-gap= section-ordering-file= "
     "strip-debug-gdb strip-debug-non-line strip-lto-sections stub-group-multi stub-group-size= "
     "text-reorder thread-count-final= thread-count-initial= thread-count-middle= threads "
     "tls-get-addr-optimize tls-optimize toc-sort warn-drop-version warn-search-mismatch "
     "weak-unresolved-symbols"},
    {MODEL_LLD14, "call-graph-profile-sort lto-legacy-pass-manager time-trace time-trace-file?"},
    {MODEL_LLD19,
     "android-memtag-heap android-memtag-mode= android-memtag-stack call-graph-profile-sort? "
     "cmse-implib compress-sections= debug-names fat-lto-objects in-implib= load-pass-plugin= "
     "lto-CGO0 lto-CGO1 lto-CGO2 lto-CGO3 lto-basic-block-address-map lto-emit-llvm "
     "lto-known-safe-vtables= lto-validate-all-vtables-have-type-infos lto? no-debug-names "
     "no-fat-lto-objects no-lto-basic-block-address-map "
     "no-lto-validate-all-vtables-have-type-infos no-relax-gp relax-gp remap-inputs-file? "
     "remap-inputs= save-temps? thinlto-emit-index-files time-trace?"},
    {MODEL_MOLD2,
     "detach no-detach no-separate-debug-file separate-debug-file? spare-program-headers="},
    // For other machines than x86.
    {MODEL_BFD,
     "be8 cmse-implib fix-arm1176 no-fix-arm1176 fix-cortex-a53-835769 fix-cortex-a53-843419? "
     "fix-cortex-a8 no-fix-cortex-a8 fix-stm32l4xx-629360? fix-v4bx fix-v4bx-interworking "
     "in-implib= long-plt no-apply-dynamic-relocs no-enum-size-warning no-merge-exidx-entries "
     "no-wchar-size-warning pic-veneer stub-group-size= target1-abs target1-rel target2= "
     "thumb-entry= use-blx vfp11-denorm-fix= secure-plt bss-plt relax-gp no-relax-gp "
     "no-toc-optimize no-tls-optimize no-multi-toc no-toc-sort no-opd-optimize plt-align? "
     "no-plt-align save-restore-funcs tls-get-addr-optimize no-tls-get-addr-optimize s390-pgste "
     "dotsyms no-dotsyms no-inline-optimize no-pic-fixup ppc476-workaround? no-ppc476-workaround "
     "no-save-restore-funcs tls-get-addr-regsave no-tls-get-addr-regsave non-overlapping-opd "
     "sdata-got vle-reloc-fixup compact-branches no-compact-branches ignore-branch-isa "
     "no-ignore-branch-isa insn32 no-insn32 debug-relax debug-stubs no-call-ret-replacement "
     "no-stubs pmem-wrap-around= detailed-mem-usage abi-call0 abi-windowed size-opt dynconfig="},
    // Of later releases and of vendors' builds, and of no effect on what is linked.
    {MODELS_ALL, "discard-sframe gnu-tls-tag no-gnu-tls-tag gnu2-tls-tag no-gnu2-tls-tag xosegment "
                 "no-xosegment thinlto-distributor-arg= thinlto-remote-compiler-arg= "
                 "thinlto-remote-compiler-prepend-arg= dependent-load-flag= functionpadmin?"},
    // Of releases after the measured ones.
    {0, "error-execstack no-error-execstack error-rwx-segments no-error-rwx-segments "
        "warn-execstack-objects enable-linker-version disable-linker-version print-map-locals "
        "no-print-map-locals plugin-save-temps no-stats bp-startup-sort= bp-compression-sort= "
        "bp-compression-sort-startup-functions irpgo-profile= verbose-bp-section-orderer "
        "branch-to-branch no-branch-to-branch randomize-section-padding= why-live= "
        "thinlto-distributor= thinlto-remote-compiler= zero-to-bss"},
    // GNU ld and lld for MinGW, which also take the options of GNU ld above.
    {MODEL_MINGW,
     "add-stdcall-alias appcontainer base-file= base_file= compat-implib delayload= "
     "disable-auto-image-base disable-auto-import disable-dynamicbase disable-forceinteg "
     "disable-high-entropy-va disable-large-address-aware disable-long-section-names "
     "disable-no-bind disable-no-isolation disable-no-seh disable-nxcompat disable-reloc-section "
     "disable-runtime-pseudo-reloc disable-stdcall-fixup disable-tsaware disable-wdmdriver dll "
     "dll-search-prefix= dynamicbase enable-auto-image-base? enable-auto-import "
     "enable-extra-pe-debug enable-extra-pep-debug enable-long-section-names "
     "enable-reloc-section enable-runtime-pseudo-reloc enable-runtime-pseudo-reloc-v1 "
     "enable-runtime-pseudo-reloc-v2 enable-stdcall-fixup error-limit= exclude-all-symbols "
     "exclude-modules-for-implib= exclude-symbols= export-all-symbols file-alignment= forceinteg "
     "guard-cf guard-longjmp heap= high-entropy-va icf= image-base= insert-timestamp kill-at "
     "large-address-aware leading-underscore lto-CGO0 lto-CGO1 lto-CGO2 lto-CGO3 lto-O0 lto-O1 "
     "lto-O2 lto-O3 lto-cs-profile-file= lto-cs-profile-generate lto-emit-asm "
     "lto-sample-profile= major-image-version= major-os-version= major-subsystem-version= "
     "minor-image-version= minor-os-version= minor-subsystem-version= mllvm= "
     "no-allow-multiple-definition no-bind no-dynamicbase no-guard-cf no-guard-longjmp "
     "no-insert-timestamp no-isolation no-leading-underscore no-seh nxcompat output-def= pdb= "
     "reproduce= section-alignment= stack= subsystem= support-old-code thinlto-cache-dir= "
     "thinlto-cache-policy= thinlto-jobs= threads= tsaware warn-duplicate-exports wdmdriver "
     "Xlink="},
    {0, NULL}};

const OptionNames short_options[] = {
    {MODELS_ELF, "( ) b= e= E f= F= h= l= L= m= M N o= O= q r R= s S T= u= v V x X y= z="},
    {MODEL_BFD | MODEL_GOLD | MODELS_LLD, "d g n t"},
    {MODEL_BFD | MODEL_GOLD | MODELS_MOLD, "I="},
    {MODEL_BFD | MODEL_GOLD, "i Y="},
    {MODEL_BFD | MODELS_LLD, "G="},
    {MODEL_BFD | MODEL_LLD19, "w"},
    {MODEL_BFD | MODEL_MOLD2, "P="},
    {MODEL_BFD, "a= A= c="},
    {MODEL_GOLD, "G p"},
    {MODELS_MOLD, "C="},
    {0, NULL}};
