// Whether ld64 writes initializers as __init_offsets. It does with chained fixups, which are the
// default from a certain version of each system on. This matters because it also changes their
// order.
#include "command/darwin/darwin.h"

// Versions are major * 100 + minor.
typedef struct Platform {
  const char *names[5]; // for -platform_version, in words and as a number; the older options
  unsigned programs;
  unsigned libraries;
} Platform;

static const Platform PLATFORMS[] = {
    {{"macos", "1", "-macos_version_min", "-macosx_version_min"}, 1200, 1200},
    {{"ios", "2", "-ios_version_min", "-iphoneos_version_min"}, 1304, 1304},
    {{"tvos", "3", "-tvos_version_min"}, 1400, 1400},
    {{"watchos", "4", "-watchos_version_min"}, 700, 700},
    {{"ios-simulator", "7", "-ios_simulator_version_min"}, 1500, 1600},
    {{"tvos-simulator", "8", "-tvos_simulator_version_min"}, 1500, 1600},
};

enum {
  INTEL_MAC_PROGRAMS = 1300
};

static unsigned version_of(const char *text) {
  char *rest = NULL;
  const unsigned major = (unsigned)strtoul(text, &rest, 10);
  return major * 100 + (*rest == '.' ? (unsigned)strtoul(rest + 1, NULL, 10) : 0);
}

static unsigned first_version(const Command *command, const Platform *platform) {
  if (command->output_kind != OUTPUT_PROGRAM)
    return platform->libraries;
  const bool is_intel = command->architecture && str_starts_with(command->architecture, "x86_64");
  return platform == PLATFORMS && is_intel ? INTEL_MAC_PROGRAMS : platform->programs;
}

static bool names_old_system(const Command *command, const DarwinFlag *flag) {
  const bool general = str_equal(flag->name, "-platform_version");
  for (size_t i = 0; i < COUNT_OF(PLATFORMS); i++)
    if (str_is_any(general ? flag->argument : flag->name, PLATFORMS[i].names))
      return version_of(command->words.items[flag->words.first + 1 + general].text) <
             first_version(command, &PLATFORMS[i]);
  return false;
}

bool darwin_uses_init_offsets(const Command *command) {
  const DarwinOptions *options = command->darwin;
  bool chained = !options->undefined_allowed && !options->static_output;
  VEC_EACH (flag, &options->flags)
    chained &= !names_old_system(command, flag) && !str_equal(flag->name, "-no_fixup_chains");
  VEC_EACH (flag, &options->flags)
    chained |= str_equal(flag->name, "-fixup_chains") || str_equal(flag->name, "-init_offsets");
  return chained;
}
