// An archive is a signature and then members, each behind a 60-byte header of text fields. Names
// over 15 characters are kept in a member called "//" (GNU, Microsoft) or in front of the member's
// own bytes (BSD). A thin archive has the headers only, and its names are paths.
#include "object/archive.h"

#include "base/path.h"
#include "object/reader.h"
#include "object/summary.h"

#include <inttypes.h>

enum {
  SIGNATURE_SIZE = 8,
  HEADER_SIZE = 60,
  NAME_WIDTH = 16,
  SIZE_AT = 48,
  SIZE_WIDTH = 10,
  TRAILER_AT = 58,
  LONGEST_NAME = 4096,
  MOST_REPEATS = 100
};

typedef struct Header {
  uint64_t offset;
  char name[NAME_WIDTH + 1]; // without padding
  uint64_t size;
  Bytes body; // empty for a thin member
} Header;

typedef struct Parser {
  Archive *archive;
  Arena *arena;
  Bytes bytes;
  Bytes long_names; // a copy, in which each name ends in NUL
  Map repeats;      // of each file or inner member that a thin archive names
} Parser;

bool archive_recognizes(Bytes bytes) {
  return bytes_start_with(bytes, "!<arch>\n") || bytes_start_with(bytes, "!<thin>\n");
}

static void copy_field(char *text, const uint8_t *field, size_t width) {
  while (width > 0 && field[width - 1] == ' ')
    width--;
  memcpy(text, field, width);
  text[width] = '\0';
}

// What follows the digits, or NULL if there are none. No field is wide enough to overflow.
static const char *parse_decimal(const char *text, uint64_t *value) {
  const char *at = text;
  for (*value = 0; *at >= '0' && *at <= '9'; at++)
    *value = *value * 10 + (uint64_t)(*at - '0');
  return at == text ? NULL : at;
}

// The tables that GNU and Microsoft archives keep as members: "/", "//", "/SYM64/", "/<...>/".
static bool is_table(const char *name) {
  return name[0] == '/' && (name[1] < '0' || name[1] > '9');
}

static bool read_header(const Parser *parser, Header *header, Error *error) {
  if (!bytes_has(parser->bytes, header->offset, HEADER_SIZE))
    return error_set(error, "it is truncated inside the member header at offset %" PRIu64,
                     header->offset);
  const uint8_t *at = parser->bytes.data + header->offset;
  char size[SIZE_WIDTH + 1];
  copy_field(size, at + SIZE_AT, SIZE_WIDTH);
  copy_field(header->name, at, NAME_WIDTH);
  const char *rest = parse_decimal(size + strspn(size, " "), &header->size);
  if (memcmp(at + TRAILER_AT, "`\n", 2) != 0 || !rest || *rest)
    return error_set(error, "the member header at offset %" PRIu64 " is damaged", header->offset);
  const uint64_t stored = parser->archive->thin && !is_table(header->name) ? 0 : header->size;
  return bytes_slice(parser->bytes, header->offset + HEADER_SIZE, stored, &header->body) ||
         error_set(error, "it is truncated inside the member at offset %" PRIu64, header->offset);
}

static void take_long_names(Parser *parser, Bytes table) {
  uint8_t *copy = arena_alloc(parser->arena, table.size + 1, 1);
  for (size_t i = 0; i < table.size; i++) {
    const bool last_slash = table.data[i] == '/' && i + 1 < table.size && table.data[i + 1] == '\n';
    copy[i] = last_slash || table.data[i] == '\n' ? '\0' : table.data[i];
  }
  parser->long_names = (Bytes){copy, table.size};
}

// Microsoft's second "/" repeats the first in another order, so the first index is the one kept.
static void take_index(Archive *archive, Bytes body, unsigned word, bool bsd) {
  if (archive->has_index)
    return;
  archive->has_index = true;
  archive->state->index_bytes = body;
  archive->state->index_word = word;
  archive->state->index_bsd = bsd;
  archive->bsd |= bsd;
}

static void take_table(Parser *parser, const Header *header) {
  if (str_equal(header->name, "//"))
    take_long_names(parser, header->body);
  else if (str_equal(header->name, "/"))
    take_index(parser->archive, header->body, 4, false);
  else if (str_equal(header->name, "/SYM64/"))
    take_index(parser->archive, header->body, 8, false);
}

static bool name_bsd_member(const Parser *parser, const char *digits, Member *member) {
  uint64_t length = 0;
  if (!parse_decimal(digits, &length) || length > member->bytes.size || length > LONGEST_NAME)
    return false;
  parser->archive->bsd = true;
  member->name = str_copy_n(parser->arena, (const char *)member->bytes.data, (size_t)length);
  member->size -= length;
  return bytes_slice(member->bytes, length, member->size, &member->bytes);
}

// In a thin archive, "/12:340" is the member at offset 340 of the archive whose path is name 12.
static bool name_long_member(const Parser *parser, const char *digits, Member *member,
                             uint64_t *nested_offset) {
  uint64_t offset = 0;
  const char *rest = parse_decimal(digits, &offset);
  if (!rest || offset >= parser->long_names.size)
    return false;
  member->name = (const char *)parser->long_names.data + offset;
  if (*rest == ':' && parser->archive->thin)
    parse_decimal(rest + 1, nested_offset);
  return strnlen(member->name, LONGEST_NAME + 1) <= LONGEST_NAME;
}

static bool name_member(const Parser *parser, const char *field, Member *member,
                        uint64_t *nested_offset) {
  const char *bsd_length = str_after(field, "#1/");
  if (bsd_length && *bsd_length)
    return name_bsd_member(parser, bsd_length, member);
  if (field[0] == '/')
    return name_long_member(parser, field + 1, member, nested_offset);
  const bool terminated = str_ends_with(field, "/");
  parser->archive->bsd |= !terminated;
  member->name = str_copy_n(parser->arena, field, strlen(field) - terminated);
  return true;
}

static const char *thin_path(Arena *arena, const Archive *archive, const char *name) {
  return strchr(archive->file, '/') ? path_join(arena, path_folder(arena, archive->file), name)
                                    : name;
}

static void report(const Member *member, const char *cause) {
  problems_add(loader_problems(member->archive->loader), member->archive->file, member->name, "%s",
               cause);
}

static void borrow_nested_member(Member *member, uint64_t offset) {
  const File *nested = loader_open(member->archive->loader, member->path);
  const Member *original = nested->archive ? archive_member_at(nested->archive, offset) : NULL;
  if (!original) {
    report(member,
           nested->failure ? nested->failure : "it has changed since the thin archive was made");
    member->opened = true;
    return;
  }
  member->name = original->name;
  member->path = original->path;
  member->bytes = original->bytes;
}

// A thin member takes 60 bytes, however large the file that is read for it.
static bool count_repeat(Parser *parser, const char *name, uint64_t nested_offset, Error *error) {
  const uint64_t key = hash_combine(hash_bytes(name, strlen(name)), nested_offset);
  void **slot = map_slot(parser->arena, &parser->repeats, &key, sizeof key);
  unsigned *count = *slot = *slot ? *slot : ARENA_NEW(parser->arena, unsigned);
  return ++*count <= MOST_REPEATS ||
         error_set(error, "it holds %s more than %d times", name, MOST_REPEATS);
}

static bool take_member(Parser *parser, const Header *header, Error *error) {
  Archive *archive = parser->archive;
  Member member = {
      .archive = archive, .offset = header->offset, .size = header->size, .bytes = header->body};
  uint64_t nested_offset = 0;
  if (!name_member(parser, header->name, &member, &nested_offset))
    return error_set(error, "the name of the member at offset %" PRIu64 " is damaged",
                     header->offset);
  if (str_starts_with(member.name, "__.SYMDEF")) {
    take_index(archive, member.bytes, str_starts_with(member.name, "__.SYMDEF_64") ? 8 : 4, true);
    return true;
  }
  if (archive->thin && !count_repeat(parser, member.name, nested_offset, error))
    return false;
  if (archive->thin)
    member.path = thin_path(parser->arena, archive, member.name);
  if (nested_offset)
    borrow_nested_member(&member, nested_offset);
  VEC_PUSH(parser->arena, &archive->members, member);
  return true;
}

static bool read_members(Parser *parser, Error *error) {
  for (uint64_t offset = SIGNATURE_SIZE; offset < parser->bytes.size;) {
    Header header = {.offset = offset};
    if (!read_header(parser, &header, error))
      return false;
    if (is_table(header.name))
      take_table(parser, &header);
    else if (!take_member(parser, &header, error))
      return false;
    offset += HEADER_SIZE + header.body.size + header.body.size % 2;
  }
  return !archive_index_overruns(parser->archive) ||
         error_set(error, "it is truncated: its index names members past its end");
}

Archive *archive_open(Loader *loader, const char *path, Bytes bytes, const char *identity) {
  Arena *arena = loader_arena(loader);
  Archive *archive = ARENA_NEW(arena, Archive);
  archive->loader = loader;
  archive->file = path;
  archive->thin = bytes_start_with(bytes, "!<thin>\n");
  archive->state = ARENA_NEW(arena, ArchiveState);
  *archive->state = (ArchiveState){.bytes = bytes, .identity = identity};
  archive->state->summary = summary_find(archive);
  if (archive->state->summary)
    return archive;
  Parser parser = {.archive = archive, .arena = arena, .bytes = bytes};
  Error error;
  archive->state->cut = archive->state->is_damaged = !read_members(&parser, &error);
  if (archive->state->cut)
    problems_add(loader_problems(loader), path, NULL, "%s", error.message);
  return archive;
}

static int compare_offset_to_member(const void *offset, const void *member) {
  return ORDER_OF(*(const uint64_t *)offset, ((const Member *)member)->offset);
}

Member *archive_member_at(const Archive *archive, uint64_t offset) {
  if (archive->members.count == 0)
    return NULL;
  return bsearch(&offset, archive->members.items, archive->members.count, sizeof(Member),
                 compare_offset_to_member);
}

// Archives may hold anything, such as Rust's metadata. Only what was meant for a linker is missed.
static bool is_meant_for_linker(Member *member) {
  archive_index(member->archive);
  return member->indexed || archive_recognizes(member->bytes) ||
         str_ends_with(member->name, ".o") || str_ends_with(member->name, ".obj");
}

Object *member_open(Member *member) {
  member->opened = true;
  Loader *loader = member->archive->loader;
  Error error;
  if (member->path && !loader_read(loader, member->path, &member->bytes, &error)) {
    error_set(&error, "cannot read %s: %s", member->path, error.message);
    report(member, error.message);
    return NULL;
  }
  Archive *archive = member->archive;
  if (archive->state->summary) {
    member->object = loader_new_object(loader, archive->file, member->name, member->bytes);
    summary_describe(archive->state->summary, member, member->object);
    return member->object;
  }
  member->object = loader_open_object(loader, archive->file, member->name, member->bytes, &error);
  if (member->object) {
    member->object->archive = archive;
    member->object->listing = &member->listing;
  } else if (format_of(member->bytes) || is_meant_for_linker(member)) {
    report(member, error.message);
  }
  return member->object;
}

// The names in the indexes are a twentieth of all that a large link would keep in memory.
void archive_note_member_read(Archive *archive) {
  if (++archive->state->members_read < archive->members.count)
    return;
  loader_page_out(archive->loader, archive->state->index_bytes);
  summary_write(archive);
}
