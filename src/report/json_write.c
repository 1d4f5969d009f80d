// The JSON report. Each finding, input and registration takes one line and is converted on its
// own, so that a huge report needs little memory and two reports can be compared with diff.
#include "base/pair_map.h"
#include "report/json.h"
#include "report/whole_totals.h"
#include "report/writers.h"
#include "rules/descriptor.h"

// Many findings may share one fix that names them all, which would square the size of the report.
// So once a fix has been repeated to this many bytes, later findings give only its id and summary.
enum {
  MOST_REPEATED_BYTES = 4 << 20
};

typedef struct FixUse {
  size_t id;
  size_t size;
  size_t written;
} FixUse;

typedef struct Writer {
  Arena *arena;
  PairMap fixes; // from a Fix's address to its FixUse
  size_t fix_count;
} Writer;

json_t *json_from_source(SourceLine source) {
  if (!source.path)
    return json_null();
  return json_pack("{so sI}", "path", json_from_path(source.path), "line", (json_int_t)source.line);
}

json_t *json_from_fix(const Fix *fix) {
  if (!fix)
    return json_null();
  return json_pack("{so so so so so so}", "summary", json_from_prose(fix->summary), "replace",
                   json_from_path_list(&fix->replace), "with", json_from_path_list(&fix->with),
                   "narrow", json_from_path_list(&fix->narrow), "effect",
                   json_from_prose(fix->effect), "build_edit", json_from_prose(fix->build_edit));
}

json_t *json_from_finding(const Finding *finding) {
  return json_pack(
      "{ss ss so so so so* so so so so so so so sb}", "rule", rule_id(finding->rule), "severity",
      severity_id(finding->severity), "file", json_from_path(finding->file), "member",
      json_from_path(finding->member), "names", json_from_prose_list(&finding->names), "entries",
      finding->entries.count ? json_from_prose_list(&finding->entries) : NULL, "registry",
      json_from_prose(finding->registry), "message", json_from_prose(finding->message), "cause",
      json_from_prose(finding->cause), "details", json_from_prose_list(&finding->details), "advice",
      json_from_prose(finding->advice), "source", json_from_source(finding->source), "owner",
      json_from_prose(finding->owner), "suppressed", finding->suppressed);
}

json_t *json_from_registration(const ListedRegistration *registration) {
  return json_pack("{so so so so so sb}", "file", json_from_path(registration->file), "member",
                   json_from_path(registration->member), "names",
                   json_from_prose_list(&registration->names), "registry",
                   json_from_prose(registration->registry), "source",
                   json_from_source(registration->source), "kept", registration->kept);
}

static json_t *json_from_input(const ListedInput *input) {
  return json_pack("{so so sb}", "file", json_from_path(input->file), "member",
                   json_from_path(input->member), "kept", input->kept);
}

static json_t *json_from_cpu_load(const CpuLoad *load) {
  json_t *loads =
      load->outlook == OUTLOOK_UNKNOWN ? json_null() : json_boolean(load->outlook == OUTLOOK_LOADS);
  return json_pack("{so so so so so so so}", "file", json_from_path(load->file), "cpu",
                   json_from_prose(load->cpu), "loads", loads, "level",
                   json_from_prose(load->level), "oldest", json_from_prose(load->oldest), "needs",
                   json_from_prose_list(&load->needs), "lacking",
                   json_from_prose_list(&load->lacking));
}

static json_t *json_from_shared_fix(Writer *writer, const Fix *fix) {
  void **slot = pair_map_slot_pointer(writer->arena, &writer->fixes, fix);
  FixUse *use = *slot ? *slot : ARENA_NEW(writer->arena, FixUse);
  json_t *value = use->written < MOST_REPEATED_BYTES
                      ? json_from_fix(fix)
                      : json_pack("{so}", "summary", json_from_prose(fix->summary));
  if (!*slot)
    *use = (FixUse){.id = ++writer->fix_count, .size = json_dumpb(value, NULL, 0, 0)};
  *slot = use;
  use->written += use->size;
  json_object_set_new(value, "id", json_integer((json_int_t)use->id));
  return value;
}

static void write_field(const char *key, json_t *value, FILE *out) {
  fprintf(out, ",\n \"%s\": ", key);
  json_write(value, false, out);
}

static void write_element(json_t *value, bool first, FILE *out) {
  fputs(first ? "\n  " : ",\n  ", out);
  json_write(value, false, out);
}

static void write_findings(Arena *arena, const Findings *findings, FILE *out) {
  Writer writer = {.arena = arena};
  fputs(",\n \"findings\": [", out);
  VEC_EACH (finding, findings) {
    json_t *value = json_from_finding(finding);
    json_object_set_new(value, "fix",
                        finding->fix ? json_from_shared_fix(&writer, finding->fix) : json_null());
    write_element(value, finding == findings->items, out);
  }
  fputc(']', out);
}

static void write_listings(const Report *report, FILE *out) {
  if (report->cpu_loads.count) {
    fputs(",\n \"cpu\": [", out);
    VEC_EACH (load, &report->cpu_loads)
      write_element(json_from_cpu_load(load), load == report->cpu_loads.items, out);
    fputc(']', out);
  }
  if (report->lists_inputs) {
    fputs(",\n \"inputs\": [", out);
    VEC_EACH (input, &report->inputs)
      write_element(json_from_input(input), input == report->inputs.items, out);
    fputc(']', out);
  }
  if (report->lists_registrations) {
    fputs(",\n \"registrations\": [", out);
    VEC_EACH (item, &report->registrations)
      write_element(json_from_registration(item), item == report->registrations.items, out);
    fputc(']', out);
  }
}

static json_t *json_from_linker(const ReportLinker *linker) {
  return json_pack("{so so so sb}", "name", json_from_prose(linker->name), "version",
                   json_from_prose(linker->version), "model", json_from_prose(linker->model),
                   "exact", linker->exact);
}

static void write_mending(const Report *report, FILE *out) {
  const ReportRepair *repair = &report->repair;
  if (repair->summary)
    write_field("repair",
                json_pack("{so so so}", "summary", json_from_prose(repair->summary), "names",
                          json_from_prose_list(&repair->names), "command",
                          json_from_path_list(&repair->command)),
                out);
  if (report->linked_whole.count == 0)
    return;
  fputs(",\n \"linked_whole\": [", out);
  VEC_EACH (whole, &report->linked_whole)
    write_element(json_pack("{so sb sI}", "library", json_from_path(whole->name), "needless",
                            whole->needless, "bytes", (json_int_t)whole->bytes),
                  whole == report->linked_whole.items, out);
  fputc(']', out);
}

static void write_whole_totals(Arena *arena, const Document *document, FILE *out) {
  const WholeTotals totals = whole_totals(arena, document);
  fputs(",\n \"needless_keeps\": [", out);
  VEC_EACH (total, &totals)
    write_element(json_pack("{so sI sI sI}", "library", json_from_path(total->library), "links",
                            (json_int_t)total->links, "needless", (json_int_t)total->needless,
                            "bytes", (json_int_t)total->bytes),
                  total == totals.items, out);
  fputc(']', out);
}

static void write_report(Arena *arena, const Report *report, FILE *out) {
  const Strings *fixed = &report->fixed_command;
  fprintf(out, "{\"schema\": %d", JSON_SCHEMA);
  if (report->kind == REPORT_LINK) {
    write_field("output", json_from_path(report->output), out);
    write_field("linker", json_from_linker(&report->linker), out);
    write_field("link_failed", json_boolean(report->link_failed), out);
  }
  write_findings(arena, &report->findings, out);
  if (report->kind == REPORT_LINK)
    write_field("fixed_command", fixed->count ? json_from_path_list(fixed) : json_null(), out);
  write_mending(report, out);
  write_listings(report, out);
  fputc('}', out);
}

void write_json(Arena *arena, const Document *document, FILE *out) {
  if (document->merged)
    fprintf(out, "{\"schema\": %d,\n \"reports\": [\n", JSON_SCHEMA);
  VEC_EACH (report, &document->reports) {
    fputs(report == document->reports.items ? "" : ",\n", out);
    write_report(arena, report, out);
  }
  if (document->merged) {
    fputc(']', out);
    write_whole_totals(arena, document, out);
    write_field("stale_baseline_entries", json_from_prose_list(&document->stale), out);
    fputc('}', out);
  }
  fputc('\n', out);
}
