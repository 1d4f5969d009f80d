// The emulator. Every function of an object is run, so changed bytes become arbitrary instructions,
// relocations and arguments for the C library's model. A run from a snapshot must be repeatable.
#include "target.h"

#include "emulator/run.h"

enum {
  MOST_FUNCTIONS = 24,
  MOST_STEPS = 20000
};

static const Run *run_and_undo(Arena *arena, Guest *guest, Address function) {
  const Snapshot snapshot = guest_snapshot(guest);
  const Run *run =
      guest_run(guest, arena, &(RunRequest){.function = function, .most_steps = MOST_STEPS});
  guest_restore(guest, snapshot);
  REQUIRE(run->ending == ENDING_RETURNED || run->reason);
  REQUIRE(run->ending != ENDING_GAVE_UP || run->doubt);
  return run;
}

static void check_function(Arena *arena, Guest *guest, Address function) {
  run_and_undo(arena, guest, function); // gives addresses to the sections that it names
  const Run *first = run_and_undo(arena, guest, function);
  const Run *second = run_and_undo(arena, guest, function);
  REQUIRE(first->ending == second->ending && first->result == second->result);
  REQUIRE(first->steps == second->steps && first->writes.count == second->writes.count);
}

static void run_functions(Arena *arena, Loader *loader, Object *object) {
  Scope *scope = scope_for_process(arena, loader, RUNTIME_OPEN);
  scope_add_object(scope, object);
  Space *space = space_create(arena, scope, NULL, object);
  if (!space)
    return;
  Guest *guest = guest_create(arena, space, NULL);
  const Contents *contents = object_contents(object);
  size_t count = 0;
  VEC_EACH (symbol, &contents->symbols)
    if (symbol->place.section != NO_INDEX && symbol->type != TYPE_SECTION &&
        contents->sections.items[symbol->place.section].kind == SECTION_CODE &&
        count++ < MOST_FUNCTIONS)
      check_function(arena, guest, space_entry(space, object, symbol->place));
}

void fuzz_emulator(Arena *arena, Bytes input) {
  Loader *loader = loader_create(NULL);
  Object *object = loader_open_bytes(loader, "input", input)->object;
  if (object && (object->kind == OBJECT_RELOCATABLE || object->kind == OBJECT_SHARED ||
                 object->kind == OBJECT_PROGRAM))
    run_functions(arena, loader, object);
  loader_free(loader);
}
