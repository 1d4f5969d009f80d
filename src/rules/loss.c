// Wording a loss, and making sure that a name which does register is never listed as lost.
#include "rules/loss.h"

#include "audit/twin.h"
#include "rules/finding_names.h"

typedef struct Wording {
  Rule rule;
  RemedyKind remedy;
  const char *reason; // for one
  const char *cause;  // for any number
} Wording;

static Wording unit_wording(const Loss *loss) {
  const Unit *unit = loss->sighting.unit;
  if (unit->ignored_ir)
    return (Wording){
        RULE_DROPPED_MEMBER, REMEDY_READ_IR,
        "this linker cannot read the LTO code in its object, and links it as empty",
        "this linker cannot read the LTO code in their objects, and links them as empty"};
  if (unit != loss->blamed)
    return (Wording){
        RULE_DROPPED_LIBRARY, REMEDY_KEEP_UNIT,
        "nothing references the library that would load it, so the linker leaves that out",
        "nothing references the library that would load them, so the linker leaves that out"};
  if (unit_is_shared(unit))
    return (Wording){RULE_DROPPED_LIBRARY, REMEDY_KEEP_UNIT,
                     "nothing references the library, so the linker leaves it out",
                     "nothing references the library, so the linker leaves it out"};
  if (unit->kind == UNIT_LAZY_OBJECT)
    return (Wording){
        RULE_DROPPED_MEMBER, REMEDY_KEEP_UNIT,
        "nothing references its object, which stands between --start-lib and --end-lib",
        "nothing references their objects, which stand between --start-lib and --end-lib"};
  return (Wording){RULE_DROPPED_MEMBER, REMEDY_KEEP_UNIT, "nothing references its member",
                   "nothing references their members"};
}

static Wording wording_of(Audit *audit, const Loss *loss) {
  const Fate fate = survey_fate(audit->survey, loss->sighting);
  if (fate == FATE_UNIT_DROPPED)
    return unit_wording(loss);
  const Registration *registration = loss->sighting.registration;
  const char *section =
      object_contents(registration->object)->sections.items[registration->entry.section].name;
  const SectionLoss known =
      link_explain_loss(audit->link, loss->sighting.unit, registration->entry.section);
  const char *reason =
      known.reason ? known.reason
      : fate == FATE_COLLECTED
          ? str_format(audit->arena, "the linker removes section %s as unused", section)
      : fate == FATE_DISCARDED
          ? str_format(audit->arena, "the linker script discards section %s", section)
          : str_format(audit->arena, "this linker puts section %s where nothing runs it", section);
  return (Wording){RULE_DROPPED_SECTION, REMEDY_KEEP_SECTION, reason, reason};
}

const char *loss_reason(Audit *audit, const Loss *loss) {
  return wording_of(audit, loss).reason;
}

static bool same_registry(const Registration *a, const Registration *b) {
  return registrations_share_registry(a, b) ||
         (a->receiver.name && str_equal(a->receiver.name, b->receiver.name));
}

// A schema points at the types of its arguments, whose vtables are the framework's. That does not
// make it a kernel.
static bool brings_code(const Registration *registration) {
  VEC_EACH (target, &registration->payload)
    if (target_is_code(*target) || !target->object || target->object == registration->object ||
        target->object->kind != OBJECT_SHARED)
      return true;
  return false;
}

static bool text_runs(Audit *audit, const Registration *registration, const char *text) {
  const Sightings namesakes = survey_running_as(audit->survey, text);
  VEC_EACH (other, &namesakes)
    if (same_registry(other->registration, registration) &&
        (brings_code(other->registration) || !brings_code(registration)))
      return true;
  return false;
}

// A shared library that starts only on demand was not there to refuse its own member.
static bool is_in_loaded_library(Audit *audit, const Unit *unit) {
  size_t found = 0;
  VEC_EACH (global, unit_globals(unit)) {
    if (global->definition != SYMBOL_DEFINED || global->binding != BINDING_STRONG ||
        global->visibility != VISIBILITY_DEFAULT)
      continue;
    const Unit *definer = link_bind(audit->link, NULL, global->name).unit;
    if (!definer || !definer->loaded || !unit_is_shared(definer) ||
        startup_is_eager(audit->survey->startup, definer))
      return false;
    found++;
  }
  return found > 0;
}

// One that died where it met its own key was run again alone, and is then among the namesakes too.
bool loss_is_made_up_for(Audit *audit, Sighting sighting) {
  const Registration *registration = sighting.registration;
  if (!sighting.unit->loaded && is_in_loaded_library(audit, sighting.unit))
    return true;
  if (!registration->replaces && !survey_trace(audit->survey, sighting.unit)->ran_alone)
    return survey_find_twin(audit->survey, sighting) != NULL;
  const Sightings namesakes = survey_namesakes(audit->survey, registration);
  VEC_EACH (other, &namesakes)
    if (registration_is_same_entry(other->registration, registration) &&
        brings_code(other->registration) && (registration->texts.count || !registration->replaces))
      return true;
  return false;
}

bool loss_is_expected(Audit *audit, const Registration *registration) {
  VEC_EACH (name, &audit->unmet)
    if (registration_matches(audit->arena, registration, *name))
      return true;
  return false;
}

static Strings lost_names(Audit *audit, const Registration *registration) {
  Strings names = {0};
  VEC_EACH (text, &registration->texts)
    if (!text_runs(audit, registration, *text))
      VEC_PUSH(audit->arena, &names, *text);
  if (names.count && registration->spelling)
    VEC_PUSH(audit->arena, &names, registration->spelling);
  if (names.count)
    return names;
  return registration->texts.count ? registration_symbols(audit->arena, registration)
                                   : registration_names(audit->arena, registration);
}

// The losses of one finding.
typedef struct Bundle {
  const Loss *first;
  const char *registry;
  FindingNames listed;
} Bundle;

typedef VEC(Bundle) Bundles;

static void add_to_bundle(Audit *audit, Bundles *bundles, const Loss *loss) {
  const Registration *registration = loss->sighting.registration;
  const char *registry = NULL;
  Bundle *bundle = NULL;
  VEC_EACH (known, bundles) {
    const Registration *first = known->first->sighting.registration;
    if (known->first->severity != loss->severity)
      continue;
    if (!same_registry(first, registration) && !registry)
      registry = registration_registry(audit->arena, registration);
    if (same_registry(first, registration) || str_equal(registry, known->registry))
      bundle = known;
  }
  if (!bundle) {
    VEC_PUSH(
        audit->arena, bundles,
        (Bundle){.first = loss, .registry = registration_registry(audit->arena, registration)});
    bundle = &VEC_LAST(bundles);
  }
  const Strings names = lost_names(audit, registration);
  finding_names_add(audit->arena, &bundle->listed, registration, &names);
}

static void report_bundle(Audit *audit, const Bundle *bundle) {
  const Loss *loss = bundle->first;
  const Wording wording = wording_of(audit, loss);
  Finding *finding = audit_add(audit, wording.rule, loss->severity, loss->blamed);
  finding->registry = bundle->registry;
  finding_names_fill(audit->arena, &bundle->listed, finding,
                     str_format(audit->arena, "never registered, because %s", wording.reason));
  finding->cause = wording.cause;
  if (loss->severity != SEVERITY_NOTE)
    finding->source = registration_source(loss->sighting.registration);
  finding->remedy = (Remedy){
      .kind = wording.remedy, .unit = loss->blamed, .place = loss->sighting.registration->entry};
  if (loss->sighting.unit != loss->blamed)
    VEC_PUSH(audit->arena, &finding->details,
             str_format(audit->arena, "registered by %s, which only this library needs",
                        loss->sighting.unit->file));
  if (loss->detail)
    VEC_PUSH(audit->arena, &finding->details, loss->detail);
}

void losses_report(Audit *audit, const Losses *losses) {
  Bundles bundles = {0};
  for (size_t i = 0; i < losses->count; i++) {
    add_to_bundle(audit, &bundles, &losses->items[i]);
    if (i + 1 < losses->count &&
        losses->items[i + 1].sighting.unit == losses->items[i].sighting.unit)
      continue;
    VEC_EACH (bundle, &bundles)
      report_bundle(audit, bundle);
    bundles.count = 0;
  }
}
