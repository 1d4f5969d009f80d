// Names the instruction, its extension, its function and object, and the calls that lead there.
#include "rules/cpu_finding.h"

#include "base/text.h"

#include <inttypes.h>

enum {
  CALLS_SHOWN = 12
};

// Worse ones are greater.
typedef enum Danger {
  DANGER_NONE,
  DANGER_POSSIBLE,
  DANGER_MISCOUNT,
  DANGER_CERTAIN
} Danger;

// The first of an owner's worst roots.
typedef struct Worst {
  const CpuRoot *root;
  const CpuVerdict *verdict;
  Danger danger;
  size_t count;
} Worst;

static Danger danger_of(const CpuVerdict *verdict) {
  if (cpu_verdict_is_certain(verdict))
    return DANGER_CERTAIN;
  // Code that asks the CPU is dispatch at work, and not worth even a note.
  if (verdict->asks_cpu)
    return DANGER_NONE;
  if (cpu_witness_exists(&verdict->miscount))
    return DANGER_MISCOUNT;
  return cpu_witness_exists(&verdict->fault) ? DANGER_POSSIBLE : DANGER_NONE;
}

static const char *object_name(Arena *arena, const Object *object) {
  return object->member ? str_format(arena, "%s(%s)", object->file, object->member) : object->file;
}

static const char *place_name(Arena *arena, Target at) {
  const Section *section = target_section(at);
  if (at.object->kind != OBJECT_RELOCATABLE)
    return str_format(arena, "0x%" PRIx64, section->address + at.place.offset);
  return str_format(arena, "%s+0x%" PRIx64, section->name, at.place.offset);
}

const char *cpu_function_name(Arena *arena, Target function) {
  return function.name ? demangle(arena, function.name, DETAIL_NAME)
                       : str_format(arena, "the function at %s", place_name(arena, function));
}

const char *cpu_instruction_name(Arena *arena, const CpuWitness *witness) {
  return str_format(arena, "%s (%s)", witness->mnemonic,
                    features_describe(arena, witness->lacking));
}

static const char *root_name(Arena *arena, const CpuRoot *root) {
  const char *kind = root->kind == CPU_ROOT_RESOLVER ? "ifunc resolver" : "initializer";
  if (root->kind == CPU_ROOT_MAIN)
    return "main";
  if (!root->function.name)
    return str_format(arena, "the %s at %s", kind, place_name(arena, root->function));
  return str_format(arena, "the %s %s", kind, cpu_function_name(arena, root->function));
}

static const CpuWitness *witness_of(const Worst *worst, const CpuVerdict *verdict) {
  return worst->danger == DANGER_MISCOUNT ? &verdict->miscount : &verdict->fault;
}

// Returns the verdict of the function that holds the instruction.
static const CpuVerdict *trace_calls(Arena *arena, const Worst *worst, Strings *path) {
  const CpuVerdict *verdict = worst->verdict;
  VEC_PUSH(arena, path, root_name(arena, worst->root));
  for (size_t depth = 1; witness_of(worst, verdict)->callee; depth++) {
    verdict = witness_of(worst, verdict)->callee;
    if (depth < CALLS_SHOWN || !witness_of(worst, verdict)->callee)
      VEC_PUSH(arena, path, cpu_function_name(arena, verdict->function));
    else if (depth == CALLS_SHOWN)
      VEC_PUSH(arena, path, "...");
  }
  return verdict;
}

static const char *message_for(Arena *arena, const Worst *worst, const CpuTarget *cpu,
                               const CpuVerdict *last) {
  const CpuWitness *witness = witness_of(worst, last);
  const char *root = root_name(arena, worst->root);
  const char *what = cpu_instruction_name(arena, witness);
  if (last != worst->verdict)
    what = str_format(arena, "%s in %s", what, cpu_function_name(arena, last->function));
  if (witness->at.object != worst->root->owner)
    what = str_format(arena, "%s of %s", what, object_name(arena, witness->at.object));
  if (worst->danger == DANGER_CERTAIN)
    return str_format(arena, "%s dies of an illegal instruction on %s: it runs %s", root, cpu->name,
                      what);
  if (worst->danger == DANGER_MISCOUNT)
    return str_format(arena, "%s may run %s, which %s takes for bsr and so computes another number",
                      root, what, cpu->name);
  return str_format(arena, "%s may run %s, which %s lacks; only a run can tell", root, what,
                    cpu->name);
}

static const char *advice_for(Arena *arena, const Worst *worst, const Object *holder) {
  const char *name = object_name(arena, holder);
  if (holder->kind != OBJECT_RELOCATABLE)
    return str_format(arena,
                      "%s was built for a newer CPU: get or make a build of it for this one "
                      "(`regaudit cpu-flags` prints the flags)",
                      name);
  if (worst->root->kind == CPU_ROOT_MAIN)
    return str_format(arena,
                      "compile %s for this CPU (`regaudit cpu-flags` prints the flags), or call "
                      "it only after a check such as __builtin_cpu_supports",
                      name);
  return str_format(arena,
                    "this runs before any check in main: compile %s for this CPU (`regaudit "
                    "cpu-flags` prints the flags), or make its globals constant data or locals of "
                    "the functions that use them",
                    name);
}

static CpuTrouble trouble_for(Arena *arena, const Worst *worst, const CpuTarget *cpu) {
  Strings path = {0};
  const CpuVerdict *last = trace_calls(arena, worst, &path);
  const CpuWitness *witness = witness_of(worst, last);
  const bool certain = worst->danger == DANGER_CERTAIN;
  Object *owner = worst->root->owner;
  Finding finding = {.rule = RULE_CPU_UNSUPPORTED,
                     .severity = certain ? SEVERITY_ERROR : SEVERITY_NOTE,
                     .file = owner->file,
                     .member = owner->member,
                     .message = message_for(arena, worst, cpu, last)};
  VEC_PUSH(arena, &finding.details,
           str_format(arena, "path: %s -> %s at %s in %s", strings_join(arena, &path, " -> "),
                      witness->mnemonic, place_name(arena, witness->at),
                      object_name(arena, witness->at.object)));
  if (worst->count > 1)
    VEC_PUSH(arena, &finding.details,
             str_format(arena, "likewise %zu more start-up function%s of this file",
                        worst->count - 1, text_plural(worst->count - 1)));
  if (certain) {
    finding.advice = advice_for(arena, worst, witness->at.object);
    finding.source = object_code_line(witness->at.object, witness->at.place);
  }
  return (CpuTrouble){finding, owner, last->function};
}

CpuTroubles cpu_troubles(Arena *arena, CpuWalker *walker, const CpuRoots *roots,
                         const CpuTarget *cpu) {
  Map by_owner = {0};
  VEC(Worst *) owners = {0};
  VEC_EACH (root, roots) {
    const CpuVerdict *verdict = cpu_walk(walker, root->function);
    const Danger danger = danger_of(verdict);
    if (danger == DANGER_NONE)
      continue;
    void **slot = map_slot(arena, &by_owner, &root->owner->id, sizeof root->owner->id);
    if (!*slot) {
      *slot = ARENA_NEW(arena, Worst);
      VEC_PUSH(arena, &owners, *slot);
    }
    Worst *worst = *slot;
    if (danger > worst->danger)
      *worst = (Worst){root, verdict, danger, 0};
    worst->count += danger == worst->danger;
  }
  CpuTroubles troubles = {0};
  VEC_EACH (worst, &owners)
    VEC_PUSH(arena, &troubles, trouble_for(arena, *worst, cpu));
  return troubles;
}

Finding cpu_finding_other_machine(const Object *object) {
  return (Finding){.rule = RULE_INCOMPLETE_AUDIT,
                   .severity = SEVERITY_WARNING,
                   .file = object->file,
                   .message = "--cpu is not supported for this machine: only x86 code is checked"};
}

Finding cpu_finding_gave_up(const char *file) {
  return (Finding){.rule = RULE_INCOMPLETE_AUDIT,
                   .severity = SEVERITY_WARNING,
                   .file = file,
                   .message = "start-up reaches more code than the CPU check walks, so the rest "
                              "was not checked"};
}

Finding cpu_finding_no_long_mode(Arena *arena, const Object *object, const CpuTarget *cpu) {
  return (Finding){.rule = RULE_CPU_UNSUPPORTED,
                   .severity = SEVERITY_ERROR,
                   .file = object->file,
                   .message =
                       str_format(arena, "this is 64-bit code, and %s is a 32-bit CPU", cpu->name),
                   .advice = "build with -m32"};
}
