// A function's language-specific data area (LSDA, in .gcc_except_table) has three tables. Each call
// site names a landing pad and a chain of actions; an action names a type to catch, a list of the
// types that may leave the function, or a cleanup.
#include "emulator/libc/landing.h"

#include "code/runtime.h"
#include "emulator/libc/type_info.h"
#include "emulator/libc/unwind_tables.h"

typedef struct Lsda {
  Guest *guest;
  UnwindEntry entry;
  Address pads;  // what their offsets count from
  Address types; // they are numbered backwards from here, and the lists lie after it
  unsigned type_encoding;
  unsigned site_encoding;
  Address sites;
  Address actions;
} Lsda;

static Lsda read_header(Guest *guest, UnwindEntry entry) {
  Lsda lsda = {.guest = guest, .entry = entry, .pads = entry.function};
  GuestCursor cursor = {guest, entry.lsda};
  const unsigned pad_encoding = (unsigned)take_fixed(&cursor, 1);
  if (pad_encoding != ENCODING_OMITTED)
    lsda.pads = take_encoded(&cursor, pad_encoding);
  lsda.type_encoding = (unsigned)take_fixed(&cursor, 1);
  if (lsda.type_encoding != ENCODING_OMITTED) {
    lsda.types = take_uleb(&cursor);
    lsda.types += cursor.at;
  }
  lsda.site_encoding = (unsigned)take_fixed(&cursor, 1);
  lsda.actions = take_uleb(&cursor);
  lsda.sites = cursor.at;
  lsda.actions += cursor.at;
  return lsda;
}

// 0 stands for any type. ARM's field leads to the type on bare metal, and to a slot on Linux.
static Address type_numbered(const Lsda *lsda, uint64_t number) {
  enum {
    RELATIVE_WORD = 0x10
  };
  Guest *guest = lsda->guest;
  const unsigned encoding = lsda->entry.has_arm_types ? RELATIVE_WORD : lsda->type_encoding;
  GuestCursor cursor = {guest, lsda->types - number * encoding_size(guest, encoding)};
  const Address type = take_encoded(&cursor, encoding);
  return type && lsda->entry.has_arm_types && !name_is_type_info(guest_target(guest, type).name)
             ? load_word(guest, type)
             : type;
}

static bool is_in_list(const Lsda *lsda, uint64_t offset, Address type, Address object) {
  if (lsda->entry.has_arm_types)
    guest_give_up(lsda->guest, "throws an exception through a dynamic exception specification");
  GuestCursor cursor = {lsda->guest, lsda->types + offset};
  for (uint64_t number = 0; (number = take_uleb(&cursor));)
    if (type_is_caught_as(lsda->guest, type, type_numbered(lsda, number), &object))
      return true;
  return false;
}

static bool takes(const Lsda *lsda, int64_t filter, Address type, Address *object) {
  if (filter < 0)
    return !is_in_list(lsda, ~(uint64_t)filter, type, *object);
  const Address wanted = type_numbered(lsda, (uint64_t)filter);
  return !wanted || type_is_caught_as(lsda->guest, type, wanted, object);
}

static void follow_actions(const Lsda *lsda, uint64_t first, Address type, Landing *landing) {
  landing->kind = first ? LANDING_NONE : LANDING_CLEANUP;
  for (GuestCursor cursor = {lsda->guest, lsda->actions + first - 1}; first;) {
    const int64_t filter = take_sleb(&cursor);
    if (filter && takes(lsda, filter, type, &landing->caught_as)) {
      landing->kind = LANDING_HANDLER;
      landing->selector = filter;
      return;
    }
    landing->kind = filter ? landing->kind : LANDING_CLEANUP;
    const Address link = cursor.at;
    first = (uint64_t)take_sleb(&cursor);
    cursor.at = link + first;
  }
}

Landing landing_find(Guest *guest, Address return_address, Address type, Address object) {
  const UnwindEntry entry = unwind_entry(guest, return_address);
  if (!entry.lsda)
    return (Landing){.kind = LANDING_NONE};
  const Lsda lsda = read_header(guest, entry);
  const Address mode = return_address - without_mode(guest, return_address);
  const uint64_t call = return_address - mode - 1 - entry.function;
  for (GuestCursor cursor = {guest, lsda.sites}; cursor.at < lsda.actions;) {
    const uint64_t start = take_encoded(&cursor, lsda.site_encoding);
    const uint64_t size = take_encoded(&cursor, lsda.site_encoding);
    const uint64_t pad = take_encoded(&cursor, lsda.site_encoding);
    const uint64_t action = take_uleb(&cursor);
    if (call - start >= size)
      continue;
    Landing landing = {LANDING_NONE, (lsda.pads + pad) | mode, 0, object, entry.pushed_arguments};
    if (pad)
      follow_actions(&lsda, action, type, &landing);
    return landing;
  }
  return (Landing){.kind = LANDING_TERMINATE};
}
