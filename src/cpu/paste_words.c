// The words of a feature list that mean nothing to a compiler. Knowing the common ones is what
// tells a list from prose, whatever its label says and in whatever language.
#include "cpu/paste.h"

#include <string.h>

static const char LIST_WORDS[] =
    // Linux
    "fpu vme de pse tsc msr pae mce cx8 apic sep mtrr pge mca pat pse36 pn clflush dts acpi ss ht "
    "tm pbe syscall mp nx mmxext fxsr_opt pdpe1gb rdtscp lm 3dnowext constant_tsc up art pebs bts "
    "arch_perfmon rep_good nopl xtopology tsc_reliable nonstop_tsc cpuid extd_apicid amd_dcm "
    "aperfmperf eagerfpu rapl tsc_known_freq dtes64 monitor ds_cpl vmx smx est tm2 cid sdbg xtpr "
    "pdcm pcid dca x2apic tsc_deadline_timer hypervisor cmp_legacy svm extapic cr8_legacy "
    "misalignsse osvw ibs skinit wdt tce nodeid_msr topoext perfctr_core perfctr_nb bpext ptsc "
    "perfctr_llc cpuid_fault cpb epb cat_l3 cat_l2 cdp_l3 cdp_l2 invpcid_single hw_pstate sme sev "
    "pti kaiser ssbd mba ibrs ibpb stibp ibrs_enhanced tpr_shadow vnmi flexpriority ept vpid "
    "ept_ad vmmcall tsc_adjust hle smep erms invpcid cqm mpx rdt_a smap intel_pt xgetbv1 cqm_llc "
    "irperf xsaveerptr rdpru cppc dtherm ida arat pln pts hwp hfi npt lbrv svm_lock nrip_save "
    "tsc_scale flushbyasid decodeassists pausefilter pfthreshold avic vgif x2avic umip ospke tme "
    "la57 sgx_lc succor smca fsrm fsrs fsrc fzrm ibt lam md_clear flush_l1d arch_capabilities "
    // macOS
    "clfsh ds htt mon dscpl tpr vmm osxsave seglim64 tsctmr xd 1gbpage em64t tsci ipt sgxlc pqm "
    "pqe fdpeo fpu_csds tsc_thread_offset mdclear tsxfa l1df acapmsr fsrepmov";

Map paste_list_words(Arena *arena) {
  Map words = {0};
  const Strings all = str_split(arena, LIST_WORDS, ' ');
  VEC_EACH (word, &all)
    *map_slot_str(arena, &words, *word) = word;
  return words;
}

bool paste_is_list_word(const Paste *paste, const char *word) {
  // Feature names ignore punctuation, but a dash or a full stop at an end marks a flag or prose.
  if (*word == '-' || str_ends_with(word, ".") || str_ends_with(word, "-"))
    return false;
  return map_get_str(&paste->list_words, word) ||
         feature_named(&paste->catalog->features, word, strlen(word));
}
