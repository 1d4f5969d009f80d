// <wchar.h>, in the "C" locale: a wide character has a multibyte form only if it is ASCII.
#include "emulator/libc/table.h"

static unsigned unit(const Guest *guest) {
  return guest_abi(guest)->wchar_size;
}

static uint32_t wide_at(Guest *guest, Address text, uint64_t index) {
  guest_spend(guest, 1);
  return (uint32_t)cpu_load(guest_cpu(guest), text + index * unit(guest), unit(guest));
}

static void set_wide(Guest *guest, Address text, uint64_t index, uint64_t character) {
  guest_spend(guest, 1);
  cpu_store(guest_cpu(guest), text + index * unit(guest), unit(guest), character);
}

// The index of the first `wanted`, or `limit`.
static uint64_t find(Guest *guest, Address text, uint32_t wanted, uint64_t limit) {
  uint64_t index = 0;
  while (index < limit && wide_at(guest, text, index) != wanted)
    index++;
  return index;
}

static uint64_t length_of(Guest *guest, unsigned index, uint64_t limit) {
  return find(guest, argument(guest, index), 0, limit);
}

static void run_wcslen(Guest *guest) {
  return_word(guest, length_of(guest, 0, NO_LIMIT));
}

static void run_wcsnlen(Guest *guest) {
  return_word(guest, length_of(guest, 0, argument(guest, 1)));
}

static void return_element(Guest *guest, uint64_t index, uint64_t count) {
  return_word(guest, index < count ? argument(guest, 0) + index * unit(guest) : 0);
}

static void return_first_among(Guest *guest, uint64_t count) {
  const uint32_t wanted = (uint32_t)unsigned_of_size(argument(guest, 1), unit(guest));
  return_element(guest, find(guest, argument(guest, 0), wanted, count), count);
}

static void run_wmemchr(Guest *guest) {
  return_first_among(guest, argument(guest, 2));
}

static void run_wcschr(Guest *guest) {
  return_first_among(guest, length_of(guest, 0, NO_LIMIT) + 1);
}

static void run_wcsrchr(Guest *guest) {
  const uint64_t count = length_of(guest, 0, NO_LIMIT) + 1;
  const uint64_t wanted = unsigned_of_size(argument(guest, 1), unit(guest));
  uint64_t index = count - 1;
  while (index < count && wide_at(guest, argument(guest, 0), index) != wanted)
    index--;
  return_element(guest, index, count);
}

static void compare(Guest *guest, uint64_t limit, bool terminated, bool fold) {
  for (unsigned i = 0; i < 2; i++) {
    const uint64_t length = terminated ? length_of(guest, i, limit) : limit;
    guest_note_key(guest, narrowed_text(guest, argument(guest, i), length));
  }
  int32_t order = 0;
  for (uint64_t i = 0; i < limit && !order; i++) {
    uint32_t pair[] = {wide_at(guest, argument(guest, 0), i),
                       wide_at(guest, argument(guest, 1), i)};
    for (size_t k = 0; fold && k < COUNT_OF(pair); k++)
      pair[k] |= pair[k] >= 'A' && pair[k] <= 'Z' ? 0x20 : 0;
    order = ORDER_OF(pair[0], pair[1]);
    if (terminated && !pair[0])
      break;
  }
  return_int(guest, order);
}

static void run_wcscmp(Guest *guest) {
  compare(guest, NO_LIMIT, true, false);
}

static void run_wcsncmp(Guest *guest) {
  compare(guest, argument(guest, 2), true, false);
}

static void run_wcscasecmp(Guest *guest) {
  compare(guest, NO_LIMIT, true, true);
}

static void run_wmemcmp(Guest *guest) {
  compare(guest, argument(guest, 2), false, false);
}

// From the second argument to the first, after `kept` characters.
static void copy(Guest *guest, uint64_t kept, uint64_t count) {
  guest_copy(guest, argument(guest, 0) + kept * unit(guest), argument(guest, 1),
             count * unit(guest));
  return_first_argument(guest);
}

static void run_wmemmove(Guest *guest) {
  copy(guest, 0, argument(guest, 2));
}

static void run_wcscpy(Guest *guest) {
  copy(guest, 0, length_of(guest, 1, NO_LIMIT) + 1);
}

static void run_wcscat(Guest *guest) {
  copy(guest, length_of(guest, 0, NO_LIMIT), length_of(guest, 1, NO_LIMIT) + 1);
}

static void run_wcsncpy(Guest *guest) {
  guest_fill(guest, argument(guest, 0), 0, argument(guest, 2) * unit(guest));
  copy(guest, 0, length_of(guest, 1, argument(guest, 2)));
}

static void run_wmemset(Guest *guest) {
  for (uint64_t i = 0; i < argument(guest, 2); i++)
    set_wide(guest, argument(guest, 0), i, argument(guest, 1));
  return_first_argument(guest);
}

static void run_wcsdup(Guest *guest) {
  const uint64_t size = (length_of(guest, 0, NO_LIMIT) + 1) * unit(guest);
  const Address block = allocate(guest, size);
  guest_copy(guest, block, argument(guest, 0), size);
  return_word(guest, block);
}

// ---- Conversions

static void run_btowc(Guest *guest) {
  const uint32_t character = (uint32_t)argument(guest, 0);
  return_int(guest, character < 0x80 ? (int32_t)character : -1);
}

static void return_invalid(Guest *guest) {
  guest_note_assumption(guest, "that no locale is installed");
  return_failure(guest, ERROR_INVALID);
}

static void run_mbrtowc(Guest *guest) {
  const Address from = argument(guest, 1);
  if (from && !argument(guest, 2)) {
    return_int(guest, -2);
    return;
  }
  const uint64_t byte = from ? cpu_load(guest_cpu(guest), from, 1) : 0;
  store_if_wanted(guest, from ? argument(guest, 0) : 0, unit(guest), byte);
  if (byte < 0x80)
    return_int(guest, byte != 0);
  else
    return_invalid(guest);
}

static void run_wcrtomb(Guest *guest) {
  const uint64_t character = unsigned_of_size(argument(guest, 1), unit(guest));
  store_if_wanted(guest, argument(guest, 0), 1, character);
  if (character < 0x80)
    return_int(guest, 1);
  else
    return_invalid(guest);
}

// Gives where it stopped, or 0 at the terminator. The first argument is the buffer, or null.
static Address convert(Guest *guest, Address from, uint64_t limit, bool widens) {
  const unsigned from_size = widens ? 1 : unit(guest), to_size = widens ? unit(guest) : 1;
  const Address to = argument(guest, 0);
  for (uint64_t count = 0;; count++, from += from_size) {
    guest_spend(guest, 1);
    const uint64_t character = count < limit ? cpu_load(guest_cpu(guest), from, from_size) : 0;
    if (character >= 0x80) {
      return_invalid(guest);
      return from;
    }
    if (to && count < limit)
      cpu_store(guest_cpu(guest), to + count * to_size, to_size, character);
    if (!character) {
      return_word(guest, count);
      return count < limit ? 0 : from;
    }
  }
}

// The restartable forms take a pointer to the source, and two of them its length.
static void run_convert(Guest *guest) {
  const char *name = running_name(guest);
  const bool has_length = strchr(name, 'n'), restarts = strchr(name, 'r');
  const Address to = argument(guest, 0), source = argument(guest, 1);
  uint64_t limit = to ? argument(guest, 2 + has_length) : NO_LIMIT;
  if (has_length && argument(guest, 2) < limit)
    limit = argument(guest, 2);
  const Address rest =
      convert(guest, restarts ? load_word(guest, source) : source, limit, strstr(name, "towcs"));
  if (restarts && to)
    store_word(guest, source, rest);
}

// Windows' take a code page, flags, the source with its length or -1, and a buffer with its size.
static void run_convert_code_page(Guest *guest) {
  const bool widens = str_starts_with(running_name(guest), "Multi");
  const unsigned from_size = widens ? 1 : unit(guest), to_size = widens ? unit(guest) : 1;
  const int32_t length = int_argument(guest, 3), room = int_argument(guest, 5);
  int32_t count = 0;
  for (bool goes_on = length != 0; goes_on && count < INT32_MAX;) {
    guest_spend(guest, 1);
    const uint64_t character =
        cpu_load(guest_cpu(guest), argument(guest, 2) + (uint64_t)count * from_size, from_size);
    if (character >= 0x80)
      guest_give_up(guest, "converts text that is not ASCII between code pages");
    if (count < room)
      cpu_store(guest_cpu(guest), argument(guest, 4) + (uint64_t)count * to_size, to_size,
                character);
    count++;
    goes_on = length < 0 ? character != 0 : count < length;
  }
  return_int(guest, room && count > room ? 0 : count);
}

const Model wide_models[] = {
    FUNCTION("MultiByteToWideChar WideCharToMultiByte", run_convert_code_page),
    FUNCTION("___lc_codepage_func IsDBCSLeadByte{,Ex}", return_zero),
    FUNCTION("wcslen", run_wcslen),
    FUNCTION("wcsnlen", run_wcsnlen),
    FUNCTION("wmemchr", run_wmemchr),
    FUNCTION("wcschr", run_wcschr),
    FUNCTION("wcsrchr", run_wcsrchr),
    FUNCTION("wcscmp wcscoll{,_l} __wcscoll_l", run_wcscmp),
    FUNCTION("wcsncmp", run_wcsncmp),
    FUNCTION("wcscasecmp _wcsicmp", run_wcscasecmp),
    FUNCTION("wmemcmp", run_wmemcmp),
    FUNCTION("wmem{cpy,move} __wmem{cpy,move}_chk", run_wmemmove),
    FUNCTION("wcscpy __wcscpy_chk", run_wcscpy),
    FUNCTION("wcscat __wcscat_chk", run_wcscat),
    FUNCTION("wcsncpy __wcsncpy_chk", run_wcsncpy),
    FUNCTION("wmemset __wmemset_chk", run_wmemset),
    FUNCTION("{,_}wcsdup", run_wcsdup),
    FUNCTION("{btowc,wctob}{,_l}", run_btowc),
    FUNCTION("mb{,r}towc{,_l}", run_mbrtowc),
    FUNCTION("wc{,r}tomb{,_l} __wcrtomb_chk", run_wcrtomb),
    FUNCTION("mbsinit", return_one),
    FUNCTION("mbs{,r,nr}towcs wcs{,r,nr}tombs __mbs{,r,nr}towcs_chk __wcs{,r,nr}tombs_chk",
             run_convert),
    END_OF_MODELS};
