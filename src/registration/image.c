#include "registration/image.h"

#include "object/sorted.h"
#include "object/store.h"

enum {
  LARGE_IMAGE = 16 << 20
};

static const Trace IN_PROGRESS;

bool image_is_large(const Object *image) {
  return image->kind == OBJECT_SHARED && image->bytes.size > LARGE_IMAGE;
}

// NOLINTBEGIN(misc-no-recursion): as deep as large libraries need one another, and never in a
// circle
static Outline *image_outline(Images *images, Object *image);

Job image_prerequisite(Images *images, Object *image, Place variable) {
  if (!object_can_start(image) || variable_is_vague(image, variable))
    return (Job){0};
  if (!image_is_large(image) || pair_map_get(&images->traces, image->id, 0) == &IN_PROGRESS)
    return (Job){image, NULL};
  Outline *outline = image_outline(images, image);
  const Initializer *constructor =
      outline ? trace_constructor(&outline->constructions, variable) : NULL;
  return constructor ? (Job){image, constructor} : (Job){0};
}

static Job prerequisite(void *context, Object *object, Place variable) {
  return image_prerequisite(context, object, variable);
}

// Empty if there is no emulator.
static Bytes run_alone(Images *images, Arena *scratch, const Objects *closure) {
  Object *image = closure->items[0];
  Scope *scope = scope_for_process(scratch, image->loader, RUNTIME_OPEN);
  VEC_EACH (object, closure)
    scope_add_object(scope, *object);
  Space *space = space_create(scratch, scope, NULL, image);
  if (!space)
    return (Bytes){0};
  space_mapping(space, image); // first, as it may need its own addresses
  Runner *runner = runner_create(scratch, space,
                                 &(RunnerOptions){.dumped = images->dumped,
                                                  .wants_only_names = true,
                                                  .context = images,
                                                  .prerequisite = prerequisite});
  runner_run(runner, (Job){image, NULL});
  const Bytes encoded = trace_encode(images->arena, runner_trace(runner, image), closure);
  runner_free(runner);
  return encoded;
}

// NULL if the trace is not to be cached.
static const char *cache_key(const Images *images, Arena *arena, const Objects *closure) {
  Strings lines = {0};
  if (!image_is_large(closure->items[0]) || images->dumped)
    return NULL;
  VEC_PUSH(arena, &lines, store_own_identity(closure->items[0]->loader));
  if (!VEC_LAST(&lines))
    return NULL;
  VEC_EACH (object, closure) {
    VEC_PUSH(arena, &lines, store_image_identity(arena, *object));
    if (!VEC_LAST(&lines))
      return NULL;
  }
  return strings_join(arena, &lines, "\n");
}

static Trace *find_trace(Images *images, Arena *scratch, Object *image) {
  const Objects closure = images->closure(images->context, scratch, image);
  const StoreKey key = {"startup", cache_key(images, scratch, &closure), bytes_of_text("")};
  Bytes encoded = {0};
  Trace *trace = key.recipe && store_find(image->loader, key, &encoded)
                     ? trace_decode(images->arena, encoded, &closure)
                     : NULL;
  if (trace)
    return trace;
  encoded = run_alone(images, scratch, &closure);
  if (key.recipe && encoded.size) {
    store_add(key, encoded);
    store_trim(key.folder);
  }
  return encoded.size ? trace_decode(images->arena, encoded, &closure) : NULL;
}

Trace *image_trace(Images *images, Object *image) {
  Trace *trace = pair_map_get(&images->traces, image->id, 0);
  if (trace)
    return trace == &IN_PROGRESS ? NULL : trace;
  pair_map_put(images->arena, &images->traces, image->id, 0, (void *)&IN_PROGRESS);
  Arena *scratch = arena_create();
  trace = find_trace(images, scratch, image);
  arena_free(scratch);
  if (trace)
    pair_map_entry(&images->traces, image->id, 0)->value = trace;
  return trace;
}

static uint64_t key_of(const Registration *registration) {
  return hash_with_text(hash_with_text(0, registration->variable.name),
                        registration->texts.items[0]);
}

static Outline *outline_of(Arena *arena, Trace *trace) {
  Outline *outline = ARENA_NEW(arena, Outline);
  outline->constructions.object = trace->object;
  outline->constructions.constructions = trace->constructions;
  VEC_MOVE(arena, &outline->constructions.constructions);
  VEC_EACH (registration, &trace->registrations)
    if (registration->texts.count && !registration->is_built_in)
      VEC_PUSH(arena, &outline->keys, key_of(registration));
  sorted_make(outline->keys.items, outline->keys.count, sizeof(uint64_t));
  return outline;
}

static Outline *find_outline(Images *images, Arena *scratch, Object *image) {
  const Objects closure = images->closure(images->context, scratch, image);
  const StoreKey key = {"startup", cache_key(images, scratch, &closure), bytes_of_text("outline")};
  Bytes encoded = {0};
  Outline *outline = key.recipe && store_find(image->loader, key, &encoded)
                         ? outline_decode(images->arena, encoded, image)
                         : NULL;
  Trace *trace = outline ? NULL : image_trace(images, image);
  if (!trace)
    return outline;
  outline = outline_of(images->arena, trace);
  if (key.recipe)
    store_add(key, outline_encode(scratch, outline));
  return outline;
}

static Outline *image_outline(Images *images, Object *image) {
  Outline *outline = pair_map_get(&images->outlines, image->id, 0);
  if (outline || pair_map_get(&images->traces, image->id, 0) == &IN_PROGRESS)
    return outline;
  Arena *scratch = arena_create();
  outline = find_outline(images, scratch, image);
  arena_free(scratch);
  if (outline)
    pair_map_put(images->arena, &images->outlines, image->id, 0, outline);
  return outline;
}
// NOLINTEND(misc-no-recursion)

bool image_has_namesake(Images *images, Object *image, const Registration *registration) {
  const Outline *outline = image_outline(images, image);
  const uint64_t key = key_of(registration);
  const uint64_t *last =
      outline ? sorted_last_until(outline->keys.items, outline->keys.count, sizeof key, key) : NULL;
  return last && *last == key;
}
