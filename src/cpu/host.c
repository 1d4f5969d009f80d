// Describes the processor that this runs on by asking it, which works on every operating system
// and under an emulator.
#include "cpu/description.h"

#if defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>
#include <unistd.h>

// The register files that the operating system saves, in XCR0.
enum {
  STATE_AVX = 0x6,
  STATE_AVX512 = 0xe0,
  STATE_AMX = 0x60000,
  STATE_APX = 0x80000
};

static bool is_set(CpuidBit where) {
  unsigned values[4] = {0};
  return __get_cpuid_count(where.leaf, where.subleaf, &values[CPUID_EAX], &values[CPUID_EBX],
                           &values[CPUID_ECX], &values[CPUID_EDX]) &&
         (values[where.in] >> where.bit & 1);
}

static FeatureSet without_unsaved_state(FeatureSet features) {
  static const struct {
    Feature feature;
    unsigned state;
  } STATES[] = {{FEATURE_AVX, STATE_AVX},
                {FEATURE_AVX512F, STATE_AVX512},
                {FEATURE_AMX_TILE, STATE_AMX},
                {FEATURE_APXF, STATE_APX}};
  unsigned saved = 0;
  if (features_have(features, FEATURE_XSAVE))
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  for (size_t i = 0; i < COUNT_OF(STATES); i++)
    if ((saved & STATES[i].state) != STATES[i].state)
      features = features_minus(features, features_of(STATES[i].feature));
  return features_usable(features);
}

static Vendor host_vendor(void) {
  unsigned signature = 0;
  __get_cpuid_max(0, &signature);
  if (signature == signature_INTEL_ebx)
    return VENDOR_INTEL;
  return signature == signature_AMD_ebx ? VENDOR_AMD : VENDOR_ANY;
}

static CpuCaches host_caches(void) {
#ifdef _SC_LEVEL1_DCACHE_SIZE
  const long l1 = sysconf(_SC_LEVEL1_DCACHE_SIZE);
  const long line = sysconf(_SC_LEVEL1_DCACHE_LINESIZE);
  const long l2 = sysconf(_SC_LEVEL2_CACHE_SIZE);
  if (l1 > 0 && line > 0 && l2 > 0)
    return (CpuCaches){(unsigned)l1 / 1024, (unsigned)line, (unsigned)l2 / 1024};
#endif
  return (CpuCaches){0};
}

bool cpu_description_of_host(CpuDescription *description, Error *error) {
  (void)error;
  FeatureSet features = {{0}};
  for (Feature feature = NO_FEATURE + 1; feature < FEATURE_LIMIT; feature++)
    if (is_set(feature_info(feature)->cpuid))
      features = features_with(features, feature);
  const bool long_mode = is_set((CpuidBit){0x80000001, 0, CPUID_EDX, 29});
  features = features_with(features, long_mode ? NO_FEATURE : FEATURE_SAHF);
  *description = (CpuDescription){.features = without_unsaved_state(features),
                                  .long_mode = long_mode,
                                  .vendor = host_vendor(),
                                  .caches = host_caches()};
  return true;
}

#else

bool cpu_description_of_host(CpuDescription *description, Error *error) {
  (void)description;
  return error_set(error, "this machine is not supported: only x86 CPUs are");
}

#endif
