// Findings are matched by what they are about, since their messages may name each link's output.
#include "report/merge.h"

#include "base/map.h"
#include "base/name.h"
#include "base/pair_map.h"
#include "base/path.h"
#include "report/writers.h"

typedef struct Merger {
  Arena *arena;
  bool several; // reports
  Map by_key;
  PairMap fix_hashes; // from a Fix's address
  MergedFindings merged;
} Merger;

static uint64_t hash_words(uint64_t hash, const Strings *words) {
  VEC_EACH (word, words)
    hash = hash_with_text(hash, *word);
  return hash_combine(hash, words->count);
}

static uint64_t hash_fix(Merger *merger, const Fix *fix) {
  if (!fix)
    return 0;
  void **slot = pair_map_slot_pointer(merger->arena, &merger->fix_hashes, fix);
  if (!*slot) {
    uint64_t *hash = ARENA_NEW(merger->arena, uint64_t);
    *hash =
        hash_words(hash_words(hash_with_text(0, fix->build_edit), &fix->replace), &fix->with) | 1;
    *slot = hash;
  }
  return *(uint64_t *)*slot;
}

const char *merge_key(Arena *arena, const char *file, const char *member, const Strings *names,
                      const char *registry) {
  return str_format(arena, "%s\n%s\n%s\n%s", file ? path_base(file) : "", member ? member : "",
                    registry ? registry : "", strings_join(arena, names, "\n"));
}

static const char *finding_key(Arena *arena, const Finding *finding) {
  const bool named = finding->names.count > 0 || finding->cause;
  return str_format(
      arena, "%d %d %d %s\n%s\n%s", finding->rule, finding->severity, finding->suppressed,
      merge_key(arena, finding->file, finding->member, &finding->names, finding->registry),
      finding->owner ? finding->owner : "", named ? "" : finding->message);
}

static void add_occurrence(Merger *merger, uint32_t report, const Finding *finding) {
  Arena *arena = merger->arena;
  void *alone = NULL;
  void **slot =
      merger->several ? map_slot_str(arena, &merger->by_key, finding_key(arena, finding)) : &alone;
  MergedFinding *merged = *slot;
  if (!merged || VEC_LAST(&merged->occurrences).report == report) {
    merged = ARENA_NEW(arena, MergedFinding);
    merged->finding = finding;
    *slot = merged;
    VEC_PUSH(arena, &merger->merged, merged);
  }
  VEC_PUSH(arena, &merged->occurrences,
           (FindingOccurrence){report, finding, hash_fix(merger, finding->fix)});
}

static int compare_merged(const void *left, const void *right) {
  const MergedFinding *a = *(MergedFinding *const *)left;
  const MergedFinding *b = *(MergedFinding *const *)right;
  const int order = finding_compare(a->finding, b->finding);
  return order ? order : ORDER_OF(a->occurrences.items[0].report, b->occurrences.items[0].report);
}

MergedFindings merge_findings(Arena *arena, const Document *document) {
  Merger merger = {.arena = arena, .several = document->reports.count > 1};
  for (uint32_t i = 0; i < document->reports.count; i++)
    VEC_EACH (finding, &document->reports.items[i].findings)
      add_occurrence(&merger, i, finding);
  if (merger.several)
    VEC_SORT(&merger.merged, compare_merged);
  return merger.merged;
}

static const char *plain_label(const Report *report) {
  if (report->output)
    return report->output;
  return report->kind == REPORT_SCAN ? "the scan" : "the link";
}

// --output-dir names a file after the output's path, and adds a hash that a reader does not need.
static const char *origin_label(Arena *arena, const char *path) {
  const char *name = path_base(path);
  const char *dash = strrchr(name, '-');
  const size_t digits = dash ? strspn(dash + 1, "0123456789abcdef") : 0;
  if (digits != SAVED_HASH_DIGITS || !str_equal(dash + 1 + digits, ".json"))
    return path;
  return str_copy_n(arena, name, (size_t)(dash - name));
}

Strings merge_labels(Arena *arena, const Document *document) {
  Map last = {0};
  Map repeated = {0};
  VEC_EACH (report, &document->reports) {
    void **slot = map_slot_str(arena, &last, plain_label(report));
    if (*slot)
      *map_slot_str(arena, &repeated, plain_label(report)) = report;
    *slot = report;
  }
  Strings labels = {0};
  VEC_EACH (report, &document->reports) {
    const char *label = plain_label(report);
    const bool unclear = map_get_str(&repeated, label) && report->read_from;
    VEC_PUSH(arena, &labels,
             unclear ? str_format(arena, "%s (%s)", label, origin_label(arena, report->read_from))
                     : label);
  }
  return labels;
}

static const char *model_caveat(Arena *arena, const Report *report) {
  const ReportLinker *linker = &report->linker;
  if (linker->exact || !linker->name || !linker->model)
    return NULL;
  const bool numbered = linker->version && *linker->version;
  return str_format(arena, "%s%s%s has not been measured, so it is simulated as %s", linker->name,
                    numbered ? " " : "", numbered ? linker->version : "", linker->model);
}

Strings merge_remarks(Arena *arena, const Document *document, const Strings *labels) {
  Strings remarks = {0};
  Map said = {0};
  for (size_t i = 0; i < document->reports.count; i++) {
    const Report *report = &document->reports.items[i];
    const char *caveat = model_caveat(arena, report);
    if (caveat && map_add_str(arena, &said, caveat))
      VEC_PUSH(arena, &remarks, caveat);
    if (report->repair.summary && document->merged)
      VEC_PUSH(arena, &remarks,
               str_format(arena, "%s was repaired: %s", labels->items[i], report->repair.summary));
    if (report->link_failed && document->merged)
      VEC_PUSH(arena, &remarks,
               str_format(arena, "%s is not audited, because its link failed", labels->items[i]));
  }
  VEC_EACH (entry, &document->stale)
    VEC_PUSH(arena, &remarks, str_format(arena, "stale baseline entry: %s", *entry));
  return remarks;
}

Strings merged_places(Arena *arena, const MergedFinding *merged, const Strings *labels) {
  Strings places = {0};
  VEC_EACH (occurrence, &merged->occurrences)
    VEC_PUSH(arena, &places, labels->items[occurrence->report]);
  return places;
}
