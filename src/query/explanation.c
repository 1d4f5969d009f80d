// A name is tried as a registration, a global symbol, a file or member, and a local symbol.
#include "query/explanation.h"

#include "audit/judge.h"
#include "audit/neighbours.h"
#include "audit/provenance.h"
#include "audit/symbol_name.h"
#include "base/path.h"
#include "rules/loss.h"
#include "rules/rules.h"

enum {
  MOST_SPELLINGS = 3
};

static Whereabouts whereabouts_of(Audit *audit, const Unit *unit, bool kept) {
  Whereabouts place = {
      .file = unit->file, .member = unit->member ? unit->member->name : NULL, .kept = kept};
  if (kept)
    place.reasons = provenance_chain(audit->arena, audit->link, unit);
  return place;
}

static void add_place(Audit *audit, Explanation *explanation, Whereabouts place) {
  for (size_t i = explanation->places.count; i > 0; i--) {
    Whereabouts *known = &explanation->places.items[i - 1];
    if (known->file != place.file || known->member != place.member)
      break;
    if (known->kept == place.kept && str_equal(known->registry, place.registry)) {
      VEC_EACH (entry, &place.entries)
        strings_add_once(audit->arena, &known->entries, *entry);
      return;
    }
  }
  VEC_PUSH(audit->arena, &explanation->places, place);
  if (place.kept)
    explanation->presence = PRESENCE_KEPT;
  else if (explanation->presence == PRESENCE_MISSING)
    explanation->presence = PRESENCE_LOST;
}

static void add_loss_reasons(Audit *audit, Sighting sighting, Fate fate, Strings *reasons) {
  const Unit *module = provenance_failed_module(audit->link, sighting.unit);
  if (module) {
    VEC_PUSH(
        audit->arena, reasons,
        str_format(audit->arena, "dlopen will fail on %s", unit_describe(audit->arena, module)));
    return;
  }
  VEC_PUSH(audit->arena, reasons,
           loss_reason(audit, &(Loss){.sighting = sighting, .blamed = sighting.unit}));
  if (fate != FATE_UNIT_DROPPED || sighting.registration->is_private ||
      sighting.registration->is_built_in)
    return;
  VEC_PUSH(audit->arena, reasons,
           loss_is_made_up_for(audit, sighting)
               ? "not missed: the program has the same entry from elsewhere"
               : judgement_describe(audit->arena, judge_sighting(audit->judge, sighting)));
}

static void add_registrations(Audit *audit, Explanation *explanation, const Sightings *sightings) {
  VEC_EACH (sighting, sightings) {
    const Fate fate = survey_fate(audit->survey, *sighting);
    if (fate == FATE_OTHER_COPY)
      continue;
    Whereabouts place = whereabouts_of(audit, sighting->unit, fate == FATE_KEPT);
    place.registry = registration_registry(audit->arena, sighting->registration);
    place.source = registration_source(sighting->registration);
    if (sighting->registration->texts.count)
      VEC_PUSH(audit->arena, &place.entries,
               strings_join(audit->arena, &sighting->registration->texts, "."));
    if (!place.kept)
      add_loss_reasons(audit, *sighting, fate, &place.reasons);
    add_place(audit, explanation, place);
  }
}

// Why a unit that defines `global` was not needed for it.
static const char *symbol_reason(Audit *audit, const Unit *unit, const Global *global) {
  const Definer winner = link_bind(audit->link, NULL, global->name);
  if (winner.unit && winner.unit != unit)
    return str_format(audit->arena, "the %sdefinition in %s is used",
                      winner.global && winner.global->binding == BINDING_WEAK ? "weak " : "",
                      unit_describe(audit->arena, winner.unit));
  if (unit->loaded)
    return "the linker removes its section as unused";
  VEC_EACH (other, &audit->link->units) {
    if (!(*other)->loaded || !unit_object(*other))
      continue;
    VEC_EACH (wanted, object_globals(unit_object(*other)))
      if (wanted->name == global->name && wanted->definition == SYMBOL_UNDEFINED)
        return str_format(
            audit->arena,
            wanted->binding == BINDING_WEAK
                ? "%s refers to it only weakly, which brings nothing in"
                : "%s refers to it, but only after the linker has passed this library",
            unit_describe(audit->arena, *other));
  }
  return "nothing that is linked refers to it";
}

static bool symbol_survives(Audit *audit, const Unit *unit, const Global *global) {
  if (!unit->loaded || link_bind(audit->link, NULL, global->name).unit != unit)
    return false;
  if (unit_is_shared(unit) || global->symbol == NO_INDEX)
    return true;
  const Place place = object_contents(unit_object(unit))->symbols.items[global->symbol].place;
  return place.section == NO_INDEX || link_fate(audit->link, unit, place) < FATE_COLLECTED;
}

static void find_symbols(Audit *audit, Explanation *explanation, const Unit **wanted) {
  explanation->subject = SUBJECT_SYMBOL;
  VEC_EACH (unit, &audit->link->units) {
    const Global *global =
        unit_object(*unit)
            ? object_find_definition(audit->arena, unit_object(*unit), explanation->name)
            : NULL;
    if (!global)
      continue;
    Whereabouts place = whereabouts_of(audit, *unit, symbol_survives(audit, *unit, global));
    if (!place.kept)
      VEC_PUSH(audit->arena, &place.reasons, symbol_reason(audit, *unit, global));
    add_place(audit, explanation, place);
    *wanted = *wanted || (*unit)->loaded ? *wanted : *unit;
  }
}

// A static function or variable shares the fate of its section.
static void find_local_symbols(Audit *audit, Explanation *explanation, const Unit **wanted) {
  explanation->subject = SUBJECT_SYMBOL;
  VEC_EACH (unit, &audit->link->units) {
    Object *object = unit_is_toolchain(*unit) || unit_is_shared(*unit) ? NULL : unit_object(*unit);
    const Symbol *symbol =
        object ? object_find_local(audit->arena, object, explanation->name) : NULL;
    if (!symbol)
      continue;
    const bool loaded = (*unit)->loaded;
    Whereabouts place = whereabouts_of(
        audit, *unit, loaded && link_fate(audit->link, *unit, symbol->place) < FATE_COLLECTED);
    if (!place.kept)
      VEC_PUSH(
          audit->arena, &place.reasons,
          loaded ? "the linker removes its section as unused"
                 : "it is local to its file, and nothing that is linked needs a symbol from that");
    add_place(audit, explanation, place);
    *wanted = *wanted || loaded ? *wanted : *unit;
  }
}

static const char *short_name(const Unit *unit) {
  return path_base(unit->member ? unit->member->name : unit->file);
}

static bool is_path_of(const char *path, const char *name) {
  return str_ends_with(path, name) &&
         (strlen(path) == strlen(name) || path[strlen(path) - strlen(name) - 1] == '/');
}

static bool is_called(Arena *arena, const Unit *unit, const char *name) {
  if (is_path_of(unit->file, name))
    return true;
  if (!strstr(name, short_name(unit)))
    return false;
  return str_equal(name, short_name(unit)) ||
         (unit->member && str_equal(name, unit->member->name)) ||
         is_path_of(unit_describe(arena, unit), name);
}

static void find_members(Audit *audit, Explanation *explanation, const Unit **wanted) {
  explanation->subject = SUBJECT_MEMBER;
  VEC_EACH (unit, &audit->link->units) {
    if (!is_called(audit->arena, *unit, explanation->name))
      continue;
    Whereabouts place = whereabouts_of(audit, *unit, (*unit)->loaded);
    if (!place.kept)
      VEC_PUSH(audit->arena, &place.reasons, "nothing that is linked needs a symbol from it");
    add_place(audit, explanation, place);
    *wanted = *wanted || (*unit)->loaded ? *wanted : *unit;
  }
}

// Whether it warns of the loss of an entry at one of the places.
static bool misses_entry(const Finding *finding, const Explanation *explanation) {
  if (finding->rule >= RULE_MISSING_REGISTRATION || finding->severity == SEVERITY_NOTE)
    return false;
  VEC_EACH (place, &explanation->places)
    if (!place->kept && str_equal(place->file, finding->file) &&
        str_equal(place->member, finding->member) &&
        (str_equal(place->registry, finding->registry) ||
         strings_contain(&finding->names, explanation->name)))
      return true;
  return false;
}

static bool concerns(const Finding *finding, const Explanation *explanation, const Unit *wanted) {
  const char *name = explanation->presence == PRESENCE_KEPT ? explanation->name : NULL;
  if (finding->rule == RULE_INCOMPLETE_AUDIT)
    return true;
  if (finding->rule == RULE_INEFFECTIVE_FLAG)
    return name == NULL;
  if (finding->rule == RULE_UNLOADABLE_MODULE && !name)
    return strings_contain(&finding->names, explanation->name);
  if (name)
    return finding->rule <= RULE_MISSING_REGISTRATION
               ? misses_entry(finding, explanation)
               : strings_contain(&finding->names, name) || strings_contain(&finding->entries, name);
  return finding->rule <= RULE_MISSING_REGISTRATION &&
         (wanted ? finding->remedy.unit == wanted && finding->severity != SEVERITY_NOTE
                 : finding->severity == SEVERITY_ERROR);
}

// A finding about another file is set aside as a baseline would, or the planner would mend it too.
// A name that registers may still be doubled, split, too early or lost in part.
static void keep_findings(Audit *audit, const Explanation *explanation, const Unit *wanted) {
  Map files = {0};
  VEC_EACH (finding, &audit->findings) {
    finding->suppressed = !concerns(finding, explanation, wanted);
    if (!finding->suppressed && finding->file)
      map_add_str(audit->arena, &files, finding->file);
  }
  if (wanted)
    map_add_str(audit->arena, &files, wanted->file);
  size_t count = 0;
  VEC_EACH (finding, &audit->findings)
    if (!finding->suppressed || !finding->file || !map_get_str(&files, finding->file))
      audit->findings.items[count++] = *finding;
  audit->findings.count = count;
}

static void ask_for(Audit *audit, const Unit *wanted) {
  VEC_EACH (finding, &audit->findings)
    if (finding->remedy.unit == wanted && !finding->suppressed)
      return;
  Finding *finding =
      audit_add(audit, unit_is_shared(wanted) ? RULE_DROPPED_LIBRARY : RULE_DROPPED_MEMBER,
                SEVERITY_WARNING, wanted);
  finding->message = "it is not linked, because nothing references it";
  finding->remedy = (Remedy){.kind = REMEDY_KEEP_UNIT, .unit = wanted};
}

static void add_other_leads(Audit *audit, Finding *missing, const char *name) {
  const Strings definers = neighbours_defining(audit, name);
  VEC_EACH (path, &definers)
    VEC_PUSH(audit->arena, &missing->details,
             str_format(audit->arena, "%s defines a symbol of that name, but is not %s", *path,
                        link_image(audit->link) ? "in the program" : "on the line"));
  missing->advice = definers.count ? NULL : missing->advice;
  Strings known = {0};
  const Names *names = loader_names(audit->link->loader);
  VEC_EACH (unit, &audit->link->units) {
    if (unit_is_toolchain(*unit) || !unit_object(*unit))
      continue;
    VEC_PUSH(audit->arena, &known, short_name(*unit));
    VEC_EACH (global, object_globals(unit_object(*unit)))
      if (global->definition != SYMBOL_UNDEFINED)
        VEC_PUSH(audit->arena, &known, names_text(names, global->name));
  }
  const Strings nearest = str_nearest(audit->arena, name, &known, MOST_SPELLINGS);
  if (nearest.count && !missing->details.count)
    VEC_PUSH(audit->arena, &missing->details,
             str_format(audit->arena, "nearest symbols and members: %s",
                        strings_join(audit->arena, &nearest, ", ")));
}

static void expect_only(Audit *audit, const char *name) {
  AuditOptions *options = ARENA_NEW(audit->arena, AuditOptions);
  options->cpu = audit->options->cpu;
  VEC_PUSH(audit->arena, &options->expected, name);
  audit_again(audit, options);
}

static int compare_places(const void *left, const void *right) {
  const Whereabouts *a = left;
  const Whereabouts *b = right;
  if (a->kept != b->kept)
    return a->kept ? -1 : 1;
  const int order = str_compare(a->file, b->file) ? str_compare(a->file, b->file)
                                                  : str_compare(a->member, b->member);
  return order ? order : str_compare(a->registry, b->registry);
}

// The providers of one registry, if none of them is linked though another registry's is. Sets
// `wanted` then, since expecting the name would not make them missed.
static Sightings narrow_to_registry(Audit *audit, Sightings all, const Registration *sample,
                                    const Unit **wanted) {
  Sightings own = {0};
  bool is_elsewhere = false;
  VEC_EACH (sighting, &all) {
    if (!registrations_share_registry(sighting->registration, sample))
      is_elsewhere |= sighting->unit->loaded;
    else if (sighting->unit->loaded)
      return all;
    else
      VEC_PUSH(audit->arena, &own, *sighting);
  }
  *wanted = own.count && is_elsewhere ? own.items[0].unit : NULL;
  return *wanted ? own : all;
}

static void find_qualified(Audit *audit, Explanation *explanation) {
  const Strings names = absence_qualified_names(audit->survey, explanation->name);
  explanation->subject = SUBJECT_REGISTRATION;
  VEC_EACH (name, &names) {
    const Sightings providers = survey_providers(audit->survey, *name);
    add_registrations(audit, explanation, &providers);
  }
  if (names.count == 1)
    explanation->name = names.items[0];
}

static Explanation find_name(Audit *audit, const char *name, const Registration *sample,
                             const Unit **wanted) {
  Explanation explanation = {.name = name, .presence = PRESENCE_MISSING};
  Sightings providers = survey_providers(audit->survey, name);
  if (sample)
    providers = narrow_to_registry(audit, providers, sample, wanted);
  add_registrations(audit, &explanation, &providers);
  if (!explanation.places.count && !sample)
    find_symbols(audit, &explanation, wanted);
  if (!explanation.places.count && !sample)
    find_members(audit, &explanation, wanted);
  if (!explanation.places.count && !sample)
    find_local_symbols(audit, &explanation, wanted);
  if (!explanation.places.count)
    find_qualified(audit, &explanation);
  return explanation;
}

bool explanation_finds(Audit *audit, const char *name) {
  const Unit *wanted = NULL;
  return find_name(audit, name, NULL, &wanted).places.count > 0;
}

// The same account as --expect gives, unless a library nearby is known to have the name.
static void explain_absence(Audit *audit, Explanation *explanation) {
  VEC_EACH (finding, &audit->findings)
    if (finding->rule == RULE_MISSING_REGISTRATION && finding->remedy.kind != REMEDY_NONE)
      return;
  const Absence absence = absence_explain(audit->survey, explanation->name);
  explanation->absence = vec_copy(audit->arena, &absence, 1, sizeof absence);
  if (absence_is_harmless(absence))
    explanation->presence = PRESENCE_KEPT;
}

Explanation explain_name(Audit *audit, const char *name, const Registration *sample) {
  const Unit *wanted = NULL;
  Explanation explanation = find_name(audit, name, sample, &wanted);
  if (explanation.presence == PRESENCE_KEPT)
    wanted = NULL;
  else if (!wanted && explanation.subject == SUBJECT_REGISTRATION)
    expect_only(audit, name);
  if (!explanation.places.count)
    explain_absence(audit, &explanation);
  keep_findings(audit, &explanation, wanted);
  if (wanted)
    ask_for(audit, wanted);
  VEC_EACH (finding, &audit->findings) {
    explanation.is_partial |=
        explanation.presence == PRESENCE_KEPT && misses_entry(finding, &explanation);
    if (explanation.absence && explanation.absence->kind >= ABSENCE_UNRESOLVED &&
        finding->rule == RULE_MISSING_REGISTRATION)
      add_other_leads(audit, finding, name);
  }
  VEC_SORT(&explanation.places, compare_places);
  return explanation;
}

void explanation_take_findings(Explanation *explanation, const Audit *audit) {
  VEC_EACH (finding, &audit->findings)
    if (!finding->suppressed)
      VEC_PUSH(audit->arena, &explanation->findings, *finding);
}

bool explanation_is_favourable(const Explanation *explanation) {
  VEC_EACH (finding, &explanation->findings)
    if (finding->rule == RULE_SPLIT_REGISTRY || finding->rule == RULE_INIT_ORDER)
      return false;
  return explanation->presence == PRESENCE_KEPT && !explanation->is_partial;
}
