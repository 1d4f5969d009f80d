// What is wrong with the files that the user names is bad input, not a finding.
#include "cli/program.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "cli/output.h"
#include "cli/shim.h"

#include <unistd.h>

const char *program_locate(Arena *arena, const char *name) {
  const char *found = access(name, F_OK) == 0 ? name : process_find_program(arena, name);
  if (!found || file_is_binary(found))
    return found ? found : name;
  const char *real = str_format(arena, "%s/.libs/%s", path_folder(arena, found), path_base(found));
  real = file_is_binary(real) ? real : shim_target(arena, found);
  return real ? real : found;
}

static bool runs_here(const Object *object) {
#if defined __x86_64__ || defined __i386__
  return object->machine == MACHINE_X86_64 || object->machine == MACHINE_X86;
#elif defined __aarch64__
  return object->machine == MACHINE_AARCH64;
#else
  return object->machine == MACHINE_OTHER;
#endif
}

// Why it cannot be audited as a process, or NULL.
static const char *refusal(const Options *options, const File *file) {
  if (file->kind == FILE_UNREADABLE)
    return file->foreign ? "it is not a linked program or library; for a script, name the "
                           "program that it starts"
                         : file->failure;
  const Object *object = file->object;
  if (!object || object->kind == OBJECT_RELOCATABLE || object->kind == OBJECT_STUB)
    return "it is not linked yet; 'regaudit scan' lists what it registers";
  if (object->format != FORMAT_ELF)
    return "it is for another system, whose loader is not modelled; 'regaudit scan' lists what "
           "it registers";
  const bool loads_others = object->dynamic.needed.count || options->modules.count;
  if (loads_others && !options->sysroot && !runs_here(object))
    return "it is built for another machine; name the root of that machine's files with --sysroot";
  return NULL;
}

bool modules_exist(const Options *options) {
  VEC_EACH (module, &options->modules)
    if (access(module->path, R_OK) != 0) {
      complain("cannot load %s: %s", module->path, strerror(errno));
      return false;
    }
  return true;
}

bool modules_fit(const Options *options, Link *link) {
  VEC_EACH (module, &options->modules) {
    const char *cause = link_refuses_module(link, module->path);
    if (cause) {
      complain("cannot load %s: %s", module->path, cause);
      return false;
    }
  }
  return true;
}

Link *program_open(Arena *arena, const Options *options, const char *path) {
  if (options->sysroot && !file_is_folder(options->sysroot)) {
    complain("the sysroot %s is not a folder", options->sysroot);
    return NULL;
  }
  Loader *loader = loader_create(&(LoaderOptions){.jobs = options->jobs});
  const char *cause = refusal(options, loader_open(loader, path));
  if (cause)
    complain("cannot audit %s: %s", path, cause);
  Link *link =
      cause ? NULL : link_of_image(arena, loader, path, options->sysroot ? options->sysroot : "");
  if (!link || !modules_fit(options, link)) {
    loader_free(loader);
    return NULL;
  }
  link_open_modules(link, &options->modules);
  return link;
}
