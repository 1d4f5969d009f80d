// Fixes as buildozer commands. `alwayslink = True` is the usual one, but it reaches only what its
// own target compiles or imports: not that target's deps, not a prebuilt archive in its srcs, and
// never a shared library.
#include "base/path.h"
#include "fix/build/buildozer.h"

static const char output_root[] = "bazel-out/";
static const BuildozerChange alwayslink = {"set", "alwayslink", "True"};

static bool is_label(const char *name) {
  return str_starts_with(name, "//") || (name[0] == '@' && strstr(name, "//"));
}

static bool recognise(Build *build) {
  const BuildTargets *targets = owners_targets(build->owners);
  return (targets->count && is_label(targets->items[0]->name)) ||
         (build->command->output && str_starts_with(build->command->output, output_root));
}

// What follows bazel-out/CONFIGURATION/bin/, or NULL.
static const char *path_in_bin(const char *file) {
  const char *configuration = str_after(file, output_root);
  const char *slash = configuration ? strchr(configuration, '/') : NULL;
  return slash ? str_after(slash, "/bin/") : NULL;
}

static const BuildTarget *target_in(Build *build, const char *package, const char *name) {
  const char *external = str_after(package, "external/");
  const int length = external ? (int)strcspn(external, "/") : 0;
  const char *label = external ? str_format(build->arena, "@%.*s//%s:%s", length, external,
                                            external + length + (external[length] == '/'), name)
                               : str_format(build->arena, "//%s:%s", package, name);
  return owners_target(build->owners, label);
}

// Bazel writes PACKAGE/_objs/NAME/x.o, PACKAGE/libNAME.a and PACKAGE/NAME.
static const BuildTarget *guess_owner(Build *build, const char *file) {
  Arena *arena = build->arena;
  const char *path = path_in_bin(file);
  if (!path || str_starts_with(path, "_solib_"))
    return NULL;
  const char *objects = strstr(path - 1, "/_objs/");
  const char *end = objects ? objects : path_base(path) - 1;
  const char *package = str_copy_n(arena, path, end < path ? 0 : (size_t)(end - path));
  const char *name = objects ? objects + strlen("/_objs/") : path_base(path);
  if (objects)
    name = str_copy_n(arena, name, strcspn(name, "/"));
  else if (!str_equal(file, build->command->output))
    name = library_stem(arena, name);
  return name ? target_in(build, package, name) : NULL;
}

static const char *flags_attribute(const BuildTarget *target) {
  return str_equal(target->kind, "cc_shared_library") ? "user_link_flags" : "linkopts";
}

static void change(BuildEdit *edit, const BuildTarget *target, BuildozerChange one) {
  bazel_change(edit, target, target->name, CHANGES(one));
}

static void edit_flags(BuildEdit *edit, const char *verb, const BuildTarget *target,
                       const char *flag) {
  change(edit, target, (BuildozerChange){verb, flags_attribute(target), flag});
}

// Bazel expands $ in linkopts, and splits them as a shell would.
static void add_options(BuildEdit *edit, const Strings *options) {
  const char *word = driver_word(edit->arena, options);
  if (!word || !edit->build->product)
    return;
  word = escape_with(edit->arena, escape_with(edit->arena, word, '$', "$"), '\\', " '\"\\");
  edit_flags(edit, "add", edit->build->product, word);
}

static const char *prebuilt_source(const BuildEdit *edit) {
  return map_get_str(&edit->owner->prebuilt, edit->file);
}

static const BuildTarget *alwayslink_parent(const BuildEdit *edit) {
  VEC_EACH (target, owners_targets(edit->build->owners))
    if ((*target)->alwayslink == ALWAYSLINK_ON &&
        strings_contain(&(*target)->deps, edit->owner->name))
      return *target;
  return NULL;
}

static void set_alwayslink(BuildEdit *edit) {
  const BuildTarget *parent = alwayslink_parent(edit);
  edit_line(edit, "# add alwayslink = True to %s", edit->owner->name);
  if (parent)
    edit_line(edit, "# (%s has it, but it does not reach that target's deps)", parent->name);
  change(edit, edit->owner, alwayslink);
}

static bool order_matters(const BuildEdit *edit) {
  const LinkerKind kind = edit->build->command->linker.kind;
  return kind == LINKER_BFD || kind == LINKER_GOLD;
}

static void move_to_import(BuildEdit *edit, const char *source, const char *stem) {
  Arena *arena = edit->arena;
  const BuildTarget *owner = edit->owner;
  const char *name = str_format(arena, "%s_import", stem);
  edit_line(edit, "# move %s to a cc_import with alwayslink = True", source);
  bazel_change(edit, owner, bazel_new_rule(edit, owner, "cc_import", name),
               CHANGES({"set", "static_library", str_format(arena, "\"%s\"", source)}, alwayslink));
  bazel_change(
      edit, owner, owner->name,
      CHANGES({"remove", "srcs", source}, {"add", "deps", str_format(arena, ":%s", name)}));
}

static void copy_as_lo(BuildEdit *edit, const char *source, const char *stem) {
  const BuildTarget *owner = edit->owner;
  const char *copy = str_format(edit->arena, "lib%s_whole.lo", stem);
  edit_line(edit, "# use a copy of %s that is named .lo, which Bazel links whole", source);
  bazel_change(
      edit, owner,
      bazel_new_rule(edit, owner, "genrule", str_format(edit->arena, "%s_whole", stem)),
      CHANGES({"add", "srcs", source}, {"add", "outs", copy}, {"set", "cmd", "\"cp $< $@\""}));
  bazel_change(edit, owner, owner->name,
               CHANGES({"remove", "srcs", source}, {"add", "srcs", copy}));
}

// A cc_import could land behind the libraries that the archive needs, and in Bazel 4 has no deps
// to prevent that. Where the linker minds, the archive stays in its target.
static void keep_prebuilt_archive(BuildEdit *edit, const char *source) {
  const char *stem = library_stem(edit->arena, edit->file);
  stem = stem ? stem : path_base(edit->file);
  edit_line(edit, "# alwayslink does nothing for a prebuilt archive in srcs, as in %s:",
            edit->owner->name);
  if (edit->owner->deps.count && order_matters(edit))
    copy_as_lo(edit, source, stem);
  else
    move_to_import(edit, source, stem);
}

// Bazel leaves a folder of objects between --start-lib and --end-lib, whatever alwayslink says.
static bool is_lazy_tree(const BuildEdit *edit) {
  const Unit *unit = edit->finding->remedy.unit;
  return edit->owner->tree_sources && edit->build->product && unit &&
         unit->kind == UNIT_LAZY_OBJECT;
}

static void link_archives(BuildEdit *edit) {
  edit_line(edit, "# alwayslink reaches a generated folder of sources only through an archive");
  change(edit, edit->build->product,
         (BuildozerChange){"add", "features", "-supports_start_end_lib"});
}

// False if no edit to the owner helps.
static bool edit_owner(BuildEdit *edit) {
  if (prebuilt_source(edit)) {
    keep_prebuilt_archive(edit, prebuilt_source(edit));
    return true;
  }
  if (edit->owner->alwayslink == ALWAYSLINK_OFF)
    set_alwayslink(edit);
  if (is_lazy_tree(edit))
    link_archives(edit);
  return edit->lines.count > 0;
}

static void keep_archive(BuildEdit *edit) {
  const bool edited = edit->owner && edit_owner(edit);
  if (!edited)
    edit_line(edit, "# alwayslink does not reach %s: wrap it in a cc_import with alwayslink = True",
              edit->file);
  if (edit->fix->options.count && (!edited || label_is_foreign(edit->owner->name))) {
    edit_line(edit, "# or keep only today's registrars, from the program's side");
    add_options(edit, &edit->fix->options);
  }
}

static void link_statically(BuildEdit *edit) {
  edit_line(edit, "# %s links %s as a shared library, which --as-needed drops",
            edit->build->product->name, edit->owner->name);
  change(edit, edit->build->product, (BuildozerChange){"set", "linkstatic", "True"});
  if (edit->owner->alwayslink == ALWAYSLINK_OFF)
    change(edit, edit->owner, alwayslink);
}

static void keep_library(BuildEdit *edit) {
  const BuildTarget *product = edit->build->product;
  if (!product)
    return;
  if (edit->owner && str_equal(edit->owner->kind, "cc_library") && !prebuilt_source(edit)) {
    link_statically(edit);
    return;
  }
  const char *name = edit_file_as_named(edit);
  if (path_in_bin(name))
    name = str_format(edit->arena, "$(BINDIR)/%s", path_in_bin(name));
  const Strings words = edit_keep_words(edit, name);
  const char *word = driver_word(edit->arena, &words);
  if (!word)
    return;
  edit_line(edit, "# alwayslink does nothing for a shared library: name it again in %s of %s",
            flags_attribute(product), product->name);
  edit_flags(edit, "add", product, word);
}

// The entries of a target's flags that are one of the linker's words in `span`.
static Strings flags_in_span(const Build *build, const BuildTarget *target, WordSpan span) {
  Strings found = {0};
  for (uint32_t i = 0; i < span.count && target->link_flags.count; i++) {
    const char *word = build->command->words.items[span.first + i].text;
    const char *flag = str_format(build->arena, "-Wl,%s", word);
    if (strstr(word, "whole-archive") && strings_contain(&target->link_flags, flag))
      strings_add_once(build->arena, &found, flag);
  }
  return found;
}

static size_t count_whole_archive_flags(const BuildTarget *target) {
  size_t count = 0;
  VEC_EACH (flag, &target->link_flags)
    count += strstr(*flag, "whole-archive") != NULL;
  return count;
}

// Several targets may have the flag. The one at fault has no more of its kind than the span has.
static const BuildTarget *flag_owner(const Build *build, WordSpan span) {
  const BuildTarget *owner = NULL;
  VEC_EACH (target, owners_targets(build->owners)) {
    const size_t count = count_whole_archive_flags(*target);
    if (!count || flags_in_span(build, *target, span).count != count)
      continue;
    if (!owner || count > count_whole_archive_flags(owner))
      owner = *target;
  }
  return owner;
}

static void remove_flag(BuildEdit *edit) {
  const WordSpan span = edit->finding->remedy.words;
  const BuildTarget *owner = flag_owner(edit->build, span);
  if (!owner)
    return;
  const Strings flags = flags_in_span(edit->build, owner, span);
  edit_line(edit, "# remove it from %s of %s", flags_attribute(owner), owner->name);
  VEC_EACH (flag, &flags)
    edit_flags(edit, "remove", owner, *flag);
}

static void remove_input(BuildEdit *edit) {
  const BuildTarget *product = edit->build->product;
  if (!edit->owner || !product)
    return;
  edit_line(edit, "# %s must not depend on %s", product->name, edit->owner->name);
  if (strings_contain(&product->deps, edit->owner->name))
    change(edit, product, (BuildozerChange){"remove", "deps", edit->owner->name});
}

static void explain(Build *build, Finding *finding) {
  if (finding->rule != RULE_INEFFECTIVE_FLAG)
    return;
  const BuildTarget *owner = flag_owner(build, finding->remedy.words);
  if (!owner)
    return;
  finding->owner = owner->name;
  VEC_PUSH(build->arena, &finding->details,
           "Bazel puts linkopts after every library, so --whole-archive there covers none of "
           "them; alwayslink = True is how a target is kept whole");
}

static void spell(BuildEdit *edit) {
  switch (edit->fix->kind) {
  case FIX_KEEP_ARCHIVE:
    keep_archive(edit);
    break;
  case FIX_KEEP_LIBRARY:
    keep_library(edit);
    break;
  case FIX_ADD_OPTIONS:
    add_options(edit, &edit->fix->options);
    break;
  case FIX_ADD_LIBRARY:
    edit_line(edit, "# add %s to deps, as a cc_import%s", edit->file,
              edit->shared ? "" : " with alwayslink = True");
    break;
  case FIX_REMOVE_INPUT:
    remove_input(edit);
    break;
  case FIX_REMOVE_FLAG:
    remove_flag(edit);
    break;
  case FIX_OTHER:
    break;
  }
}

const BuildDialect bazel_dialect = {"bazel", recognise, guess_owner, explain, spell};
