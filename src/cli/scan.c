// regaudit scan: what the given files, and the binaries under the given folders, register.
#include "base/file.h"
#include "base/pair_map.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "cli/progress.h"
#include "query/cpu_scan.h"
#include "query/inventory.h"
#include "rules/rules.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Scan {
  Arena *arena;
  Loader *loader;
  VEC(const File *) files;
  PairMap opened;
  Strings links; // symbolic links in folders, opened last so that a file goes by its own name
  Progress progress;
} Scan;

// A folder may hold anything; a file that the user names has to be a binary.
static void open_file(Scan *scan, const char *path, bool is_named) {
  const File *file = loader_open(scan->loader, path);
  if (!pair_map_add(scan->arena, &scan->opened, (uintptr_t)file, 0))
    return;
  if (file->kind != FILE_UNREADABLE)
    VEC_PUSH(scan->arena, &scan->files, file);
  else if (is_named || !file->foreign)
    problems_add(loader_problems(scan->loader), path, NULL, "%s", file->failure);
}

static Strings list_folder(const Scan *scan, const char *folder) {
  Strings paths = {0};
  Error error;
  if (!file_list_folder(scan->arena, folder, &paths, &error))
    problems_add(loader_problems(scan->loader), folder, NULL, "%s", error.message);
  VEC_EACH (path, &paths)
    *path = path_join(scan->arena, folder, *path);
  return paths;
}

// Links to folders are not followed, so there can be no cycle.
static void open_folder(Scan *scan, const char *top) {
  Strings folders = {0};
  VEC_PUSH(scan->arena, &folders, top);
  for (size_t i = 0; i < folders.count; i++) {
    const Strings paths = list_folder(scan, folders.items[i]);
    VEC_EACH (path, &paths) {
      struct stat status;
      if (lstat(*path, &status) != 0)
        continue;
      if (S_ISDIR(status.st_mode))
        VEC_PUSH(scan->arena, &folders, *path);
      else if (S_ISREG(status.st_mode))
        open_file(scan, *path, false);
      else if (file_is_regular(*path))
        VEC_PUSH(scan->arena, &scan->links, *path);
    }
  }
}

static bool open_operands(Scan *scan, const Strings *operands) {
  VEC_EACH (path, operands) {
    if (access(*path, F_OK) != 0) {
      complain("cannot read %s: %s", *path, strerror(errno));
      return false;
    }
    if (file_is_folder(*path))
      open_folder(scan, *path);
    else
      open_file(scan, *path, true);
  }
  VEC_EACH (path, &scan->links)
    open_file(scan, *path, false);
  return true;
}

static Report scan_files(Scan *scan, const Options *options, const struct CpuTarget *cpu) {
  Report report = {.kind = REPORT_SCAN, .lists_registrations = true};
  Inventory *inventory = inventory_create(scan->arena, scan->loader, &options->name_globs);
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
  if (!audit_options)
    return STATUS_TROUBLE;
  Scan scan = {.arena = arena,
               .loader = loader_create(&(LoaderOptions){.jobs = options->jobs}),
               .progress = progress_start(arena)};
  int status = STATUS_TROUBLE;
  if (open_operands(&scan, &options->operands)) {
    Report report = scan_files(&scan, options, audit_options->cpu);
    status = output_report(arena, options, &report);
    if (status == STATUS_CLEAN && options->name_globs.count && !report.registrations.count)
      status = STATUS_FINDINGS;
  }
  loader_free(scan.loader);
  return status;
}
