// The types of Microsoft's mangling, as they occur in template arguments and parameter lists.
#include "object/coff/demangler.h"

static bool take_any(Demangler *demangler, const char *letters) {
  const bool found = *demangler->at && strchr(letters, *demangler->at);
  demangler->at += found;
  return found;
}

// The letters before it say how wide a pointer is, whether it is restricted, and the like. The
// upper range of letters is for a member, whose class follows.
static const char *qualifiers(Demangler *demangler, const char **class_name) {
  static const char *const names[] = {"", " const", " volatile", " const volatile"};
  while (take_any(demangler, "EFGHI"))
    continue;
  const char letter = demangler_next(demangler);
  if (letter >= 'A' && letter <= 'D')
    return names[letter - 'A'];
  if (letter < 'Q' || letter > 'T' || !class_name)
    return demangler_fail(demangler);
  *class_name = demangler_type_name(demangler);
  return names[letter - 'Q'];
}

static const char *joined(Demangler *demangler, const char *list, const char *item) {
  return *list && *item ? demangler_text(demangler, "%s, %s", list, item) : *item ? item : list;
}

// NOLINTBEGIN(misc-no-recursion): every cycle passes demangler_descend()
static const char *parameter(Demangler *demangler) {
  Recalled *types = &demangler->types;
  const char *start = demangler->at;
  const char *type = demangler_recall(demangler, types);
  if (type)
    return type;
  type = demangler_type(demangler);
  if (!demangler->failed && demangler->at - start > 1 && types->count < BACK_REFERENCES)
    types->items[types->count++] = type;
  return type;
}

static const char *parameters(Demangler *demangler) {
  const char *list = "";
  if (demangler_take(demangler, "X"))
    return list;
  while (!demangler->failed && !demangler_take(demangler, "@")) {
    if (demangler_take(demangler, "Z"))
      return joined(demangler, list, "...");
    list = joined(demangler, list, parameter(demangler));
  }
  return list;
}

static const char *function_type(Demangler *demangler, bool member, const char **result) {
  const char *this_qualifiers = member ? qualifiers(demangler, NULL) : "";
  demangler_next(demangler); // the calling convention
  *result = demangler_take(demangler, "@") ? "" : demangler_type(demangler);
  const char *list = parameters(demangler);
  if (!demangler_take(demangler, "Z") && !demangler_take(demangler, "_E"))
    return demangler_fail(demangler);
  return demangler_text(demangler, "(%s)%s", list, this_qualifiers);
}

static const char *function_with(Demangler *demangler, bool member, const char *declarator) {
  const char *result = "";
  const char *list = function_type(demangler, member, &result);
  return demangler_text(demangler, "%s %s%s", result, declarator, list);
}

static const char *pointer_type(Demangler *demangler, const char *sign) {
  if (demangler_take(demangler, "6"))
    return function_with(demangler, false, demangler_text(demangler, "(%s)", sign));
  if (demangler_take(demangler, "8"))
    return function_with(
        demangler, true,
        demangler_text(demangler, "(%s::%s)", demangler_type_name(demangler), sign));
  const char *class_name = NULL;
  const char *inner = qualifiers(demangler, &class_name);
  const char *type = demangler_type(demangler);
  return class_name ? demangler_text(demangler, "%s%s %s::%s", type, inner, class_name, sign)
                    : demangler_text(demangler, "%s%s%s", type, inner, sign);
}

static const char *array_type(Demangler *demangler) {
  const char *bounds = "";
  for (long rank = strtol(demangler_number(demangler), NULL, 10); rank > 0 && !demangler->failed;
       rank--)
    bounds = demangler_text(demangler, "%s[%s]", bounds, demangler_number(demangler));
  return demangler_text(demangler, "%s %s", demangler_type(demangler), bounds);
}

static const char *simple_type(Demangler *demangler) {
  static const char *const simple[][2] = {{"X", "void"},
                                          {"D", "char"},
                                          {"C", "signed char"},
                                          {"E", "unsigned char"},
                                          {"F", "short"},
                                          {"G", "unsigned short"},
                                          {"H", "int"},
                                          {"I", "unsigned int"},
                                          {"J", "long"},
                                          {"K", "unsigned long"},
                                          {"M", "float"},
                                          {"N", "double"},
                                          {"O", "long double"},
                                          {"_N", "bool"},
                                          {"_J", "long long"},
                                          {"_K", "unsigned long long"},
                                          {"_L", "__int128"},
                                          {"_M", "unsigned __int128"},
                                          {"_W", "wchar_t"},
                                          {"_Q", "char8_t"},
                                          {"_S", "char16_t"},
                                          {"_U", "char32_t"},
                                          {"_P", "auto"},
                                          {"_T", "decltype(auto)"},
                                          {"$$T", "decltype(nullptr)"}};
  static const char *const pointers[][2] = {{"P", "*"},          {"Q", "* const"},
                                            {"R", "* volatile"}, {"S", "* const volatile"},
                                            {"A", "&"},          {"$$Q", "&&"}};
  for (size_t i = 0; i < COUNT_OF(simple); i++)
    if (demangler_take(demangler, simple[i][0]))
      return simple[i][1];
  for (size_t i = 0; i < COUNT_OF(pointers); i++)
    if (demangler_take(demangler, pointers[i][0]))
      return pointer_type(demangler, pointers[i][1]);
  return demangler_fail(demangler);
}

static const char *any_type(Demangler *demangler) {
  if (demangler_take(demangler, "$$C") ||
      (demangler->at[0] == '?' && demangler->at[1] >= 'A' && demangler->at[1] <= 'D' &&
       demangler_take(demangler, "?"))) {
    const char *outer = qualifiers(demangler, NULL);
    return demangler_text(demangler, "%s%s", demangler_type(demangler), outer);
  }
  // After a question mark stands a placeholder such as <auto>.
  if (take_any(demangler, "TUV?") || demangler_take(demangler, "W4") ||
      demangler_take(demangler, "$$Y"))
    return demangler_type_name(demangler);
  if (demangler_take(demangler, "Y") || demangler_take(demangler, "$$BY"))
    return array_type(demangler);
  if (demangler_take(demangler, "$$A6"))
    return function_with(demangler, false, "");
  if (demangler_take(demangler, "$$A8@@"))
    return function_with(demangler, true, "");
  return simple_type(demangler);
}

const char *demangler_type(Demangler *demangler) {
  if (!demangler_descend(demangler))
    return "";
  const char *type = any_type(demangler);
  demangler->depth--;
  return type;
}
// NOLINTEND(misc-no-recursion)

static void skip_numbers(Demangler *demangler, int count) {
  while (count-- > 0)
    demangler_number(demangler);
}

// A number, or the address of something; a pointer to a member comes with offsets.
static const char *template_value(Demangler *demangler) {
  const char kind = demangler_next(demangler);
  if (kind == '0')
    return demangler_number(demangler);
  if (kind == 'F' || kind == 'G') {
    const char *offset = demangler_number(demangler);
    skip_numbers(demangler, kind - 'E');
    return offset;
  }
  if (!kind || !strchr("1EHIJ", kind))
    return demangler_fail(demangler);
  const char *symbol = demangler_symbol(demangler, DETAIL_NAME);
  skip_numbers(demangler, kind >= 'H' ? kind - 'G' : 0);
  return demangler_text(demangler, "%s%s", kind == 'E' ? "" : "&", symbol);
}

static const char *template_argument(Demangler *demangler) {
  static const char *const empty_packs[] = {"$S", "$$V", "$$$V", "$$Z"};
  for (size_t i = 0; i < COUNT_OF(empty_packs); i++)
    if (demangler_take(demangler, empty_packs[i]))
      return "";
  if (demangler_take(demangler, "$M")) { // the type of an `auto` parameter comes first
    demangler_type(demangler);
    return template_value(demangler);
  }
  if (!str_starts_with(demangler->at, "$$") && demangler_take(demangler, "$"))
    return template_value(demangler);
  return demangler_type(demangler);
}

const char *demangler_template_arguments(Demangler *demangler) {
  const char *list = "";
  while (!demangler->failed && !demangler_take(demangler, "@"))
    list = joined(demangler, list, template_argument(demangler));
  return list;
}

const char *demangler_encoding(Demangler *demangler, const char **result) {
  const char *class_name = NULL;
  if (take_any(demangler, "01234")) {
    demangler_type(demangler);
    qualifiers(demangler, &class_name);
    return "";
  }
  if (demangler_take(demangler, "9")) // extern "C"
    return "";
  demangler_take(demangler, "$$J0");
  if (demangler_take(demangler, "$")) { // a thunk that adjusts for a virtual base
    const bool wide = demangler_take(demangler, "R");
    demangler_next(demangler);
    skip_numbers(demangler, wide ? 4 : 2);
    return function_type(demangler, true, result);
  }
  if (take_any(demangler, "CDKLSTYZ"))
    return function_type(demangler, false, result);
  if (take_any(demangler, "GHOPWX"))
    skip_numbers(demangler, 1);
  else if (!take_any(demangler, "ABEFIJMNQRUV"))
    return demangler_fail(demangler);
  return function_type(demangler, true, result);
}
