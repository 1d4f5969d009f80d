// duplicate-registration: one name reaches one registry twice.
//
// Names are shared on purpose too, by a kernel for each device or type. So two registrations are
// the same only if all their constants are, or if their units are two copies of the same code.
#include "audit/provenance.h"
#include "audit/survey.h"
#include "code/atom.h"
#include "code/runtime.h"
#include "rules/roster.h"
#include "rules/rules.h"
#include "startup/namesakes.h"

enum {
  MOST_NAMESAKES = 256 // compared with each; equal keys are found however many there are
};

typedef struct Pairing {
  size_t finding;
  Roster roster;
} Pairing;

typedef struct Search {
  Audit *audit;
  PairMap twins;  // pair of units -> Verdict
  Map findings;   // pair of units and registry -> Pairing
  PairMap by_key; // key -> the first Sighting
} Search;

static bool defines(Object *object, Name name) {
  VEC_EACH (global, object_globals(object))
    if (global->name == name && global->definition != SYMBOL_UNDEFINED)
      return true;
  return false;
}

// The library exports the first few of the member's functions too.
static bool holds_copy_of(const Unit *library, const Unit *member) {
  enum {
    SAMPLE = 4
  };
  size_t found = 0;
  VEC_EACH (global, object_globals(unit_object(member))) {
    if (global->definition != SYMBOL_DEFINED || global->binding != BINDING_STRONG ||
        global->visibility != VISIBILITY_DEFAULT)
      continue;
    if (!defines(unit_object(library), global->name))
      return false;
    if (++found == SAMPLE)
      break;
  }
  return found > 0;
}

static bool are_twins(Search *search, const Unit *a, const Unit *b) {
  if (unit_is_shared(a) == unit_is_shared(b))
    return false;
  void **slot = pair_map_slot(search->audit->arena, &search->twins, a->index, b->index);
  if (!*slot) {
    bool *verdict = *slot = ARENA_NEW(search->audit->arena, bool);
    *verdict = unit_is_shared(a) ? holds_copy_of(a, b) : holds_copy_of(b, a);
  }
  return *(const bool *)*slot;
}

// A function that takes a bare name and returns its number only interns it.
static bool can_clash(const Registration *registration) {
  return registration->texts.count && registration->is_certain && !registration->is_private &&
         (registration->payload.count || registration->hands_variable ||
          !registration->objects.count);
}

static bool same_texts(const Strings *a, const Strings *b) {
  for (size_t i = 0; i < a->count && a->count == b->count; i++)
    if (!str_equal(a->items[i], b->items[i]))
      return false;
  return a->count == b->count;
}

// Both go through one guard, or one function that presumably checks, or hand over one variable.
static bool are_merged(const Registration *a, const Registration *b) {
  return (a->guard.object && target_equal(a->guard, b->guard)) ||
         (a->site.object && target_equal(a->site, b->site)) ||
         (a->hands_variable != b->hands_variable && !a->payload.count &&
          !(a->receiver.name && name_is_constructor(a->receiver.name)));
}

// Within one file, two calls may be the arms of a branch. Two registrar variables are not.
static bool are_two_registrars(const Registration *a, const Registration *b) {
  return a->object->kind == OBJECT_RELOCATABLE && a->payload.count && b->payload.count &&
         a->objects.count && b->objects.count && !targets_overlap(&a->objects, &b->objects);
}

// A stripped library does not say where a variable ends, so its keys are seldom whole. Two copies
// of one object still have functions of the same sizes.
static bool look_alike(const Registration *a, const Registration *b) {
  if (a->key != b->key || !a->payload.count || a->payload.count != b->payload.count ||
      (a->payload.items[0].name && b->payload.items[0].name) || !target_size(a->site) ||
      target_size(a->site) != target_size(b->site))
    return false;
  for (size_t i = 0; i < a->payload.count; i++)
    if (target_size(a->payload.items[i]) != target_size(b->payload.items[i]))
      return false;
  return true;
}

static bool same_key(const Registration *a, const Registration *b) {
  if (!a->key_is_whole || !b->key_is_whole)
    return false;
  return a->is_element == b->is_element ? a->key == b->key : a->bare_key == b->bare_key;
}

static bool clash(Search *search, Sighting first, Sighting second) {
  const Registration *a = first.registration;
  const Registration *b = second.registration;
  if ((first.unit == second.unit && !are_two_registrars(a, b)) || !can_clash(a) ||
      !same_texts(&a->texts, &b->texts) || !registrations_share_registry(a, b) || are_merged(a, b))
    return false;
  const bool is_repeat = same_key(a, b) || (first.unit != second.unit && look_alike(a, b));
  return (is_repeat && !namesakes_coexist(search->audit->survey->walker, a, b)) ||
         are_twins(search, first.unit, second.unit);
}

static void add_finding(Audit *audit, Sighting first, Sighting second) {
  Arena *arena = audit->arena;
  Finding *finding = audit_add(audit, RULE_DUPLICATE_REGISTRATION, SEVERITY_WARNING, first.unit);
  finding->registry = registration_registry(arena, first.registration);
  finding->source = registration_source(first.registration);
  if (first.unit == second.unit && first.registration != second.registration) {
    finding->advice = "give one of the two another name";
    return;
  }
  finding->remedy = (Remedy){.kind = REMEDY_ONE_COPY, .unit = first.unit, .other = second.unit};
  finding->advice = "link only one of the two, or give one of them another name";
  VEC_PUSH(arena, &finding->details, provenance_step(arena, audit->link, first.unit));
  if (second.unit == first.unit)
    return;
  VEC_PUSH(arena, &finding->details, provenance_step(arena, audit->link, second.unit));
  finding->cause = str_format(arena, "%s makes them too", second.unit->file);
}

static const char *predicate_of(Arena *arena, Sighting first, Sighting second) {
  if (first.unit != second.unit)
    return str_format(arena, "registered twice, here and by %s", unit_describe(arena, second.unit));
  return first.registration == second.registration
             ? "registered twice, because this is linked twice"
             : "registered twice in this file";
}

static void report(Search *search, Sighting first, Sighting second) {
  Audit *audit = search->audit;
  const char *key = str_format(audit->arena, "%u %u %s", first.unit->index, second.unit->index,
                               registration_registry(audit->arena, first.registration));
  void **slot = map_slot_str(audit->arena, &search->findings, key);
  if (!*slot) {
    *slot = ARENA_NEW(audit->arena, Pairing);
    ((Pairing *)*slot)->finding = audit->findings.count;
    add_finding(audit, first, second);
  }
  Pairing *pairing = *slot;
  roster_add(audit->arena, &pairing->roster, first.registration, &first.registration->texts);
  roster_fill(audit->arena, &pairing->roster, &audit->findings.items[pairing->finding],
              predicate_of(audit->arena, first, second));
}

static const Sighting *earlier_twin(Search *search, const Sighting *sighting) {
  const Registration *registration = sighting->registration;
  void **first_with_key =
      pair_map_slot(search->audit->arena, &search->by_key, registration->key, 0);
  if (*first_with_key && clash(search, *(const Sighting *)*first_with_key, *sighting))
    return *first_with_key;
  *first_with_key = *first_with_key ? *first_with_key : (void *)sighting;
  const Sightings namesakes =
      survey_running_as(search->audit->survey, registration->texts.items[0]);
  for (size_t i = 0;
       i < namesakes.count && i < MOST_NAMESAKES && namesakes.items[i].unit != sighting->unit; i++)
    if (clash(search, namesakes.items[i], *sighting))
      return &namesakes.items[i];
  return NULL;
}

void rule_duplicate_registration(Audit *audit) {
  Search search = {.audit = audit};
  VEC_EACH (sighting, survey_running(audit->survey)) {
    if (!can_clash(sighting->registration))
      continue;
    const bool is_repeated = sighting->unit->copies > 1 && !sighting->registration->guard.object;
    const Sighting *twin = is_repeated ? sighting : earlier_twin(&search, sighting);
    if (twin)
      report(&search, *twin, *sighting);
  }
}
