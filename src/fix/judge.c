// An edited line is acceptable if it links, loads, loses nothing and does no new harm. New findings
// of something dropped are no objection: they were hidden before, and the next round mends them.
#include "fix/judge.h"

#include "command/gnu/gnu.h"
#include "fix/attempt.h"
#include "link/family.h"
#include "rules/descriptor.h"

typedef struct Case {
  Arena *arena;
  Trial *before;
  Trial *after;
  Objections objections;
} Case;

static void object(Case *c, Objection objection) {
  VEC_PUSH(c->arena, &c->objections, objection);
}

static const char *describe(const Case *c, const Unit *unit) {
  if (unit && unit->member)
    return str_format(c->arena, "%s(%s)", short_name(unit->file), unit->member->name);
  return unit ? short_name(unit->file) : "the line";
}

static const char *readable(const Case *c, const Unit *unit, const char *symbol) {
  const Object *binary = unit ? unit_object(unit) : NULL;
  return demangle(c->arena, binary ? object_plain_name(binary, symbol) : symbol, DETAIL_NAME);
}

static void object_undefined(Case *c, const Unit *unit, const char *symbol) {
  object(c, (Objection){.kind = OBJECTION_UNDEFINED,
                        .unit = unit,
                        .symbol = names_find(loader_names(c->after->link->loader), symbol),
                        .text = str_format(c->arena, "leave %s undefined, which %s needs",
                                           readable(c, unit, symbol), describe(c, unit))});
}

static void object_duplicate(Case *c, const Unit *first, const Unit *second, const char *symbol) {
  object(c, (Objection){.kind = OBJECTION_OTHER,
                        .unit = first,
                        .other = second,
                        .text = str_format(c->arena, "define %s twice, in %s and %s",
                                           readable(c, first, symbol), describe(c, first),
                                           describe(c, second))});
}

// A fault names one culprit. Finding the others now saves a simulation for each.
static void find_further_culprits(Case *c, const Map *faults) {
  VEC_EACH (each, &c->after->link->units) {
    const Unit *unit = *each;
    if (!unit->loaded || unit_is_shared(unit) || trial_loads(c->before, unit))
      continue;
    const Globals *globals = unit_globals(unit);
    VEC_EACH (global, globals) {
      const Fault *fault = map_get(faults, &global->name, sizeof global->name);
      if (!fault || global->binding != BINDING_STRONG || unit == fault->unit ||
          unit == fault->other)
        continue;
      if (fault->kind == FAULT_UNDEFINED && global->definition == SYMBOL_UNDEFINED)
        object_undefined(c, unit, fault->subject);
      else if (fault->kind == FAULT_DUPLICATE && global->definition == SYMBOL_DEFINED)
        object_duplicate(c, fault->unit, unit, fault->subject);
    }
  }
}

// Were the original pulled in too, no linker would object: the member has no strong symbol.
static void check_copies(Case *c) {
  VEC_EACH (unit, &c->after->link->units) {
    const Unit *copy = pair_map_get_pointer(&c->after->copies, unit_identity(*unit));
    if (copy && (*unit)->loaded)
      object(c, (Objection){.kind = OBJECTION_ORDER,
                            .unit = copy,
                            .text = str_format(c->arena, "link %s twice", describe(c, copy))});
  }
}

static void check_faults(Case *c) {
  Map faults = {0};
  VEC_EACH (fault, link_faults(c->after->link)) {
    if (trial_has_fault(c->before, fault))
      continue;
    const Name name = names_find(loader_names(c->after->link->loader), fault->subject);
    *map_slot(c->arena, &faults, &name, sizeof name) = fault;
    if (fault->kind == FAULT_UNDEFINED)
      object_undefined(c, fault->unit, fault->subject);
    else if (fault->kind == FAULT_DUPLICATE)
      object_duplicate(c, fault->unit, fault->other, fault->subject);
    else
      object(c, (Objection){OBJECTION_OTHER, fault->unit, fault->other, NO_NAME,
                            str_format(c->arena, "make the linker refuse %s", fault->subject)});
  }
  if (faults.entries)
    find_further_culprits(c, &faults);
}

static size_t problem_count(const Trial *trial) {
  return trial->link->command->problems.list.count + trial->link->problems.list.count;
}

// mold and gold link a program whose library needs a symbol that nothing defines.
static bool must_be_complete(const Link *link, const Unit *unit) {
  const Command *command = link->command;
  return unit_is_shared(unit) && unit->object->format == FORMAT_ELF &&
         command->output_kind == OUTPUT_PROGRAM &&
         command->gnu->library_undefined_allowed != SETTING_ON;
}

// A linker may let a shared library, be it an input or the output, keep undefined symbols. The
// program would then fail only when it runs.
static void check_references(Case *c, const Unit *unit) {
  Link *link = c->after->link;
  // A dependency that was not found may define anything.
  const Object *library = unit_is_shared(unit) ? unit->object : NULL;
  if (library && unit->dependencies.count < library->dynamic.needed.count)
    return;
  const Globals *globals = unit_globals(unit);
  VEC_EACH (global, globals) {
    if (global->definition != SYMBOL_UNDEFINED || global->binding == BINDING_WEAK ||
        link_bind(link, unit, global->name).unit)
      continue;
    const char *name = names_text(loader_names(link->loader), global->name);
    const bool may_be_the_linkers = name[0] == '_' && name[1] != 'Z';
    if ((must_be_complete(link, unit) && !may_be_the_linkers) ||
        link_dropped_definer(link, global->name).unit)
      object_undefined(c, unit, name);
  }
}

static void check_new_units(Case *c) {
  const Link *link = c->after->link;
  VEC_EACH (each, &link->units) {
    const Unit *unit = *each;
    if (!unit->loaded || trial_loads(c->before, unit))
      continue;
    const Object *binary = unit_object(unit);
    if (binary && binary->damaged)
      object(c, (Objection){.kind = OBJECTION_OTHER,
                            .unit = unit,
                            .text = str_format(c->arena, "bring in %s, which is damaged",
                                               describe(c, unit))});
    else if (unit_is_shared(unit) || link->command->output_kind == OUTPUT_SHARED)
      check_references(c, unit);
  }
  if (problem_count(c->after) > problem_count(c->before))
    object(c, (Objection){.kind = OBJECTION_OTHER, .text = "give a line that cannot be audited"});
}

static void object_lost(Case *c, const Unit *unit, const char *what) {
  const Name symbol = unit->reason.symbol;
  object(c, (Objection){.kind = OBJECTION_LOST,
                        .unit = unit,
                        .other = symbol ? link_bind(c->after->link, NULL, symbol).unit : NULL,
                        .text = str_format(c->arena, "lose %s", what)});
}

static const char *pair_key(Arena *arena, const char *first, const char *second) {
  return str_format(arena, "%s\n%s", first ? first : "", second ? second : "");
}

static const char *unit_key(Arena *arena, const Unit *unit) {
  return pair_key(arena, unit->file, unit->member ? unit->member->name : NULL);
}

// What the edited line registers, and what the earlier one registered twice.
typedef struct Survivors {
  Map in_registry; // registry and name
  Map anywhere;    // name
  Map doubled;     // name, or unit_key()
} Survivors;

static Survivors find_survivors(Case *c) {
  Survivors survivors = {0};
  const ListedRegistrations after = audit_registrations(trial_audit(c->after));
  VEC_EACH (registration, &after)
    for (size_t i = 0; registration->kept && i < registration->names.count; i++) {
      const char *name = registration->names.items[i];
      map_add_str(c->arena, &survivors.anywhere, name);
      map_add_str(c->arena, &survivors.in_registry,
                  pair_key(c->arena, registration->registry, name));
    }
  VEC_EACH (finding, &trial_audit(c->before)->findings) {
    if (finding->rule != RULE_DUPLICATE_REGISTRATION)
      continue;
    VEC_EACH (name, &finding->names)
      map_add_str(c->arena, &survivors.doubled, *name);
    if (finding->remedy.unit)
      map_add_str(c->arena, &survivors.doubled, unit_key(c->arena, finding->remedy.unit));
    if (finding->remedy.other)
      map_add_str(c->arena, &survivors.doubled, unit_key(c->arena, finding->remedy.other));
  }
  return survivors;
}

// Two builds of one source may differ in what was inlined, and so in what their registry is called.
// Where the audit has found them to be copies, the name alone counts.
static bool survives(Case *c, const Survivors *survivors, const ListedRegistration *registration) {
  VEC_EACH (name, &registration->names) {
    const bool found = map_get_str(&survivors->doubled, *name)
                           ? map_get_str(&survivors->anywhere, *name)
                           : map_get_str(&survivors->in_registry,
                                         pair_key(c->arena, registration->registry, *name));
    if (!found)
      return false;
  }
  return registration->names.count ||
         map_get_str(&survivors->doubled,
                     pair_key(c->arena, registration->file, registration->member));
}

// Objects to each unit among `gone` that registered something which nothing registers now.
static void check_registrations(Case *c, const Units *gone) {
  Map units = {0};
  VEC_EACH (unit, gone)
    *map_slot_str(c->arena, &units, unit_key(c->arena, *unit)) = *unit;
  const Survivors survivors = find_survivors(c);
  const ListedRegistrations before = audit_registrations(trial_audit(c->before));
  VEC_EACH (registration, &before) {
    const Unit *unit =
        map_get_str(&units, pair_key(c->arena, registration->file, registration->member));
    if (unit && registration->kept && !survives(c, &survivors, registration))
      object_lost(c, unit, str_format(c->arena, "what %s registers", describe(c, unit)));
  }
}

// Others may call what the output exports, though nothing on this line does.
static void check_exports(Case *c, const Unit *unit) {
  if (unit_is_shared(unit))
    return;
  VEC_EACH (global, unit_globals(unit))
    if (global->definition != SYMBOL_UNDEFINED && global->binding == BINDING_STRONG &&
        link_exports(c->before->link, global->name) &&
        !link_bind(c->after->link, NULL, global->name).unit) {
      object_lost(c, unit, str_format(c->arena, "what %s exports", describe(c, unit)));
      return;
    }
}

// A member that came in only for a weak default may go when the override arrives, and so may what
// it alone needed.
static bool was_only_a_default(Case *c, const Unit *unit) {
  for (size_t steps = 0; unit && steps < 64; steps++, unit = unit->reason.unit) {
    if (unit->reason.kind != REASON_REFERENCE || trial_loads(c->after, unit))
      return false;
    const Definer old = link_bind(c->before->link, NULL, unit->reason.symbol);
    const Definer now = link_bind(c->after->link, NULL, unit->reason.symbol);
    if (old.unit == unit && now.unit)
      return old.global->binding == BINDING_WEAK;
  }
  return false;
}

// What an unclosed --whole-archive swept in from the toolchain was never wanted.
static bool was_swept_in(const Unit *unit) {
  return unit->input && unit->input->origin == ORIGIN_DRIVER && unit->input->whole_archive;
}

static void check_losses(Case *c, Tolerance tolerance) {
  Units gone = {0};
  VEC_EACH (each, &c->before->link->units) {
    Unit *unit = *each;
    if (!unit->loaded || trial_loads(c->after, unit) || was_swept_in(unit))
      continue;
    if (tolerance == LOSE_NOTHING && !was_only_a_default(c, unit))
      object_lost(c, unit, describe(c, unit));
    else
      VEC_PUSH(c->arena, &gone, unit);
  }
  if (c->objections.count || gone.count == 0)
    return;
  check_registrations(c, &gone);
  VEC_EACH (unit, &gone)
    check_exports(c, *unit);
}

static bool does_harm(const Case *c, const Finding *finding) {
  const Remedy *remedy = &finding->remedy;
  switch (finding->rule) {
  case RULE_DUPLICATE_REGISTRATION:
  case RULE_SPLIT_REGISTRY:
  case RULE_INIT_ORDER:
  case RULE_UNLOADABLE_MODULE:
  case RULE_CPU_UNSUPPORTED:
  case RULE_MISSING_REGISTRATION:
    return true;
  case RULE_INEFFECTIVE_FLAG: // the user's own can be tidied in the next round
    return c->after->edited.old_index.items[remedy->words.first] == NEW_WORD;
  case RULE_DROPPED_SECTION: {
    const Unit *old =
        remedy->kind == REMEDY_KEEP_SECTION ? trial_unit(c->before, remedy->unit) : NULL;
    return old && old->loaded && !old->ignored_ir &&
           link_fate(c->before->link, old, remedy->place) == FATE_KEPT;
  }
  default:
    return false;
  }
}

static void check_findings(Case *c) {
  VEC_EACH (finding, &trial_audit(c->after)->findings) {
    if (!finding_is_loud(finding) || trial_has_finding(c->before, trial_key(c->after, finding)) ||
        !does_harm(c, finding))
      continue;
    object(c,
           (Objection){.kind = finding->rule == RULE_INIT_ORDER ? OBJECTION_ORDER : OBJECTION_OTHER,
                       .unit = finding->remedy.unit,
                       .other = finding->remedy.other,
                       .text = str_format(c->arena, "cause %s (%s)", rule_id(finding->rule),
                                          finding->message)});
  }
}

Objections judge(Trial *before, Trial *after, Tolerance tolerance) {
  Case c = {.arena = after->arena, .before = before, .after = after};
  check_copies(&c);
  if (c.objections.count == 0)
    check_faults(&c);
  if (c.objections.count == 0)
    check_new_units(&c);
  if (c.objections.count == 0)
    check_losses(&c, tolerance);
  if (c.objections.count == 0)
    check_findings(&c);
  return c.objections;
}
