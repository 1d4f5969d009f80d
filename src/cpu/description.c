// Weighs all that a paste says about a CPU. A feature list beats a compiler's account of the CPU,
// which beats a few flags; two of one rank that disagree are two machines, and are refused.
#include "cpu/description.h"

#include "base/file.h"
#include "base/text.h"
#include "cpu/paste.h"

#include <string.h>

enum {
  LARGEST_MIB = 16
};

static const char *find_word(const Paste *paste, const char *const *prefixes) {
  VEC_EACH (line, &paste->lines)
    VEC_EACH (word, &line->words)
      if (str_starts_with_any(*word, prefixes))
        return *word;
  return NULL;
}

static Vendor find_vendor(const Paste *paste) {
  static const char *const INTEL[] = {"genuineintel", NULL};
  static const char *const AMD[] = {"authenticamd", "hygongenuine", "cr8_legacy", NULL};
  if (find_word(paste, INTEL))
    return VENDOR_INTEL;
  return find_word(paste, AMD) ? VENDOR_AMD : VENDOR_ANY;
}

static bool is_another_machine(const Paste *paste) {
  static const char *const SIGNS[] = {"aarch64",   "arm64",           "armv",       "asimd",
                                      "neon",      "hw.optional.arm", "ppc64",      "altivec",
                                      "powerpc",   "riscv",           "rv64",       "s390",
                                      "loongarch", "mips64",          "sparc",      "apple-m",
                                      "-mcpu=",    "-march=arm",      "-mabi=lp64", NULL};
  static const char *const APPLE[] = {"apple", NULL};
  static const char *const SYSCTL[] = {"machdep.cpu.brand_string", NULL};
  return find_word(paste, SIGNS) || (find_word(paste, APPLE) && find_word(paste, SYSCTL));
}

static bool has_split_parameter(const Paste *paste) {
  VEC_EACH (line, &paste->lines)
    VEC_EACH (word, &line->words) {
      if (!str_starts_with(*word, "--") || !str_ends_with(*word, "opt=--param"))
        continue;
      const bool last_word = word == &VEC_LAST(&line->words);
      if (last_word && line == &VEC_LAST(&paste->lines))
        return false;
      if (*(last_word ? line[1].words.items[0] : word[1]) != '-')
        return true;
    }
  return false;
}

// Leaves out what firmware may hide from one reader and not from another.
static FeatureSet disagreement(FeatureSet a, FeatureSet b) {
  const FeatureSet differing = features_minus(features_union(a, b), features_common(a, b));
  return features_minus(differing, features_with_trait(TRAIT_BY_HAND));
}

static bool refuse_two(Arena *arena, const PastedCpu *first, const PastedCpu *second,
                       FeatureSet differing, Error *error) {
  return error_set(error,
                   "ambiguous: lines %zu and %zu describe different CPUs (they differ in %.300s); "
                   "paste the description of one machine only, the oldest that must run the code",
                   first->line, second->line, features_describe(arena, differing));
}

// The one CPU that the pasted lists of a rank describe. A faulty one counts only if all are.
static bool agree(Arena *arena, const PastedCpus *all, bool complete, PastedCpu *one,
                  Error *error) {
  const PastedCpu *faulty = NULL;
  VEC_EACH (pasted, all) {
    if (pasted->complete != complete)
      continue;
    if (pasted->fault) {
      faulty = faulty ? faulty : pasted;
      continue;
    }
    *one = one->line ? *one : *pasted;
    const FeatureSet differing = disagreement(one->cpu.features, pasted->cpu.features);
    if (!features_empty(differing))
      return refuse_two(arena, one, pasted, differing, error);
    one->cpu.features = features_common(one->cpu.features, pasted->cpu.features);
  }
  if (faulty && !one->line)
    return error_set(error, "line %zu: %s", faulty->line, faulty->fault);
  return true;
}

static bool choose(const Paste *paste, PastedCpu *chosen, Error *error) {
  const PastedCpus lists = paste_find_lists(paste);
  const PastedCpus flags = paste_find_flags(paste);
  PastedCpu account = {0};
  if (!agree(paste->arena, &lists, true, chosen, error) ||
      !agree(paste->arena, &flags, true, &account, error))
    return false;
  if (chosen->line && account.line) {
    const FeatureSet differing =
        features_common(account.cpu.mentioned,
                        disagreement(features_usable(chosen->cpu.features), account.cpu.features));
    return features_empty(differing) ||
           refuse_two(paste->arena, chosen, &account, differing, error);
  }
  *chosen = chosen->line ? *chosen : account;
  if (!chosen->line && is_another_machine(paste))
    return error_set(error, "this machine is not supported: only x86 CPUs are");
  if (!chosen->line && !agree(paste->arena, &flags, false, chosen, error))
    return false;
  return chosen->line || error_set(error, "no list of CPU features found; %s", PASTE_ADVICE);
}

// A hypervisor can hide AVX and leave AVX2 listed, which then faults all the same.
static void drop_unusable(Arena *arena, CpuDescription *cpu) {
  const FeatureSet unusable = features_minus(cpu->features, features_usable(cpu->features));
  if (features_empty(unusable))
    return;
  const FeatureSet absent = features_minus(features_needed(unusable), cpu->features);
  VEC_PUSH(arena, &cpu->notes,
           str_format(arena, "leaving out %s, for lack of %s", features_describe(arena, unusable),
                      features_describe(arena, absent)));
  cpu->features = features_minus(cpu->features, unusable);
}

bool cpu_description_parse(Arena *arena, const CpuCatalog *catalog, const char *text,
                           CpuDescription *description, Error *error) {
  if (strlen(text) > LARGEST_MIB << 20)
    return error_set(error,
                     "it is larger than %d MiB, which is too much for a description of a CPU",
                     LARGEST_MIB);
  if (!text_check_lines(text, error))
    return false;
  const Paste paste = paste_split(arena, catalog, text);
  PastedCpu chosen = {0};
  if (!choose(&paste, &chosen, error))
    return false;
  *description = chosen.cpu;
  if (description->vendor == VENDOR_ANY)
    description->vendor = find_vendor(&paste);
  // Every 64-bit CPU has the first level, and only in 64-bit code is SAHF an extension.
  description->features =
      features_union(description->features,
                     description->long_mode ? cpu_level_for(catalog, (FeatureSet){{0}})->features
                                            : features_of(FEATURE_SAHF));
  description->caches = paste_find_caches(&paste);
  drop_unusable(arena, description);
  if (has_split_parameter(&paste))
    VEC_PUSH(arena, &description->notes,
             "Bazel rejects `--copt=--param NAME=VALUE`: the shell splits it at the space, and "
             "Bazel takes NAME=VALUE for a target; write one word, as in "
             "--copt=--param=l1-cache-size=32 (--tune prints them so)");
  return true;
}

bool cpu_description_read(Arena *arena, const CpuCatalog *catalog, const char *path,
                          CpuDescription *description, Error *error) {
  Error cause;
  const char *text = file_read_text(arena, path, &cause);
  if (text && cpu_description_parse(arena, catalog, text, description, &cause))
    return true;
  return error_set(error, "%s: %s", str_equal(path, "-") ? "standard input" : path, cause.message);
}
