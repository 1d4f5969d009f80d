// What a linker's --help says of an option, held against the table that was measured.
#include "workshop.h"

#include "command/gnu/help.h"
#include "command/gnu/spellings.h"

// The names on which the two disagree, of the `listed` that both have.
static const char *disagreements(Workshop *shop, const char *linker, GnuModel model, int *listed) {
  const char *help = shell(shop, "%s --help", linker);
  Strings wrong = {0};
  for (const OptionNames *row = long_options; row->names; row++) {
    const Strings names = str_split(shop->arena, row->models & model ? row->names : "", ' ');
    VEC_EACH (name, &names) {
      const Listing listing =
          help_listing(help, str_copy_n(shop->arena, *name, strcspn(*name, "?")));
      if (!**name || listing == LISTING_ABSENT)
        continue;
      ++*listed;
      if (!str_ends_with(*name, "?") &&
          str_ends_with(*name, "=") != (listing == LISTING_WITH_VALUE))
        VEC_PUSH(shop->arena, &wrong, *name);
    }
  }
  return strings_join(shop->arena, &wrong, " ");
}

// The few that differ are shown without their value. That is the safe way to be wrong: the value is
// then taken for an input, which is not found or not understood.
static void help_tells_which_options_take_a_value(void **state) {
  int listed = 0;
  assert_string_equal(disagreements(*state, "ld.bfd", MODEL_BFD, &listed), "dT=");
  assert_string_equal(disagreements(*state, "ld.gold", MODEL_GOLD, &listed), "exclude-libs=");
  assert_string_equal(disagreements(*state, "ld.lld-19", MODEL_LLD19, &listed), "");
  assert_string_equal(disagreements(*state, "ld.mold", MODEL_MOLD1, &listed),
                      "Tdata= Ttext= dynamic-list= export-dynamic-symbol= sort-section= "
                      "export-dynamic-symbol-list=");
  assert_true(listed > 800);
}

static void only_an_entry_lists_an_option(void **state) {
  (void)state;
  const char *help = "Options:\n  --first  Like --second, --third\n  -f F, --fourth-one F\n";
  assert_int_equal(help_listing(help, "first=1"), LISTING_ALONE);
  assert_int_equal(help_listing(help, "third"), LISTING_ABSENT);
  assert_int_equal(help_listing(help, "fourth"), LISTING_ABSENT);
  assert_int_equal(help_listing(help, "fourth-one"), LISTING_WITH_VALUE);
  assert_int_equal(help_listing(NULL, "first"), LISTING_ABSENT);
}

int main(void) {
  const struct CMUnitTest tests[] = {WORKSHOP_TEST(help_tells_which_options_take_a_value),
                                     cmocka_unit_test(only_an_entry_lists_an_option)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
