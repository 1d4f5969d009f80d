// Simulating an edited line, and the indexes that compare it with another.
#include "fix/trial.h"

#include "rules/rules.h"

Trial *trial_of_audit(Audit *audit) {
  Trial *trial = ARENA_NEW(audit->arena, Trial);
  *trial = (Trial){.arena = audit->arena,
                   .edited.command = audit->link->command,
                   .link = audit->link,
                   .first = audit,
                   .audit = audit};
  for (uint32_t i = 0; i < audit->link->command->words.count; i++) {
    VEC_PUSH(trial->arena, &trial->edited.old_index, i);
    VEC_PUSH(trial->arena, &trial->edited.anchor, i);
  }
  return trial;
}

Trial *trial_run(const Trial *first, const Invocation *invocation, const Edits *edits) {
  Arena *arena = arena_create();
  Trial *trial = ARENA_NEW(arena, Trial);
  *trial = (Trial){
      .arena = arena, .edited = edits_apply(arena, invocation, edits), .first = first->audit};
  trial->link = link_simulate(arena, trial->edited.command, first->link->loader);
  link_open_modules(trial->link, &first->link->modules);
  return trial;
}

void trial_free(Trial *trial) {
  arena_free(trial->arena);
}

Audit *trial_audit(Trial *trial) {
  if (!trial->audit)
    trial->audit = audit_run_after(trial->arena, trial->link, trial->first);
  return trial->audit;
}

const void *unit_home(const Unit *unit) {
  return unit->member ? (const void *)unit->member->archive : unit->object;
}

const Unit *trial_unit(Trial *trial, const Unit *unit) {
  return link_unit_like(trial->link, unit);
}

bool trial_loads(Trial *trial, const Unit *unit) {
  const Unit *own = trial_unit(trial, unit);
  return own && own->loaded;
}

static void index_mentions(Trial *trial) {
  VEC_EACH (input, &trial->link->command->inputs) {
    const File *file = loader_open(trial->link->loader, input->path);
    const void *home = file->archive ? (const void *)file->archive : file->object;
    void **slot = pair_map_slot_pointer(trial->arena, &trial->mentions, home);
    if (!*slot)
      *slot = ARENA_NEW(trial->arena, Mentions);
    VEC_PUSH(trial->arena, (Mentions *)*slot, input);
  }
}

Mentions trial_mentions(Trial *trial, const Unit *unit) {
  if (!trial->mentions.entries)
    index_mentions(trial);
  const Mentions *found = pair_map_get_pointer(&trial->mentions, unit_home(unit));
  Mentions mentions = found ? *found : (Mentions){0};
  // A library that an object asks for is not among the command's inputs.
  if (!found && unit->input)
    VEC_PUSH(trial->arena, &mentions, unit->input);
  return mentions;
}

static uint64_t hash_unit(const Unit *unit) {
  const uintptr_t identity = unit ? (uintptr_t)unit_identity(unit) : 0;
  return hash_bytes(&identity, sizeof identity);
}

FindingKey trial_key(const Trial *trial, const Finding *finding) {
  const Remedy *remedy = &finding->remedy;
  uint64_t key = hash_combine(hash_combine(1, finding->rule), remedy->kind);
  if (remedy->kind == REMEDY_MEND_FLAG)
    return hash_combine(key, trial->edited.old_index.items[remedy->words.first]);
  // A sum, because an edit may swap the two.
  key = hash_combine(key, hash_unit(remedy->unit) + hash_unit(remedy->other));
  key = hash_combine(hash_combine(key, remedy->place.section), remedy->place.offset);
  key = hash_with_text(hash_combine(key, remedy->symbol), remedy->path);
  if (remedy->unit)
    return key;
  key = hash_with_text(key, finding->names.count ? finding->names.items[0] : NULL);
  return hash_with_text(hash_with_text(key, finding->file), finding->member);
}

bool trial_has_finding(Trial *trial, FindingKey key) {
  if (!trial->findings.entries) {
    pair_map_add(trial->arena, &trial->findings, 0, 1); // no key is this: it marks the map as made
    VEC_EACH (finding, &trial_audit(trial)->findings) {
      const FindingKey own = trial_key(trial, finding);
      if (finding->severity != SEVERITY_NOTE)
        *pair_map_slot(trial->arena, &trial->findings, own, 0) = finding;
    }
  }
  return pair_map_get(&trial->findings, key, 0) != NULL;
}

bool trial_has_fault(Trial *trial, const Fault *fault) {
  if (!trial->faults.entries)
    VEC_EACH (own, link_faults(trial->link)) {
      const uint64_t key = hash_with_text(own->kind, own->subject);
      *pair_map_slot(trial->arena, &trial->faults, key, 0) = trial;
    }
  const uint64_t key = hash_with_text(fault->kind, fault->subject);
  return pair_map_get(&trial->faults, key, 0) != NULL;
}
