// Everyday words are registered names too ("config", "default"), and a message may list the names
// that are known beside the one that is not. So the registry is traced first, and decides which
// words count. The libraries nearby are run only if the link itself gives no answer.
#include "query/message.h"

#include "audit/neighbours.h"
#include "query/message_words.h"
#include "query/vicinity.h"

enum {
  MOST_SITES = 8
};

// What is known of a word, as bits.
typedef enum NameState {
  NAME_KNOWN = 1,
  NAME_KEPT = 2,
  NAME_IN_REGISTRY = 4, // the one that was traced
  NAME_HELD = 8,        // by that registry
  NAME_LEAD = 16,
  NAME_FAULTY = 32 // kept, but doubled, split or too early
} NameState;

typedef struct MessageInquiry {
  Audit *audit;
  Arena *arena;
  const char *message;
  MessageSites sites;
  Provisions provisions;
  MessageReading reading;
  MessageWords words;
  Map states; // word -> NameState bits
} MessageInquiry;

bool text_is_message(const char *text) {
  return strpbrk(text, " \t\n") != NULL;
}

static void add_own_provisions(MessageInquiry *inquiry) {
  Survey *survey = inquiry->audit->survey;
  VEC_EACH (unit, &survey->link->units) {
    const Trace *trace = survey_trace(survey, *unit);
    for (size_t i = 0; trace && i < trace->registrations.count; i++) {
      const Sighting sighting = {*unit, &trace->registrations.items[i]};
      const Fate fate = survey_fate(survey, sighting);
      if (fate != FATE_OTHER_COPY && registration_is_listed(sighting.registration))
        VEC_PUSH(inquiry->arena, &inquiry->provisions,
                 (Provision){.sighting = sighting, .is_kept = fate == FATE_KEPT});
    }
  }
}

// An archive nearby may be just where the program got its own from.
static bool program_has(Survey *survey, const Registration *registration) {
  const Sightings namesakes =
      survey_running_as(survey, registration->texts.count ? registration->texts.items[0] : "");
  VEC_EACH (other, &namesakes)
    if (other->registration->text_key == registration->text_key)
      return true;
  return false;
}

static void add_nearby_provisions(MessageInquiry *inquiry) {
  survey_all_running(inquiry->audit->survey);
  const NearbyRegistrations nearby = neighbours_registrations(inquiry->audit);
  VEC_EACH (each, &nearby)
    if (registration_is_listed(each->registration) &&
        !program_has(inquiry->audit->survey, each->registration))
      VEC_PUSH(inquiry->arena, &inquiry->provisions,
               (Provision){.sighting.registration = each->registration, .path = each->path});
}

static Provisions entries_beside(const MessageInquiry *inquiry, const Registration *sample) {
  Provisions entries = {0};
  VEC_EACH (provision, &inquiry->provisions)
    if (registrations_share_registry(provision->sighting.registration, sample))
      VEC_PUSH(inquiry->arena, &entries, *provision);
  return entries;
}

// Of registries that are equally near, one that lacks something is the likelier cause.
static const Provision *nearest_provision(const MessageInquiry *inquiry, const Vicinity *vicinity) {
  const Provision *nearest = NULL;
  size_t least = SIZE_MAX;
  VEC_EACH (provision, &inquiry->provisions) {
    const size_t gap = vicinity_gap(vicinity, provision->sighting.registration);
    if (gap < least || (nearest && gap == least && nearest->is_kept && !provision->is_kept)) {
      nearest = provision;
      least = gap;
    }
  }
  return nearest;
}

static void trace_registry(MessageInquiry *inquiry) {
  inquiry->reading = (MessageReading){.site = inquiry->sites.count ? inquiry->sites.items : NULL};
  for (size_t i = 0; i < inquiry->sites.count && i < MOST_SITES; i++) {
    Vicinity vicinity = vicinity_of(inquiry->audit->survey, &inquiry->sites.items[i]);
    const Provision *nearest = nearest_provision(inquiry, &vicinity);
    while (!nearest && vicinity_widen(&vicinity))
      nearest = nearest_provision(inquiry, &vicinity);
    if (nearest) {
      inquiry->reading.site = vicinity.site;
      inquiry->reading.distance = vicinity.distance;
      inquiry->reading.entries = entries_beside(inquiry, nearest->sighting.registration);
      return;
    }
  }
}

// A stripped program has lost the symbols by which an archive's registrar would reach its registry.
static void find_leads(MessageInquiry *inquiry) {
  VEC_EACH (provision, &inquiry->provisions) {
    const Registration *registration = provision->sighting.registration;
    if (provision->path && registration->object->member &&
        (!inquiry->reading.entries.count ||
         (!registration->table && !registration->variable.object)))
      VEC_PUSH(inquiry->arena, &inquiry->reading.leads, *provision);
  }
}

static unsigned *state_of(MessageInquiry *inquiry, const char *word) {
  void **slot = map_slot_str(inquiry->arena, &inquiry->states, word);
  return *slot = *slot ? *slot : ARENA_NEW(inquiry->arena, unsigned);
}

static void mark_names(MessageInquiry *inquiry, const NameSet *words, const Provisions *provisions,
                       NameState any, NameState if_kept) {
  VEC_EACH (provision, provisions) {
    const Strings names = name_set_matches(inquiry->arena, words, provision->sighting.registration);
    VEC_EACH (name, &names)
      *state_of(inquiry, *name) |= any | (provision->is_kept ? if_kept : 0);
  }
}

// A name may have blanks itself, so the whole text is tried too.
static void look_up_words(MessageInquiry *inquiry) {
  const MessageSite *site = inquiry->reading.site;
  inquiry->words = message_words(inquiry->arena, inquiry->message, site ? site->is_wording : NULL);
  inquiry->states = (Map){0};
  NameSet words = {0};
  name_set_add(inquiry->arena, &words, inquiry->message);
  VEC_EACH (word, &inquiry->words)
    name_set_add(inquiry->arena, &words, word->text);
  mark_names(inquiry, &words, &inquiry->provisions, NAME_KNOWN, NAME_KEPT);
  mark_names(inquiry, &words, &inquiry->reading.entries, NAME_IN_REGISTRY, NAME_HELD);
  mark_names(inquiry, &words, &inquiry->reading.leads, NAME_LEAD, NAME_LEAD);
  VEC_EACH (finding, &inquiry->audit->findings)
    if (finding->rule > RULE_MISSING_REGISTRATION && finding_is_loud(finding))
      VEC_EACH (name, &finding->names)
        *state_of(inquiry, *name) |= NAME_FAULTY;
}

static bool is_in_trouble(MessageInquiry *inquiry, const MessageWord *word) {
  const unsigned state = *state_of(inquiry, word->text);
  if (state & NAME_IN_REGISTRY)
    return !(state & NAME_HELD) || state & NAME_FAULTY;
  if (state & (NAME_FAULTY | NAME_LEAD))
    return word->role != WORD_WORDING;
  const bool may_be_name =
      word->role == WORD_QUOTED || (word->role == WORD_VALUE && !inquiry->reading.entries.count);
  return may_be_name && state == NAME_KNOWN;
}

static const char *name_in_trouble(MessageInquiry *inquiry) {
  trace_registry(inquiry);
  if (link_image(inquiry->audit->link))
    find_leads(inquiry);
  look_up_words(inquiry);
  if (*state_of(inquiry, inquiry->message))
    return inquiry->message;
  for (WordRole role = WORD_QUOTED; role <= WORD_WORDING; role++)
    VEC_EACH (word, &inquiry->words)
      if (word->role == role && is_in_trouble(inquiry, word))
        return word->text;
  return NULL;
}

static bool registry_is_empty(const Provisions *entries) {
  VEC_EACH (entry, entries)
    if (entry->is_kept)
      return false;
  return entries->count > 0;
}

// With no name in trouble: the first in quotes, known or not, or else a word that is all that was
// filled in.
static const char *name_at_issue(MessageInquiry *inquiry) {
  const MessageWord *value = NULL;
  size_t values = 0;
  if (registry_is_empty(&inquiry->reading.entries))
    return NULL;
  VEC_EACH (word, &inquiry->words) {
    if (word->role == WORD_QUOTED)
      return word->text;
    value = word->role == WORD_VALUE ? word : value;
    values += word->role == WORD_VALUE;
  }
  inquiry->reading.has_values = values > 0;
  const bool is_number = value && !value->text[strspn(value->text, "0123456789")];
  return values == 1 && inquiry->reading.site && !is_number ? value->text : NULL;
}

MessageReading message_read(Audit *audit, const char *message) {
  MessageInquiry inquiry = {.audit = audit,
                            .arena = audit->arena,
                            .message = message,
                            .sites = message_sites(audit->survey, message)};
  add_own_provisions(&inquiry);
  const char *name = name_in_trouble(&inquiry);
  if (!name) {
    add_nearby_provisions(&inquiry);
    name = name_in_trouble(&inquiry);
  }
  inquiry.reading.name = name ? name : name_at_issue(&inquiry);
  return inquiry.reading;
}
