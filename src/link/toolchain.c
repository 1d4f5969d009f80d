#include "link/toolchain.h"

#include "base/path.h"

#include <string.h>

// A toolchain lies in some lib folder. Elsewhere, a libc.a is the user's third library.
static bool is_in_lib_folder(const char *path) {
  const char *folder = str_starts_with(path, "lib") ? path : strstr(path, "/lib");
  return folder && strchr(folder + 1, '/');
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
  if (str_ends_with(base, ".a") && !is_in_lib_folder(path))
    return false;
  // "libc-2.31.so" and "ld-linux.so.2" are the runtime; "libc-client.a" is not.
  const char after = base[length] == '-' ? base[length + 1] : '0';
  if ((after < '0' || after > '9') && !str_starts_with(base, "ld-"))
    return false;
  // newlib has a smaller twin of each library, such as libc_nano.a.
  const size_t suffix = strlen("_nano");
  const bool is_nano = length > suffix && memcmp(base + length - suffix, "_nano", suffix) == 0;
  char stem[sizeof *stems];
  str_fold(base, is_nano ? length - suffix : length, stem, sizeof stem);
  for (size_t i = 0; i < COUNT_OF(stems); i++)
    if (memcmp(stem, stems[i], sizeof stem) == 0)
      return true;
  return false;
}

// What the user did not name may also have been added by a wrapper script.
bool file_is_toolchain(const char *path, const Input *input) {
  return is_in_lib_folder(path) &&
         ((input && input->origin == ORIGIN_DRIVER) || runtime_is_library(path));
}
