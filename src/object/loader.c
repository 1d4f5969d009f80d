// The loader as the owner of bytes, names and problems. It knows no format.
#include "base/file.h"
#include "object/loader_state.h"

enum {
  // Linux allows a process 65,530 mappings. Files past this many are copied instead.
  MOST_MAPPINGS = 20000,
  LEAST_PAGED_OUT = 128 << 10
};

Loader *loader_create(const LoaderOptions *options) {
  Arena *arena = arena_create();
  Loader *loader = ARENA_NEW(arena, Loader);
  loader->arena = arena;
  loader->names = names_create();
  loader->problems.arena = arena;
  if (!options)
    return loader;
  loader->options.architecture = str_copy(arena, options->architecture);
  loader->options.jobs = options->jobs;
  VEC_EACH (word, &options->compiler)
    VEC_PUSH(arena, &loader->options.compiler, str_copy(arena, *word));
  return loader;
}

void loader_free(Loader *loader) {
  if (!loader)
    return;
  for (size_t i = loader->releases.count; i-- > 0;)
    loader->releases.items[i].function(loader->releases.items[i].resource);
  VEC_EACH (mapping, &loader->mappings)
    file_unmap(*mapping);
  names_free(loader->names);
  arena_free(loader->arena);
}

Arena *loader_arena(Loader *loader) {
  return loader->arena;
}

Names *loader_names(Loader *loader) {
  return loader->names;
}

Problems *loader_problems(Loader *loader) {
  return &loader->problems;
}

const LoaderOptions *loader_options(Loader *loader) {
  return &loader->options;
}

void loader_on_free(Loader *loader, void (*release)(void *resource), void *resource) {
  VEC_PUSH(loader->arena, &loader->releases, (Cleanup){release, resource});
}

void **loader_state(Loader *loader, const char *module) {
  return map_slot_str(loader->arena, &loader->states, module);
}

bool loader_read(Loader *loader, const char *path, Bytes *bytes, Error *error) {
  if (loader->mappings.count >= MOST_MAPPINGS)
    return file_copy_to_memory(loader->arena, path, bytes, error);
  if (!file_map(path, bytes, error))
    return false;
  VEC_PUSH(loader->arena, &loader->mappings, *bytes);
  return true;
}

void loader_page_out(Loader *loader, Bytes bytes) {
  for (size_t i = 0; bytes.size >= LEAST_PAGED_OUT && i < loader->mappings.count; i++)
    if ((uintptr_t)bytes.data - (uintptr_t)loader->mappings.items[i].data <
        loader->mappings.items[i].size)
      file_page_out(bytes);
}
