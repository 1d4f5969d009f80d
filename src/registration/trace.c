#include "registration/trace.h"

#include "base/path.h"
#include "object/sorted.h"

enum {
  OFFSET_BITS = 40
};

const Execution *trace_first_unresolved(const Trace *trace) {
  VEC_EACH (execution, &trace->executions)
    if (execution->outcome >= OUTCOME_DIES)
      return execution;
  return NULL;
}

const Execution *trace_execution(const Trace *trace, const Initializer *initializer) {
  VEC_EACH (execution, &trace->executions)
    if (execution->initializer == initializer)
      return execution;
  return NULL;
}

static uint64_t key_of(Place place) {
  return (uint64_t)place.section << OFFSET_BITS | place.offset;
}

void trace_add_construction(Arena *arena, Trace *trace, Extent variable,
                            const Initializer *initializer) {
  const Initializer *first = object_contents(trace->object)->initializers.items;
  VEC_PUSH(arena, &trace->constructions,
           (Construction){key_of(variable.start), (uint32_t)variable.size,
                          (uint32_t)(initializer - first)});
}

const Initializer *trace_constructor(Trace *trace, Place place) {
  Construction *all = trace->constructions.items;
  if (trace->sorted_constructions != trace->constructions.count)
    sorted_make(all, trace->constructions.count, sizeof *all);
  trace->sorted_constructions = trace->constructions.count;
  const Construction *found =
      sorted_last_until(all, trace->constructions.count, sizeof *all, key_of(place));
  while (found && found > all && found[-1].key == found->key)
    found--;
  return found && key_of(place) - found->key < found->size
             ? &object_contents(trace->object)->initializers.items[found->initializer]
             : NULL;
}

const char *execution_describe(Arena *arena, const Execution *execution) {
  const Target place = execution->place;
  if (!target_section(place))
    return execution->reason;
  const char *function =
      place.name
          ? demangle(arena, place.name, DETAIL_NAME)
          : str_format(arena, "%s+0x%llx of %s", target_section(place)->name,
                       (unsigned long long)place.place.offset,
                       place.object->member ? place.object->member : path_base(place.object->file));
  const SourceLine line = object_code_line(place.object, place.place);
  return line.path ? str_format(arena, "%s, in %s (%s:%u)", execution->reason, function, line.path,
                                line.line)
                   : str_format(arena, "%s, in %s", execution->reason, function);
}
