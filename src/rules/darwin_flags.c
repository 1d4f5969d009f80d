// ineffective-flag on a Darwin line: an option that was meant to keep a library, and that the
// linker passes over without a word.
#include "rules/darwin_flags.h"

#include "base/pair_map.h"
#include "command/darwin/darwin.h"
#include "link/family.h"

// The units of the line by file, to tell whether a flag has missed anything.
typedef struct Check {
  Audit *audit;
  const Command *command;
  PairMap dropped; // File -> its first unit that is not kept
} Check;

static void find_dropped_units(Check *check) {
  Link *link = check->audit->link;
  VEC_EACH (unit, &link->units) {
    if ((*unit)->kept || !(*unit)->input)
      continue;
    void **slot = pair_map_slot_pointer(check->audit->arena, &check->dropped,
                                        loader_open(link->loader, (*unit)->file));
    *slot = *slot ? *slot : *unit;
  }
}

static const char *spelling_of(const Check *check, const Input *input) {
  Strings words = {0};
  for (uint32_t i = 0; i < input->words.count; i++)
    VEC_PUSH(check->audit->arena, &words, check->command->words.items[input->words.first + i].text);
  return strings_join(check->audit->arena, &words, " ");
}

static void report(Check *check, const Input *input, const Unit *unit, const char *why) {
  Finding *finding = audit_add(check->audit, RULE_INEFFECTIVE_FLAG, SEVERITY_WARNING, NULL);
  finding->file = input->path;
  finding->message = str_format(check->audit->arena, "%s %s", spelling_of(check, input), why);
  finding->remedy = (Remedy){.kind = REMEDY_MEND_FLAG, .unit = unit, .words = input->words};
}

static void check_input(Check *check, const Input *input, const DarwinInput *named) {
  Arena *arena = check->audit->arena;
  const File *file = loader_open(check->audit->link->loader, input->path);
  const Unit *dropped = pair_map_get_pointer(&check->dropped, file);
  const bool forced = named->linkage == LINKAGE_FORCED;
  if (!dropped || dropped->kind == UNIT_OBJECT || (dropped->member && !unit_object(dropped)))
    return;
  if (forced && unit_is_shared(dropped))
    report(check, input, dropped,
           "does not keep a dynamic library: it acts only on static archives");
  else if (!forced && file->archive && !input->whole_archive)
    report(check, input, dropped,
           "does not keep the members of a static archive: it acts only on dynamic libraries");
  else if (named->repeats)
    report(check, input, dropped,
           str_format(arena, "does nothing, because the earlier %s names the same path",
                      spelling_of(check, named->repeats)));
}

void darwin_flags_check(Audit *audit) {
  Check check = {.audit = audit, .command = audit->link->command};
  bool prepared = false;
  if (!check.command->darwin)
    return;
  VEC_EACH (input, &check.command->inputs) {
    const DarwinInput *named = darwin_input(check.command, input);
    if (input->origin != ORIGIN_USER ||
        (named->linkage != LINKAGE_FORCED && named->linkage != LINKAGE_NEEDED))
      continue;
    if (!prepared)
      find_dropped_units(&check);
    prepared = true;
    check_input(&check, input, named);
  }
}
