// Reading saved reports back. Unknown fields are passed over, so that a later version may add
// some; a field of the wrong type is an error, so that damage is not taken for a clean report.
#include "base/map.h"
#include "report/json.h"
#include "rules/descriptor.h"

#include <limits.h>

typedef struct Reader {
  Arena *arena;
  Error *error;
  bool failed;
  Map fixes; // of the report at hand, by id
} Reader;

static void refuse(Reader *reader, const char *key, const char *fault) {
  if (!reader->failed)
    error_set(reader->error, "it is not a regaudit report: \"%s\" %s", key, fault);
  reader->failed = true;
}

// NULL if the field is absent or null. JSON_TRUE stands for any boolean.
static const json_t *field(Reader *reader, const json_t *object, const char *key, json_type type) {
  const json_t *value = json_object_get(object, key);
  if (!value || json_is_null(value))
    return NULL;
  if (json_typeof(value) == type || (type == JSON_TRUE && json_is_false(value)))
    return value;
  refuse(reader, key, "has the wrong type");
  return NULL;
}

static const char *read_text(Reader *reader, const json_t *object, const char *key) {
  return json_to_bytes(reader->arena, field(reader, object, key, JSON_STRING));
}

static const char *read_required(Reader *reader, const json_t *object, const char *key) {
  const char *text = read_text(reader, object, key);
  if (!text)
    refuse(reader, key, "is missing");
  return text ? text : "";
}

static bool read_flag(Reader *reader, const json_t *object, const char *key) {
  const json_t *value = field(reader, object, key, JSON_TRUE);
  return json_is_true(value);
}

static Strings read_list(Reader *reader, const json_t *object, const char *key) {
  const json_t *array = field(reader, object, key, JSON_ARRAY);
  Strings list = {0};
  for (size_t i = 0; i < json_array_size(array); i++) {
    const char *text = json_to_bytes(reader->arena, json_array_get(array, i));
    if (text)
      VEC_PUSH(reader->arena, &list, text);
    else
      refuse(reader, key, "holds something other than strings");
  }
  return list;
}

static SourceLine read_source(Reader *reader, const json_t *object) {
  const json_t *source = field(reader, object, "source", JSON_OBJECT);
  const json_int_t line = json_integer_value(field(reader, source, "line", JSON_INTEGER));
  return (SourceLine){read_text(reader, source, "path"),
                      line > 0 && line <= UINT_MAX ? (unsigned)line : 0};
}

static Fix *read_fix(Reader *reader, const json_t *object) {
  const json_t *value = field(reader, object, "fix", JSON_OBJECT);
  if (!value)
    return NULL;
  const json_int_t id = json_integer_value(field(reader, value, "id", JSON_INTEGER));
  void *alone = NULL;
  void **slot = id ? map_slot(reader->arena, &reader->fixes, &id, sizeof id) : &alone;
  if (!*slot) {
    *slot = ARENA_NEW(reader->arena, Fix);
    *(Fix *)*slot = (Fix){.summary = read_text(reader, value, "summary"),
                          .replace = read_list(reader, value, "replace"),
                          .with = read_list(reader, value, "with"),
                          .narrow = read_list(reader, value, "narrow"),
                          .effect = read_text(reader, value, "effect"),
                          .build_edit = read_text(reader, value, "build_edit")};
  }
  return *slot;
}

static Finding read_finding(Reader *reader, const json_t *object) {
  Finding finding = {0};
  if (!rule_from_id(read_required(reader, object, "rule"), &finding.rule))
    refuse(reader, "rule", "names a rule that this version does not know");
  if (!severity_from_id(read_required(reader, object, "severity"), &finding.severity))
    refuse(reader, "severity", "is not error, warning or note");
  finding.file = read_text(reader, object, "file");
  finding.member = read_text(reader, object, "member");
  finding.names = read_list(reader, object, "names");
  finding.entries = read_list(reader, object, "entries");
  finding.registry = read_text(reader, object, "registry");
  finding.message = read_required(reader, object, "message");
  finding.cause = read_text(reader, object, "cause");
  finding.details = read_list(reader, object, "details");
  finding.advice = read_text(reader, object, "advice");
  finding.source = read_source(reader, object);
  finding.owner = read_text(reader, object, "owner");
  finding.suppressed = read_flag(reader, object, "suppressed");
  finding.fix = read_fix(reader, object);
  return finding;
}

static CpuLoad read_cpu_load(Reader *reader, const json_t *item) {
  const CpuOutlook known = read_flag(reader, item, "loads") ? OUTLOOK_LOADS : OUTLOOK_DIES;
  return (CpuLoad){.file = read_required(reader, item, "file"),
                   .cpu = read_required(reader, item, "cpu"),
                   .outlook = field(reader, item, "loads", JSON_TRUE) ? known : OUTLOOK_UNKNOWN,
                   .level = read_text(reader, item, "level"),
                   .oldest = read_text(reader, item, "oldest"),
                   .needs = read_list(reader, item, "needs"),
                   .lacking = read_list(reader, item, "lacking")};
}

static void read_listings(Reader *reader, const json_t *object, Report *report) {
  const json_t *loads = field(reader, object, "cpu", JSON_ARRAY);
  for (size_t i = 0; i < json_array_size(loads); i++)
    VEC_PUSH(reader->arena, &report->cpu_loads, read_cpu_load(reader, json_array_get(loads, i)));
  const json_t *inputs = field(reader, object, "inputs", JSON_ARRAY);
  report->lists_inputs = inputs != NULL;
  for (size_t i = 0; i < json_array_size(inputs); i++) {
    const json_t *item = json_array_get(inputs, i);
    VEC_PUSH(reader->arena, &report->inputs,
             (ListedInput){read_required(reader, item, "file"), read_text(reader, item, "member"),
                           read_flag(reader, item, "kept")});
  }
  const json_t *registrations = field(reader, object, "registrations", JSON_ARRAY);
  report->lists_registrations = registrations != NULL;
  for (size_t i = 0; i < json_array_size(registrations); i++) {
    const json_t *item = json_array_get(registrations, i);
    VEC_PUSH(reader->arena, &report->registrations,
             (ListedRegistration){.file = read_required(reader, item, "file"),
                                  .member = read_text(reader, item, "member"),
                                  .names = read_list(reader, item, "names"),
                                  .registry = read_text(reader, item, "registry"),
                                  .source = read_source(reader, item),
                                  .kept = read_flag(reader, item, "kept")});
  }
}

static void read_mending(Reader *reader, const json_t *object, Report *report) {
  const json_t *repair = field(reader, object, "repair", JSON_OBJECT);
  report->repair =
      (ReportRepair){read_text(reader, repair, "summary"), read_list(reader, repair, "names"),
                     read_list(reader, repair, "command")};
  const json_t *wholes = field(reader, object, "linked_whole", JSON_ARRAY);
  for (size_t i = 0; i < json_array_size(wholes); i++) {
    const json_t *item = json_array_get(wholes, i);
    const json_int_t bytes = json_integer_value(field(reader, item, "bytes", JSON_INTEGER));
    VEC_PUSH(reader->arena, &report->linked_whole,
             (WholeLibrary){read_required(reader, item, "library"),
                            read_flag(reader, item, "needless"), bytes > 0 ? (uint64_t)bytes : 0});
  }
}

static void check_schema(Reader *reader, const json_t *object) {
  const json_int_t schema = json_integer_value(field(reader, object, "schema", JSON_INTEGER));
  if (schema < 1)
    refuse(reader, "schema", "is missing");
  if (schema > JSON_SCHEMA && !reader->failed)
    reader->failed = !error_set(reader->error,
                                "its schema %" JSON_INTEGER_FORMAT
                                " needs a newer regaudit; this one reads schema %d",
                                schema, JSON_SCHEMA);
}

static Report read_report(Reader *reader, const json_t *object) {
  check_schema(reader, object);
  reader->fixes = (Map){0};
  const json_t *linker = field(reader, object, "linker", JSON_OBJECT);
  Report report = {
      .kind = json_object_get(object, "output") ? REPORT_LINK : REPORT_SCAN,
      .output = read_text(reader, object, "output"),
      .linker = {read_text(reader, linker, "name"), read_text(reader, linker, "version"),
                 read_text(reader, linker, "model"), read_flag(reader, linker, "exact")},
      .link_failed = read_flag(reader, object, "link_failed"),
      .fixed_command = read_list(reader, object, "fixed_command")};
  const json_t *findings = field(reader, object, "findings", JSON_ARRAY);
  if (!findings)
    refuse(reader, "findings", "is missing");
  for (size_t i = 0; i < json_array_size(findings) && !reader->failed; i++)
    VEC_PUSH(reader->arena, &report.findings, read_finding(reader, json_array_get(findings, i)));
  read_mending(reader, object, &report);
  read_listings(reader, object, &report);
  return report;
}

bool json_read_reports(Arena *arena, const char *text, Reports *reports, Error *error) {
  json_t *root = json_parse(arena, text, error);
  if (!root)
    return false;
  Reader reader = {.arena = arena, .error = error};
  check_schema(&reader, root);
  const json_t *merged = field(&reader, root, "reports", JSON_ARRAY);
  if (!merged)
    VEC_PUSH(arena, reports, read_report(&reader, root));
  for (size_t i = 0; i < json_array_size(merged) && !reader.failed; i++)
    VEC_PUSH(arena, reports, read_report(&reader, json_array_get(merged, i)));
  json_decref(root);
  return !reader.failed;
}
