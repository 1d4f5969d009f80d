// A later release may call a registration by a better name: "aten::add" where a baseline has "add",
// or the key where it has a class, a description or no name at all. The loss is the same, and must
// stay accepted. Yet a name that was added to an accepted member, or that replaced another in its
// source, must be reported. So an entry counts as a former name only if no finding of its member
// has that name now, and the name can still be traced: in a present name, or in the member itself.
//
// Or the registration keeps its name and gains a second, as DPDK's "net_null" has "eth_null". That
// is accepted if the member has lost no name, and no other registration of it has the first.
#include "base/text.h"
#include "report/baseline.h"

typedef VEC(BaselineEntry *) Entries;

// What the baseline and the findings say of one member under one rule.
typedef struct Subject {
  Map names;  // of its findings
  Map shared; // those that several registrations have, as the tests of a suite do
  Map seen;
  Entries orphans; // entries with none of those
  bool is_searched;
  Entries traced; // orphans whose names the member holds
} Subject;

typedef struct Search {
  Arena *arena;
  const BaselineSections *sections;
  Map subjects;
  Loader *loader; // made on first use
} Search;

static const char *name_in(const BaselineKey *key) {
  return key->fields[BASELINE_FIELDS - 1];
}

static const char *subject_key(Arena *arena, const BaselineKey *key) {
  return str_format(arena, "%s\n%s\n%s", key->fields[0], key->fields[1], key->fields[2]);
}

static bool is_word_byte(uint8_t byte) {
  return byte && strchr(ASCII_ALPHANUMERICS "_", byte);
}

static bool holds_word(Bytes bytes, const char *word) {
  const Bytes part = bytes_of_text(word);
  const uint8_t *end = bytes.data + bytes.size;
  for (const uint8_t *at = bytes_find(bytes, part); at;
       at = bytes_find((Bytes){at + 1, (size_t)(end - at - 1)}, part))
    if ((at == bytes.data || !is_word_byte(at[-1])) &&
        (at + part.size == end || !is_word_byte(at[part.size])))
      return true;
  return false;
}

// As a string or a symbol, or as the class or function that a mangled symbol spells.
static bool object_holds(Arena *arena, const Object *object, const char *name) {
  if (!object)
    return false;
  const char *plain = str_copy_n(arena, name, strcspn(name, "<("));
  const char *last = strrchr(plain, ':') ? strrchr(plain, ':') + 1 : plain;
  return holds_word(object->bytes, name) ||
         (object->underscored && holds_word(object->bytes, str_format(arena, "_%s", name))) ||
         (*last && bytes_contain(object->bytes, str_format(arena, "%zu%s", strlen(last), last)));
}

static bool file_holds(Search *search, const Finding *finding, const char *name) {
  if (!search->loader)
    search->loader = loader_create(&(LoaderOptions){0});
  const File *file = loader_open(search->loader, finding->file);
  if (file->kind != FILE_ARCHIVE)
    return file->object && object_holds(search->arena, object_native(file->object), name);
  VEC_EACH (member, &file->archive->members)
    if (str_equal(member->name, finding->member) && member_object(member) &&
        object_holds(search->arena, object_native(member_object(member)), name))
      return true;
  return false;
}

static bool overlap(const char *former, const char *present) {
  return *former && *present &&
         (holds_word(bytes_of_text(present), former) || holds_word(bytes_of_text(former), present));
}

static bool overlaps_any(const char *former, const Strings *present) {
  VEC_EACH (name, present)
    if (overlap(former, *name))
      return true;
  return false;
}

// An orphan that is part of a present name stands for that name alone.
static void trace_orphans(Search *search, Subject *subject, const Finding *finding) {
  subject->is_searched = true;
  VEC_EACH (orphan, &subject->orphans) {
    const char *name = name_in(&(*orphan)->key);
    if (!*name || (finding->file && !overlaps_any(name, &finding->names) &&
                   file_holds(search, finding, name)))
      VEC_PUSH(search->arena, &subject->traced, *orphan);
  }
}

static bool accepts_by_overlap(const Subject *subject, const char *name) {
  bool accepted = false;
  VEC_EACH (orphan, &subject->orphans)
    if (overlap(name_in(&(*orphan)->key), name))
      accepted = (*orphan)->used = true;
  return accepted;
}

static bool accepts(Search *search, Subject *subject, const Finding *finding) {
  bool accepted = true;
  for (size_t i = 0; i < baseline_key_count(finding); i++) {
    const BaselineKey key = baseline_key(search->arena, finding, i);
    accepted &= baseline_matches(search->arena, search->sections, &key) ||
                accepts_by_overlap(subject, name_in(&key));
  }
  if (accepted)
    return true;
  if (!subject->is_searched)
    trace_orphans(search, subject, finding);
  VEC_EACH (orphan, &subject->traced)
    (*orphan)->used = true;
  return subject->traced.count > 0;
}

// The names that make up a title such as "Suite.Test". A name may hold dots itself.
static Strings names_in_title(Arena *arena, const Subject *subject, const char *title) {
  enum {
    MOST_DOTS = 16
  };
  title = text_safe(arena, title); // as a baseline spells it
  const char *ends[MOST_DOTS + 1];
  size_t count = 0;
  for (const char *dot = strchr(title, '.'); dot && count < MOST_DOTS; dot = strchr(dot + 1, '.'))
    ends[count++] = dot;
  ends[count++] = title + strlen(title);
  Strings names = {0};
  for (size_t first = 0; first < count; first++)
    for (size_t last = first; last < count; last++) {
      const char *start = first ? ends[first - 1] + 1 : title;
      const char *name = str_copy_n(arena, start, (size_t)(ends[last] - start));
      if (map_get_str(&subject->names, name))
        VEC_PUSH(arena, &names, name);
    }
  return names;
}

static void find_shared_names(Arena *arena, Subject *subject, const Finding *finding) {
  VEC_EACH (title, finding_entries(finding)) {
    const Strings names = names_in_title(arena, subject, *title);
    VEC_EACH (name, &names)
      map_add_str(arena, map_get_str(&subject->seen, *name) ? &subject->shared : &subject->seen,
                  *name);
  }
}

static bool accepts_title(Search *search, const Subject *subject, const Finding *finding,
                          const char *title) {
  const Strings names = names_in_title(search->arena, subject, title);
  BaselineKey key = baseline_key(search->arena, finding, 0);
  bool all = names.count > 0;
  VEC_EACH (name, &names) {
    key.fields[BASELINE_FIELDS - 1] = *name;
    const bool matches = baseline_matches(search->arena, search->sections, &key);
    if (matches && !map_get_str(&subject->shared, *name))
      return true;
    all &= matches;
  }
  return all;
}

static bool accepts_second_names(Search *search, const Subject *subject, const Finding *finding) {
  VEC_EACH (title, &finding->entries)
    if (!accepts_title(search, subject, finding, *title))
      return false;
  return finding->entries.count > 0;
}

static Subject *subject_of(Search *search, const Finding *finding) {
  const BaselineKey key = baseline_key(search->arena, finding, 0);
  void **slot = map_slot_str(search->arena, &search->subjects, subject_key(search->arena, &key));
  *slot = *slot ? *slot : ARENA_NEW(search->arena, Subject);
  return *slot;
}

// Earlier releases wrote no sections.
static void find_orphans(Search *search, const Baseline *baseline, const Findings *findings) {
  Arena *arena = search->arena;
  VEC_EACH (finding, findings) {
    Subject *subject = subject_of(search, finding);
    for (size_t i = 0; i < baseline_key_count(finding); i++) {
      const BaselineKey key = baseline_key(arena, finding, i);
      map_add_str(arena, &subject->names, name_in(&key));
    }
  }
  VEC_EACH (entry, &baseline->common.entries) {
    Subject *subject = map_get_str(&search->subjects, subject_key(arena, &(*entry)->key));
    if (subject && !(*entry)->has_globs && !map_get_str(&subject->names, name_in(&(*entry)->key)))
      VEC_PUSH(arena, &subject->orphans, *entry);
  }
}

void baseline_apply_former_names(Baseline *baseline, const BaselineSections *sections,
                                 Findings *findings) {
  Search search = {.arena = arena_create(), .sections = sections};
  find_orphans(&search, baseline, findings);
  VEC_EACH (finding, findings)
    find_shared_names(search.arena, subject_of(&search, finding), finding);
  VEC_EACH (finding, findings) {
    Subject *subject = finding_is_loud(finding) ? subject_of(&search, finding) : NULL;
    if (subject)
      finding->suppressed = subject->orphans.count
                                ? accepts(&search, subject, finding)
                                : accepts_second_names(&search, subject, finding);
  }
  if (search.loader)
    loader_free(search.loader);
  arena_free(search.arena);
}
