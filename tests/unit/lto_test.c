// Objects that hold compiler IR: their symbols, their conversion and its cache.
#include "workshop.h"

static const char *const compilers[] = {"gcc -flto", "clang -flto", "clang-19 -flto=thin"};

static const char registrar[] =
    "void add(const char *);\n"
    "__attribute__((constructor)) static void start(void) { add(\"x\"); }\n";

static void globals_come_from_the_ir_and_survive_conversion(void **state) {
  Workshop *shop = *state;
  write_text("s.cc",
             "extern \"C\" { int wanted(); [[gnu::weak]] int optional();\n"
             "[[gnu::visibility(\"hidden\")]] int hidden() { return wanted() + optional(); }\n"
             "[[gnu::weak]] int fallback = 1; static int local; int *get() { return &local; } }\n"
             "template <class T> int unused() { return 1; } template int unused<int>();\n");
  for (size_t i = 0; i < COUNT_OF(compilers); i++) {
    workshop_reload(shop, NULL);
    shell(shop, "%s -O2 -c s.cc", compilers[i]);
    Object *ir = open_object(shop, "s.o");
    assert_int_equal(ir->lto, i == 0 ? LTO_GCC_SLIM : LTO_BITCODE);
    assert_int_equal(ir->format_machine, object_native(ir)->format_machine);
    const Globals *globals = object_globals(ir);
    assert_int_equal(globals->count, 6);
    VEC_EACH (global, globals) {
      const Global *native =
          find_global(object_native(ir), names_text(loader_names(shop->loader), global->name));
      assert_non_null(native);
      assert_int_equal(global->definition, native->definition);
      assert_int_equal(global->binding, native->binding);
      assert_int_equal(global->visibility, native->visibility);
    }
  }
}

static void what_cannot_register_is_ruled_out_without_compiling(void **state) {
  Workshop *shop = *state;
  write_text("plain.c",
             "const char *s = \"x\"; __attribute__((used)) static int f(void) { return 1; }");
  write_text("constructor.c", registrar);
  write_text("static.cc", "int make(); int value = make();");
  write_text("table.c", "void f(void) { __attribute__((used, section(\"t\"))) static int e = 1; }");
  write_text("assembly.c",
             "void f(void) {} __asm__(\".section .init_array; .quad f; .previous\");");
  for (size_t i = 0; i < COUNT_OF(compilers); i++) {
    workshop_reload(shop, NULL);
    shell(shop, "%s -O2 -c *.c *.cc", compilers[i]);
    assert_false(object_may_register(open_object(shop, "plain.o")));
    assert_true(object_may_register(open_object(shop, "constructor.o")));
    assert_true(object_may_register(open_object(shop, "static.o")));
    assert_true(object_may_register(open_object(shop, "table.o")));
    assert_true(object_may_register(open_object(shop, "assembly.o")));
  }
  assert_false(file_is_folder("cache"));
}

static void a_fat_object_reads_like_any_other(void **state) {
  Workshop *shop = *state;
  write_text("r.c", registrar);
  shell(shop,
        "gcc -flto -ffat-lto-objects -c r.c -o gcc.o; clang-19 -flto -ffat-lto-objects -c r.c");
  static const char *const paths[] = {"gcc.o", "r.o"};
  for (size_t i = 0; i < COUNT_OF(paths); i++) {
    Object *object = open_object(shop, paths[i]);
    assert_int_equal(object->lto, LTO_FAT);
    assert_ptr_equal(object_native(object), object);
    assert_int_equal(object_contents(object)->initializers.count, 1);
  }
}

static size_t native_initializers(Workshop *shop, const char *compiler, const char *path) {
  workshop_reload(shop, compiler);
  Object *native = object_native(open_object(shop, path));
  assert_string_equal(problems_of(shop), "");
  assert_string_equal(native->file, path);
  return object_contents(native)->initializers.count;
}

static void ir_converts_for_its_own_target_whatever_the_link_uses(void **state) {
  Workshop *shop = *state;
  write_text("r.c", registrar);
  write_text("v.cc", "struct B { virtual void f(); }; B *get(); int v = (get()->f(), 1);");
  shell(shop, "clang-19 -flto -c r.c -o newer.o; gcc -flto -c r.c -o slim.o\n"
              "aarch64-linux-gnu-gcc -flto -c r.c -o cross.o\n"
              "clang -flto --target=arm64-apple-macos12 -c r.c -o apple.o\n"
              "clang -flto --target=x86_64-windows-msvc -c r.c -o windows.o\n"
              "clang -O2 -flto -fwhole-program-vtables -fvisibility=hidden -c v.cc");
  assert_int_equal(native_initializers(shop, "clang-14", "newer.o"), 1);
  assert_int_equal(native_initializers(shop, "clang", "slim.o"), 1);
  assert_int_equal(native_initializers(shop, "gcc", "v.o"), 1);
  assert_int_equal(native_initializers(shop, NULL, "cross.o"), 1);
  assert_int_equal(native_initializers(shop, NULL, "windows.o"), 1);
  assert_int_equal(open_object(shop, "windows.o")->format, FORMAT_COFF);
  assert_int_equal(native_initializers(shop, NULL, "apple.o"), 1);
  assert_non_null(find_global(open_object(shop, "apple.o"), "_add"));
  assert_string_equal(shell(shop, "ls -A tmp"), "");
}

static void bitcode_without_a_symbol_table_is_compiled_for_its_globals(void **state) {
  Workshop *shop = *state;
  shell(shop, "echo 'define void @f() { ret void }' | llvm-as -o f.o");
  assert_non_null(find_global(open_object(shop, "f.o"), "f"));
}

// ./cc counts its runs.
static void make_counting_compiler(Workshop *shop) {
  write_text("r.c", registrar);
  write_text("cc", "#!/bin/sh\nprintf x >>runs\nexec gcc \"$@\"\n");
  shell(shop, "chmod +x cc; gcc -flto -c r.c");
}

static void assert_runs_after_converting(Workshop *shop, size_t initializers, const char *runs) {
  assert_int_equal(native_initializers(shop, "./cc", "r.o"), initializers);
  assert_string_equal(shell(shop, "cat runs"), runs);
}

static void the_cache_answers_only_for_the_same_ir_and_compiler(void **state) {
  Workshop *shop = *state;
  make_counting_compiler(shop);
  assert_runs_after_converting(shop, 1, "x");
  assert_runs_after_converting(shop, 1, "x");
  shell(shop, "echo '# a new release' >>cc");
  assert_runs_after_converting(shop, 1, "xx");
  shell(shop, "echo 'int v;' >r.c; gcc -flto -c r.c");
  assert_runs_after_converting(shop, 0, "xxx");
  shell(shop, "truncate -s -1 cache/regaudit/lto/????????????????");
  assert_runs_after_converting(shop, 0, "xxxx");
  assert_runs_after_converting(shop, 0, "xxxx");
}

static void conversion_needs_no_cache(void **state) {
  Workshop *shop = *state;
  make_counting_compiler(shop);
  write_text("cache", "a file where the folder would be");
  assert_runs_after_converting(shop, 1, "x");
  assert_runs_after_converting(shop, 1, "xx");
}

static void entries_long_unused_are_removed(void **state) {
  Workshop *shop = *state;
  make_counting_compiler(shop);
  shell(shop,
        "mkdir -p cache/regaudit/lto; cd cache/regaudit/lto\n"
        "touch -d '40 days ago' 0000000000000000 notes; touch -d '20 days ago' 1111111111111111");
  assert_runs_after_converting(shop, 1, "x");
  shell(shop, "cd cache/regaudit/lto; test ! -e 0000000000000000; ls 1111111111111111 notes");
}

static void members_convert_together_and_one_failure_is_named(void **state) {
  Workshop *shop = *state;
  write_text("r.c", registrar);
  shell(shop, "for n in a b c d; do clang -flto -Dstart=$n -c r.c -o $n.o; done\n"
              "head -c 99 /dev/zero | dd of=c.o bs=1 seek=100 conv=notrunc; ar rcS x.a ?.o");
  Archive *archive = loader_open(shop->loader, "x.a")->archive;
  Object *objects[4];
  for (size_t i = 0; i < COUNT_OF(objects); i++)
    objects[i] = member_object(&archive->members.items[i]);
  loader_prepare_native(shop->loader, objects, COUNT_OF(objects));
  assert_has(problems_of(shop),
             "x.a(c.o): its LLVM bitcode could not be compiled for the audit: clang");
  assert_int_equal(loader_problems(shop->loader)->list.count, 1);
  assert_null(object_native(objects[2]));
  assert_string_equal(object_native(objects[3])->member, "d.o");
  assert_string_equal(shell(shop, "ls -A tmp"), "");
}

static void damaged_ir_says_what_is_wrong(void **state) {
  Workshop *shop = *state;
  write_text("r.c", registrar);
  shell(shop, "clang -flto -c r.c; head -c 500 r.o >cut.o; gcc -flto -c r.c -o slim.o\n"
              "objcopy -R '.gnu.lto_.symtab*' slim.o");
  assert_has(loader_open(shop->loader, "cut.o")->failure, "runs past the end of the file");
  object_globals(open_object(shop, "slim.o"));
  assert_has(problems_of(shop), "it is a GCC LTO object without a symbol table");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORKSHOP_TEST(globals_come_from_the_ir_and_survive_conversion),
      WORKSHOP_TEST(what_cannot_register_is_ruled_out_without_compiling),
      WORKSHOP_TEST(a_fat_object_reads_like_any_other),
      WORKSHOP_TEST(ir_converts_for_its_own_target_whatever_the_link_uses),
      WORKSHOP_TEST(bitcode_without_a_symbol_table_is_compiled_for_its_globals),
      WORKSHOP_TEST(the_cache_answers_only_for_the_same_ir_and_compiler),
      WORKSHOP_TEST(conversion_needs_no_cache),
      WORKSHOP_TEST(entries_long_unused_are_removed),
      WORKSHOP_TEST(members_convert_together_and_one_failure_is_named),
      WORKSHOP_TEST(damaged_ir_says_what_is_wrong),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
