// Version 5 of the .tbd stub. A block without "targets" is for all those of its library.
#include "object/macho/stub.h"

#include <jansson.h>

static const char *text_of(TextStub *stub, const json_t *value) {
  return json_is_string(value) ? str_copy(stub->arena, json_string_value(value)) : "";
}

static bool is_wanted(TextStub *stub, const json_t *block) {
  const json_t *targets = json_object_get(block, "targets");
  for (size_t i = 0; i < json_array_size(targets); i++)
    if (stub_wants(stub, text_of(stub, json_array_get(targets, i))))
      return true;
  return targets == NULL;
}

static void read_lists(TextStub *stub, json_t *lists) {
  for (void *at = json_object_iter(lists); at; at = json_object_iter_next(lists, at)) {
    const json_t *names = json_object_iter_value(at);
    for (size_t i = 0; i < json_array_size(names); i++)
      stub_add(stub, json_object_iter_key(at), text_of(stub, json_array_get(names, i)));
  }
}

static void read_blocks(TextStub *stub, const json_t *blocks) {
  for (size_t i = 0; i < json_array_size(blocks); i++) {
    const json_t *block = json_array_get(blocks, i);
    if (!is_wanted(stub, block))
      continue;
    read_lists(stub, json_object_get(block, "text"));
    read_lists(stub, json_object_get(block, "data"));
    const json_t *libraries = json_object_get(block, "names");
    for (size_t n = 0; n < json_array_size(libraries); n++)
      VEC_PUSH(stub->arena, &stub->reexported, text_of(stub, json_array_get(libraries, n)));
  }
}

static void read_library(TextStub *stub, const json_t *library) {
  const json_t *targets = json_object_get(library, "target_info");
  for (size_t i = 0; i < json_array_size(targets); i++)
    stub_wants(stub, text_of(stub, json_object_get(json_array_get(targets, i), "target")));
  const json_t *name =
      json_object_get(json_array_get(json_object_get(library, "install_names"), 0), "name");
  if (json_is_string(name))
    VEC_PUSH(stub->arena, &stub->install_names, text_of(stub, name));
  read_blocks(stub, json_object_get(library, "exported_symbols"));
  read_blocks(stub, json_object_get(library, "reexported_symbols"));
  read_blocks(stub, json_object_get(library, "reexported_libraries"));
}

bool stub_read_json(TextStub *stub, Bytes text, Error *error) {
  json_error_t failure;
  json_t *root = json_loadb((const char *)text.data, text.size, 0, &failure);
  if (!root)
    return error_set(error, "line %d of the .tbd stub: %s", failure.line, failure.text);
  read_library(stub, json_object_get(root, "main_library"));
  const json_t *inlined = json_object_get(root, "libraries");
  for (size_t i = 0; i < json_array_size(inlined); i++)
    read_library(stub, json_array_get(inlined, i));
  json_decref(root);
  return true;
}
