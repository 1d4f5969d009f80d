// What the ELF reader makes of objects and images from real compilers and linkers.
#include "workshop.h"

static const char registrar[] =
    "void add(const char *);\n"
    "static const char first[] = \"first\", second[] = \"second\";\n"
    "__attribute__((constructor)) static void start(void) { add(first); add(second); }\n"
    "__attribute__((constructor(200))) void early(void) { add(0); }\n";

static const char *initializers_of(Workshop *shop, Object *object) {
  const Contents *contents = object_contents(object);
  Strings words = {0};
  VEC_EACH (each, &contents->initializers)
    VEC_PUSH(shop->arena, &words,
             str_format(shop->arena, "%s/%d/%u",
                        each->symbol == NO_INDEX ? "?" : contents->symbols.items[each->symbol].name,
                        each->stage, each->priority));
  return strings_join(shop->arena, &words, " ");
}

// The text at "symbol + addend", or behind the pointer there.
// NOLINTNEXTLINE(misc-no-recursion): only as deep as the pointers that this test compiles
static const char *text_behind(Object *object, const Reference *reference) {
  const Contents *contents = object_contents(object);
  Place place = contents->symbols.items[reference->symbol].place;
  if (place.section == NO_INDEX)
    return NULL;
  const bool from_field_end =
      object->machine == MACHINE_X86_64 && reference->kind == REFERENCE_RELATIVE;
  place.offset += (uint64_t)reference->addend + (from_field_end ? 4 : 0);
  const Reference *pointer = object_reference_at(object, place);
  return pointer && pointer->kind == REFERENCE_ABSOLUTE
             ? text_behind(object, pointer)
             : bytes_string(contents->sections.items[place.section].bytes, place.offset);
}

static void check_registrar(Workshop *shop, const char *compiler, const char *path) {
  Object *object = open_object(shop, path);
  const Contents *contents = object_contents(object);
  assert_int_equal(contents->initializers.count, 2);
  const Initializer *start = contents->initializers.items;
  start += start->priority != DEFAULT_PRIORITY;
  bool named = false;
  bool called = false;
  const References *references = object_references(object, start->function.section);
  VEC_EACH (reference, references) {
    if (reference->kind == REFERENCE_OTHER)
      continue;
    named |= str_equal(text_behind(object, reference), "second");
    called |= str_equal(contents->symbols.items[reference->symbol].name, "add");
  }
  if (!named || !called)
    fail_msg("%s: found the name: %d, the call: %d", compiler, named, called);
}

static void every_machine_leads_from_an_initializer_to_its_literal(void **state) {
  Workshop *shop = *state;
  static const char *const targets[] = {"x86_64 -fPIC",          "x86_64 -fno-pic",
                                        "x86_64-linux-gnux32",   "i386 -fPIC",
                                        "i386 -fno-pic",         "aarch64 -fPIC",
                                        "aarch64_be -fno-pic",   "armv7a -fPIC",
                                        "armv7a -fno-pic",       "thumbv7a -fPIC",
                                        "thumbv7a -fno-pic",     "armebv7a -fPIC",
                                        "riscv64 -fPIC",         "riscv32 -fno-pic",
                                        "powerpc64le -fPIC",     "powerpc64-linux -fPIC",
                                        "powerpc -fno-pic",      "s390x -fPIC",
                                        "loongarch64 -fPIC",     "mips-linux -fPIC",
                                        "mipsel-linux -fno-pic", "mips64el-linux -fPIC",
                                        "mips64-linux -fPIC",    "sparcv9 -fno-pic"};
  write_text("r.c", registrar);
  for (size_t i = 0; i < COUNT_OF(targets); i++) {
    const char *path = str_format(shop->arena, "%zu.o", i);
    shell(shop, "clang-19 -c r.c -o %s --target=%s", path, targets[i]);
    check_registrar(shop, targets[i], path);
  }
  assert_string_equal(problems_of(shop), "");
}

static void initializers_have_their_stage_and_priority(void **state) {
  Workshop *shop = *state;
  write_text("t.s", "a: nop\nb: nop\nc: nop\n"
                    ".section .init_array.00200,\"aw\"\n.quad a\n"
                    ".section .ctors,\"aw\"\n.quad -1, b, elsewhere, 0\n"
                    ".section .ctors.65235,\"aw\"\n.quad c\n"
                    ".section .preinit_array,\"aw\"\n.quad c\n"
                    ".section .fini_array,\"aw\"\n.quad a\n");
  shell(shop, "as t.s -o t.o");
  assert_string_equal(initializers_of(shop, open_object(shop, "t.o")),
                      "a/4/200 b/3/65536 elsewhere/3/65536 c/3/300 c/1/65536");
}

static void only_initializers_and_named_sections_may_register(void **state) {
  Workshop *shop = *state;
  write_text("plain.cc",
             "thread_local int t; int d = 1, z; const char *s = \"x\"; int *const p = &d;\n"
             "int f(); int g() try { return f() + *p; } catch (...) { return t; }\n");
  write_text("table.c", "__attribute__((section(\"table\"))) int entry = 1;\n");
  write_text("r.c", registrar);
  shell(shop, "gcc -fdata-sections -c plain.cc table.c r.c");
  assert_false(object_may_register(open_object(shop, "plain.o")));
  assert_true(object_may_register(open_object(shop, "table.o")));
  assert_true(object_may_register(open_object(shop, "r.o")));
}

static const char *references_of(Workshop *shop, const char *path, const char *section) {
  Object *object = open_object(shop, path);
  const References *references = object_references(object, find_section(object, section));
  Strings words = {0};
  VEC_EACH (each, references)
    VEC_PUSH(shop->arena, &words,
             str_format(shop->arena, "%u:%d:%u%+d", (unsigned)each->offset, each->kind,
                        each->symbol, (int)each->addend));
  assert_true(words.count > 1);
  return strings_join(shop->arena, &words, " ");
}

static void compact_relocations_equal_plain_ones(void **state) {
  Workshop *shop = *state;
  write_text("r.c", registrar);
  shell(shop, "clang-19 -c r.c -o plain.o; clang-19 -Wa,--crel,--allow-experimental-crel -c r.c\n"
              "grep -q .crel.text r.o");
  assert_string_equal(references_of(shop, "r.o", ".text"), references_of(shop, "plain.o", ".text"));
  check_registrar(shop, "CREL", "r.o");
}

static void sections_may_outnumber_the_headers_fields(void **state) {
  Workshop *shop = *state;
  shell(shop, "{ seq 66000 | sed 's/.*/.section s&,\"a\"/'\n"
              "echo '.globl last; last: nop; .section .init_array; .quad last'; } | llvm-mc "
              "-filetype=obj -o many.o");
  Object *object = open_object(shop, "many.o");
  const Contents *contents = object_contents(object);
  assert_string_equal(initializers_of(shop, object), "last/4/65536");
  assert_string_equal(contents->sections.items[contents->initializers.items->function.section].name,
                      "s66000");
}

static void a_group_lists_its_sections(void **state) {
  Workshop *shop = *state;
  write_text("g.cc", "int make(); inline int shared = make();\n");
  shell(shop, "clang++ -std=c++17 -c g.cc");
  Object *object = open_object(shop, "g.o");
  const Contents *contents = object_contents(object);
  const uint32_t group = contents->sections.items[find_section(object, ".init_array")].group;
  assert_int_not_equal(group, NO_INDEX);
  assert_string_equal(contents->groups.items[group].signature, "shared");
  assert_int_equal(contents->sections.items[find_section(object, ".bss.shared")].group, group);
}

static void assert_version(Object *object, const char *name, const char *version, bool hidden) {
  const Global *global = find_global(object, name);
  assert_non_null(global);
  assert_string_equal(names_text(loader_names(object->loader), global->version), version);
  assert_int_equal(global->version_hidden, hidden);
  assert_string_equal(object_contents(object)->symbols.items[global->symbol].name, name);
}

static void versions_are_split_from_names(void **state) {
  Workshop *shop = *state;
  write_text("v.c", "int puts(const char *); int a(void) { return puts(\"\"); } void b(void) {}\n"
                    "__asm__(\".symver a, current@@V2; .symver b, former@V1\");\n");
  write_text("v.map", "V1 { former; }; V2 { current; };");
  shell(shop, "gcc -fPIC -c v.c; gcc -shared v.o -Wl,--version-script=v.map,-soname,libv.so.1,"
              "-rpath,/a:/b,--enable-new-dtags,-Bsymbolic -o v.so\n"
              "llvm-objcopy --strip-sections v.so bare.so");
  static const char *const paths[] = {"v.o", "v.so", "bare.so"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    assert_version(open_object(shop, paths[i]), "current", "V2", false);
    assert_version(open_object(shop, paths[i]), "former", "V1", true);
  }
  Object *bare = open_object(shop, "bare.so");
  assert_has(names_text(loader_names(shop->loader), find_global(bare, "puts")->version), "GLIBC_");
  assert_string_equal(bare->dynamic.soname, "libv.so.1");
  assert_string_equal(strings_join(shop->arena, &bare->dynamic.needed, " "), "libc.so.6");
  assert_string_equal(strings_join(shop->arena, &bare->dynamic.runpath, " "), "/a /b");
  assert_true(bare->dynamic.symbolic);
}

// Each initializer's address and size, which stripping must not change.
static const char *functions_of(Workshop *shop, Object *object) {
  const Contents *contents = object_contents(object);
  const char *text = "";
  VEC_EACH (each, &contents->initializers) {
    Extent function = {0};
    const Place inside = {each->function.section, each->function.offset + 1};
    if (object_function_at(object, inside, &function))
      text = str_format(shop->arena, "%s %x+%x", text,
                        (unsigned)(contents->sections.items[function.start.section].address +
                                   function.start.offset),
                        (unsigned)function.size);
  }
  return text;
}

static void stripped_images_keep_their_initializers(void **state) {
  Workshop *shop = *state;
  static const char *const links[] = {"-shared", "-shared -Wl,--hash-style=sysv",    "-pie",
                                      "-no-pie", "-pie -Wl,-z,pack-relative-relocs", "-static"};
  write_text("r.c", registrar);
  write_text("main.c", "void add(const char *name) {} int main(void) {}");
  shell(shop, "gcc -fPIC -c r.c main.c");
  for (size_t i = 0; i < COUNT_OF(links); i++) {
    workshop_reload(shop, NULL);
    shell(shop, "gcc r.o main.o -Wl,--eh-frame-hdr %s -o full; strip full -o stripped", links[i]);
    Object *full = open_object(shop, "full");
    assert_int_equal(full->kind, strstr(links[i], "-shared") ? OBJECT_SHARED : OBJECT_PROGRAM);
    assert_has(initializers_of(shop, full), "early/4/65536 frame_dummy/4/65536 start/4/65536");
    assert_string_not_equal(functions_of(shop, full), "");
    assert_string_equal(functions_of(shop, open_object(shop, "stripped")),
                        functions_of(shop, full));
    if (str_equal(links[i], "-static")) // without sections, only its code knows its tables
      continue;
    shell(shop, "llvm-objcopy --strip-sections full bare");
    assert_string_equal(functions_of(shop, open_object(shop, "bare")), functions_of(shop, full));
    assert_string_equal(problems_of(shop), "");
  }
}

// Entry i points at targets[i], except that every seventh is null and every eleventh is external.
static void check_table(Object *object, size_t count) {
  const Contents *contents = object_contents(object);
  const Place table = contents->symbols.items[find_symbol(object, "table")].place;
  const Place targets = contents->symbols.items[find_symbol(object, "targets")].place;
  for (size_t i = 0; i < count; i++) {
    const Reference *reference = object_reference_at(
        object, (Place){table.section, table.offset + i * object->pointer_size});
    assert_int_equal(reference == NULL, i % 7 == 0);
    if (reference && i % 11 == 0) {
      assert_string_equal(contents->symbols.items[reference->symbol].name, "external");
    } else if (reference) {
      Place place = {0};
      assert_true(object_place_of(object, (uint64_t)reference->addend, &place));
      assert_int_equal(place.offset, targets.offset + i);
    }
  }
  assert_int_equal(object_references(object, table.section)->count, count - (count + 6) / 7);
}

static void every_packing_of_dynamic_relocations_reads_alike(void **state) {
  Workshop *shop = *state;
  static const char *const machines[] = {"x86_64", "i386", "aarch64_be"};
  static const char *const packings[] = {"none", "relr", "android", "android+relr"};
  const size_t count = 3000;
  shell(shop,
        "{ echo 'extern char external; static char targets[%zu]; char *table[] = {'\n"
        "seq 0 %zu | awk '{ print $1 %% 7 ? $1 %% 11 ? \"targets + \" $1 : \"&external\" : 0, "
        "\",\" }'\n"
        "echo '};'; } >t.c",
        count, count - 1);
  for (size_t i = 0; i < COUNT_OF(machines); i++) {
    shell(shop, "clang -fPIC -c t.c --target=%s", machines[i]);
    for (size_t j = 0; j < COUNT_OF(packings); j++) {
      workshop_reload(shop, NULL);
      shell(shop, "ld.lld -shared t.o --pack-dyn-relocs=%s -o t.so", packings[j]);
      check_table(open_object(shop, "t.so"), count);
    }
  }
}

static void a_call_through_the_plt_has_a_slot(void **state) {
  Workshop *shop = *state;
  write_text("r.c", registrar);
  shell(shop, "gcc -fPIC -shared r.c -o r.so");
  Object *object = open_object(shop, "r.so");
  const uint32_t slots = find_section(object, ".got.plt");
  const Reference *slot = object_references(object, slots)->items;
  assert_int_equal(object_contents(object)->sections.items[slots].kind, SECTION_SLOTS);
  assert_int_equal(slot->kind, REFERENCE_ABSOLUTE);
  assert_int_equal(slot->symbol, find_global(object, "add")->symbol);
}

static void the_symbol_at_a_place_is_the_one_that_covers_it(void **state) {
  Workshop *shop = *state;
  write_text("s.s",
             "alias: .globl outer; outer: .skip 4; label: .skip 4; inner: .skip 8; gap: .skip 4\n"
             ".size alias, 16; .size outer, 16; .size inner, 2\n");
  shell(shop, "as s.s -o s.o");
  Object *object = open_object(shop, "s.o");
  const uint32_t text = find_section(object, ".text");
  assert_int_equal(object_symbol_at(object, (Place){text, 0}), find_symbol(object, "outer"));
  assert_int_equal(object_symbol_at(object, (Place){text, 4}), find_symbol(object, "outer"));
  assert_int_equal(object_symbol_at(object, (Place){text, 9}), find_symbol(object, "inner"));
  assert_int_equal(object_symbol_at(object, (Place){text, 10}), find_symbol(object, "outer"));
  assert_int_equal(object_symbol_at(object, (Place){text, 16}), find_symbol(object, "gap"));
  assert_int_equal(object_symbol_at(object, (Place){text, 17}), NO_INDEX);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORKSHOP_TEST(every_machine_leads_from_an_initializer_to_its_literal),
      WORKSHOP_TEST(initializers_have_their_stage_and_priority),
      WORKSHOP_TEST(only_initializers_and_named_sections_may_register),
      WORKSHOP_TEST(compact_relocations_equal_plain_ones),
      WORKSHOP_TEST(sections_may_outnumber_the_headers_fields),
      WORKSHOP_TEST(a_group_lists_its_sections),
      WORKSHOP_TEST(versions_are_split_from_names),
      WORKSHOP_TEST(stripped_images_keep_their_initializers),
      WORKSHOP_TEST(every_packing_of_dynamic_relocations_reads_alike),
      WORKSHOP_TEST(a_call_through_the_plt_has_a_slot),
      WORKSHOP_TEST(the_symbol_at_a_place_is_the_one_that_covers_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
