// For tests that build their inputs with real tools. With WORKSHOP_TEST(function), the test runs in
// an empty folder that is also its cache and its TMPDIR, and `*state` is a Workshop.
#ifndef REGAUDIT_TESTS_WORKSHOP_H
#define REGAUDIT_TESTS_WORKSHOP_H

#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "object/describe.h"
#include "object/loader.h"

#include <unistd.h>

typedef struct Workshop {
  Arena *arena;
  Scratch *scratch;
  Loader *loader;
} Workshop;

static inline int workshop_open(void **state) {
  Arena *arena = arena_create();
  Workshop *shop = *state = ARENA_NEW(arena, Workshop);
  Error error;
  *shop = (Workshop){arena, scratch_open(arena, &error), loader_create(NULL)};
  return !shop->scratch || chdir(shop->scratch->folder) ||
         setenv("XDG_CACHE_HOME", path_join(arena, shop->scratch->folder, "cache"), 1) ||
         !file_make_folders("tmp", &error) ||
         setenv("TMPDIR", path_join(arena, shop->scratch->folder, "tmp"), 1);
}

static inline int workshop_close(void **state) {
  Workshop *shop = *state;
  const int failed =
      chdir("/") || setenv("TMPDIR", path_folder(shop->arena, shop->scratch->folder), 1);
  loader_free(shop->loader);
  scratch_close(shop->scratch);
  arena_free(shop->arena);
  return failed;
}

#define WORKSHOP_TEST(test) cmocka_unit_test_setup_teardown(test, workshop_open, workshop_close)

// Forgets every file, as the next link would. `compiler` is a command, or NULL.
static inline void workshop_reload(Workshop *shop, const char *compiler) {
  loader_free(shop->loader);
  shop->loader = loader_create(&(LoaderOptions){
      .compiler = compiler ? str_split(shop->arena, compiler, ' ') : (Strings){0}});
}

// Runs a script that must succeed, and gives what it printed.
static inline PRINTF_LIKE(2, 3) const char *shell(Workshop *shop, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *words[] = {"sh", "-ec", str_vformat(shop->arena, format, arguments)};
  va_end(arguments);
  ProcessResult result = {.output = ""};
  Error error;
  if (!process_run(shop->arena, &(Strings){words, COUNT_OF(words), 0}, &result, &error) ||
      result.status)
    fail_msg("%s\n%s", words[2], result.output);
  return result.output;
}

static inline void write_text(const char *path, const char *text) {
  Error error;
  assert_true(file_write(path, (Bytes){(const uint8_t *)text, strlen(text)}, &error));
}

// A copy that may be changed.
static inline uint8_t *read_copy(Workshop *shop, const char *path, size_t *size) {
  Bytes bytes = {0};
  Error error;
  assert_true(file_map(path, &bytes, &error));
  *size = bytes.size;
  uint8_t *copy = memcpy(arena_alloc(shop->arena, bytes.size, 1), bytes.data, bytes.size);
  file_unmap(bytes);
  return copy;
}

static inline Object *open_object(Workshop *shop, const char *path) {
  const File *file = loader_open(shop->loader, path);
  if (!file->object)
    fail_msg("%s: %s", path, file->failure);
  return file->object;
}

// Every problem so far, one a line.
static inline const char *problems_of(Workshop *shop) {
  const char *text = "";
  VEC_EACH (problem, &loader_problems(shop->loader)->list)
    text = str_format(shop->arena, "%s%s(%s): %s\n", text, problem->file,
                      problem->member ? problem->member : "", problem->message);
  return text;
}

static inline void assert_has(const char *text, const char *part) {
  if (!text || !strstr(text, part))
    fail_msg("no \"%s\" in \"%s\"", part, text ? text : "(nothing)");
}

// NULL if there is none.
static inline const Global *find_global(Object *object, const char *name) {
  const Globals *globals = object_globals(object);
  VEC_EACH (global, globals)
    if (global->name == names_find(loader_names(object->loader), name))
      return global;
  return NULL;
}

// The first whose name contains `part`, other than an initializer that is named after it.
static inline uint32_t find_symbol(Object *object, const char *part) {
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->symbols.count; i++)
    if (strstr(contents->symbols.items[i].name, part) &&
        !str_starts_with(contents->symbols.items[i].name, "_GLOBAL__"))
      return i;
  fail_msg("no symbol %s in %s", part, object->file);
  return 0;
}

static inline uint32_t find_section(Object *object, const char *name) {
  const Contents *contents = object_contents(object);
  for (uint32_t i = 0; i < contents->sections.count; i++)
    if (str_equal(contents->sections.items[i].name, name))
      return i;
  fail_msg("no section %s in %s", name, object->file);
  return 0;
}

#endif
