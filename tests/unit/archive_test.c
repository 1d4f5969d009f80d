// Archives as each archiver writes them, and damaged ones.
#include "workshop.h"

#define MEMBERS "one.o a_name_longer_than_a_header.o"
#define LISTING "one.o=one a_name_longer_than_a_header.o=two"

static void make_objects(Workshop *shop) {
  shell(shop, "echo '.globl one; one: nop' | as -o one.o\n"
              "echo '.globl two; two: nop' | as -o a_name_longer_than_a_header.o");
}

// Each member that the index names, with its symbol. The member must really define it.
static const char *listing_of(Workshop *shop, const char *path) {
  Archive *archive = loader_open(shop->loader, path)->archive;
  assert_non_null(archive);
  const ArchiveIndex *index = archive_index(archive);
  Strings words = {0};
  VEC_EACH (entry, index) {
    Member *member = &archive->members.items[entry->member];
    const char *name = names_text(loader_names(shop->loader), entry->name);
    assert_non_null(member_object(member));
    assert_non_null(find_global(member->object, name));
    VEC_PUSH(shop->arena, &words, str_format(shop->arena, "%s=%s", member->name, name));
  }
  return strings_join(shop->arena, &words, " ");
}

static void every_flavour_gives_the_same_members(void **state) {
  Workshop *shop = *state;
  static const char *const archivers[] = {"ar rcs",
                                          "ar rcsT",
                                          "llvm-ar rcs --format=bsd",
                                          "llvm-ar rcs --format=darwin",
                                          "SYM64_THRESHOLD=0 llvm-ar rcs --format=gnu",
                                          "SYM64_THRESHOLD=0 llvm-ar rcs --format=darwin"};
  make_objects(shop);
  for (size_t i = 0; i < COUNT_OF(archivers); i++) {
    const char *path = str_format(shop->arena, "%zu.a", i);
    shell(shop, "%s %s " MEMBERS, archivers[i], path);
    assert_string_equal(listing_of(shop, path), LISTING);
    const Archive *archive = loader_open(shop->loader, path)->archive;
    assert_int_equal(archive->members.count, 2);
    assert_int_equal(archive->thin, i == 1);
    assert_int_equal(archive->bsd, strstr(archivers[i], "bsd") || strstr(archivers[i], "darwin"));
  }
  shell(shop, "grep -q /SYM64/ 4.a; grep -q __.SYMDEF_64 5.a");
  assert_string_equal(problems_of(shop), "");
}

// Linkers search the index, but then link the names that the member itself has.
static void a_member_keeps_its_own_names_under_a_stale_index(void **state) {
  Workshop *shop = *state;
  static const char *const edits[] = {"s/first/firsT/", "s/first.second/second\\x00first/",
                                      "s/first.s/fir\\x00sts/"};
  shell(shop, "echo '.globl first, second, third; first: second: third: nop' | as -o m.o\n"
              "ar rcs good.a m.o");
  for (size_t i = 0; i < COUNT_OF(edits); i++) {
    const char *path = str_format(shop->arena, "%zu.a", i);
    shell(shop, "LC_ALL=C sed '0,/first/%s' good.a >%s; ! cmp -s good.a %s", edits[i], path, path);
    Archive *archive = loader_open(shop->loader, path)->archive;
    assert_int_equal(archive_index(archive)->count, 3);
    Strings names = {0};
    VEC_EACH (global, object_globals(member_object(&archive->members.items[0])))
      VEC_PUSH(shop->arena, &names, names_text(loader_names(shop->loader), global->name));
    assert_string_equal(strings_join(shop->arena, &names, " "), "first second third");
  }
}

static const char *header(Workshop *shop, const char *name, size_t size) {
  return str_format(shop->arena, "%-48s%-10zu`\n", name, size);
}

static void microsofts_second_index_is_no_member(void **state) {
  Workshop *shop = *state;
  make_objects(shop);
  shell(shop,
        "printf '!<arch>\\n%s\\0\\0\\0\\1\\0\\0\\0\\326one\\0%sxxxx%slong.obj\\0\\0%s' >x.lib\n"
        "truncate -s 1000 one.o; cat one.o >>x.lib",
        header(shop, "/", 12), header(shop, "/", 4), header(shop, "//", 10),
        header(shop, "/0", 1000));
  assert_string_equal(listing_of(shop, "x.lib"), "long.obj=one");
  assert_string_equal(problems_of(shop), "");
}

static void members_may_share_a_name(void **state) {
  Workshop *shop = *state;
  make_objects(shop);
  shell(shop, "mkdir b; mv a_name* b/one.o; ar qcs x.a one.o b/one.o");
  assert_string_equal(listing_of(shop, "x.a"), "one.o=one one.o=two");
}

static void a_thin_archive_may_hold_other_archives(void **state) {
  Workshop *shop = *state;
  make_objects(shop);
  shell(shop, "mkdir lib; ar rcs lib/inner.a " MEMBERS "; rm *.o; ar rcsT lib/outer.a lib/inner.a");
  assert_string_equal(listing_of(shop, "lib/outer.a"), LISTING);
  assert_string_equal(problems_of(shop), "");
}

static void a_thin_archive_cannot_loop(void **state) {
  Workshop *shop = *state;
  shell(shop, "printf '!<thin>\\n%sx.a/\\n\\n%s' >x.a", header(shop, "//", 6),
        header(shop, "/0:74", 4));
  assert_null(member_object(loader_open(shop->loader, "x.a")->archive->members.items));
  assert_string_equal(problems_of(shop), "x.a(x.a): it contains itself\n");

  for (int i = 10; i < 30; i++)
    write_text(str_format(shop->arena, "%d.a", i),
               str_format(shop->arena, "!<thin>\n%s%d.a/\n%s", header(shop, "//", 6), i + 1,
                          header(shop, "/0:74", 4)));
  loader_open(shop->loader, "10.a");
  assert_has(problems_of(shop), "25.a(26.a): thin archives nest deeper than the limit of 16");
}

static void a_missing_thin_member_is_named(void **state) {
  Workshop *shop = *state;
  make_objects(shop);
  shell(shop, "ar rcsT x.a " MEMBERS "; rm one.o");
  assert_null(member_object(loader_open(shop->loader, "x.a")->archive->members.items));
  assert_string_equal(problems_of(shop),
                      "x.a(one.o): cannot read one.o: No such file or directory\n");
}

static void a_cut_anywhere_is_reported(void **state) {
  Workshop *shop = *state;
  make_objects(shop);
  shell(shop, "ar rcs x.a " MEMBERS);
  size_t size = 0;
  const uint8_t *data = read_copy(shop, "x.a", &size);
  // The signature alone is an empty archive.
  for (size_t cut = strlen("!<arch>\n") + 1; cut < size; cut++) {
    workshop_reload(shop, NULL);
    loader_open_bytes(shop->loader, "x.a", (Bytes){data, cut});
    assert_has(problems_of(shop), "x.a(): it is truncated");
  }
}

static void each_damaged_field_has_its_own_message(void **state) {
  Workshop *shop = *state;
  static const struct {
    size_t at;
    const char *bytes;
    const char *message;
  } changes[] = {
      {56, "x", "the member header at offset 8 is damaged"},
      {66, "x", "the member header at offset 8 is damaged"},
      {68, "\x7f", "its symbol index is damaged: it claims more entries than it has room for"},
      {75, "\1", "its symbol index is damaged: entry 0 does not point at a member"},
      {87, "x", "its symbol index is damaged: the name of entry 1 is out of range"},
      {180, "/999  ", "the name of the member at offset 180 is damaged"},
      {180, "#1/9999", "the name of the member at offset 180 is damaged"},
      {240, "x", "(one.o): it is not an object file of a known format"},
  };
  make_objects(shop);
  shell(shop, "ar rcs x.a " MEMBERS);
  for (size_t i = 0; i < COUNT_OF(changes); i++) {
    size_t size = 0;
    uint8_t *data = read_copy(shop, "x.a", &size);
    memcpy(data + changes[i].at, changes[i].bytes, strlen(changes[i].bytes));
    workshop_reload(shop, NULL);
    Archive *archive = loader_open_bytes(shop->loader, "x.a", (Bytes){data, size})->archive;
    archive_index(archive);
    VEC_EACH (member, &archive->members)
      member_object(member);
    assert_has(problems_of(shop), changes[i].message);
  }
}

// Rust's libraries hold their metadata as a member.
static void a_member_that_is_not_for_the_linker_is_no_problem(void **state) {
  Workshop *shop = *state;
  make_objects(shop);
  shell(shop, "echo rust >lib.rmeta; ar rcs x.rlib lib.rmeta " MEMBERS);
  assert_null(member_object(loader_open(shop->loader, "x.rlib")->archive->members.items));
  assert_string_equal(listing_of(shop, "x.rlib"), LISTING);
  assert_string_equal(problems_of(shop), "");
}

static void a_file_is_opened_once_and_failures_say_why(void **state) {
  Workshop *shop = *state;
  make_objects(shop);
  shell(shop, "ln -s one.o soft; ln one.o hard; mkfifo fifo; echo 'INPUT(x)' >text");
  const File *file = loader_open(shop->loader, "one.o");
  assert_ptr_equal(loader_open(shop->loader, "./soft"), file);
  assert_ptr_equal(loader_open(shop->loader, "hard"), file);
  assert_string_equal(loader_open(shop->loader, "fifo")->failure, "it is not a regular file");
  assert_string_equal(loader_open(shop->loader, ".")->failure, "it is a folder");
  assert_false(loader_open(shop->loader, "absent")->foreign);
  assert_true(loader_open(shop->loader, "text")->foreign);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WORKSHOP_TEST(every_flavour_gives_the_same_members),
      WORKSHOP_TEST(a_member_keeps_its_own_names_under_a_stale_index),
      WORKSHOP_TEST(microsofts_second_index_is_no_member),
      WORKSHOP_TEST(members_may_share_a_name),
      WORKSHOP_TEST(a_thin_archive_may_hold_other_archives),
      WORKSHOP_TEST(a_thin_archive_cannot_loop),
      WORKSHOP_TEST(a_missing_thin_member_is_named),
      WORKSHOP_TEST(a_cut_anywhere_is_reported),
      WORKSHOP_TEST(each_damaged_field_has_its_own_message),
      WORKSHOP_TEST(a_member_that_is_not_for_the_linker_is_no_problem),
      WORKSHOP_TEST(a_file_is_opened_once_and_failures_say_why),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
