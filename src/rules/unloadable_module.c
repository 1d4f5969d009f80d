// unloadable-module: dlopen will fail, so nothing in the module registers. Hosts often pass over
// such a failure in silence. For each symbol that is lacking, the finding says who has it, since
// that decides whose link must change.
#include "audit/provenance.h"
#include "audit/survey.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "rules/rules.h"

enum {
  MOST_DETAILS = 5
};

typedef struct Lack {
  const char *whereabouts;
  const char *advice;
  bool host_can_mend;
} Lack;

static const char *symbol_text(Audit *audit, const Global *global) {
  const Names *names = loader_names(audit->link->loader);
  const char *name = demangle(audit->arena, names_text(names, global->name), DETAIL_SIGNATURE);
  return global->version
             ? str_format(audit->arena, "%s@%s", name, names_text(names, global->version))
             : name;
}

static const Unit *module_defining(const Link *link, Name name) {
  VEC_EACH (unit, &link->units)
    if ((*unit)->dlopened)
      VEC_EACH (global, unit_globals(*unit))
        if (global->name == name && global->definition != SYMBOL_UNDEFINED)
          return *unit;
  return NULL;
}

static Lack lack_in_host(Audit *audit, Definer definer, const char *module) {
  Arena *arena = audit->arena;
  const char *host = audit->link->command->output;
  if (unit_is_shared(definer.unit))
    return (Lack){
        str_format(arena, "%s has it only in another version", unit_describe(arena, definer.unit)),
        str_format(arena, "build %s against the libraries that %s uses", module, host), false};
  if (definer.unit->kind != UNIT_IMAGE && definer.global &&
      definer.global->visibility == VISIBILITY_HIDDEN)
    return (Lack){str_format(arena, "%s defines it as hidden", unit_describe(arena, definer.unit)),
                  str_format(arena, "give it default visibility, and link %s with -rdynamic", host),
                  false};
  return (Lack){str_format(arena, "%s has it, but does not export it", host),
                str_format(arena, "link %s with -rdynamic", host), true};
}

static Lack explain_lack(Audit *audit, const Undefined *undefined) {
  Arena *arena = audit->arena;
  Link *link = audit->link;
  const Name name = undefined->global->name;
  const char *module = unit_describe(arena, undefined->unit);
  const Definer own = link_bind(link, NULL, name);
  if (own.unit)
    return lack_in_host(audit, own, module);
  const Unit *dropped = link_dropped_definer(link, name).unit;
  if (dropped && dropped->input)
    return (Lack){str_format(arena, "%s has it, but is not linked into %s",
                             unit_describe(arena, dropped), link->command->output),
                  str_format(arena, "link %s against %s", module, dropped->file), true};
  const Unit *other = module_defining(link, name);
  if (other)
    return (Lack){
        str_format(arena, "%s has it, but is opened later or with RTLD_LOCAL", other->file),
        str_format(arena, "link %s against %s, or open that first and with RTLD_GLOBAL", module,
                   other->file),
        false};
  return (Lack){"nothing in the process exports it",
                str_format(arena,
                           "link %s against the library that defines it; with -Wl,-z,defs "
                           "that link fails until it is complete",
                           module),
                false};
}

static void describe_symbols(Audit *audit, const LoadFailure *failure, Finding *finding) {
  Arena *arena = audit->arena;
  const size_t count = failure->symbols.count;
  finding->message = str_format(arena, "dlopen will fail, because %s%s undefined",
                                symbol_text(audit, failure->symbols.items[0].global),
                                count == 1 ? " is"
                                           : str_format(arena, " and %zu more symbol%s are",
                                                        count - 1, text_plural(count - 1)));
  bool host_can_mend = true;
  for (size_t i = 0; i < count && (i < MOST_DETAILS || host_can_mend); i++) {
    const Undefined *undefined = &failure->symbols.items[i];
    const Lack lack = explain_lack(audit, undefined);
    if (i < MOST_DETAILS || !lack.host_can_mend)
      VEC_PUSH(arena, &finding->details,
               str_format(arena, "%s needs %s; %s", unit_describe(arena, undefined->unit),
                          symbol_text(audit, undefined->global), lack.whereabouts));
    if (!finding->advice || (host_can_mend && !lack.host_can_mend))
      finding->advice = lack.advice;
    host_can_mend &= lack.host_can_mend;
  }
  VEC_PUSH(arena, &finding->details,
           "RTLD_LAZY only puts the failure off, for a function, until its first call");
  if (host_can_mend)
    finding->remedy = (Remedy){.kind = REMEDY_SERVE_MODULE, .unit = failure->module};
}

static void describe_libraries(Audit *audit, const LoadFailure *failure, Finding *finding) {
  Arena *arena = audit->arena;
  const MissingLibrary *first = &failure->libraries.items[0];
  const char *needer = unit_describe(arena, first->needer);
  finding->message =
      str_format(arena, "dlopen will fail, because the loader cannot find %s", first->soname);
  VEC_EACH (library, &failure->libraries)
    if (!library->found)
      VEC_PUSH(
          arena, &finding->details,
          str_format(arena, "%s needs %s", unit_describe(arena, library->needer), library->soname));
  const bool lies_beside =
      file_is_regular(path_join(arena, path_folder(arena, needer), first->soname));
  finding->advice =
      lies_beside
          ? str_format(arena, "link %s with -Wl,-rpath,'$ORIGIN', as the library lies beside it",
                       needer)
          : str_format(
                arena,
                "link %s with -Wl,-rpath for the folder of %s, or name that in LD_LIBRARY_PATH",
                needer, first->soname);
}

// The first file of a soname serves the whole process, whatever a later module's search path says.
static void describe_version(Audit *audit, const MissingLibrary *library, Finding *finding) {
  Arena *arena = audit->arena;
  const char *needer = unit_describe(arena, library->needer);
  const char *version = names_text(loader_names(audit->link->loader), library->version);
  finding->message = str_format(arena, "dlopen will fail, because %s lacks the version %s",
                                library->soname, version);
  VEC_PUSH(arena, &finding->details,
           str_format(arena, "%s needs that version, and gets %s%s", needer, library->found->file,
                      library->found->loaded ? ", which is loaded already" : ""));
  finding->advice = str_format(
      arena, "build %s against that %s, or give the process the one that it was built against",
      needer, library->soname);
}

static void add_expected_names(Audit *audit, const LoadFailure *failure, Finding *finding) {
  VEC_EACH (name, &audit->unmet) {
    const Sightings providers = survey_providers(audit->survey, *name);
    VEC_EACH (provider, &providers)
      if (failure->module &&
          provenance_failed_module(audit->link, provider->unit) == failure->module) {
        strings_add_once(audit->arena, &finding->names, *name);
        finding->severity = SEVERITY_ERROR;
      }
  }
}

void rule_unloadable_module(Audit *audit) {
  VEC_EACH (failure, link_load_failures(audit->link)) {
    Finding finding = {
        .rule = RULE_UNLOADABLE_MODULE, .severity = SEVERITY_WARNING, .file = failure->path};
    if (failure->refusal)
      finding.message = str_format(audit->arena, "dlopen will fail: %s", failure->refusal);
    else if (failure->libraries.count && failure->libraries.items[0].found)
      describe_version(audit, failure->libraries.items, &finding);
    else if (failure->libraries.count)
      describe_libraries(audit, failure, &finding);
    else
      describe_symbols(audit, failure, &finding);
    add_expected_names(audit, failure, &finding);
    VEC_PUSH(audit->arena, &audit->findings, finding);
  }
}
