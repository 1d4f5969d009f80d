// SARIF 2.1.0, as code scanning services want it: every rule described, and every result with a
// relative path, a region and a fingerprint that survives edits and rebuilds.
#include "config.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "report/baseline.h"
#include "report/draft.h"
#include "report/json.h"
#include "report/merge.h"
#include "report/text.h"
#include "report/writers.h"
#include "rules/descriptor.h"

#include <inttypes.h>
#include <unistd.h>

enum {
  LONGEST_FIX = 4000, // every result repeats its fix; a longer one is given by its summary
  MOST_LISTED = 10,
  DEEPEST_ROOT = 64
};

typedef struct Sarif {
  Arena *arena;
  const Document *document;
  Strings labels;
  const char *root;
  Map uris;         // by path
  Map fix_texts;    // by hash
  Map fingerprints; // how often each has been used
} Sarif;

// Code scanning resolves paths against the top of the repository.
static const char *find_root(Arena *arena) {
  const char *folder = ".";
  for (unsigned depth = 0; depth < DEEPEST_ROOT; depth++, folder = path_join(arena, folder, ".."))
    if (access(path_join(arena, folder, ".git"), F_OK) == 0)
      return folder;
  return ".";
}

// A file outside the repository, or one that a saved report names from another folder, keeps its
// own spelling without the part that would lead out.
static const char *relative_path(const Sarif *sarif, const char *path) {
  if (path[0] == '/' || file_is_regular(path)) {
    const char *way = path_relative(sarif->arena, sarif->root, path);
    if (!str_starts_with(way, "../"))
      path = way;
  }
  while (path[0] == '/' || str_starts_with(path, "./") || str_starts_with(path, "../"))
    path = strchr(path, '/') + 1;
  return *path ? path : "link";
}

static const char *uri_of(Sarif *sarif, const char *path) {
  void **slot = map_slot_str(sarif->arena, &sarif->uris, path);
  if (*slot)
    return *slot;
  path = relative_path(sarif, path);
  char *out = *slot = arena_alloc(sarif->arena, strlen(path) + 1, strlen("%XX"));
  for (; *path; path++) {
    const bool plain = strchr(ASCII_ALPHANUMERICS "/-._~+", *path);
    out += snprintf(out, sizeof "%XX", plain ? "%c" : "%%%02X", (uint8_t)*path);
  }
  return *slot;
}

static json_t *location_of(Sarif *sarif, const Finding *finding) {
  const char *path = finding->source.path ? finding->source.path : finding->file;
  const unsigned line = finding->source.path && finding->source.line ? finding->source.line : 1;
  return json_pack("{s{s{ss ss} s{sI si sI}}}", "physicalLocation", "artifactLocation", "uri",
                   uri_of(sarif, path ? path : ""), "uriBaseId", "%SRCROOT%", "region", "startLine",
                   (json_int_t)line, "startColumn", 1, "endLine", (json_int_t)line);
}

// FNV-1a. Services store fingerprints, so this must never change.
static uint64_t stable_hash(uint64_t hash, const char *text) {
  do
    hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
  while (*text++);
  return hash;
}

// Made of what a baseline is keyed on: no folder, line number or address.
static const char *fingerprint_of(Sarif *sarif, const Finding *finding) {
  Arena *arena = sarif->arena;
  const BaselineKey key = baseline_key(arena, finding, 0);
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (size_t i = 0; i < BASELINE_FIELDS; i++)
    hash = stable_hash(hash, key.fields[i]);
  void **slot = map_slot(arena, &sarif->fingerprints, &hash, sizeof hash);
  size_t *uses = *slot = *slot ? *slot : ARENA_NEW(arena, size_t);
  return str_format(arena, "%016" PRIx64 ":%zu", hash, ++*uses);
}

static const char *fix_text(Sarif *sarif, const FindingOccurrence *occurrence) {
  Printer printer = {.arena = sarif->arena};
  void **slot = map_slot(printer.arena, &sarif->fix_texts, &occurrence->fix_hash, sizeof(uint64_t));
  if (*slot)
    return *slot;
  const Fix *fix = occurrence->finding->fix;
  Draft draft = {0};
  printer.out = draft_open(&draft);
  text_write_fixes(&printer, &(FixList){&fix, 1, 1});
  const Bytes text = draft_close(printer.arena, &draft);
  *slot = text.size > LONGEST_FIX && fix->summary
              ? str_format(printer.arena, "  fix: %s",
                           text_shorten(printer.arena, fix->summary, LONGEST_FIX))
              : str_copy_n(printer.arena, (const char *)text.data, text.size - (text.size > 0));
  return *slot;
}

// In a message, {0} is a placeholder and [text](target) is a link.
static json_t *message_from(Arena *arena, const char *text) {
  char *escaped = arena_alloc(arena, strlen(text) + 1, 2);
  for (char *out = escaped; *text; text++) {
    if (*text == '{' || *text == '}')
      *out++ = *text;
    if (*text == ']' && text[1] == '(')
      *out++ = '\\';
    *out++ = *text;
  }
  return json_pack("{so}", "text", json_from_prose(escaped));
}

static void add_line(Arena *arena, Strings *lines, const char *label, const char *text) {
  if (text && *text)
    VEC_PUSH(arena, lines, str_format(arena, "  %s%s", label, text_safe(arena, text)));
}

static json_t *message_of(Sarif *sarif, const MergedFinding *merged) {
  Arena *arena = sarif->arena;
  const Printer cutting = {.arena = arena};
  const Finding *finding = merged->finding;
  const Strings places = merged_places(arena, merged, &sarif->labels);
  Strings lines = {0};
  VEC_PUSH(arena, &lines, str_format(arena, "%s.", text_safe(arena, finding->message)));
  add_line(arena, &lines,
           "input: ", finding->file ? text_unit(arena, finding->file, finding->member) : NULL);
  add_line(arena, &lines, "names: ", text_list(&cutting, &finding->names, MOST_LISTED));
  add_line(arena, &lines, "registry: ", finding->registry);
  add_line(arena, &lines, "target: ", finding->owner);
  add_line(arena, &lines, "in: ", text_list(&cutting, &places, MOST_LISTED));
  VEC_EACH (detail, &finding->details)
    add_line(arena, &lines, "", *detail);
  add_line(arena, &lines, "advice: ", finding->advice);
  if (finding->fix)
    VEC_PUSH(arena, &lines, fix_text(sarif, &merged->occurrences.items[0]));
  return message_from(arena, strings_join(arena, &lines, "\n"));
}

static json_t *result_of(Sarif *sarif, const MergedFinding *merged) {
  const Finding *finding = merged->finding;
  json_t *suppressions = finding->suppressed ? json_pack("[{ss}]", "kind", "external") : NULL;
  return json_pack("{ss si ss so s[o] s{ss} so*}", "ruleId", rule_id(finding->rule), "ruleIndex",
                   (int)finding->rule, "level", severity_id(finding->severity), "message",
                   message_of(sarif, merged), "locations", location_of(sarif, finding),
                   "partialFingerprints", "primaryLocationLineHash", fingerprint_of(sarif, finding),
                   "suppressions", suppressions);
}

static json_t *describe_tool(void) {
  json_t *rules = json_array();
  for (Rule rule = 0; rule < RULE_COUNT; rule++) {
    const RuleDescriptor *text = rule_descriptor(rule);
    json_array_append_new(
        rules, json_pack("{ss ss s{ss+} s{ss} s{ss} s{ss}}", "id", rule_id(rule), "name",
                         text->name, "shortDescription", "text", text->summary, ".",
                         "fullDescription", "text", text->description, "help", "text", text->help,
                         "defaultConfiguration", "level", severity_id(text->usual_severity)));
  }
  return json_pack("{s{ss ss ss so}}", "driver", "name", PACKAGE_NAME, "version", PACKAGE_VERSION,
                   "semanticVersion", PACKAGE_VERSION, "rules", rules);
}

static json_t *describe_invocation(const Sarif *sarif) {
  Arena *arena = sarif->arena;
  const Strings remarks = merge_remarks(arena, sarif->document, &sarif->labels);
  json_t *notifications = json_array();
  VEC_EACH (remark, &remarks)
    json_array_append_new(notifications, json_pack("{ss so}", "level", "note", "message",
                                                   message_from(arena, text_safe(arena, *remark))));
  bool linked = true;
  VEC_EACH (report, &sarif->document->reports)
    linked &= !report->link_failed;
  return json_pack("[{sb so}]", "executionSuccessful", linked || sarif->document->merged,
                   "toolExecutionNotifications", notifications);
}

// Services raise an alert for every result, suppressed or not, so quiet findings need -v.
void write_sarif(Arena *arena, const Document *document, Style style, FILE *out) {
  Sarif sarif = {.arena = arena,
                 .document = document,
                 .labels = merge_labels(arena, document),
                 .root = find_root(arena)};
  fputs("{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\",\n"
        "\"runs\": [{\"tool\": ",
        out);
  json_write(describe_tool(), true, out);
  fputs(",\n\"invocations\": ", out);
  json_write(describe_invocation(&sarif), false, out);
  fputs(",\n\"results\": [", out);
  const MergedFindings findings = merge_findings(arena, document);
  const char *separator = "\n  ";
  VEC_EACH (merged, &findings) {
    if (!style.verbose && !finding_is_loud((*merged)->finding))
      continue;
    fputs(separator, out);
    json_write(result_of(&sarif, *merged), false, out);
    separator = ",\n  ";
  }
  fputs("]}]}\n", out);
}
