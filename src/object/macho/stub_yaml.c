// The YAML of .tbd versions 1 to 4, read as libyaml's events. A document is a mapping of parts.
// Some parts are lists of blocks, and a block names its targets and lists what they export:
//
//   exports:
//     - targets: [ x86_64-macos, arm64-macos ]
//       symbols: [ _open, _close ]
#include "object/macho/stub.h"

#include <ctype.h>
#include <yaml.h>

enum {
  // A stub needs four levels. libyaml's time grows with the square of the depth.
  DEEPEST = 16
};

typedef struct Listed {
  const char *key;
  const char *value;
} Listed;

// A list or a mapping that has started.
typedef struct Level {
  bool is_mapping;
  bool awaits_key;
  const char *key; // the latest; of a list, the one that it stands under
} Level;

typedef struct StubParser {
  TextStub *stub;
  Level levels[DEEPEST + 1]; // the first stands for the stream
  unsigned depth;
  VEC(Listed) block; // held back, since its targets may come last
  bool block_is_wanted;
  bool classes_have_underscore; // before version 3
} StubParser;

static const char *const EXPORTING_PARTS[] = {"exports", "reexports", "re-exports",
                                              "reexported-libraries", NULL};

static void add_listed(StubParser *parser, const Listed *listed) {
  TextStub *stub = parser->stub;
  const bool skips = parser->classes_have_underscore && listed->value[0] == '_' &&
                     str_starts_with(listed->key, "objc-");
  if (str_equal(listed->key, "libraries") || str_equal(listed->key, "re-exports"))
    VEC_PUSH(stub->arena, &stub->reexported, listed->value);
  else
    stub_add(stub, listed->key, listed->value + skips);
}

static void end_block(StubParser *parser) {
  for (size_t i = 0; parser->block_is_wanted && i < parser->block.count; i++)
    add_listed(parser, &parser->block.items[i]);
  parser->block.count = 0;
  parser->block_is_wanted = false;
}

static void take_value(StubParser *parser, const char *key, const char *value) {
  TextStub *stub = parser->stub;
  if (str_equal(key, "targets") || str_equal(key, "archs"))
    parser->block_is_wanted |= stub_wants(stub, value);
  else if (str_equal(key, "install-name"))
    VEC_PUSH(stub->arena, &stub->install_names, value);
  else if (parser->depth > 0 && str_is_any(parser->levels[1].key, EXPORTING_PARTS))
    VEC_PUSH(stub->arena, &parser->block, (Listed){key, value});
}

static void take_scalar(StubParser *parser, const yaml_char_t *scalar) {
  const char *text = str_copy(parser->stub->arena, (const char *)scalar);
  Level *level = &parser->levels[parser->depth];
  if (level->awaits_key)
    level->key = text;
  else
    take_value(parser, level->key, text);
  level->awaits_key = level->is_mapping && !level->awaits_key;
}

static bool descend(StubParser *parser, bool is_mapping, Error *error) {
  if (parser->depth == DEEPEST)
    return error_set(error, "the .tbd stub nests past the depth limit of %d", DEEPEST);
  Level *outer = &parser->levels[parser->depth++];
  outer->awaits_key = outer->is_mapping;
  parser->levels[parser->depth] = (Level){is_mapping, is_mapping, outer->key};
  return true;
}

static bool start_mapping(StubParser *parser, const char *tag, Error *error) {
  end_block(parser);
  if (parser->depth == 0)
    parser->classes_have_underscore = !tag || str_equal(tag, "!tapi-tbd-v2");
  return descend(parser, true, error);
}

static bool take_event(StubParser *parser, const yaml_event_t *event, Error *error) {
  switch (event->type) {
  case YAML_SCALAR_EVENT:
    take_scalar(parser, event->data.scalar.value);
    return true;
  case YAML_MAPPING_START_EVENT:
    return start_mapping(parser, (const char *)event->data.mapping_start.tag, error);
  case YAML_SEQUENCE_START_EVENT:
    return descend(parser, false, error);
  case YAML_MAPPING_END_EVENT:
    end_block(parser);
    parser->depth--;
    return true;
  case YAML_SEQUENCE_END_EVENT:
    parser->depth--;
    return true;
  case YAML_ALIAS_EVENT:
    return error_set(error, "the .tbd stub has a YAML alias, which is not supported");
  default:
    return true;
  }
}

// Neither of Apple's linkers takes a file without it for a stub.
static bool has_end_mark(Bytes text) {
  while (text.size > 0 && isspace(text.data[text.size - 1]))
    text.size--;
  return text.size >= 3 && memcmp(text.data + text.size - 3, "...", 3) == 0;
}

static bool refuse(const StubParser *parser, const yaml_parser_t *yaml, Bytes text, Error *error) {
  if (yaml->error == YAML_READER_ERROR)
    return error_set(error, "the .tbd stub holds binary data");
  const bool in_list = parser->depth > 0 && !parser->levels[parser->depth].is_mapping;
  if (in_list && !has_end_mark(text))
    return error_set(error, "the .tbd stub ends inside a list");
  return error_set(error, "the .tbd stub is not YAML at line %zu: %s", yaml->problem_mark.line + 1,
                   yaml->problem ? yaml->problem : "out of memory");
}

static bool read_events(StubParser *parser, yaml_parser_t *yaml, Bytes text, Error *error) {
  for (bool ended = false; !ended;) {
    yaml_event_t event;
    if (!yaml_parser_parse(yaml, &event))
      return refuse(parser, yaml, text, error);
    const bool taken = take_event(parser, &event, error);
    ended = event.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
    if (!taken)
      return false;
  }
  return true;
}

bool stub_read_yaml(TextStub *stub, Bytes text, Error *error) {
  yaml_parser_t yaml;
  if (!yaml_parser_initialize(&yaml))
    return error_set(error, "there is no memory to read the .tbd stub");
  yaml_parser_set_input_string(&yaml, text.data, text.size);
  StubParser parser = {.stub = stub, .levels = {{.key = ""}}};
  const bool read = read_events(&parser, &yaml, text, error);
  yaml_parser_delete(&yaml);
  return read && (has_end_mark(text) ||
                  error_set(error, "the .tbd stub does not end in '...', so it may be truncated"));
}
