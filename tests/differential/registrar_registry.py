"""Writes the registry of a generated program: registry.h, and its source unless all is in the header.

The snippets are C and C++ at once, but for those that only C++ can choose. They are joined by a
few macros, so that the compiler sees the code that a library would have written out. In them,
STATE starts a variable and LOCAL a function, with the linkage that the interface calls for.
"""

import re
from dataclasses import dataclass

from registrar_choices import STD_CONTAINERS, STD_LOCKS, STRINGS, Choices, cxx

PAYLOADS = {
    "function": ("typedef int (*Payload)(int);", "p(1)"),
    "ops": ("struct ops { int version; const char *name; int (*open)(int); int (*close)(int); };\n"
            "typedef const struct ops *Payload;", "p->open(1) + p->close(2)"),
    "data": ("typedef const int *Payload;", "p[1]"),
    "integer": ("typedef int Payload;", "p"),
    "factory": ("typedef Base *(*Payload)();", "p()->run(1)"),
    "std-function": ("typedef std::function<Base *()> Payload;", "p()->run(1)"),
    "instance": ("typedef Base *Payload;", "p->run(1)"),
    "unique-ptr": ("typedef std::unique_ptr<Base> Payload;", "p->run(1)"),
    "shared-ptr": ("typedef std::shared_ptr<Base> Payload;", "p->run(1)"),
}


@dataclass
class Key:
    parameter: str = "const char *"
    fields: str = "const char *text;"
    fill: str = "key.text = name;"
    compare: str = "strcmp(a->text, b->text)"
    hash: str = "hash_text(k->text)"
    show: str = "puts(k->text)"


def string_key(parameter: str, stored: str) -> Key:
    return Key(parameter, stored, "key = name;", "a->compare(*b)", f"std::hash<{stored}>()(*k)",
               'printf("%.*s\\n", (int)k->size(), k->data())')


KEYS = {
    "pointer": Key(),
    "strdup": Key(fill="key.text = strdup(name);"),
    "buffer": Key(fields="char text[64];", fill='snprintf(key.text, sizeof key.text, "%s", name);'),
    "hashed": Key(fields="unsigned hash; const char *text;",
                  fill="key.text = name; key.hash = hash_text(name);", hash="k->hash",
                  compare="a->hash != b->hash ? (a->hash < b->hash ? -1 : 1) : strcmp(a->text, b->text)"),
    "pair": Key(fields="int device; const char *text;", fill="key.text = name; key.device = 3;",
                compare="a->device != b->device ? a->device - b->device : strcmp(a->text, b->text)",
                hash="hash_text(k->text) * 31 + k->device"),
    "string": string_key("const std::string &", "std::string"),
    "string-from-chars": string_key("const char *", "std::string"),
    "string-view": string_key("std::string_view ", "std::string_view"),
    "number": Key("int ", "int number;", "key.number = name;", "a->number - b->number", "k->number",
                  'printf("%d\\n", k->number)'),
    "type": Key("const std::type_info &", "const std::type_info *type;", "key.type = &name;",
                "*a->type == *b->type ? 0 : a->type->before(*b->type) ? -1 : 1", "k->type->hash_code()",
                "puts(k->type->name())"),
    "in-payload": Key(fields="char unused;", fill="", compare="0", hash="0", show=""),
}


@dataclass
class Container:
    fields: str
    add: str  # moves `key` and `value` into `store`
    visit: str  # calls VISIT(key, value) for each entry of `store`
    helpers: str = ""


NEW_ENTRY = "Entry *e = NEW(Entry); FILL(e); "
WALK_LIST = "for (const Entry *e = store->head; e; e = e->next) VISIT(e->key, e->value);"
WALK_ARRAY = "for (int i = 0; i < store->count; i++) VISIT(store->all[i].key, store->all[i].value);"
WALK_ENTRIES = "for (auto &e : store->all) VISIT(e.key, e.value);"
WALK_PAIRS = "for (auto &e : store->all) VISIT(e.first, e.second);"
LOCAL_ENTRY = "Entry e{}; FILL(&e); "
BY_KEY = "struct ByKey { bool operator()(const Entry &a, const Entry &b) const { return a.key < b.key; } };"

CONTAINERS = {
    "array": Container("int count; Entry all[16];", "Entry *e = &store->all[store->count++]; FILL(e);",
                       WALK_ARRAY),
    "list": Container("Entry *head;", NEW_ENTRY + "e->next = store->head; store->head = e;", WALK_LIST),
    "tail-queue": Container(
        "Entry *head, **tail;",
        NEW_ENTRY + "if (!store->tail) store->tail = &store->head;\n*store->tail = e; store->tail = &e->next;",
        WALK_LIST),
    "sorted-list": Container(
        "Entry *head;",
        NEW_ENTRY + "Entry **at = &store->head;\n"
        "while (*at && key_compare(&(*at)->key, &e->key) < 0) at = &(*at)->next;\ne->next = *at; *at = e;",
        WALK_LIST),
    "cas-list": Container(
        "Entry *head;",
        NEW_ENTRY + "e->next = __atomic_load_n(&store->head, __ATOMIC_RELAXED);\nwhile (!"
        "__atomic_compare_exchange_n(&store->head, &e->next, e, 1, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {}",
        WALK_LIST),
    "intrusive": Container("Entry *head;", "FILL(node); node->next = store->head; store->head = node;",
                           WALK_LIST),
    "realloc": Container(
        "Entry *all; int count;",
        "store->all = (Entry *)realloc(store->all, (store->count + 1) * sizeof(Entry));\n"
        "Entry *e = &store->all[store->count++]; FILL(e);", WALK_ARRAY),
    "buckets": Container(
        "Entry *buckets[13];",
        NEW_ENTRY + "Entry **at = &store->buckets[key_hash(&e->key) % 13];\ne->next = *at; *at = e;",
        "for (int i = 0; i < 13; i++)\n"
        "  for (const Entry *e = store->buckets[i]; e; e = e->next) VISIT(e->key, e->value);"),
    "open-addressing": Container(
        "char used[16]; Entry all[16];",
        "size_t i = key_hash(&key) & 15;\n"
        "while (store->used[i] && key_compare(&store->all[i].key, &key)) i = (i + 1) & 15;\n"
        "store->used[i] = 1; FILL(&store->all[i]);",
        "for (int i = 0; i < 16; i++) if (store->used[i]) VISIT(store->all[i].key, store->all[i].value);"),
    "tree": Container(
        "Entry *root;",
        NEW_ENTRY + "Entry **at = &store->root;\n"
        "while (*at) at = key_compare(&e->key, &(*at)->key) < 0 ? &(*at)->left : &(*at)->next;\n*at = e;",
        "walk(store->root);",
        "LOCAL void walk(const Entry *e) { if (e) { walk(e->left); show(&e->key, &e->value); walk(e->next); } }"),
    "tsearch": Container(
        "void *root;", NEW_ENTRY + "tsearch(e, &store->root, order);", "twalk(store->root, walk);",
        "LOCAL int order(const void *a, const void *b) {\n"
        "  return key_compare(&((const Entry *)a)->key, &((const Entry *)b)->key);\n}\n"
        "LOCAL void walk(const void *node, VISIT turn, int depth) {\n"
        "  const Entry *e = *(Entry *const *)node;\n"
        "  if (turn == postorder || turn == leaf) show(&e->key, &e->value);\n}"),
    "vector": Container("std::vector<Entry> all;", LOCAL_ENTRY + "store->all.push_back(MOVE(e));", WALK_ENTRIES),
    "deque": Container("std::deque<Entry> all;", "Entry &e = store->all.emplace_back(); FILL(&e);", WALK_ENTRIES),
    "std-list": Container("std::list<Entry> all;", LOCAL_ENTRY + "store->all.push_back(MOVE(e));", WALK_ENTRIES),
    "forward-list": Container("std::forward_list<Entry> all;", LOCAL_ENTRY + "store->all.push_front(MOVE(e));",
                              WALK_ENTRIES),
    "sorted-vector": Container(
        "std::vector<Entry> all;",
        LOCAL_ENTRY + "auto at = std::lower_bound(store->all.begin(), store->all.end(), e, ByKey());\n"
        "store->all.insert(at, MOVE(e));", WALK_ENTRIES, BY_KEY),
    "set": Container("std::set<Entry, ByKey> all;", LOCAL_ENTRY + "store->all.insert(MOVE(e));", WALK_ENTRIES,
                     BY_KEY),
    "map": Container("std::map<Key, Value> all;", "store->all.emplace(MOVE(key), MOVE(value));", WALK_PAIRS),
    "map-index": Container("std::map<Key, Value> all;", "store->all[key] = MOVE(value);", WALK_PAIRS),
    "multimap": Container("std::multimap<Key, Value> all;", "store->all.emplace(MOVE(key), MOVE(value));",
                          WALK_PAIRS),
    "unordered-map": Container(
        "std::unordered_map<Key, Value, Hash> all;", "store->all.try_emplace(MOVE(key), MOVE(value));", WALK_PAIRS,
        "struct Hash { size_t operator()(const Key &k) const { return key_hash(&k); } };"),
}

# A variable, how it is taken, and how it is given back. Those of C++ are members of the store.
LOCKS = {
    "none": ("", "", ""),
    "pthread": ("STATE pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;", "pthread_mutex_lock(&guard);",
                "pthread_mutex_unlock(&guard);"),
    "rwlock": ("STATE pthread_rwlock_t guard = PTHREAD_RWLOCK_INITIALIZER;", "pthread_rwlock_wrlock(&guard);",
               "pthread_rwlock_unlock(&guard);"),
    "spin": ("STATE int guard;", "while (__atomic_exchange_n(&guard, 1, __ATOMIC_ACQUIRE)) {}",
             "__atomic_store_n(&guard, 0, __ATOMIC_RELEASE);"),
    "std-mutex": ("std::mutex guard;", "std::lock_guard<std::mutex> held(store->guard);", ""),
    "recursive-mutex": ("std::recursive_mutex guard;", "std::unique_lock held(store->guard);", ""),
    "shared-mutex": ("std::shared_mutex guard;", "std::scoped_lock held(store->guard);", ""),
}

# What stands before the function that gives the store, and that function's body.
SINGLETONS = {
    "global": ("STATE Store the_store;", "return &the_store;"),
    "lazy-pointer": ("STATE Store *the_store;", "if (!the_store) the_store = NEW(Store);\nreturn the_store;"),
    "pthread-once": ("STATE Store *the_store;\nSTATE pthread_once_t made = PTHREAD_ONCE_INIT;\n"
                     "LOCAL void make_store(void) { the_store = NEW(Store); }",
                     "pthread_once(&made, make_store);\nreturn the_store;"),
    "local-static": ("", "static Store store;\nreturn &store;"),
    "leaked": ("", "static Store *store = new Store();\nreturn store;"),
    "call-once": ("STATE Store *the_store;\nSTATE std::once_flag made;",
                  "std::call_once(made, [] { the_store = new Store(); });\nreturn the_store;"),
    "placement": ("", "alignas(Store) static char room[sizeof(Store)];\n"
                  "static Store *store = new (room) Store();\nreturn store;"),
    "init-priority": ("static Store the_store __attribute__((init_priority(150)));", "return &the_store;"),
    "nifty-counter": ("alignas(Store) static char room[sizeof(Store)];\nstatic int users;\n"
                      "StoreUser::StoreUser() { if (users++ == 0) new (room) Store(); }",
                      "return reinterpret_cast<Store *>(room);"),
}

# What the header declares, what the source defines, and what a registrar calls.
INTERFACES = {
    "function": ("void registry_add(PARAMETERS);", "void registry_add(PARAMETERS) { add_entry(ARGUMENTS); }",
                 "registry_add"),
    "header-only": ("", "", "add_entry"),
    "ops-table": ("struct api { int version; void (*add)(PARAMETERS); };\nconst struct api *registry_api(void);",
                  "const struct api *registry_api(void) { static const struct api api = {2, add_entry}; return &api; }",
                  "registry_api()->add"),
    "hook": ("extern void (*registry_hook)(PARAMETERS);",
             "void (*registry_hook)(PARAMETERS);\n"
             "__attribute__((constructor(101))) static void set_hook(void) { registry_hook = add_entry; }",
             "registry_hook"),
    "method": ("struct Registry { static Registry &instance(); Registry &add(PARAMETERS); int added; };",
               "Registry &Registry::instance() { static Registry registry; return registry; }\n"
               "Registry &Registry::add(PARAMETERS) { add_entry(ARGUMENTS); added++; return *this; }",
               "Registry::instance().add"),
    "virtual": ("struct Registry { virtual ~Registry() {} virtual void add(PARAMETERS) = 0; };\nRegistry *registry();",
                "namespace { struct Real : Registry { void add(PARAMETERS) override { add_entry(ARGUMENTS); } }; }\n"
                "Registry *registry() { static Real real; return &real; }",
                "registry()->add"),
}

# A file includes only what it uses, since headers are most of the time that a seed takes.
HEADERS = {
    r"std::string\b": "string", "std::string_view": "string_view", "std::function": "functional",
    "std::(unique|shared)_ptr": "memory", "std::type_info": "typeinfo", "std::vector": "vector",
    "std::deque": "deque", "std::list": "list", "std::forward_list": "forward_list", "std::set": "set",
    "std::(multi)?map": "map", "std::unordered_map": "unordered_map", "std::lower_bound": "algorithm",
    r"std::(\w*mutex|call_once)": "mutex", "std::shared_mutex": "shared_mutex", r"new \(": "new",
    "pthread_": "pthread.h", "tsearch": "search.h", "puts|printf": "stdio.h",
    r"calloc|realloc|abort|size_t": "stdlib.h", "strcmp|strdup": "string.h",
}


def with_headers(text: str) -> str:
    return "".join(f"#include <{name}>\n" for use, name in HEADERS.items() if re.search(use, text)) + text


def join(*parts: str) -> str:
    return "\n".join(part for part in parts if part) + "\n"


def function(head: str, *statements: str) -> str:
    return head + " {\n  " + join(*statements).rstrip().replace("\n", "\n  ") + "\n}"


def name_in_payload(c: Choices, payload: str) -> str:
    return {"field": f"{payload}->name", "getter": f"{payload}->name()"}.get(c.naming, "")


def parameters(c: Choices) -> dict[str, str]:
    """What a registrar hands over: each parameter's name and type."""
    given = {
        "node": "Entry *" if c.container == "intrusive" else "",
        "name": "" if name_in_payload(c, "") else KEYS[c.key].parameter,
        "payload": "Payload ",
        "remark": "" if c.remark == "none" else "const char *",
    }
    return {name: kind for name, kind in given.items() if kind}


def macros(c: Choices) -> str:
    in_header = c.interface == "header-only"
    state, local = ("static", "static")
    if in_header:
        state, local = ("inline", "inline") if cxx(c) else ("__attribute__((weak))", "static inline")
    arguments = ", ".join("MOVE(payload)" if name == "payload" else name for name in parameters(c))
    return join(
        f"#define STATE {state}", f"#define LOCAL {local}",
        "#define MOVE(x) static_cast<decltype(x) &&>(x)" if cxx(c) else "#define MOVE(x) (x)",
        "#define NEW(T) new T()" if cxx(c) else "#define NEW(T) calloc(1, sizeof(T))",
        "#define FILL(e) ((e)->key = MOVE(key), (e)->value = MOVE(value))",
        "#define PARAMETERS " + ", ".join(kind + name for name, kind in parameters(c).items()),
        f"#define ARGUMENTS {arguments}",
        f"#define ADD {INTERFACES[c.interface][2]}")


def payload_types(c: Choices) -> str:
    declaration = PAYLOADS[c.payload][0]
    getter = " virtual const char *name() const = 0;" if c.naming == "getter" else ""
    base = f"struct Base {{ virtual ~Base() {{}} virtual int run(int) = 0;{getter} }};"
    return join(base if "Base" in declaration else "", declaration)


def entry_types(c: Choices) -> str:
    fields = KEYS[c.key].fields
    links = "" if c.container in STD_CONTAINERS else " struct Entry *next, *left;"
    return join(
        f"typedef {fields} Key;" if c.key in (*STRINGS, "string-view") else f"typedef struct Key {{ {fields} }} Key;",
        "typedef struct Value { Payload payload;" + ("" if c.remark == "none" else " const char *remark;") + " } Value;",
        f"typedef struct Entry {{ Key key; Value value;{links} }} Entry;")


def key_functions(c: Choices) -> str:
    key = KEYS[c.key]
    operators = join(
        "inline bool operator<(const Key &a, const Key &b) { return key_compare(&a, &b) < 0; }",
        "inline bool operator==(const Key &a, const Key &b) { return key_compare(&a, &b) == 0; }")
    return join(
        function("LOCAL unsigned hash_text(const char *text)", "unsigned hash = 2166136261u;",
                 "while (*text) hash = (hash ^ (unsigned char)*text++) * 16777619u;", "return hash;"),
        f"LOCAL int key_compare(const Key *a, const Key *b) {{ return {key.compare}; }}",
        f"LOCAL size_t key_hash(const Key *k) {{ return {key.hash}; }}",
        operators if c.container in STD_CONTAINERS and not key.fields.startswith("std::") else "")


def show_function(c: Choices) -> str:
    """Uses the payload, so that no optimizer finds it dead, and prints the name."""
    show = KEYS[c.key].show or f"puts({name_in_payload(c, 'v->payload')})"
    use = re.sub(r"\bp\b", "v->payload", PAYLOADS[c.payload][1])
    remark = "" if c.remark == "none" else " && v->remark[0]"
    return function("LOCAL void show(const Key *k, const Value *v)", f"if ({use} != -1{remark}) {show};")


def search_for_repeat(c: Choices) -> str:
    if c.repeats == "kept":
        return ""
    same = "!key_compare(&(k), &key)"
    if c.key == "in-payload":
        same = f"!strcmp({name_in_payload(c, '(v).payload')}, {name_in_payload(c, 'value.payload')})"
    answer = f"{LOCKS[c.lock][2]} return;" if c.repeats == "refused" else 'puts("registered twice"); abort();'
    return join(f"#define VISIT(k, v) if ({same}) {{ {answer} }}", CONTAINERS[c.container].visit, "#undef VISIT")


def add_function(c: Choices) -> str:
    _, lock, unlock = LOCKS[c.lock]
    name = name_in_payload(c, "payload") if c.key != "in-payload" else ""
    return function(
        "LOCAL void add_entry(PARAMETERS)", "Store *store = get_store();",
        f"const char *name = {name};" if name else "",
        "Key key{};" if cxx(c) else "Key key = {0};", KEYS[c.key].fill,
        "Value value = {MOVE(payload)" + ("" if c.remark == "none" else ", remark") + "};",
        lock, search_for_repeat(c), CONTAINERS[c.container].add, unlock)


def implementation(c: Choices) -> str:
    container, lock = CONTAINERS[c.container], LOCKS[c.lock][0]
    before, body = SINGLETONS[c.singleton]
    member = c.lock in STD_LOCKS
    return join(
        key_functions(c), show_function(c), container.helpers,
        f"typedef struct Store {{ {container.fields} {lock if member else ''} }} Store;", "" if member else lock,
        before, function("LOCAL Store *get_store(void)", body), add_function(c),
        "#define VISIT(k, v) show(&(k), &(v))",
        function("LOCAL void show_all(void)", "Store *store = get_store();", container.visit))


def registry_files(c: Choices) -> tuple[str, str]:
    """The header, and the source, which is empty if the header has it all."""
    declared, defined, _ = INTERFACES[c.interface]
    if c.interface == "header-only":
        return with_headers(join(macros(c), payload_types(c), entry_types(c), implementation(c),
                                 "#define registry_show show_all")), ""
    public_entries = c.container == "intrusive"
    user = "static struct StoreUser { StoreUser(); } store_user;" if c.singleton == "nifty-counter" else ""
    header = join(macros(c), payload_types(c), entry_types(c) if public_entries else "", user, declared,
                  "void registry_show(void);")
    source = join('#include "registry.h"', "" if public_entries else entry_types(c), implementation(c), defined,
                  "void registry_show(void) { show_all(); }")
    return with_headers(header), with_headers(source)
