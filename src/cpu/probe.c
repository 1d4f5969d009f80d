// Everything is tried through the user's driver and judged by exit status, since the words of an
// error depend on the assembler's age.
#include "cpu/probe.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"

#include <string.h>

typedef struct Probe {
  Arena *arena;
  const CpuCatalog *catalog;
  const char *name;
  Strings compiler;
  const char *source;
  const char *object;
  const char *said; // by the last run
  Strings warnings;
} Probe;

static bool run(Probe *probe, const Strings *flags, const char *const *more) {
  Strings argv = {0};
  strings_append(probe->arena, &argv, &probe->compiler);
  strings_append(probe->arena, &argv, flags);
  for (; *more; more++)
    VEC_PUSH(probe->arena, &argv, *more);
  ProcessResult result;
  Error error;
  const bool ran = process_run(probe->arena, &argv, &result, &error);
  probe->said = ran ? result.output : str_copy(probe->arena, error.message);
  return ran && result.status == 0;
}

static bool compiles(Probe *probe, const char *code, const Strings *flags) {
  Error error;
  if (!file_write(probe->source, bytes_of_text(code), &error)) {
    probe->said = str_format(probe->arena, "%s: %s", probe->source, error.message);
    return false;
  }
  return run(probe, flags, (const char *[]){"-c", "-xc", probe->source, "-o", probe->object, NULL});
}

static const char NO_CODE[] = "extern int regaudit_probe;\n";

static bool accepts(Probe *probe, CpuFlags flags) {
  Strings words = cpu_flags_spell(probe->arena, &flags, DIALECT_GCC);
  VEC_PUSH(probe->arena, &words, "-Werror");
  return compiles(probe, NO_CODE, &words);
}

static bool assembles(Probe *probe, FeatureSet features) {
  Strings lines = {0};
  FEATURES_EACH (feature, features)
    VEC_PUSH(probe->arena, &lines,
             str_format(probe->arena, "__asm__(\"%s\");\n", feature_info(feature)->instruction));
  VEC_PUSH(probe->arena, &lines, NO_CODE);
  return compiles(probe, strings_join(probe->arena, &lines, ""), &(Strings){0});
}

static const char *first_line(Arena *arena, const char *text) {
  return str_copy_n(arena, text, strcspn(text, "\n"));
}

static bool list_macros(Probe *probe, const CpuFlags *flags) {
  const Strings words = cpu_flags_spell(probe->arena, flags, DIALECT_CLANG);
  return run(probe, &words, (const char *[]){"-dM", "-E", "-xc", "/dev/null", NULL});
}

static const char *assembler_name(Probe *probe) {
  const Strings none = {0};
  if (run(probe, &none, (const char *[]){"-###", "-c", "-xc", "/dev/null", NULL}) &&
      strstr(probe->said, "-emit-obj"))
    return str_format(probe->arena, "built into %s", probe->name);
  if (!run(probe, &none, (const char *[]){"-print-prog-name=as", NULL}))
    return str_format(probe->arena, "of %s", probe->name);
  const char *name = first_line(probe->arena, probe->said);
  const char *path = process_find_program(probe->arena, name);
  return path ? path : name;
}

static FeatureSet refused_by_assembler(Probe *probe, FeatureSet features) {
  FeatureSet refused = {{0}};
  if (assembles(probe, features))
    return refused;
  Strings examples = {0};
  FEATURES_EACH (feature, features) {
    if (assembles(probe, features_of(feature)))
      continue;
    refused = features_with(refused, feature);
    const FeatureInfo *info = feature_info(feature);
    const char *mnemonic = info->instruction + (*info->instruction == '{' ? strlen("{vex} ") : 0);
    VEC_PUSH(probe->arena, &examples,
             str_format(probe->arena, "%s (-m%s: %.*s)", info->title, info->flag,
                        (int)strcspn(mnemonic, " "), mnemonic));
  }
  if (examples.count)
    VEC_PUSH(probe->arena, &probe->warnings,
             str_format(probe->arena,
                        "the assembler %s does not know %s; the flags leave that out. To use it, "
                        "install a newer binutils and give the compiler its folder with -B",
                        assembler_name(probe), strings_join(probe->arena, &examples, ", ")));
  return refused;
}

// Takes what the compiler refuses out of the vocabulary. False if no single word is to blame.
static bool learn_refusals(Probe *probe, const CpuFlags *flags, Vocabulary *vocabulary) {
  const CpuModel *const models[] = {flags->march, flags->tune};
  for (size_t i = 0; i < COUNT_OF(models); i++)
    if (models[i] && !accepts(probe, (CpuFlags){.march = models[i]})) {
      VEC_PUSH(probe->arena, &vocabulary->refused_names, models[i]->name);
      return true;
    }
  FeatureSet refused = {{0}};
  FEATURES_EACH (feature, features_union(flags->on, flags->off)) {
    const FeatureSet alone = features_of(feature);
    if (!accepts(probe, (CpuFlags){.on = features_common(flags->on, alone),
                                   .off = features_common(flags->off, alone)}))
      refused = features_with(refused, feature);
  }
  vocabulary->no_flag = features_union(vocabulary->no_flag, refused);
  return !features_empty(refused);
}

static FeatureSet defined_features(const Probe *probe) {
  FeatureSet features = {{0}};
  const char *const marker = "#define __";
  for (const char *at = strstr(probe->said, marker); at; at = strstr(at, marker)) {
    at += strlen(marker);
    features =
        features_with(features, feature_named(&probe->catalog->features, at, strcspn(at, " ")));
  }
  return features;
}

// A name means different things to different versions (haswell had AES in gcc 5), and the driver
// may come with flags of its own. So the macros have the last word.
static void cancel_excess(Probe *probe, const CpuDescription *cpu, CpuFlags *flags) {
  if (!list_macros(probe, flags))
    return;
  const FeatureSet allowed = features_union(cpu->features, cpu->unknown);
  CpuFlags stricter = *flags;
  stricter.off = features_union(flags->off, features_minus(defined_features(probe), allowed));
  if (!features_within(stricter.off, flags->off) && accepts(probe, stricter))
    *flags = stricter;
}

static void warn_of_lost_flags(Probe *probe, const CpuDescription *cpu, const CpuFlags *flags,
                               FeatureSet no_flag) {
  const FeatureSet lost =
      features_minus(features_common(cpu->features, no_flag), flags->march->widest);
  if (!features_empty(lost))
    VEC_PUSH(probe->arena, &probe->warnings,
             str_format(probe->arena, "%s has no flag for %s; the flags leave that out",
                        probe->name, features_describe(probe->arena, lost)));
}

static bool find_accepted(Probe *probe, const CpuDescription *cpu, bool tune, CpuFlags *flags) {
  Vocabulary vocabulary = {.recent_models = true};
  for (;;) {
    *flags = cpu_flags_choose(probe->catalog, cpu, &vocabulary, tune);
    if (!flags->march)
      return false;
    if (tune && !accepts(probe, (CpuFlags){.caches = flags->caches}))
      flags->caches = (CpuCaches){0};
    if (accepts(probe, *flags))
      break;
    if (!learn_refusals(probe, flags, &vocabulary))
      return false;
  }
  warn_of_lost_flags(probe, cpu, flags, vocabulary.no_flag);
  cancel_excess(probe, cpu, flags);
  return true;
}

static bool probe_compiler(Probe *probe, CpuDescription cpu, bool tune, CpuFlags *flags,
                           Error *error) {
  if (!cpu.long_mode)
    VEC_PUSH(probe->arena, &probe->compiler, "-m32");
  if (!compiles(probe, NO_CODE, &(Strings){0}))
    return error_set(error, "%s cannot compile an empty file, even without CPU flags: %s",
                     probe->name, first_line(probe->arena, probe->said));
  if (list_macros(probe, &(CpuFlags){0}) && !strstr(probe->said, "__x86_64__") &&
      !strstr(probe->said, "__i386__"))
    return error_set(error, "%s is not supported: it does not compile for x86", probe->name);

  const CpuFlags ideal = cpu_flags_choose(probe->catalog, &cpu, &(Vocabulary){0}, false);
  const FeatureSet assumed =
      ideal.march ? features_common(ideal.march->widest, cpu.unknown) : (FeatureSet){{0}};
  const FeatureSet refused = refused_by_assembler(probe, features_union(cpu.features, assumed));
  cpu.features = features_usable(features_minus(cpu.features, refused));
  cpu.unknown = features_minus(assumed, refused);
  if (!features_empty(refused) && (!cpu.tune || cpu.tune == cpu.march)) {
    cpu.tune = ideal.march; // the code is still for that CPU
    cpu.march = NULL;
  }
  return find_accepted(probe, &cpu, tune, flags) ||
         error_set(error, "%s accepts no flags for this CPU: %s", probe->name,
                   first_line(probe->arena, probe->said));
}

static Strings compiler_words(Arena *arena, const char *compiler) {
  Strings words = {0};
  const Strings pieces = str_split(arena, compiler, file_is_regular(compiler) ? '\n' : ' ');
  VEC_EACH (piece, &pieces)
    if (**piece)
      VEC_PUSH(arena, &words, *piece);
  return words;
}

bool cpu_probe(Arena *arena, const CpuCatalog *catalog, const CpuDescription *cpu,
               const char *compiler, bool tune, ProbeResult *result, Error *error) {
  Probe probe = {arena, catalog, compiler, .compiler = compiler_words(arena, compiler)};
  if (!probe.compiler.count)
    return error_set(error, "--probe needs the name of a compiler");
  Scratch *scratch = scratch_open(arena, error);
  if (!scratch)
    return false;
  probe.source = path_join(arena, scratch->folder, "probe.c");
  probe.object = path_join(arena, scratch->folder, "probe.o");
  const bool worked = probe_compiler(&probe, *cpu, tune, &result->flags, error);
  result->warnings = probe.warnings;
  scratch_close(scratch);
  return worked;
}
