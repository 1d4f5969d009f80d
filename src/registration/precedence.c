#include "registration/precedence.h"

#include "object/sorted.h"

void precedences_observe(Precedences *precedences, const Walk *walk) {
  VEC_EACH (access, &walk->reader.run->accesses)
    if (!access->writes)
      VEC_PUSH(precedences->arena, &precedences->reads,
               (VariableUse){access->address, 1, walk->initializer});
  VEC_EACH (variable, &walk->variables)
    if (written_is_constructed(variable) && !variable->once)
      VEC_PUSH(precedences->arena, &precedences->constructions,
               (VariableUse){variable->node.start, variable->node.size, walk->initializer});
}

static bool keeps_order(const Schedule *before, const Schedule *after,
                        const Initializer *constructor, const Initializer *reader) {
  const StartupStep *constructs = pair_map_get_pointer(after, constructor);
  const StartupStep *reads = pair_map_get_pointer(after, reader);
  const StartupStep *constructed = pair_map_get_pointer(before, constructor);
  const StartupStep *read = pair_map_get_pointer(before, reader);
  if (!reads || constructor == reader)
    return true;
  if (!constructs) // on demand, in a shared library
    return read != NULL;
  if (!read)
    return constructs < reads;
  return constructed && (constructs < reads) == (constructed < read);
}

bool precedences_hold(Precedences *precedences, const Schedule *before, const Schedule *after) {
  VariableUse *all = precedences->constructions.items;
  const size_t count = precedences->constructions.count;
  sorted_make(all, count, sizeof *all);
  VEC_EACH (read, &precedences->reads)
    for (size_t i = sorted_count_below(all, count, sizeof *all, read->start + 1);
         i > 0 && read->start - all[i - 1].start < all[i - 1].size; i--)
      if (!keeps_order(before, after, all[i - 1].initializer, read->initializer))
        return false;
  return true;
}
