// Grouping, and what the members of a group have in common.
#include "report/group.h"

#include "base/map.h"
#include "base/name.h"

#include <inttypes.h>

FindingGroups merged_split(Arena *arena, const MergedFindings *findings,
                           const char *(*key_of)(Arena *arena, const MergedFinding *merged)) {
  FindingGroups groups = {0};
  Map by_key = {0};
  VEC_EACH (merged, findings) {
    const char *key = key_of(arena, *merged);
    void *alone = NULL;
    void **slot = key ? map_slot_str(arena, &by_key, key) : &alone;
    if (!*slot) {
      *slot = ARENA_NEW(arena, FindingGroup);
      VEC_PUSH(arena, &groups, *slot);
    }
    FindingGroup *group = *slot;
    group->key = key;
    const size_t entries = finding_entries((*merged)->finding)->count;
    group->registrations += entries ? entries : 1;
    VEC_PUSH(arena, &group->findings, *merged);
  }
  return groups;
}

const char *merged_cause(Arena *arena, const MergedFinding *merged) {
  const Finding *finding = merged->finding;
  if (!finding->cause)
    return NULL;
  uint64_t links = 0;
  VEC_EACH (occurrence, &merged->occurrences)
    links = hash_combine(hash_combine(links, occurrence->report + 1), occurrence->fix_hash != 0);
  return str_format(arena, "%d %d %d %zu %" PRIx64 " %s", finding->rule, finding->severity,
                    finding->suppressed, merged->occurrences.count, links, finding->cause);
}

static const char *predicate_of(Rule rule) {
  if (rule == RULE_DUPLICATE_REGISTRATION)
    return "are made twice";
  return rule == RULE_INIT_ORDER ? "come too early" : "never run";
}

const char *group_sentence(Arena *arena, const FindingGroup *group, const char *scope) {
  const Finding *first = group->findings.items[0]->finding;
  if (group->registrations == 1 || !first->cause)
    return first->message;
  return str_format(arena, "%zu registrations%s %s, because %s", group->registrations, scope,
                    predicate_of(first->rule), first->cause);
}

static void add_new(Arena *arena, Map *seen, Strings *list, const char *text) {
  if (text && map_add_str(arena, seen, text))
    VEC_PUSH(arena, list, text);
}

GroupExplanation group_explanation(Arena *arena, const FindingGroup *group) {
  GroupExplanation explanation = {0};
  Map seen = {0};
  VEC_EACH (merged, &group->findings) {
    add_new(arena, &seen, &explanation.owners, (*merged)->finding->owner);
    VEC_EACH (detail, &(*merged)->finding->details)
      add_new(arena, &seen, &explanation.details, *detail);
    add_new(arena, &seen, &explanation.advice, (*merged)->finding->advice);
  }
  return explanation;
}

FixSets group_fixes(Arena *arena, const FindingGroup *group, const Strings *labels) {
  FixSets sets = {0};
  Map by_hash = {0};
  const MergedFinding *first = group->findings.items[0];
  for (size_t link = 0; link < first->occurrences.count; link++) {
    FixSet *set = ARENA_NEW(arena, FixSet);
    Map seen = {0};
    uint64_t hash = 0;
    VEC_EACH (merged, &group->findings) {
      const FindingOccurrence *occurrence = &(*merged)->occurrences.items[link];
      if (occurrence->fix_hash && map_add(arena, &seen, &occurrence->fix_hash, sizeof hash)) {
        VEC_PUSH(arena, &set->occurrences, occurrence);
        hash = hash_combine(hash, occurrence->fix_hash);
      }
    }
    void **slot = map_slot(arena, &by_hash, &hash, sizeof hash);
    if (!*slot && set->occurrences.count)
      VEC_PUSH(arena, &sets, set);
    *slot = *slot ? *slot : set;
    VEC_PUSH(arena, &((FixSet *)*slot)->links,
             labels->items[first->occurrences.items[link].report]);
  }
  return sets;
}
