// The index of an archive maps each defined symbol to the header of a member.
//   GNU, Microsoft  count, offsets, names in a row; big-endian
//   BSD             size of the pairs, (name offset, member offset) pairs, size of the names, names
#include "object/archive.h"

#include "object/reader.h"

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
  layout->stride = 2 * (size_t)layout->word;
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
  if (!state->index_bsd)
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

static bool read_entries(Archive *archive, const Layout *layout, Error *error) {
  ArchiveState *state = archive->state;
  Names *names = loader_names(archive->loader);
  state->index.items = ARENA_ARRAY(loader_arena(archive->loader), IndexEntry, layout->count);
  state->index.capacity = layout->count;
  NameBudget budget = name_budget(layout->names.size + layout->entries.size);
  Member *member = NULL;
  uint64_t at = 0;
  for (size_t i = 0; i < layout->count; i++) {
    if (state->index_bsd)
      at = load_word(layout, layout->entries.data + i * layout->stride);
    const char *text = (const char *)layout->names.data + (at < layout->names.size ? at : 0);
    const size_t room = at < layout->names.size ? layout->names.size - (size_t)at : 0;
    const size_t length = strnlen(text, room);
    if (length == room)
      return error_set(error, "the name of entry %zu is out of range", i);
    if (!name_budget_spend(&budget, length, error))
      return false;
    at += length + 1;
    if (!member || member->offset != member_offset(layout, i))
      member = archive_member_at(archive, member_offset(layout, i));
    if (!member && state->cut)
      continue;
    if (!member)
      return error_set(error, "entry %zu does not point at a member", i);
    member->indexed = true;
    state->index.items[state->index.count++] = (IndexEntry){
        names_intern(names, text, length), (uint32_t)(member - archive->members.items)};
  }
  return true;
}

static bool read_index(Archive *archive, Error *error) {
  Layout layout;
  if (!lay_out(archive->state, &layout))
    return error_set(error, "it claims more entries than it has room for");
  return read_entries(archive, &layout, error);
}

const ArchiveIndex *archive_index(Archive *archive) {
  ArchiveState *state = archive->state;
  Error error;
  if (archive->has_index && !state->index_read && !read_index(archive, &error))
    problems_add(loader_problems(archive->loader), archive->file, NULL,
                 "its symbol index is damaged: %s", error.message);
  state->index_read = true;
  return &state->index;
}
