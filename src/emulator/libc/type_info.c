// A type_info is a vtable pointer, a name, and for a class its bases. Which of the ABI's classes it
// is an object of, the name of its vtable tells.
#include "emulator/libc/type_info.h"

#include "emulator/libc/exception.h"
#include "emulator/libc/format.h"
#include "emulator/libc/string_layout.h"
#include "emulator/libc/table.h"

#include <stdio.h>

enum {
  TYPE_NAME = 1,
  TYPE_BASE = 2,    // of a class with one base
  TYPE_POINTEE = 3, // of a pointer
  TYPE_WORDS = 4,
  VTABLE_HEADER = 2, // words: the offset to the whole object, and its type
  VIRTUAL_WHAT = 2,
  EXCEPTION_MESSAGE = 1,
  BASE_IS_VIRTUAL = 1,
  BASE_IS_PUBLIC = 2
};

#define KIND(name) "_ZTVN10__cxxabiv1" name "_type_infoE"
#define PLAIN_CLASS KIND("17__class")
#define SINGLE_BASE KIND("20__si_class")
#define MANY_BASES KIND("21__vmi_class")
#define POINTER KIND("19__pointer")
#define FUNDAMENTAL KIND("23__fundamental")

static Address dynamic_type(Guest *guest, Address object) {
  return load_word(guest, load_word(guest, object) - word_size(guest));
}

// Where the vtable has no symbol, it still has a type_info of its own.
static const char *class_of(Guest *guest, Address type) {
  const char *symbol = guest_target(guest, load_word(guest, type)).name;
  const char *name = symbol ? str_after(symbol, "_ZTV") : NULL;
  return name ? name : type_name(guest, dynamic_type(guest, type));
}

// libstdc++ derives a class of its own from one of the ABI's, for the failures of streams.
static bool is_of_kind(Guest *guest, Address type, const char *kind) {
  const char *name = class_of(guest, type);
  return str_equal(name, kind + strlen("_ZTV")) ||
         (str_equal(name, "St19__iosfail_type_info") && str_equal(kind, SINGLE_BASE));
}

// Apple marks a name in the highest bit.
const char *type_name(Guest *guest, Address type) {
  return read_text(guest, load_field(guest, type, TYPE_NAME) & INT64_MAX);
}

// A star marks a type that is local to its file.
static bool is_same_type(Guest *guest, Address a, Address b) {
  if (a == b)
    return true;
  const char *name = type_name(guest, a);
  return *name != '*' && str_equal(name, type_name(guest, b));
}

typedef struct Subobject {
  Address type;
  Address address;
} Subobject;

typedef VEC(Subobject) Subobjects;

static int64_t load_offset(Guest *guest, Address address) {
  return signed_of_size(load_word(guest, address), word_size(guest));
}

static void add_public_bases(Guest *guest, Subobjects *all, Subobject derived) {
  const Address rest = field_address(guest, derived.type, TYPE_BASE);
  if (is_of_kind(guest, derived.type, SINGLE_BASE))
    VEC_PUSH(guest_scratch(guest), all, (Subobject){load_word(guest, rest), derived.address});
  if (!is_of_kind(guest, derived.type, MANY_BASES))
    return;
  for (int32_t i = 0; i < load_int(guest, rest + 4); i++) {
    const Address base = field_address(guest, rest + 8, 2 * (uint64_t)i);
    const int64_t flags = load_offset(guest, field_address(guest, base, 1));
    int64_t offset = derived.address ? flags >> 8 : 0;
    if (derived.address && flags & BASE_IS_VIRTUAL)
      offset = load_offset(guest, load_word(guest, derived.address) + (uint64_t)offset);
    guest_spend(guest, 8);
    if (flags & BASE_IS_PUBLIC)
      VEC_PUSH(guest_scratch(guest), all,
               (Subobject){load_word(guest, base), derived.address + (uint64_t)offset});
  }
}

// The object itself and its public bases, direct or not.
static Subobjects subobjects_of(Guest *guest, Subobject whole) {
  Subobjects all = {0};
  VEC_PUSH(guest_scratch(guest), &all, whole);
  for (size_t i = 0; i < all.count; i++)
    add_public_bases(guest, &all, all.items[i]);
  return all;
}

bool type_is_caught_as(Guest *guest, Address type, Address wanted, Address *object) {
  Subobject thrown = {type, *object};
  if (is_of_kind(guest, type, POINTER) && is_of_kind(guest, wanted, POINTER)) {
    const int32_t lost_qualifiers = load_int(guest, field_address(guest, type, TYPE_BASE)) &
                                    ~load_int(guest, field_address(guest, wanted, TYPE_BASE));
    if (lost_qualifiers)
      return false;
    thrown = (Subobject){load_field(guest, type, TYPE_POINTEE), load_word(guest, *object)};
    wanted = load_field(guest, wanted, TYPE_POINTEE);
    wanted = str_equal(type_name(guest, wanted), "v") ? thrown.type : wanted;
  }
  const Subobjects all = subobjects_of(guest, thrown);
  VEC_EACH (part, &all)
    if (is_same_type(guest, part->type, wanted)) {
      *object = part->address;
      return true;
    }
  return false;
}

// Of several bases of the wanted class, the one around the source is the nearest below it.
static void run_dynamic_cast(Guest *guest) {
  const Address source = argument(guest, 0);
  const Address header = load_word(guest, source) - field_address(guest, 0, VTABLE_HEADER);
  const Subobjects all =
      subobjects_of(guest, (Subobject){load_field(guest, header, 1),
                                       source + (uint64_t)load_offset(guest, header)});
  Address found = 0;
  VEC_EACH (part, &all)
    if (is_same_type(guest, part->type, argument(guest, 2)) &&
        (!found || source - part->address < source - found))
      found = part->address;
  return_word(guest, found);
}

const char *exception_message(Guest *guest, Address type, Address object) {
  const Subobjects all = subobjects_of(guest, (Subobject){type, object});
  VEC_EACH (part, &all)
    if (str_equal(type_name(guest, part->type), "St9exception"))
      return read_text(guest,
                       known_result_of(guest, virtual_function(guest, part->address, VIRTUAL_WHAT),
                                       &part->address, 1));
  return NULL;
}

// ---- What the C++ library defines

#define LOGIC_ERRORS "16invalid_argument,12domain_error,12length_error,12out_of_range"
#define RUNTIME_ERRORS "11range_error,14overflow_error,15underflow_error,12system_error"
#define WITH_MESSAGE "11logic_error,13runtime_error," LOGIC_ERRORS "," RUNTIME_ERRORS
#define WITHOUT_MESSAGE                                                                            \
  "9exception,9bad_alloc,20bad_array_new_length,8bad_cast,10bad_typeid,17bad_function_call"
#define EXCEPTIONS "{" WITH_MESSAGE "," WITHOUT_MESSAGE "}"

// `name` is one of EXCEPTIONS. NULL for std::exception.
static const char *base_of(const char *name) {
  if (strstr(LOGIC_ERRORS, name))
    return "_ZTISt11logic_error";
  if (strstr(RUNTIME_ERRORS, name))
    return "_ZTISt13runtime_error";
  if (strstr(name, "new_length"))
    return "_ZTISt9bad_alloc";
  return str_equal(name, "9exception") ? NULL : "_ZTISt9exception";
}

static void fill_type(const Variable *type, const char *kind) {
  const char *name = type->name + strlen("_ZTI");
  variable_set(type, 0, variable_symbol(type, kind) + (uint64_t)VTABLE_HEADER * type->word);
  variable_point(type, TYPE_NAME, (size_t)TYPE_WORDS * type->word);
  memcpy(type->bytes + (size_t)TYPE_WORDS * type->word, name, strlen(name) + 1);
}

static void fill_exception_type(const Variable *type) {
  const char *base = base_of(type->name + strlen("_ZTISt"));
  fill_type(type, base ? SINGLE_BASE : PLAIN_CLASS);
  variable_set(type, TYPE_BASE, base ? variable_symbol(type, base) : 0);
}

static void fill_fundamental_type(const Variable *type) {
  const char *pointee = str_after(type->name, "_ZTIP");
  fill_type(type, pointee ? POINTER : FUNDAMENTAL);
  if (!pointee)
    return;
  char name[16];
  snprintf(name, sizeof name, "_ZTI%s", pointee + (*pointee == 'K'));
  variable_set(type, TYPE_BASE, *pointee == 'K');
  variable_set(type, TYPE_POINTEE, variable_symbol(type, name));
}

static void fill_exception_vtable(const Variable *vtable) {
  const char *name = vtable->name + strlen("_ZTVSt");
  char type[64];
  snprintf(type, sizeof type, "_ZTISt%s", name);
  const char *const entries[] = {type, "_ZNSt9exceptionD1Ev", "_ZNSt9exceptionD0Ev",
                                 strstr(WITH_MESSAGE, name) ? "_ZNKSt13runtime_error4whatEv"
                                                            : "_ZNKSt9exception4whatEv"};
  for (size_t i = 0; i < COUNT_OF(entries); i++)
    variable_set(vtable, 1 + i, variable_symbol(vtable, entries[i]));
}

static Address standard_symbol(Guest *guest, const char *prefix, const char *name) {
  const Address address = guest_symbol(
      guest, str_format(guest_scratch(guest), "%sSt%zu%s", prefix, strlen(name), name));
  if (!address)
    guest_give_up(guest, "throws std::%s, which is not at hand", name);
  return address;
}

static void construct(Guest *guest, Address object, const char *name, Address message) {
  store_word(guest, object,
             field_address(guest, standard_symbol(guest, "_ZTV", name), VTABLE_HEADER));
  store_field(guest, object, EXCEPTION_MESSAGE, message);
}

_Noreturn void throw_standard(Guest *guest, const char *name, const char *message) {
  const Address object = exception_allocate(guest, field_address(guest, 0, TYPE_WORDS));
  construct(guest, object, name, allocate_text(guest, bytes_of_text(message ? message : name)));
  exception_throw(guest, object, standard_symbol(guest, "_ZTI", name), 0);
}

static void run_construct(Guest *guest) {
  const char *rest = running_name(guest) + strlen("_ZNSt");
  const char *name = read_identifier(guest, &rest);
  const Address source = argument(guest, 1);
  Span text = {source, NO_LIMIT};
  if (strstr(rest, "basic_string") || strstr(rest, "Ss"))
    text = string_text(string_at(guest, source));
  else if (!str_ends_with(rest, "PKc"))
    text.start = load_field(guest, source, EXCEPTION_MESSAGE);
  construct(guest, argument(guest, 0), name,
            allocate_text(guest, view_text(guest, text.start, text.size)));
  return_first_argument(guest);
}

static void run_stored_message(Guest *guest) {
  return_word(guest, load_field(guest, argument(guest, 0), EXCEPTION_MESSAGE));
}

static void run_plain_message(Guest *guest) {
  return_word(guest, constant_text(guest, "std::exception"));
}

// std::__throw_length_error(const char *) and its kin
static void run_throw_helper(Guest *guest) {
  const char *rest = running_name(guest);
  rest += strlen(str_starts_with(rest, "_ZSt") ? "_ZSt" : "_ZNSt3__1");
  const char *name = read_identifier(guest, &rest) + strlen("__throw_");
  if (str_ends_with(name, "_fmt")) {
    CallArguments arguments = variadic_arguments(guest, 1);
    const Bytes text = format_text(guest, text_argument(guest, 0), &arguments);
    throw_standard(guest, "out_of_range", read_text(guest, allocate_text(guest, text)));
  }
  throw_standard(guest, name,
                 str_after(rest + (*rest == 'E'), "PKc") ? text_argument(guest, 0) : NULL);
}

static void run_abi_failure(Guest *guest) {
  throw_standard(guest, strstr(running_name(guest), "bad_"), NULL);
}

const Model type_info_models[] = {
    MISSING_VARIABLE(PLAIN_CLASS " " SINGLE_BASE " " MANY_BASES " " POINTER " " FUNDAMENTAL, 128,
                     NULL),
    MISSING_VARIABLE("_ZTI{,P,PK}{v,b,c,a,h,s,t,i,j,l,m,x,y,n,o,f,d,e,w,Ds,Di,Du,Dn}", 64,
                     fill_fundamental_type),
    MISSING_VARIABLE("_ZTISt" EXCEPTIONS, 64, fill_exception_type),
    MISSING_VARIABLE("_ZTVSt" EXCEPTIONS, 64, fill_exception_vtable),
    IF_MISSING("__dynamic_cast", run_dynamic_cast),
    IF_MISSING("_ZNSt{" WITH_MESSAGE "}C{1,2}E{PKc,RKS_,OS_,RKSs,"
               "RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE,"
               "RKNSt3__112basic_stringIcNS0_11char_traitsIcEENS0_9allocatorIcEEEE}",
               run_construct),
    IF_MISSING("_ZNSt" EXCEPTIONS "D{0,1,2}Ev", return_first_argument),
    IF_MISSING("_ZNKSt{11logic,13runtime}_error4whatEv", run_stored_message),
    IF_MISSING("_ZNKSt{" WITHOUT_MESSAGE "}4whatEv", run_plain_message),
    IF_MISSING("_ZSt{16,17,18,19,20,21,22,23,24,25,28}__throw_* _ZNSt3__1{20,21}__throw_*",
               run_throw_helper),
    IF_MISSING("__cxa_bad_{cast,typeid} __cxa_throw_bad_array_new_length", run_abi_failure),
    END_OF_MODELS};
