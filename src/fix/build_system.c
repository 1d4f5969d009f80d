// Picks the build system, names each finding's owner, and gathers the edits of the findings that
// share a fix. Each file in build/ speaks one build system's language.
#include "fix/build_system.h"

#include "fix/build/edit.h"

// Spelling an edit may read the whole line or a whole build file, so their number is bounded.
enum {
  MAX_BUILD_EDITS = 1000
};

// make comes late, because it also runs the links of the others. Xcode takes any Apple link.
static const BuildDialect *const dialects[] = {&gn_dialect,       &bazel_dialect, &cargo_dialect,
                                               &cgo_dialect,      &cmake_dialect, &meson_dialect,
                                               &automake_dialect, &make_dialect,  &xcode_dialect};

// The edits for one fix.
typedef struct Gathered {
  Fix *fix;
  Map subjects;
  Map texts;
  Strings blocks;
} Gathered;

typedef struct Translation {
  Build build;
  const BuildDialect *dialect; // NULL if only the owners are known
  Map owner_of_file;
  Map gathered_for_fix;
  VEC(Gathered *) gathered;
  size_t edits;
} Translation;

static const BuildDialect *choose_dialect(Build *build) {
  const char *stated = owners_build_system(build->owners);
  for (size_t i = 0; i < COUNT_OF(dialects); i++) {
    if (stated && !str_equal(stated, dialects[i]->name))
      continue;
    if (dialects[i]->recognise(build) || stated)
      return dialects[i];
  }
  return NULL;
}

static const BuildTarget *find_owner(Translation *translation, const char *file) {
  Build *build = &translation->build;
  void **slot = map_slot_str(build->arena, &translation->owner_of_file, file);
  if (!*slot) {
    const BuildTarget **owner = ARENA_NEW(build->arena, const BuildTarget *);
    *owner = owners_find(build->owners, file);
    if (!*owner && translation->dialect && translation->dialect->guess_owner)
      *owner = translation->dialect->guess_owner(build, file);
    *slot = owner;
  }
  return *(const BuildTarget **)*slot;
}

static const char *edited_file(const Finding *finding) {
  switch (finding->fix->kind) {
  case FIX_KEEP_ARCHIVE:
  case FIX_KEEP_LIBRARY:
    return finding->remedy.unit ? finding->remedy.unit->file : finding->file;
  case FIX_ADD_LIBRARY:
    return finding->remedy.path;
  case FIX_REMOVE_INPUT:
    return finding->fix->removed;
  default:
    return NULL;
  }
}

static BuildEdit start_edit(Translation *translation, const Finding *finding) {
  const char *file = edited_file(finding);
  const FixKind kind = finding->fix->kind;
  return (BuildEdit){.build = &translation->build,
                     .arena = translation->build.arena,
                     .finding = finding,
                     .fix = finding->fix,
                     .file = file,
                     .shared = kind == FIX_KEEP_LIBRARY ||
                               (kind == FIX_ADD_LIBRARY && file && !str_ends_with(file, ".a")),
                     .owner = file ? find_owner(translation, file) : NULL};
}

// What makes one edit differ from the next: the objects of one --start-lib library are many
// files, but one target.
static const char *subject_of(const BuildEdit *edit) {
  const Unit *unit = edit->finding->remedy.unit;
  if (edit->owner && unit && unit->kind == UNIT_LAZY_OBJECT)
    return edit->owner->name;
  return edit->file ? edit->file : "";
}

static Gathered *gathered_for(Translation *translation, Fix *fix) {
  Arena *arena = translation->build.arena;
  const uintptr_t key = (uintptr_t)fix;
  void **slot = map_slot(arena, &translation->gathered_for_fix, &key, sizeof key);
  if (!*slot) {
    Gathered *gathered = ARENA_NEW(arena, Gathered);
    gathered->fix = fix;
    VEC_PUSH(arena, &translation->gathered, gathered);
    *slot = gathered;
  }
  return *slot;
}

static void spell_fix(Translation *translation, const Finding *finding) {
  Gathered *gathered = gathered_for(translation, finding->fix);
  BuildEdit edit = start_edit(translation, finding);
  if (translation->edits == MAX_BUILD_EDITS ||
      !map_add_str(edit.arena, &gathered->subjects, subject_of(&edit)))
    return;
  translation->edits++;
  translation->dialect->spell(&edit);
  const char *block = strings_join(edit.arena, &edit.lines, "\n");
  if (*block && map_add_str(edit.arena, &gathered->texts, block))
    VEC_PUSH(edit.arena, &gathered->blocks, block);
}

static void translate(Translation *translation, Finding *finding) {
  const BuildTarget *owner = finding->file ? find_owner(translation, finding->file) : NULL;
  if (owner)
    finding->owner = owner->name;
  if (!translation->dialect || !finding_is_loud(finding))
    return;
  if (translation->dialect->explain)
    translation->dialect->explain(&translation->build, finding);
  if (finding->fix)
    spell_fix(translation, finding);
}

static bool has_loud_finding(const Findings *findings) {
  VEC_EACH (finding, findings)
    if (finding_is_loud(finding))
      return true;
  return false;
}

void build_system_explain(Arena *arena, const Link *link, Owners *owners, Findings *findings) {
  Translation translation = {.build = {.arena = arena,
                                       .command = link->command,
                                       .owners = owners ? owners : owners_create(arena)}};
  // A healthy link does not pay for a look at its surroundings.
  if (has_loud_finding(findings)) {
    translation.dialect = choose_dialect(&translation.build);
    if (link->command->output)
      translation.build.product = find_owner(&translation, link->command->output);
  }
  VEC_EACH (finding, findings)
    translate(&translation, finding);
  VEC_EACH (gathered, &translation.gathered)
    if ((*gathered)->blocks.count)
      (*gathered)->fix->build_edit = strings_join(arena, &(*gathered)->blocks, "\n");
}
