// Everything after the parsers: the simulation, the code walks, the rules, the fixes and the
// reports. One input is a whole small build:
//
//   LLD 19.1                        what the linker says of itself; a scan if it is no linker
//   ld.lld main.o -L. -lk -o app    the command
//   @@ main.o                       each file, after a line with its name
//   ...
#include "target.h"

#include "base/file.h"
#include "base/text.h"
#include "command/driver/identity.h"
#include "command/driver/words.h"
#include "cpu/target.h"
#include "fix/build_system.h"
#include "fix/plan.h"
#include "query/inventory.h"
#include "report/draft.h"
#include "report/why.h"
#include "rules/ineffective_flag.h"
#include "rules/rules.h"

#include <unistd.h>

#define FILE_MARK "\n@@ "
#define FOLDER "build"
#define MESON_FOLDER "meson-info"

enum {
  MOST_FILES = 16,
  LONGEST_NAME = 64
};

// The bytes before the next `mark`, or all of them. `rest` moves past both.
static Bytes take_until(Bytes *rest, const char *mark) {
  const uint8_t *at = bytes_find(*rest, bytes_of_text(mark));
  const Bytes taken = {rest->data, at ? (size_t)(at - rest->data) : rest->size};
  const size_t passed = taken.size + (at ? strlen(mark) : 0);
  *rest = (Bytes){rest->data + passed, rest->size - passed};
  return taken;
}

static const char *take_line(Arena *arena, Bytes *rest) {
  const Bytes line = take_until(rest, "\n");
  return str_copy_n(arena, (const char *)line.data, line.size);
}

static bool is_plain_name(const char *name) {
  const char *base = str_starts_with(name, MESON_FOLDER "/") ? strchr(name, '/') + 1 : name;
  const size_t length = strspn(base, ASCII_ALPHANUMERICS "._-");
  return length > 0 && length <= LONGEST_NAME && !base[length] && base[0] != '.' &&
         !str_equal(base, MESON_FOLDER);
}

static Strings write_files(Arena *arena, Bytes rest) {
  Strings names = {0};
  while (rest.size && names.count < MOST_FILES) {
    const char *name = take_line(arena, &rest);
    const Bytes contents = take_until(&rest, FILE_MARK);
    if (is_plain_name(name) && !strings_contain(&names, name))
      VEC_PUSH(arena, &names, target_file(name, contents));
  }
  return names;
}

// The command must name no program that exists, and no folder outside its own.
static bool stays_inside(const Invocation *invocation) {
  VEC_EACH (word, &invocation->line->head)
    if (strchr(*word, '/'))
      return false;
  VEC_EACH (item, &invocation->line->items)
    VEC_EACH (word, &item->passes)
      if (**word == '/' || strstr(*word, ".."))
        return false;
  return true;
}

// What invocation_resolve() gives if a driver hands on just what it is asked to.
static Invocation *resolve(Arena *arena, const char *banner, const char *command) {
  const Strings argv = quoting_gnu(arena, command);
  Error error;
  Invocation *invocation = argv.count ? invocation_read(arena, &argv, &error) : NULL;
  if (!invocation || !invocation->may_link || !stays_inside(invocation))
    return NULL;
  invocation->linker = linker_from_output(arena, invocation->line->program, banner);
  words_from_line(invocation);
  linker_refine(&invocation->linker, NULL, &invocation->words);
  return invocation;
}

static void ask_why(Audit *audit) {
  Explanation explanation = explain(audit, "Plugin");
  explanation_take_findings(&explanation, audit);
  Draft draft;
  why_write(audit->arena, &explanation, AS_TEXT, (Style){0}, draft_open(&draft));
  draft_close(audit->arena, &draft);
}

static void write_report(Arena *arena, Report *report) {
  report_sort(report);
  Document document = {0};
  VEC_PUSH(arena, &document.reports, *report);
  target_write(arena, &document, AS_TEXT);
  target_write(arena, &document, AS_JSON);
}

static void audit_link(Arena *arena, Invocation *invocation, const CpuTarget *cpu) {
  const Command *command = invocation->command =
      edits_apply(arena, invocation, &(Edits){0}).command;
  Loader *loader = loader_create(&(LoaderOptions){.architecture = command->architecture});
  AuditOptions options = {.cpu = cpu};
  VEC_PUSH(arena, &options.expected, "Plugin");
  Audit *audit = audit_run(arena, link_simulate(arena, command, loader), &options);
  Report report = {.output = command->output, .lists_registrations = true};
  report.fixed_command = fix_plan(audit, invocation);
  build_system_explain(arena, audit->link, NULL, &audit->findings);
  report.registrations = audit_registrations(audit);
  ineffective_flag_explain_failure(audit);
  ask_why(audit);
  report.findings = audit->findings;
  write_report(arena, &report);
  audit_rest(audit);
  loader_free(loader);
}

static void scan_files(Arena *arena, const Strings *names, const CpuTarget *cpu) {
  Loader *loader = loader_create(NULL);
  const Strings globs = {0};
  Inventory *inventory = inventory_create(arena, loader, &globs, NULL);
  CpuScan *cpu_scan = cpu_scan_create(arena, loader, cpu);
  VEC(const File *) files = {0};
  VEC_EACH (name, names)
    if (loader_open(loader, *name)->kind != FILE_UNREADABLE)
      VEC_PUSH(arena, &files, loader_open(loader, *name));
  VEC_EACH (file, &files)
    inventory_add(inventory, *file);
  Report report = {.kind = REPORT_SCAN, .lists_registrations = true};
  VEC_EACH (file, &files) {
    inventory_list(inventory, *file, &report.registrations, &report.findings);
    cpu_scan_file(cpu_scan, *file, &report.cpu_loads, &report.findings);
  }
  write_report(arena, &report);
  loader_free(loader);
}

// Made once, as the catalog takes longer than a small link.
static const CpuTarget *old_cpu(void) {
  static Arena *arena;
  static const CpuTarget *cpu;
  Error error;
  if (!arena) {
    arena = arena_create();
    cpu = cpu_target_parse(arena, "core2", &error);
  }
  REQUIRE(arena && cpu);
  return cpu;
}

void fuzz_audit(Arena *arena, Bytes input) {
  Error error;
  REQUIRE(file_make_folders(FOLDER "/" MESON_FOLDER, &error) && chdir(FOLDER) == 0);
  Bytes head = take_until(&input, FILE_MARK);
  const char *banner = take_line(arena, &head);
  const Strings names = write_files(arena, input);
  Invocation *invocation = resolve(arena, banner, take_line(arena, &head));
  if (invocation && invocation->linker.recognised)
    audit_link(arena, invocation, old_cpu());
  else
    scan_files(arena, &names, old_cpu());
  VEC_EACH (name, &names)
    REQUIRE(unlink(*name) == 0);
  REQUIRE(chdir("..") == 0);
}
