// <ctype.h> and <locale.h>. There is one locale, "C", whose characters are ASCII.
#include "emulator/libc/table.h"

typedef enum CharacterClass {
  CLASS_UPPER,
  CLASS_LOWER,
  CLASS_ALPHA,
  CLASS_DIGIT,
  CLASS_XDIGIT,
  CLASS_SPACE,
  CLASS_PRINT,
  CLASS_GRAPH,
  CLASS_BLANK,
  CLASS_CNTRL,
  CLASS_PUNCT,
  CLASS_ALNUM,
  CLASS_COUNT
} CharacterClass;

// With each C library's bits for it.
static const struct {
  const char *name;
  const char *ranges; // first and last, in pairs
  uint16_t glibc;
  uint32_t apple;
} classes[CLASS_COUNT] = {
    {"upper", "AZ", 0x100, 0x8000},        {"lower", "az", 0x200, 0x1000},
    {"alpha", "AZaz", 0x400, 0x100},       {"digit", "09", 0x800, 0x400},
    {"xdigit", "09AFaf", 0x1000, 0x10000}, {"space", "\t\r  ", 0x2000, 0x4000},
    {"print", " ~", 0x4000, 0x40000},      {"graph", "!~", 0x8000, 0x800},
    {"blank", "\t\t  ", 0x1, 0x20000},     {"cntrl", "\x01\x1f\x7f\x7f", 0x2, 0x200},
    {"punct", "!/:@[`{~", 0x4, 0x2000},    {"alnum", "09AZaz", 0x8, 0}};

static bool is_in_class(int32_t character, size_t kind) {
  for (const char *range = classes[kind].ranges; *range; range += 2)
    if (character >= range[0] && character <= range[1])
      return true;
  return character == 0 && kind == CLASS_CNTRL;
}

static uint32_t class_bits(int32_t character, Format format) {
  uint32_t bits = 0;
  for (size_t i = 0; i < CLASS_COUNT; i++)
    if (is_in_class(character, i))
      bits |= format == FORMAT_MACHO ? classes[i].apple : classes[i].glibc;
  return bits;
}

static int32_t upper(int32_t character) {
  return is_in_class(character, CLASS_LOWER) ? character ^ 0x20 : character;
}

static int32_t lower(int32_t character) {
  return is_in_class(character, CLASS_UPPER) ? character ^ 0x20 : character;
}

// The class whose name is part of `text`, or CLASS_COUNT. Backwards, since "xdigit" has "digit".
static size_t class_named_in(const char *text) {
  for (size_t i = CLASS_COUNT; i-- > 0;)
    if (strstr(text, classes[i].name))
      return i;
  return CLASS_COUNT;
}

static void return_membership(Guest *guest, size_t kind) {
  const bool is_member = kind < CLASS_COUNT && is_in_class(int_argument(guest, 0), kind);
  return_int(guest, is_member ? classes[kind].glibc : 0);
}

static void run_is_class(Guest *guest) {
  return_membership(guest, class_named_in(running_name(guest)));
}

static void run_wctype(Guest *guest) {
  return_word(guest, (class_named_in(text_argument(guest, 0)) + 1) % (CLASS_COUNT + 1));
}

static void run_iswctype(Guest *guest) {
  return_membership(guest, (uint32_t)argument(guest, 1) - 1);
}

static void run_isascii(Guest *guest) {
  return_int(guest, (uint32_t)argument(guest, 0) < 0x80);
}

static void run_maskrune(Guest *guest) {
  return_word(guest, class_bits(int_argument(guest, 0), FORMAT_MACHO) & argument(guest, 1));
}

static void run_toupper(Guest *guest) {
  guest_note_folded(guest, int_argument(guest, 0));
  return_int(guest, upper(int_argument(guest, 0)));
}

static void run_tolower(Guest *guest) {
  guest_note_folded(guest, int_argument(guest, 0));
  return_int(guest, lower(int_argument(guest, 0)));
}

// glibc's locale_t has 13 categories, three pointers to tables, and the categories' names. Here the
// tables follow it, each for the characters from -128 to 255.
#define C_LOCALE "_nl_C_locobj"

enum {
  CATEGORIES = 13,
  TABLE_ENTRIES = 384,
  TABLE_ZERO = 128,
  TABLE_SIZE = TABLE_ENTRIES * 4,
  LOCALE_NAME = 240,
  LOCALE_TABLES = 256,
  LOCALE_SIZE = LOCALE_TABLES + 3 * TABLE_SIZE
};

static void fill_locale(const Variable *locale) {
  locale->bytes[LOCALE_NAME] = 'C';
  for (size_t i = 0; i < CATEGORIES; i++)
    variable_point(locale, CATEGORIES + 3 + i, LOCALE_NAME);
  for (size_t table = 0; table < 3; table++) {
    const size_t start = LOCALE_TABLES + table * TABLE_SIZE, size = table ? 4 : 2;
    variable_point(locale, CATEGORIES + table, start + TABLE_ZERO * size);
    for (int32_t i = 0; i < TABLE_ENTRIES; i++) {
      const int32_t character = i < TABLE_ZERO - 1 ? i + TABLE_ZERO : i - TABLE_ZERO;
      const int32_t entries[] = {(int32_t)class_bits(character, FORMAT_ELF), lower(character),
                                 upper(character)};
      memcpy(locale->bytes + start + (size_t)i * size, &entries[table], size);
    }
  }
}

enum {
  RUNE_TABLES = 60,
  RUNE_ENTRIES = 256,
  RUNE_LOCALE_SIZE = 3208
};

static void fill_rune_locale(const Variable *locale) {
  for (int32_t i = 0; i < RUNE_ENTRIES; i++) {
    const int32_t entries[] = {(int32_t)class_bits(i, FORMAT_MACHO), lower(i), upper(i)};
    for (size_t table = 0; table < COUNT_OF(entries); table++)
      memcpy(locale->bytes + RUNE_TABLES + (table * RUNE_ENTRIES + (size_t)i) * 4, &entries[table],
             4);
  }
}

// Microsoft's bits, of which newlib's differ in the highest two.
static uint8_t class_byte(int32_t character, bool is_newlib) {
  static const CharacterClass by_bit[] = {CLASS_UPPER, CLASS_LOWER, CLASS_DIGIT,
                                          CLASS_SPACE, CLASS_PUNCT, CLASS_CNTRL};
  unsigned bits = 0;
  for (unsigned bit = 0; bit < COUNT_OF(by_bit); bit++)
    bits |= (unsigned)is_in_class(character, by_bit[bit]) << bit;
  bits |= is_in_class(character, CLASS_XDIGIT) ? 0x80U >> is_newlib : 0;
  return (uint8_t)(bits | (character == ' ' ? 0x40U << is_newlib : 0));
}

// It starts at the character -1.
static void fill_newlib_classes(const Variable *table) {
  for (int32_t i = 0; i <= INT8_MAX; i++)
    table->bytes[1 + i] = class_byte(i, true);
}

static void run_isctype(Guest *guest) {
  return_int(guest, class_byte(int_argument(guest, 0), false) & int_argument(guest, 1));
}

static void return_table(Guest *guest, unsigned table) {
  return_word(guest, field_address(guest, guest_symbol(guest, C_LOCALE), CATEGORIES + table));
}

static void run_ctype_b_loc(Guest *guest) {
  return_table(guest, 0);
}

static void run_ctype_tolower_loc(Guest *guest) {
  guest_note_case_table(guest);
  return_table(guest, 1);
}

static void run_ctype_toupper_loc(Guest *guest) {
  guest_note_case_table(guest);
  return_table(guest, 2);
}

static void run_current_locale(Guest *guest) {
  return_word(guest, guest_symbol(guest, C_LOCALE));
}

// The name is the second argument.
static bool asks_for_c_locale(Guest *guest) {
  static const char *const names[] = {"", "C", "POSIX", NULL};
  if (!argument(guest, 1) || str_is_any(text_argument(guest, 1), names))
    return true;
  guest_note_assumption(guest, "that no locale is installed");
  set_errno(guest, ERROR_NO_FILE);
  return false;
}

static void run_newlocale(Guest *guest) {
  return_word(guest, asks_for_c_locale(guest) ? guest_symbol(guest, C_LOCALE) : 0);
}

static void run_setlocale(Guest *guest) {
  return_word(guest, asks_for_c_locale(guest) ? constant_text(guest, "C") : 0);
}

// A struct lconv has ten texts, and then numbers of a byte each.
static void run_localeconv(Guest *guest) {
  enum {
    TEXTS = 10,
    NUMBERS = 14
  };
  const Address conventions = guest_private(guest, "lconv", TEXTS * 8 + NUMBERS);
  for (unsigned i = 0; i < TEXTS; i++)
    store_field(guest, conventions, i, constant_text(guest, i ? "" : "."));
  guest_fill(guest, field_address(guest, conventions, TEXTS), INT8_MAX, NUMBERS);
  return_word(guest, conventions);
}

static void run_nl_langinfo(Guest *guest) {
  const bool is_apple = guest_format(guest) == FORMAT_MACHO;
  const int32_t item = int_argument(guest, 0);
  if (item == (is_apple ? 0 : 14))
    return_word(guest, constant_text(guest, is_apple ? "US-ASCII" : "ANSI_X3.4-1968"));
  else if (item == (is_apple ? 50 : 0x10000))
    return_word(guest, constant_text(guest, "."));
  else if (!is_apple && (item == 0x10001 || item == 0x10002)) // how digits are grouped
    return_word(guest, constant_text(guest, ""));
  else
    return_unknown(guest, "the result of nl_langinfo");
}

// With no catalogue, a message stands for itself.
static void run_dgettext(Guest *guest) {
  return_word(guest, argument(guest, 1));
}

const Model locale_models[] = {
    FUNCTION("{,__}is{,w}{upper,lower,alpha,digit,xdigit,space,print,graph,blank,cntrl,punct,"
             "alnum}{,_l}",
             run_is_class),
    FUNCTION("{,__}wctype{,_l}", run_wctype),
    FUNCTION("{,__}iswctype{,_l}", run_iswctype),
    FUNCTION("{,__}isascii", run_isascii),
    FUNCTION("__maskrune{,_l}", run_maskrune),
    FUNCTION("{,__}to{,w}upper{,_l}", run_toupper),
    FUNCTION("{,__}to{,w}lower{,_l}", run_tolower),
    VARIABLE(C_LOCALE, LOCALE_SIZE, fill_locale),
    VARIABLE("_DefaultRuneLocale", RUNE_LOCALE_SIZE, fill_rune_locale),
    MISSING_VARIABLE("_ctype_", 257, fill_newlib_classes),
    FUNCTION("_isctype{,_l}", run_isctype),
    FUNCTION("__ctype_b_loc", run_ctype_b_loc),
    FUNCTION("__ctype_tolower_loc", run_ctype_tolower_loc),
    FUNCTION("__ctype_toupper_loc", run_ctype_toupper_loc),
    FUNCTION("{,__}{use,dup}locale", run_current_locale),
    FUNCTION("{,__}newlocale _create_locale", run_newlocale),
    FUNCTION("{,__}freelocale _free_locale", return_zero),
    FUNCTION("setlocale", run_setlocale),
    FUNCTION("localeconv{,_l}", run_localeconv),
    FUNCTION("{,__}nl_langinfo{,_l}", run_nl_langinfo),
    FUNCTION("__ctype_get_mb_cur_max ___mb_cur_max{,_l,_func}", return_one),
    FUNCTION("gettext textdomain", return_first_argument),
    FUNCTION("{,__}d{,c}gettext bindtextdomain bind_textdomain_codeset", run_dgettext),
    END_OF_MODELS};
