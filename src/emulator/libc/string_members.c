// The members of std::string that a C++ library exports, for when it is not at hand.
//
// There are some 250, but most are overloads that differ in how they are given a text. So a model
// stands for a member's name, and reads the parameters off the symbol, as a letter each: `P` for a
// pointer or an iterator, `n` for a size, `c` for a character, `S` for a string and `M` for one
// that is moved from. append(const string &, size_t, size_t) has "Snn".
#include "emulator/libc/format.h"
#include "emulator/libc/string_layout.h"
#include "emulator/libc/table.h"
#include "emulator/libc/text.h"
#include "emulator/libc/type_info.h"

enum {
  MOST_PARAMETERS = 8
};

typedef struct Method {
  Guest *guest;
  GuestString self;
  const char *name;
  char parameters[MOST_PARAMETERS + 1];
  unsigned first; // the number of the first parameter's argument
  Address temporary;
} Method;

#define GNU "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"
#define LLVM "St3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE"

// Steps over one parameter, and gives its letters. Of what is not listed, nothing more is needed.
static const char *read_parameter(const char **at, StringLayout layout) {
  const char *const string = layout == LAYOUT_GNU    ? "RKS4_"
                             : layout >= LAYOUT_LLVM ? "RKS5_"
                                                     : "RKSs";
  const char *const forms[][2] = {{"PKc", "P"},
                                  {"Pc", "P"},
                                  {"c", "c"},
                                  {"m", "n"},
                                  {"j", "n"},
                                  {"y", "n"},
                                  {"Rm", "n"},
                                  {"Rj", "n"},
                                  {"Ry", "n"},
                                  {string, "S"},
                                  {"RS4_", "S"},
                                  {"RSs", "S"},
                                  {"OS4_", "M"},
                                  {"OSs", "M"},
                                  {"St16initializer_listIcE", "Pn"},
                                  {"NS4_12__sv_wrapperE", "Pn"},
                                  {"NSs12__sv_wrapperE", "Pn"}};
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    if (str_starts_with(*at, forms[i][0])) {
      *at += strlen(forms[i][0]);
      return forms[i][1];
    }
  // An iterator, or a repetition of a type before it.
  const char *end = **at == 'N' ? strstr(*at, "EE") : **at == 'S' ? strchr(*at, '_') : NULL;
  if (!end || (*at)[1] == 't')
    return NULL;
  *at = end + 1 + (**at == 'N');
  return "P";
}

static Method running_method(Guest *guest) {
  Method method = {.guest = guest, .self = string_at(guest, 0), .first = 1};
  const char *at = strchr(running_name(guest), 'S');
  at += strlen(method.self.layout == LAYOUT_GNU    ? GNU
               : method.self.layout >= LAYOUT_LLVM ? LLVM
                                                   : "Ss");
  method.name = read_identifier(guest, &at);
  at += *method.name ? 0 : 2; // a constructor or an operator
  size_t count = 0;
  if (!*at)
    give_up_as_missing(guest);
  if (*at++ == 'I') // every template takes a range
    memcpy(method.parameters, "PPP", str_equal(method.name, "insert") ? 3 : 2);
  else
    for (const char *letters = NULL;
         count + 2 <= MOST_PARAMETERS && (letters = read_parameter(&at, method.self.layout));)
      while (*letters)
        method.parameters[count++] = *letters++;
  method.self.address = argument(guest, 0);
  return method;
}

static uint64_t parameter(const Method *method, unsigned index) {
  return argument(method->guest, method->first + index);
}

static bool is_named(const Method *method, const char *part) {
  return strstr(method->name, part) != NULL;
}

static Span part_of(Guest *guest, Span text, uint64_t position, uint64_t most) {
  if (position > text.size)
    throw_standard(guest, "out_of_range", "basic_string");
  return (Span){text.start + position, most < text.size - position ? most : text.size - position};
}

static Span repeated(Method *method, uint64_t count, uint64_t character) {
  method->temporary = allocate(method->guest, count);
  guest_fill(method->guest, method->temporary, (uint8_t)character, count);
  return (Span){method->temporary, count};
}

// The text that the parameters from `index` on stand for.
static Span given_text(Method *method, unsigned index) {
  Guest *guest = method->guest;
  const char *letters = method->parameters + index;
  const uint64_t first = *letters ? parameter(method, index) : 0;
  const uint64_t second = *letters && letters[1] ? parameter(method, index + 1) : 0;
  switch (*letters) {
  case 'P':
    if (!letters[1])
      return (Span){first, view_text(guest, first, NO_LIMIT).size};
    return (Span){first, letters[1] == 'n' ? second : second - first};
  case 'S':
  case 'M':
    return part_of(guest, string_text(string_at(guest, first)), second,
                   letters[1] && letters[2] ? parameter(method, index + 2) : NO_LIMIT);
  case 'n':
    return repeated(method, first, second);
  case 'c':
    return repeated(method, 1, first);
  default:
    return (Span){0};
  }
}

// The characters that the first two parameters name, or with `count` 1 a place between two.
static Span given_range(const Method *method, unsigned count) {
  const Span text = string_text(method->self);
  const bool are_iterators = method->parameters[0] == 'P';
  const uint64_t first = parameter(method, 0), second = count > 1 ? parameter(method, 1) : 0;
  return part_of(method->guest, text, are_iterators ? first - text.start : first,
                 are_iterators && count > 1 ? second - first : second);
}

// ---- Changing it

static void finish(const Method *method) {
  guest_free(method->guest, method->temporary);
  const Address source = method->parameters[0] == 'M' ? parameter(method, 0) : 0;
  if (source && source != method->self.address) {
    string_destroy(string_at(method->guest, source));
    string_construct(string_at(method->guest, source), (Span){0});
  }
  return_word(method->guest, method->self.address);
}

// Those that are given an iterator return one.
static void replace(const Method *method, Span range, Span text) {
  const uint64_t position = range.start - string_text(method->self).start;
  string_replace(method->self, position, range.size, text);
  finish(method);
  if (method->parameters[0] == 'P' && (is_named(method, "insert") || is_named(method, "erase")))
    return_word(method->guest, string_text(method->self).start + position);
}

static Span end_of(GuestString string) {
  const Span text = string_text(string);
  return (Span){text.start + text.size, 0};
}

static void run_construct(Guest *guest) {
  Method method = running_method(guest);
  string_construct(method.self, given_text(&method, 0));
  finish(&method);
}

static void run_destroy(Guest *guest) {
  string_destroy(string_at(guest, argument(guest, 0)));
  return_first_argument(guest);
}

static void run_assign(Guest *guest) {
  Method method = running_method(guest);
  replace(&method, string_text(method.self), given_text(&method, 0));
}

static void run_append(Guest *guest) {
  Method method = running_method(guest);
  replace(&method, end_of(method.self), given_text(&method, 0));
}

static void run_insert(Guest *guest) {
  Method method = running_method(guest);
  replace(&method, given_range(&method, 1), given_text(&method, 1));
}

static void run_replace(Guest *guest) {
  Method method = running_method(guest);
  replace(&method, given_range(&method, 2), given_text(&method, 2));
}

static void run_erase(Guest *guest) {
  const Method method = running_method(guest);
  const Span one = {method.parameters[0] ? parameter(&method, 0) : end_of(method.self).start - 1,
                    1};
  replace(&method, strlen(method.parameters) == 2 ? given_range(&method, 2) : one, (Span){0});
}

static void run_resize(Guest *guest) {
  Method method = running_method(guest);
  const Span text = string_text(method.self);
  const uint64_t size = parameter(&method, 0), kept = size < text.size ? size : text.size;
  replace(&method, part_of(guest, text, kept, NO_LIMIT),
          repeated(&method, size - kept, method.parameters[1] ? parameter(&method, 1) : 0));
}

// It also makes a counted string its owner's alone.
static void run_reserve(Guest *guest) {
  const Method method = running_method(guest);
  string_reserve(method.self, method.parameters[0] ? parameter(&method, 0) : 0);
}

static void run_swap(Guest *guest) {
  const GuestString a = string_at(guest, argument(guest, 0)),
                    b = string_at(guest, argument(guest, 1));
  const Span text = string_text(a);
  const Address copy = allocate(guest, text.size);
  guest_copy(guest, copy, text.start, text.size);
  string_replace(a, 0, text.size, string_text(b));
  string_replace(b, 0, string_text(b).size, (Span){copy, text.size});
  guest_free(guest, copy);
}

// ---- Reading it

static void run_text(Guest *guest) {
  return_word(guest, string_text(string_at(guest, argument(guest, 0))).start);
}

static void run_size(Guest *guest) {
  const Method method = running_method(guest);
  const uint64_t size = string_text(method.self).size;
  return_word(guest, is_named(&method, "empty") ? !size : size);
}

static void run_capacity(Guest *guest) {
  const Method method = running_method(guest);
  if (method.parameters[0])
    store_field(guest, method.self.address, 2, parameter(&method, 0));
  else
    return_word(guest, string_capacity(method.self));
}

static void run_max_size(Guest *guest) {
  return_word(guest, unsigned_of_size(UINT64_MAX, word_size(guest)) >> 2);
}

static void run_element(Guest *guest) {
  const Method method = running_method(guest);
  if (!str_starts_with(running_name(guest), "_ZNK"))
    string_reserve(method.self, 0);
  const Span text = string_text(method.self);
  const uint64_t index = method.parameters[0]        ? parameter(&method, 0)
                         : is_named(&method, "end")  ? text.size
                         : is_named(&method, "back") ? text.size - 1
                                                     : 0;
  if (is_named(&method, "at") && index >= text.size)
    throw_standard(guest, "out_of_range", "basic_string");
  return_word(guest, text.start + index);
}

static void run_reverse_iterator(Guest *guest) {
  const Span text = string_text(string_at(guest, argument(guest, result_arguments(guest))));
  store_word(guest, result_address(guest),
             text.start + (strstr(running_name(guest), "rbegin") ? text.size : 0));
  return_word(guest, result_address(guest));
}

static void return_view(Guest *guest, uint64_t size, Address start) {
  if (word_size(guest) == 4 || guest_format(guest) == FORMAT_COFF)
    give_up_as_missing(guest);
  return_pair(guest, size, start);
}

static void run_view(Guest *guest) {
  const Span text = string_text(string_at(guest, argument(guest, 0)));
  return_view(guest, text.size, text.start);
}

static void run_pass_view(Guest *guest) {
  return_view(guest, argument(guest, 0), argument(guest, 1));
}

static void run_substr(Guest *guest) {
  const unsigned self = result_arguments(guest);
  string_construct(string_at(guest, result_address(guest)),
                   part_of(guest, string_text(string_at(guest, argument(guest, self))),
                           argument(guest, self + 1), argument(guest, self + 2)));
  return_word(guest, result_address(guest));
}

static void run_copy_out(Guest *guest) {
  const Span text = part_of(guest, string_text(string_at(guest, argument(guest, 0))),
                            argument(guest, 3), argument(guest, 2));
  guest_copy(guest, argument(guest, 1), text.start, text.size);
  return_word(guest, text.size);
}

static Bytes view_span(Guest *guest, Span text) {
  return view_bytes(guest, text.start, text.size);
}

static void run_compare(Guest *guest) {
  Method method = running_method(guest);
  const bool is_part = method.parameters[0] == 'n';
  const Span own = is_part ? given_range(&method, 2) : string_text(method.self);
  const Span other = given_text(&method, is_part ? 2 : 0);
  return_int(guest, compare_keys(guest, view_span(guest, own), view_span(guest, other)));
}

// The second parameter is where to start, and a third is the size of the first.
static void run_find(Guest *guest) {
  Method method = running_method(guest);
  const bool is_counted = method.parameters[2];
  method.parameters[1] = 0;
  const Span sought =
      is_counted ? (Span){parameter(&method, 0), parameter(&method, 2)} : given_text(&method, 0);
  const Bytes needle = view_span(guest, sought), text = view_span(guest, string_text(method.self));
  const bool is_set = is_named(&method, "_of"), wants_member = !is_named(&method, "not");
  const bool backwards = is_named(&method, "rfind") || is_named(&method, "last");
  const size_t width = is_set ? 1 : needle.size;
  const uint64_t count = width <= text.size ? text.size - width + 1 : 0;
  uint64_t at = backwards && parameter(&method, 1) >= count ? count - 1 : parameter(&method, 1);
  for (; at < count; at += backwards ? UINT64_MAX : 1) {
    guest_spend(guest, 1 + needle.size / 16);
    if (is_set ? (memchr(needle.data, text.data[at], needle.size) != NULL) == wants_member
               : memcmp(text.data + at, needle.data, width) == 0)
      break;
  }
  guest_free(guest, method.temporary);
  return_word(guest, at < count ? at : UINT64_MAX);
}

// ---- What each library's inline members call

// The caller sets the size again.
static void run_mutate(Guest *guest) {
  const bool has_text = string_at(guest, 0).layout == LAYOUT_GNU;
  string_replace(string_at(guest, argument(guest, 0)), argument(guest, 1), argument(guest, 2),
                 (Span){has_text ? argument(guest, 3) : 0, argument(guest, 3U + has_text)});
}

// libc++'s callers have a long string afterwards, of `extra` more than the old capacity.
static void run_grow(Guest *guest) {
  const GuestString string = string_at(guest, argument(guest, 0));
  const uint64_t capacity = argument(guest, 1), extra = argument(guest, 2);
  const bool has_text = strstr(running_name(guest), "replace");
  const Span text = {has_text ? argument(guest, 7) : 0, argument(guest, 6)};
  const Address copy = text.start ? allocate(guest, text.size) : 0;
  guest_copy(guest, copy, text.start, copy ? text.size : 0);
  string_reserve(string, capacity + (extra > capacity ? extra : capacity));
  string_replace(string, argument(guest, 4), argument(guest, 5), (Span){copy, text.size});
  guest_free(guest, copy);
}

static void run_create(Guest *guest) {
  const uint64_t wanted = load_word(guest, argument(guest, 1)), old = argument(guest, 2);
  const uint64_t capacity = wanted > old && wanted < 2 * old ? 2 * old : wanted;
  store_word(guest, argument(guest, 1), capacity);
  return_word(guest, allocate(guest, capacity + 1));
}

static void run_pointer(Guest *guest) {
  if (!str_starts_with(running_name(guest), "_ZNK"))
    store_word(guest, argument(guest, 0), argument(guest, 1));
  return_word(guest, load_word(guest, argument(guest, 0)));
}

static void run_two_words(Guest *guest) {
  store_field(guest, argument(guest, 0), 0, argument(guest, 1));
  store_field(guest, argument(guest, 0), 1, argument(guest, 2));
}

static void run_local_data(Guest *guest) {
  const Address local = field_address(guest, argument(guest, 0), 2);
  return_word(guest, strstr(running_name(guest), "is_local")
                         ? load_word(guest, argument(guest, 0)) == local
                         : local);
}

static void run_set_length(Guest *guest) {
  store_field(guest, argument(guest, 0), 1, argument(guest, 1));
  if (strstr(running_name(guest), "set_length"))
    cpu_store(guest_cpu(guest), load_word(guest, argument(guest, 0)) + argument(guest, 1), 1, 0);
}

static void run_check(Guest *guest) {
  part_of(guest, string_text(string_at(guest, argument(guest, 0))), argument(guest, 1), 0);
  return_word(guest, argument(guest, 1));
}

static void run_limit(Guest *guest) {
  const Method method = running_method(guest);
  return_word(guest, given_range(&method, 2).size);
}

// It is static, and its first parameter is where the text goes.
static void run_copy_characters(Guest *guest) {
  Method method = running_method(guest);
  method.first = 0;
  const Span text = given_text(&method, 1);
  guest_copy(guest, parameter(&method, 0), text.start, text.size);
  guest_free(guest, method.temporary);
}

static void run_construct_counted(Guest *guest) {
  Method method = running_method(guest);
  method.first = 0;
  method.self.address = guest_private(guest, "new string", word_size(guest));
  string_construct(method.self, given_text(&method, 0));
  guest_free(guest, method.temporary);
  return_word(guest, load_word(guest, method.self.address));
}

static void run_create_counted(Guest *guest) {
  return_word(guest, string_allocate_counted(guest, argument(guest, 0)));
}

static void run_dispose_counted(Guest *guest) {
  const Address string = guest_private(guest, "new string", word_size(guest));
  store_word(guest, string, field_address(guest, argument(guest, 0), 3));
  string_destroy(string_at(guest, string));
}

static void run_counted_text(Guest *guest) {
  return_word(guest, field_address(guest, argument(guest, 0), 3));
}

static void run_empty_counted(Guest *guest) {
  return_word(guest, guest_symbol(guest, EMPTY_COUNTED_STRING));
}

static void run_set_counted_length(Guest *guest) {
  store_word(guest, argument(guest, 0), argument(guest, 1));
  cpu_store(guest_cpu(guest), field_address(guest, argument(guest, 0), 3) + argument(guest, 1), 1,
            0);
}

// ---- libc++'s functions on strings

static void run_concatenate(Guest *guest) {
  const GuestString result = string_at(guest, result_address(guest));
  const Address left = argument(guest, result_arguments(guest));
  const Span right = string_text(string_at(guest, argument(guest, result_arguments(guest) + 1)));
  const Span text = {left, view_text(guest, left, NO_LIMIT).size};
  string_construct(result, text);
  string_replace(result, text.size, 0, right);
  return_word(guest, result.address);
}

static void run_to_string(Guest *guest) {
  const char *name = running_name(guest);
  CallArguments arguments = arguments_from(guest, result_arguments(guest));
  string_construct_from(
      string_at(guest, result_address(guest)),
      format_number(guest, name[strlen(name) - 1], (NumberStyle){.precision = -1}, &arguments));
  return_word(guest, result_address(guest));
}

#define MEMBER(names) "_ZN{,K}{" GNU "," LLVM ",Ss}" names "* "

const Model string_models[] = {
    IF_MISSING(
        MEMBER("{C1,C2,6__init,25__init_copy_ctor_external,12_M_construct,18_M_construct_aux_2}"),
        run_construct),
    IF_MISSING(MEMBER("{D1,D2,10_M_dispose,10_M_destroy}"), run_destroy),
    IF_MISSING(MEMBER("{aS,6assign,5clear,17__assign_external}") "_ZN" GNU "9_M_assign*",
               run_assign),
    IF_MISSING(MEMBER("{pL,6append,9_M_append,9push_back}"), run_append),
    IF_MISSING(MEMBER("6insert"), run_insert),
    IF_MISSING(MEMBER("{7replace,10_M_replace,14_M_replace_aux,15_M_replace_safe}"), run_replace),
    IF_MISSING(MEMBER("{5erase,8_M_erase,8pop_back,26__erase_external_with_move}"), run_erase),
    IF_MISSING(MEMBER("6resize"), run_resize),
    IF_MISSING(MEMBER("{7reserve,13shrink_to_fit,12_M_leak_hard,7_M_leak}"), run_reserve),
    IF_MISSING(MEMBER("4swap"), run_swap),
    IF_MISSING(MEMBER("{5c_str,4data}"), run_text),
    IF_MISSING(MEMBER("{4size,6length,5empty}"), run_size),
    IF_MISSING(MEMBER("{8capacity,11_M_capacity}"), run_capacity),
    IF_MISSING(MEMBER("8max_size"), run_max_size),
    IF_MISSING(MEMBER("{ix,2at,5front,4back,5begin,3end,6cbegin,4cend}"), run_element),
    IF_MISSING(MEMBER("{6rbegin,4rend,7crbegin,5crend}"), run_reverse_iterator),
    IF_MISSING(MEMBER("cvSt17basic_string_view"), run_view),
    IF_MISSING(MEMBER("17_S_to_string_view"), run_pass_view),
    IF_MISSING(MEMBER("6substr"), run_substr),
    IF_MISSING(MEMBER("4copy"), run_copy_out),
    IF_MISSING(MEMBER("7compare"), run_compare),
    IF_MISSING(MEMBER("{4find,5rfind,13find_first_of,12find_last_of,17find_first_not_of,"
                      "16find_last_not_of}"),
               run_find),
    IF_MISSING(MEMBER("9_M_mutate"), run_mutate),
    IF_MISSING(MEMBER("{9__grow_by,21__grow_by_and_replace}"), run_grow),
    IF_MISSING(MEMBER("9_M_create"), run_create),
    IF_MISSING(MEMBER("{7_M_data,12_Alloc_hiderC}"), run_pointer),
    IF_MISSING(MEMBER("12__sv_wrapperC"), run_two_words),
    IF_MISSING(MEMBER("{13_M_local_data,11_M_is_local}"), run_local_data),
    IF_MISSING(MEMBER("{13_M_set_length,9_M_length}"), run_set_length),
    IF_MISSING(MEMBER("8_M_check"), run_check),
    IF_MISSING(MEMBER("8_M_limit"), run_limit),
    IF_MISSING(MEMBER("{16_M_get_allocator,13get_allocator,15_M_check_length}"),
               return_first_argument),
    IF_MISSING(
        MEMBER(
            "{7_S_copy,7_S_move,9_S_assign,13_S_copy_chars,7_M_copy,7_M_move}") "_ZNSs9_M_assign*",
        run_copy_characters),
    IF_MISSING("_ZNSs{12_S_construct,18_S_construct_aux_2}*", run_construct_counted),
    IF_MISSING("_ZNSs4_Rep9_S_create*", run_create_counted),
    IF_MISSING("_ZNSs4_Rep10_M_{destroy,dispose}*", run_dispose_counted),
    IF_MISSING("_ZNSs4_Rep10_M_refdataEv", run_counted_text),
    IF_MISSING("_ZNSs{,4_Rep}12_S_empty_repEv", run_empty_counted),
    IF_MISSING("_ZNSs4_Rep26_M_set_length_and_sharable*", run_set_counted_length),
    MISSING_VARIABLE(EMPTY_COUNTED_STRING " _ZNSs4_Rep11_S_terminalE", 32, NULL),
    IF_MISSING(
        "_ZNSt3__1plIcNS_11char_traitsIcEENS_9allocatorIcEEEENS_12basic_stringIT_T0_T1_EEPKS6_"
        "RKS9_",
        run_concatenate),
    IF_MISSING("_ZNSt3__19to_stringE{i,j,l,m,x,y,f,d,e}", run_to_string),
    END_OF_MODELS};
