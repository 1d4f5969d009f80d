// One explanation for many findings. A few archives get a paragraph each; many share one, which is
// arranged by registry. Each paragraph says what is lost, then why, and ends with the fix.
#include "report/text_group.h"

#include "base/path.h"
#include "base/text.h"
#include "rules/descriptor.h"

enum {
  MOST_SEPARATE_FILES = 3,
  MOST_ROWS = 12,      // for one archive
  MOST_WIDE_ROWS = 30, // for many; past this, only the names are listed
  PACKED_LINES = 24,   // shared among the registries
  MOST_REGISTRIES = 12,
  MOST_BRIEF_REGISTRIES = 20, // beyond those, with one line each
  MOST_BRIEF_NAMES = 2,
  LONGEST_BRIEF = 48,
  LONGEST_REGISTRY = 80,
  MOST_REMARKS = 6,
  MOST_FIX_SETS = 2,
  MOST_PLACES = 5
};

// Bazel passes a library as loose objects; there the target stands for the archive.
static const char *place_of(Arena *arena, const MergedFinding *merged) {
  (void)arena;
  const Finding *finding = merged->finding;
  if (finding->rule == RULE_DROPPED_MEMBER && finding->owner && !finding->member)
    return finding->owner;
  return finding->file ? finding->file : "regaudit";
}

static const char *registry_of(Arena *arena, const MergedFinding *merged) {
  (void)arena;
  return merged->finding->registry ? merged->finding->registry : "";
}

static const Finding *first_of(const FindingGroup *group) {
  return group->findings.items[0]->finding;
}

static void write_heading(const Printer *printer, const Finding *finding, const char *place,
                          const char *message) {
  Arena *arena = printer->arena;
  fprintf(printer->out, "%s %s %s [%s]\n",
          text_tinted(printer, TINT_STRONG,
                      str_format(arena, "%s:", path_without_detours(arena, place))),
          text_tinted(printer, (Tint)finding->severity,
                      str_format(arena, "%s:", severity_id(finding->severity))),
          text_safe(arena, message), rule_id(finding->rule));
}

static const char *holder_of(Arena *arena, const MergedFinding *merged, bool with_file) {
  const Finding *finding = merged->finding;
  if (with_file && finding->file)
    return text_unit(arena, path_base(finding->file), finding->member);
  const bool loose = finding->file && place_of(arena, merged) != finding->file;
  return loose ? path_base(finding->file) : finding->member;
}

static Rows rows_of(Arena *arena, const FindingGroup *group, bool with_files) {
  Rows rows = {0};
  VEC_EACH (merged, &group->findings)
    text_add_rows(arena, &rows, finding_entries((*merged)->finding),
                  (Row){.holder = holder_of(arena, *merged, with_files),
                        .remark = text_source(arena, (*merged)->finding->source)});
  return rows;
}

static const char *registry_name(const Printer *printer, const char *registry) {
  return text_shorten(printer->arena, *registry ? registry : "unknown",
                      printer->style.verbose ? SIZE_MAX : LONGEST_REGISTRY);
}

static void write_remarks(const Printer *printer, const char *label, const Strings *remarks) {
  const size_t shown = text_fitting(printer, remarks->count, MOST_REMARKS);
  for (size_t i = 0; i < shown; i++)
    text_line(printer, "  %s%s", label, remarks->items[i]);
  if (shown < remarks->count)
    text_line(printer, "  %s... and %zu more (-v lists all)", label, remarks->count - shown);
}

static void write_explanation(const GroupWriter *writer, const FindingGroup *group) {
  const Printer *printer = &writer->printer;
  const GroupExplanation explanation = group_explanation(printer->arena, group);
  if (explanation.owners.count)
    text_line(printer, "  target%s: %s", text_plural(explanation.owners.count),
              text_list(printer, &explanation.owners, MOST_PLACES));
  const Strings places = merged_places(printer->arena, group->findings.items[0], &writer->labels);
  if (writer->labels.count > 1)
    text_line(printer, "  in: %s", text_list(printer, &places, MOST_PLACES));
  Printer uncut = *printer; // one finding's details are a single account
  uncut.style.verbose |= group->findings.count == 1;
  write_remarks(&uncut, "", &explanation.details);
  write_remarks(printer, "advice: ", &explanation.advice);
}

static void write_fix_set(GroupWriter *writer, const FixSet *set) {
  const Printer *printer = &writer->printer;
  FixList fresh = {0};
  VEC_EACH (each, &set->occurrences)
    if (map_add(printer->arena, &writer->shown_fixes, &(*each)->fix_hash, sizeof(uint64_t)))
      VEC_PUSH(printer->arena, &fresh, (*each)->finding->fix);
  writer->fix_count += fresh.count;
  if (fresh.count == 0)
    text_line(printer, "  fix: shown above");
  text_write_fixes(printer, &fresh);
}

static void write_fixes(GroupWriter *writer, const FindingGroup *group) {
  const size_t links = group->findings.count ? group->findings.items[0]->occurrences.count : 0;
  const Printer *printer = &writer->printer;
  const FixSets sets = group_fixes(printer->arena, group, &writer->labels);
  const size_t shown = text_fitting(printer, sets.count, MOST_FIX_SETS);
  for (size_t i = 0; i < shown; i++) {
    if (sets.items[i]->links.count < links)
      text_line(printer, "  for %s:", text_list(printer, &sets.items[i]->links, MOST_PLACES));
    write_fix_set(writer, sets.items[i]);
  }
  if (shown < sets.count)
    text_line(printer, "  ... and %zu more fixes for other links (-v lists all)",
              sets.count - shown);
}

static void write_single(GroupWriter *writer, const FindingGroup *group) {
  const Printer *printer = &writer->printer;
  const Finding *finding = first_of(group);
  const char *file = finding->file ? finding->file : "regaudit";
  write_heading(printer, finding, text_unit(printer->arena, file, finding->member),
                finding->message);
  Rows rows = {0};
  const char *source = text_source(printer->arena, finding->source);
  const Strings *entries = finding_entries(finding);
  if (entries->count > 1 || (entries->count && !strstr(finding->message, entries->items[0])))
    text_add_rows(printer->arena, &rows, entries, (Row){.remark = source});
  text_write_rows(printer, &rows, MOST_ROWS);
  if (source && !rows.count)
    text_line(printer, "  source: %s", source);
  if (finding->registry)
    text_line(printer, "  registry: %s", registry_name(printer, finding->registry));
}

static int compare_by_size(const void *left, const void *right) {
  const FindingGroup *a = *(FindingGroup *const *)left;
  const FindingGroup *b = *(FindingGroup *const *)right;
  const int order = ORDER_OF(b->registrations, a->registrations);
  return order ? order : strcmp(a->key, b->key);
}

static void write_other_registries(const Printer *printer, const FindingGroups *registries,
                                   size_t shown) {
  const size_t named =
      shown + text_fitting(printer, registries->count - shown, MOST_BRIEF_REGISTRIES);
  for (size_t i = shown; i < named; i++) {
    const Rows rows = rows_of(printer->arena, registries->items[i], false);
    Strings names = {0};
    VEC_EACH (row, &rows)
      VEC_PUSH(printer->arena, &names, text_shorten(printer->arena, row->name, LONGEST_BRIEF));
    text_line(printer, "  registry: %s: %s",
              text_shorten(printer->arena, registry_name(printer, registries->items[i]->key),
                           LONGEST_BRIEF),
              text_list(printer, &names, MOST_BRIEF_NAMES));
  }
  size_t left = 0;
  for (size_t i = named; i < registries->count; i++)
    left += registries->items[i]->registrations;
  if (left)
    text_line(printer, "  ... and %zu more in %zu other registries (-v lists all)", left,
              registries->count - named);
}

// A lone registration's name is in its heading already.
static bool adds_to_heading(const Rows *rows) {
  return rows->count && (rows->items[0].holder || rows->items[0].remark);
}

// Where no two registrations share a registry, it is one more column.
static void write_with_registry_column(const Printer *printer, const FindingGroups *registries) {
  Arena *arena = printer->arena;
  Rows rows = {0};
  VEC_EACH (registry, registries) {
    const Rows own = rows_of(arena, *registry, false);
    VEC_EACH (row, &own) {
      row->remark = str_format(arena, "%s%sregistry: %s", row->remark ? row->remark : "",
                               row->remark ? "  " : "", registry_name(printer, (*registry)->key));
      VEC_PUSH(arena, &rows, *row);
    }
  }
  text_write_rows(printer, &rows, MOST_ROWS);
}

static void write_under_registries(const Printer *printer, const FindingGroups *registries) {
  const size_t shown = text_fitting(printer, registries->count, MOST_REGISTRIES / 2);
  for (size_t i = 0; i < shown; i++) {
    const Rows rows = rows_of(printer->arena, registries->items[i], false);
    text_line(printer, "  registry: %s", registry_name(printer, registries->items[i]->key));
    text_write_rows(printer, &rows, shown > 2 ? MOST_ROWS / 2 : MOST_ROWS);
  }
  write_other_registries(printer, registries, shown);
}

static void write_for_one_file(const Printer *printer, const FindingGroup *group) {
  Arena *arena = printer->arena;
  write_heading(printer, first_of(group), group->key, group_sentence(arena, group, ""));
  FindingGroups registries = merged_split(arena, &group->findings, registry_of);
  VEC_SORT(&registries, compare_by_size);
  if (registries.count == 1) {
    const Rows rows = rows_of(arena, group, false);
    if (group->registrations > 1 || adds_to_heading(&rows))
      text_write_rows(printer, &rows, MOST_ROWS);
    if (*registries.items[0]->key)
      text_line(printer, "  registry: %s", registry_name(printer, registries.items[0]->key));
  } else if (registries.count == group->registrations) {
    write_with_registry_column(printer, &registries);
  } else {
    write_under_registries(printer, &registries);
  }
}

static const char *kind_of_files(const Finding *finding) {
  if (finding->rule != RULE_DROPPED_MEMBER && finding->rule != RULE_DROPPED_LIBRARY)
    return "files";
  return finding->member ? "archives" : "libraries";
}

static void write_for_many_files(const GroupWriter *writer, const FindingGroup *group,
                                 size_t files) {
  const Printer *printer = &writer->printer;
  Arena *arena = printer->arena;
  const Strings places = merged_places(arena, group->findings.items[0], &writer->labels);
  const char *scope = str_format(arena, " in %zu %s", files, kind_of_files(first_of(group)));
  write_heading(printer, first_of(group), text_list(printer, &places, 1),
                group_sentence(arena, group, scope));
  FindingGroups registries = merged_split(arena, &group->findings, registry_of);
  VEC_SORT(&registries, compare_by_size);
  const size_t total = group->registrations;
  const size_t shown = text_fitting(printer, registries.count, MOST_REGISTRIES);
  for (size_t i = 0; i < shown; i++) {
    const FindingGroup *registry = registries.items[i];
    const Rows rows = rows_of(arena, registry, true);
    text_line(printer, "  registry: %s (%zu)", registry_name(printer, registry->key), rows.count);
    if (total <= MOST_WIDE_ROWS || printer->style.verbose)
      text_write_rows(printer, &rows, SIZE_MAX);
    else
      text_write_packed(printer, &rows, 1 + PACKED_LINES * rows.count / total);
  }
  write_other_registries(printer, &registries, shown);
}

static uint64_t first_fix_hash(const FindingGroup *group) {
  return group->findings.items[0]->occurrences.items[0].fix_hash;
}

// A fix that the next paragraph needs too waits for that one.
static void write_for_few_files(GroupWriter *writer, const FindingGroups *files) {
  FindingGroup unfixed = {0};
  for (size_t i = 0; i < files->count; i++) {
    const FindingGroup *file = files->items[i];
    write_for_one_file(&writer->printer, file);
    write_explanation(writer, file);
    VEC_EACH (merged, &file->findings)
      VEC_PUSH(writer->printer.arena, &unfixed.findings, *merged);
    if (i + 1 == files->count || first_fix_hash(file) != first_fix_hash(files->items[i + 1])) {
      write_fixes(writer, &unfixed);
      unfixed.findings.count = 0;
    }
  }
}

void text_write_group(GroupWriter *writer, const FindingGroup *group) {
  const FindingGroups files = merged_split(writer->printer.arena, &group->findings, place_of);
  const Rule rule = first_of(group)->rule;
  const bool by_library = rule == RULE_DROPPED_MEMBER || rule == RULE_DROPPED_LIBRARY;
  if (first_of(group)->cause && files.count <= (by_library ? MOST_SEPARATE_FILES : 1)) {
    write_for_few_files(writer, &files);
    return;
  }
  if (first_of(group)->cause)
    write_for_many_files(writer, group, files.count);
  else
    write_single(writer, group);
  write_explanation(writer, group);
  write_fixes(writer, group);
}
