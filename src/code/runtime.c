// The tables of runtime names, for the Itanium and Microsoft C++ ABIs.
#include "code/runtime.h"

#include "base/path.h"
#include "base/str.h"

#include <string.h>

// In a list, a name that ends in '*' is a prefix. '#' is size_t in a mangled name, which is a
// longer type on Windows than elsewhere.
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct RoleNames {
  RuntimeRole role;
  const char *const *names;
} RoleNames;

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

static const RoleNames function_roles[] = {
    {ROLE_PLACE, NAMES("_ZnwmPv*", "_ZnamPv*", "_ZnwjPv", "_ZnwyPv", "??2@YAPEAX_KPEAX@Z")},
    {ROLE_ALLOCATE, NAMES("_Znw*", "_Zna*", "??2@*", "??_U@*", "malloc", "__rust_alloc", "calloc",
                          "aligned_alloc", "memalign")},
    {ROLE_AT_EXIT,
     NAMES("__cxa_atexit", "atexit", "__aeabi_atexit", "__cxa_thread_atexit", "_onexit")},
    {ROLE_GUARD_ENTER, NAMES("__cxa_guard_acquire", "_Init_thread_header")},
    {ROLE_GUARD_LEAVE, NAMES("__cxa_guard_release", "_Init_thread_footer")},
    {ROLE_STACK_PROBE,
     NAMES("__chkstk", "___chkstk_ms", "__chkstk_darwin", "___chkstk_darwin", "__rust_probestack",
           "__fentry__", "mcount", "_mcount", "__security_check_cookie")},
    {ROLE_LENGTH, NAMES("strlen")},
    {ROLE_COPY, NAMES("memcpy", "memmove", "__memcpy_chk", "__memmove_chk")},
    {ROLE_FILL, NAMES("memset", "__memset_chk")},
    {ROLE_COPY_TEXT, NAMES("strcpy", "strncpy", "strlcpy", "__strcpy_chk", "__strncpy_chk")},
    {ROLE_DUPLICATE, NAMES("strdup", "strndup", "__strdup", "_strdup", "realloc", "reallocarray")},
    {ROLE_FORMAT,
     NAMES("snprintf", "sprintf", "vsnprintf", "__snprintf_chk", "__sprintf_chk", "__vsnprintf_chk",
           "strcat", "strncat", "strlcat", "stpcpy", "mempcpy", "asprintf")},
    {ROLE_TREE_INSERT, NAMES("_ZSt29_Rb_tree_insert_and_rebalance*")},
    {ROLE_LIST_INSERT, NAMES("_ZNSt8__detail15_List_node_base7_M_hook*", "tsearch", "insque")},
    {ROLE_SWAP, NAMES("__aarch64_swp8_*")},
    {ROLE_COMPARE_SWAP, NAMES("__aarch64_cas8_*")},
    {ROLE_WALK,
     NAMES("_ZSt18_Rb_tree_decrement*", "_ZSt18_Rb_tree_increment*", "strchr", "strrchr")},
    {ROLE_INERT,
     NAMES("_Zdl*", "_Zda*", "??3@*", "free", "_ZNSt8ios_base4Init*", "_ZNSaIcE*", "_ZNSo*",
           "_ZStlsI*", "_ZSt16__ostream_insert*", "strcmp", "strncmp", "memcmp", "bcmp",
           "strcasecmp", "getenv", "puts", "printf", "fprintf", "fputs", "fwrite", "__printf_chk",
           "__fprintf_chk", "signal", "sigaction", "qsort", "bsearch", "pthread_*", "__pthread_*",
           "__gcov_*", "__asan_*", "__tsan_*", "__ubsan_*", "__msan_*", "__sanitizer_*",
           "__llvm_profile_*", "llvm_gcov_init", "__tls_get_addr", "__cyg_profile_func_*")},
};

// What follows the mangled name of std::string. Earlier entries win.
static const RoleNames string_roles[] = {
    {ROLE_STRING_EMPTY, NAMES("C1Ev", "C2Ev", "C1ERKS3_", "C2ERKS3_")},
    {ROLE_STRING_FROM_TEXT, NAMES("C1EPKcRKS3_*", "C2EPKcRKS3_*", "C1IS3_EEPKcRKS3_*",
                                  "C2IS3_EEPKcRKS3_*", "aSEPKc", "6assignEPKc")},
    {ROLE_STRING_FROM_COUNTED, NAMES("C1EPKc#RKS3_", "C2EPKc#RKS3_", "6assignEPKc#")},
    {ROLE_STRING_FROM_STRING, NAMES("C1ERKS4_", "C2ERKS4_", "C1EOS4_", "C2EOS4_",
                                    "9_M_assignERKS4_", "aSERKS4_", "aSEOS4_", "6assignERKS4_")},
    {ROLE_STRING_FROM_RANGE, NAMES("12_M_constructIPKcEEvT_S8_St20forward_iterator_tag",
                                   "12_M_constructIPcEEvT_S7_St20forward_iterator_tag",
                                   "12_M_constructIPKcEEvT_S8_St20forward_iterator_tag.isra.0",
                                   "12_M_constructIPcEEvT_S7_St20forward_iterator_tag.isra.0")},
    {ROLE_STRING_REPLACE, NAMES("10_M_replaceE##PKc#")},
    {ROLE_STRING_ADD_TEXT, NAMES("6appendEPKc", "pLEPKc")},
    {ROLE_STRING_ADD_COUNTED, NAMES("6appendEPKc#", "9_M_appendEPKc#")},
    {ROLE_STRING_ADD_STRING, NAMES("6appendERKS4_", "pLERKS4_")},
    {ROLE_STRING_DATA, NAMES("5c_strEv", "4dataEv", "7_M_dataEv")},
    {ROLE_COPY, NAMES("7_S_copyEPcPKc#")},
    {ROLE_COPY_RANGE, NAMES("13_S_copy_charsEPcPKcS7_", "13_S_copy_charsEPcS5_S5_")},
    {ROLE_STRING_SIZE, NAMES("4sizeEv", "6lengthEv")},
    {ROLE_ALLOCATE, NAMES("9_M_createER##")},
    {ROLE_INERT, NAMES("D1Ev", "D2Ev", "10_M_disposeEv", "7compare*", "4find*", "7reserveE#")},
};

static bool matches(const char *name, const char *pattern) {
  for (; *name && (*name == *pattern || (*pattern == '#' && strchr("myj", *name))); name++)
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

static RuntimeRole find_role(const char *name, const RoleNames *table, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (is_listed(name, table[i].names))
      return table[i].role;
  return ROLE_NONE;
}

static const char *string_method(const char *name) {
  const char *rest = str_after(name, "_ZN");
  if (!rest)
    return NULL;
  return str_after(rest + (*rest == 'K'), "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE");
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

RuntimeRole runtime_role(const char *name) {
  if (is_user_cxx(name))
    return ROLE_NONE;
  const char *method = string_method(name);
  if (method)
    return find_role(method, string_roles, COUNT_OF(string_roles));
  const RuntimeRole role = find_role(name, function_roles, COUNT_OF(function_roles));
  return role == ROLE_NONE && runtime_never_returns(name) ? ROLE_NO_RETURN : role;
}

bool runtime_is_name(const char *name) {
  if (name[0] == '?')
    return strstr(name, "@std@@") && strstr(name, "@std@@") + 4 == strstr(name, "@@");
  static const char *const names[] = {"_ZSt*",
                                      "_ZNS*",
                                      "_ZNKS*",
                                      "_ZN9__gnu_cxx*",
                                      "_ZNK9__gnu_cxx*",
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

// The start of `text` in lower case, padded with zeros to `size`.
static void fold(const char *text, size_t length, char *folded, size_t size) {
  memset(folded, 0, size);
  for (size_t i = 0; i < length && i + 1 < size; i++)
    folded[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] | 0x20 : text[i]);
}

bool runtime_is_library(const char *path) {
  static const char stems[][16] = {
      "libc",         "libm",          "libmvec",      "libdl",          "librt",
      "libpthread",   "libgcc",        "libgcc_s",     "libgcc_eh",      "libgcov",
      "libstdc++",    "libsupc++",     "libc++",       "libc++abi",      "libunwind",
      "libasan",      "libtsan",       "liblsan",      "libubsan",       "libatomic",
      "libsystem",    "libobjc",       "libmsvcrt",    "libmingw32",     "libmingwex",
      "libucrt",      "libcmt",        "libcpmt",      "msvcrt",         "msvcprt",
      "ucrt",         "vcruntime",     "ld",           "libc_nonshared", "libclang_rt",
      "libvcruntime", "libcmtd",       "libcpmtd",     "msvcrtd",        "msvcprtd",
      "ucrtd",        "libucrtd",      "vcruntimed",   "libvcruntimed",  "libconcrt",
      "libconcrtd",   "libwinpthread", "libg",         "libnosys",       "librdimon",
      "libsemihost",  "libc++_shared", "libc++_static"};
  const char *base = path_base(path);
  const size_t length = strcspn(base, ".-");
  // "libc-2.31.so" and "ld-linux.so.2" are the runtime; "libc-client.a" is not.
  const char after = base[length] == '-' ? base[length + 1] : '0';
  if ((after < '0' || after > '9') && !str_starts_with(base, "ld-"))
    return false;
  // newlib has a smaller twin of each library, such as libc_nano.a.
  const size_t suffix = strlen("_nano");
  const bool is_nano = length > suffix && memcmp(base + length - suffix, "_nano", suffix) == 0;
  char stem[sizeof *stems];
  fold(base, is_nano ? length - suffix : length, stem, sizeof stem);
  for (size_t i = 0; i < COUNT_OF(stems); i++)
    if (memcmp(stem, stems[i], sizeof stem) == 0)
      return true;
  return false;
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
  fold(name, strlen(name), folded, sizeof folded);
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
