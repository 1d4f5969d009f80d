// First the answer in one line, then each place with its reasons, then the findings as `link`
// would show them.
#include "report/why.h"

#include "base/text.h"
#include "report/json.h"
#include "report/text.h"

enum {
  MOST_PLACES = 6,
  MESSAGE_WIDTH = 64
};

static bool has_rule(const Explanation *explanation, Rule rule) {
  VEC_EACH (finding, &explanation->findings)
    if (finding->rule == rule)
      return true;
  return false;
}

static bool is_absent_as(const Explanation *explanation, AbsenceKind kind) {
  return explanation->absence && explanation->absence->kind == kind;
}

static const char *registration_headline(const Explanation *explanation) {
  if (is_absent_as(explanation, ABSENCE_LATE))
    return "is registered, but not at start-up";
  if (is_absent_as(explanation, ABSENCE_ALIAS))
    return "may be registered";
  if (is_absent_as(explanation, ABSENCE_UNRESOLVED))
    return "may or may not be registered: start-up could not be followed to its end";
  if (explanation->presence == PRESENCE_MISSING && has_rule(explanation, RULE_INCOMPLETE_AUDIT))
    return "is not registered by any input that could be read";
  if (explanation->presence != PRESENCE_KEPT)
    return "is not registered";
  if (has_rule(explanation, RULE_SPLIT_REGISTRY))
    return "is registered, but in a copy of the registry that the program does not read";
  if (has_rule(explanation, RULE_INIT_ORDER))
    return "is registered too early, before its registry is constructed";
  if (explanation->is_partial)
    return "is registered only in part: some entries under that name are lost";
  return has_rule(explanation, RULE_DUPLICATE_REGISTRATION) ? "is registered twice"
                                                            : "is registered";
}

static const char *registry_state(const Explanation *explanation) {
  if (!explanation->origin.entries.count)
    return "is empty";
  if (has_rule(explanation, RULE_INIT_ORDER))
    return "is filled too early, before it is constructed";
  return explanation->places.count ? "lacks some entries"
                                   : "is filled, and has lost nothing that could be found";
}

static const char *headline(Arena *arena, const Explanation *explanation) {
  if (explanation->subject == SUBJECT_MESSAGE)
    return "could not be traced to a name or a registry";
  if (explanation->subject == SUBJECT_REGISTRY)
    return str_format(arena, "%s from a registry that %s",
                      explanation->origin.distance <= SURE_DISTANCE ? "comes" : "may come",
                      registry_state(explanation));
  if (explanation->subject == SUBJECT_REGISTRATION)
    return registration_headline(explanation);
  if (explanation->subject == SUBJECT_SYMBOL)
    return explanation->presence == PRESENCE_KEPT ? "is a symbol that is linked"
                                                  : "is a symbol that is not linked";
  return explanation->presence == PRESENCE_KEPT ? "is linked" : "is not linked";
}

static const char *quoted_list(const Printer *printer, const Strings *names) {
  Strings quoted = {0};
  VEC_EACH (name, names)
    VEC_PUSH(printer->arena, &quoted, str_format(printer->arena, "\"%s\"", *name));
  return text_list(printer, &quoted, MOST_PLACES);
}

static void write_place(const Printer *printer, const Whereabouts *place, const char *name) {
  const char *source = text_source(printer->arena, place->source);
  text_line(printer, "  %s %s%s%s", place->kept ? "kept in" : "lost in",
            text_unit(printer->arena, place->file, place->member), source ? ", at " : "",
            source ? source : "");
  if (place->registry)
    text_line(printer, "    registry: %s", place->registry);
  if (place->entries.count > strings_contain(&place->entries, name))
    text_line(printer, "    as: %s", quoted_list(printer, &place->entries));
  VEC_EACH (reason, &place->reasons)
    text_line(printer, "    %s%s", !place->kept && reason == place->reasons.items ? "because " : "",
              *reason);
}

static Report findings_of(const Explanation *explanation) {
  Report report = {.findings = explanation->findings, .fixed_command = explanation->fixed_command};
  report_sort(&report);
  return report;
}

static void write_origin(const Printer *printer, const MessageOrigin *origin) {
  if (!origin->file) {
    text_line(printer, "  no code that the program loads was found to write this message");
    return;
  }
  text_line(printer, "  the message is written by %s in %s",
            origin->function ? origin->function : "a function", origin->file);
  if (origin->registry)
    text_line(printer, "  %s reads %s%s, which holds %s",
              origin->distance ? str_format(printer->arena, "code %u call%s away", origin->distance,
                                            text_plural(origin->distance))
                               : "it",
              str_starts_with(origin->registry, "the ") ? "" : "the registry of ", origin->registry,
              origin->entries.count ? quoted_list(printer, &origin->entries) : "nothing");
  else
    text_line(printer, "  nothing was found that registers in a variable that it reads");
}

static bool is_in_findings(const Explanation *explanation, const char *name) {
  VEC_EACH (finding, &explanation->findings)
    if (strings_contain(finding_entries(finding), name))
      return true;
  return false;
}

static void write_absent(const Printer *printer, const Explanation *explanation) {
  Rows rows = {0};
  VEC_EACH (place, &explanation->places)
    if (!is_in_findings(explanation, place->name))
      VEC_PUSH(printer->arena, &rows,
               (Row){str_format(printer->arena, "\"%s\"", place->name),
                     text_unit(printer->arena, place->file, place->member),
                     text_source(printer->arena, place->source)});
  if (rows.count)
    text_line(printer, explanation->subject == SUBJECT_REGISTRY
                           ? "  these could fill it, but are not in the program:"
                           : "  these are in archives nearby, but not in the program:");
  text_write_rows(printer, &rows, MOST_PLACES);
}

static void write_places(const Printer *printer, const Explanation *explanation) {
  const size_t shown = text_fitting(printer, explanation->places.count, MOST_PLACES);
  if (explanation->absence && absence_is_harmless(*explanation->absence))
    text_line(printer, "  %s", explanation->absence->detail);
  for (size_t i = 0; i < shown; i++)
    write_place(printer, &explanation->places.items[i], explanation->name);
  if (shown < explanation->places.count)
    text_line(printer, "  and in %zu more places (-v lists all)",
              explanation->places.count - shown);
}

static void write_as_text(const Printer *printer, const Explanation *explanation) {
  Arena *arena = printer->arena;
  const bool is_message = explanation->subject >= SUBJECT_REGISTRY;
  const char *name = is_message
                         ? text_shorten(arena, text_safe(arena, explanation->name), MESSAGE_WIDTH)
                         : explanation->name;
  fprintf(printer->out, "%s %s\n",
          text_tinted(printer, TINT_STRONG, str_format(arena, "\"%s\"", name)),
          headline(arena, explanation));
  if (explanation->origin.message)
    write_origin(printer, &explanation->origin);
  if (is_message)
    write_absent(printer, explanation);
  else
    write_places(printer, explanation);
  Document document = {0};
  VEC_PUSH(printer->arena, &document.reports, findings_of(explanation));
  if (explanation->findings.count)
    fputc('\n', printer->out);
  document_write(printer->arena, &document, AS_TEXT, printer->style, printer->out);
  if (explanation->basis.remarks.count)
    fputc('\n', printer->out);
  VEC_EACH (remark, &explanation->basis.remarks)
    text_line(printer, "note: %s", *remark);
}

static json_t *json_from_place(const Whereabouts *place) {
  return json_pack("{so so so so so sb so so}", "name", json_from_prose(place->name), "file",
                   json_from_path(place->file), "member", json_from_path(place->member), "registry",
                   json_from_prose(place->registry), "source", json_from_source(place->source),
                   "kept", place->kept, "entries", json_from_prose_list(&place->entries), "reasons",
                   json_from_prose_list(&place->reasons));
}

static json_t *json_from_basis(const Basis *basis) {
  static const char *const kinds[] = {"command", "build", "program"};
  return json_pack("{ss so so}", "kind", kinds[basis->kind], "folder",
                   json_from_path(basis->folder), "remarks", json_from_prose_list(&basis->remarks));
}

static json_t *json_from_origin(const MessageOrigin *origin) {
  if (!origin->message)
    return json_null();
  return json_pack("{so so so so so si}", "text", json_from_prose(origin->message), "file",
                   json_from_path(origin->file), "function", json_from_prose(origin->function),
                   "registry", json_from_prose(origin->registry), "entries",
                   json_from_prose_list(&origin->entries), "distance", (int)origin->distance);
}

static json_t *json_from_absence(const Absence *absence) {
  static const char *const kinds[] = {[ABSENCE_LATE] = "late",
                                      [ABSENCE_ALIAS] = "alias",
                                      [ABSENCE_UNCALLED] = "uncalled",
                                      [ABSENCE_UNRESOLVED] = "unresolved",
                                      [ABSENCE_NOWHERE] = "nowhere"};
  return absence ? json_pack("{ss so}", "kind", kinds[absence->kind], "detail",
                             json_from_prose(absence->detail))
                 : json_null();
}

static void write_as_json(const Explanation *explanation, FILE *out) {
  static const char *const subjects[] = {"registration", "symbol", "member", "registry", "message"};
  static const char *const presences[] = {"kept", "lost", "missing"};
  json_t *places = json_array();
  VEC_EACH (place, &explanation->places)
    json_array_append_new(places, json_from_place(place));
  json_t *findings = json_array();
  const Report report = findings_of(explanation);
  VEC_EACH (finding, &report.findings) {
    json_t *entry = json_from_finding(finding);
    json_object_set_new(entry, "fix", json_from_fix(finding->fix));
    json_array_append_new(findings, entry);
  }
  const Strings *fixed = &explanation->fixed_command;
  json_write(
      json_pack("{si so ss ss sb so so so so so so}", "schema", JSON_SCHEMA, "name",
                json_from_prose(explanation->name), "subject", subjects[explanation->subject],
                "status", presences[explanation->presence], "partial", explanation->is_partial,
                "absence", json_from_absence(explanation->absence), "places", places, "findings",
                findings, "fixed_command", fixed->count ? json_from_path_list(fixed) : json_null(),
                "basis", json_from_basis(&explanation->basis), "message",
                json_from_origin(&explanation->origin)),
      true, out);
  fputc('\n', out);
}

void why_write(Arena *arena, const Explanation *explanation, ReportFormat format, Style style,
               FILE *out) {
  if (format == AS_JSON)
    write_as_json(explanation, out);
  else
    write_as_text(&(Printer){arena, out, style}, explanation);
}
