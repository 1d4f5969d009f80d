// Turns the argument of --cpu into the set of instructions that the CPU runs.
#include "cpu/target.h"

#include "cpu/description.h"

#include <string.h>

// Also takes what people write for a name: "Haswell", "-march=haswell", "x86_64-v2".
static const char *march_spelling(Arena *arena, const char *argument) {
  const char *value = str_after(argument, "-march=");
  char *name = str_copy(arena, value ? value : argument);
  for (char *at = name; *at; at++)
    *at = (char)(*at == '_' ? '-' : *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
  return name;
}

static const CpuTarget *new_target(Arena *arena, const char *name, FeatureSet features,
                                   bool long_mode) {
  CpuTarget *target = ARENA_NEW(arena, CpuTarget);
  *target = (CpuTarget){name, features, long_mode};
  return target;
}

// What a description cannot show is given the benefit of the doubt.
static const CpuTarget *described_target(Arena *arena, const char *name,
                                         const CpuDescription *cpu) {
  return new_target(arena, name, features_union(cpu->features, cpu->unknown), cpu->long_mode);
}

const CpuTarget *cpu_target_parse(Arena *arena, const char *argument, Error *error) {
  const CpuCatalog *catalog = cpu_catalog_create(arena);
  CpuDescription cpu;
  if (*argument == '@')
    return cpu_description_read(arena, catalog, argument + 1, &cpu, error)
               ? described_target(arena, str_format(arena, "the CPU in %s", argument + 1), &cpu)
               : NULL;
  const char *name = march_spelling(arena, argument);
  if (str_equal(name, "native"))
    return cpu_description_of_host(&cpu, error) ? described_target(arena, "this machine", &cpu)
                                                : NULL;
  const CpuModel *model = cpu_model_named(catalog, name, strlen(name));
  if (model)
    return new_target(arena, name, cpu_model_runs(model), model->long_mode);
  cpu_model_unknown(arena, catalog, name, error);
  return NULL;
}
