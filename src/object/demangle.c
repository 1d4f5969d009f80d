// Symbol names as the source spells them, through libiberty.
#include "config.h"

#include "object/coff/demangle.h"
#include "object/describe.h"

#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif
#include <setjmp.h>

enum {
  // libiberty puts about 100 bytes on the stack for each character of a name.
  LONGEST_MANGLED = 16 << 10,
  LONGEST_DEMANGLED = 64 << 10
};

// Back references let a short name expand without bound, and a callback cannot ask the demangler
// to stop except by jumping out of it. The callback interface allocates nothing that would leak.
typedef struct Output {
  jmp_buf overflow;
  size_t length;
  char text[LONGEST_DEMANGLED];
} Output;

typedef int Demangler(const char *name, int options, demangle_callbackref callback, void *output);

static void append(const char *text, size_t length, void *opaque) {
  Output *output = opaque;
  if (length > sizeof output->text - output->length)
    longjmp(output->overflow, 1);
  memcpy(output->text + output->length, text, length);
  output->length += length;
}

static bool try_demangler(Demangler *demangler, const char *name, int options, Output *output) {
  output->length = 0;
  if (setjmp(output->overflow))
    return false;
  return demangler(name, options, append, output) != 0;
}

const char *demangle(Arena *arena, const char *name, Detail detail) {
  const char *microsoft = name[0] == '?' ? msvc_demangle(arena, name, detail) : NULL;
  if (microsoft)
    return microsoft;
  if ((!str_starts_with(name, "_Z") && !str_starts_with(name, "_R")) ||
      strnlen(name, LONGEST_MANGLED) == LONGEST_MANGLED)
    return name;
  const int options = DMGL_ANSI | (detail == DETAIL_SIGNATURE ? DMGL_PARAMS : 0);
  Output output;
  // Rust's older names are valid C++ names too, with a hash at the end, so Rust goes first.
  if (try_demangler(rust_demangle_callback, name, options, &output) ||
      try_demangler(cplus_demangle_v3_callback, name, options | DMGL_NO_RECURSE_LIMIT, &output))
    return str_copy_n(arena, output.text, output.length);
  return name;
}
