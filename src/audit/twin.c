#include "audit/twin.h"

#include "code/atom.h"
#include "code/runtime.h"
#include "registration/image.h"

enum {
  MOST_NAMESAKES = 256
};

bool registration_can_clash(const Registration *registration) {
  return registration->is_certain &&
         (!registration->is_private ||
          (registration->registry && registration->registry->is_open)) &&
         !registration->is_built_in && !registration->is_setup &&
         (registration->payload.count || registration->hands_variable ||
          !registration->objects.count);
}

static bool texts_agree(const Registration *a, const Registration *b) {
  for (size_t i = 0; i < a->texts.count && i < b->texts.count; i++)
    if (!str_equal(a->texts.items[i], b->texts.items[i]))
      return false;
  return true;
}

bool registrations_share_key(const Registration *a, const Registration *b) {
  if (!texts_agree(a, b))
    return false;
  if (a->texts.count || b->texts.count)
    return a->texts.count && b->texts.count;
  if (a->type.name && b->type.name)
    return str_equal(a->type.name, b->type.name);
  return (a->reopened ? a->reopened->key : a->key) == (b->reopened ? b->reopened->key : b->key);
}

bool registration_is_same_entry(const Registration *a, const Registration *b) {
  return registrations_share_registry(a, b) && registrations_share_key(a, b);
}

Sightings survey_namesakes(Survey *survey, const Registration *registration) {
  return survey_running_as(survey, registration->texts.count ? registration->texts.items[0] : "");
}

// Stripping leaves no names, but two copies of one function still have one size.
static bool is_same_code(Target a, Target b) {
  if (a.name && b.name && !str_equal(a.name, b.name))
    return false;
  if (a.object == b.object)
    return target_equal(a, b);
  const Bytes first = target_section(a) ? target_section(a)->bytes : (Bytes){0};
  const Bytes second = target_section(b) ? target_section(b)->bytes : (Bytes){0};
  const uint64_t size = target_size(a);
  if (size != target_size(b))
    return target_equal(a, b);
  const bool is_unlinked = a.object && b.object && a.object->kind == OBJECT_RELOCATABLE &&
                           b.object->kind == OBJECT_RELOCATABLE;
  return !is_unlinked || !first.data || !second.data || !bytes_has(first, a.place.offset, size) ||
         !bytes_has(second, b.place.offset, size) ||
         memcmp(first.data + a.place.offset, second.data + b.place.offset, (size_t)size) == 0;
}

static bool are_copies(const Registration *a, const Registration *b) {
  bool same = a->payload.count == b->payload.count && a->payload.count > 0;
  for (size_t i = 0; same && i < a->payload.count; i++)
    same = is_same_code(a->payload.items[i], b->payload.items[i]);
  return same;
}

static bool have_same_texts(const Registration *a, const Registration *b) {
  return a->texts.count == b->texts.count && registration_is_same_entry(a, b);
}

// Two of gRPC's modules each have a trace flag named "timer", and that name sets both.
static bool are_plain_variables(const Registration *a, const Registration *b) {
  return !a->payload.count && !b->payload.count && a->hands_variable && b->hands_variable &&
         a->objects.items[0].name && b->objects.items[0].name &&
         !str_equal(a->objects.items[0].name, b->objects.items[0].name);
}

// A large library is run by itself, so it seems to be first at each inline variable that it shares.
static bool share_guard(const Registration *a, const Registration *b) {
  return a->runs_once && b->runs_once && (image_is_large(a->object) || image_is_large(b->object));
}

// Where there is no name, a number may be the key, or just the count of the container's entries.
// Only the program's own function in two running modules is taken for a copy without it: the names
// of the wrappers for lambdas recur in every file.
static bool have_same_key(Sighting first, Sighting second) {
  const Registration *a = first.registration;
  const Registration *b = second.registration;
  return a->key == b->key ||
         (a->text_key == b->text_key && second.unit->loaded && a->payload.count &&
          a->payload.items[0].name && !runtime_is_name(a->payload.items[0].name));
}

// An entry may hold its own serial number, so copies of one registrar in two modules need not agree
// in their numbers. A registry that saw the name and took it again is for listeners, unless they
// make objects: then a name can mean only one.
static bool repeats(Sighting first, Sighting second) {
  const Registration *a = first.registration;
  const Registration *b = second.registration;
  if (!registration_can_clash(a) || !registrations_share_registry(a, b) || share_guard(a, b))
    return false;
  const bool is_in_other_module =
      first.unit != second.unit &&
      (unit_is_shared(first.unit) || unit_is_shared(second.unit) || !second.unit->loaded);
  if (!a->texts.count || !b->texts.count)
    return !a->texts.count && !b->texts.count && is_in_other_module &&
           have_same_key(first, second) && a->payload.count && a->payload.items[0].name &&
           b->payload.count && b->payload.items[0].name && are_copies(a, b) &&
           target_size(a->site) == target_size(b->site);
  if ((a->key != b->key && a->extends == b->extends && !is_in_other_module) ||
      !have_same_texts(a, b))
    return false;
  // Two libraries that use protobuf each make it note the package "google.protobuf".
  if (is_in_other_module && registration_hands_nothing_own(a) &&
      registration_hands_nothing_own(b) && target_size(a->site) != target_size(b->site))
    return false;
  if (are_copies(a, b))
    return a->key == b->key || a->extends != b->extends ||
           (is_in_other_module && a->text_key == b->text_key &&
            target_size(a->site) == target_size(b->site));
  if (a->extends || b->extends || a->key != b->key || are_plain_variables(a, b))
    return false;
  return !(a->saw_namesake || b->saw_namesake) || a->is_factory || b->is_factory;
}

const Sighting *survey_find_twin(Survey *survey, Sighting sighting) {
  const Registration *registration = sighting.registration;
  const Sightings namesakes =
      survey_running_as(survey, registration->texts.count ? VEC_LAST(&registration->texts) : "");
  for (size_t i = 0;
       i < namesakes.count && i < MOST_NAMESAKES && namesakes.items[i].registration != registration;
       i++)
    if (repeats(namesakes.items[i], sighting))
      return &namesakes.items[i];
  return NULL;
}
