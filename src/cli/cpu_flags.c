// `regaudit cpu-flags`: one line of flags on standard output, and anything else on standard error,
// so that the command can stand inside $(...).
#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cpu/probe.h"

static FlagsDialect dialect_named(const char *name) {
  if (str_equal(name, "clang"))
    return DIALECT_CLANG;
  if (str_equal(name, "bazel"))
    return DIALECT_BAZEL;
  return str_equal(name, "cmake") ? DIALECT_CMAKE : DIALECT_GCC;
}

static void tell(Arena *arena, const char *kind, const Strings *sentences) {
  VEC_EACH (sentence, sentences)
    fprintf(stderr, "regaudit: %s: %s\n", kind, text_safe(arena, *sentence));
}

// Without a compiler to ask, only words that old and new ones all accept are safe to print.
static CpuFlags flags_for_any_compiler(Arena *arena, const CpuCatalog *catalog, CpuDescription *cpu,
                                       const Options *options) {
  const FlagsDialect dialect = dialect_named(options->flags_for);
  Vocabulary vocabulary = cpu_common_vocabulary(cpu, dialect);
  const CpuFlags flags = cpu_flags_choose(catalog, cpu, &vocabulary, options->tune);
  vocabulary.recent_models = true;
  const CpuFlags recent = cpu_flags_choose(catalog, cpu, &vocabulary, false);
  if (recent.march != flags.march) {
    const Strings words = cpu_flags_spell(arena, &recent, dialect);
    VEC_PUSH(
        arena, &cpu->notes,
        str_format(arena,
                   "a compiler newer than gcc 12 or clang 14 may take `%s`; --probe CC asks it",
                   strings_join(arena, &words, " ")));
  }
  return flags;
}

int run_cpu_flags(Arena *arena, const Options *options) {
  const CpuCatalog *catalog = cpu_catalog_create(arena);
  CpuDescription cpu;
  Error error;
  if (options->operands.count
          ? !cpu_description_read(arena, catalog, options->operands.items[0], &cpu, &error)
          : !cpu_description_of_host(&cpu, &error))
    return complain("%s", error.message);

  ProbeResult result = {0};
  if (!options->probe)
    result.flags = flags_for_any_compiler(arena, catalog, &cpu, options);
  else if (!cpu_probe(arena, catalog, &cpu, options->probe, options->tune, &result, &error))
    return complain("%s", error.message);
  if (!result.flags.march)
    return complain("no -march name suits a CPU with only %s",
                    features_describe(arena, cpu.features));

  if (options->verbose)
    VEC_PUSH(arena, &cpu.notes,
             str_format(arena, "the CPU has %s", features_describe(arena, cpu.features)));
  tell(arena, "note", &cpu.notes);
  tell(arena, "warning", &result.warnings);
  const Strings words = cpu_flags_spell(arena, &result.flags, dialect_named(options->flags_for));
  const char *line = str_format(arena, "%s\n", strings_join(arena, &words, " "));
  return output_write(options, bytes_of_text(line)) ? STATUS_CLEAN : STATUS_TROUBLE;
}
