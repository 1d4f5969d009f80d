// Each edit makes the library carry its own flag to whoever links it.
#include "fix/author.h"

#include "base/path.h"
#include "fix/build/edit.h"

static Format format_in(Loader *loader, const char *path) {
  VEC_EACH (member, &loader_open(loader, path)->archive->members)
    if (member_object(member))
      return member_object(member)->format;
  return FORMAT_ELF;
}

// One word for the driver, which no tool reorders or drops a part of.
static const char *whole_word(Arena *arena, Format format, const char *file, const char *path) {
  if (format == FORMAT_MACHO)
    return str_format(arena, "-force_load,%s", path);
  if (format == FORMAT_COFF && !str_ends_with(file, ".a"))
    return str_format(arena, "/WHOLEARCHIVE:%s", path);
  return str_format(arena, "--whole-archive,%s,--no-whole-archive", path);
}

static Fix *make_fix(Arena *arena, Format format, const char *path) {
  const char *file = path_base(path);
  const char *stem = library_stem(arena, file);
  const char *target = stem ? stem : str_copy_n(arena, file, strcspn(file, "."));
  const char *in_cmake = escape_with(arena, target, '\\', " \"#$();<>\\");
  BuildEdit edit = {.arena = arena};
  edit_line(&edit, "# CMake, before install(EXPORT): regaudit_keep(%s), or without regaudit",
            in_cmake);
  edit_line(&edit, "target_link_options(%s INTERFACE \"LINKER:%s\")", in_cmake,
            whole_word(arena, format, file,
                       str_format(arena, "$<TARGET_FILE:$<TARGET_NAME:%s>>", in_cmake)));
  edit_line(&edit, "# the .pc file, in place of -l%s", target);
  edit_line(
      &edit, "Libs: -Wl,%s",
      whole_word(arena, format, file,
                 str_format(arena, "${libdir}/%s", escape_with(arena, file, '\\', " \"'#$\\"))));
  edit_line(&edit, "# Bazel, in its cc_library or cc_import");
  edit_line(&edit, "alwayslink = True,");
  Fix *fix = ARENA_NEW(arena, Fix);
  fix->summary = str_format(arena, "have every consumer link %s whole", file);
  fix->build_edit = strings_join(arena, &edit.lines, "\n");
  return fix;
}

void author_warn(Arena *arena, Loader *loader, Findings *findings) {
  Map fixes = {0};
  VEC_EACH (finding, findings) {
    if (finding->rule != RULE_DROPPED_MEMBER)
      continue;
    void **slot = map_slot_str(arena, &fixes, finding->file);
    *slot = *slot ? *slot : make_fix(arena, format_in(loader, finding->file), finding->file);
    finding->severity = SEVERITY_WARNING;
    finding->cause = "a consumer has no reason to refer to their members";
    finding->fix = *slot;
    finding->advice =
        str_format(arena, "ship what 'regaudit keep %s -o OUT' writes, which needs no flag",
                   shell_quote(arena, finding->file));
  }
}
