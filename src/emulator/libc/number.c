// Numbers from text: strtol(), strtod(), sscanf() and their kin.
#include "base/text.h"
#include "emulator/libc/format.h"
#include "emulator/libc/table.h"

#include <errno.h>

#define SPACES " \t\n\v\f\r"

enum {
  LONGEST_NUMBER = 1024
};

typedef struct Parsed {
  uint64_t value;
  size_t length; // 0 if there is no number
  bool out_of_range;
} Parsed;

// A number may start a long text, of which it is enough to copy the beginning.
static const char *number_text(Guest *guest, Address address) {
  GuestBuffer text = {0};
  for (bool started = false; text.count < LONGEST_NUMBER;) {
    const uint8_t byte = (uint8_t)cpu_load(guest_cpu(guest), address + text.count, 1);
    const bool is_space = byte && strchr(SPACES, byte);
    if (is_space ? started : !byte || !strchr(ASCII_ALPHANUMERICS "+-.", byte))
      break;
    started = !is_space;
    buffer_repeat(guest, &text, byte, 1);
  }
  buffer_repeat(guest, &text, 0, 1);
  return (const char *)text.items;
}

static Parsed parse_integer(const char *text, int base, unsigned size, bool is_signed) {
  if (base < 0 || base == 1 || base > 36)
    return (Parsed){0};
  const bool negative = text[strspn(text, SPACES)] == '-';
  char *end = NULL;
  errno = 0;
  const uint64_t value = strtoull(text, &end, base);
  const uint64_t highest = unsigned_of_size(UINT64_MAX, size) >> is_signed;
  const bool below = negative && is_signed;
  const bool out_of_range = errno == ERANGE || (negative ? -value : value) > highest + below;
  return (Parsed){!out_of_range ? value
                  : below       ? ~highest
                                : highest,
                  (size_t)(end - text), out_of_range};
}

static void finish(Guest *guest, Parsed parsed) {
  store_if_wanted(guest, argument(guest, 1), word_size(guest), argument(guest, 0) + parsed.length);
  if (parsed.out_of_range)
    set_errno(guest, ERROR_RANGE);
}

static void return_integer(Guest *guest, uint64_t value, unsigned size) {
  if (size == 8)
    return_int64(guest, value);
  else
    return_int(guest, (int32_t)value);
}

static void convert_integer(Guest *guest, unsigned size, bool is_signed) {
  const Parsed parsed = parse_integer(number_text(guest, argument(guest, 0)),
                                      int_argument(guest, 2), size, is_signed);
  finish(guest, parsed);
  return_integer(guest, parsed.value, size);
}

static void run_strtol(Guest *guest) {
  convert_integer(guest, guest_abi(guest)->long_size, true);
}

static void run_strtoul(Guest *guest) {
  convert_integer(guest, guest_abi(guest)->long_size, false);
}

static void run_strtoll(Guest *guest) {
  convert_integer(guest, 8, true);
}

static void run_strtoull(Guest *guest) {
  convert_integer(guest, 8, false);
}

static void run_atoll(Guest *guest) {
  return_int64(guest, parse_integer(number_text(guest, argument(guest, 0)), 10, 8, true).value);
}

// The value is that of a float or a double, by `size`.
static Parsed parse_real(const char *text, unsigned size) {
  Parsed parsed = {0};
  char *end = NULL;
  errno = 0;
  if (size == sizeof(float))
    memcpy(&parsed.value, &(float){strtof(text, &end)}, sizeof(float));
  else
    memcpy(&parsed.value, &(double){strtod(text, &end)}, sizeof(double));
  parsed.length = (size_t)(end - text);
  parsed.out_of_range = errno == ERANGE;
  return parsed;
}

static void convert_real(Guest *guest, unsigned size, void *value) {
  const Parsed parsed = parse_real(number_text(guest, argument(guest, 0)), size);
  finish(guest, parsed);
  memcpy(value, &parsed.value, size);
}

static void run_strtof(Guest *guest) {
  float value = 0;
  convert_real(guest, sizeof value, &value);
  return_float(guest, value);
}

static void run_strtod(Guest *guest) {
  double value = 0;
  convert_real(guest, sizeof value, &value);
  return_double(guest, value);
}

static void run_atof(Guest *guest) {
  return_double(guest, strtod(number_text(guest, argument(guest, 0)), NULL));
}

static void run_abs(Guest *guest) {
  const uint32_t value = (uint32_t)argument(guest, 0);
  return_int(guest, (int32_t)(value >> 31 ? -value : value));
}

static void run_labs(Guest *guest) {
  const unsigned size =
      strstr(running_name(guest), "labs") == running_name(guest) ? guest_abi(guest)->long_size : 8;
  CallArguments arguments = arguments_from(guest, 0);
  const int64_t value = signed_of_size(next_integer(&arguments, size), size);
  return_integer(guest, value < 0 ? -(uint64_t)value : (uint64_t)value, size);
}

static void run_ffs(Guest *guest) {
  return_int(guest, __builtin_ffs(int_argument(guest, 0)));
}

static void run_htons(Guest *guest) {
  return_int(guest, __builtin_bswap16((uint16_t)argument(guest, 0)));
}

static void run_htonl(Guest *guest) {
  return_int(guest, (int32_t)__builtin_bswap32((uint32_t)argument(guest, 0)));
}

// ---- sscanf

typedef struct Scan {
  Guest *guest;
  const char *start;
  const char *input;
  const char *format;
  CallArguments arguments;
  int32_t assigned;
} Scan;

// How many characters at the start of `field` belong to a set such as "^a-z]".
static size_t match_set(const char **format, const char *field) {
  const bool negated = **format == '^';
  bool members[UINT8_MAX + 1] = {0};
  const uint8_t *const first = (const uint8_t *)*format + negated, *at = first;
  for (; *at && (*at != ']' || at == first); at++) {
    const bool is_range = *at == '-' && at != first && at[1] && at[1] != ']';
    for (unsigned byte = is_range ? at[-1] : *at; byte <= at[is_range]; byte++)
      members[byte] = true;
  }
  *format = (const char *)at + (*at != 0);
  size_t length = 0;
  while (field[length] && members[(uint8_t)field[length]] != negated)
    length++;
  return length;
}

static Parsed parse_field(Scan *scan, char letter, const char *field, unsigned size) {
  if (strchr("aAeEfFgG", letter))
    return parse_real(field, size);
  if (strchr("diuoxXp", letter)) {
    const int base = strchr("xXp", letter) ? 16 : letter == 'o' ? 8 : letter == 'i' ? 0 : 10;
    return parse_integer(field, base, 8, strchr("di", letter));
  }
  if (!strchr("sc[", letter))
    guest_give_up(scan->guest, "scans with a conversion that is not emulated");
  return (Parsed){.length = letter == '['   ? match_set(&scan->format, field)
                            : letter == 's' ? strcspn(field, SPACES)
                                            : strlen(field)};
}

// `format` stands after the percent sign. False if the input does not match.
static bool scan_conversion(Scan *scan) {
  Guest *guest = scan->guest;
  const bool discards = *scan->format == '*';
  scan->format += discards;
  uint64_t width = read_count(&scan->format);
  const char modifier = *scan->format;
  unsigned size = read_length_modifier(guest, &scan->format);
  const char letter = *scan->format;
  if (!letter)
    return false;
  scan->format++;
  const bool is_text = strchr("sc[", letter), is_real = strchr("aAeEfFgG", letter);
  if ((is_text && modifier == 'l') || (is_real && modifier == 'L'))
    guest_give_up(guest, "scans with a conversion that is not emulated");
  size = letter == 'p' ? word_size(guest) : !is_real ? size : modifier == 'l' ? 8 : 4;
  if (!strchr("c[n", letter))
    scan->input += strspn(scan->input, SPACES);
  width = width ? width : letter == 'c' ? 1 : is_text ? INT32_MAX : LONGEST_NUMBER;
  const size_t length = strnlen(scan->input, (size_t)width);
  guest_spend(guest, length);
  const char *field = str_copy_n(guest_scratch(guest), scan->input, length);
  const Parsed parsed = letter == 'n' ? (Parsed){.value = (uint64_t)(scan->input - scan->start)}
                                      : parse_field(scan, letter, field, size);
  if (!parsed.length && letter != 'n')
    return false;
  scan->input += parsed.length;
  if (discards)
    return true;
  const Address to = next_word(&scan->arguments);
  if (letter == 'c')
    cpu_write(guest_cpu(guest), to, field, parsed.length);
  else if (is_text)
    write_text(guest, to, (Bytes){(const uint8_t *)field, parsed.length});
  else
    cpu_store(guest_cpu(guest), to, size, parsed.value);
  scan->assigned += letter != 'n';
  return true;
}

static void scan_text(Guest *guest, unsigned input, unsigned format, CallArguments arguments) {
  Scan scan = {guest, text_argument(guest, input), NULL, text_argument(guest, format), arguments,
               0};
  scan.input = scan.start;
  bool matches = true;
  while (matches && *scan.format) {
    const char wanted = *scan.format++;
    if (wanted == '%' && *scan.format != '%') {
      matches = scan_conversion(&scan);
      continue;
    }
    scan.format += wanted == '%';
    if (strchr(SPACES "%", wanted))
      scan.input += strspn(scan.input, SPACES);
    if (!strchr(SPACES, wanted)) {
      matches = *scan.input == wanted;
      scan.input += matches;
    }
  }
  return_int(guest, !matches && !scan.assigned && !*scan.input ? -1 : scan.assigned);
}

static void run_sscanf(Guest *guest) {
  scan_text(guest, 0, 1, variadic_arguments(guest, 2));
}

static void run_vsscanf(Guest *guest) {
  scan_text(guest, 0, 1, listed_arguments(guest, 2));
}

static void run_common_vsscanf(Guest *guest) {
  scan_text(guest, 1, 3, listed_arguments(guest, 5));
}

#define C23 "{,__,__isoc23_}"

const Model number_models[] = {FUNCTION(C23 "strtol{,_l,_internal}", run_strtol),
                               FUNCTION(C23 "strtoul{,_l,_internal}", run_strtoul),
                               FUNCTION(C23 "strto{ll,ll_l,imax,q} _strtoi64", run_strtoll),
                               FUNCTION(C23 "strto{ull,ull_l,umax,uq} _strtoui64", run_strtoull),
                               FUNCTION("ato{i,l,ll} _atoi64", run_atoll),
                               FUNCTION("{,__}strtof{,_l}", run_strtof),
                               FUNCTION("{,__,__mingw_}strtod{,_l}", run_strtod),
                               FUNCTION("atof", run_atof),
                               FUNCTION("abs", run_abs),
                               FUNCTION("{l,ll,imax}abs", run_labs),
                               FUNCTION("ffs", run_ffs),
                               FUNCTION("{hton,ntoh}s", run_htons),
                               FUNCTION("{hton,ntoh}l", run_htonl),
                               FUNCTION("{,__isoc99_,__isoc23_,__mingw_}sscanf", run_sscanf),
                               FUNCTION("{,__isoc99_,__isoc23_,__mingw_}vsscanf", run_vsscanf),
                               FUNCTION("__stdio_common_vsscanf", run_common_vsscanf),
                               END_OF_MODELS};
