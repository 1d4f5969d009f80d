// What the lists of a .tbd stub mean, whatever their syntax, and the stub as an Object.
#include "object/macho/stub.h"

typedef struct SymbolList {
  const char *keys[4];
  const char *prefixes[3]; // each entry stands for one symbol for each of these
  bool weak;
} SymbolList;

static const SymbolList SYMBOL_LISTS[] = {
    {{"symbols", "global"}, {""}, false},
    {{"weak-symbols", "weak-def-symbols", "weak"}, {""}, true},
    {{"thread-local-symbols", "thread_local"}, {""}, false},
    {{"objc-classes", "objc_class"}, {"_OBJC_CLASS_$_", "_OBJC_METACLASS_$_"}, false},
    {{"objc-eh-types", "objc_eh_type"}, {"_OBJC_EHTYPE_$_"}, false},
    {{"objc-ivars", "objc_ivar"}, {"_OBJC_IVAR_$_"}, false},
};

void stub_add(TextStub *stub, const char *key, const char *entry) {
  for (size_t i = 0; i < COUNT_OF(SYMBOL_LISTS); i++) {
    const SymbolList *list = &SYMBOL_LISTS[i];
    if (!str_is_any(key, list->keys))
      continue;
    for (const char *const *prefix = list->prefixes; *prefix; prefix++) {
      const char *name = **prefix ? str_format(stub->arena, "%s%s", *prefix, entry) : entry;
      VEC_PUSH(stub->arena, &stub->exports, (StubExport){name, list->weak});
    }
    return;
  }
}

// As with slices, a sibling subtype serves: the SDK of recent systems lists arm64e alone.
bool stub_wants(TextStub *stub, const char *target) {
  const char *architecture = str_copy_n(stub->arena, target, strcspn(target, "-"));
  const uint32_t type = macho_cpu_type(architecture);
  if (!stub->architecture && macho_machine(type) != MACHINE_OTHER)
    stub->architecture = architecture;
  const bool wanted = type != 0 && type == macho_cpu_type(stub->architecture);
  stub->has_architecture |= wanted;
  return wanted;
}

static bool read_globals(Object *object, Globals *globals, Error *error) {
  (void)error;
  const TextStub *stub = object->reader_state;
  VEC_EACH (export, &stub->exports)
    VEC_PUSH(stub->arena, globals,
             (Global){.name = names_intern_str(loader_names(object->loader), export->name),
                      .symbol = NO_INDEX,
                      .definition = SYMBOL_DEFINED,
                      .binding = export->weak ? BINDING_WEAK : BINDING_STRONG});
  return true;
}

static const ObjectReader READER = {.read_globals = read_globals};

static bool is_json(Bytes bytes) {
  static const char KEY[] = "\"main_library\"";
  enum {
    LONGEST_PREAMBLE = 256
  };
  if (!bytes_start_with(bytes, "{"))
    return false;
  for (size_t at = 0; at < LONGEST_PREAMBLE && at < bytes.size; at++) {
    const Bytes rest = {bytes.data + at, bytes.size - at};
    if (bytes_start_with(rest, KEY) || bytes_start_with(rest, "\"tapi_tbd_version\"") ||
        bytes_start_with(rest, "\"exported_symbols\""))
      return true;
  }
  return false;
}

static bool recognizes(Bytes bytes) {
  return bytes_start_with(bytes, "--- !tapi-tbd") || bytes_start_with(bytes, "---\narchs:") ||
         is_json(bytes);
}

// The libraries that the stub does not describe itself have to be looked for.
static void list_reexports(TextStub *stub, Dynamic *dynamic) {
  Map seen = {0};
  VEC_EACH (name, &stub->install_names)
    *map_slot_str(stub->arena, &seen, *name) = stub;
  VEC_EACH (name, &stub->reexported) {
    void **slot = map_slot_str(stub->arena, &seen, *name);
    if (!*slot)
      VEC_PUSH(stub->arena, &dynamic->reexported, *name);
    *slot = stub;
  }
  dynamic->needed = dynamic->reexported;
}

static bool open_stub(Object *object, Error *error) {
  const char *architecture = loader_options(object->loader)->architecture;
  TextStub *stub = ARENA_NEW(loader_arena(object->loader), TextStub);
  *stub = (TextStub){.arena = loader_arena(object->loader), .architecture = architecture};
  if (!(is_json(object->bytes) ? stub_read_json : stub_read_yaml)(stub, object->bytes, error))
    return false;
  if (stub->install_names.count == 0)
    return error_set(error, "the .tbd stub has no install name");
  if (!stub->has_architecture)
    return error_set(error, "the .tbd stub has no target for %s",
                     architecture ? architecture : "x86_64 or arm64");
  object->format = FORMAT_MACHO;
  object->kind = OBJECT_STUB;
  object->format_machine = macho_cpu_type(stub->architecture);
  object->machine = macho_machine(object->format_machine);
  object->pointer_size = POINTER_SIZE;
  object->underscored = true;
  object->dynamic.soname = stub->install_names.items[0];
  list_reexports(stub, &object->dynamic);
  object->reader = &READER;
  object->reader_state = stub;
  return true;
}

const FileFormat tbd_format = {.recognizes = recognizes, .open = open_stub};
