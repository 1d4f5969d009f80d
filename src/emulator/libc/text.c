// <string.h> and <strings.h>. The fortified forms take their limit last, so they share the models.
#include "emulator/libc/text.h"

#include "emulator/libc/table.h"

static Bytes text_at(Guest *guest, unsigned index) {
  return view_text(guest, argument(guest, index), NO_LIMIT);
}

// ---- Copying

static void run_memmove(Guest *guest) {
  guest_copy(guest, argument(guest, 0), argument(guest, 1), argument(guest, 2));
  return_first_argument(guest);
}

static void run_mempcpy(Guest *guest) {
  const Address end = argument(guest, 0) + argument(guest, 2);
  run_memmove(guest);
  return_word(guest, end);
}

static void run_bcopy(Guest *guest) {
  guest_copy(guest, argument(guest, 1), argument(guest, 0), argument(guest, 2));
}

static void run_memset(Guest *guest) {
  guest_fill(guest, argument(guest, 0), (uint8_t)argument(guest, 1), argument(guest, 2));
  return_first_argument(guest);
}

static void run_bzero(Guest *guest) {
  guest_fill(guest, argument(guest, 0), 0, argument(guest, 1));
}

static void run_aeabi_memset(Guest *guest) {
  guest_fill(guest, argument(guest, 0), (uint8_t)argument(guest, 2), argument(guest, 1));
}

static void fill_pattern(Guest *guest, uint64_t period) {
  const Address to = argument(guest, 0), pattern = argument(guest, 1);
  const uint64_t size = argument(guest, 2);
  for (uint64_t done = 0; done < size; done += period) {
    guest_spend(guest, 1);
    guest_copy(guest, to + done, pattern, size - done < period ? size - done : period);
  }
}

static void run_memset_pattern4(Guest *guest) {
  fill_pattern(guest, 4);
}

static void run_memset_pattern8(Guest *guest) {
  fill_pattern(guest, 8);
}

static void run_memset_pattern16(Guest *guest) {
  fill_pattern(guest, 16);
}

// Copies at most `limit` characters and a terminator, and gives the terminator's address.
static Address copy_text(Guest *guest, Address to, Address from, uint64_t limit) {
  const Bytes text = view_text(guest, from, limit);
  const uint64_t length = text.size;
  guest_note_text(guest, text);
  guest_copy(guest, to, from, length);
  cpu_store(guest_cpu(guest), to + length, 1, 0);
  return to + length;
}

static void run_stpcpy(Guest *guest) {
  return_word(guest, copy_text(guest, argument(guest, 0), argument(guest, 1), NO_LIMIT));
}

static void run_strcpy(Guest *guest) {
  copy_text(guest, argument(guest, 0), argument(guest, 1), NO_LIMIT);
  return_first_argument(guest);
}

static Address copy_padded(Guest *guest) {
  const Address to = argument(guest, 0), from = argument(guest, 1);
  const uint64_t size = argument(guest, 2), length = view_text(guest, from, size).size;
  guest_note_text(guest, view_text(guest, from, size));
  guest_copy(guest, to, from, length);
  guest_fill(guest, to + length, 0, size - length);
  return to + length;
}

static void run_stpncpy(Guest *guest) {
  return_word(guest, copy_padded(guest));
}

static void run_strncpy(Guest *guest) {
  copy_padded(guest);
  return_first_argument(guest);
}

static void append(Guest *guest, uint64_t limit) {
  copy_text(guest, argument(guest, 0) + text_at(guest, 0).size, argument(guest, 1), limit);
  return_first_argument(guest);
}

static void run_strcat(Guest *guest) {
  append(guest, NO_LIMIT);
}

static void run_strncat(Guest *guest) {
  append(guest, argument(guest, 2));
}

static void copy_truncated(Guest *guest, uint64_t kept) {
  const uint64_t size = argument(guest, 2), length = text_at(guest, 1).size;
  if (kept < size)
    copy_text(guest, argument(guest, 0) + kept, argument(guest, 1), size - kept - 1);
  return_word(guest, kept + length);
}

static void run_strlcpy(Guest *guest) {
  copy_truncated(guest, 0);
}

static void run_strlcat(Guest *guest) {
  copy_truncated(guest, view_text(guest, argument(guest, 0), argument(guest, 2)).size);
}

// Microsoft's forms take the buffer's size second.
static void copy_checked(Guest *guest, uint64_t kept, uint64_t limit) {
  const uint64_t size = argument(guest, 1), room = size > kept ? size - kept - 1 : 0;
  copy_text(guest, argument(guest, 0) + kept, argument(guest, 2), limit < room ? limit : room);
  return_int(guest, 0);
}

static void run_strcpy_s(Guest *guest) {
  copy_checked(guest, 0, NO_LIMIT);
}

static void run_strncpy_s(Guest *guest) {
  copy_checked(guest, 0, argument(guest, 3));
}

static void run_strcat_s(Guest *guest) {
  copy_checked(guest, text_at(guest, 0).size, NO_LIMIT);
}

static void run_memcpy_s(Guest *guest) {
  guest_copy(guest, argument(guest, 0), argument(guest, 2), argument(guest, 3));
  return_int(guest, 0);
}

static void duplicate(Guest *guest, uint64_t limit) {
  const Address from = argument(guest, 0);
  const Address block = allocate(guest, view_text(guest, from, limit).size + 1);
  copy_text(guest, block, from, limit);
  return_word(guest, block);
}

static void run_strdup(Guest *guest) {
  duplicate(guest, NO_LIMIT);
}

static void run_strndup(Guest *guest) {
  duplicate(guest, argument(guest, 1));
}

// ---- Comparing

static int lower(int byte) {
  return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
}

static int32_t compare(Guest *guest, Bytes a, Bytes b, bool fold) {
  guest_note_key(guest, a);
  guest_note_key(guest, b);
  const size_t common = a.size < b.size ? a.size : b.size;
  for (size_t i = 0; i < common; i++)
    if (a.data[i] != b.data[i]) {
      const int difference = fold ? lower(a.data[i]) - lower(b.data[i]) : a.data[i] - b.data[i];
      if (difference)
        return difference;
    }
  return 0;
}

int32_t compare_keys(Guest *guest, Bytes a, Bytes b) {
  const int32_t order = compare(guest, a, b, false);
  return order ? order : (int32_t)a.size - (int32_t)b.size;
}

static void compare_texts(Guest *guest, uint64_t limit, bool fold) {
  const Bytes a = view_text(guest, argument(guest, 0), limit);
  const Bytes b = view_text(guest, argument(guest, 1), limit);
  int32_t order = compare(guest, a, b, fold);
  if (!order && a.size != b.size)
    order = a.size > b.size ? a.data[b.size] : -b.data[a.size];
  return_int(guest, order);
}

static void run_strcmp(Guest *guest) {
  compare_texts(guest, NO_LIMIT, false);
}

static void run_strncmp(Guest *guest) {
  compare_texts(guest, argument(guest, 2), false);
}

static void run_strcasecmp(Guest *guest) {
  compare_texts(guest, NO_LIMIT, true);
}

static void run_strncasecmp(Guest *guest) {
  compare_texts(guest, argument(guest, 2), true);
}

static void run_memcmp(Guest *guest) {
  const uint64_t size = argument(guest, 2);
  const Bytes a = view_bytes(guest, argument(guest, 0), size);
  return_int(guest, compare(guest, a, view_bytes(guest, argument(guest, 1), size), false));
}

// ---- Searching

static void run_strlen(Guest *guest) {
  return_word(guest, text_at(guest, 0).size);
}

static void run_strnlen(Guest *guest) {
  return_word(guest, view_text(guest, argument(guest, 0), argument(guest, 1)).size);
}

// `found` points into `haystack`, which is a view of the first argument.
static void return_match(Guest *guest, Bytes haystack, const uint8_t *found) {
  return_word(guest, found ? argument(guest, 0) + (uint64_t)(found - haystack.data) : 0);
}

// It must not look past the match: the size may be more than there is.
static Address find_byte(Guest *guest, Address from, uint8_t byte, uint64_t size) {
  for (uint64_t done = 0; done < size;) {
    const Bytes part = guest_view(guest, from + done);
    const size_t count = part.size < size - done ? part.size : (size_t)(size - done);
    const uint8_t *found = memchr(part.data, byte, count);
    if (found)
      return from + done + (uint64_t)(found - part.data);
    guest_spend(guest, count / 16);
    done += count;
  }
  return 0;
}

static void run_memchr(Guest *guest) {
  return_word(
      guest, find_byte(guest, argument(guest, 0), (uint8_t)argument(guest, 1), argument(guest, 2)));
}

static void run_rawmemchr(Guest *guest) {
  return_word(guest, find_byte(guest, argument(guest, 0), (uint8_t)argument(guest, 1), NO_LIMIT));
}

static void run_memccpy(Guest *guest) {
  const Address to = argument(guest, 0), from = argument(guest, 1);
  const Address found = find_byte(guest, from, (uint8_t)argument(guest, 2), argument(guest, 3));
  const uint64_t size = found ? found - from + 1 : argument(guest, 3);
  guest_copy(guest, to, from, size);
  return_word(guest, found ? to + size : 0);
}

static void return_last(Guest *guest, Bytes bytes) {
  const uint8_t byte = (uint8_t)argument(guest, 1);
  while (bytes.size && bytes.data[bytes.size - 1] != byte)
    bytes.size--;
  return_match(guest, bytes, bytes.size ? bytes.data + bytes.size - 1 : NULL);
}

static void run_memrchr(Guest *guest) {
  return_last(guest, view_bytes(guest, argument(guest, 0), argument(guest, 2)));
}

static void run_strrchr(Guest *guest) {
  return_last(guest, view_bytes(guest, argument(guest, 0), text_at(guest, 0).size + 1));
}

static void run_strchr(Guest *guest) {
  return_word(guest, find_byte(guest, argument(guest, 0), (uint8_t)argument(guest, 1),
                               text_at(guest, 0).size + 1));
}

static void run_strchrnul(Guest *guest) {
  const Address text = argument(guest, 0);
  const uint64_t length = text_at(guest, 0).size;
  const Address found = find_byte(guest, text, (uint8_t)argument(guest, 1), length);
  return_word(guest, found ? found : text + length);
}

static void return_occurrence(Guest *guest, Bytes haystack, Bytes needle) {
  guest_spend(guest, (uint64_t)haystack.size * needle.size / 256);
  return_match(guest, haystack, needle.size ? bytes_find(haystack, needle) : haystack.data);
}

static void run_strstr(Guest *guest) {
  return_occurrence(guest, text_at(guest, 0), text_at(guest, 1));
}

static void run_memmem(Guest *guest) {
  return_occurrence(guest, view_bytes(guest, argument(guest, 0), argument(guest, 1)),
                    view_bytes(guest, argument(guest, 2), argument(guest, 3)));
}

static Bytes lowered_argument(Guest *guest, unsigned index) {
  char *text = text_argument(guest, index);
  for (char *at = text; *at; at++)
    *at = (char)lower(*at);
  return bytes_of_text(text);
}

static void run_strcasestr(Guest *guest) {
  return_occurrence(guest, lowered_argument(guest, 0), lowered_argument(guest, 1));
}

// How many characters at `text` are, or are not, among those of the second argument.
static uint64_t span(Guest *guest, Address text, bool among) {
  const Bytes set = text_at(guest, 1);
  for (uint64_t length = 0;; length++) {
    const int byte = (int)cpu_load(guest_cpu(guest), text + length, 1);
    if (!byte || (memchr(set.data, byte, set.size) != NULL) != among) {
      guest_spend(guest, length);
      return length;
    }
  }
}

static void run_strspn(Guest *guest) {
  return_word(guest, span(guest, argument(guest, 0), true));
}

static void run_strcspn(Guest *guest) {
  return_word(guest, span(guest, argument(guest, 0), false));
}

static void run_strpbrk(Guest *guest) {
  const Address end = argument(guest, 0) + span(guest, argument(guest, 0), false);
  return_word(guest, cpu_load(guest_cpu(guest), end, 1) ? end : 0);
}

// Ends the token at `token`, and gives what follows its delimiter, or 0 if it has none.
static Address cut_token(Guest *guest, Address token) {
  const Address end = token + span(guest, token, false);
  if (!cpu_load(guest_cpu(guest), end, 1))
    return 0;
  cpu_store(guest_cpu(guest), end, 1, 0);
  return end + 1;
}

static void tokenize(Guest *guest, Address state) {
  Address token = argument(guest, 0) ? argument(guest, 0) : load_word(guest, state);
  if (token)
    token += span(guest, token, true);
  if (token && !cpu_load(guest_cpu(guest), token, 1))
    token = 0;
  store_word(guest, state, token ? cut_token(guest, token) : 0);
  return_word(guest, token);
}

static void run_strtok(Guest *guest) {
  tokenize(guest, guest_private(guest, "strtok", 8));
}

static void run_strtok_r(Guest *guest) {
  tokenize(guest, argument(guest, 2));
}

static void run_strsep(Guest *guest) {
  const Address token = load_word(guest, argument(guest, 0));
  if (token)
    store_word(guest, argument(guest, 0), cut_token(guest, token));
  return_word(guest, token);
}

static void run_basename(Guest *guest) {
  const Bytes path = text_at(guest, 0);
  size_t start = path.size;
  while (start && path.data[start - 1] != '/')
    start--;
  return_word(guest, argument(guest, 0) + start);
}

const Model text_models[] = {
    ALWAYS("mem{cpy,move} __mem{cpy,move}_chk __{a,hwa,m,t}san_mem{cpy,move} "
           "__aeabi_mem{cpy,move}{,4,8}",
           run_memmove),
    ALWAYS("memset __memset_chk __{a,hwa,m,t}san_memset", run_memset),
    ALWAYS("memcmp bcmp __memcmpeq", run_memcmp),
    ALWAYS("strcmp strcoll{,_l} __strcoll_l", run_strcmp),
    ALWAYS("strncmp", run_strncmp),
    ALWAYS("strlen", run_strlen),
    FUNCTION("{,__}mempcpy __mempcpy_chk", run_mempcpy),
    FUNCTION("bcopy", run_bcopy),
    FUNCTION("{,__,explicit_}bzero __explicit_bzero_chk __aeabi_memclr{,4,8}", run_bzero),
    FUNCTION("__aeabi_memset{,4,8}", run_aeabi_memset),
    FUNCTION("memset_pattern4", run_memset_pattern4),
    FUNCTION("memset_pattern8", run_memset_pattern8),
    FUNCTION("memset_pattern16", run_memset_pattern16),
    FUNCTION("memccpy", run_memccpy),
    FUNCTION("strcpy __strcpy_chk", run_strcpy),
    FUNCTION("{,__}stpcpy __stpcpy_chk", run_stpcpy),
    FUNCTION("strncpy __strncpy_chk", run_strncpy),
    FUNCTION("stpncpy __stpncpy_chk", run_stpncpy),
    FUNCTION("strcat __strcat_chk", run_strcat),
    FUNCTION("strncat __strncat_chk", run_strncat),
    FUNCTION("strlcpy __strlcpy_chk strxfrm{,_l} __strxfrm_l", run_strlcpy),
    FUNCTION("strlcat __strlcat_chk", run_strlcat),
    FUNCTION("strcpy_s", run_strcpy_s),
    FUNCTION("strncpy_s", run_strncpy_s),
    FUNCTION("strcat_s", run_strcat_s),
    FUNCTION("mem{cpy,move}_s", run_memcpy_s),
    FUNCTION("{,_,__}strdup", run_strdup),
    FUNCTION("{,__}strndup", run_strndup),
    FUNCTION("strcasecmp{,_l} {,_}stricmp", run_strcasecmp),
    FUNCTION("strncasecmp{,_l} {,_}strnicmp", run_strncasecmp),
    FUNCTION("strnlen", run_strnlen),
    FUNCTION("memchr", run_memchr),
    FUNCTION("{,__}rawmemchr", run_rawmemchr),
    FUNCTION("memrchr", run_memrchr),
    FUNCTION("strchr index", run_strchr),
    FUNCTION("strchrnul", run_strchrnul),
    FUNCTION("strrchr rindex", run_strrchr),
    FUNCTION("strstr", run_strstr),
    FUNCTION("strcasestr", run_strcasestr),
    FUNCTION("memmem", run_memmem),
    FUNCTION("strspn", run_strspn),
    FUNCTION("strcspn", run_strcspn),
    FUNCTION("strpbrk", run_strpbrk),
    FUNCTION("strtok", run_strtok),
    FUNCTION("{,__}strtok_r strtok_s", run_strtok_r),
    FUNCTION("strsep", run_strsep),
    FUNCTION("basename", run_basename),
    END_OF_MODELS};
