// A summary is what every link needs to know of an archive: its members, its index, their globals,
// and which of them may register. Finding that out touches a few pages of each member, and hashes
// each name. With a summary from the cache, a member is opened only when its contents are wanted.
//
// One is written when the globals of all members have been read. It is only for what is usual and
// slow, a large archive of plain ELF objects. Names keep their text in the archive, and are
// interned in the order in which reading it would do so, so a summary changes no Name.
#include "object/summary.h"

#include "base/pair_map.h"
#include "object/archive.h"
#include "object/elf/elf.h"
#include "object/store.h"

enum {
  SMALLEST_SUMMARIZED = 256 << 10
};

static const char FOLDER[] = "archives";

// An entry is a Head, and then its arrays in the order of their counts. Only this very program
// reads it, so the records are as they lie in memory.
typedef struct Head {
  uint32_t member_count;
  uint32_t name_count;
  uint32_t global_count; // of Global, whose `name` counts the summary's own names
  uint32_t entry_count;  // likewise of IndexEntry; 0 if the index was not read
  uint32_t text_size;    // of the members' names
  uint32_t index_at;
  uint32_t index_size;
  uint32_t index_word; // 0 if it has no index
  uint32_t format_machine;
  Machine machine;
  ByteOrder order;
  uint32_t pointer_size;
} Head;

typedef struct MemberRecord {
  uint32_t offset; // of its header
  uint32_t bytes_at;
  uint32_t size;
  uint32_t name_at;
  uint32_t first_global;
  uint32_t global_count;
  uint32_t may_register;
  uint32_t has_weak_c_function;
} MemberRecord;

typedef struct NameRecord {
  uint64_t check; // this and `home` are a Fingerprint
  uint32_t home;
  uint32_t text_at; // in the archive
} NameRecord;

struct Summary {
  Archive *archive;
  Head head;
  const MemberRecord *members;
  const NameRecord *names;
  const Global *globals;
  const IndexEntry *entries;
  const char *texts;
  Name *interned; // by the summary's own number; NO_NAME until it is first needed
};

// NULL if the archive is to have no summary, or has been changed since it was opened.
static const char *recipe_for(Arena *arena, const Archive *archive) {
  const char *identity = archive->state->identity;
  const size_t size = archive->state->bytes.size;
  if (!identity || archive->thin || size < SMALLEST_SUMMARIZED || size > UINT32_MAX ||
      !store_accepts(archive->loader, FOLDER) ||
      !str_equal(identity, store_file_identity(arena, archive->file)))
    return NULL;
  const char *program = store_own_identity(archive->loader);
  return program ? str_format(arena, "summary by %s\n%s", program, identity) : NULL;
}

static StoreKey key_of(const char *recipe) {
  return (StoreKey){FOLDER, recipe, bytes_of_text("")};
}

// ---- Reading

// Gives the next `count` records, or NULL if the entry ends before them.
static const void *take(Bytes *rest, uint32_t count, size_t size) {
  const uint8_t *first = rest->data;
  const uint64_t total = (uint64_t)count * size;
  if (first && bytes_slice(*rest, total, rest->size - total, rest))
    return first;
  *rest = (Bytes){0};
  return NULL;
}

static bool lay_out(Summary *summary, Bytes rest) {
  const Head *head = take(&rest, 1, sizeof *head);
  if (!head)
    return false;
  summary->head = *head;
  summary->members = take(&rest, head->member_count, sizeof(MemberRecord));
  summary->names = take(&rest, head->name_count, sizeof(NameRecord));
  summary->globals = take(&rest, head->global_count, sizeof(Global));
  summary->entries = take(&rest, head->entry_count, sizeof(IndexEntry));
  summary->texts = take(&rest, head->text_size, 1);
  return summary->texts && rest.size == 0;
}

static void take_members(Archive *archive, const Summary *summary) {
  const uint8_t *file = archive->state->bytes.data;
  VEC_EXTEND(loader_arena(archive->loader), &archive->members, summary->head.member_count);
  for (size_t i = 0; i < archive->members.count; i++) {
    const MemberRecord *record = &summary->members[i];
    archive->members.items[i] = (Member){.archive = archive,
                                         .name = summary->texts + record->name_at,
                                         .offset = record->offset,
                                         .size = record->size,
                                         .bytes = {file + record->bytes_at, record->size}};
  }
  archive->has_index = summary->head.index_word != 0;
  archive->state->index_word = summary->head.index_word;
  archive->state->index_bytes = (Bytes){file + summary->head.index_at, summary->head.index_size};
}

Summary *summary_find(Archive *archive) {
  Arena *arena = loader_arena(archive->loader);
  const char *recipe = recipe_for(arena, archive);
  Summary summary = {.archive = archive};
  Bytes entry;
  if (!recipe || !store_find(archive->loader, key_of(recipe), &entry) || !lay_out(&summary, entry))
    return NULL;
  summary.interned = ARENA_ARRAY(arena, Name, summary.head.name_count);
  take_members(archive, &summary);
  return vec_copy(arena, &summary, 1, sizeof summary);
}

static void intern(Summary *summary, NameBatch *batch, uint32_t number) {
  const NameRecord *record = &summary->names[number];
  if (summary->interned[number] == NO_NAME)
    name_batch_add_hashed(batch,
                          (const char *)summary->archive->state->bytes.data + record->text_at,
                          (Fingerprint){record->check, record->home}, &summary->interned[number]);
}

bool summary_read_index(Summary *summary, ArchiveIndex *index) {
  Archive *archive = summary->archive;
  *index = (ArchiveIndex){(IndexEntry *)summary->entries, summary->head.entry_count, 0};
  VEC_MOVE(loader_arena(archive->loader), index);
  NameBatch batch = {.names = loader_names(archive->loader)};
  VEC_EACH (entry, index)
    intern(summary, &batch, entry->name);
  name_batch_flush(&batch);
  VEC_EACH (entry, index) {
    entry->name = summary->interned[entry->name];
    archive->members.items[entry->member].indexed = true;
  }
  return index->count > 0;
}

static const MemberRecord *record_of(const Summary *summary, const Member *member) {
  return &summary->members[member - summary->archive->members.items];
}

static bool read_globals(Object *object, Globals *globals, Error *error) {
  (void)error;
  const Member *member = object->reader_state;
  Summary *summary = member->archive->state->summary;
  const MemberRecord *record = record_of(summary, member);
  *globals = (Globals){(Global *)summary->globals + record->first_global, record->global_count, 0};
  VEC_MOVE(loader_arena(object->loader), globals);
  NameBatch batch = {.names = loader_names(object->loader)};
  VEC_EACH (global, globals)
    intern(summary, &batch, global->name);
  name_batch_flush(&batch);
  VEC_EACH (global, globals)
    global->name = summary->interned[global->name];
  return true;
}

// From here on the object is the ELF reader's.
static bool read_contents(Object *object, Contents *contents, Error *error) {
  return elf_format.open(object, error) && object->reader->read_contents(object, contents, error);
}

void summary_describe(const Summary *summary, Member *member, Object *object) {
  static const ObjectReader reader = {.read_globals = read_globals, .read_contents = read_contents};
  const MemberRecord *record = record_of(summary, member);
  object->format = FORMAT_ELF;
  object->kind = OBJECT_RELOCATABLE;
  object->machine = summary->head.machine;
  object->format_machine = summary->head.format_machine;
  object->order = summary->head.order;
  object->pointer_size = (uint8_t)summary->head.pointer_size;
  object->has_weak_c_function = record->has_weak_c_function;
  object->knows_may_register = true;
  object->may_register = record->may_register;
  object->reader = &reader;
  object->reader_state = member;
}

// ---- Writing

typedef struct Draft {
  Arena *arena;
  const Archive *archive;
  PairMap numbers; // Name -> its number here
  VEC(MemberRecord) members;
  VEC(NameRecord) names;
  Globals globals;
  ArchiveIndex entries;
  VEC(char) texts;
} Draft;

static bool is_plain(const Object *object, const Object *first) {
  return object->format == FORMAT_ELF && object->kind == OBJECT_RELOCATABLE &&
         object->lto == LTO_NONE && !object->damaged && !object->directives.count &&
         object->format_machine == first->format_machine && object->order == first->order &&
         object->pointer_size == first->pointer_size;
}

static uint32_t offset_in_archive(const Draft *draft, const void *bytes) {
  return (uint32_t)((const uint8_t *)bytes - draft->archive->state->bytes.data);
}

// False for a name with a version, whose text is not in the archive as it is.
static bool add_global(Draft *draft, const Object *object, Global global) {
  uint32_t *number = pair_map_get(&draft->numbers, global.name, 0);
  const char *text = number ? NULL : elf_global_text(object, &global);
  if (global.version || (!number && (!text || strchr(text, '@'))))
    return false;
  if (!number) {
    const Fingerprint print = name_fingerprint(text);
    number = ARENA_NEW(draft->arena, uint32_t);
    *number = (uint32_t)draft->names.count;
    pair_map_put(draft->arena, &draft->numbers, global.name, 0, number);
    VEC_PUSH(draft->arena, &draft->names,
             (NameRecord){print.check, print.home, offset_in_archive(draft, text)});
  }
  global.name = *number;
  VEC_PUSH(draft->arena, &draft->globals, global);
  return true;
}

static bool add_member(Draft *draft, const Member *member) {
  Object *object = member->object;
  if (!is_plain(object, draft->archive->members.items[0].object))
    return false;
  VEC_PUSH(draft->arena, &draft->members,
           (MemberRecord){(uint32_t)member->offset, offset_in_archive(draft, member->bytes.data),
                          (uint32_t)member->size, (uint32_t)draft->texts.count,
                          (uint32_t)draft->globals.count, (uint32_t)object_globals(object)->count,
                          object_may_register(object), object->has_weak_c_function});
  for (size_t i = 0, size = strlen(member->name) + 1; i < size; i++)
    VEC_PUSH(draft->arena, &draft->texts, member->name[i]);
  VEC_EACH (global, object_globals(object))
    if (!add_global(draft, object, *global))
      return false;
  return true;
}

static bool add_index(Draft *draft) {
  VEC_EACH (entry, &draft->archive->state->index) {
    const uint32_t *number = pair_map_get(&draft->numbers, entry->name, 0);
    if (!number)
      return false;
    VEC_PUSH(draft->arena, &draft->entries, *entry);
    VEC_LAST(&draft->entries).name = *number;
  }
  return true;
}

static Head head_of(const Draft *draft) {
  const ArchiveState *state = draft->archive->state;
  const Object *first = draft->archive->members.items[0].object;
  return (Head){.member_count = (uint32_t)draft->members.count,
                .name_count = (uint32_t)draft->names.count,
                .global_count = (uint32_t)draft->globals.count,
                .entry_count = (uint32_t)draft->entries.count,
                .text_size = (uint32_t)draft->texts.count,
                .index_at =
                    state->index_bytes.size ? offset_in_archive(draft, state->index_bytes.data) : 0,
                .index_size = (uint32_t)state->index_bytes.size,
                .index_word = state->index_word,
                .format_machine = first->format_machine,
                .machine = first->machine,
                .order = first->order,
                .pointer_size = first->pointer_size};
}

#define BYTES_OF(vec)                                                                              \
  { (const uint8_t *)(vec).items, (vec).count * sizeof *(vec).items }

static void write_draft(Draft *draft, const char *recipe) {
  VEC_EACH (member, &draft->archive->members)
    if (!add_member(draft, member))
      return;
  if (!add_index(draft))
    return;
  const Head head = head_of(draft);
  const Bytes parts[] = {{(const uint8_t *)&head, sizeof head},
                         BYTES_OF(draft->members),
                         BYTES_OF(draft->names),
                         BYTES_OF(draft->globals),
                         BYTES_OF(draft->entries),
                         BYTES_OF(draft->texts)};
  store_add(key_of(recipe), bytes_join(draft->arena, parts, COUNT_OF(parts)));
  store_trim(FOLDER);
}

void summary_write(const Archive *archive) {
  Draft draft = {.arena = arena_create(), .archive = archive};
  const char *recipe =
      archive->bsd || archive->state->is_damaged ? NULL : recipe_for(draft.arena, archive);
  if (recipe)
    write_draft(&draft, recipe);
  arena_free(draft.arena);
}
