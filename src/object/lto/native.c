// Turning IR objects into native ones: from the cache, or else by running compilers side by side.
#include "base/file.h"
#include "base/process.h"
#include "base/scratch.h"
#include "object/cache.h"
#include "object/elf/elf.h"
#include "object/lto/lto.h"
#include "object/lto/recipe.h"
#include "object/store.h"

#include <unistd.h>

// GCC converts by running the linker, which a build may have wrapped in regaudit as well. That
// audit knows its input by this name, and does not start the same conversion again.
#define INPUT_SUFFIX ".regaudit-ir.o"

typedef struct Job {
  Object *object;
  const Recipes *recipes;
  size_t tried; // how many recipes have been started
  const char *input;
  const char *output;
  Process process;
  bool running;
  const char *failure; // the first, since the first recipe is the one that should have worked
} Job;

typedef VEC(Job) Jobs;

void ir_name_global(const Object *object, const char *name, Global *global) {
  if (object->format == FORMAT_ELF)
    elf_name_global(object->loader, name, strlen(name), global);
  else
    global->name = names_intern_str(loader_names(object->loader), name);
}

static bool is_ir_only(const Object *object) {
  return object->lto == LTO_GCC_SLIM || object->lto == LTO_BITCODE;
}

static Arena *arena_of(const Job *job) {
  return loader_arena(job->object->loader);
}

static StoreKey key_of(const Job *job, size_t recipe) {
  return (StoreKey){"lto", job->recipes->items[recipe].identity, job->object->bytes};
}

static void note_failure(Job *job, const char *cause) {
  if (!job->failure)
    job->failure = str_copy(arena_of(job), cause);
}

static bool adopt(Job *job, Bytes bytes, Error *error) {
  Object *object = job->object;
  if (format_of(bytes) == &bitcode_format)
    return error_set(error, "the compiler wrote bitcode again");
  Object *native = loader_open_object(object->loader, object->file, object->member, bytes, error);
  if (!native)
    return error_set(error, "the compiler's output cannot be read: %s", error->message);
  if (is_ir_only(native) || native->kind != OBJECT_RELOCATABLE)
    return error_set(error, "the compiler did not write a plain object");
  object->cache->native = native;
  return true;
}

static bool take_from_store(Job *job) {
  Bytes bytes;
  Error ignored;
  for (size_t i = 0; i < job->recipes->count; i++)
    if (store_find(job->object->loader, key_of(job, i), &bytes) && adopt(job, bytes, &ignored))
      return true;
  return false;
}

static void start_next_recipe(Job *job) {
  Arena *arena = arena_of(job);
  while (!job->running && job->tried < job->recipes->count) {
    Strings argv = {0};
    strings_append(arena, &argv, &job->recipes->items[job->tried++].words);
    VEC_PUSH(arena, &argv, job->input);
    VEC_PUSH(arena, &argv, "-o");
    VEC_PUSH(arena, &argv, job->output);
    Error error;
    job->running = process_start(arena, &argv, &job->process, &error);
    if (!job->running)
      note_failure(job, error.message);
  }
}

static void start_job(Job *job, const char *folder) {
  job->input = str_format(arena_of(job), "%s/%u" INPUT_SUFFIX, folder, job->object->id);
  job->output = str_format(arena_of(job), "%s/%u.o", folder, job->object->id);
  Error error;
  if (file_write(job->input, job->object->bytes, &error))
    start_next_recipe(job);
  else
    note_failure(job, error.message);
}

// The temporary path would make the same link's report differ from run to run.
static const char *complaint_of(const Job *job, Arena *arena, const char *output) {
  const char *line = process_complaint(arena, output);
  for (const char *path; (path = strstr(line, job->input));)
    line = str_format(arena, "%.*sinput%s", (int)(path - line), line, path + strlen(job->input));
  return line;
}

static bool collect(Job *job, Arena *scratch, Error *error) {
  ProcessResult result;
  job->running = false;
  if (!process_finish(scratch, &job->process, &result, error))
    return false;
  if (result.status != 0)
    return error_set(error, "%s failed: %s", job->recipes->items[job->tried - 1].words.items[0],
                     complaint_of(job, scratch, result.output));
  Bytes bytes;
  if (!loader_read(job->object->loader, job->output, &bytes, error))
    return error_set(error, "the compiler's output cannot be read: %s", error->message);
  if (!adopt(job, bytes, error))
    return false;
  store_add(key_of(job, job->tried - 1), bytes);
  return true;
}

static void finish_job(Job *job) {
  Arena *scratch = arena_create();
  Error error;
  while (job->running && !collect(job, scratch, &error)) {
    note_failure(job, error.message);
    unlink(job->output);
    start_next_recipe(job);
  }
  unlink(job->input);
  unlink(job->output);
  arena_free(scratch);
}

static void run_jobs(Loader *loader, const Jobs *jobs) {
  Error error;
  Scratch *scratch = scratch_open(loader_arena(loader), &error);
  if (!scratch) {
    VEC_EACH (job, jobs)
      note_failure(job, error.message);
    return;
  }
  const size_t at_once = process_job_count(loader_options(loader)->jobs);
  size_t started = 0;
  for (size_t finished = 0; finished < jobs->count; finished++) {
    for (; started < jobs->count && started < finished + at_once; started++)
      start_job(&jobs->items[started], scratch->folder);
    finish_job(&jobs->items[finished]);
  }
  scratch_close(scratch);
  store_trim("lto");
}

static void report_failure(const Job *job) {
  const Object *object = job->object;
  const bool bitcode = object->lto == LTO_BITCODE;
  const char *absent = bitcode ? "no clang was found" : "no gcc was found";
  problems_add(loader_problems(object->loader), object->file, object->member,
               "its %s could not be compiled for the audit: %s",
               bitcode ? "LLVM bitcode" : "GCC LTO code", job->failure ? job->failure : absent);
}

void loader_prepare_native(Loader *loader, Object *const *objects, size_t count) {
  Jobs jobs = {0};
  for (size_t i = 0; i < count; i++) {
    Object *object = objects[i];
    if (!object || !is_ir_only(object) || object->cache->native_tried ||
        str_ends_with(object->file, INPUT_SUFFIX))
      continue;
    object->cache->native_tried = true;
    Job job = {.object = object, .recipes = recipes_for(object)};
    if (job.recipes->count == 0)
      report_failure(&job);
    else if (!take_from_store(&job))
      VEC_PUSH(loader_arena(loader), &jobs, job);
  }
  if (jobs.count)
    run_jobs(loader, &jobs);
  VEC_EACH (job, &jobs)
    if (!job->object->cache->native)
      report_failure(job);
}

Object *object_native(Object *object) {
  if (!is_ir_only(object))
    return object;
  loader_prepare_native(object->loader, &object, 1);
  return object->cache->native;
}
