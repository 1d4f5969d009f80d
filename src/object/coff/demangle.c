// The names of Microsoft's mangling: "?add@Registry@ns@@" is ns::Registry::add, innermost first.
#include "object/coff/demangler.h"

#include <ctype.h>

enum {
  DEEPEST_NESTING = 96,
  MOST_TEXT = 1 << 20
};

const char *demangler_fail(Demangler *demangler) {
  demangler->failed = true;
  demangler->at = "";
  return "";
}

bool demangler_take(Demangler *demangler, const char *prefix) {
  const char *rest = str_after(demangler->at, prefix);
  demangler->at = rest ? rest : demangler->at;
  return rest != NULL;
}

char demangler_next(Demangler *demangler) {
  return *demangler->at ? *demangler->at++ : *demangler_fail(demangler);
}

const char *demangler_text(Demangler *demangler, const char *format, ...) {
  if (demangler->failed)
    return "";
  va_list arguments;
  va_start(arguments, format);
  const char *text = str_vformat(demangler->arena, format, arguments);
  va_end(arguments);
  demangler->produced += strlen(text);
  return demangler->produced > MOST_TEXT ? demangler_fail(demangler) : text;
}

bool demangler_descend(Demangler *demangler) {
  if (demangler->depth >= DEEPEST_NESTING)
    demangler_fail(demangler);
  demangler->depth += !demangler->failed;
  return !demangler->failed;
}

const char *demangler_recall(Demangler *demangler, const Recalled *recalled) {
  if (!isdigit((unsigned char)*demangler->at))
    return NULL;
  const size_t index = (size_t)(*demangler->at++ - '0');
  return index < recalled->count ? recalled->items[index] : demangler_fail(demangler);
}

// One digit for 1 to 10, or else hexadecimal in the letters A to P.
const char *demangler_number(Demangler *demangler) {
  const char *sign = demangler_take(demangler, "?") ? "-" : "";
  unsigned long long value = 0;
  if (isdigit((unsigned char)*demangler->at))
    return demangler_text(demangler, "%s%d", sign, *demangler->at++ - '0' + 1);
  while (*demangler->at >= 'A' && *demangler->at <= 'P')
    value = value << 4 | (unsigned)(*demangler->at++ - 'A');
  return demangler_take(demangler, "@") ? demangler_text(demangler, "%s%llu", sign, value)
                                        : demangler_fail(demangler);
}

static const char *remember(Demangler *demangler, const char *name) {
  Recalled *names = &demangler->names;
  for (size_t i = 0; i < names->count; i++)
    if (strcmp(names->items[i], name) == 0)
      return name;
  if (names->count < BACK_REFERENCES)
    names->items[names->count++] = name;
  return name;
}

static const char *identifier(Demangler *demangler) {
  const char *start = demangler->at;
  const size_t length = strcspn(start, "@");
  if (length == 0 || length > MOST_TEXT || !start[length])
    return demangler_fail(demangler);
  demangler->at += length + 1;
  return remember(demangler, demangler_text(demangler, "%.*s", (int)length, start));
}

// These stand for a name that is known only once the class or the result type has been read.
#define CONSTRUCTOR "\1"
#define DESTRUCTOR "\2"
#define CONVERSION "\3"

static const char *operator_name(Demangler *demangler) {
  static const char *const operators[][2] = {
      {"0", CONSTRUCTOR},   {"1", DESTRUCTOR},  {"B", CONVERSION}, {"_D", DESTRUCTOR},
      {"_E", DESTRUCTOR},   {"_G", DESTRUCTOR}, {"2", " new"},     {"3", " delete"},
      {"4", "="},           {"5", ">>"},        {"6", "<<"},       {"7", "!"},
      {"8", "=="},          {"9", "!="},        {"A", "[]"},       {"C", "->"},
      {"D", "*"},           {"E", "++"},        {"F", "--"},       {"G", "-"},
      {"H", "+"},           {"I", "&"},         {"J", "->*"},      {"K", "/"},
      {"L", "%"},           {"M", "<"},         {"N", "<="},       {"O", ">"},
      {"P", ">="},          {"Q", ","},         {"R", "()"},       {"S", "~"},
      {"T", "^"},           {"U", "|"},         {"V", "&&"},       {"W", "||"},
      {"X", "*="},          {"Y", "+="},        {"Z", "-="},       {"_0", "/="},
      {"_1", "%="},         {"_2", ">>="},      {"_3", "<<="},     {"_4", "&="},
      {"_5", "|="},         {"_6", "^="},       {"_U", " new[]"},  {"_V", " delete[]"},
      {"__L", " co_await"}, {"__M", "<=>"}};
  for (size_t i = 0; i < COUNT_OF(operators); i++)
    if (demangler_take(demangler, operators[i][0]))
      return iscntrl((unsigned char)*operators[i][1])
                 ? operators[i][1]
                 : demangler_text(demangler, "operator%s", operators[i][1]);
  return demangler_fail(demangler);
}

static const char *template_name(Demangler *demangler) {
  const Recalled names = demangler->names;
  const Recalled types = demangler->types;
  demangler->names.count = demangler->types.count = 0;
  const char *name =
      demangler_take(demangler, "?") ? operator_name(demangler) : identifier(demangler);
  const char *arguments = demangler_template_arguments(demangler);
  demangler->names = names;
  demangler->types = types;
  return demangler_text(demangler, "%s<%s%s>", name, arguments,
                        str_ends_with(arguments, ">") ? " " : "");
}

// A template is remembered as a scope or a type, but not as the name of a function.
static const char *name_piece(Demangler *demangler, bool of_symbol) {
  const char *recalled = demangler_recall(demangler, &demangler->names);
  if (recalled)
    return recalled;
  if (demangler_take(demangler, "?$"))
    return of_symbol ? template_name(demangler) : remember(demangler, template_name(demangler));
  return of_symbol && demangler_take(demangler, "?") ? operator_name(demangler)
                                                     : identifier(demangler);
}

// NOLINTBEGIN(misc-no-recursion): every cycle passes demangler_descend()
static const char *scope_piece(Demangler *demangler) {
  if (demangler_take(demangler, "?A")) {
    identifier(demangler);
    return "(anonymous namespace)";
  }
  if (demangler->at[0] != '?' || demangler->at[1] == '$')
    return name_piece(demangler, false);
  // The number of a block, and the function that it is in.
  demangler->at++;
  demangler_number(demangler);
  return demangler_take(demangler, "?") ? demangler_symbol(demangler, DETAIL_SIGNATURE)
                                        : demangler_fail(demangler);
}

// Ends in "::" unless it is empty.
static const char *scopes(Demangler *demangler, const char **innermost) {
  const char *text = "";
  while (!demangler->failed && !demangler_take(demangler, "@")) {
    const char *piece = scope_piece(demangler);
    if (!*text)
      *innermost = piece;
    text = demangler_text(demangler, "%s::%s", piece, text);
  }
  return text;
}

const char *demangler_type_name(Demangler *demangler) {
  const char *name = name_piece(demangler, false);
  const char *innermost = "";
  return demangler_text(demangler, "%s%s", scopes(demangler, &innermost), name);
}

static const char *ordinary_symbol(Demangler *demangler, Detail detail) {
  const char *name = name_piece(demangler, true);
  const char *class_name = "";
  const char *result = "";
  const char *scope = scopes(demangler, &class_name);
  const char *parameters = demangler_encoding(demangler, &result);
  if (*name == *CONVERSION)
    name = demangler_text(demangler, "operator %s", result);
  else if (*name == *CONSTRUCTOR || *name == *DESTRUCTOR)
    name = demangler_text(demangler, "%s%.*s%s", *name == *DESTRUCTOR ? "~" : "",
                          (int)(*class_name ? 1 + strcspn(class_name + 1, "<") : 0), class_name,
                          name + 1);
  return demangler_text(demangler, "%s%s%s", scope, name,
                        detail == DETAIL_SIGNATURE ? parameters : "");
}

// The function that constructs or destroys a variable. A static member is named as a whole symbol.
static const char *helper_symbol(Demangler *demangler, const char *role) {
  const char *result = "";
  const bool member = demangler->at[0] == '?' && demangler->at[1] != '$';
  const char *variable =
      member ? demangler_symbol(demangler, DETAIL_NAME) : demangler_type_name(demangler);
  if (member && !demangler_take(demangler, "@@"))
    return demangler_fail(demangler);
  demangler_encoding(demangler, &result);
  return demangler_text(demangler, "%s for %s", role, variable);
}

const char *demangler_symbol(Demangler *demangler, Detail detail) {
  if (!demangler_take(demangler, "?") || !demangler_descend(demangler))
    return demangler_fail(demangler);
  const char *text = NULL;
  if (demangler_take(demangler, "?__E"))
    text = helper_symbol(demangler, "dynamic initializer");
  else if (demangler_take(demangler, "?__F"))
    text = helper_symbol(demangler, "destructor at exit");
  else
    text = ordinary_symbol(demangler, detail);
  demangler->depth--;
  return text;
}
// NOLINTEND(misc-no-recursion)

// Tables are named after their class; what follows that tells only which base class they are for.
static const char *whole_name(Demangler *demangler, Detail detail) {
  if (demangler_take(demangler, "??_7"))
    return demangler_text(demangler, "vtable for %s", demangler_type_name(demangler));
  if (demangler_take(demangler, "??_8"))
    return demangler_text(demangler, "virtual base table for %s", demangler_type_name(demangler));
  if (demangler_take(demangler, "??_R0"))
    return demangler_text(demangler, "typeinfo for %s", demangler_type(demangler));
  const char *text = demangler_symbol(demangler, detail);
  return *demangler->at ? demangler_fail(demangler) : text;
}

const char *msvc_demangle(Arena *arena, const char *name, Detail detail) {
  Demangler demangler = {.arena = arena_create(), .at = name};
  const char *text = whole_name(&demangler, detail);
  text = demangler.failed ? NULL : str_copy(arena, text);
  arena_free(demangler.arena);
  return text;
}
