// regaudit keep: a stand-in for some archives. It is first written to a scratch folder and linked
// there, in simulation, with each linker for its format.
#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "object/anchor.h"
#include "query/consumer.h"
#include "query/stand_in.h"
#include "report/text.h"
#include "rules/descriptor.h"
#include "rules/rules.h"

#include <sys/stat.h>

enum {
  MOST_NAMES = 8
};

typedef struct Keep {
  Arena *arena;
  const Options *options;
  Loader *loader;
  Baseline baseline;
  Object *sample;
  Linkers linkers;
  Registrars registrars;
  StandIn stand_in;
} Keep;

static bool is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

static bool check_options(const Options *options, Error *error) {
  const char *anchor = options->anchor;
  if (!options->output || str_equal(options->output, "-"))
    return error_set(error, "keep needs -o FILE, the stand-in to write");
  if (file_is_folder(options->output))
    return error_set(error, "%s is a folder; -o takes the stand-in's own path", options->output);
  if (anchor && (anchor[strspn(anchor, ASCII_ALPHANUMERICS "_")] || strchr("0123456789", *anchor)))
    return error_set(error, "--anchor takes a C identifier, not '%s'", anchor);
  VEC_EACH (path, &options->operands)
    if (is_same_file(*path, options->output))
      return error_set(error, "the stand-in would overwrite %s; choose another --output", *path);
  return true;
}

static bool check_member(Keep *keep, Object *object, Error *error) {
  keep->sample = keep->sample ? keep->sample : object;
  if (object_has_anchor(object))
    return error_set(error, "%s is a stand-in already; start from its original", object->file);
  if (object->format != keep->sample->format || object->machine != keep->sample->machine)
    return error_set(error, "%s(%s) and %s(%s) are for different targets", keep->sample->file,
                     keep->sample->member, object->file, object->member);
  return true;
}

// What cannot be read would be missing from the stand-in, or might be a registrar.
static bool check_problems(Keep *keep, Error *error) {
  const Problems *problems = loader_problems(keep->loader);
  const Problem *problem = problems->list.count ? problems->list.items : problems->notes.items;
  return !problem ||
         error_set(error, "cannot read all of %s: %s",
                   text_unit(keep->arena, problem->file, problem->member), problem->message);
}

static bool open_archives(Keep *keep, Error *error) {
  VEC_EACH (path, &keep->options->operands) {
    const File *file = loader_open(keep->loader, *path);
    if (file->kind == FILE_UNREADABLE)
      return error_set(error, "cannot read %s: %s", *path, file->failure);
    if (file->kind != FILE_ARCHIVE)
      return error_set(error, "%s is not an archive; a linker takes it whole as it is", *path);
    VEC_EACH (member, &file->archive->members) {
      Object *object = member_object(member);
      if (object && object->kind == OBJECT_RELOCATABLE && !check_member(keep, object, error))
        return false;
    }
  }
  return check_problems(keep, error) &&
         (keep->sample || error_set(error, "%s holds no object", keep->options->operands.items[0]));
}

static bool write_files(const Keep *keep, const char *path) {
  VEC_EACH (file, &keep->stand_in.files)
    if (!output_write_file(str_format(keep->arena, "%s%s", path, file->suffix), file->bytes))
      return false;
  return true;
}

static const char *member_name(const Unit *unit) {
  return unit && unit->member ? unit->member->name : "the stand-in";
}

// These two give a sentence that goes on from "it would ", or NULL.
static const char *find_link_fault(const Keep *keep, Link *link) {
  VEC_EACH (fault, link_faults(link))
    if (fault->kind == FAULT_DUPLICATE)
      return str_format(keep->arena, "define %s twice, in %s and %s",
                        demangle(keep->arena, fault->subject, DETAIL_NAME),
                        member_name(fault->unit), member_name(fault->other));
  VEC_EACH (anchor, &keep->stand_in.wanted) {
    const Unit *unit = link_bind(link, NULL, names_find(loader_names(keep->loader), *anchor)).unit;
    if (!unit || !unit->loaded || unit->copies != 1)
      return "not link each registrar exactly once";
  }
  return NULL;
}

static const char *find_harm(Keep *keep, Link *link) {
  Audit *audit = audit_run(link->arena, link, &(AuditOptions){0});
  audit_rest(audit);
  VEC_EACH (finding, &audit->findings)
    finding->file = keep->options->output;
  baseline_apply(&keep->baseline, keep->options->output, &audit->findings);
  VEC_EACH (finding, &audit->findings)
    if (finding_is_loud(finding) &&
        (finding->rule == RULE_DUPLICATE_REGISTRATION || finding->rule == RULE_INIT_ORDER))
      return str_format(keep->arena, "cause %s in %s (%s)", rule_id(finding->rule),
                        finding->member ? finding->member : "it", finding->message);
  return NULL;
}

// The consumer uses every registry, and names the library twice.
static int audit_stand_in(Keep *keep, const char *folder) {
  const char *path = path_join(keep->arena, folder, path_base(keep->options->output));
  if (!write_files(keep, path))
    return STATUS_TROUBLE;
  const char *twice[] = {path, path};
  Strings symbols = keep->stand_in.holders;
  if (keep->stand_in.root)
    VEC_PUSH(keep->arena, &symbols, keep->stand_in.root);
  VEC_EACH (linker, &keep->linkers) {
    Arena *arena = arena_create();
    Link *link = consumer_link(arena, linker, keep->sample, &(Strings){twice, 2, 0}, &symbols);
    const char *fault = find_link_fault(keep, link);
    fault = fault ? fault : find_harm(keep, link);
    arena_free(arena);
    if (fault) {
      complain("%s is not written: with %s it would %s; --name keeps fewer registrars",
               keep->options->output, linker->name, fault);
      return STATUS_FINDINGS;
    }
  }
  return STATUS_CLEAN;
}

static void describe_use(const Keep *keep, const Printer *printer) {
  const char *path = keep->options->output;
  const char *root = keep->stand_in.root;
  if (keep->stand_in.files.count > 1)
    text_line(printer,
              "No member holds every registry, so it is a linker script: install %s.anchor.o and "
              "%s.members.a beside it. With mold 1, have that folder on -L.",
              path, path);
  if (root && keep->sample->format == FORMAT_COFF)
    text_line(printer, "Link it with /INCLUDE:%s, or under MinGW with -Wl,-u,%s", root, root);
  else if (root)
    text_line(printer, "Link it with -Wl,-u,%s", root);
}

static int describe(const Keep *keep) {
  Strings names = {0};
  size_t members = 0;
  VEC_EACH (role, &keep->registrars.roles) {
    strings_append(keep->arena, &names, &(*role)->names);
    members += (*role)->is_wanted;
  }
  strings_sort_unique(&names);
  Draft draft = {0};
  const Options to_stdout = {.output = "-", .verbose = keep->options->verbose};
  const Printer printer = {keep->arena, draft_open(&draft), output_style(&to_stdout)};
  if (members)
    text_line(&printer, "%s keeps %zu member%s%s%s", keep->options->output, members,
              text_plural(members), names.count ? ", for " : "",
              text_list(&printer, &names, MOST_NAMES));
  else
    text_line(&printer, "%s is a plain copy: no member is there to be registered",
              keep->options->output);
  if (keep->registrars.unasked.count)
    text_line(&printer, "The same members also register %s",
              text_list(&printer, &keep->registrars.unasked, MOST_NAMES));
  describe_use(keep, &printer);
  return output_write(&to_stdout, draft_close(keep->arena, &draft)) ? STATUS_CLEAN : STATUS_TROUBLE;
}

static int make_stand_in(Keep *keep, const Selection *selection) {
  const Options *options = keep->options;
  Error error;
  if (!open_archives(keep, &error))
    return complain("%s", error.message);
  keep->linkers = consumer_linkers(keep->arena, keep->sample->format);
  Link *link = consumer_link(keep->arena, keep->linkers.items, keep->sample, &options->operands,
                             &(Strings){0});
  keep->registrars = registrars_find(link, selection);
  if (!check_problems(keep, &error))
    return complain("%s", error.message);
  if (keep->registrars.unmatched.count) {
    complain("%s is not written: no member registers %s", options->output,
             text_list(&(Printer){.arena = keep->arena}, &keep->registrars.unmatched, MOST_NAMES));
    return STATUS_FINDINGS;
  }
  const StandInOptions wanted = {path_base(options->output), options->anchor};
  Scratch *scratch =
      stand_in_make(link, &keep->registrars.roles, keep->sample, &wanted, &keep->stand_in, &error)
          ? scratch_open(keep->arena, &error)
          : NULL;
  const int status =
      scratch ? audit_stand_in(keep, scratch->folder) : complain("%s", error.message);
  scratch_close(scratch);
  if (status != STATUS_CLEAN)
    return status;
  return write_files(keep, options->output) ? describe(keep) : STATUS_TROUBLE;
}

int run_keep(Arena *arena, const Options *options) {
  Error error;
  if (!check_options(options, &error))
    return complain("%s", error.message);
  Keep keep = {.arena = arena, .options = options, .baseline = {.arena = arena}};
  const AuditOptions *read = pipeline_read_options(arena, options);
  if (!read || !pipeline_read_baselines(options, &keep.baseline))
    return STATUS_TROUBLE;
  if (options->expect_files.count && !read->expected.count)
    return complain("%s names nothing to keep", options->expect_files.items[0]);
  keep.loader = loader_create(&(LoaderOptions){.jobs = options->jobs});
  const int status = make_stand_in(&keep, &(Selection){options->name_globs, read->expected});
  loader_free(keep.loader);
  return status;
}
