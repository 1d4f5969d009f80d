// regaudit scan: what the given files, and the binaries under the given folders, register.
#include "cli/binaries.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "cli/progress.h"
#include "fix/author.h"
#include "query/cpu_scan.h"
#include "query/inventory.h"
#include "rules/rules.h"

typedef struct Scan {
  Arena *arena;
  Loader *loader;
  Files files;
  Progress progress;
} Scan;

static Report scan_files(Scan *scan, const Options *options, const struct CpuTarget *cpu) {
  Report report = {.kind = REPORT_SCAN, .lists_registrations = true};
  Inventory *inventory =
      inventory_create(scan->arena, scan->loader, &options->name_globs, options->dump_run);
  CpuScan *cpu_scan = cpu ? cpu_scan_create(scan->arena, scan->loader, cpu) : NULL;
  for (size_t i = 0; i < scan->files.count; i++) {
    progress_show(&scan->progress, "reading", i, scan->files.count, scan->files.items[i]->path);
    inventory_add(inventory, scan->files.items[i]);
  }
  for (size_t i = 0; i < scan->files.count; i++) {
    progress_show(&scan->progress, "scanning", i, scan->files.count, scan->files.items[i]->path);
    inventory_list(inventory, scan->files.items[i], &report.registrations, &report.findings);
    if (cpu_scan)
      cpu_scan_file(cpu_scan, scan->files.items[i], &report.cpu_loads, &report.findings);
  }
  progress_clear(&scan->progress);
  findings_add_problems(scan->arena, &report.findings, loader_problems(scan->loader));
  return report;
}

int run_scan(Arena *arena, const Options *options) {
  const AuditOptions *audit_options = pipeline_read_options(arena, options);
  Baseline baseline = {.arena = arena};
  if (!audit_options || (options->as_consumer && !pipeline_read_baselines(options, &baseline)))
    return STATUS_TROUBLE;
  Scan scan = {.arena = arena,
               .loader = loader_create(&(LoaderOptions){.jobs = options->jobs}),
               .progress = progress_start(arena)};
  int status = STATUS_TROUBLE;
  if (binaries_open(arena, scan.loader, &options->operands, &scan.files)) {
    Report report = scan_files(&scan, options, audit_options->cpu);
    if (options->as_consumer)
      author_warn(arena, scan.loader, &report.findings);
    baseline_apply(&baseline, NULL, &report.findings);
    status = output_report(arena, options, &report);
    if (status == STATUS_CLEAN && options->name_globs.count && !report.registrations.count)
      status = STATUS_FINDINGS;
  }
  loader_free(scan.loader);
  return status;
}
