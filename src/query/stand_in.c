// Holders go first in the archive. Some linkers start members in that order, and a registry has to
// be constructed before it is filled.
#include "query/stand_in.h"

#include "base/file.h"
#include "object/anchor.h"
#include "object/archive_write.h"

#include <inttypes.h>

#define MEMBERS_SUFFIX ".members.a"

typedef struct Maker {
  Arena *arena;
  Link *link;
  Anchors *anchors; // by unit
  bool *is_placed;  // by unit
  NewMembers members;
} Maker;

static const char *spell(Arena *arena, const Object *object, const char *name) {
  return str_format(arena, "%s%s", object->underscored ? "_" : "", name);
}

// Two stand-ins on one line must not share an anchor, even for a member that they both hold: it
// refers to other anchors in each.
static void name_anchors(Maker *maker, const Roles *roles, const StandInOptions *options) {
  uint64_t hash = hash_with_text(0, options->anchor);
  VEC_EACH (role, roles) {
    const Bytes bytes = unit_object((*role)->unit)->bytes;
    hash = hash_combine(hash, hash_bytes(bytes.data, bytes.size));
  }
  VEC_EACH (role, roles) {
    const Unit *unit = (*role)->unit;
    maker->anchors[unit->index].own =
        spell(maker->arena, unit_object(unit),
              str_format(maker->arena, ANCHOR_PREFIX "%016" PRIx64 "_%" PRIu32, hash, unit->index));
  }
}

static void refer(Maker *maker, const Role *from, const Role *to) {
  if (from != to)
    VEC_PUSH(maker->arena, &maker->anchors[from->unit->index].needed,
             maker->anchors[to->unit->index].own);
}

// A holder that fills no registry itself, if there is one, so that it starts before its clients.
static const Role *choose_root(const Roles *roles, bool is_asked_for) {
  bool is_needed = is_asked_for && roles->count;
  VEC_EACH (role, roles)
    is_needed |= (*role)->is_unheld;
  if (!is_needed)
    return NULL;
  VEC_EACH (role, roles)
    if ((*role)->clients.count && !(*role)->is_wanted)
      return *role;
  VEC_EACH (role, roles)
    if ((*role)->is_unheld)
      return *role;
  return roles->items[0];
}

static void tie(Maker *maker, const Roles *roles, const Role *root, bool root_takes_all) {
  VEC_EACH (role, roles) {
    VEC_EACH (client, &(*role)->clients)
      refer(maker, *role, *client);
    if (root && (root_takes_all || (*role)->is_unheld))
      refer(maker, root, *role);
  }
}

// A linker would take an LTO member's symbols from its IR, so the member is replaced by its code.
static bool place(Maker *maker, const Unit *unit, Error *error) {
  Anchors *anchors = &maker->anchors[unit->index];
  if (!unit->member || maker->is_placed[unit->index])
    return true;
  maker->is_placed[unit->index] = true;
  NewMember member = archive_copy_member(maker->arena, unit->member);
  if (anchors->own) {
    Object *native = object_native(unit_object(unit));
    Strings needed = {0};
    Map seen = {0};
    VEC_EACH (name, &anchors->needed)
      if (map_add_str(maker->arena, &seen, *name))
        VEC_PUSH(maker->arena, &needed, *name);
    Error cause = {"its LTO code cannot be compiled"};
    if (!native || !object_add_anchors(maker->arena, native, &(Anchors){anchors->own, needed},
                                       &member.bytes, &cause))
      return error_set(error, "cannot add a symbol to %s: %s", unit_describe(maker->arena, unit),
                       cause.message);
    member.symbols = archive_symbols_of(maker->arena, native);
    VEC_PUSH(maker->arena, &member.symbols, anchors->own);
  }
  VEC_PUSH(maker->arena, &maker->members, member);
  return true;
}

static bool place_members(Maker *maker, const Roles *roles, Error *error) {
  VEC_EACH (role, roles)
    if ((*role)->clients.count && !(*role)->is_wanted && !place(maker, (*role)->unit, error))
      return false;
  VEC_EACH (unit, &maker->link->units)
    if (!place(maker, *unit, error))
      return false;
  return true;
}

// The object defines nothing, so it does no harm if the line names the script twice.
static bool add_script(Maker *maker, Object *like, const char *name, StandIn *stand_in,
                       Error *error) {
  Arena *arena = maker->arena;
  if (strpbrk(name, "\"\n"))
    return error_set(error, "a linker script cannot spell the name %s", name);
  Object *empty = loader_open_bytes(like->loader, "an empty object",
                                    elf_make_empty(loader_arena(like->loader), like))
                      ->object;
  StandInFile asker = {.suffix = ".anchor.o"};
  if (!empty || !object_add_anchors(arena, empty, &(Anchors){.needed = {&stand_in->root, 1, 0}},
                                    &asker.bytes, error))
    return error_set(error, "cannot make an object for this processor");
  VEC_LAST(&stand_in->files).suffix = MEMBERS_SUFFIX;
  VEC_PUSH(arena, &stand_in->files, asker);
  const char *script =
      str_format(arena,
                 "/* Written by regaudit keep. Install both files beside this one. */\n"
                 "INPUT(\"%s.anchor.o\" \"%s" MEMBERS_SUFFIX "\")\n",
                 name, name);
  VEC_PUSH(arena, &stand_in->files, (StandInFile){"", bytes_of_text(script)});
  stand_in->root = NULL;
  return true;
}

bool stand_in_make(Link *link, const Roles *roles, Object *sample, const StandInOptions *options,
                   StandIn *stand_in, Error *error) {
  Arena *arena = link->arena;
  Maker maker = {.arena = arena,
                 .link = link,
                 .anchors = ARENA_ARRAY(arena, Anchors, link->units.count),
                 .is_placed = ARENA_ARRAY(arena, bool, link->units.count)};
  name_anchors(&maker, roles, options);
  const Role *root = choose_root(roles, options->anchor != NULL);
  // Only ELF linkers let a -u go unanswered.
  if (!root && options->anchor && sample->format != FORMAT_ELF)
    return error_set(error, "no member is there to be registered, so none can define %s",
                     options->anchor);
  if (root && options->anchor)
    maker.anchors[root->unit->index].own = spell(arena, sample, options->anchor);
  tie(&maker, roles, root, options->anchor != NULL);
  *stand_in = (StandIn){.root = root ? maker.anchors[root->unit->index].own : NULL};
  VEC_EACH (role, roles) {
    const char *anchor = maker.anchors[(*role)->unit->index].own;
    if (!(*role)->is_unheld && ((*role)->clients.count || !(*role)->is_client))
      VEC_PUSH(arena, &stand_in->holders, anchor);
    VEC_PUSH(arena, &stand_in->wanted, anchor);
  }
  StandInFile archive = {.suffix = ""};
  if (!place_members(&maker, roles, error) ||
      !archive_write(arena, &maker.members, sample->format, &archive.bytes, error))
    return false;
  VEC_PUSH(arena, &stand_in->files, archive);
  if (!root || options->anchor || sample->format != FORMAT_ELF)
    return true;
  return add_script(&maker, object_native(unit_object(root->unit)), options->name, stand_in, error);
}

const char *stand_in_archive(Arena *arena, const char *path) {
  const char *members = str_format(arena, "%s" MEMBERS_SUFFIX, path);
  return file_is_regular(members) && !file_is_binary(path) ? members : path;
}
