// Runs a program in the emulator, so that what it prints can be held against the real thing:
//
//   emulate FILE...
//
// FILEs are objects, archives, shared libraries or a program; the first to define a name wins. The
// initializers of those that are no archive and no part of the C or C++ library run, the libraries'
// first, and then main. The status is main's; 134 if the program dies, and 125 if it cannot be
// followed. EMULATE_STEPS=1 prints how many instructions each run took.
#include "code/runtime.h"
#include "emulator/run.h"

#include <inttypes.h>
#include <stdio.h>

enum {
  STATUS_UNRESOLVED = 125,
  STATUS_DIED = 134
};

typedef VEC(Object *) Objects;

static void report(Guest *guest, const char *verdict, const char *reason, Moment moment) {
  const Target place = target_whole(guest_target(guest, moment.pc));
  const Target exact = guest_target(guest, moment.pc);
  fprintf(stderr, "emulate: %s: %s, in %s (%s, section %u, offset 0x%" PRIx64 ")\n", verdict,
          reason, place.name ? place.name : "?", exact.object ? exact.object->file : "no file",
          exact.place.section, exact.place.offset);
}

static uint64_t call(Guest *guest, Address function) {
  Arena *arena = arena_create();
  const Run *run =
      guest_run(guest, arena, &(RunRequest){.function = function, .most_steps = UINT32_MAX});
  if (run->output.count)
    fwrite(run->output.items, 1, run->output.count, stdout);
  fflush(stdout);
  if (getenv("EMULATE_STEPS"))
    fprintf(stderr, "emulate: %" PRIu64 " instructions\n", run->steps);
  if (run->doubt)
    report(guest, "unresolved", run->doubt, run->doubted_at);
  else if (run->ending == ENDING_DIED)
    report(guest, "dies", run->reason, run->end);
  if (run->doubt || run->ending == ENDING_DIED)
    _Exit(run->doubt ? STATUS_UNRESOLVED : STATUS_DIED);
  const uint64_t result = run->result;
  arena_free(arena);
  return result;
}

static void start(Guest *guest, Object *object) {
  Space *space = guest_space(guest);
  VEC_EACH (initializer, &object_contents(object)->initializers)
    call(guest, initializer->symbol == NO_INDEX ? space_entry(space, object, initializer->function)
                                                : space_bind(space, object, initializer->symbol));
}

static bool add_file(Arena *arena, Scope *scope, const File *file, Objects *started) {
  if (file->kind == FILE_UNREADABLE) {
    fprintf(stderr, "emulate: %s: %s\n", file->path, file->failure);
    return false;
  }
  if (file->kind == FILE_ARCHIVE) {
    VEC_EACH (member, &file->archive->members)
      if (member_object(member))
        scope_add_object(scope, member_object(member));
    return true;
  }
  scope_add_object(scope, file->object);
  if (!runtime_is_library(file->path))
    VEC_PUSH(arena, started, file->object);
  return true;
}

static Address find_main(Guest *guest, Object *first) {
  VEC_EACH (symbol, &object_contents(first)->symbols)
    if (str_equal(symbol->name, "main") && symbol->place.section != NO_INDEX)
      return space_entry(guest_space(guest), first, symbol->place);
  return guest_symbol(guest, "main");
}

static int emulate(Arena *arena, Loader *loader, char **paths) {
  Scope *scope = scope_for_process(arena, loader, RUNTIME_OPEN);
  Objects objects = {0};
  for (char **path = paths; *path; path++)
    if (!add_file(arena, scope, loader_open(loader, *path), &objects))
      return 2;
  Space *space = objects.count ? space_create(arena, scope, NULL, objects.items[0]) : NULL;
  if (!space) {
    fputs("emulate: no object for a processor that is emulated\n", stderr);
    return 2;
  }
  Guest *guest = guest_create(arena, space, NULL);
  const Address entry = find_main(guest, objects.items[0]);
  for (size_t i = objects.count; i > 0; i--)
    if (objects.items[i - 1]->kind == OBJECT_SHARED)
      start(guest, objects.items[i - 1]);
  VEC_EACH (object, &objects)
    if ((*object)->kind != OBJECT_SHARED)
      start(guest, *object);
  return entry ? (int)(call(guest, entry) & 0xff) : 0;
}

int main(int argc, char **argv) {
  (void)argc;
  Arena *arena = arena_create();
  Loader *loader = loader_create(&(LoaderOptions){0});
  const int status = emulate(arena, loader, argv + 1);
  loader_free(loader);
  arena_free(arena);
  return status;
}
