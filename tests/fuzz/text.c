// Text files that people and other tools write.
#include "target.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/pipeline.h"
#include "command/driver/identity.h"
#include "command/invocation.h"
#include "cpu/flags.h"
#include "fix/owners.h"
#include "report/baseline.h"
#include "report/json.h"

// Each kind of script has a grammar of its own. To set a reader up takes far longer than to read a
// script, so the size picks one, and a saved input fails the same way again.
void fuzz_script(Arena *arena, Bytes input) {
  static const struct {
    LinkerKind kind;
    const char *line;
  } lines[] = {{LINKER_BFD, "input"},
               {LINKER_LLD, "-T input"},
               {LINKER_GOLD, "--version-script input"},
               {LINKER_MOLD, "--dynamic-list input"},
               {LINKER_LD64, "-exported_symbols_list input"},
               {LINKER_LD64_LLD, "-filelist input"},
               {LINKER_LLD_LINK, "/def:input"}};
  target_file("input", input);
  const size_t choice = input.size % COUNT_OF(lines);
  const Strings line = str_split(arena, lines[choice].line, ' ');
  target_command(arena, lines[choice].kind, &line);
}

static Strings expand(Arena *arena, Quoting quoting) {
  Problems problems = {.arena = arena};
  Expansion expansion = {
      .arena = arena, .quoting = quoting, .problems = &problems, .budget = &(Budget){0}};
  response_expand(&expansion, "@input");
  Strings words = {0};
  VEC_EACH (argument, &expansion.arguments)
    VEC_PUSH(arena, &words, argument->text);
  return words;
}

// The words go on to each driver's option parser and to one linker's. The text also serves as
// REGAUDIT_OPTIONS, and as what a linker says of itself.
void fuzz_response(Arena *arena, Bytes input) {
  static const char *const commands[] = {"@input", "gcc @input", "clang-cl @input", "ld @input"};
  target_file("input", input);
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    const Strings argv = str_split(arena, commands[i], ' ');
    Error error;
    invocation_read(arena, &argv, &error);
  }
  const LinkerKind kind = (LinkerKind)(input.size % (LINKER_MINGW_LLD + 1));
  const Strings words = expand(arena, linker_quoting(kind));
  target_command(arena, kind, &words);
  const char *text = str_copy_n(arena, (const char *)input.data, input.size);
  Strings options = {0};
  Error error;
  shell_split(arena, text, &options, &error);
  linker_from_output(arena, "ld", text);
}

// The text also serves as an expect file.
void fuzz_baseline(Arena *arena, Bytes input) {
  Error error;
  const char *text = text_decode(arena, input, &error);
  Baseline baseline = {.arena = arena};
  if (!text)
    return;
  Options options = {0};
  VEC_PUSH(arena, &options.expect_files, target_file("input", input));
  REQUIRE(pipeline_read_options(arena, &options));
  if (!baseline_parse(&baseline, "input", text, &error))
    return;
  const BaselineSections sections = baseline_sections_for(&baseline, "app");
  baseline_matches(baseline.arena, &sections,
                   &(BaselineKey){{"dropped-member", "libkernels.a", "Add.o", "Add"}});
  baseline_stale(&baseline);
}

void fuzz_cpu(Arena *arena, Bytes input) {
  Error error;
  const char *text = text_decode(arena, input, &error);
  const CpuCatalog *catalog = cpu_catalog_create(arena);
  CpuDescription cpu;
  if (!text || !cpu_description_parse(arena, catalog, text, &cpu, &error))
    return;
  const Vocabulary vocabulary = cpu_common_vocabulary(&cpu, DIALECT_GCC);
  const CpuFlags flags = cpu_flags_choose(catalog, &cpu, &vocabulary, true);
  cpu_flags_spell(arena, &flags, DIALECT_GCC);
}

void fuzz_report(Arena *arena, Bytes input) {
  Error error;
  const char *text = text_decode(arena, input, &error);
  Document document = {.merged = true};
  if (!text || !json_read_reports(arena, text, &document.reports, &error))
    return;
  VEC_EACH (report, &document.reports) {
    report->read_from = "input";
    report_sort(report);
  }
  for (unsigned format = AS_TEXT; format <= AS_HTML; format++)
    target_write(arena, &document, (ReportFormat)format);
}

void fuzz_owners(Arena *arena, Bytes input) {
  Error error;
  Owners *owners = owners_read(arena, target_file("input", input), &error);
  if (owners)
    owners_find(owners, "out/libkernels.a");
}
