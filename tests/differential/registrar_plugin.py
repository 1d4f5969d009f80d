"""Writes the registrars of a generated program: the plug-in that is lost, and main with its sibling."""

import random
from dataclasses import dataclass

from registrar_choices import CLASSES, NAMELESS, STRINGS, Choices, cxx
from registrar_registry import function, join, parameters, with_headers

OPERATORS = ("+", "-", "*", "<<=", "->", "!=", "&&", "[]", "%", "<=>", "||", "^")


@dataclass
class Item:
    """One registration."""

    identifier: str  # of its function or class
    name: str  # what a report must call it: the key, or the identifier where the key is no text
    printed: str  # what the program prints for it
    number: int


def word(dice: random.Random, length: int) -> str:
    return "".join(dice.choice("aeiou" if i % 2 else "bdfgklmnprstvz") for i in range(length))


def spell(dice: random.Random, spelling: str) -> str:
    return {
        "short": word(dice, dice.randint(2, 3)),
        "word": word(dice, dice.randint(4, 12)).capitalize(),
        # Around what libstdc++ (15) and libc++ (22) keep inside a string.
        "boundary": word(dice, dice.choice((15, 16, 22, 23))).upper(),
        "long": "_".join(word(dice, dice.randint(6, 9)) for _ in range(5)),
        "dotted": f"{word(dice, 3)}.{word(dice, 6)}.v{dice.randint(1, 9)}",
        "scoped": f"{word(dice, 4)}::{word(dice, 7).capitalize()}",
        "path": f"{word(dice, 5)}/x-{word(dice, 4)}",
        "operator": dice.choice(OPERATORS),
        "utf-8": f"{word(dice, 3)}é{word(dice, 4)}",
    }[spelling]


def invent_items(c: Choices) -> tuple[list[Item], list[Item]]:
    """Those of the plug-in, and those of its sibling."""
    dice = random.Random(f"{c.seed} names")
    lost_count = dice.choice((2, 3) if c.form == "loop" else (1, 1, 2, 3))
    items: dict[str, Item] = {}
    while len(items) < lost_count + (c.sibling == "yes"):
        identifier = word(dice, 8).capitalize()
        number = 10 * len(items) + dice.randint(1, 9)
        name = identifier if c.key in NAMELESS else spell(dice, c.spelling)
        printed = {"number": str(number), "type": f"{len(identifier)}{identifier}"}.get(c.key, name)
        items[name] = Item(identifier, name, printed, number)
    listed = list(items.values())
    return listed[:lost_count], listed[lost_count:]


def define_class(c: Choices, item: Item, exported: bool) -> str:
    name = item.identifier
    getter = f' const char *name() const override {{ return "{item.name}"; }}' if c.naming == "getter" else ""
    body = f"{{ return x * {item.number} + state++; }}"
    if exported:
        return join(f"struct {name} : Base {{ int state = 0; int run(int) override;{getter} }};",
                    f"int {name}::run(int x) {body}")
    definition = f"struct {name} : Base {{ int state = 0; int run(int x) override {body}{getter} }};"
    return definition if c.key == "type" else f"namespace {{ {definition} }}"


def define_payload(c: Choices, item: Item, exported: bool) -> tuple[str, str]:
    """Its definition, and the expression that hands it over."""
    name, linkage = item.identifier, "" if exported else "static "
    code = f"{linkage}int {name}(int x) {{ return x * {item.number} + 1; }}"
    if c.payload in CLASSES:
        definition = define_class(c, item, exported)
        if c.payload == "factory":
            definition = join(definition, f"static Base *make_{name}() {{ return new {name}; }}")
        return definition, {
            "factory": f"make_{name}",
            "std-function": f"[]() -> Base * {{ return new {name}; }}",
            "instance": f"new {name}",
            "unique-ptr": f"std::make_unique<{name}>()",
            "shared-ptr": f"std::make_shared<{name}>()",
        }[c.payload]
    field = f'"{item.name}"' if c.naming == "field" else "0"
    return {
        "function": (code, name),
        "ops": (join(code, f"static int {name}_close(int x) {{ return x + {item.number}; }}",
                     f"static const struct ops {name}_ops = {{1, {field}, {name}, {name}_close}};"), f"&{name}_ops"),
        "data": (f"static const int {name}[] = {{{item.number}, 1000, 70000}};", name),
        "integer": ("", str(item.number)),
    }[c.payload]


def define_key(c: Choices, item: Item) -> tuple[str, str]:
    """What must be defined for it, and the expression."""
    if c.key in NAMELESS:
        return "", str(item.number) if c.key == "number" else f"typeid({item.identifier})"
    if c.naming != "joined":
        return "", f'"{item.name}"'
    head, tail = item.name[:len(item.name) // 2], item.name[len(item.name) // 2:]
    if c.key in STRINGS:
        return "", f'(std::string("{head}") + "{tail}")' + ("" if c.key == "string" else ".c_str()")
    joiner = function(f"static const char *join_{item.identifier}(void)", "static char text[64];",
                      f'snprintf(text, sizeof text, "%s%s", "{head}", "{tail}");', "return text;")
    return joiner, f"join_{item.identifier}()"


def remark_of(c: Choices, item: Item) -> str:
    return "__FILE__" if c.remark == "file" else f'"Handles the inputs of kind {item.number}."'


def call(c: Choices, **values: str) -> str:
    return ", ".join(values[name] for name in parameters(c))


def constructor(name: str, *statements: str, priority: str = "") -> str:
    return function(f"__attribute__((constructor{priority})) static void start_{name}(void)", *statements)


def at_start(c: Choices, name: str, statement: str) -> str:
    """In C++ as a variable's initializer, which is sure to run after those of the header."""
    if cxx(c):
        return f"static const bool {name}_added = [] {{ {statement} return true; }}();"
    return constructor(name, statement)


def register(c: Choices, item: Item, values: dict[str, str]) -> str:
    name, arguments = item.identifier, call(c, **values)
    add = f"ADD({arguments});"
    helper = f"static void add_{name}(void) {{ {add} }}"
    return {
        "constructor": constructor(name, add),
        "priority": constructor(name, add, priority="(300)"),
        "init-array": join(helper, '__attribute__((used, section(".init_array"), aligned(sizeof(void *))))',
                           f"static void (*{name}_entry)(void) = add_{name};"),
        "nested": join(
            helper, f"__attribute__((noinline)) static void descend_{name}(int depth, void (*then)(void)) {{",
            f"  if (depth) descend_{name}(depth - 1, then); else then();", "}",
            constructor(name, f"descend_{name}({item.number}, add_{name});")),
        "once": join(helper, f"static pthread_once_t {name}_once = PTHREAD_ONCE_INIT;",
                     constructor(name, f"pthread_once(&{name}_once, add_{name});")),
        "queued": join(helper, constructor(name, f"queue_step(add_{name});")),
        "static-bool": f"static const bool {name}_added = (ADD({arguments}), true);",
        "inline-variable": join(f"inline bool add_{name}() {{ {add} return true; }}",
                                f"inline const bool {name}_added = add_{name}();"),
        "object": f"static Registrar {name}_registrar({arguments});",
        "template": join(f"struct {name}_tag {{ static void add() {{ {add} }} }};",
                         f"template struct Registered<{name}_tag>;"),
        "builder": f"static Receiver {name}_receiver = "
                   f"Builder({values['name']}).about({values['remark']}).with({values['payload']});",
        "section": join('__attribute__((used, retain, section("plugins"), aligned(sizeof(void *))))',
                        f"static const struct row {name}_row = "
                        f"{{{values['name']}, {values['payload']}, {values['remark']}}};"),
    }[c.form]


def register_in_loop(c: Choices, items: list[Item], payloads: list[str]) -> str:
    name = items[0].identifier
    makers = [f"static Payload get_{item.identifier}(void) {{ return {payload}; }}"
              for item, payload in zip(items, payloads)]
    rows = "".join(f'{{"{item.name}", get_{item.identifier}}}, ' for item in items)
    add = call(c, name=f"{name}_rows[i].name", payload=f"{name}_rows[i].get()", remark=remark_of(c, items[0]))
    return join(*makers,
                f"static const struct {{ const char *name; Payload (*get)(void); }} {name}_rows[] = {{{rows}{{0, 0}}}};",
                at_start(c, name, f"for (int i = 0; {name}_rows[i].name; i++) ADD({add});"))


def registrars(c: Choices, items: list[Item], exported: bool) -> str:
    parts, payloads = [], []
    for item in items:
        definition, payload = define_payload(c, item, exported)
        joiner, key = define_key(c, item)
        node = f"{item.identifier}_node"
        parts += [definition, joiner, f"static Entry {node};" if c.container == "intrusive" else ""]
        payloads.append(payload)
        if c.form != "loop":
            parts.append(register(c, item, {"node": f"&{node}", "name": key, "payload": payload,
                                            "remark": remark_of(c, item)}))
    return join(*parts, register_in_loop(c, items, payloads) if c.form == "loop" and items else "")


def form_declarations(c: Choices) -> str:
    """What the registry's header offers for this form of registrar."""
    if c.form == "builder":
        return join(
            "struct Builder {", "  explicit Builder(const char *name) : name(name) {}",
            "  Builder &about(const char *text) { remark = text; return *this; }",
            "  Builder &with(Payload given) { payload = MOVE(given); return *this; }",
            '  const char *remark = "", *name;', "  Payload payload{};", "};",
            "struct Receiver { Receiver(Builder &b) { "
            f"ADD({call(c, name='b.name', payload='MOVE(b.payload)', remark='b.remark')}); }} }};")
    return {
        "object": "struct Registrar { Registrar(PARAMETERS) { ADD(ARGUMENTS); } };",
        "template": join("template <class T> struct Registered { static const bool added; };",
                         "template <class T> const bool Registered<T>::added = (T::add(), true);"),
        "queued": "void queue_step(void (*step)(void));",
        "section": "struct row { const char *name; Payload payload; const char *remark; };",
    }.get(c.form, "")


def main_function(c: Choices) -> str:
    before, first = "", ""
    if c.form == "queued":
        before = join("static void (*steps[8])(void);", "static int step_count;",
                      "void queue_step(void (*step)(void)) { steps[step_count++] = step; }")
        first = "for (int i = 0; i < step_count; i++) steps[i]();"
    elif c.form == "section":
        before = "extern const struct row __start_plugins[] __attribute__((weak)), __stop_plugins[] __attribute__((weak));"
        first = ("for (const struct row *r = __start_plugins; r < __stop_plugins; r++) "
                 f"ADD({call(c, name='r->name', payload='r->payload', remark='r->remark')});")
    return join(before, function("int main(void)", first, "registry_show();", "return 0;"))


def extra_exports(c: Choices) -> str:
    """Symbols that nothing in the program refers to."""
    stores = " ".join(f"*sink = {i};" for i in range(300))
    return {
        "anchor": ('extern "C" ' if cxx(c) else "") + "void plugin_anchor(void) {}",
        "variable": "volatile int plugin_anchor_source = 0;",
        "unrelated": function("unsigned plugin_checksum(const unsigned char *bytes, int count)", "unsigned sum = 0;",
                              "for (int i = 0; i < count; i++) sum = sum * 33 + bytes[i];", "return sum;"),
        "large": f"void plugin_self_test(volatile int *sink) {{ {stores} }}",
    }.get(c.exports, "")


def plugin_files(c: Choices, lost: list[Item], kept: list[Item]) -> tuple[str, str]:
    """The plug-in's source, and main's."""
    top = join('#include "registry.h"', form_declarations(c))
    return (with_headers(join(top, registrars(c, lost, c.exports == "payload"), extra_exports(c))),
            with_headers(join(top, registrars(c, kept, False), main_function(c))))
