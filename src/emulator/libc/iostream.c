// Output to std::cout and to string streams, for when the C++ library is not at hand: enough to log
// a line, and to put a name together. Inline code reads the state of a stream and of its buffer, so
// both have the layout of libstdc++ ("GNU") or of libc++.
#include "emulator/libc/format.h"
#include "emulator/libc/string_layout.h"
#include "emulator/libc/table.h"

#include <stdio.h>

#define TRAITS "IcNS_11char_traitsIcEEE"
#define GNU_STRING_ARGUMENTS "IcSt11char_traitsIcESaIcEE"
#define LLVM_STRING_ARGUMENTS "IcNS_11char_traitsIcEENS_9allocatorIcEEE"
#define GNU_IOS "St9basic_iosIcSt11char_traitsIcEE"
#define GNU_BUFFER "St15basic_streambufIcSt11char_traitsIcEE"
#define GNU_STRING_BUFFER "St7__cxx1115basic_stringbuf" GNU_STRING_ARGUMENTS
#define GNU_CTYPE_SYMBOL "_ZSt7ctype_c"
#define MISSING_VIRTUAL "_ZN" GNU_BUFFER "9underflowEv"
#define CONSOLE_SYMBOL "_ZN9__gnu_cxx18stdio_sync_filebufIcSt11char_traitsIcEE6xsputnEPKcl"
#define OLD_STRING_BUFFER "St15basic_stringbuf" GNU_STRING_ARGUMENTS
#define LLVM_BUFFER "St3__115basic_streambuf" TRAITS
#define LLVM_STRING_BUFFER "St3__115basic_stringbuf" LLVM_STRING_ARGUMENTS
#define STRING_BUFFERS "{" GNU_STRING_BUFFER "," OLD_STRING_BUFFER "," LLVM_STRING_BUFFER "}"
#define LLVM_OSTREAM "St3__113basic_ostream" TRAITS
#define STRING_STREAMS(library, arguments) library "{19basic_o,18basic_}stringstream" arguments
#define GNU_STRING_STREAMS STRING_STREAMS("St{7__cxx11,}", GNU_STRING_ARGUMENTS)
#define LLVM_STRING_STREAMS STRING_STREAMS("St3__1", LLVM_STRING_ARGUMENTS)

enum {
  FLAG_BOOLALPHA = 0x1,
  FLAG_DEC = 0x2,
  FLAG_FIXED = 0x4,
  FLAG_HEX = 0x8,
  FLAG_LEFT = 0x20,
  FLAG_OCT = 0x40,
  FLAG_SCIENTIFIC = 0x100,
  FLAG_SHOWBASE = 0x200,
  FLAG_SHOWPOINT = 0x400,
  FLAG_SHOWPOS = 0x800,
  FLAG_SKIPWS = 0x1000,
  FLAG_UPPERCASE = 0x4000,
  DEFAULT_PRECISION = 6,
  VIRTUAL_PUT_TEXT = 12,
  VIRTUAL_OVERFLOW = 13,
  VTABLE_WORDS = 16
};

// Offsets in basic_ios, and in basic_stringbuf.
typedef struct Layout {
  bool is_gnu;
  unsigned flags, precision, width, state, buffer, fill;
  unsigned put_area; // start, next and end
  unsigned string, high_mark, string_buffer_size;
} Layout;

static Layout layout_for(const char *name, unsigned word) {
  const unsigned gnu_base = (unsigned)round_up(3 * word + 12, word) + 22 * word;
  if (strstr(name, "St3__1"))
    return (Layout){false,         word,     2 * word, 3 * word,  4 * word, 4 * word + 8,
                    17 * word + 8, 5 * word, 8 * word, 11 * word, 13 * word};
  return (Layout){true,
                  3 * word,
                  word,
                  2 * word,
                  3 * word + 8,
                  gnu_base + 2 * word,
                  gnu_base + word,
                  4 * word,
                  9 * word,
                  3 * word,
                  strstr(name, "__cxx11") ? 11 * word + 16 : 10 * word};
}

static Layout running_layout(Guest *guest) {
  return layout_for(running_name(guest), word_size(guest));
}

// ---- Buffers

static GuestString string_of_buffer(Guest *guest, Address buffer) {
  return string_at(guest, buffer + running_layout(guest).string);
}

static Span buffer_contents(Guest *guest, Address buffer) {
  const Layout layout = running_layout(guest);
  const Address start = load_word(guest, buffer + layout.put_area);
  const Address next = load_field(guest, buffer + layout.put_area, 1);
  const Address mark = load_word(guest, buffer + layout.high_mark);
  return start ? (Span){start, (next > mark ? next : mark) - start}
               : string_text(string_of_buffer(guest, buffer));
}

// The put area is left full, so that each write comes back here and the string's size stays true.
static void set_position(Guest *guest, Address buffer, uint64_t position) {
  const Layout layout = running_layout(guest);
  const Span text = string_text(string_of_buffer(guest, buffer));
  for (unsigned i = 0; i < 3; i++)
    store_field(guest, buffer + layout.put_area, i, text.start + (i ? position : 0));
  store_word(guest, buffer + layout.high_mark, text.start + text.size);
  if (layout.is_gnu)
    store_field(guest, buffer, 2, text.start + text.size);
}

static void put_in_string(Guest *guest, Address buffer, Span text) {
  const GuestString string = string_of_buffer(guest, buffer);
  const Address area = buffer + running_layout(guest).put_area;
  const uint64_t position = load_field(guest, area, 1) - load_word(guest, area);
  const uint64_t size = buffer_contents(guest, buffer).size;
  string_replace(string, size, string_text(string).size - size, (Span){0});
  string_replace(string, position, text.size < size - position ? text.size : size - position, text);
  set_position(guest, buffer, position + text.size);
}

static void run_string_overflow(Guest *guest) {
  const Address byte = guest_private(guest, "character", 1);
  cpu_store(guest_cpu(guest), byte, 1, argument(guest, 1));
  put_in_string(guest, argument(guest, 0), (Span){byte, int_argument(guest, 1) != -1});
  return_int(guest, 0);
}

static void run_put_text(Guest *guest) {
  const Address buffer = argument(guest, 0), area = buffer + running_layout(guest).put_area;
  uint64_t done = 0;
  for (; done < argument(guest, 2); done++) {
    guest_spend(guest, 1);
    const uint64_t call[] = {buffer, cpu_load(guest_cpu(guest), argument(guest, 1) + done, 1)};
    const Address next = load_field(guest, area, 1);
    if (next < load_field(guest, area, 2)) {
      cpu_store(guest_cpu(guest), next, 1, call[1]);
      store_field(guest, area, 1, next + 1);
    } else if ((int32_t)known_result_of(guest, virtual_function(guest, buffer, VIRTUAL_OVERFLOW),
                                        call, 2) == -1) {
      break;
    }
  }
  return_word(guest, done);
}

static void run_put_on_console(Guest *guest) {
  guest_print(guest, view_bytes(guest, argument(guest, 1), argument(guest, 2)));
  return_word(guest, argument(guest, 2));
}

static void run_synchronize(Guest *guest) {
  set_position(guest, argument(guest, 0), argument(guest, 3));
}

static void run_rewind(Guest *guest) {
  enum {
    MODE_AT_END = 3 // `app` or `ate`
  };
  const Address buffer = argument(guest, 0);
  const uint64_t size = string_text(string_of_buffer(guest, buffer)).size;
  set_position(guest, buffer, argument(guest, 1) & MODE_AT_END ? size : 0);
}

static void run_construct_buffer(Guest *guest) {
  guest_fill(guest, argument(guest, 0), 0, field_address(guest, 0, 8));
  return_first_argument(guest);
}

// The other virtual functions give up, where a null pointer would be taken for the program's death.
static void fill_with_missing(const Variable *vtable, size_t first) {
  for (size_t i = 0; i < VTABLE_WORDS; i++)
    variable_set(vtable, first + i, variable_symbol(vtable, MISSING_VIRTUAL));
}

static void run_missing_virtual(Guest *guest) {
  guest_give_up(guest, "calls a virtual function of a stream, which is not at hand");
}

static void fill_string_buffer_vtable(const Variable *vtable) {
  fill_with_missing(vtable, 2);
  const bool is_gnu = layout_for(vtable->name, vtable->word).is_gnu;
  const char *gnu_overflow = strstr(vtable->name, "__cxx11") ? "_ZN" GNU_STRING_BUFFER "8overflowEi"
                                                             : "_ZN" OLD_STRING_BUFFER
                                                               "8overflowEi";
  variable_set(vtable, 2 + VIRTUAL_PUT_TEXT,
               variable_symbol(vtable, is_gnu ? "_ZN" GNU_BUFFER "6xsputnEPKcl"
                                              : "_ZN" LLVM_BUFFER "6xsputnEPKcl"));
  variable_set(
      vtable, 2 + VIRTUAL_OVERFLOW,
      variable_symbol(vtable, is_gnu ? gnu_overflow : "_ZN" LLVM_STRING_BUFFER "8overflowEi"));
}

// ---- The state of a stream

// Other kinds of stream are constructed by code that is not at hand.
static Address state_of(Guest *guest, Address stream) {
  const Target vtable = guest_target(guest, load_word(guest, stream));
  if (!vtable.object && !vtable.name)
    give_up_as_missing(guest);
  return stream + load_word(guest, load_word(guest, stream) - field_address(guest, 0, 3));
}

static void initialize(Guest *guest, Address ios, Address buffer) {
  const Layout layout = running_layout(guest);
  store_int(guest, ios + layout.flags, FLAG_DEC | FLAG_SKIPWS);
  store_word(guest, ios + layout.precision, DEFAULT_PRECISION);
  store_word(guest, ios + layout.width, 0);
  store_int(guest, ios + layout.state, !buffer);
  store_word(guest, ios + layout.buffer, buffer);
  if (layout.is_gnu) {
    store_int(guest, ios + layout.fill, 0x100 | ' ');
    store_field(guest, ios + layout.buffer, 1, guest_symbol(guest, GNU_CTYPE_SYMBOL));
  }
}

static void run_initialize(Guest *guest) {
  initialize(guest, argument(guest, 0), argument(guest, 1));
}

static void run_clear(Guest *guest) {
  store_int(guest, argument(guest, 0) + running_layout(guest).state, int_argument(guest, 1));
}

static void run_test_state(Guest *guest) {
  const int32_t state = load_int(guest, argument(guest, 0) + running_layout(guest).state);
  const char *name = running_name(guest);
  const bool asks_for_failure = strstr(name, "4failEv") || strstr(name, "ntEv");
  return_int(guest, strstr(name, "rdstate") ? state : (state != 0) == asks_for_failure);
}

static void run_fill(Guest *guest) {
  const Address fill = argument(guest, 0) + running_layout(guest).fill;
  const uint64_t old = cpu_load(guest_cpu(guest), fill, 1);
  if (str_ends_with(running_name(guest), "Ec"))
    cpu_store(guest_cpu(guest), fill, 1, argument(guest, 1));
  return_word(guest, old);
}

static void run_sentry(Guest *guest) {
  const Address state = state_of(guest, argument(guest, 1)) + running_layout(guest).state;
  store_field(guest, argument(guest, 0), 0, !load_int(guest, state));
  store_field(guest, argument(guest, 0), 1, argument(guest, 1));
  return_first_argument(guest);
}

// Inline code looks a character up in a table, once a flag says that it is filled.
static void fill_gnu_ctype(const Variable *facet) {
  uint8_t *flag = facet->bytes + (size_t)7 * facet->word;
  *flag = 1;
  for (unsigned i = 0; i <= UINT8_MAX; i++)
    flag[1 + i] = (uint8_t)i;
}

static void run_classic_locale(Guest *guest) {
  return_word(guest, guest_private(guest, "classic locale", word_size(guest)));
}

static void run_second_argument(Guest *guest) {
  return_word(guest, argument(guest, 1));
}

// Of libc++'s ctype<char>, only the virtual function that widens a character is here.
static void run_use_facet(Guest *guest) {
  enum {
    VIRTUAL_WIDEN = 7
  };
  const char *id = guest_target(guest, argument(guest, 1)).name;
  if (!id || !str_ends_with(id, "5ctypeIcE2idE"))
    give_up_as_missing(guest);
  const Address facet = guest_private(guest, "ctype facet", field_address(guest, 0, VTABLE_WORDS));
  guest_forget(guest, facet, field_address(guest, 0, VTABLE_WORDS),
               "std::ctype, which is not at hand");
  store_word(guest, facet, facet);
  store_field(guest, facet, VIRTUAL_WIDEN, guest_symbol(guest, "_ZNKSt3__15ctypeIcE8do_widenEc"));
  return_word(guest, facet);
}

// The stream, its state, and at the end its buffer and what serves both as a vtable.
enum {
  CONSOLE_BUFFER = 40, // words
  CONSOLE_VTABLE = CONSOLE_BUFFER + 12,
  CONSOLE_SIZE = (CONSOLE_VTABLE + VTABLE_WORDS) * 8
};

static void fill_console(const Variable *stream) {
  const unsigned word = stream->word;
  const Layout layout = layout_for(stream->name, word);
  fill_with_missing(stream, CONSOLE_VTABLE);
  variable_point(stream, 0, (size_t)CONSOLE_VTABLE * word);
  variable_set(stream, CONSOLE_VTABLE - 3, word);
  variable_set(stream, 1 + layout.flags / word, FLAG_DEC | FLAG_SKIPWS);
  variable_set(stream, 1 + layout.precision / word, DEFAULT_PRECISION);
  variable_set(stream, 1 + layout.fill / word, layout.is_gnu ? 0x100 | ' ' : ' ');
  variable_point(stream, 1 + layout.buffer / word, (size_t)CONSOLE_BUFFER * word);
  if (layout.is_gnu)
    variable_set(stream, 2 + layout.buffer / word, variable_symbol(stream, GNU_CTYPE_SYMBOL));
  variable_point(stream, CONSOLE_BUFFER, (size_t)CONSOLE_VTABLE * word);
  variable_set(stream, CONSOLE_VTABLE + VIRTUAL_PUT_TEXT, variable_symbol(stream, CONSOLE_SYMBOL));
}

// ---- String streams. An ostringstream has a pointer before its buffer, and a stringstream three.

static unsigned words_before_buffer(const char *name) {
  return strstr(name, "18basic_stringstream") ? 3 : 1;
}

// Each base class has five words of the vtable, of which the first is the offset to the state.
static void fill_stream_vtable(const Variable *vtable) {
  const unsigned size = layout_for(vtable->name, vtable->word).string_buffer_size;
  const char *name = vtable->name + strlen("_ZTV");
  const bool is_nested = *name == 'N';
  char destructor[128];
  snprintf(destructor, sizeof destructor, "_ZN%.*sD0Ev", (int)strlen(name) - 2 * is_nested,
           name + is_nested);
  fill_with_missing(vtable, 3);
  variable_set(vtable, 4, variable_symbol(vtable, destructor));
  variable_set(vtable, 0, words_before_buffer(vtable->name) * vtable->word + size);
  variable_set(vtable, 5, vtable->word + size);
}

// The vtables for while a base class is constructed. Those of an ostream that is not first differ.
static void fill_vtable_table(const Variable *table) {
  char name[128];
  snprintf(name, sizeof name, "_ZTV%s", table->name + strlen("_ZTT"));
  for (unsigned i = 0; i < 10; i++)
    variable_set(table, i, variable_symbol(table, name) + (uint64_t)(i <= 2 ? 3 : 8) * table->word);
}

static void run_construct_stream(Guest *guest) {
  const char *name = running_name(guest);
  const Address stream = argument(guest, 0);
  const Address buffer = field_address(guest, stream, words_before_buffer(name));
  const int length = (int)(strstr(name, "C1E") - (name + strlen("_Z")));
  const Address vtable = guest_symbol(
      guest, str_format(guest_scratch(guest), "_ZTV%.*sE", length, name + strlen("_Z")));
  guest_fill(guest, stream, 0, buffer - stream + running_layout(guest).string_buffer_size);
  store_word(guest, buffer - word_size(guest), field_address(guest, vtable, 8));
  store_word(guest, stream, field_address(guest, vtable, 3));
  const char *buffer_vtable =
      strstr(name, "__cxx11") ? "_ZTVN" GNU_STRING_BUFFER "E" : "_ZTV" OLD_STRING_BUFFER;
  store_word(guest, buffer, field_address(guest, guest_symbol(guest, buffer_vtable), 2));
  string_construct(string_of_buffer(guest, buffer), (Span){0});
  initialize(guest, state_of(guest, stream), buffer);
  return_first_argument(guest);
}

static Address own_buffer(Guest *guest, unsigned index) {
  const char *name = running_name(guest);
  return field_address(guest, argument(guest, index),
                       strstr(name, "stringbuf") ? 0 : words_before_buffer(name));
}

static void run_destroy_stream(Guest *guest) {
  string_destroy(string_of_buffer(guest, own_buffer(guest, 0)));
  if (str_ends_with(running_name(guest), "D0Ev"))
    guest_free(guest, argument(guest, 0));
  return_first_argument(guest);
}

static void run_get_string(Guest *guest) {
  string_construct(string_at(guest, result_address(guest)),
                   buffer_contents(guest, own_buffer(guest, result_arguments(guest))));
  return_word(guest, result_address(guest));
}

static void run_set_string(Guest *guest) {
  const GuestString string = string_of_buffer(guest, own_buffer(guest, 0));
  string_replace(string, 0, string_text(string).size,
                 string_text(string_at(guest, argument(guest, 1))));
  set_position(guest, own_buffer(guest, 0), 0);
}

// ---- Writing. The stream is the first argument, and the result.

static void put(Guest *guest, Bytes text) {
  const Address ios = state_of(guest, argument(guest, 0));
  const Layout layout = running_layout(guest);
  if (!load_int(guest, ios + layout.state)) {
    const uint64_t call[] = {load_word(guest, ios + layout.buffer), allocate_text(guest, text),
                             text.size};
    guest_call(guest, virtual_function(guest, call[0], VIRTUAL_PUT_TEXT), call, 3);
    guest_free(guest, call[1]);
  }
  return_first_argument(guest);
}

static void put_padded(Guest *guest, Bytes text) {
  const Address ios = state_of(guest, argument(guest, 0));
  const Layout layout = running_layout(guest);
  const int32_t width = load_int(guest, ios + layout.width),
                fill = load_int(guest, ios + layout.fill);
  const uint64_t padding =
      width > 0 && (uint64_t)width > text.size ? (uint64_t)width - text.size : 0;
  const bool is_left = load_int(guest, ios + layout.flags) & FLAG_LEFT;
  const uint8_t filler = fill == -1 ? ' ' : (uint8_t)fill;
  GuestBuffer all = {0};
  buffer_repeat(guest, &all, filler, is_left ? 0 : padding);
  buffer_add(guest, &all, text);
  buffer_repeat(guest, &all, filler, is_left ? padding : 0);
  store_word(guest, ios + layout.width, 0);
  put(guest, buffer_bytes(&all));
}

static void run_write(Guest *guest) {
  put(guest, view_bytes(guest, argument(guest, 1), argument(guest, 2)));
}

static void run_put(Guest *guest) {
  put(guest, (Bytes){&(uint8_t){(uint8_t)argument(guest, 1)}, 1});
}

static void run_end_line(Guest *guest) {
  put(guest, bytes_of_text("\n"));
}

static void run_insert_counted(Guest *guest) {
  put_padded(guest, view_bytes(guest, argument(guest, 1), argument(guest, 2)));
}

static void run_insert_text(Guest *guest) {
  put_padded(guest, argument(guest, 1) ? view_text(guest, argument(guest, 1), NO_LIMIT)
                                       : bytes_of_text(""));
}

static void run_insert_character(Guest *guest) {
  put_padded(guest, (Bytes){&(uint8_t){(uint8_t)argument(guest, 1)}, 1});
}

static void run_insert_string(Guest *guest) {
  const Span text = string_text(string_at(guest, argument(guest, 1)));
  put_padded(guest, view_bytes(guest, text.start, text.size));
}

// printf's letter, or 0 for a decimal integer.
static char letter_for(bool is_real, int32_t flags) {
  const char *letters = flags & FLAG_UPPERCASE ? "fEGX" : "fegx";
  if (is_real)
    return letters[flags & FLAG_FIXED ? 0 : flags & FLAG_SCIENTIFIC ? 1 : 2];
  return flags & FLAG_HEX ? letters[3] : flags & FLAG_OCT ? 'o' : 0;
}

static void run_insert_number(Guest *guest) {
  const char *name = running_name(guest), *instance = strstr(name, "_M_insertI");
  const char type = strstr(name, "PKv") ? 'P'
                    : instance          ? instance[strlen("_M_insertI")]
                                        : name[strlen(name) - 1];
  const Address ios = state_of(guest, argument(guest, 0));
  const int32_t flags = load_int(guest, ios + running_layout(guest).flags);
  const bool is_real = strchr("fde", type);
  if (type == 'b' && flags & FLAG_BOOLALPHA) {
    put_padded(guest, bytes_of_text((uint8_t)argument(guest, 1) ? "true" : "false"));
    return;
  }
  const NumberStyle style = {
      .letter = letter_for(is_real, flags),
      .precision = is_real ? load_int(guest, ios + running_layout(guest).precision) : -1,
      .plus = flags & FLAG_SHOWPOS,
      .alternate = flags & (is_real ? FLAG_SHOWPOINT : FLAG_SHOWBASE)};
  CallArguments arguments = arguments_from(guest, 1);
  put_padded(guest, format_number(guest, type, style, &arguments));
}

static void run_manipulate_stream(Guest *guest) {
  continue_in(guest, argument(guest, 1));
}

static void run_manipulate_state(Guest *guest) {
  guest_call(guest, argument(guest, 1), &(Address){state_of(guest, argument(guest, 0))}, 1);
  return_first_argument(guest);
}

static void run_set_property(Guest *guest) {
  const Address ios = state_of(guest, argument(guest, 0));
  const Layout layout = running_layout(guest);
  if (strstr(running_name(guest), "Setfill"))
    cpu_store(guest_cpu(guest), ios + layout.fill, 1, argument(guest, 1));
  else
    store_word(guest, ios + (strstr(running_name(guest), "Setw") ? layout.width : layout.precision),
               (uint64_t)(int64_t)int_argument(guest, 1));
  return_first_argument(guest);
}

#define OSTREAM "_ZN{So," LLVM_OSTREAM "}"
#define GNU_INSERTER "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_"
#define GNU_TEMPLATE "IcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_"

const Model iostream_models[] = {
    MISSING_VARIABLE("_ZSt4{cout,cerr,clog} _ZNSt3__14{cout,cerr,clog}E", CONSOLE_SIZE,
                     fill_console),
    MISSING_VARIABLE(GNU_CTYPE_SYMBOL, 1024, fill_gnu_ctype),
    MISSING_VARIABLE("_ZTVN" STRING_BUFFERS "E _ZTV" OLD_STRING_BUFFER, 256,
                     fill_string_buffer_vtable),
    MISSING_VARIABLE("_ZTV{N,}" GNU_STRING_STREAMS "{E,} _ZTVN" LLVM_STRING_STREAMS "E", 256,
                     fill_stream_vtable),
    MISSING_VARIABLE("_ZTT{N,}" GNU_STRING_STREAMS "{E,} _ZTTN" LLVM_STRING_STREAMS "E", 256,
                     fill_vtable_table),
    IF_MISSING(CONSOLE_SYMBOL, run_put_on_console),
    IF_MISSING("_ZN{" GNU_BUFFER "," LLVM_BUFFER "}6xsputnEPKc{l,i,x}", run_put_text),
    IF_MISSING("_ZN" STRING_BUFFERS "8overflowEi", run_string_overflow),
    IF_MISSING("_ZN" STRING_BUFFERS "7_M_sync*", run_synchronize),
    IF_MISSING("_ZN" STRING_BUFFERS "17_M_stringbuf_init*", run_rewind),
    IF_MISSING("_ZN{" GNU_BUFFER "," LLVM_BUFFER "}C2Ev", run_construct_buffer),
    IF_MISSING("_ZN" GNU_IOS "4init* _ZNSt3__18ios_base4initEPv", run_initialize),
    IF_MISSING("_ZN" GNU_IOS "5clear* _ZNSt3__18ios_base5clearEj", run_clear),
    IF_MISSING("_ZNK" GNU_IOS "{7rdstate,4good,4fail,nt,cvb}Ev", run_test_state),
    IF_MISSING("_ZNK" GNU_IOS "4fillEv _ZN" GNU_IOS "4fillEc", run_fill),
    IF_MISSING(OSTREAM "6sentryC*", run_sentry),
    IF_MISSING("_ZNKSt3__15ctypeIcE8do_widenEc _ZNK" GNU_IOS "5widenEc", run_second_argument),
    IF_MISSING("_ZNKSt3__16locale9use_facetERNS0_2idE", run_use_facet),
    IF_MISSING("_ZN" GNU_STRING_STREAMS "C1E{v,St13_Ios_Openmode}", run_construct_stream),
    IF_MISSING("_ZN" GNU_STRING_STREAMS "D{0,1}Ev _ZN" LLVM_STRING_STREAMS "D{0,1}Ev",
               run_destroy_stream),
    IF_MISSING(MISSING_VIRTUAL, run_missing_virtual),
    IF_MISSING("_ZNSt{,3__1}6locale7classicEv", run_classic_locale),
    IF_MISSING("_ZN" GNU_IOS "5imbueERKSt6locale", do_nothing),
    IF_MISSING("_ZN{K,KR,O}" GNU_STRING_STREAMS "3strEv _ZN{K,KR,O}" STRING_BUFFERS "3strEv",
               run_get_string),
    IF_MISSING("_ZN" GNU_STRING_STREAMS "3strE{RK,O}* _ZN" STRING_BUFFERS "3strE{RK,O}*",
               run_set_string),
    IF_MISSING(OSTREAM "5writeEPKc*", run_write),
    IF_MISSING(OSTREAM "3putEc", run_put),
    IF_MISSING("_ZSt4endl" GNU_TEMPLATE, run_end_line),
    IF_MISSING("_ZSt16__ostream_insert" GNU_TEMPLATE "*", run_insert_counted),
    IF_MISSING(GNU_INSERTER "PK{c,a,h}", run_insert_text),
    IF_MISSING(GNU_INSERTER "{c,a,h}", run_insert_character),
    IF_MISSING("_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostreamIT_T0_ES7_RK*",
               run_insert_string),
    IF_MISSING(OSTREAM "lsE{b,s,t,i,j,l,m,x,y,f,d,e,PKv} _ZNSo9_M_insertI*", run_insert_number),
    IF_MISSING("_ZNSolsEPFRSoS_E", run_manipulate_stream),
    IF_MISSING("_ZNSolsEPFRSt8ios_baseS0_E", run_manipulate_state),
    IF_MISSING("_ZStls" GNU_TEMPLATE "St{5_Setw,13_Setprecision,8_SetfillIS3_E}", run_set_property),
    IF_MISSING(OSTREAM
               "{5flushEv,6sentryD1Ev,6sentryD2Ev,D2Ev} _ZSt5flush" GNU_TEMPLATE
               " _ZNSt{,3__1}6locale{C1Ev,C1ERKS_,C1ERKS0_,D1Ev} _ZNSt{,3__1}8ios_base{C,D}2Ev "
               "_ZNKSt3__18ios_base6getlocEv _ZN{" GNU_BUFFER "," LLVM_BUFFER "," GNU_IOS "}D2Ev "
               "_ZNSt3__1{9basic_ios,14basic_iostream}" TRAITS "D2Ev _ZNSdD2Ev",
               return_first_argument),
    END_OF_MODELS};
