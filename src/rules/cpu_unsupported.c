// cpu-unsupported: the two ways in which a link kills a program on an older CPU although its source
// checks the CPU. Start-up code runs before the check, or the wrong copy of a function is kept.
#include "base/text.h"
#include "code/cpu_copies.h"
#include "rules/cpu_finding.h"
#include "rules/rules.h"

enum {
  COPIES_SHOWN = 5
};

// The copies that one caller takes from one keeper.
typedef struct CopyGroup {
  const WrongCopy *first;
  Strings names;
  Strings details;
} CopyGroup;

static void add_to_group(Arena *arena, CopyGroup *group, const WrongCopy *copy) {
  const char *name = cpu_function_name(arena, copy->function);
  VEC_PUSH(arena, &group->names, name);
  if (group->details.count < COPIES_SHOWN && copy != group->first)
    VEC_PUSH(arena, &group->details,
             str_format(arena, "also %s: %s", name, cpu_instruction_name(arena, &copy->fault)));
}

static Remedy order_remedy(const WrongCopy *copy) {
  return (Remedy){.kind = REMEDY_ORDER, .unit = copy->keeper, .other = copy->caller};
}

static void report_group(Audit *audit, CopyGroup *group) {
  Arena *arena = audit->arena;
  const WrongCopy *copy = group->first;
  const char *keeper = unit_describe(arena, copy->keeper);
  const char *caller = unit_describe(arena, copy->caller);
  Finding *finding = audit_add(audit, RULE_CPU_UNSUPPORTED, SEVERITY_WARNING, copy->keeper);
  finding->message = str_format(
      arena,
      "%s calls the copy of %s from %s, which runs %s; %s lacks that, and the caller's own "
      "copy does without",
      caller, group->names.items[0], keeper, cpu_instruction_name(arena, &copy->fault),
      audit->options->cpu->name);
  const size_t unshown = group->names.count - 1 - group->details.count;
  if (unshown)
    VEC_PUSH(arena, &group->details,
             str_format(arena, "and %zu more function%s", unshown, text_plural(unshown)));
  strings_sort_unique(&group->names);
  finding->names = group->names;
  finding->details = group->details;
  finding->advice = str_format(arena,
                               "link %s before %s; for a lasting cure, give the function internal "
                               "linkage or a namespace for each CPU, or move it out of its header",
                               caller, keeper);
  finding->source = object_code_line(copy->function.object, copy->function.place);
  finding->remedy = order_remedy(copy);
}

static void report_copies(Audit *audit, const WrongCopies *copies) {
  Map by_pair = {0};
  VEC(CopyGroup *) groups = {0};
  VEC_EACH (copy, copies) {
    const uint32_t pair[] = {copy->keeper->index, copy->caller->index};
    void **slot = map_slot(audit->arena, &by_pair, pair, sizeof pair);
    if (!*slot) {
      CopyGroup *group = ARENA_NEW(audit->arena, CopyGroup);
      group->first = copy;
      *slot = group;
      VEC_PUSH(audit->arena, &groups, group);
    }
    add_to_group(audit->arena, *slot, copy);
  }
  VEC_EACH (group, &groups)
    report_group(audit, *group);
}

static void find_remedy(Audit *audit, const Unit *unit, const WrongCopies *copies,
                        CpuTrouble *trouble) {
  Finding *finding = &trouble->finding;
  VEC_EACH (copy, copies)
    if (target_equal(copy->function, trouble->faulting)) {
      finding->remedy = order_remedy(copy);
      finding->advice = str_format(audit->arena, "link %s first: its copy of %s suits this CPU",
                                   unit_describe(audit->arena, copy->caller),
                                   cpu_function_name(audit->arena, copy->function));
      return;
    }
  if (unit->reason.kind == REASON_WHOLE_ARCHIVE) {
    finding->remedy = (Remedy){.kind = REMEDY_DROP_UNIT, .unit = unit};
    VEC_PUSH(audit->arena, &finding->details,
             "its archive is linked whole; if nothing needs this member, take only the wanted "
             "ones, with -u SYMBOL");
  }
}

static void report_troubles(Audit *audit, Scope *scope, const CpuDecoder *decoder,
                            const WrongCopies *copies) {
  const CpuTarget *cpu = audit->options->cpu;
  CpuWalker *walker = cpu_walker_create(audit->arena, scope, decoder, cpu->features);
  const CpuRoots roots = cpu_roots_of_link(audit->arena, scope, audit->link);
  const CpuTroubles troubles = cpu_troubles(audit->arena, walker, &roots, cpu);
  VEC_EACH (trouble, &troubles) {
    const Unit *unit = scope_unit_of(scope, trouble->owner);
    trouble->finding.file = unit->file;
    if (trouble->finding.severity == SEVERITY_ERROR)
      find_remedy(audit, unit, copies, trouble);
    VEC_PUSH(audit->arena, &audit->findings, trouble->finding);
  }
  if (cpu_walker_gave_up(walker))
    VEC_PUSH(audit->arena, &audit->findings, cpu_finding_gave_up(audit->link->command->output));
}

// The inputs of a link are all for one machine, but IR and stubs may not say which.
static const Object *first_native_object(const Link *link) {
  VEC_EACH (unit, &link->units) {
    Object *object = (*unit)->loaded ? unit_object(*unit) : NULL;
    object = object && object->kind != OBJECT_STUB ? object_native(object) : NULL;
    if (object)
      return object;
  }
  return NULL;
}

void rule_cpu_unsupported(Audit *audit) {
  const CpuTarget *cpu = audit->options->cpu;
  const Object *sample = cpu ? first_native_object(audit->link) : NULL;
  if (!sample)
    return;
  if (!cpu_decodes(sample) || (sample->machine == MACHINE_X86_64 && !cpu->long_mode)) {
    Finding finding = cpu_decodes(sample) ? cpu_finding_no_long_mode(audit->arena, sample, cpu)
                                          : cpu_finding_other_machine(sample);
    finding.file = audit->link->command->output;
    VEC_PUSH(audit->arena, &audit->findings, finding);
    return;
  }
  Scope *scope = scope_for_link(audit->arena, audit->link, RUNTIME_OPEN);
  const CpuDecoder *decoder = cpu_decoder_create(audit->arena);
  const WrongCopies copies =
      cpu_wrong_copies(audit->arena, scope, decoder, audit->link, cpu->features);
  report_copies(audit, &copies);
  report_troubles(audit, scope, decoder, &copies);
}
