// The index of an archive maps each defined symbol to the header of a member.
//   GNU, Microsoft  count, offsets, names in a row; big-endian
//   BSD             size of the pairs, (name offset, member offset) pairs, size of the names, names
#include "object/archive.h"

#include "object/reader.h"
#include "object/summary.h"

typedef struct Layout {
  Bytes entries;
  Bytes names;
  size_t count;
  size_t stride;
  unsigned word;
  ByteOrder order;
} Layout;

static uint64_t load_word(const Layout *layout, const uint8_t *at) {
  return layout->word == 4 ? load_u32(at, layout->order) : load_u64(at, layout->order);
}

static bool lay_out_gnu(Bytes bytes, Layout *layout) {
  const uint64_t count = load_word(layout, bytes.data);
  if (count >= bytes.size / layout->word)
    return false;
  layout->count = (size_t)count;
  layout->stride = layout->word;
  const size_t end = (layout->count + 1) * layout->word;
  return bytes_slice(bytes, layout->word, end - layout->word, &layout->entries) &&
         bytes_slice(bytes, end, bytes.size - end, &layout->names);
}

static bool lay_out_bsd(Bytes bytes, ByteOrder order, Layout *layout) {
  layout->order = order;
  layout->stride = layout->word == 4 ? 8 : 16;
  if (!bytes_slice(bytes, layout->word, load_word(layout, bytes.data), &layout->entries))
    return false;
  layout->count = layout->entries.size / layout->stride;
  const size_t end = layout->word + layout->entries.size;
  return bytes_has(bytes, end, layout->word) &&
         bytes_slice(bytes, end + layout->word, load_word(layout, bytes.data + end),
                     &layout->names);
}

// A BSD index is in its target's byte order, which nothing states.
static bool lay_out(const ArchiveState *state, Layout *layout) {
  *layout = (Layout){.word = state->index_word, .order = ORDER_BIG};
  const Bytes bytes = state->index_bytes;
  if (bytes.size < layout->word)
    return bytes.size == 0;
  if (!state->index_bsd && !state->cut)
    return lay_out_gnu(bytes, layout);
  return lay_out_bsd(bytes, ORDER_LITTLE, layout) || lay_out_bsd(bytes, ORDER_BIG, layout);
}

static uint64_t member_offset(const Layout *layout, size_t entry) {
  return load_word(layout, layout->entries.data + (entry + 1) * layout->stride - layout->word);
}

bool archive_index_overruns(const Archive *archive) {
  Layout layout;
  if (!archive->has_index || !lay_out(archive->state, &layout))
    return false;
  const uint64_t last = archive->members.count ? VEC_LAST(&archive->members).offset : 0;
  for (size_t i = 0; i < layout.count; i++)
    if (member_offset(&layout, i) > last)
      return true;
  return false;
}

// NULL if it is out of range or not terminated.
static const char *name_at(const Layout *layout, uint64_t offset, size_t *length) {
  if (offset >= layout->names.size)
    return NULL;
  const char *text = (const char *)layout->names.data + offset;
  const size_t room = layout->names.size - (size_t)offset;
  *length = strnlen(text, room);
  return *length < room ? text : NULL;
}

// Only the first run of a member's entries is listed. Archivers write just one.
static void add_to_listing(IndexRun *listing, const IndexEntry *entry, const char *text) {
  if (listing->count == 0)
    *listing = (IndexRun){entry, 0, text};
  listing->count += entry == listing->entries + listing->count && entry->length < UINT16_MAX;
}

static bool read_entries(Archive *archive, const Layout *layout, NameBatch *batch, Error *error) {
  ArchiveState *state = archive->state;
  NameBudget budget = name_budget(layout->names.size + layout->entries.size);
  Member *member = NULL;
  size_t length = 0;
  for (uint64_t i = 0, at = 0; i < layout->count; i++, at += length + 1) {
    if (state->index_bsd)
      at = load_word(layout, layout->entries.data + i * layout->stride);
    const char *text = name_at(layout, at, &length);
    if (!text)
      return error_set(error, "the name of entry %zu is out of range", (size_t)i);
    if (!name_budget_spend(&budget, length, error))
      return false;
    if (!member || member->offset != member_offset(layout, i))
      member = archive_member_at(archive, member_offset(layout, i));
    if (!member && !state->cut)
      return error_set(error, "entry %zu does not point at a member", (size_t)i);
    if (!member)
      continue;
    member->indexed = true;
    IndexEntry *entry = &state->index.items[state->index.count++];
    entry->member = (uint32_t)(member - archive->members.items);
    entry->length = length < UINT16_MAX ? (uint16_t)length : UINT16_MAX;
    entry->has_version = memchr(text, '@', length) != NULL;
    if (!state->index_bsd && !state->cut)
      add_to_listing(&member->listing, entry, text);
    name_batch_add(batch, text, length, &entry->name);
  }
  return true;
}

static bool read_index(Archive *archive, Error *error) {
  Layout layout;
  if (!lay_out(archive->state, &layout))
    return error_set(error, "it claims more entries than it has room for");
  ArchiveIndex *index = &archive->state->index;
  index->items = ARENA_ARRAY(loader_arena(archive->loader), IndexEntry, layout.count);
  index->capacity = layout.count;
  NameBatch batch = {.names = loader_names(archive->loader)};
  const bool complete = read_entries(archive, &layout, &batch, error);
  name_batch_flush(&batch);
  return complete;
}

const ArchiveIndex *archive_index(Archive *archive) {
  ArchiveState *state = archive->state;
  Error error;
  const bool is_due = archive->has_index && !state->index_read &&
                      !(state->summary && summary_read_index(state->summary, &state->index));
  state->index_read = true;
  if (is_due && !read_index(archive, &error)) {
    state->is_damaged = true;
    problems_add(loader_problems(archive->loader), archive->file, NULL,
                 "its symbol index is damaged: %s", error.message);
  }
  return &state->index;
}
