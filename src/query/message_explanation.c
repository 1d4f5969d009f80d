// A message that is about a name gets that name's explanation. Any other gets its registry's: what
// that holds, and who else would fill it.
#include "query/explanation.h"

#include "base/text.h"
#include "query/message.h"
#include "rules/rules.h"

enum {
  MOST_EXPECTED = 8 // of more names, one from each file is taken, whose fix brings the others
};

static const char *title_of(Arena *arena, const Provision *provision) {
  const Strings names = registration_names(arena, provision->sighting.registration);
  return names.count ? strings_join(arena, &names, ".") : "(no name)";
}

static MessageOrigin origin_of(Arena *arena, const char *message, const MessageReading *reading) {
  MessageOrigin origin = {.message = message, .distance = reading->distance};
  if (reading->site) {
    const Target function = reading->site->function;
    origin.file = unit_describe(arena, reading->site->unit);
    origin.function = function.name ? symbol_readable(arena, function.name) : NULL;
  }
  VEC_EACH (entry, &reading->entries) {
    if (!origin.registry)
      origin.registry = registration_registry(arena, entry->sighting.registration);
    if (entry->is_kept)
      VEC_PUSH(arena, &origin.entries, title_of(arena, entry));
  }
  return origin;
}

static void add_absent(Arena *arena, Explanation *explanation, const Provisions *provisions) {
  VEC_EACH (provision, provisions) {
    const Registration *registration = provision->sighting.registration;
    const Unit *unit = provision->sighting.unit;
    if (provision->is_kept)
      continue;
    VEC_PUSH(arena, &explanation->places,
             (Whereabouts){.name = title_of(arena, provision),
                           .file = unit ? unit->file : provision->path,
                           .member = registration->object->member,
                           .registry = registration_registry(arena, registration),
                           .source = registration_source(registration)});
    if (unit)
      explanation->presence = PRESENCE_LOST;
  }
}

// The audit is repeated as if the user had expected them, so that each loss gets its fix.
static void expect_fillers(Audit *audit, const Provisions *entries) {
  AuditOptions *options = ARENA_NEW(audit->arena, AuditOptions);
  Map objects = {0};
  VEC_EACH (entry, entries) {
    const Registration *registration = entry->sighting.registration;
    const Strings names = registration_names(audit->arena, registration);
    const bool is_first =
        map_add(audit->arena, &objects, &registration->object->id, sizeof(uint32_t));
    if (names.count && options->expected.count < MOST_EXPECTED &&
        (is_first || entries->count <= MOST_EXPECTED))
      strings_add_once(audit->arena, &options->expected, names.items[0]);
  }
  audit_again(audit, options);
}

// Where the registry is not known, any fault of the link may be the cause.
static bool may_be_cause(const Finding *finding, const MessageOrigin *origin) {
  return finding_is_loud(finding) &&
         (!origin->registry || !finding->registry || finding->severity == SEVERITY_ERROR ||
          str_equal(finding->registry, origin->registry));
}

static Explanation explain_registry(Audit *audit, const MessageOrigin *origin,
                                    const MessageReading *reading) {
  Explanation explanation = {.name = origin->message,
                             .subject = origin->registry ? SUBJECT_REGISTRY : SUBJECT_MESSAGE,
                             .presence = PRESENCE_MISSING};
  add_absent(audit->arena, &explanation, &reading->entries);
  add_absent(audit->arena, &explanation, &reading->leads);
  if (origin->registry && !origin->entries.count)
    expect_fillers(audit, &reading->entries);
  if (origin->entries.count && !explanation.places.count && !reading->has_values &&
      origin->distance <= SURE_DISTANCE)
    explanation.presence = PRESENCE_KEPT;
  VEC_EACH (finding, &audit->findings)
    finding->suppressed = !may_be_cause(finding, origin);
  return explanation;
}

// Text that no code holds may still be a name with a blank in it, which nothing registers.
static Explanation explain_unknown(Audit *audit, const char *message) {
  VEC_EACH (finding, &audit->findings)
    if (finding_is_loud(finding) && finding->rule != RULE_INCOMPLETE_AUDIT)
      return explain_registry(audit, &(MessageOrigin){.message = message}, &(MessageReading){0});
  return explain_name(audit, message, NULL);
}

Explanation explain(Audit *audit, const char *text) {
  const char *message = text_trim(audit->arena, text);
  if (!text_is_message(message) || explanation_finds(audit, text))
    return explain_name(audit, text, NULL);
  const MessageReading reading = message_read(audit, message);
  if (reading.name == message)
    return explain_name(audit, message, NULL);
  const MessageOrigin origin = origin_of(audit->arena, message, &reading);
  const Registration *sample =
      reading.entries.count ? reading.entries.items[0].sighting.registration : NULL;
  Explanation explanation = reading.name ? explain_name(audit, reading.name, sample)
                            : reading.site || reading.leads.count
                                ? explain_registry(audit, &origin, &reading)
                                : explain_unknown(audit, message);
  explanation.origin = origin;
  return explanation;
}
