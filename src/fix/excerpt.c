// An excerpt outlives its link, because the linker may name it in a dependency file or a debug map.
// Its path depends only on which members it holds, so rebuilding them replaces it.
#include "fix/excerpt.h"

#include "base/file.h"
#include "base/path.h"
#include "object/archive_write.h"

#include <inttypes.h>

static int compare_places(const void *left, const void *right) {
  return ORDER_OF((*(const Unit *const *)left)->member, (*(const Unit *const *)right)->member);
}

static const char *excerpt_path(const Excerpts *excerpts, const Link *link,
                                const UnitList *members) {
  const char *file = members->items[0]->file;
  uint64_t hash = hash_with_text(0, path_relative(excerpts->arena, "/", file));
  hash = hash_with_text(hash, link->command->architecture);
  VEC_EACH (unit, members) {
    const Member *member = (*unit)->member;
    hash = hash_combine(hash_with_text(hash, member->name),
                        (uint64_t)(member - member->archive->members.items));
  }
  // The name is the archive's, for --exclude-libs and for patterns in linker scripts. But lld-link
  // would then take a /DEFAULTLIB of that name as done.
  return str_format(excerpts->arena, "%s/%016" PRIx64 "/%s%s", excerpts->folder, hash,
                    link->command->msvc ? "excerpt-" : "", path_base(file));
}

// An excerpt that stays the same keeps its time, or other outputs that use it would look stale.
static bool store(Arena *arena, const char *path, Bytes contents) {
  Error ignored;
  Bytes old = {0};
  if (file_map(path, &old, &ignored)) {
    const bool same = old.size == contents.size && memcmp(old.data, contents.data, old.size) == 0;
    file_unmap(old);
    if (same)
      return true;
  }
  return file_make_folders(path_folder(arena, path), &ignored) &&
         file_write(path, contents, &ignored);
}

static bool write_members(const char *path, const UnitList *members) {
  Arena *scratch = arena_create();
  NewMembers copies = {0};
  VEC_EACH (unit, members)
    VEC_PUSH(scratch, &copies, archive_copy_member(scratch, (*unit)->member));
  Error ignored;
  Bytes contents;
  const bool written = archive_write(scratch, &copies, unit_object(members->items[0])->format,
                                     &contents, &ignored) &&
                       store(scratch, path, contents);
  arena_free(scratch);
  return written;
}

const char *excerpt_write(Excerpts *excerpts, const Link *link, const UnitList *members) {
  UnitList sorted = *members;
  VEC_MOVE(excerpts->arena, &sorted);
  VEC_SORT(&sorted, compare_places);
  const char *path = excerpt_path(excerpts, link, &sorted);
  Archive *archive = write_members(path, &sorted) ? loader_open(link->loader, path)->archive : NULL;
  if (!archive || archive->members.count != sorted.count)
    return NULL;
  for (size_t i = 0; i < sorted.count; i++) {
    // The trial that the unit belongs to may be gone when this is next read.
    Unit *original = ARENA_NEW(excerpts->arena, Unit);
    *original = (Unit){.kind = UNIT_MEMBER,
                       .index = sorted.items[i]->index,
                       .file = str_copy(excerpts->arena, sorted.items[i]->file),
                       .member = sorted.items[i]->member};
    *pair_map_slot_pointer(excerpts->arena, &excerpts->originals, &archive->members.items[i]) =
        original;
  }
  return path;
}

const Unit *excerpt_original(const Excerpts *excerpts, const Unit *unit) {
  const Unit *original =
      excerpts && unit->member ? pair_map_get_pointer(&excerpts->originals, unit->member) : NULL;
  return original ? original : unit;
}
