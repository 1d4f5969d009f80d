#include "rules/windows_flags.h"

#include "command/msvc/foreign.h"
#include "command/msvc/msvc.h"

static void check_foreign_flags(Audit *audit) {
  const Command *command = audit->link->command;
  for (uint32_t i = 0; i < command->words.count; i++) {
    const Word *word = &command->words.items[i];
    const ForeignFlag flag = msvc_foreign_flag(audit->arena, word->text);
    if (!flag.native || word->origin != ORIGIN_USER)
      continue;
    Finding *finding = audit_add(audit, RULE_INEFFECTIVE_FLAG, SEVERITY_WARNING, NULL);
    finding->file = command->output;
    finding->message =
        str_format(audit->arena, "%s does nothing, because %s does not know it: its option is %s",
                   word->text, command->linker.name, flag.native);
    finding->remedy = (Remedy){.kind = REMEDY_MEND_FLAG, .words = {i, 1}};
  }
}

static void check_directives(Audit *audit, const Unit *unit, const Object *object) {
  Link *link = audit->link;
  const MsvcOptions given = msvc_parse_directives(audit->arena, &object->directives);
  VEC_EACH (symbol, &given.included) {
    const Name name = names_find(loader_names(link->loader), *symbol);
    const Unit *dropped =
        !name || link_bind(link, NULL, name).unit ? NULL : link_dropped_definer(link, name).unit;
    if (!dropped)
      continue;
    Finding *finding = audit_add(audit, RULE_INEFFECTIVE_FLAG, SEVERITY_WARNING, unit);
    finding->message = str_format(
        audit->arena,
        "its directive -include:%s does nothing, because GNU ld ignores it: %s is left out",
        *symbol, unit_describe(audit->arena, dropped));
    finding->remedy = (Remedy){.kind = REMEDY_KEEP_UNIT, .unit = dropped};
  }
}

void windows_flags_check(Audit *audit) {
  if (audit->link->command->msvc)
    check_foreign_flags(audit);
  if (audit->link->command->linker.kind != LINKER_MINGW_BFD)
    return;
  VEC_EACH (unit, &audit->link->units) {
    const Object *object = (*unit)->kept ? unit_object(*unit) : NULL;
    if (object && object->directives.count)
      check_directives(audit, *unit, object);
  }
}
