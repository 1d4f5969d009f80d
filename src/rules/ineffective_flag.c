// ineffective-flag: a flag that was meant to keep registrars does nothing where it stands, or never
// ends. People who add one believe that the matter is settled, so it is worth a warning by itself.
#include "rules/ineffective_flag.h"

#include "base/path.h"
#include "rules/darwin_flags.h"
#include "rules/rules.h"
#include "rules/whole_range.h"
#include "rules/windows_flags.h"

static Finding *add(Audit *audit, const GnuFlag *flag, const char *file, const char *message) {
  Finding *finding = audit_add(audit, RULE_INEFFECTIVE_FLAG, SEVERITY_WARNING, NULL);
  finding->file = file ? file : audit->link->command->output;
  finding->message = message;
  finding->remedy = (Remedy){.kind = REMEDY_MEND_FLAG, .words = flag->words};
  return finding;
}

// The nearest of the user's archives before input number `next`, or from it on; else NULL.
static const char *archive_near(const Link *link, size_t next, bool before) {
  enum {
    FARTHEST = 1000
  };
  const Command *command = link->command;
  for (size_t step = 0; step < FARTHEST; step++) {
    const size_t i = before ? next - 1 - step : next + step;
    if (i >= command->inputs.count)
      break;
    const Input *input = &command->inputs.items[i];
    if (input->origin == ORIGIN_USER && !input->whole_archive && !input->script &&
        (input->lazy_range || loader_open(link->loader, input->path)->kind == FILE_ARCHIVE))
      return input->path;
  }
  return NULL;
}

static void report_empty(Audit *audit, const WholeRange *range) {
  const char *earlier = archive_near(audit->link, range->open->next_input, true);
  const char *later = archive_near(audit->link, range->open->next_input, false);
  if (earlier && !later) {
    add(audit, range->open, earlier,
        str_format(audit->arena,
                   "--whole-archive does nothing, because it comes after the libraries: it acts "
                   "only on archives that follow it, and %s stands before it",
                   earlier));
    return;
  }
  Finding *finding =
      add(audit, range->open, later,
          "--whole-archive does nothing, because no archive stands between it and its end");
  if (later)
    VEC_PUSH(audit->arena, &finding->details,
             "libtool moves -Wl, words away from libraries; one word survives that: "
             "-Wl,--whole-archive,LIBRARY,--no-whole-archive");
}

static void report_leak(Audit *audit, const WholeRange *range) {
  const char *earlier = archive_near(audit->link, range->open->next_input, true);
  const char *late =
      !range->archives && earlier
          ? str_format(audit->arena, "comes after %s, so does nothing for it, and ", earlier)
          : "";
  add(audit, range->open, NULL,
      str_format(
          audit->arena,
          "--whole-archive %sis never switched off, so it also takes all of the toolchain's %s",
          late, path_base(range->leaked->path)));
}

// gold does load a --start-lib range whole.
static bool loads_lazy_objects(const Link *link) {
  return link->command->linker.kind == LINKER_GOLD;
}

static void check_range(Audit *audit, const WholeRange *range) {
  Arena *arena = audit->arena;
  if (range->leaked) {
    report_leak(audit, range);
  } else if (range->archives || range->objects || range->unknown) {
    return;
  } else if (range->first_lazy_object) {
    if (!loads_lazy_objects(audit->link))
      add(audit, range->open, range->first_lazy_object->path,
          str_format(
              arena,
              "--whole-archive does nothing to objects between --start-lib and --end-lib under %s",
              audit->link->command->linker.name));
  } else if (range->first_library) {
    add(audit, range->open, range->first_library->path,
        str_format(arena,
                   "--whole-archive does nothing to a shared library such as %s: it acts only on "
                   "static archives",
                   path_base(range->first_library->path)));
  } else {
    report_empty(audit, range);
  }
}

static void check_undefined(Audit *audit, const GnuFlag *flag) {
  Link *link = audit->link;
  const Name name = names_find(loader_names(link->loader), flag->argument);
  if (!name || link_bind(link, NULL, name).unit)
    return;
  const Unit *library = link_dropped_definer(link, name).unit;
  if (!library || library->kind != UNIT_LIBRARY)
    return;
  const char *why = link->command->linker.kind == LINKER_MINGW_LLD
                        ? "lld looks for its symbol only in archives"
                        : "--as-needed counts only references from objects";
  add(audit, flag, library->file,
      str_format(audit->arena, "-u %s does not keep the shared library %s: %s", flag->argument,
                 path_base(library->file), why))
      ->remedy.unit = library;
}

void rule_ineffective_flag(Audit *audit) {
  darwin_flags_check(audit);
  windows_flags_check(audit);
  const GnuOptions *gnu = audit->link->command->gnu;
  size_t covered = 0; // a flag inside another's range is only a repeat
  for (size_t i = 0; gnu && i < gnu->flags.count; i++) {
    const GnuFlag *flag = &gnu->flags.items[i];
    if (flag->origin != ORIGIN_USER)
      continue;
    if (flag->kind == GNU_UNDEFINED)
      check_undefined(audit, flag);
    if (flag->kind != GNU_WHOLE_ARCHIVE || i < covered)
      continue;
    const WholeRange range = whole_range_at(audit->link, i);
    covered = range.close ? (size_t)(range.close - gnu->flags.items) : gnu->flags.count;
    check_range(audit, &range);
  }
}

// Whether the link stops at something that is there only because its archive is linked whole.
static bool fails_on_whole_archive(Link *link) {
  VEC_EACH (fault, link_faults(link)) {
    const Unit *unit = fault->other ? fault->other : fault->unit;
    if (unit && unit->reason.kind == REASON_WHOLE_ARCHIVE)
      return true;
  }
  return false;
}

static const GnuFlag *unended_flag(const Link *link) {
  const GnuOptions *gnu = link->command->gnu;
  for (size_t i = 0; i < gnu->flags.count; i++) {
    if (gnu->flags.items[i].kind != GNU_WHOLE_ARCHIVE)
      continue;
    const WholeRange range = whole_range_at(link, i);
    if (!range.close)
      return range.leaked ? range.open : NULL;
    i = (size_t)(range.close - gnu->flags.items);
  }
  return NULL;
}

// A flag that does nothing breaks a link only through what it was meant to bring in.
Findings ineffective_flag_explain_failure(Audit *audit) {
  Findings findings = {0};
  Link *link = audit->link;
  if (!link->command->gnu)
    return findings;
  const GnuFlag *unended = fails_on_whole_archive(link) ? unended_flag(link) : NULL;
  const Unit *missed = missed_member(link);
  VEC_EACH (finding, &audit->findings) {
    if (finding->rule != RULE_INEFFECTIVE_FLAG)
      continue;
    Finding explained = *finding;
    if (unended && unended->words.first == finding->remedy.words.first)
      explained.message =
          str_format(audit->arena, "%s; that is why the link fails", finding->message);
    else if (missed && !finding->remedy.unit)
      explained.message = str_format(audit->arena, "%s; the link fails for lack of %s",
                                     finding->message, unit_describe(audit->arena, missed));
    else
      continue;
    VEC_PUSH(audit->arena, &findings, explained);
  }
  // Taking the flag out is only half of the cure if it was meant for something.
  VEC_EACH (finding, &audit->findings)
    if (findings.count && finding->rule == RULE_DROPPED_MEMBER && finding_is_loud(finding))
      VEC_PUSH(audit->arena, &findings, *finding);
  return findings;
}
