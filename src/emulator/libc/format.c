// The guest's format never reaches the host's printf(): each conversion is taken apart, and only
// the digits of a number are left to the host.
#include "emulator/libc/format.h"

#include "emulator/libc/stream.h"

#include <math.h>

enum {
  MOST_POSITIONS = 64,
  MOST_DECIMALS = 4096
};

typedef struct Conversion {
  unsigned position; // of "%2$s"; 0 if it takes the next argument
  bool left, plus, space, alternate, zeroes;
  bool width_is_argument, precision_is_argument;
  bool is_long, is_long_double;
  uint64_t width;
  int64_t precision; // negative if it has none
  unsigned size;
  char letter;
} Conversion;

typedef union Value {
  uint64_t integer;
  double real;
} Value;

unsigned read_length_modifier(const Guest *guest, const char **format) {
  const unsigned word = word_size(guest);
  const struct {
    const char *text;
    unsigned size;
  } modifiers[] = {{"hh", 1},  {"h", 2},    {"ll", 8},   {"l", guest_abi(guest)->long_size},
                   {"L", 8},   {"q", 8},    {"j", 8},    {"I64", 8},
                   {"I32", 4}, {"z", word}, {"t", word}, {"I", word}};
  for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
    const char *rest = str_after(*format, modifiers[i].text);
    if (rest) {
      *format = rest;
      return modifiers[i].size;
    }
  }
  return 4;
}

uint32_t read_count(const char **format) {
  uint32_t count = 0;
  for (; **format >= '0' && **format <= '9'; ++*format)
    count = count < INT32_MAX / 10 ? count * 10 + (uint32_t)(**format - '0') : INT32_MAX;
  return count;
}

const char *read_identifier(Guest *guest, const char **mangled) {
  const uint32_t count = read_count(mangled);
  const size_t length = strnlen(*mangled, count);
  *mangled += length;
  return str_copy_n(guest_scratch(guest), *mangled - length, length);
}

static bool accept(const char **format, char wanted) {
  const bool found = **format == wanted;
  *format += found;
  return found;
}

// `format` stands after the percent sign.
static Conversion read_conversion(const Guest *guest, const char **format) {
  Conversion conversion = {.precision = -1};
  const char *after_digits = *format;
  const uint32_t position = read_count(&after_digits);
  if (accept(&after_digits, '$')) {
    conversion.position = position;
    *format = after_digits;
  }
  for (; **format && strchr("-+ #0'", **format); ++*format) {
    conversion.left |= **format == '-';
    conversion.plus |= **format == '+';
    conversion.space |= **format == ' ';
    conversion.alternate |= **format == '#';
    conversion.zeroes |= **format == '0';
  }
  conversion.width_is_argument = accept(format, '*');
  conversion.width = read_count(format);
  if (accept(format, '.')) {
    conversion.precision_is_argument = accept(format, '*');
    conversion.precision = read_count(format);
  }
  conversion.is_long = **format == 'l';
  conversion.is_long_double = **format == 'L';
  conversion.size = read_length_modifier(guest, format);
  conversion.letter = **format;
  *format += **format != 0;
  return conversion;
}

static bool is_one_of(const Conversion *conversion, const char *letters) {
  return conversion->letter && strchr(letters, conversion->letter);
}

static Value next_value(const Conversion *conversion, CallArguments *arguments) {
  if (is_one_of(conversion, "aAeEfFgG"))
    return (Value){.real = conversion->is_long_double ? next_long_double(arguments)
                                                      : next_double(arguments)};
  if (is_one_of(conversion, "sSpn"))
    return (Value){.integer = next_word(arguments)};
  if (is_one_of(conversion, "cC"))
    return (Value){.integer = next_integer(arguments, 4)};
  if (is_one_of(conversion, "diouxXb"))
    return (Value){.integer = next_integer(arguments, conversion->size)};
  return (Value){0};
}

// Numbered arguments can be fetched only once the whole format has said what type each has.
static Value value_at_position(Guest *guest, const char *format, CallArguments arguments,
                               unsigned wanted) {
  if (wanted > MOST_POSITIONS)
    guest_give_up(guest, "formats more than %d numbered arguments", MOST_POSITIONS);
  guest_spend(guest, strlen(format));
  Conversion types[MOST_POSITIONS + 1] = {0};
  while ((format = strchr(format, '%'))) {
    format++;
    const Conversion conversion = read_conversion(guest, &format);
    if (conversion.position <= wanted)
      types[conversion.position] = conversion;
  }
  Value value = {0};
  for (unsigned i = 1; i <= wanted; i++)
    value = next_value(&types[i], &arguments);
  return value;
}

static void add_padded(Guest *guest, GuestBuffer *output, const Conversion *conversion,
                       const char *prefix, uint64_t zeroes, Bytes body) {
  const uint64_t length = strlen(prefix) + zeroes + body.size;
  const uint64_t padding = conversion->width > length ? conversion->width - length : 0;
  if (!conversion->left && !conversion->zeroes)
    buffer_repeat(guest, output, ' ', padding);
  buffer_add(guest, output, bytes_of_text(prefix));
  buffer_repeat(guest, output, '0', zeroes + (!conversion->left && conversion->zeroes) * padding);
  buffer_add(guest, output, body);
  if (conversion->left)
    buffer_repeat(guest, output, ' ', padding);
}

static const char *sign_of(const Conversion *conversion, bool negative) {
  return negative ? "-" : conversion->plus ? "+" : conversion->space ? " " : "";
}

static void add_integer(Guest *guest, GuestBuffer *output, Conversion conversion, uint64_t value) {
  const char *prefix = "";
  if (is_one_of(&conversion, "di")) {
    const int64_t number = signed_of_size(value, conversion.size);
    prefix = sign_of(&conversion, number < 0);
    value = number < 0 ? -(uint64_t)number : (uint64_t)number;
  } else if (conversion.letter == 'p' || (conversion.alternate && value)) {
    prefix = is_one_of(&conversion, "xp") ? "0x" : conversion.letter == 'X' ? "0X" : "";
  }
  const unsigned base = is_one_of(&conversion, "xXp") ? 16
                        : conversion.letter == 'o'    ? 8
                        : conversion.letter == 'b'    ? 2
                                                      : 10;
  uint8_t digits[64];
  size_t count = 0;
  for (; value; value /= base)
    digits[sizeof digits - ++count] =
        (uint8_t)(conversion.letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
  uint64_t least = conversion.precision < 0 ? 1 : (uint64_t)conversion.precision;
  if (base == 8 && conversion.alternate && least <= count)
    least = count + 1;
  conversion.zeroes &= conversion.precision < 0;
  add_padded(guest, output, &conversion, prefix, least > count ? least - count : 0,
             (Bytes){digits + sizeof digits - count, count});
}

// regaudit never calls setlocale(), so the host's decimal point is the "C" locale's.
static char *digits_of(Arena *arena, const Conversion *conversion, double value) {
  const int precision = (int)conversion->precision;
  const bool point = conversion->alternate;
  switch (conversion->letter | 0x20) {
  case 'a':
    return str_format(arena, point ? "%#.*a" : "%.*a", precision, value);
  case 'e':
    return str_format(arena, point ? "%#.*e" : "%.*e", precision, value);
  case 'f':
    return str_format(arena, point ? "%#.*f" : "%.*f", precision, value);
  default:
    return str_format(arena, point ? "%#.*g" : "%.*g", precision, value);
  }
}

static void add_real(Guest *guest, GuestBuffer *output, Conversion conversion, double value) {
  if (conversion.precision > MOST_DECIMALS)
    guest_give_up(guest, "formats a number with more than %d decimals", MOST_DECIMALS);
  char *digits = digits_of(guest_scratch(guest), &conversion, fabs(value));
  for (char *at = digits; *at && is_one_of(&conversion, "AEFG"); at++)
    if (*at >= 'a')
      *at = (char)(*at - 0x20);
  conversion.zeroes &= isfinite(value) != 0;
  add_padded(guest, output, &conversion, sign_of(&conversion, signbit(value)), 0,
             bytes_of_text(digits));
}

static Bytes string_value(Guest *guest, const Conversion *conversion, Address address) {
  const uint64_t limit = conversion->precision < 0 ? NO_LIMIT : (uint64_t)conversion->precision;
  if (!address)
    return bytes_of_text(limit < 6 ? "" : "(null)");
  if (conversion->is_long || conversion->letter == 'S')
    return narrowed_text(guest, address, limit);
  return view_text(guest, address, limit);
}

static void add_value(Guest *guest, GuestBuffer *output, Conversion conversion, Value value) {
  const bool is_nil = conversion.letter == 'p' && !value.integer;
  if (is_one_of(&conversion, "diouxXbp") && !is_nil) {
    add_integer(guest, output, conversion, value.integer);
  } else if (is_one_of(&conversion, "aAeEfFgG")) {
    add_real(guest, output, conversion, value.real);
  } else if (conversion.letter == 'n') {
    cpu_store(guest_cpu(guest), value.integer, conversion.size, output->count);
  } else {
    const uint8_t byte = is_one_of(&conversion, "cC") ? (uint8_t)value.integer : '%';
    Bytes text = is_nil ? bytes_of_text("(nil)") : (Bytes){&byte, 1};
    if (is_one_of(&conversion, "sS"))
      text = string_value(guest, &conversion, value.integer);
    else if (conversion.letter == 'm')
      text = bytes_of_text(error_text(guest, load_int(guest, errno_address(guest))));
    conversion.zeroes = false;
    add_padded(guest, output, &conversion, "", 0, text);
  }
}

Bytes format_number(Guest *guest, char type, NumberStyle style, CallArguments *arguments) {
  const char plain = strchr("fde", type) ? 'f' : strchr("silx", type) ? 'd' : 'u';
  const Conversion conversion = {.letter = type == 'P'    ? 'p'
                                           : style.letter ? style.letter
                                                          : plain,
                                 .precision = style.precision,
                                 .plus = style.plus,
                                 .alternate = style.alternate,
                                 .is_long_double = type == 'e',
                                 .size = type == 'b'          ? 1
                                         : strchr("st", type) ? 2
                                         : strchr("ij", type) ? 4
                                         : strchr("lm", type) ? guest_abi(guest)->long_size
                                                              : 8};
  GuestBuffer output = {0};
  add_value(guest, &output, conversion,
            type == 'f' ? (Value){.real = next_float(arguments)}
                        : next_value(&conversion, arguments));
  return buffer_bytes(&output);
}

static void read_stars(Conversion *conversion, CallArguments *arguments) {
  if (conversion->position && (conversion->width_is_argument || conversion->precision_is_argument))
    guest_give_up(arguments->guest, "formats with a width from a numbered argument");
  if (conversion->width_is_argument) {
    const int64_t width = signed_of_size(next_integer(arguments, 4), 4);
    conversion->left |= width < 0;
    conversion->width = (uint64_t)(width < 0 ? -width : width);
  }
  if (conversion->precision_is_argument)
    conversion->precision = signed_of_size(next_integer(arguments, 4), 4);
}

Bytes format_text(Guest *guest, const char *format, CallArguments *arguments) {
  GuestBuffer output = {0};
  for (const char *at = format;;) {
    const size_t plain = strcspn(at, "%");
    buffer_add(guest, &output, (Bytes){(const uint8_t *)at, plain});
    at += plain;
    if (!accept(&at, '%'))
      return buffer_bytes(&output);
    Conversion conversion = read_conversion(guest, &at);
    arguments->met_unknown = false;
    read_stars(&conversion, arguments);
    const Value value = conversion.position
                            ? value_at_position(guest, format, *arguments, conversion.position)
                            : next_value(&conversion, arguments);
    if (arguments->met_unknown)
      buffer_add(guest, &output, bytes_of_text("?"));
    else
      add_value(guest, &output, conversion, value);
  }
}
