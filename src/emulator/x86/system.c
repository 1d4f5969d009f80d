// What a program can ask the processor about itself, and traps. No answer depends on the
// host: cpuid describes Cpu.features or else x86-64-v3, and the clock ticks when it is read.
#include "emulator/x86/flags.h"

enum {
  LAST_LEAF = 13,
  FAMILY_6 = 0x600,       // and a model that no table knows
  OLD_FEATURES = 0x80111, // x87, rdtsc, cmpxchg8b, clflush
  CACHE_LINE = 64,
  CLOCK_STEP = 100000
};

#define EXTENDED_LEAVES 0x80000000U

static FeatureSet features_of_cpu(const Cpu *cpu) {
  static const Feature LEVEL_3[] = {FEATURE_CMOV,   FEATURE_MMX,  FEATURE_FXSR,  FEATURE_CX16,
                                    FEATURE_POPCNT, FEATURE_SAHF, FEATURE_AVX2,  FEATURE_BMI,
                                    FEATURE_BMI2,   FEATURE_F16C, FEATURE_LZCNT, FEATURE_FMA,
                                    FEATURE_MOVBE};
  if (cpu->features)
    return *cpu->features;
  FeatureSet set = {{0}};
  for (size_t i = 0; i < COUNT_OF(LEVEL_3); i++)
    set = features_with(set, LEVEL_3[i]);
  return features_implied(set);
}

// The registers that the system saves on a switch of tasks, as in XCR0.
static uint32_t saved_state(FeatureSet set) {
  return 3U | (features_have(set, FEATURE_AVX) ? 4 : 0) |
         (features_have(set, FEATURE_AVX512F) ? 0xe0 : 0);
}

typedef struct Answer {
  uint32_t words[4]; // by CpuidRegister
} Answer;

// Three levels of cache, since code divides by their sizes: 32 kB twice, 256 kB and 8 MB.
static Answer cache_answer(uint32_t subleaf) {
  static const uint32_t TYPES[] = {0x121, 0x122, 0x143, 0x163};
  static const uint32_t SETS[] = {64, 64, 512, 16384};
  if (subleaf >= COUNT_OF(TYPES))
    return (Answer){{0}};
  return (Answer){{TYPES[subleaf], 7 << 22 | (CACHE_LINE - 1), SETS[subleaf] - 1, 0}};
}

static Answer answer_without_features(FeatureSet set, uint32_t leaf, uint32_t subleaf) {
  const uint32_t xsave = features_have(set, FEATURE_XSAVE) ? 1 << 26 : 0;
  const uint32_t state_size = features_have(set, FEATURE_AVX512F) ? 2688 : 832;
  switch (leaf) {
  case 0:
    return (Answer){{LAST_LEAF, 0x756e6547, 0x6c65746e, 0x49656e69}}; // GenuineIntel
  case 1:
    return (Answer){{FAMILY_6, 1 << 16 | CACHE_LINE / 8 << 8, xsave, OLD_FEATURES}};
  case 2:
    return (Answer){{0xff01}}; // "ask leaf 4"
  case 4:
    return cache_answer(subleaf);
  case 7:
    return (Answer){{subleaf == 0}};
  case LAST_LEAF:
    return subleaf ? (Answer){{0}} : (Answer){{saved_state(set), state_size, state_size, 0}};
  case EXTENDED_LEAVES:
    return (Answer){{EXTENDED_LEAVES + 8}};
  case EXTENDED_LEAVES + 1:
    return (Answer){{0, 0, 0, 1 << 29 | 1 << 27}}; // long mode, rdtscp
  case EXTENDED_LEAVES + 6:
    return (Answer){{0, 0, 256 << 16 | 6 << 12 | CACHE_LINE, 0}};
  case EXTENDED_LEAVES + 8:
    return (Answer){{48 << 8 | 46}}; // the widths of addresses
  default:
    return (Answer){{0}};
  }
}

static void cpuid(Cpu *cpu, const Instruction *in) {
  (void)in;
  const FeatureSet set = features_of_cpu(cpu);
  const uint32_t leaf = (uint32_t)cpu->registers[RAX];
  const uint32_t subleaf = (uint32_t)cpu->registers[RCX];
  const bool has_subleaves = leaf == 7 || leaf == LAST_LEAF;
  Answer answer = answer_without_features(set, leaf, subleaf);
  FEATURES_EACH (feature, set) {
    const CpuidBit *bit = &feature_info(feature)->cpuid;
    if (bit->leaf == leaf && (!has_subleaves || bit->subleaf == subleaf))
      answer.words[bit->in] |= 1U << bit->bit;
  }
  cpu->registers[RAX] = answer.words[CPUID_EAX];
  cpu->registers[RBX] = answer.words[CPUID_EBX];
  cpu->registers[RCX] = answer.words[CPUID_ECX];
  cpu->registers[RDX] = answer.words[CPUID_EDX];
}

static void xgetbv(Cpu *cpu, const Instruction *in) {
  (void)in;
  cpu->registers[RAX] = saved_state(features_of_cpu(cpu));
  cpu->registers[RDX] = 0;
}

static uint64_t tick(Cpu *cpu) {
  return x86_of(cpu)->clock += CLOCK_STEP;
}

static void read_clock(Cpu *cpu, const Instruction *in) {
  const uint64_t now = tick(cpu);
  cpu->registers[RAX] = (uint32_t)now;
  cpu->registers[RDX] = now >> 32;
  if (x86_mnemonic(in) == MNEMONIC(RDTSCP))
    cpu->registers[RCX] = 0;
}

// Any number is one that the real processor might have drawn.
static void draw_random(Cpu *cpu, const Instruction *in) {
  const uint64_t mixed = tick(cpu) * UINT64_C(0x9e3779b97f4a7c15);
  x86_put(cpu, in, 0, mixed ^ mixed >> 32);
  x86_set_flags(cpu, CF);
}

static void read_segment_base(Cpu *cpu, const Instruction *in) {
  x86_put(cpu, in, 0, cpu->registers[THREAD]);
}

static void trap(Cpu *cpu, const Instruction *in) {
  (void)in;
  cpu_trap(cpu, "a trap instruction");
}

// clang-format off
Handler *x86_system_handler(const Instruction *in) {
  switch (x86_mnemonic(in)) {
  case MNEMONIC(UD2): return trap;
  case MNEMONIC(CPUID): return cpuid;
  case MNEMONIC(XGETBV): return xgetbv;
  case MNEMONIC(RDTSC): case MNEMONIC(RDTSCP): return read_clock;
  case MNEMONIC(RDRAND): case MNEMONIC(RDSEED): return draw_random;
  case MNEMONIC(RDFSBASE): case MNEMONIC(RDGSBASE): return read_segment_base;
  default: return NULL;
  }
}
// clang-format on
