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
  LONGEST_DEMANGLED = 64 << 10,
  LONGEST_HARMLESS = 128 // too short for back references to multiply far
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
  if (length) // an empty Rust identifier comes as NULL
    memcpy(output->text + output->length, text, length);
  output->length += length;
}

static bool try_demangler(Demangler *demangler, const char *name, int options, Output *output) {
  output->length = 0;
  if (setjmp(output->overflow))
    return false;
  return demangler(name, options, append, output) != 0;
}

typedef struct demangle_component Component;

static bool has_children(const Component *component) {
  switch (component->type) {
  case DEMANGLE_COMPONENT_NAME:
  case DEMANGLE_COMPONENT_SUB_STD:
  case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
  case DEMANGLE_COMPONENT_FUNCTION_PARAM:
  case DEMANGLE_COMPONENT_BUILTIN_TYPE:
  case DEMANGLE_COMPONENT_FIXED_TYPE:
  case DEMANGLE_COMPONENT_OPERATOR:
  case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
  case DEMANGLE_COMPONENT_CTOR:
  case DEMANGLE_COMPONENT_DTOR:
  case DEMANGLE_COMPONENT_CHARACTER:
  case DEMANGLE_COMPONENT_NUMBER:
  case DEMANGLE_COMPONENT_UNNAMED_TYPE:
    return false;
  default:
    return true;
  }
}

// Before it prints a pack expansion, libiberty searches it for the pack, and calls back at no
// point. So the tree is walked here first, with a limit. All its parts lie in one array, two for
// each character, which tells a child from the other fields of kinds that later versions add.
static bool has_endless_pack(const char *name, size_t length, int options) {
  if (length <= LONGEST_HARMLESS ||
      !(strstr(name, "Dp") || strstr(name, "sp") || strstr(name, "sZ")))
    return false;
  void *parts = NULL;
  const Component *root = cplus_demangle_v3_components(name, options, &parts);
  if (!root)
    return false;
  Arena *arena = arena_create();
  VEC(const Component *) pending = {0};
  VEC_PUSH(arena, &pending, root);
  for (size_t visits = 0; pending.count && visits < LONGEST_DEMANGLED; visits++) {
    const Component *part = pending.items[--pending.count];
    const Component *const children[] = {part->u.s_binary.left, part->u.s_binary.right};
    const bool has_number =
        part->type == DEMANGLE_COMPONENT_LAMBDA || part->type == DEMANGLE_COMPONENT_DEFAULT_ARG;
    for (size_t i = 0; has_children(part) && i < COUNT_OF(children) - has_number; i++)
      if ((uintptr_t)children[i] - (uintptr_t)parts < 2 * length * sizeof(Component))
        VEC_PUSH(arena, &pending, children[i]);
  }
  arena_free(arena);
  free(parts);
  return pending.count > 0;
}

const char *demangle(Arena *arena, const char *name, Detail detail) {
  const char *microsoft = name[0] == '?' ? msvc_demangle(arena, name, detail) : NULL;
  if (microsoft)
    return microsoft;
  if (!str_starts_with(name, "_Z") && !str_starts_with(name, "_R"))
    return name;
  const size_t length = strnlen(name, LONGEST_MANGLED);
  const int options = DMGL_ANSI | (detail == DETAIL_SIGNATURE ? DMGL_PARAMS : 0);
  if (length == LONGEST_MANGLED || has_endless_pack(name, length, options | DMGL_NO_RECURSE_LIMIT))
    return name;
  Output output;
  // Rust's older names are valid C++ names too, with a hash at the end, so Rust goes first.
  if (try_demangler(rust_demangle_callback, name, options, &output) ||
      try_demangler(cplus_demangle_v3_callback, name, options | DMGL_NO_RECURSE_LIMIT, &output))
    return str_copy_n(arena, output.text, output.length);
  return name;
}
