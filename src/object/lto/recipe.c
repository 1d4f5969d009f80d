// Choosing a compiler for IR. A link's own driver can read it, unless the linker was called
// directly, or the driver is of the other family and only the linker understands the IR.
#include "object/lto/recipe.h"

#include "base/path.h"
#include "base/process.h"
#include "object/elf/variants.h"
#include "object/lto/lto.h"

#include <sys/stat.h>

enum {
  // clang reads the bitcode of older releases too; GCC reads only its own IR.
  NEWER_CLANGS = 8
};

// An incremental link keeps every global. One partition saves a second run of the compiler. The
// cdtor pass would merge the constructors into one function that has no source lines.
static const char *const gcc_flags[] = {"-flto",
                                        "-flto-partition=none",
                                        "-flinker-output=nolto-rel",
                                        "-r",
                                        "-nostdlib",
                                        "-fdisable-ipa-cdtor",
                                        "-ffunction-sections",
                                        "-fdata-sections",
                                        "-w",
                                        NULL};

// GNU ld for PE fails an incremental link of IR that has COMDATs, so there no linker takes part.
static const char *const gcc_coff_flags[] = {"-c",
                                             "-flto-partition=none",
                                             "-flinker-output=nolto-rel",
                                             "-fdisable-ipa-cdtor",
                                             "-ffunction-sections",
                                             "-fdata-sections",
                                             "-w",
                                             "-x",
                                             "lto",
                                             NULL};

// The IR is already optimized, and running the optimizer again would delete the inline functions
// and variables that the object defines but does not use.
static const char *const clang_flags[] = {
    "-c", "-O2", "-Xclang", "-disable-llvm-passes", "-ffunction-sections", "-fdata-sections", "-w",
    "-x", "ir",  NULL};

// IR for whole-program devirtualization has intrinsics that only the optimizer removes.
static const char *const clang_lowering_flags[] = {
    "-c", "-O1", "-ffunction-sections", "-fdata-sections", "-w", "-x", "ir", NULL};

// The checks of -fsanitize=cfi are left to the link, which knows every type. Lowered for one
// object, they would fail for all the others' types, so lld is told to drop them. It also joins the
// two modules into which ThinLTO splits such an object.
static const char *const lld_flags[] = {"-r", "-nostdlib", "-flto", "-fuse-ld=lld", "-O1", NULL};
static const char *const lld_drop_checks[] = {
    "-Wl,-mllvm,-lowertypetests-drop-type-tests",     // to LLVM 19
    "-Wl,-mllvm,-lowertypetests-drop-type-tests=all", // later
    // In lld 14 the usual passes define a function in both modules.
    "-Wl,-mllvm,-lowertypetests-drop-type-tests,--lto-newpm-passes=lowertypetests"};

static const char *stamp_of(Arena *arena, const char *word) {
  const char *path = word[0] == '-' ? NULL : process_find_program(arena, word);
  struct stat status;
  if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return "";
  return str_format(arena, "%jd %jd", (intmax_t)status.st_size, (intmax_t)status.st_mtime);
}

static void add_recipe(Object *object, const Strings *compiler, const char *const *flags,
                       const char *last_flag, Recipes *recipes) {
  Arena *arena = loader_arena(object->loader);
  const char *triple = ((const IrOrigin *)object->reader_state)->triple;
  CompileCommand recipe = {0};
  strings_append(arena, &recipe.words, compiler);
  if (triple)
    VEC_PUSH(arena, &recipe.words, str_format(arena, "--target=%s", triple));
  for (; *flags; flags++)
    VEC_PUSH(arena, &recipe.words, *flags);
  if (last_flag)
    VEC_PUSH(arena, &recipe.words, last_flag);
  Strings parts = {0};
  strings_append(arena, &parts, &recipe.words);
  VEC_EACH (word, compiler)
    VEC_PUSH(arena, &parts, stamp_of(arena, *word));
  recipe.identity = strings_join(arena, &parts, "\n");
  VEC_EACH (known, recipes)
    if (str_equal(known->identity, recipe.identity))
      return;
  VEC_PUSH(arena, recipes, recipe);
}

static void add_compiler(Object *object, const Strings *compiler, Recipes *recipes) {
  if (!compiler->count || !process_find_program(loader_arena(object->loader), compiler->items[0]))
    return;
  if (object->lto != LTO_BITCODE) {
    add_recipe(object, compiler, object->format == FORMAT_COFF ? gcc_coff_flags : gcc_flags, NULL,
               recipes);
    return;
  }
  // clang crashes at an intrinsic that is left, and would write a reproducer each time.
  add_recipe(object, compiler, clang_flags, "-fno-crash-diagnostics", recipes);
  add_recipe(object, compiler, clang_lowering_flags, "-fno-crash-diagnostics", recipes);
  for (size_t i = 0; i < COUNT_OF(lld_drop_checks) && object->format == FORMAT_ELF; i++)
    add_recipe(object, compiler, lld_flags, lld_drop_checks[i], recipes);
}

// A name such as `cc` says nothing, and is worth a try.
static bool is_unfit(const Strings *compiler, Lto lto) {
  VEC_EACH (word, compiler) {
    const char *name = path_base(*word);
    if (strstr(name, "clang-cl") || str_equal(name, "--driver-mode=cl"))
      return true;
  }
  VEC_EACH (word, compiler) {
    const char *name = path_base(*word);
    if (**word == '-')
      break;
    if (strstr(name, "clang"))
      return lto != LTO_BITCODE;
    if (strstr(name, "gcc") || strstr(name, "g++"))
      return lto == LTO_BITCODE;
  }
  return false;
}

static void add_program(Object *object, const char *name, unsigned version, const char *flag,
                        Recipes *recipes) {
  Arena *arena = loader_arena(object->loader);
  Strings compiler = {0};
  VEC_PUSH(arena, &compiler, version ? str_format(arena, "%s-%u", name, version) : name);
  if (flag)
    VEC_PUSH(arena, &compiler, flag);
  add_compiler(object, &compiler, recipes);
}

// GCC's code for LTO can be compiled only by a GCC for the same machine. These end with NULL.
static const char *const *cross_gccs(const Object *object) {
  static const char *const x86_64[] = {"x86_64-linux-gnu-gcc", NULL};
  static const char *const x86[] = {"i686-linux-gnu-gcc", NULL};
  static const char *const mingw64[] = {"x86_64-w64-mingw32-gcc", NULL};
  static const char *const mingw32[] = {"i686-w64-mingw32-gcc", NULL};
  static const char *const aarch64[] = {"aarch64-linux-gnu-gcc", "aarch64-none-elf-gcc", NULL};
  static const char *const arm[] = {"arm-none-eabi-gcc", "arm-zephyr-eabi-gcc",
                                    "arm-linux-gnueabihf-gcc", "arm-linux-gnueabi-gcc", NULL};
  static const char *const riscv[] = {"riscv64-unknown-elf-gcc", "riscv-none-elf-gcc",
                                      "riscv32-esp-elf-gcc", "riscv64-linux-gnu-gcc", NULL};
  static const char *const other[] = {"cc", NULL};
  const bool windows = object->format == FORMAT_COFF;
  switch (object->machine) {
  case MACHINE_X86_64:
    return windows ? mingw64 : x86_64;
  case MACHINE_X86:
    return windows ? mingw32 : x86;
  case MACHINE_AARCH64:
    return aarch64;
  default:
    return elf_is_arm(object) ? arm : elf_is_riscv(object) ? riscv : other;
  }
}

static void add_fallbacks(Object *object, unsigned version, Recipes *recipes) {
  const bool bitcode = object->lto == LTO_BITCODE;
  const char *name = bitcode ? "clang" : "gcc";
  const char *flag = !bitcode && object->machine == MACHINE_X86 ? "-m32" : NULL;
  for (const char *const *gcc = cross_gccs(object); !bitcode && *gcc; gcc++) {
    add_program(object, *gcc, version, NULL, recipes);
    add_program(object, *gcc, 0, NULL, recipes);
  }
  add_program(object, name, version, flag, recipes);
  add_program(object, name, 0, flag, recipes);
  for (unsigned newer = 1; bitcode && version && newer <= NEWER_CLANGS; newer++)
    add_program(object, name, version + newer, NULL, recipes);
}

const Recipes *recipes_for(Object *object) {
  Arena *arena = loader_arena(object->loader);
  const IrOrigin *origin = object->reader_state;
  void **known = loader_state(
      object->loader, str_format(arena, "recipes %d %d %d %u %u %s", object->lto, object->format,
                                 object->machine, (unsigned)object->format_machine, origin->version,
                                 origin->triple ? origin->triple : ""));
  if (*known)
    return *known;
  Recipes *recipes = *known = ARENA_NEW(arena, Recipes);
  const Strings *own = &loader_options(object->loader)->compiler;
  if (!is_unfit(own, object->lto))
    add_compiler(object, own, recipes);
  add_fallbacks(object, origin->version, recipes);
  return recipes;
}
