// The one table that describes the rules. Scripts depend on the ids: never rename one.
#include "rules/descriptor.h"

static const RuleDescriptor descriptors[RULE_COUNT] = {
    [RULE_DROPPED_MEMBER] =
        {"dropped-member", "DroppedMember", SEVERITY_WARNING,
         "An archive member that registers something is not linked",
         "A linker takes a member from an archive only if something refers to it. Nothing refers "
         "to a static registrar, so it is left out without a word.",
         "Link the archive whole, or name a symbol of the member with -u. If the member is not "
         "wanted, accept the finding in a baseline."},
    [RULE_DROPPED_LIBRARY] =
        {"dropped-library", "DroppedLibrary", SEVERITY_WARNING,
         "A shared library that registers something is left out",
         "Under --as-needed, which many compilers pass unseen, a shared library is recorded only "
         "if the program uses one of its symbols. Its initializers then never run.",
         "Put the library between --push-state,--no-as-needed and --pop-state. --whole-archive has "
         "no effect on a shared library."},
    [RULE_DROPPED_SECTION] =
        {"dropped-section", "DroppedSection", SEVERITY_WARNING,
         "An initializer or table entry is discarded or never run",
         "The object is linked, but the section that holds its registration is collected as "
         "garbage, discarded by a linker script, or placed where nothing runs it.",
         "Keep the section with a linker option, with KEEP in the script, or with the retain "
         "attribute in the source."},
    [RULE_MISSING_REGISTRATION] =
        {"missing-registration", "MissingRegistration", SEVERITY_ERROR,
         "An expected name is provided by nothing on the link line",
         "The name was given to --expect, but no object, archive member or shared library of this "
         "link registers it.",
         "Add the library that provides it, or the source file that was never built. 'regaudit "
         "scan --name NAME FOLDER' finds the library."},
    [RULE_DUPLICATE_REGISTRATION] =
        {"duplicate-registration", "DuplicateRegistration", SEVERITY_WARNING,
         "One name reaches one registry twice",
         "Two copies of a registrar run, often from a static and a shared build of one library. "
         "Many registries abort at start-up when that happens.",
         "Link one copy only: remove the redundant input, or use the shared library everywhere."},
    [RULE_SPLIT_REGISTRY] =
        {"split-registry", "SplitRegistry", SEVERITY_WARNING,
         "Registrars fill one copy of a registry and the program reads another",
         "Hidden visibility, -Bsymbolic or a version script leaves two modules with a copy of the "
         "registry each, so what one registers the other cannot find.",
         "Define the registry in one shared library, and export it."},
    [RULE_INIT_ORDER] = {"init-order", "InitOrder", SEVERITY_WARNING,
                         "A registrar runs before its registry is constructed",
                         "The registry is a global whose constructor runs later in start-up. The "
                         "registrar either crashes or has its entry wiped.",
                         "Construct the registry on first use, as a static local of a function. "
                         "Reordering the link line also works, until it next changes."},
    [RULE_UNLOADABLE_MODULE] =
        {"unloadable-module", "UnloadableModule", SEVERITY_WARNING,
         "dlopen will fail, for a symbol or library that the process lacks",
         "A module may leave symbols to its host, but a linker exports from a program only what "
         "it is told to, and links only the members that the program itself needs.",
         "Link the host with -rdynamic and with all that its modules use, or link the module "
         "against the library that it needs."},
    [RULE_INEFFECTIVE_FLAG] =
        {"ineffective-flag", "IneffectiveFlag", SEVERITY_WARNING,
         "A flag that should keep code does nothing, or never ends",
         "--whole-archive and its relatives apply only to the archives that follow them. This one "
         "covers none, or runs on into the compiler's own libraries.",
         "Put the flag directly before the archive that it is meant for, and switch it off "
         "directly after."},
    [RULE_CPU_UNSUPPORTED] =
        {"cpu-unsupported", "CpuUnsupported", SEVERITY_ERROR,
         "Start-up code needs an instruction that the target CPU lacks",
         "An initializer, or the copy of an inline function that the linker kept, was compiled for "
         "a newer CPU than --cpu names. The program would die with 'Illegal instruction'.",
         "Rebuild the named input with the flags that 'regaudit cpu-flags' gives, or keep it out "
         "of start-up."},
    [RULE_INCOMPLETE_AUDIT] = {"incomplete-audit", "IncompleteAudit", SEVERITY_WARNING,
                               "An input or option could not be understood",
                               "Part of the link was not audited, so a registration may be lost "
                               "without a finding. The link's own result stands.",
                               "Mend or replace the named input. If it is known to register "
                               "nothing, accept the finding in a baseline."},
    [RULE_NEEDLESS_KEEP] =
        {"needless-keep", "NeedlessKeep", SEVERITY_NOTE, "A library is linked whole for nothing",
         "What --whole-archive or alwayslink adds to this link neither registers anything nor is "
         "exported. It only makes the output larger.",
         "Link the library plainly. Where the flag belongs to the library, first see in 'regaudit "
         "report' that no other program needs it."},
};

const RuleDescriptor *rule_descriptor(Rule rule) {
  return &descriptors[rule];
}

const char *rule_id(Rule rule) {
  return descriptors[rule].id;
}

bool rule_from_id(const char *id, Rule *rule) {
  for (*rule = 0; *rule < RULE_COUNT; (*rule)++)
    if (str_equal(rule_id(*rule), id))
      return true;
  return false;
}
