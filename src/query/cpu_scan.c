// A file is checked together with the libraries that loading it brings in, since those start first.
#include "query/cpu_scan.h"

#include "code/runtime.h"
#include "cpu/model.h"
#include "link/elf/library_finder.h"
#include "rules/cpu_finding.h"
#include "rules/rules.h"

struct CpuScan {
  Arena *arena;
  const CpuTarget *cpu;
  const CpuCatalog *catalog;
  const CpuDecoder *decoder;
  LibraryFinder finder;
};

typedef VEC(Object *) Objects;

// What one file brings into a process.
typedef struct Image {
  CpuScan *scan;
  Arena *scratch;
  const File *file;
  Findings *findings;
  Objects objects; // its own, then its dependencies in load order
  bool incomplete;
} Image;

CpuScan *cpu_scan_create(Arena *arena, Loader *loader, const CpuTarget *cpu) {
  CpuScan *scan = ARENA_NEW(arena, CpuScan);
  *scan = (CpuScan){arena, cpu, cpu_catalog_create(arena), cpu_decoder_create(arena),
                    (LibraryFinder){.arena = arena, .loader = loader, .sysroot = ""}};
  return scan;
}

static void add_finding(const Image *image, Finding finding) {
  VEC_PUSH(image->scan->arena, image->findings, finding);
}

static void add_own_object(Image *image, Object *object) {
  Object *native = object ? object_native(object) : NULL;
  image->incomplete |= object && !native;
  if (native && native->kind != OBJECT_STUB)
    VEC_PUSH(image->scratch, &image->objects, native);
}

static void add_dependency(Image *image, const Object *needer, const char *soname) {
  LibraryFinder *finder = &image->scan->finder;
  const char *path = library_finder_find(finder, image->objects.items[0], needer, soname);
  if (path) {
    VEC_PUSH(image->scratch, &image->objects, loader_open(finder->loader, path)->object);
    return;
  }
  image->incomplete = true;
  const Problem problem = {
      .file = image->file->path,
      .message = str_format(image->scan->arena,
                            "%s, which it loads, was not found, so its start-up was not checked "
                            "against the CPU (LD_LIBRARY_PATH is searched)",
                            soname)};
  add_finding(image, finding_from_problem(image->scan->arena, &problem));
}

static void add_dependencies(Image *image) {
  Map seen = {0};
  const char *own_name = image->objects.items[0]->dynamic.soname;
  *map_slot_str(image->scratch, &seen, own_name ? own_name : "") = image;
  for (size_t i = 0; i < image->objects.count; i++) {
    const Object *needer = image->objects.items[i];
    VEC_EACH (soname, &needer->dynamic.needed) {
      void **slot = map_slot_str(image->scratch, &seen, *soname);
      if (!*slot && !runtime_is_library(*soname))
        add_dependency(image, needer, *soname);
      *slot = image;
    }
  }
}

static bool is_own(const Image *image, const Object *object) {
  return image->file->kind == FILE_ARCHIVE || object == image->objects.items[0];
}

static Scope *scope_of(const Image *image) {
  Loader *loader = image->scan->finder.loader;
  Scope *scope = image->objects.items[0]->kind == OBJECT_RELOCATABLE
                     ? scope_for_files(image->scratch, loader, RUNTIME_OPEN)
                     : scope_for_process(image->scratch, loader, RUNTIME_OPEN);
  VEC_EACH (object, &image->objects)
    scope_add_object(scope, *object);
  return scope;
}

// Blames the file itself once for all of its dependencies, and only if it has no error of its own.
static bool report_troubles(const Image *image, const CpuTroubles *troubles) {
  const CpuTrouble *inherited = NULL;
  bool own_error = false;
  VEC_EACH (trouble, troubles) {
    const bool error = trouble->finding.severity == SEVERITY_ERROR;
    if (is_own(image, trouble->owner))
      add_finding(image, trouble->finding);
    else if (error && !inherited)
      inherited = trouble;
    own_error |= error && is_own(image, trouble->owner);
  }
  if (inherited && !own_error) {
    Finding finding = inherited->finding;
    finding.message =
        str_format(image->scan->arena, "it loads %s, where %s", finding.file, finding.message);
    finding.file = image->file->path;
    add_finding(image, finding);
  }
  return own_error || inherited;
}

// Starts from a CPU with `features` and grants it whatever some root is certain to die of, until
// all get through. Returns what was granted.
static FeatureSet find_needs(const Image *image, Scope *scope, CpuRoots roots,
                             FeatureSet features) {
  FeatureSet needs = {{0}};
  while (roots.count) {
    CpuWalker *walker = cpu_walker_create(image->scratch, scope, image->scan->decoder,
                                          features_union(features, features_needed(needs)));
    CpuRoots dying = {0};
    VEC_EACH (root, &roots) {
      const CpuVerdict *verdict = cpu_walk(walker, root->function);
      if (!cpu_verdict_is_certain(verdict))
        continue;
      while (verdict->fault.callee)
        verdict = verdict->fault.callee;
      needs = features_union(needs, verdict->fault.lacking);
      VEC_PUSH(image->scratch, &dying, *root);
    }
    roots = dying;
  }
  return needs;
}

static Strings titles_of(Arena *arena, FeatureSet features) {
  Strings titles = {0};
  FEATURES_EACH (feature, features)
    VEC_PUSH(arena, &titles, feature_info(feature)->title);
  return titles;
}

static void describe_needs(const Image *image, Scope *scope, const CpuRoots *roots, CpuLoad *load) {
  const CpuScan *scan = image->scan;
  const bool wide = image->objects.items[0]->machine == MACHINE_X86_64;
  const FeatureSet none = {{0}};
  const FeatureSet base = wide ? cpu_level_for(scan->catalog, none)->features : none;
  const FeatureSet needs = find_needs(image, scope, *roots, base);
  load->needs = titles_of(scan->arena, needs);
  load->lacking = titles_of(scan->arena, features_minus(needs, scan->cpu->features));
  if (!wide)
    return;
  const FeatureSet all = features_needed(needs);
  const CpuModel *oldest = features_empty(needs) ? NULL : cpu_oldest_model(scan->catalog, all);
  load->level = cpu_level_for(scan->catalog, all)->name;
  load->oldest = oldest ? oldest->name : NULL;
}

static void check_image(Image *image, CpuLoad *load) {
  const CpuScan *scan = image->scan;
  const Object *first = image->objects.items[0];
  if (first->format == FORMAT_ELF)
    add_dependencies(image);
  Scope *scope = scope_of(image);
  CpuRoots roots = {0};
  for (size_t i = image->objects.count; i-- > 0;)
    cpu_roots_of_object(image->scratch, scope, scan->decoder, image->objects.items[i], &roots);
  CpuWalker *walker = cpu_walker_create(image->scratch, scope, scan->decoder, scan->cpu->features);
  bool dies = first->machine == MACHINE_X86_64 && !scan->cpu->long_mode;
  if (dies) {
    add_finding(image, cpu_finding_no_long_mode(scan->arena, first, scan->cpu));
  } else {
    const CpuTroubles troubles = cpu_troubles(scan->arena, walker, &roots, scan->cpu);
    dies = report_troubles(image, &troubles);
  }
  if (cpu_walker_gave_up(walker))
    add_finding(image, cpu_finding_gave_up(image->file->path));
  describe_needs(image, scope, &roots, load);
  VEC_EACH (object, &image->objects)
    image->incomplete |= (*object)->damaged;
  if (dies || !(image->incomplete || cpu_walker_gave_up(walker)))
    load->outlook = dies ? OUTLOOK_DIES : OUTLOOK_LOADS;
}

void cpu_scan_file(CpuScan *scan, const File *file, CpuLoads *loads, Findings *findings) {
  Image image = {.scan = scan, .scratch = arena_create(), .file = file, .findings = findings};
  const size_t problems = loader_problems(scan->finder.loader)->list.count;
  if (file->kind == FILE_ARCHIVE)
    VEC_EACH (member, &file->archive->members)
      add_own_object(&image, member_object(member));
  else
    add_own_object(&image, file->object);
  image.incomplete |= loader_problems(scan->finder.loader)->list.count > problems;

  CpuLoad load = {.file = file->path, .cpu = scan->cpu->name, .outlook = OUTLOOK_UNKNOWN};
  if (image.objects.count && cpu_decodes(image.objects.items[0]))
    check_image(&image, &load);
  else if (image.objects.count)
    add_finding(&image, cpu_finding_other_machine(image.objects.items[0]));
  if (image.objects.count || image.incomplete)
    VEC_PUSH(scan->arena, loads, load);
  arena_free(image.scratch);
}
