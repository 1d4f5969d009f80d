// The YAML of .tbd versions 1 to 4 is flat enough to read as a stream of keys and values. A key in
// the first column opens a part, a dash before a key opens a block within it, and a block names its
// targets and then lists what they export:
//
//   exports:
//     - targets: [ x86_64-macos, arm64-macos ]
//       symbols: [ _open, _close ]
#include "object/macho/stub.h"

typedef struct Entry {
  const char *key;
  const char *value;
} Entry;

typedef struct Scanner {
  TextStub *stub;
  const char *at;
  const char *line;
  const char *part;
  const char *key;
  VEC(Entry) block;
  bool block_is_wanted;
  bool classes_have_underscore; // before version 3
  unsigned open_lists;
} Scanner;

static const char *const EXPORTING_PARTS[] = {"exports", "reexports", "re-exports",
                                              "reexported-libraries", NULL};

static void end_block(Scanner *scanner) {
  TextStub *stub = scanner->stub;
  VEC_EACH (entry, &scanner->block) {
    if (!scanner->block_is_wanted)
      break;
    const bool skips = scanner->classes_have_underscore && entry->value[0] == '_' &&
                       str_starts_with(entry->key, "objc-");
    if (str_equal(entry->key, "libraries") || str_equal(entry->key, "re-exports"))
      VEC_PUSH(stub->arena, &stub->reexported, entry->value);
    else
      stub_add(stub, entry->key, entry->value + skips);
  }
  scanner->block.count = 0;
  scanner->block_is_wanted = false;
}

static void take_value(Scanner *scanner, const char *value) {
  TextStub *stub = scanner->stub;
  if (str_equal(scanner->key, "targets") || str_equal(scanner->key, "archs"))
    scanner->block_is_wanted |= stub_wants(stub, value);
  else if (str_equal(scanner->key, "install-name"))
    VEC_PUSH(stub->arena, &stub->install_names, value);
  else if (str_is_any(scanner->part, EXPORTING_PARTS))
    VEC_PUSH(stub->arena, &scanner->block, (Entry){scanner->key, value});
}

static bool is_blank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n' || letter == 0;
}

// NULL if the quotation never ends. Within single quotes, two of them stand for one.
static const char *read_quoted(Scanner *scanner) {
  const char quote = *scanner->at++;
  const char *end = strchr(scanner->at, quote);
  while (end && quote == '\'' && end[1] == quote)
    end = strchr(end + 2, quote);
  if (!end)
    return NULL;
  char *text = arena_alloc(scanner->stub->arena, (size_t)(end - scanner->at) + 1, 1);
  for (char *to = text; scanner->at < end; scanner->at += *scanner->at == quote ? 2 : 1)
    *to++ = *scanner->at;
  scanner->at = end + 1;
  return text;
}

static const char *read_plain(Scanner *scanner) {
  const char *start = scanner->at;
  const char *stops = scanner->open_lists ? ",]\n:#" : "\n:#";
  const char *end = start + strcspn(start, stops);
  while ((*end == ':' && (scanner->open_lists || !is_blank(end[1]))) ||
         (*end == '#' && !is_blank(end[-1])))
    end += 1 + strcspn(end + 1, stops);
  scanner->at = end;
  while (end > start && is_blank(end[-1]))
    end--;
  return str_copy_n(scanner->stub->arena, start, (size_t)(end - start));
}

static bool read_scalar(Scanner *scanner) {
  const bool in_first_column = scanner->at == scanner->line;
  const bool quoted = *scanner->at == '\'' || *scanner->at == '"';
  const char *text = quoted ? read_quoted(scanner) : read_plain(scanner);
  if (!text)
    return false;
  if (*scanner->at != ':') {
    take_value(scanner, text);
    return true;
  }
  scanner->at++;
  scanner->key = text;
  if (in_first_column) {
    end_block(scanner);
    scanner->part = text;
  }
  return true;
}

// A dash also starts each entry of a list that is written one entry a line; those have no key.
static void read_dash(Scanner *scanner) {
  scanner->at += 1 + strspn(scanner->at + 1, " ");
  const size_t length = strspn(scanner->at, "abcdefghijklmnopqrstuvwxyz-");
  if (scanner->at[length] == ':')
    end_block(scanner);
}

static bool step(Scanner *scanner) {
  const char letter = *scanner->at;
  const bool starts_document = scanner->at == scanner->line && str_starts_with(scanner->at, "---");
  if (starts_document) {
    end_block(scanner);
    scanner->classes_have_underscore = !str_starts_with(scanner->at, "--- !tapi-tbd") ||
                                       str_starts_with(scanner->at, "--- !tapi-tbd-v2");
  }
  if (starts_document || letter == '#' ||
      (scanner->at == scanner->line && str_starts_with(scanner->at, "..."))) {
    scanner->at += strcspn(scanner->at, "\n");
  } else if (letter == '-' && is_blank(scanner->at[1])) {
    read_dash(scanner);
  } else if (is_blank(letter) || letter == ',' || letter == '[' || letter == ']') {
    scanner->open_lists += letter == '[';
    scanner->open_lists -= letter == ']' && scanner->open_lists > 0;
    scanner->line = letter == '\n' ? scanner->at + 1 : scanner->line;
    scanner->at++;
  } else {
    return read_scalar(scanner);
  }
  return true;
}

// Neither of Apple's linkers takes a file without it for a stub.
static bool has_end_mark(const char *start, const char *end) {
  while (end > start && is_blank(end[-1]))
    end--;
  return end - start >= 3 && str_starts_with(end - 3, "...");
}

bool stub_read_yaml(TextStub *stub, Bytes text, Error *error) {
  if (memchr(text.data, 0, text.size))
    return error_set(error, "the .tbd stub holds binary data");
  const char *copy = str_copy_n(stub->arena, (const char *)text.data, text.size);
  Scanner scanner = {.stub = stub, .at = copy, .line = copy, .part = "", .key = ""};
  while (*scanner.at)
    if (!step(&scanner))
      return error_set(error, "the .tbd stub ends inside a quotation");
  end_block(&scanner);
  if (scanner.open_lists)
    return error_set(error, "the .tbd stub ends inside a list");
  return has_end_mark(copy, scanner.at) ||
         error_set(error, "the .tbd stub does not end in '...', so it may be truncated");
}
