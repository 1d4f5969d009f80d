// regaudit diff: each operand becomes a list of binaries with their registrations.
#include "report/diff.h"
#include "base/file.h"
#include "base/pair_map.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/binaries.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/saved_reports.h"
#include "code/runtime.h"
#include "link/elf/library_finder.h"
#include "query/inventory.h"
#include "query/stand_in.h"
#include "report/baseline.h"
#include "rules/rules.h"

typedef struct Operand {
  Arena *arena;
  const char *path;
  Loader *loader;
  Files files;
  Reports saved;
  Binaries binaries;
  Inventory *inventory;
  LibraryFinder finder;
  PairMap listings; // from a File to its ListedRegistrations
} Operand;

static bool holds_reports(const Operand *operand) {
  if (!file_is_folder(operand->path))
    return str_equal(operand->path, "-") || file_is_irregular(operand->path) ||
           (file_is_regular(operand->path) && !file_is_binary(operand->path) &&
            loader_open(operand->loader, operand->path)->foreign);
  const Strings names = file_names_in(operand->arena, operand->path);
  VEC_EACH (name, &names)
    if (str_ends_with(*name, ".json") && operand->files.count == 0)
      return true;
  return false;
}

// An operand that cannot be read must not pass for one that registers nothing.
static bool open_operand(Operand *operand) {
  const Strings paths = {&operand->path, 1, 0};
  const bool is_folder = file_is_folder(operand->path);
  if ((is_folder || !holds_reports(operand)) &&
      !binaries_open(operand->arena, operand->loader, &paths, &operand->files))
    return false;
  if (holds_reports(operand))
    return saved_reports_read(operand->arena, &paths, &operand->saved);
  const Problems *problems = loader_problems(operand->loader);
  if (problems->list.count && (!is_folder || operand->files.count == 0))
    complain("cannot read %s: %s", problems->list.items[0].file, problems->list.items[0].message);
  else if (operand->files.count == 0)
    complain("%s holds no binary and no .json report", operand->path);
  else
    return true;
  return false;
}

// A scan lists each file by itself, and an archive loads nothing. To be comparable with those, a
// program is then taken without its libraries.
static bool knows_dependencies(const Operand *operand) {
  VEC_EACH (report, &operand->saved)
    if (report->kind == REPORT_SCAN)
      return false;
  if (operand->saved.count || file_is_folder(operand->path))
    return true;
  const Object *object = operand->files.items[0]->object;
  return object && object->kind != OBJECT_RELOCATABLE;
}

static void add_listing(Operand *operand, const File *file, Binary *binary) {
  ListedRegistrations *listing = pair_map_get_pointer(&operand->listings, file);
  if (!listing) {
    Findings notes = {0};
    listing = ARENA_NEW(operand->arena, ListedRegistrations);
    pair_map_put(operand->arena, &operand->listings, (uintptr_t)file, 0, listing);
    inventory_list(operand->inventory, file, listing, &notes);
  }
  VEC_EACH (listed, listing)
    VEC_PUSH(operand->arena, &binary->registrations, *listed);
}

static Files load_order(Operand *operand, const File *root) {
  Files files = {0};
  Map sought = {0};
  VEC_PUSH(operand->arena, &files, root);
  for (size_t i = 0; root->object->format == FORMAT_ELF && i < files.count; i++) {
    const Object *needer = files.items[i]->object;
    VEC_EACH (soname, &needer->dynamic.needed) {
      if (runtime_is_library(*soname) || !map_add_str(operand->arena, &sought, *soname))
        continue;
      const char *path = library_finder_find(&operand->finder, root->object, needer, *soname);
      if (path)
        VEC_PUSH(operand->arena, &files, loader_open(operand->loader, path));
      else
        problems_add(loader_problems(operand->loader), needer->file, NULL,
                     "it needs %s, which is not found, so what that registers is not compared",
                     *soname);
    }
  }
  return files;
}

static void list_binaries(Operand *operand, bool with_dependencies) {
  static const Strings all = {0};
  const bool is_folder = file_is_folder(operand->path);
  operand->inventory = inventory_create(operand->arena, operand->loader, &all, NULL);
  operand->finder =
      (LibraryFinder){.arena = operand->arena, .loader = operand->loader, .sysroot = ""};
  VEC_EACH (file, &operand->files)
    inventory_add(operand->inventory, *file);
  VEC_EACH (file, &operand->files) {
    const Object *object = (*file)->object;
    Binary binary = {.name = baseline_file_name(operand->arena, (*file)->path),
                     .is_program = with_dependencies && object &&
                                   (object->kind == OBJECT_PROGRAM || !is_folder)};
    const Files loaded = binary.is_program ? load_order(operand, *file) : (Files){file, 1, 0};
    VEC_EACH (each, &loaded)
      add_listing(operand, *each, &binary);
    VEC_PUSH(operand->arena, &operand->binaries, binary);
  }
}

// A scan is sorted by file.
static void add_scan(Operand *operand, const Report *report) {
  const char *file = NULL;
  VEC_EACH (listed, &report->registrations) {
    if (!str_equal(file, listed->file))
      VEC_PUSH(operand->arena, &operand->binaries,
               (Binary){.name = baseline_file_name(operand->arena, listed->file)});
    file = listed->file;
    VEC_PUSH(operand->arena, &VEC_LAST(&operand->binaries).registrations, *listed);
  }
}

static void add_link(Operand *operand, const Report *report) {
  Binary binary = {.name = baseline_file_name(operand->arena, report->output ? report->output : ""),
                   .is_program = true};
  VEC_EACH (listed, &report->registrations)
    if (listed->kept)
      VEC_PUSH(operand->arena, &binary.registrations, *listed);
  VEC_PUSH(operand->arena, &operand->binaries, binary);
}

static bool list_operand(Operand *operand, bool with_dependencies, Findings *gaps) {
  VEC_EACH (report, &operand->saved) {
    if (!report->lists_registrations) {
      complain("%s lists no registrations: %s", report->read_from,
               report->link_failed ? "its link failed"
                                   : "save it with --list-registrations or --output-dir");
      return false;
    }
    (report->kind == REPORT_SCAN ? add_scan : add_link)(operand, report);
    VEC_EACH (finding, &report->findings)
      if (finding->rule == RULE_INCOMPLETE_AUDIT && finding_is_loud(finding))
        VEC_PUSH(operand->arena, gaps, *finding);
  }
  list_binaries(operand, with_dependencies);
  findings_add_problems(operand->arena, gaps, loader_problems(operand->loader));
  return true;
}

static int compare_operands(Arena *arena, const Options *options, Operand *old, Operand *new) {
  if (!open_operand(old) || !open_operand(new))
    return STATUS_TROUBLE;
  const bool with_dependencies = knows_dependencies(old) && knows_dependencies(new);
  Findings gaps = {0};
  if (!list_operand(old, with_dependencies, &gaps) || !list_operand(new, with_dependencies, &gaps))
    return STATUS_TROUBLE;
  const Diff diff = diff_compare(arena, &old->binaries, &new->binaries);
  Draft draft = {0};
  diff_write(arena, &diff, &gaps, options->diff_format, output_style(options), draft_open(&draft));
  if (!output_write(options, draft_close(arena, &draft)))
    return STATUS_TROUBLE;
  return diff.removed.count ? STATUS_FINDINGS : STATUS_CLEAN;
}

int run_diff(Arena *arena, const Options *options) {
  if (options->operands.count < 2)
    return complain("NEW is missing; see 'regaudit diff --help'");
  Operand operands[2];
  for (size_t i = 0; i < COUNT_OF(operands); i++)
    operands[i] = (Operand){.arena = arena,
                            .path = stand_in_archive(arena, options->operands.items[i]),
                            .loader = loader_create(&(LoaderOptions){.jobs = options->jobs})};
  const int status = compare_operands(arena, options, &operands[0], &operands[1]);
  for (size_t i = 0; i < COUNT_OF(operands); i++)
    loader_free(operands[i].loader);
  return status;
}
