// The tables of runtime names, for the Itanium and Microsoft C++ ABIs.
#include "code/runtime.h"

#include "base/str.h"

#include <string.h>

// In a list, a name that ends in '*' is a prefix.
static const char *const no_return[] = {"abort",
                                        "exit",
                                        "_exit",
                                        "_Exit",
                                        "quick_exit",
                                        "__assert_fail",
                                        "__assert_rtn",
                                        "__assert",
                                        "__stack_chk_fail",
                                        "__stack_chk_fail_local",
                                        "__chk_fail",
                                        "__fortify_fail",
                                        "__cxa_throw",
                                        "__cxa_rethrow",
                                        "__cxa_bad_cast",
                                        "__cxa_bad_typeid",
                                        "__cxa_pure_virtual",
                                        "__cxa_call_unexpected",
                                        "__cxa_throw_bad_array_new_length",
                                        "_Unwind_Resume",
                                        "__clang_call_terminate",
                                        "_ZSt9terminatev",
                                        "longjmp",
                                        "_longjmp",
                                        "siglongjmp",
                                        "__longjmp_chk",
                                        "pthread_exit",
                                        "err",
                                        "errx",
                                        "verr",
                                        "verrx",
                                        "_CxxThrowException",
                                        "__std_terminate",
                                        "_invalid_parameter_noinfo_noreturn",
                                        "?_Xlength_error@*",
                                        "?_Xout_of_range@*",
                                        "?_Xbad_alloc@*",
                                        "_ZSt21__glibcxx_assert_fail*",
                                        "_ZN4core9panicking*",
                                        NULL};

static bool matches(const char *name, const char *pattern) {
  for (; *name && *name == *pattern; name++)
    pattern++;
  return *pattern == '*' || *pattern == *name;
}

static bool is_listed(const char *name, const char *const *list) {
  // Most of the names start with an underscore, and none is shorter than two characters.
  for (; *list && name[0]; list++)
    if ((*list)[1] == name[1] && matches(name, *list))
      return true;
  return false;
}

// Most callees are a program's own C++ functions, which no table can hold.
static bool is_user_cxx(const char *name) {
  const char *rest = str_after(name, "_ZN");
  if (!rest)
    return false;
  rest += *rest == 'K';
  return *rest != 'S' && !str_starts_with(rest, "4core");
}

bool runtime_never_returns(const char *name) {
  if (is_user_cxx(name))
    return false;
  const bool standard = str_starts_with(name, "_ZSt") || str_starts_with(name, "_ZNSt3__1");
  return (standard && strstr(name, "__throw_")) || is_listed(name, no_return);
}

bool runtime_is_name(const char *name) {
  if (name[0] == '?')
    return strstr(name, "@std@@") && strstr(name, "@std@@") + 4 == strstr(name, "@@");
  static const char *const names[] = {"_ZSt*",
                                      "_ZNS*",
                                      "_ZNKS*",
                                      "_ZN9__gnu_cxx*",
                                      "_ZNK9__gnu_cxx*",
                                      "_ZN14__gnu_internal*",
                                      "_ZTVN10__cxxabiv1*",
                                      "_ZTVSt*",
                                      "_ZTVNSt*",
                                      "_ZTISt*",
                                      "__cxa_*",
                                      "__dso_handle",
                                      "__libc_*",
                                      "stderr",
                                      "stdout",
                                      "stdin",
                                      "__stack_chk_guard",
                                      NULL};
  return is_listed(name, names);
}

bool runtime_is_dll(const char *name) {
  static const char *const names[] = {"kernel32.dll",
                                      "kernelbase.dll",
                                      "ntdll.dll",
                                      "user32.dll",
                                      "gdi32.dll",
                                      "advapi32.dll",
                                      "shell32.dll",
                                      "shlwapi.dll",
                                      "ole32.dll",
                                      "oleaut32.dll",
                                      "ws2_32.dll",
                                      "winmm.dll",
                                      "comctl32.dll",
                                      "bcrypt.dll",
                                      "crypt32.dll",
                                      "rpcrt4.dll",
                                      "api-ms-win-*",
                                      "ucrtbase*",
                                      "msvcr*",
                                      "msvcp*",
                                      "vcruntime*",
                                      "libstdc++-6.dll",
                                      "libc++.dll",
                                      "libgcc_s_*",
                                      "libwinpthread-1.dll",
                                      NULL};
  if (!name)
    return false;
  char folded[32];
  str_fold(name, strlen(name), folded, sizeof folded);
  return is_listed(folded, names);
}

bool runtime_is_version(const char *version) {
  static const char *const names[] = {"GLIBC_*", "GLIBCXX_*", "CXXABI_*", "GCC_*", NULL};
  return is_listed(version, names) || runtime_is_dll(version);
}

// Steps over the length-prefixed parts of a nested name, so that "C1" inside one is not taken for
// a constructor. Template arguments are passed over only roughly.
static bool has_special_member(const char *name, char letter) {
  if (!str_starts_with(name, "_ZN"))
    return false;
  for (const char *at = name + 3; *at;) {
    if (at[0] == letter && (at[1] == '1' || at[1] == '2') && strchr("EIB", at[2]) && at[2])
      return true;
    const bool numbered = (at[0] == 'S' || at[0] == 'T' || at[0] == 'L') && at[1] != 't';
    if (numbered && at[1]) {
      at += 2 + strspn(at + 2, "0123456789");
    } else if (*at >= '1' && *at <= '9') {
      char *text = NULL;
      const size_t length = strtoul(at, &text, 10);
      at = text + strnlen(text, length);
    } else {
      at++;
    }
  }
  return false;
}

bool name_is_constructor(const char *name) {
  return str_starts_with(name, "??0") || str_starts_with(name, "??$?0") ||
         has_special_member(name, 'C');
}

bool name_is_destructor(const char *name) {
  return str_starts_with(name, "??1") || str_ends_with(name, "D1Ev") || str_ends_with(name, "D2Ev");
}

bool name_is_vtable(const char *name) {
  return name && (str_starts_with(name, "_ZTV") || str_starts_with(name, "??_7"));
}

bool name_is_type_info(const char *name) {
  return name && (str_starts_with(name, "_ZTI") || str_starts_with(name, "_ZTS") ||
                  str_starts_with(name, "??_R"));
}

bool name_is_guard(const char *name) {
  return str_starts_with(name, "_ZGV") || str_starts_with(name, "?$TSS");
}

bool name_is_instrumentation(const char *name) {
  static const char *const prefixes[] = {
      "__gcov",   "__llvm_gcov", "__llvm_internal_gcov", "__profc_",
      "__profd_", "__sancov",    "__odr_asan",           ".Lubsan_",
      "__asan_",  "___asan_",    "asan.module_",         "_sub_I_",
      "_sub_D_",  NULL};
  return str_starts_with_any(name, prefixes) ||
         str_equal(name, "mangle_path"); // libgcov exports it
}
