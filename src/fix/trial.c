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

// Findings and listings then name the user's archive.
static void find_copies(Trial *trial) {
  VEC_EACH (unit, &trial->link->units) {
    const Unit *original = excerpt_original(trial->excerpts, *unit);
    if (original == *unit || !(*unit)->loaded)
      continue;
    unit_set_input(*unit, (*unit)->input, original->file);
    *pair_map_slot_pointer(trial->arena, &trial->copies, unit_identity(original)) = *unit;
  }
}

Trial *trial_run(const Trial *first, const Invocation *invocation, const Edits *edits) {
  Arena *arena = arena_create();
  Trial *trial = ARENA_NEW(arena, Trial);
  *trial = (Trial){.arena = arena,
                   .edited = edits_apply(arena, invocation, edits),
                   .first = first->audit,
                   .excerpts = first->excerpts};
  trial->link = link_simulate(arena, trial->edited.command, first->link->loader);
  link_open_modules(trial->link, &first->link->modules);
  if (trial->excerpts)
    find_copies(trial);
  return trial;
}

void trial_free(Trial *trial) {
  if (trial->audit)
    audit_rest(trial->audit);
  arena_free(trial->arena);
}

static void forget_losses_of_originals(Trial *trial) {
  Findings *findings = &trial->audit->findings;
  size_t count = 0;
  VEC_EACH (finding, findings) {
    const Unit *unit = finding->remedy.kind == REMEDY_KEEP_UNIT ? finding->remedy.unit : NULL;
    if (!unit || !pair_map_get_pointer(&trial->copies, unit_identity(unit)))
      findings->items[count++] = *finding;
  }
  findings->count = count;
}

Audit *trial_audit(Trial *trial) {
  if (!trial->audit) {
    trial->audit = audit_run_after(trial->arena, trial->link, trial->first);
    forget_losses_of_originals(trial);
  }
  return trial->audit;
}

const void *unit_home(const Unit *unit) {
  return unit->member ? (const void *)unit->member->archive : unit->object;
}

const Unit *trial_unit(Trial *trial, const Unit *unit) {
  unit = excerpt_original(trial->excerpts, unit);
  const Unit *copy = pair_map_get_pointer(&trial->copies, unit_identity(unit));
  return copy ? copy : link_unit_like(trial->link, unit);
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
      *slot = ARENA_NEW(trial->arena, InputList);
    VEC_PUSH(trial->arena, (InputList *)*slot, input);
  }
}

InputList trial_mentions(Trial *trial, const Unit *unit) {
  if (!trial->mentions.entries)
    index_mentions(trial);
  const InputList *found = pair_map_get_pointer(&trial->mentions, unit_home(unit));
  InputList mentions = found ? *found : (InputList){0};
  // A library that an object asks for is not among the command's inputs.
  if (!found && unit->input)
    VEC_PUSH(trial->arena, &mentions, unit->input);
  return mentions;
}

static uint64_t hash_unit(const Trial *trial, const Unit *unit) {
  const uintptr_t identity =
      unit ? (uintptr_t)unit_identity(excerpt_original(trial->excerpts, unit)) : 0;
  return hash_bytes(&identity, sizeof identity);
}

FindingKey trial_key(const Trial *trial, const Finding *finding) {
  const Remedy *remedy = &finding->remedy;
  uint64_t key = hash_combine(hash_combine(1, finding->rule), remedy->kind);
  if (remedy->kind == REMEDY_MEND_FLAG)
    return hash_combine(key, trial->edited.old_index.items[remedy->words.first]);
  // A sum, because an edit may swap the two.
  key = hash_combine(key, hash_unit(trial, remedy->unit) + hash_unit(trial, remedy->other));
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

static bool is_loss(const Finding *finding) {
  const RemedyKind kind = finding->remedy.kind;
  return kind == REMEDY_KEEP_UNIT || kind == REMEDY_KEEP_SECTION || kind == REMEDY_READ_IR;
}

static void index_lost_names(Trial *trial) {
  pair_map_add(trial->arena, &trial->lost_names, 0, 0); // marks the map as made
  VEC_EACH (finding, &trial_audit(trial)->findings) {
    if (!is_loss(finding) || finding->severity == SEVERITY_NOTE)
      continue;
    VEC_EACH (name, finding_entries(finding))
      *pair_map_slot(trial->arena, &trial->lost_names, hash_unit(trial, finding->remedy.unit),
                     hash_with_text(0, *name)) = finding;
  }
}

const Finding *trial_still_loses(Trial *trial, const Finding *finding) {
  if (!is_loss(finding))
    return NULL;
  if (!trial->lost_names.entries)
    index_lost_names(trial);
  VEC_EACH (name, finding_entries(finding)) {
    const Finding *loss = pair_map_get(&trial->lost_names, hash_unit(trial, finding->remedy.unit),
                                       hash_with_text(0, *name));
    if (loss)
      return loss;
  }
  return NULL;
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
