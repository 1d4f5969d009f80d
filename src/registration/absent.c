// Calls to code that is nowhere at hand, as when one archive is scanned. What the function does
// with its arguments cannot be seen, so it is taken for a registry if it is given code of the
// object's own, or a name with code or an object. A builder's calls are joined:
//
//   Registry::add("gzip").describe("...").body(&make_gzip)
#include "registration/join.h"
#include "registration/reading.h"
#include "registration/wording.h"

enum {
  MOST_ARGUMENTS = 12,
  STACK_ARGUMENTS = 4,
  MOST_OFFERS = 1 << 16
};

static size_t read_arguments(Guest *guest, uint64_t *values) {
  const Platform *platform = guest_platform(guest);
  const Abi *abi = platform->abi;
  const uint64_t *registers = guest_cpu(guest)->registers;
  const Address stack = registers[abi->stack_pointer] +
                        (abi->link_register == NO_REGISTER ? platform->pointer_size : 0);
  size_t count = guest_argument_count(guest);
  for (size_t i = 0; i < count; i++)
    values[i] =
        guest_is_unknown(guest, REGISTER_BIT(abi->arguments[i])) ? 0 : registers[abi->arguments[i]];
  const size_t more = count < abi->argument_count ? 0 : STACK_ARGUMENTS;
  for (size_t i = 0; i < more; i++)
    values[count++] =
        guest_peek_word(guest, EPOCH_NOW, stack + abi->home_space + i * platform->pointer_size);
  return count;
}

static bool has_own_code(const Registration *registration) {
  VEC_EACH (target, &registration->payload)
    if (target->object == registration->object)
      return true;
  return false;
}

static bool has_name(const Registration *registration) {
  return registration->texts.count && !wording_is_sentence(registration->texts.items[0]);
}

static void list(Reading *reading, Entry entry) {
  if (reading->offers.count < MOST_OFFERS)
    VEC_PUSH(reading->reader->scratch, &reading->offers, entry);
}

// The link of a chain is called on what the one before returned, which is unknown, or on the same
// object; or it is given that object.
static bool continues_chain(const Reading *reading, const uint64_t *values, size_t count) {
  for (size_t i = 0; i < count && i < 2; i++)
    if (values[i] == reading->chain.subject || (i == 0 && !values[i]))
      return reading->chain.registration != NULL;
  return false;
}

static void take(Reading *reading, Entry entry, const uint64_t *values, size_t count) {
  Registration *offer = entry.registration;
  OpenChain *chain = &reading->chain;
  const bool has_substance = registration_has_substance(offer);
  const bool is_link = continues_chain(reading, values, count) &&
                       !target_equal(offer->receiver, chain->registration->receiver);
  if (has_substance && chain->registration && (is_link || !chain->is_listed) && !has_name(offer)) {
    registration_merge(reading->reader->lasting, chain->registration, offer);
    if (!chain->is_listed)
      list(reading, (Entry){chain->registration, entry.element});
    chain->is_listed = true;
  } else if (has_substance && (has_name(offer) || has_own_code(offer))) {
    list(reading, entry);
    if (!is_link)
      *chain = (OpenChain){0};
  } else if (has_name(offer) && !is_link) {
    *chain = (OpenChain){offer, count ? values[0] : 0, false};
  }
}

void reading_note_absent_call(void *context, const Run *run, Target function, Moment moment) {
  Reading *reading = context;
  if (function.in_runtime || !function.name)
    return;
  uint64_t values[MOST_ARGUMENTS];
  const size_t count = read_arguments(reading->reader->guest, values);
  Walk walk = reader_walk(reading->reader, run, reading->trace->object, reading->initializer);
  walk.reader.sees_stack = true;
  walk_values(&walk, values, count);
  const Entries entries = entries_of_values(&walk);
  VEC_EACH (entry, &entries) {
    entry->registration->variable = function;
    site_find(&walk, moment, entry->registration);
    if (!entry->registration->receiver.name)
      entry->registration->receiver = function;
    take(reading, *entry, values, count);
  }
}
